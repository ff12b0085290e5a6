// Describe.h: turns what one op's interfaces answer into the statements of a definition.
//
// Tenure believes a definition in full, where MLIR's interfaces each answer one question. So a
// statement is made only if the interfaces imply it, and no statements at all are always safe.
//
// No interface says that an op is done when it ends, or that threads do not meet at it. MLIR's own
// passes need neither, since they free a buffer at the end of its block and move no load past a
// write. So an op with any effect may start work, wait for work and order threads, whatever its
// name, until the user promises otherwise.
#ifndef TENURE_PLUGIN_DESCRIBE_H
#define TENURE_PLUGIN_DESCRIBE_H

#include "Pools.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "tenure/Passes.h"

#include <functional>

namespace tenure
{

/// What earlier attempts have shown that MLIR's verifiers do not allow.
struct Caution {
    DenseSet<OperationName> rigid; // Passes may not change these ops' lists.
    bool derivesNothing = false;
};

/// What the user says of an op, and no interface can.
struct Promise {
    bool isTrusted; // It does only what its interfaces say.
    bool borrows;   // It leaves no work running on its buffers.
};

class Describer
{
  public:
    Describer(const Pools &pools, const PassOptions &options, const Caution &caution,
              std::function<bool(Operation *)> isBuiltIn)
        : pools(pools), options(options), caution(caution), isBuiltIn(std::move(isBuiltIn))
    {
    }

    /// The statements, or none. An op must be described before those in its regions.
    std::string describe(Operation *op);

  private:
    /// What is known of the regions of an op that has been described.
    enum class Regions { Unknown, Borrow, Flow, OrderingFlow, Function };

    Promise promiseFor(Operation *op) const;
    bool isPrivateSlot(Value buffer);
    std::string describeTerminator(Operation *op);
    std::string describeWithRegions(Operation *op);
    std::string describeCall(Operation *op);

    const Pools &pools;
    const PassOptions &options;
    const Caution &caution;
    std::function<bool(Operation *)> isBuiltIn;
    DenseMap<Operation *, Regions> regions;
    DenseMap<Value, bool> privateSlots;
    SymbolTableCollection symbols;
};

bool allocatesOffStack(const MemoryEffects::EffectInstance &effect);

// Each of these gives no statements if it cannot describe the op.

/// Effects.cpp: the operands, results and effects of an op that passes no value on.
std::string describeEffects(Operation *op, const Pools &pools, Promise promise);

/// Slots.cpp: an op that only loads or stores the one element of a buffer that `isAllowed`.
std::string describeExactAccess(Operation *op, function_ref<bool(Value)> isAllowed);

/// Whether the buffer is a stack slot that only one thread reaches, and only to load and store.
bool staysInOneThread(Value buffer);

/// Flow.cpp: ops that pass values to blocks, into regions, and out of them. With `mayOrder`,
/// threads may meet at the op, as where a critical section starts and ends.
std::string describeBranch(Operation *op);
std::string describeFlow(Operation *op, bool mayOrder);
std::string describeYield(Operation *op, bool mayOrder);
std::string describeReturn(Operation *op, bool isRigid);
std::string describeCallOf(Operation *op, StringRef calleeName, Promise promise);

// Types.cpp

/// A class of types that no pass takes for `any`, so that a list of it keeps its length.
inline constexpr StringLiteral rigidClass = "integer | index | float | complex | vector | "
                                            "any-tensor | any-memref | function | tuple | dialect";

/// Numbers and vectors of them, which refer to nothing but by an address.
bool isPlainData(Type type);

/// A memref or tensor of plain data.
bool isPlainArray(Type type);

bool isWideEnoughForAddress(Type type, unsigned leastWidth);

/// Whether the op's name or an attribute's hints that its work goes on after it. That only adds
/// caution: such work may be awaited past the end of the block, where MLIR would free too early.
bool soundsAsynchronous(Operation *op);

} // namespace tenure

#endif
