"""Holds the report's size of each element, under each data layout, to the size of the type that
mlir-opt lowers it to. With no layout the report may say more, since targets differ.
"""

import json
import re
import subprocess
import sys

TYPES = """index i1 i4 i24 si24 i48 i65 i128 i129 i320 f80 f128 bf16 f4E2M1FN complex<f80>
complex<i24> vector<128xi1> vector<3xi4> vector<5xi24> vector<3xf80> vector<3x5xf32> vector<f32>
vector<3xindex> vector<16xf4E2M1FN> vector<2x!llvm.ptr> memref<?x4xf32> memref<f32> memref<*xf32>
"""
ELEMENTS = TYPES.split()
NARROW_INDEX = "dlti.dl_spec = #dlti.dl_spec<index = 32 : i64"
LAYOUTS = [
    "",
    NARROW_INDEX + '>, llvm.data_layout = "e-i64:64-i128:128"',
    NARROW_INDEX + ", !llvm.ptr = dense<32> : vector<4xi64>, i64 = dense<32> : vector<2xi64>>",
    'llvm.data_layout = "e-p:32:32-i64:64-v128:64:128"',
    'llvm.data_layout = "e-p:32:32-f64:32:64-f80:32"',
]


def run(command: str, text: str) -> str:
    return subprocess.check_output(command.split(), input=text, text=True)


def lowered_bytes(module: str) -> list[int]:
    """The lowering's sizes, which LLVM folds to numbers. Padding for alignment is added later."""
    text = run("mlir-opt --finalize-memref-to-llvm --convert-func-to-llvm", module)
    types = re.findall(r"getelementptr %\d+\[%\d+\] : .* -> !llvm.ptr, (.*)", text)
    functions = (
        f"llvm.func @f{i}() -> i64 {{ %0 = llvm.mlir.zero : !llvm.ptr\n"
        f"%1 = llvm.getelementptr %0[1] : (!llvm.ptr) -> !llvm.ptr, {lowered}\n"
        "%2 = llvm.ptrtoint %1 : !llvm.ptr to i64\nllvm.return %2 : i64 }"
        for i, lowered in enumerate(types)
    )
    text = "\n".join([module.splitlines()[0], *functions, "}"])
    folded = run("opt -S -passes=instcombine", run("mlir-translate --mlir-to-llvmir", text))
    return [int(number) for number in re.findall(r"ret i64 (\d+)", folded)]


def main() -> int:
    failed = False
    for layout in LAYOUTS:
        body = (f"%a{i} = memref.alloc() : memref<1x{each}>" for i, each in enumerate(ELEMENTS))
        module = "\n".join(
            [f"module attributes {{{layout}}} {{", "func.func @f() {", *body, "return } }"]
        )
        buffers = json.loads(run("tenure report --json", module))["usages"][0]["buffers"]
        for element, buffer, wanted in zip(ELEMENTS, buffers, lowered_bytes(module), strict=True):
            is_open = not layout and element in ("i65", "i129", "i320")
            if buffer["bytes"] < wanted or (buffer["bytes"] > wanted and not is_open):
                print(f"{element} under '{layout}': {buffer['bytes']} bytes, and not {wanted}")
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
