// Describe.cpp: finds which sort of op it is, and describes functions, symbols and regions.
#include "Describe.h"

#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace tenure
{

// The most that a definition may name.
static constexpr unsigned mostValues = 200, mostRegions = 30;

static FunctionType signatureOf(Operation *op)
{
    auto function = dyn_cast_if_present<FunctionOpInterface>(op);
    return function ? dyn_cast<FunctionType>(function.getFunctionType()) : FunctionType();
}

/// Tenure reads the visibility from the attribute, and erases a private symbol that is not used.
static bool isOrdinarySymbol(Operation *op)
{
    auto symbol = dyn_cast<SymbolOpInterface>(op);
    return symbol && !op->getNumOperands() && !op->getNumResults() &&
           op->hasAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()) &&
           symbol.getVisibility() == SymbolTable::getSymbolVisibility(op) &&
           (symbol.isPublic() || symbol.canDiscardOnUseEmpty());
}

static std::string describeSymbol(Operation *op)
{
    return isOrdinarySymbol(op)
               ? "  attr sym_name: symbol-name\n  attr sym_visibility?: string\n  is symbol\n"
               : "";
}

/// A pass may empty a region that is `optional`, and no interface says what that would mean.
static std::string describeRegions(Operation *op, StringRef flags)
{
    std::string text;
    llvm::raw_string_ostream out(text);
    auto kinds = dyn_cast<RegionKindInterface>(op);
    for (unsigned i = 0; i < op->getNumRegions(); i++)
        out << "  region region" << i << flags
            << (op->getRegion(i).empty() || signatureOf(op) ? " optional" : "")
            << (op->hasTrait<OpTrait::SingleBlock>() ? " single" : "")
            << (op->hasTrait<OpTrait::NoTerminator>() ? " no-terminator" : "")
            << (kinds && !kinds.hasSSADominance(i) ? " graph" : "") << '\n';
    out << (op->hasTrait<OpTrait::IsIsolatedFromAbove>() ? "  is isolated\n" : "")
        << (op->hasTrait<OpTrait::SymbolTable>() ? "  is symbol-table\n" : "")
        << (op->hasTrait<OpTrait::AffineScope>() ? "  is affine-scope\n" : "")
        << (op->hasTrait<OpTrait::AutomaticAllocationScope>() ? "  is stack-scope\n" : "");
    return text;
}

static bool hasOrderedRegions(Operation *op)
{
    auto kinds = dyn_cast<RegionKindInterface>(op);
    return !op->hasTrait<OpTrait::NoTerminator>() &&
           llvm::all_of(llvm::seq(op->getNumRegions()),
                        [&](unsigned i) { return !kinds || kinds.hasSSADominance(i); });
}

static bool isOrdinaryFunction(Operation *op)
{
    FunctionType type = signatureOf(op);
    return type && op->getAttr("function_type") == TypeAttr::get(type) && isOrdinarySymbol(op) &&
           op->hasTrait<OpTrait::IsIsolatedFromAbove>() && op->getNumRegions() == 1 &&
           hasOrderedRegions(op) && !soundsAsynchronous(op) &&
           (op->getRegion(0).empty() ||
            llvm::equal(op->getRegion(0).getArgumentTypes(), type.getInputs()));
}

Promise Describer::promiseFor(Operation *op) const
{
    OperationName name = op->getName();
    bool isTrusted = llvm::any_of(options.trusted, [&](StringRef trusted) {
        return trusted == name.getStringRef() || trusted == name.getDialectNamespace();
    });
    return {isTrusted, isTrusted || options.unknownOpsBorrow};
}

bool Describer::isPrivateSlot(Value buffer)
{
    auto [entry, isNew] = privateSlots.try_emplace(buffer);
    if (isNew)
        entry->second = staysInOneThread(buffer);
    return entry->second;
}

