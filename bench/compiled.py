"""Compiles a program, and measures what it costs when it runs."""

import ctypes
import json
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

from workloads import BUF, Shape

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests/support"))

import native
from harness import PEER as PEER
from harness import CheckError as CheckError
from harness import pipe as pipe

ROOT = Path(__file__).resolve().parent.parent


def example(name: str) -> str:
    """The accelerator's ops become standard ones first, so that both tools can read them."""
    lowering = ROOT / "tests/examples/Inputs/lower-accel.sed"
    return pipe("lowering", ["sed", "-Ef", str(lowering), str(ROOT / f"examples/{name}.mlir")])


def with_main(shape: Shape, n: int) -> str:
    """Adds a @main that calls the shape's function, with loops of 16 iterations."""
    main = f"""
func.func @main() -> i64 {{
  %c1 = arith.constant 1 : index
  %trips = arith.constant 16 : index
  %half = arith.constant 0.5 : f32
  %in = memref.alloca() : {BUF}
  linalg.fill ins(%half : f32) outs(%in : {BUF})
  %out = call @{shape.__name__}(%in, %trips) : ({BUF}, index) -> {BUF}
  %x = memref.load %out[%c1] : {BUF}
  %bits = arith.bitcast %x : f32 to i32
  %checksum = arith.extui %bits : i32 to i64
  return %checksum : i64
}}"""
    return "\n".join(shape(n)) + main


def build_heap(folder: Path) -> Path:
    heap = folder / "checked-heap"
    source = ROOT / "tests/support/heap.c"
    libraries = ["-Wl,--no-as-needed", "-ldl", "-lm"]
    pipe("building", ["cc", "-rdynamic", "-pthread", str(source), "-o", str(heap), *libraries])
    return heap


def heap_use(text: str, heap: Path) -> native.Run:
    library = str(heap.with_name("counted.so"))
    native.compile_library("the program", text, library)
    output = pipe("running", [str(heap), library, "guard"])
    return native.Run(**json.loads(output.splitlines()[-1]))


def load_optimised(text: str, library: Path) -> Callable[[], object]:
    """The program's @main, optimised and on the system's allocator."""
    passes = [each.removesuffix("=use-generic-functions") for each in native.LOWER_TO_LLVM]
    text = pipe("lowering", [*PEER, *native.LOWER_TO_LOOPS, *passes], text)
    text = pipe("translating", ["mlir-translate-22", "--mlir-to-llvmir"], text)
    folder = pipe("finding MLIR's runtimes", ["llvm-config-22", "--libdir"]).strip()
    link = [f"-L{folder}", f"-Wl,-rpath={folder}", "-lmlir_c_runner_utils", "-lm"]
    clang = ["clang-22", "-O2", "-shared", "-fPIC", "-x", "ir", "-", "-o", str(library)]
    pipe("compiling", [*clang, *link], text)
    return ctypes.CDLL(str(library)).main


def seconds_per_call(entries: list[Callable[[], object]], calls: int) -> list[float]:
    rounds = [[timeit.timeit(entry, number=calls) for entry in entries] for _ in range(9)]
    return [min(times) / calls for times in zip(*rounds, strict=True)]
