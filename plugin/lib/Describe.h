// Describe.h: turns what one op's interfaces answer into the statements of a definition.
//
// Tenure believes a definition in full, where MLIR's interfaces each answer one question. So a
// statement is made only if the interfaces imply it, and no statements at all are always safe.
#ifndef TENURE_PLUGIN_DESCRIBE_H
#define TENURE_PLUGIN_DESCRIBE_H

#include "Pools.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include <functional>

namespace tenure
{

/// What earlier attempts have shown that MLIR's verifiers do not allow.
struct Caution {
    DenseSet<OperationName> rigid; // Passes may not change these ops' lists.
    bool derivesNothing = false;
};

class Describer
{
  public:
    Describer(const Pools &pools, const Caution &caution,
              std::function<bool(Operation *)> isBuiltIn)
        : pools(pools), caution(caution), isBuiltIn(std::move(isBuiltIn))
    {
    }

    /// The statements, or none. An op must be described before those in its regions.
    std::string describe(Operation *op);

  private:
    /// What is known of the regions of an op that has been described.
    enum class Regions { Unknown, Borrow, Flow, Function };

    std::string describeTerminator(Operation *op);
    std::string describeWithRegions(Operation *op);
    std::string describeCall(Operation *op);

    const Pools &pools;
    const Caution &caution;
    std::function<bool(Operation *)> isBuiltIn;
    DenseMap<Operation *, Regions> regions;
    SymbolTableCollection symbols;
};

bool allocatesOffStack(const MemoryEffects::EffectInstance &effect);

// Each of these gives no statements if it cannot describe the op.

/// Effects.cpp: the operands, results and effects of an op that passes no value on.
std::string describeEffects(Operation *op, const Pools &pools);

/// Slots.cpp: an op that only loads or stores the one element of a buffer.
std::string describeExactAccess(Operation *op);

/// Flow.cpp: ops that pass values to blocks, into regions, and out of them.
std::string describeBranch(Operation *op);
std::string describeFlow(Operation *op);
std::string describeYield(Operation *op);
std::string describeReturn(Operation *op, bool isRigid);
std::string describeCallOf(Operation *op, StringRef calleeName);

// Types.cpp

/// A class of types that no pass takes for `any`, so that a list of it keeps its length.
inline constexpr StringLiteral rigidClass = "integer | index | float | complex | vector | "
                                            "any-tensor | any-memref | function | tuple | dialect";

/// Numbers and vectors of them, which refer to nothing but by an address.
bool isPlainData(Type type);

/// A memref or tensor of plain data.
bool isPlainArray(Type type);

bool isWideEnoughForAddress(Type type, unsigned leastWidth);

/// Whether the op's name or an attribute's hints that its work goes on after it.
bool soundsAsynchronous(Operation *op);

/// Whether such a name hints that threads meet at the op.
bool soundsSynchronizing(Operation *op);

} // namespace tenure

#endif