std::string Describer::describeWithRegions(Operation *op)
{
    if (isOrdinaryFunction(op)) {
        regions[op] = Regions::Function;
        return describeSymbol(op) + describeRegions(op, "") +
               "  attr function_type: type\n  attr arg_attrs? res_attrs?: array\n"
               "  function function_type\n";
    }
    if (op->hasTrait<OpTrait::IsIsolatedFromAbove>())
        return "  operand operands*\n  result results*\n" + describeSymbol(op) +
               describeRegions(op, "");
    if (isa<SymbolOpInterface>(op) || op->hasTrait<OpTrait::SymbolTable>())
        return "";
    // Only a result shows that the op waits for its regions to end.
    Promise promise = promiseFor(op);
    bool mayOrder = !promise.isTrusted && !isMemoryEffectFree(op);
    bool mayFlow = hasOrderedRegions(op) && !caution.rigid.contains(op->getName()) &&
                   (!mayOrder || op->getNumResults());
    std::string flow = mayFlow ? describeFlow(op, mayOrder) : "";
    if (!flow.empty()) {
        regions[op] = mayOrder ? Regions::OrderingFlow : Regions::Flow;
        return describeRegions(op, "") + flow;
    }
    std::string effects = describeEffects(op, pools, promise);
    if (effects.empty())
        return "";
    regions[op] = Regions::Borrow;
    // The regions of an op that is not `recursive` may run at any time.
    if (mayOrder)
        return describeRegions(op, "") + effects;
    // Nothing says that the regions run one at a time.
    return describeRegions(op, " parallel") + effects + "  is recursive\n";
}

std::string Describer::describeTerminator(Operation *op)
{
    Operation *parent = op->getParentOp();
    if (op->getNumRegions() || op->getNumResults())
        return "";
    if (op->hasSuccessors())
        return caution.rigid.contains(op->getName()) ? "" : describeBranch(op);
    Regions around = regions.lookup(parent);
    if (around == Regions::Flow || around == Regions::OrderingFlow)
        return describeYield(op, around == Regions::OrderingFlow);
    if (around == Regions::Borrow && isMemoryEffectFree(op))
        return "  operand operands*\n  is terminator effect-free\n  captures operands\n";
    FunctionType type = signatureOf(parent);
    bool returns = (around == Regions::Function || isBuiltIn(parent)) && type &&
                   op->hasTrait<OpTrait::ReturnLike>() &&
                   llvm::equal(op->getOperandTypes(), type.getResults());
    return returns ? describeReturn(op, caution.rigid.contains(parent->getName())) : "";
}

/// The interface is also for calls that convert their arguments, or return a future.
std::string Describer::describeCall(Operation *op)
{
    auto call = cast<CallOpInterface>(op);
    auto reference = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
    Operation *callee = reference ? symbols.lookupNearestSymbolFrom(op, reference) : nullptr;
    FunctionType type = signatureOf(callee);
    if (!type || !(isBuiltIn(callee) || isOrdinaryFunction(callee)) ||
        callee != call.resolveCallableInTable(&symbols) ||
        !llvm::equal(call.getArgOperands().getTypes(), type.getInputs()) ||
        !llvm::equal(op->getResultTypes(), type.getResults()))
        return "";
    for (NamedAttribute entry : op->getAttrs())
        if (entry.getValue() == reference && !entry.getName().strref().contains('.'))
            return describeCallOf(op, entry.getName(), promiseFor(op));
    return "";
}

std::string Describer::describe(Operation *op)
{
    if (op->getNumOperands() + op->getNumResults() + op->getNumSuccessors() > mostValues ||
        op->getNumRegions() > mostRegions)
        return "";
    if (pools.isPlainFree(op))
        return Pools::describeFree(op->getName());
    if (op->hasTrait<OpTrait::IsTerminator>())
        return describeTerminator(op);
    if (isa<CallOpInterface>(op))
        return op->getNumRegions() ? "" : describeCall(op);
    if (op->getNumRegions())
        return describeWithRegions(op);
    if (isa<SymbolOpInterface>(op))
        return describeSymbol(op);
    Promise promise = promiseFor(op);
    std::string access = describeExactAccess(
        op, [&](Value buffer) { return promise.isTrusted || isPrivateSlot(buffer); });
    return access.empty() ? describeEffects(op, pools, promise) : access;
}

} // namespace tenure
