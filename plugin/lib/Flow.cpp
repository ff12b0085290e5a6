// Flow.cpp: describes the ops that pass values on: branches, region branches, yields and calls.
//
// Passes add to the lists that such an op passes, so each list needs a group of its own. If the op
// has operandSegmentSizes, its segments are the groups, and Tenure keeps their sizes right.
#include "Describe.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace tenure
{
namespace
{

struct List {
    unsigned first, count;
    std::optional<unsigned> segment; // where that is known for sure

    bool operator==(const List &other) const
    {
        return first == other.first && count == other.count;
    }
};

/// An empty range need not point into the operands, and is then taken to be at their end.
List listAt(Operation *op, OperandRange range)
{
    MutableArrayRef<OpOperand> all = op->getOpOperands();
    bool isInside = range.getBase() && std::less_equal<>()(all.begin(), range.getBase()) &&
                    std::less_equal<>()(range.getBase(), all.end());
    return {unsigned(isInside ? range.getBase() - all.begin() : all.size()), unsigned(range.size()),
            std::nullopt};
}

ArrayRef<int32_t> segmentsOf(Operation *op)
{
    if (!op->hasTrait<OpTrait::AttrSizedOperandSegments>())
        return {};
    return op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes").asArrayRef();
}

/// The operand groups, of which the lists are `passed0`, `passed1` and so on. None if a list is no
/// group, or if any other operand is more than a number.
std::string describeGroups(Operation *op, ArrayRef<List> lists)
{
    std::string text;
    llvm::raw_string_ostream out(text);
    SmallVector<int32_t> sizes(segmentsOf(op));
    bool isSegmented = !sizes.empty();
    if (!isSegmented) {
        sizes.assign(op->getNumOperands() - (lists.empty() ? 0 : lists[0].count), 1);
        if (!lists.empty())
            sizes.insert(sizes.begin() + lists[0].first, int32_t(lists[0].count));
    }
    llvm::SmallBitVector isPlaced(lists.size());
    for (unsigned group = 0, first = 0; group < sizes.size(); first += sizes[group++]) {
        List here = {first, unsigned(sizes[group]), std::nullopt};
        auto found = llvm::find_if(lists, [&](const List &list) {
            bool isHere = list.segment ? *list.segment == group : list == here;
            return isHere && !isPlaced[&list - lists.begin()];
        });
        if (found != lists.end()) {
            isPlaced.set(found - lists.begin());
            out << "  operand passed" << found - lists.begin() << "*\n";
        } else if (llvm::all_of(op->getOperands().slice(first, here.count).getTypes(),
                                isPlainData)) {
            out << "  operand operand" << group << (isSegmented ? "*\n" : "\n");
        } else {
            return "";
        }
    }
    if (!isPlaced.all() || soundsAsynchronous(op))
        return "";
    return text + (isSegmented ? "  is segmented\n" : "");
}

/// The op's own effects, in the coarsest terms. None if it allocates or frees something.
std::string describeOwnEffects(Operation *op, bool mayOrder)
{
    SmallVector<MemoryEffects::EffectInstance> effects;
    auto interface = dyn_cast<MemoryEffectOpInterface>(op);
    if (interface)
        interface.getEffects(effects);
    if (llvm::any_of(effects, [](const auto &effect) {
            return allocatesOffStack(effect) || isa<MemoryEffects::Free>(effect.getEffect());
        }))
        return "";
    bool isKnown = interface || op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
    return isKnown && effects.empty() && !mayOrder ? "  is effect-free\n"
                                                   : "  reads anything\n  writes anything\n";
}

/// The groups and the effects. An op with effects may also have them on what it passes.
std::string describePasser(Operation *op, ArrayRef<List> lists, bool mayOrder)
{
    std::string groups = describeGroups(op, lists), effects = describeOwnEffects(op, mayOrder);
    if (effects.empty() || (groups.empty() && (!lists.empty() || op->getNumOperands())))
        return "";
    for (size_t i = 0; i < lists.size() && StringRef(effects).contains("anything"); i++)
        for (const char *verb : {"  reads", "  writes"})
            groups += verb + (" passed" + std::to_string(i)) + " if-buffer\n";
    return groups + effects;
}

/// Empty segments all look alike, so a copy of the op shows which one grows.
std::optional<unsigned> segmentOfSuccessor(Operation *op, unsigned successor)
{
    ArrayRef<int32_t> before = segmentsOf(op);
    if (before.empty())
        return std::nullopt;
    Block aside;
    aside.push_back(op->clone());
    cast<BranchOpInterface>(aside.front())
        .getSuccessorOperands(successor)
        .append(aside.addArgument(NoneType::get(op->getContext()), op->getLoc()));
    return llvm::mismatch(before, segmentsOf(&aside.front())).first - before.begin();
}

/// The list that goes to each of the successors, if it is one and the same, and arrives as it is
/// in a region's last arguments or in all of the results.
std::optional<List> listToAll(RegionBranchOpInterface op, RegionBranchPoint from,
                              ArrayRef<RegionSuccessor> successors)
{
    Operation *sender = from.isParent() ? op.getOperation() : from.getTerminatorPredecessorOrNull();
    std::optional<List> list;
    for (RegionSuccessor successor : successors) {
        OperandRange sent = op.getSuccessorOperands(from, successor);
        ValueRange inputs = successor.getSuccessorInputs();
        ValueRange places =
            successor.isParent()
                ? ValueRange(op->getResults())
                : ValueRange(successor.getSuccessor()->getArguments().take_back(inputs.size()));
        if (!llvm::equal(inputs, places) || !llvm::equal(sent.getTypes(), inputs.getTypes()) ||
            (list && !(*list == listAt(sender, sent)) && (list->count || !sent.empty())))
            return std::nullopt;
        list = listAt(sender, sent);
    }
    return list;
}

/// A set of regions, each by its number plus one, with the exit at 0.
using Targets = uint32_t;

Targets targetsOf(ArrayRef<RegionSuccessor> successors)
{
    Targets targets = 0;
    for (RegionSuccessor successor : successors)
        targets |= successor.isParent() ? 1U : 2U << successor.getSuccessor()->getRegionNumber();
    return targets;
}

std::string spellTargets(Targets targets)
{
    std::string text = " ->";
    for (unsigned i = 0; targets >> (i + 1); i++)
        text += targets & 2U << i ? " region" + std::to_string(i) : "";
    return text + (targets & 1 ? " exit\n" : "\n");
}

/// What may follow the region, or nothing if its terminators disagree or cannot be described.
Targets targetsAfter(RegionBranchOpInterface op, Region &region)
{
    Targets all = 0;
    for (Block &block : region) {
        if (block.back().hasSuccessors())
            continue;
        auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(block.back());
        if (!terminator || describeYield(terminator, false).empty())
            return 0;
        SmallVector<RegionSuccessor> successors;
        op.getSuccessorRegions(terminator, successors);
        if (all && all != targetsOf(successors))
            return 0;
        all = targetsOf(successors);
    }
    return all;
}

bool reachesEverything(Targets entry, ArrayRef<Targets> next)
{
    for (size_t round = 0; round < next.size(); round++)
        for (auto [region, targets] : llvm::enumerate(next))
            entry |= entry & 2U << region ? targets : 0;
    return entry == (2U << next.size()) - 1;
}

} // namespace

std::string describeBranch(Operation *op)
{
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch || (op->getNumSuccessors() > 1 && segmentsOf(op).empty()))
        return "";
    SmallVector<List> lists;
    std::string successors;
    for (unsigned i = 0; i < op->getNumSuccessors(); i++) {
        SuccessorOperands passed = branch.getSuccessorOperands(i);
        if (!llvm::equal(passed.getForwardedOperands().getTypes(),
                         op->getSuccessor(i)->getArgumentTypes()))
            return "";
        lists.push_back(listAt(op, passed.getForwardedOperands()));
        lists.back().segment = segmentOfSuccessor(op, i);
        successors += ("  successor successor" + Twine(i) + "(passed" + Twine(i) + ")\n").str();
    }
    // A branch that does not say that it is free of effects may fork, as a coroutine's does.
    std::string text = isMemoryEffectFree(op) ? describePasser(op, lists, false) : "";
    return text.empty() ? "" : text + successors;
}

