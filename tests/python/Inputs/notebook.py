import tempfile
from pathlib import Path

import tenure
from browser import start_browser

NAME = """"><img src=x> &amp; '"""
PROGRAM = """func.func @f() {
  %a = memref.alloc() : memref<256xf32> // "></iframe></script><script>top.document.title=1</script>
  return
}"""
NOTEBOOK = '<!doctype html><meta charset="utf-8"><title>notebook</title><div id="cell">{}</div>'

with tempfile.TemporaryDirectory() as folder, start_browser() as browser:
    page = Path(folder, "notebook.html")
    page.write_text(NOTEBOOK.format(tenure.report(PROGRAM, name=NAME)._repr_html_()), "utf-8")
    browser.open(page)
    outside = browser.run("return [document.title, ...[...cell.children].map((e) => e.tagName)]")
    assert outside == ["notebook", "IFRAME"], outside

    browser.post("/frame", id=0)
    text = browser.run("return document.body.innerText")
    assert NAME in text and "1,024" in text, text
    assert browser.run("return document.images.length") == 0
    reach = "try { return parent.document.title } catch (error) { return error.name }"
    assert browser.run(reach) == "SecurityError"
    assert not browser.errors()
