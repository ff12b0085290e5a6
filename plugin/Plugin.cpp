// Plugin.cpp: the entry point for `mlir-opt --load-pass-plugin`.
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "tenure.h"
#include "tenure/Passes.h"

extern "C" LLVM_ATTRIBUTE_VISIBILITY_DEFAULT mlir::PassPluginLibraryInfo mlirGetPassPluginInfo()
{
    return {MLIR_PLUGIN_API_VERSION, "Tenure", tn_version(), tenure::registerPasses};
}
