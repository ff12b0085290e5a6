// Effects.cpp: describes an op by its memory effects, and by what those leave open.
//
// The effects say which memory the op touches. They do not say that it is done when it ends, that
// it keeps no reference, or that a result is no alias. So an op with effects exposes its buffers,
// as an external function does, and captures them if it has something in which they could live on:
//
//     %v = my.load %m[%i] : vector<4xf32>      exposes %m, or just reads it if the op is trusted
//     %d = my.describe %m : !my.descriptor     captures %m
//
// An effect on a "full region" is never `whole`, since MLIR's own ops say so of partial writes.
#include "Describe.h"

#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace tenure
{
namespace
{

struct Access {
    bool reads = false, writes = false;

    bool any() const
    {
        return reads || writes;
    }
};

bool isBuffer(Value value)
{
    return isa<BaseMemRefType>(value.getType());
}

/// Whether the value may be a token, a stream or a pointer, or hold one.
bool mayBeHandle(Value value)
{
    return !isPlainData(value.getType()) && !isPlainArray(value.getType());
}

class EffectDescriber
{
  public:
    EffectDescriber(Operation *op, const Pools &pools, Promise promise)
        : op(op), pools(pools), promise(promise), accesses(op->getNumOperands())
    {
    }

    std::string describe();

  private:
    bool gatherEffects();
    bool maySynchronize() const;
    void findView();
    bool mayReferToOperands(Value result) const;
    bool mayKeep(OpOperand &operand) const;
    bool writesAtAll() const;
    bool regionsMayRunLater() const;
    void writeOperands();
    void writeResults();
    void writeTraits();

    Operation *op;
    const Pools &pools;
    Promise promise;
    SmallVector<Access> accesses; // by operand
    Access elsewhere;
    bool hasEffects = false;
    bool acts = false; // It or its regions do more than allocate its results.
    bool allocatesElsewhere = false, frees = false; // in ways that no pool accounts for
    SmallVector<Value> allocated;
    Value view, viewed;
    std::string text;
    llvm::raw_string_ostream out{text};
};

/// False if they are unknown.
bool EffectDescriber::gatherEffects()
{
    SmallVector<MemoryEffects::EffectInstance> effects;
    if (auto interface = dyn_cast<MemoryEffectOpInterface>(op))
        interface.getEffects(effects);
    else if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
        return false;
    hasEffects = !effects.empty();
    acts = op->getNumRegions() && !isMemoryEffectFree(op);
    for (const auto &effect : effects) {
        auto result = effect.getEffectValue<OpResult>();
        bool isAllocation = isa<MemoryEffects::Allocate>(effect.getEffect());
        bool isOnNewBuffer = result && pools.resources.contains(result);
        acts |= !isAllocation || !isOnNewBuffer;
        if (isa<MemoryEffects::Free>(effect.getEffect())) {
            frees = elsewhere.writes = true;
            continue;
        }
        auto *operand = effect.getEffectValue<OpOperand *>();
        if (isOnNewBuffer) {
            if (isAllocation && !llvm::is_contained(allocated, result))
                allocated.push_back(result);
            continue;
        }
        allocatesElsewhere |= allocatesOffStack(effect);
        // Resources are told apart by nothing but their identity, so each may be any memory.
        bool isOnBuffer = operand && operand->getOwner() == op && isBuffer(operand->get());
        Access &access = isOnBuffer ? accesses[operand->getOperandNumber()] : elsewhere;
        (isa<MemoryEffects::Read>(effect.getEffect()) ? access.reads : access.writes) = true;
    }
    return true;
}

/// Even an op that only reads may be an acquiring load, or may wait for a device.
bool EffectDescriber::maySynchronize() const
{
    return acts && !promise.isTrusted;
}

/// A view in another memory space may not be able to free its source.
void EffectDescriber::findView()
{
    auto interface = dyn_cast<ViewLikeOpInterface>(op);
    if (!interface)
        return;
    Value source = interface.getViewSource(), result = interface.getViewDest();
    auto from = dyn_cast<BaseMemRefType>(source.getType());
    auto to = dyn_cast<BaseMemRefType>(result.getType());
    if (from && to && from.getMemorySpace() == to.getMemorySpace() &&
        result.getDefiningOp() == op && llvm::is_contained(op->getOperands(), source) &&
        !llvm::is_contained(allocated, result)) {
        view = result;
        viewed = source;
    }
}

bool EffectDescriber::mayReferToOperands(Value result) const
{
    if (mayBeHandle(result))
        return true;
    if (isBuffer(result))
        return result != view && !llvm::is_contained(allocated, result);
    return isa<TensorType>(result.getType()) && llvm::any_of(op->getOperands(), isBuffer);
}

bool EffectDescriber::writesAtAll() const
{
    return elsewhere.writes || llvm::any_of(accesses, [](Access access) { return access.writes; });
}

/// Whether the op may store the operand, or give out its address as a number.
bool EffectDescriber::mayKeep(OpOperand &operand) const
{
    Type type = operand.get().getType();
    bool isAccessed = accesses[operand.getOperandNumber()].any();
    if (isPlainData(type))
        return false;
    if (mayBeHandle(operand.get()) || (!isAccessed && writesAtAll()))
        return true;
    bool mayLoad = isAccessed || elsewhere.reads;
    return isBuffer(operand.get()) && llvm::any_of(op->getResultTypes(), [&](Type result) {
               if (mayLoad && getElementTypeOrSelf(result) == getElementTypeOrSelf(type))
                   return false;
               // Some devices have addresses of 32 bits, but a load may well give such words.
               return isPlainData(result) && isWideEnoughForAddress(result, mayLoad ? 64 : 32);
           });
}

void EffectDescriber::writeOperands()
{
    bool hasHandle =
        llvm::any_of(op->getOperands(), mayBeHandle) || llvm::any_of(op->getResults(), mayBeHandle);
    bool mayOutlast = (hasEffects && hasHandle) || soundsAsynchronous(op);
    if (mayOutlast)
        elsewhere = {true, true};
    bool keepsAll = mayOutlast || frees || llvm::any_of(op->getResults(), [&](Value result) {
                        return mayReferToOperands(result);
                    });

    // Even a trusted op may hand its buffers to a queue, if it says that it writes elsewhere.
    bool mayQueue = elsewhere.writes || (acts && !promise.borrows);
    if (mayQueue && !view) {
        bool keeps = keepsAll || llvm::any_of(op->getOpOperands(),
                                              [&](OpOperand &use) { return mayKeep(use); });
        out << "  operand operands*\n  reads operands if-buffer\n  writes operands if-buffer\n"
            << (keeps ? "  captures operands\n" : "") << "  exposes operands\n";
        return;
    }
    // A definition exposes only one group.
    auto source = llvm::find(op->getOperands(), viewed) - op->operand_begin();
    unsigned count = op->getNumOperands();
    while (count && isPlainData(op->getOperand(count - 1).getType()))
        count--;
    for (OpOperand &operand : op->getOpOperands().take_front(count)) {
        std::string name = "operand" + std::to_string(operand.getOperandNumber());
        Access access = accesses[operand.getOperandNumber()];
        // Some ops that are said to be pure look into a buffer, or let their regions change it.
        if (isBuffer(operand.get()) && !access.any() && operand.get() != viewed)
            access = {true, op->getNumRegions() || writesAtAll()};
        bool isExposed = mayQueue && operand.getOperandNumber() == source;
        bool isCaptured = keepsAll || elsewhere.writes || mayKeep(operand) ||
                          (mayQueue && isBuffer(operand.get()) && operand.get() != viewed);
        out << "  operand " << name << '\n'
            << (access.reads ? "  reads " + name + '\n' : "")
            << (access.writes ? "  writes " + name + '\n' : "")
            << (isExposed ? "  exposes " + name + '\n' : "")
            << (isCaptured ? "  captures " + name + '\n' : "");
    }
    out << "  operand rest*: integer | index | float | complex | vector | dialect\n"
        << (keepsAll ? "  captures rest\n" : "");
}

/// A new buffer counts as written, since nothing says that its contents are undefined.
void EffectDescriber::writeResults()
{
    if (!view && allocated.empty()) {
        out << "  result results*\n";
        return;
    }
    for (OpResult result : op->getResults()) {
        std::string name = "result" + std::to_string(result.getResultNumber());
        out << "  result " << name << '\n';
        if (result == view)
            out << "  view " << name << " of operand"
                << llvm::find(op->getOperands(), viewed) - op->operand_begin() << " shifted\n";
        else if (llvm::is_contained(allocated, result))
            out << "  allocates " << name << " on " << pools.resources.lookup(result)
                << "\n  writes " << name << " stage 1\n";
    }
}

/// A result that comes from no operand may come from where the op stands, as a thread's id does.
void EffectDescriber::writeTraits()
{
    bool isPure = !hasEffects && !op->getNumRegions() && isSpeculatable(op) &&
                  llvm::all_of(op->getOperands(),
                               [&](Value value) { return !isBuffer(value) || value == viewed; });
    bool isAnchored = !hasEffects && !op->getNumOperands() && !op->getNumRegions() &&
                      !op->hasTrait<OpTrait::ConstantLike>();
    bool writesAnything = elsewhere.writes || maySynchronize();
    out << (elsewhere.reads || writesAnything ? "  reads anything\n" : "")
        << (writesAnything ? "  writes anything\n" : "")
        // These two keep the checker from proving what it has not followed.
        << (allocatesElsewhere ? "  allocates anything on heap\n" : "")
        << (frees ? "  frees anything on heap\n" : "")
        << (isPure && !elsewhere.any() ? "  is pure" : "  is effect-free")
        << (maySynchronize() ? " synchronizing" : "") << (isAnchored ? " anchored\n" : "\n");
}

/// A result may be a closure or a future, and a write may store the regions as a callback.
bool EffectDescriber::regionsMayRunLater() const
{
    bool mayStore = elsewhere.writes && !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>();
    return op->getNumRegions() &&
           (mayStore || soundsAsynchronous(op) || llvm::any_of(op->getOperands(), mayBeHandle) ||
            llvm::any_of(op->getResults(), mayBeHandle));
}

std::string describeChoice(Operation *op)
{
    auto select = dyn_cast<SelectLikeOpInterface>(op);
    if (!select || op->getNumOperands() != 3 || op->getNumResults() != 1 || op->getNumRegions())
        return "";
    Type type = op->getResult(0).getType();
    auto nameOf = [&](Value value) {
        return "operand" +
               std::to_string(llvm::find(op->getOperands(), value) - op->operand_begin());
    };
    SmallVector<Value> parts = {select.getCondition(), select.getTrueValue(),
                                select.getFalseValue()};
    if (!isa<BaseMemRefType>(type) || !parts[0].getType().isSignlessInteger(1) ||
        parts[1].getType() != type || parts[2].getType() != type ||
        !std::is_permutation(parts.begin(), parts.end(), op->operand_begin()) ||
        parts[1] == parts[2])
        return "";
    return "  operand operand0 operand1 operand2\n  result result0\n  is effect-free\n"
           "  choice result0 of " +
           nameOf(parts[1]) + " " + nameOf(parts[2]) + " by " + nameOf(parts[0]) + "\n";
}

std::string EffectDescriber::describe()
{
    if (!gatherEffects() || regionsMayRunLater())
        return "";
    if (std::string choice = hasEffects ? "" : describeChoice(op); !choice.empty())
        return choice;
    findView();
    writeOperands();
    writeResults();
    writeTraits();
    return text;
}

} // namespace

bool allocatesOffStack(const MemoryEffects::EffectInstance &effect)
{
    return isa<MemoryEffects::Allocate>(effect.getEffect()) &&
           !isa<SideEffects::AutomaticAllocationScopeResource>(effect.getResource());
}

std::string describeEffects(Operation *op, const Pools &pools, Promise promise)
{
    return EffectDescriber(op, pools, promise).describe();
}

} // namespace tenure
