"""usage: browse_report.py PROBE.js [FILE]

Opens the page for the file, or else for one with hostile text, in headless Chromium with the
probe's script added, and prints what the probe writes in the element `probe`.
"""

import html
import os
import re
import sys
import tempfile
from pathlib import Path

from harness import pipe

ATTACK = b"</script><script>document.title='run'</script><img src=x><!-- \xff\xc3 \xc3\xa9"
PROGRAM = b"""func.func @"<b>f</b>"(%%x: f32) {
  %%c0 = arith.constant 0 : index
  %%a = memref.alloc() : memref<256xf32> // %s%s
  memref.store %%x, %%a[%%c0] : memref<256xf32>
%s  return
}
"""
BUFFER = """  %b{0} = memref.alloc() : memref<4xf32>
  memref.store %x, %b{0}[%c0] : memref<4xf32>
"""
QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def main() -> int:
    probe = Path(sys.argv[1]).read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        given, planned, page = (Path(folder, name) for name in ("a.mlir", "b.mlir", "page.html"))
        buffers = "".join(BUFFER.format(i) for i in range(2000)).encode()
        hostile = PROGRAM % (ATTACK, b"x" * 1_000_000, buffers)
        given.write_bytes(Path(sys.argv[2]).read_bytes() if sys.argv[2:] else hostile)
        pipe("planning", ["tenure-opt", "--plan-memory", str(given), "-o", str(planned)])
        pipe("reporting", ["tenure", "report", str(given), f"--compare={planned}", f"-o={page}"])
        text = page.read_text(encoding="utf-8")
        page.write_text(text.replace("</body>", f"<script>{probe}</script></body>"), "utf-8")
        # Chromium does not start as root with its sandbox.
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = ["chromium", *QUIET, *as_root, f"--user-data-dir={folder}/profile"]
        shown = pipe("browsing", [*command, "--dump-dom", page.as_uri()])
    found = re.search(r'<pre id="probe">(.*?)</pre>', shown, re.DOTALL)
    if not found:
        sys.exit("the probe did not finish")
    print(html.unescape(found[1]))
    return 0


if __name__ == "__main__":
    sys.exit(main())
