import dataclasses
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

import tenure
from browser import QUIET

HOSTILE = """"></iframe></script><script>top.document.title='run'</script><img src=x> &amp; '"""
PROGRAM = f"""func.func @f() {{
  %a = memref.alloc() : memref<256xf32> // {HOSTILE}
  return
}}"""
# It runs in the frame, after the page's own script.
PROBE = """<script>
let reaches = true;
try { parent.document.title; } catch { reaches = false; }
parent.postMessage({reaches, images: document.images.length, text: document.body.innerText}, "*");
</script></body>"""
NOTEBOOK = """<!doctype html><meta charset="utf-8"><title>notebook</title>
<pre id="seen"></pre><script>
onmessage = ({data}) => seen.textContent = encodeURIComponent(JSON.stringify(
    {...data, title: document.title, cell: [...cell.children].map(child => child.tagName)}));
</script><div id="cell">"""

report = tenure.report(PROGRAM, name=HOSTILE)
report = dataclasses.replace(report, page=report.page.replace("</body>", PROBE))
with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
    page = Path(folder, "notebook.html")
    page.write_text(f"{NOTEBOOK}{report._repr_html_()}</div>", "utf-8")
    # Chromium does not start as root with its sandbox.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *QUIET, *as_root, f"--user-data-dir={folder}/profile"]
    command += ["--virtual-time-budget=5000", "--dump-dom", page.as_uri()]
    shown = subprocess.check_output(command, text=True)

seen = json.loads(unquote(re.search(r'<pre id="seen">(.*?)</pre>', shown)[1]))
assert (seen["title"], seen["cell"]) == ("notebook", ["IFRAME"]), seen
assert (seen["reaches"], seen["images"]) == (False, 0), seen
assert HOSTILE in seen["text"] and "1,024" in seen["text"], seen
