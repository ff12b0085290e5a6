// Pools.h: where a dialect's buffers come from, and which op gives them back.
//
// An Allocate effect does not say how the buffer is freed, and a Free effect does not say which
// buffers the op takes. Only AllocationOpInterface ties the two together.
#ifndef TENURE_PLUGIN_POOLS_H
#define TENURE_PLUGIN_POOLS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"

namespace tenure
{
using namespace mlir;

class Pools
{
  public:
    void learnFrom(Operation *op);

    /// The `resource` statements of a dialect's file.
    std::string declare(StringRef dialect) const;

    static std::string describeFree(OperationName free);

    /// Whether the op is just what a pass would build in its place.
    bool isPlainFree(Operation *op) const;

    /// The resource of each allocated buffer that has one.
    DenseMap<Value, std::string> resources;

    /// The ops that free a pool each.
    SetVector<OperationName> frees;

    /// The allocations that have no resource, and that the program does not free or pass on.
    SetVector<Operation *> leaks;

  private:
    std::string resourceOf(Value buffer);
};

} // namespace tenure

#endif
