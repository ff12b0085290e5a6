// Passes.h: Tenure as passes of MLIR, for a compiler that links the CMake target Tenure::mlir.
// docs/plugin.md is the guide.
#ifndef TENURE_PASSES_H
#define TENURE_PASSES_H

#include <memory>
#include <string>
#include <vector>

namespace mlir
{
class Pass;
}

namespace tenure
{

struct PassOptions {
    /// Tenure's passes, as in "cse,plan-memory{capacity=65536}".
    std::string passes = "tenure-pipeline";

    /// Definition files, which replace or extend what the interfaces say.
    std::vector<std::string> definitions;

    /// A folder for the derived definitions, with one file for each dialect; or empty.
    std::string writeDefinitions;

    /// A promise that no op keeps a buffer, unless its effects or its types show that it may.
    bool unknownOpsBorrow = false;

    /// A promise that these dialects' ops, or these ops, do only what their interfaces say: each is
    /// done when it ends, waits for no other, and orders no threads.
    std::vector<std::string> trusted;

    /// Whether passes say what they left undone, and why.
    bool remarks = false;
};

/// The pass `tenure`, which runs on a `builtin.module`. If it fails, the module is as it was.
std::unique_ptr<mlir::Pass> createPass(const PassOptions &options = {});

/// Makes `tenure` and `tenure-check` known to pipelines that are given as text.
void registerPasses();

} // namespace tenure

#endif
