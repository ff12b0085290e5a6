// toyc FILE: reads a program in the toy dialect, plans and frees its buffers, and prints it.
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "tenure/Passes.h"
#include "llvm/Support/SourceMgr.h"

#include "ToyDialect.h.inc"
#define GET_OP_CLASSES
#include "Toy.h.inc"

#include "ToyDialect.cpp.inc"
#define GET_OP_CLASSES
#include "Toy.cpp.inc"

void toy::ToyDialect::initialize()
{
    addOperations<BlurOp, FlattenOp, SumOp>();
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        llvm::errs() << "usage: toyc FILE\n";
        return 2;
    }
    mlir::MLIRContext context;
    context.loadDialect<toy::ToyDialect, mlir::func::FuncDialect, mlir::memref::MemRefDialect>();
    llvm::SourceMgr sources;
    mlir::SourceMgrDiagnosticHandler diagnostics(sources, &context);
    auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], sources, &context);

    mlir::PassManager passes(&context);
    passes.addPass(tenure::createPass());
    if (!module || mlir::failed(passes.run(*module)))
        return 1;
    module->print(llvm::outs());
    return 0;
}
