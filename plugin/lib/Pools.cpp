// Pools.cpp: has each allocation build its free on the side, to see which op that is.
#include "Pools.h"

#include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace tenure
{

static std::string poolOf(OperationName free)
{
    std::string name = "freed_by_" + free.getStringRef().str();
    llvm::replace(name, '.', '_');
    return name;
}

static bool takesOnlyBuffer(Operation *op)
{
    auto properties = dyn_cast_if_present<DictionaryAttr>(op->getPropertiesAsAttribute());
    return op->getNumOperands() == 1 && isa<BaseMemRefType>(op->getOperand(0).getType()) &&
           !op->getNumResults() && !op->getNumRegions() && !op->hasTrait<OpTrait::IsTerminator>() &&
           (!properties || properties.empty());
}

bool Pools::isPlainFree(Operation *op) const
{
    return frees.contains(op->getName()) && takesOnlyBuffer(op);
}

std::string Pools::resourceOf(Value buffer)
{
    auto allocation = buffer.getDefiningOp<bufferization::AllocationOpInterface>();
    if (!allocation)
        return "";
    Block aside;
    OpBuilder builder(buffer.getContext());
    builder.setInsertionPointToEnd(&aside);
    Operation *free = allocation.buildDealloc(builder, buffer).value_or(nullptr);
    if (!free || !llvm::hasSingleElement(aside) || !takesOnlyBuffer(free) ||
        !free->getRawDictionaryAttrs().empty())
        return "";
    if (isa<memref::DeallocOp>(free))
        return "heap";
    // A resource belongs to one file, and a file to one dialect.
    if (free->getDialect() != allocation->getDialect())
        return "";
    frees.insert(free->getName());
    return poolOf(free->getName());
}

void Pools::learnFrom(Operation *op)
{
    auto interface = dyn_cast<MemoryEffectOpInterface>(op);
    for (Value result : op->getResults()) {
        if (!interface || !isa<BaseMemRefType>(result.getType()))
            continue;
        auto effect = interface.getEffectOnValue<MemoryEffects::Allocate>(result);
        if (!effect)
            continue;
        bool isOnStack = isa<SideEffects::AutomaticAllocationScopeResource>(effect->getResource());
        std::string resource = isOnStack ? "stack" : resourceOf(result);
        if (!resource.empty())
            resources[result] = resource;
        else if (llvm::none_of(result.getUsers(), [&](Operation *user) {
                     return user->mightHaveTrait<OpTrait::IsTerminator>() ||
                            hasEffect<MemoryEffects::Free>(user, result);
                 }))
            leaks.insert(op);
    }
}

std::string Pools::declare(StringRef dialect) const
{
    std::string text;
    for (OperationName free : frees)
        if (free.getDialectNamespace() == dialect)
            text += "resource " + poolOf(free) + " free " + free.getStringRef().str() + "\n";
    return text;
}

std::string Pools::describeFree(OperationName free)
{
    return "  operand operand0: any-memref\n  frees operand0 on " + poolOf(free) + "\n";
}

} // namespace tenure
