// Slots.cpp: finds the loads and stores that promotion can take.
//
// PromotableMemOpInterface lets an op convert the value on its way. So a copy of the op is promoted
// on the side, and the op is an exact access only if the value passes through it as it is. The
// interface is also for atomic accesses, whose order matters unless the slot stays in one thread.
#include "Describe.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "mlir/Interfaces/MemorySlotInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace tenure
{

static bool passesValueThrough(Operation *op, unsigned address, Type element)
{
    Block aside;
    OpBuilder builder(op->getContext());
    builder.setInsertionPointToEnd(&aside);
    Value reaching = aside.addArgument(element, op->getLoc());
    auto copy = cast<PromotableMemOpInterface>(builder.clone(*op));
    MemorySlot slot = {op->getOperand(address), element};
    DataLayout layout = DataLayout::closest(op);
    SmallPtrSet<OpOperand *, 1> blocking = {&copy->getOpOperand(address)};
    SmallVector<OpOperand *> alsoBlocking;
    bool loads = op->getNumResults();
    if (copy.loadsFrom(slot) != loads || copy.storesTo(slot) == loads ||
        !copy.canUsesBeRemoved(slot, blocking, alsoBlocking, layout) || !alsoBlocking.empty())
        return false;
    if (!loads && copy.getStored(slot, builder, reaching, layout) != op->getOperand(1 - address))
        return false;
    auto user =
        UnrealizedConversionCastOp::create(builder, op->getLoc(), element, copy->getResults());
    return copy.removeBlockingUses(slot, blocking, builder, reaching, layout) ==
               DeletionKind::Delete &&
           aside.getOperations().size() == 2 && (!loads || user->getOperand(0) == reaching);
}

/// Any inner region may run in another thread.
bool staysInOneThread(Value buffer)
{
    auto slot = buffer.getDefiningOp<PromotableAllocationOpInterface>();
    return slot && llvm::all_of(buffer.getUsers(), [&](Operation *user) {
               return isa<PromotableMemOpInterface>(user) &&
                      user->getParentRegion() == slot->getParentRegion() &&
                      (hasSingleEffect<MemoryEffects::Read>(user, buffer) ||
                       hasSingleEffect<MemoryEffects::Write>(user, buffer));
           });
}

std::string describeExactAccess(Operation *op, function_ref<bool(Value)> isAllowed)
{
    if (!isa<PromotableMemOpInterface>(op) || !op->getNumOperands() ||
        op->getNumOperands() + op->getNumResults() != 2)
        return "";
    bool loads = op->getNumResults();
    unsigned address = isa<MemRefType>(op->getOperand(0).getType()) ? 0 : op->getNumOperands() - 1;
    Value buffer = op->getOperand(address);
    Type element = (loads ? op->getResult(0) : op->getOperand(1 - address)).getType();
    auto type = dyn_cast<MemRefType>(buffer.getType());
    if (!type || type.getRank() || type.getElementType() != element || !isPlainData(element) ||
        !(loads ? hasSingleEffect<MemoryEffects::Read>(op, buffer)
                : hasSingleEffect<MemoryEffects::Write>(op, buffer)) ||
        !isAllowed(buffer) || !passesValueThrough(op, address, element))
        return "";
    if (loads)
        return "  operand operand0\n  result result0\n  loads result0 from operand0\n";
    return std::string("  operand operand0 operand1\n  stores ") +
           (address ? "operand0 to operand1\n" : "operand1 to operand0\n");
}

} // namespace tenure
