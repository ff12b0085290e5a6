// Run.h: runs Tenure's passes on a module of MLIR's.
#ifndef TENURE_PLUGIN_RUN_H
#define TENURE_PLUGIN_RUN_H

#include "mlir/IR/BuiltinOps.h"
#include "tenure/Passes.h"

namespace tenure
{
using namespace mlir;

/// Replaces the module's contents by what the passes make of them, or fails and changes nothing.
LogicalResult transformModule(ModuleOp module, const PassOptions &options);

/// Runs the passes only for their messages.
LogicalResult inspectModule(ModuleOp module, const PassOptions &options);

} // namespace tenure

#endif
