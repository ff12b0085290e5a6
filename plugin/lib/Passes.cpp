// Passes.cpp: the two passes, with their options.
#include "tenure/Passes.h"

#include "Run.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Pass/Pass.h"

namespace tenure
{
namespace
{

enum class UnknownOps { Capture, Borrow };

template <typename Self>
class PassWithDefinitions : public PassWrapper<Self, OperationPass<ModuleOp>>
{
  public:
    PassWithDefinitions() = default;

    // MLIR copies the values of the options itself.
    PassWithDefinitions(const PassWithDefinitions &other)
        : PassWrapper<Self, OperationPass<ModuleOp>>(other)
    {
    }

  protected:
    PassOptions commonOptions() const
    {
        PassOptions options;
        options.definitions.assign(definitions.begin(), definitions.end());
        options.writeDefinitions = writeDefinitions;
        options.unknownOpsBorrow = unknownOps == UnknownOps::Borrow;
        options.trusted.assign(trusted.begin(), trusted.end());
        return options;
    }

    Pass::ListOption<std::string> definitions{
        *this, "definitions", llvm::cl::desc("Definition files to load over the derived ones")};
    Pass::Option<std::string> writeDefinitions{
        *this, "write-definitions", llvm::cl::desc("A folder for the derived definitions")};
    Pass::Option<UnknownOps> unknownOps{
        *this, "unknown-ops", llvm::cl::desc("What an undeclared op may do with a buffer"),
        llvm::cl::init(UnknownOps::Capture),
        llvm::cl::values(clEnumValN(UnknownOps::Capture, "capture", "It may keep it"),
                         clEnumValN(UnknownOps::Borrow, "borrow", "It does not keep it"))};
    Pass::ListOption<std::string> trusted{
        *this, "trust",
        llvm::cl::desc("Dialects or ops that are done when they end, and order no threads")};
};

class TenurePass : public PassWithDefinitions<TenurePass>
{
  public:
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TenurePass)

    TenurePass() = default;

    TenurePass(const TenurePass &other) : PassWithDefinitions(other)
    {
    }

    explicit TenurePass(const PassOptions &options)
    {
        passes = options.passes;
        definitions = options.definitions;
        writeDefinitions = options.writeDefinitions;
        unknownOps = options.unknownOpsBorrow ? UnknownOps::Borrow : UnknownOps::Capture;
        trusted = options.trusted;
        remarks = options.remarks;
    }

    StringRef getName() const final
    {
        return "Tenure";
    }

    StringRef getArgument() const final
    {
        return "tenure";
    }

    StringRef getDescription() const final
    {
        return "Promote, optimise, plan and free buffers with Tenure";
    }

    // Ops of affine, async and gpu are built only where the input has that dialect already.
    void getDependentDialects(DialectRegistry &registry) const final
    {
        registry.insert<arith::ArithDialect, bufferization::BufferizationDialect,
                        cf::ControlFlowDialect, func::FuncDialect, linalg::LinalgDialect,
                        LLVM::LLVMDialect, memref::MemRefDialect, scf::SCFDialect, ub::UBDialect>();
    }

    void runOnOperation() final
    {
        PassOptions options = commonOptions();
        options.passes = passes;
        options.remarks = remarks;
        if (failed(transformModule(getOperation(), options)))
            signalPassFailure();
    }

  private:
    Option<std::string> passes{*this, "passes",
                               llvm::cl::desc("Tenure's passes, with their options"),
                               llvm::cl::init(PassOptions().passes)};
    Option<bool> remarks{*this, "remarks", llvm::cl::desc("Say what was left undone, and why")};
};

class CheckPass : public PassWithDefinitions<CheckPass>
{
  public:
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPass)

    CheckPass() = default;

    CheckPass(const CheckPass &other) : PassWithDefinitions(other)
    {
    }

    StringRef getName() const final
    {
        return "TenureCheck";
    }

    StringRef getArgument() const final
    {
        return "tenure-check";
    }

    StringRef getDescription() const final
    {
        return "Prove that every buffer is freed once, after its last use";
    }

    void runOnOperation() final
    {
        PassOptions options = commonOptions();
        options.passes = strict ? "verify-memory{unproved=fail}" : "verify-memory";
        if (failed(inspectModule(getOperation(), options)))
            signalPassFailure();
        markAllAnalysesPreserved();
    }

  private:
    Option<bool> strict{*this, "strict", llvm::cl::desc("Fail if anything is unproved")};
};

} // namespace

std::unique_ptr<Pass> createPass(const PassOptions &options)
{
    return std::make_unique<TenurePass>(options);
}

void registerPasses()
{
    PassRegistration<TenurePass>();
    PassRegistration<CheckPass>();
}

} // namespace tenure