std::string describeYield(Operation *op, bool mayOrder)
{
    auto parent = cast<RegionBranchOpInterface>(op->getParentOp());
    auto terminator = cast<RegionBranchTerminatorOpInterface>(op);
    SmallVector<RegionSuccessor> successors;
    parent.getSuccessorRegions(terminator, successors);
    std::optional<List> list = listToAll(parent, terminator, successors);
    std::string text = list ? describePasser(op, *list, mayOrder) : "";
    return text.empty() ? "" : text + "  yields passed0\n";
}

std::string describeFlow(Operation *op, bool mayOrder)
{
    auto branch = dyn_cast<RegionBranchOpInterface>(op);
    if (!branch || !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
        op->hasTrait<OpTrait::HasParallelRegion>() || soundsAsynchronous(op) ||
        llvm::any_of(op->getRegions(), [](Region &region) { return region.empty(); }))
        return "";
    SmallVector<RegionSuccessor> successors;
    branch.getSuccessorRegions(RegionBranchPoint::parent(), successors);
    std::optional<List> list = listToAll(branch, RegionBranchPoint::parent(), successors);
    Targets entry = targetsOf(successors), meeting = entry & 1;
    SmallVector<Targets> next;
    std::string flows;
    for (Region &region : op->getRegions()) {
        next.push_back(targetsAfter(branch, region));
        meeting |= next.back() & entry;
        flows += "  flow region" + std::to_string(next.size() - 1) + spellTargets(next.back());
    }
    if (!list || llvm::is_contained(next, 0U) || !reachesEverything(entry, next))
        return "";
    bool hasList = list->count || meeting;
    std::string text = describePasser(op, hasList ? ArrayRef(*list) : ArrayRef<List>(), mayOrder);
    if (text.empty())
        return "";
    // The op may look at a value that it passes on, and its syntax may need one.
    return text + "  result results*\n  is recursive keeps-lists\n  flow entry" +
           (hasList ? "(passed0)" : "") + spellTargets(entry) + flows;
}

std::string describeReturn(Operation *op, bool isRigid)
{
    std::string effects = describeOwnEffects(op, false);
    if (effects.empty() || !segmentsOf(op).empty())
        return "";
    return "  operand passed0*" + (isRigid ? ": " + rigidClass.str() : "") + "\n" + effects +
           "  returns passed0\n";
}

/// The results are rigid, since the op may accept only callees of its own dialect. Only a
/// result shows that the op waits for its callee to return.
std::string describeCallOf(Operation *op, StringRef calleeName, Promise promise)
{
    List arguments = listAt(op, cast<CallOpInterface>(op).getArgOperands());
    std::string text = describePasser(op, arguments, false);
    if (text.empty())
        return "";
    bool mayOrder = !promise.isTrusted && !isMemoryEffectFree(op);
    if (mayOrder)
        text += "  is synchronizing\n";
    if (mayOrder && !promise.borrows && !op->getNumResults())
        text += "  exposes passed0\n";
    return (text + "  attr " + calleeName + ": symbol\n  result results*: " + rigidClass +
            "\n  calls " + calleeName + "(passed0)\n")
        .str();
}

} // namespace tenure
