"""usage: train.py TOOL

Runs tenure-opt on the benchmarks' inputs, so that a profile-guided build learns what is common.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import workloads as w

PIPELINE = "--tenure-pipeline"
SHAPES = {
    "--buffer-deallocation-pipeline": [
        *(w.functions, w.layers, w.calls, w.diamonds, w.ifs, w.loops, w.cfloops, w.wide)
    ],
    "--mem2reg": [w.slots, w.scfslots],
    "--cse": [w.redundant],
}
EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
MODELS = [EXAMPLES / "transformer-block.mlir", EXAMPLES / "embedded" / "cnn.mlir"]
TEXT_LENGTH = 400_000

# The models are small, and would otherwise count for nothing beside the workloads.
MODEL_RUNS = 30


def train(tool: str, folder: Path) -> None:
    jobs = [(model, PIPELINE) for model in MODELS] * MODEL_RUNS
    for flag, shapes in SHAPES.items():
        for shape in shapes:
            source = w.write(shape, w.size_for(shape, TEXT_LENGTH), folder)
            jobs += [(source, flag), (source, PIPELINE)]
    for source, flag in jobs:
        command = [tool, "--threads=1", flag, str(source), "-o", str(folder / "out")]
        subprocess.run(command, check=True, stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        train(sys.argv[1], Path(scratch))
