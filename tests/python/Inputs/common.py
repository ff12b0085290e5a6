import subprocess
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
BLOCK = EXAMPLES / "transformer-block.mlir"

# The op has no definition, so it may keep the buffer.
KEPT = """func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  "my.keep"(%a) : (memref<4xf32>) -> ()
  return
}
"""


def tool(*words, given=b""):
    """What the tool writes to its output."""
    done = subprocess.run(list(map(str, words)), input=given, capture_output=True, check=False)
    assert done.stdout, done.stderr
    return done.stdout.decode("utf-8", "surrogateescape")
