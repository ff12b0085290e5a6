"""Compiles a program through MLIR 22 and runs its `@main` on the instrumented heap (heap.c)."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import answers
from harness import PEER, CheckError, pipe

LOWER_TO_LOOPS = [
    "--convert-bufferization-to-memref",
    "--expand-realloc",
    "--convert-linalg-to-loops",
    "--scf-forall-to-for",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
]
LOWER_ASYNC = [
    "--async-func-to-async-runtime",
    "--async-to-async-runtime",
    "--convert-async-to-llvm",
]
LOWER_TO_LLVM = [
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--finalize-memref-to-llvm=use-generic-functions",
    "--convert-math-to-llvm",
    "--convert-math-to-libm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


@dataclass(frozen=True)
class Run:
    result: int
    allocs: int
    leaks: int
    peak: int


def compile_object(what: str, text: str, code: str) -> list[str]:
    """Writes the file `code`, and returns the linker's words for it and the runtimes it needs."""
    concurrent = "async." in text
    passes = LOWER_TO_LOOPS + (LOWER_ASYNC if concurrent else []) + LOWER_TO_LLVM
    text = pipe(f"lowering {what}", [*PEER, *passes], text)
    if "!async.token" in text:
        # MLIR lowers no token that is a block's argument, though it has become a pointer.
        text = text.replace("!async.token", "!llvm.ptr")
        text = pipe(f"lowering the tokens of {what}", [*PEER, *LOWER_TO_LLVM], text)
    text = pipe(f"translating {what}", ["mlir-translate-22", "--mlir-to-llvmir"], text)
    runtimes = ["-lmlir_c_runner_utils"] if "@memrefCopy" in text else []
    if concurrent:
        text = pipe("splitting coroutines", ["opt-22", "-S", "-passes=default<O0>"], text)
        runtimes.append("-lmlir_async_runtime")
    if runtimes:
        folder = pipe("finding MLIR's runtimes", ["llvm-config-22", "--libdir"]).strip()
        runtimes += [f"-L{folder}", f"-rpath={folder}"]
    if "@__kmpc_" in text:
        runtimes.append("-l:libomp.so.5")
    llc = ["llc-22", "-O0", "-filetype=obj", "-relocation-model=pic"]
    done = answers.remembered(llc, input=text.encode(), capture_output=True, check=False)
    if done.returncode != 0:
        raise CheckError(f"compiling {what}: {done.stderr.decode(errors='replace')}")
    Path(code).write_bytes(done.stdout)
    return [code, *runtimes]


def compile_library(what: str, text: str, library: str, needed: Sequence[str] = ()) -> None:
    """`needed` lists the libraries or objects that define what the program only declares."""
    code = compile_object(what, text, f"{library}.o")
    pipe(f"linking {what}", ["ld", "-shared", "-Bsymbolic", "-o", library, *code, *needed])


def run(what: str, text: str, modes: Sequence[str], linked: str = "") -> list[Run]:
    """One run for each of the heap's modes. `linked` is another module to link the program with."""
    with tempfile.TemporaryDirectory() as folder:
        library = f"{folder}/program.so"
        needed = compile_object("the other file", linked, f"{folder}/other.o") if linked else []
        compile_library(what, text, library, needed)
        outputs = [pipe(f"running {what} ({m})", ["checked-heap", library, m]) for m in modes]
    return [Run(**json.loads(output.splitlines()[-1])) for output in outputs]
