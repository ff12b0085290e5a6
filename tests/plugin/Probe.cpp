// Probe.cpp: the dialect of Probe.td, as a plugin for mlir-opt.
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/MemorySlotInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

using namespace mlir;

#include "ProbeDialect.h.inc"
#define GET_OP_CLASSES
#include "Probe.h.inc"

#include "ProbeDialect.cpp.inc"
#define GET_OP_CLASSES
#include "Probe.cpp.inc"

namespace probe
{

using Uses = SmallPtrSetImpl<OpOperand *>;

void ProbeDialect::initialize()
{
    addOperations<
#define GET_OP_LIST
#include "Probe.cpp.inc"
        >();
}

std::optional<Operation *> AllocOp::buildDealloc(OpBuilder &builder, Value alloc)
{
    return FreeOp::create(builder, alloc.getLoc(), alloc).getOperation();
}

std::optional<Operation *> FetchOp::buildDealloc(OpBuilder &builder, Value alloc)
{
    return FreeOp::create(builder, alloc.getLoc(), alloc).getOperation();
}

bool LoadOp::loadsFrom(const MemorySlot &slot)
{
    return getBuffer() == slot.ptr;
}

bool LoadOp::storesTo(const MemorySlot &)
{
    return false;
}

Value LoadOp::getStored(const MemorySlot &, OpBuilder &, Value, const DataLayout &)
{
    return {};
}

bool LoadOp::canUsesBeRemoved(const MemorySlot &, const Uses &, SmallVectorImpl<OpOperand *> &,
                              const DataLayout &)
{
    return true;
}

DeletionKind LoadOp::removeBlockingUses(const MemorySlot &, const Uses &, OpBuilder &builder,
                                        Value reachingDefinition, const DataLayout &)
{
    Value value = reachingDefinition;
    if (getNegated())
        value = PureOp::create(builder, getLoc(), value.getType(), value).getResult(0);
    getLoaded().replaceAllUsesWith(value);
    return DeletionKind::Delete;
}

bool StoreOp::loadsFrom(const MemorySlot &)
{
    return false;
}

bool StoreOp::storesTo(const MemorySlot &slot)
{
    return getBuffer() == slot.ptr;
}

Value StoreOp::getStored(const MemorySlot &, OpBuilder &, Value, const DataLayout &)
{
    return getStoredValue();
}

bool StoreOp::canUsesBeRemoved(const MemorySlot &, const Uses &, SmallVectorImpl<OpOperand *> &,
                               const DataLayout &)
{
    return true;
}

DeletionKind StoreOp::removeBlockingUses(const MemorySlot &, const Uses &, OpBuilder &, Value,
                                         const DataLayout &)
{
    return DeletionKind::Delete;
}

} // namespace probe

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo()
{
    return {MLIR_PLUGIN_API_VERSION, "Probe", "1",
            [](DialectRegistry *registry) { registry->insert<probe::ProbeDialect>(); }};
}
