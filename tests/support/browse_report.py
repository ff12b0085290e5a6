"""usage: browse_report.py FOLDER

Uses the report's page as a reader would, on the programs of tests/report/page.test in the folder.
"""

import os
import sys
import traceback
from itertools import pairwise
from pathlib import Path

from browser import BACKSPACE, DOWN, END, ENTER, HOME, UP, Browser, start_browser
from harness import pipe

ATTACK = b"</script><script>document.title='run'</script><img src=x><!-- \xff\xc3 \xc3\xa9"
HOSTILE = b"""func.func @"<b>f</b>"(%%x: f32) {
  %%c0 = arith.constant 0 : index
  %%a = memref.alloc() : memref<256xf32> // %s%s
  memref.store %%x, %%a[%%c0] : memref<256xf32>
%s  return
}
"""
BUFFER = """  %b{0} = memref.alloc() : memref<4xf32>
  memref.store %x, %b{0}[%c0] : memref<4xf32>
"""
FREE = "  memref.dealloc %b{0} : memref<4xf32>\n"
CHOSEN = "[aria-selected=true]"


def show(b: Browser, file: str, compare: str = "", width: int = 1200) -> None:
    page = Path("page.html").resolve()
    others = [f"--compare={compare}"] if compare else []
    pipe("reporting", ["tenure", "report", file, *others, f"-o={page}"])
    b.open(page, width)


def show_many(b: Browser, width: int = 1200) -> None:
    """Buffer N is made on line 3 * N + 3, and freed before the next."""
    body = "".join((BUFFER + FREE).format(i) for i in range(90))
    Path("many.mlir").write_text(
        f"func.func @main(%x: f32) {{\n  %c0 = arith.constant 0 : index\n{body}  return\n}}\n"
    )
    show(b, "many.mlir", width=width)


def chosen_in_view(b: Browser) -> str:
    """The chosen buffer's name. Its row and its bar must show, and the footer must be about it."""
    b.settle()
    (row,), (box,) = b.shown(CHOSEN), b.shown("#list")
    assert box["top"] - 1 <= row["top"] and row["bottom"] <= box["bottom"] + 1, (row, box)
    assert b.shown(f"{CHOSEN} i.held")
    name = b.text(f"{CHOSEN} b")
    assert b.text("#detail").startswith(f"{name} "), (name, b.text("#detail"))
    return name


def text_stays_text_and_only_rows_in_view_are_drawn(b: Browser) -> None:
    buffers = "".join(BUFFER.format(i) for i in range(200)).encode()
    Path("a.mlir").write_bytes(HOSTILE % (ATTACK, b"x" * 1_000_000, buffers))
    pipe("planning", ["tenure-opt", "--plan-memory", "a.mlir", "-o", "b.mlir"])
    show(b, "a.mlir", "b.mlir")
    assert b.run("return document.title") == "Memory of a.mlir"
    assert b.text("#function") == "@<b>f</b>"
    assert b.text("#figures dd") == "4.12 KiB4,224 bytesother version: 1 KiB"
    assert len(b.shown("#curve path[d^=M]")) == 3
    assert (len(b.shown(".row")), b.text("#count")) == (35, "201 of 201")
    b.type("#list", DOWN)
    assert ATTACK.decode(errors="replace") + "xxx" in b.text("#source")
    assert b.run("return document.querySelectorAll('img, select b').length") == 0
    b.type("#list", END)
    assert b.text(CHOSEN) == "%b19916 B"
    b.type("#curve", HOME)
    assert b.text("#moment") == "Step 1 of 403, line 3: 1 KiB held, 0 B in use"
    b.select("version", 1)
    assert len(b.shown(".tenant")) == 201
    b.click("#row-1")
    assert b.text("#detail").startswith("%a · 1 KiB · memref<256xf32> · at offset 0 of %arena")


def a_run_time_size_is_a_formula(b: Browser) -> None:
    show(b, "formula.mlir")
    assert b.text("#figures dd").startswith("4*%n B")
    assert "line 3 (the peak): 4*%n B held" in b.text("#moment")
    assert b.text(".row") == "%m4*%n B"


def it_says_which_version_is_lower(b: Browser) -> None:
    for file, other, verdict in (
        ("heap.mlir", "smaller.mlir", "heap: smaller.mlir is lower by 3 KiB (75%)."),
        ("smaller.mlir", "heap.mlir", "heap: smaller.mlir is lower by 3 KiB (75%)."),
        ("heap.mlir", "heap.mlir", "heap: the peaks are equal."),
        ("wider.mlir", "formula.mlir", "heap: formula.mlir is lower by 8*%n B."),
        ("heap.mlir", "formula.mlir", "heap: the figures do not tell which is lower."),
    ):
        show(b, file, other)
        assert verdict in b.text("main"), b.text("main")


def a_memory_of_one_version_is_compared(b: Browser) -> None:
    show(b, "stack.mlir", "heap.mlir")
    assert b.text("#figures dd").endswith("other version: 0 B")
    assert b.texts("#comparison li") == [
        "stack: heap.mlir is lower by 512 B (100%). 512 B in stack.mlir, none in heap.mlir.",
        "heap: stack.mlir is lower by 4 KiB (100%). none in stack.mlir, 4 KiB in heap.mlir.",
    ]
    b.select("memory", 1)
    assert b.text("#figures dd") == "0 B0 bytesother version: 4 KiB"
    assert b.shown("#curve .other")[0]["height"] > 100
    show(b, "empty.mlir", "heap.mlir")
    assert b.text("#comparison").startswith("heap: empty.mlir is lower by 4 KiB")


def the_footer_follows_the_keys_under_a_resting_pointer(b: Browser) -> None:
    show_many(b)
    b.click("#row-2")
    for keys, name in (DOWN, "%b3"), (END, "%b89"), (UP, "%b88"):
        b.type("#list", keys)
        assert chosen_in_view(b) == name
    b.point("#row-80")
    assert b.text("#detail").startswith("%b80 ")


def zooming_keeps_the_chosen_buffer_in_view(b: Browser) -> None:
    show_many(b)
    b.type("#list", END + UP * 9)
    for button in ["#zoom-in"] * 5 + ["#zoom-out", "#zoom-all"]:
        b.click(button)
        assert chosen_in_view(b) == "%b80"


def finding_keeps_the_chosen_buffer_in_view(b: Browser) -> None:
    show_many(b)
    b.type("#list", END)
    for keys in "%b8", BACKSPACE * 3:
        b.type("#search", keys)
        assert chosen_in_view(b) == "%b89"
    b.type("#search", "%b1")
    assert not b.shown(CHOSEN) and "%b89" not in b.text("#detail")


def find_takes_a_line_number(b: Browser) -> None:
    show_many(b)
    b.type("#curve", "+++")
    for words, names in ("33", ["%b10"]), ("line 243", ["%b80"]), ("35", ["%b10"]), ("999", []):
        b.type("#search", BACKSPACE * 9 + words)
        assert b.texts(".row b") == names
    b.type("#search", BACKSPACE * 9 + "243" + ENTER)
    assert chosen_in_view(b) == "%b80"


def there_is_a_way_back_from_a_callee(b: Browser) -> None:
    show(b, "calls.mlir")
    b.type("#list", END + ENTER)
    b.click("#inside")
    assert (b.texts(".row b"), b.texts("#back")) == (["%deep"], ["← Back to @middle"])
    b.click("#back")
    assert b.texts(".row b") == ["@inner"]
    b.type("#list", BACKSPACE)
    assert chosen_in_view(b) == "@middle"
    assert not b.shown("#back")


def no_peak_is_named_where_unknown_sizes_decide_it(b: Browser) -> None:
    show(b, "either.mlir")
    assert "line 2: 256 B held" in b.text("#moment")
    assert not b.shown("#curve .peak, #to-peak")


def the_axes_read_on_a_phone(b: Browser) -> None:
    show_many(b, 380)
    (svg,), (area,), track = b.shown("#curve"), b.shown("#curve .grid")[:1], b.shown(".track")[0]
    assert abs(area["left"] - track["left"]) <= 1 and abs(area["right"] - track["right"]) <= 1
    labels = b.shown("#curve text")
    assert all(svg["left"] <= each["left"] and each["right"] <= svg["right"] for each in labels)
    lines = [each for each in labels if each["top"] > area["top"]]
    assert len(lines) >= 6 and all(one["right"] < two["left"] for one, two in pairwise(lines))


def long_paths_fit_and_stay_apart(b: Browser) -> None:
    paths = [Path(*["a-long-folder-name"] * 15, name, "out/model.mlir") for name in ("old", "new")]
    for path in paths:
        path.parent.mkdir(parents=True)
        path.write_bytes(Path("heap.mlir").read_bytes())
    show(b, str(paths[0]), str(paths[1]), 380)
    assert b.shown("h1")[0]["height"] < 60
    assert b.run("return document.documentElement.scrollWidth") <= 380
    names = b.run("return [...document.getElementById('version').options].map((o) => o.text)")
    assert names == ["old/…/model.mlir", "new/…/model.mlir"]


def it_rounds_as_the_terminal_does(b: Browser) -> None:
    for count, figure in (32896, "32.12 KiB"), (33152, "32.38 KiB"), (131200, "128.12 KiB"):
        Path("tie.mlir").write_text(Path("heap.mlir").read_text().replace("4096", str(count)))
        assert figure in pipe("reporting", ["tenure", "report", "tie.mlir"])
        show(b, "tie.mlir")
        assert b.text("#figures dd").startswith(figure)


def one_tenant_is_singular(b: Browser) -> None:
    show(b, "tenant.mlir")
    assert b.text("#arena-size").startswith("%arena: 1 tenant in ")


def it_shows_the_users_source_as_text(b: Browser) -> None:
    show(b, "located.mlir")
    place = "</script><img src=x>.py:77:3"
    assert b.text("#moment").endswith(f"from {place}")
    b.type("#search", "77" + ENTER)
    assert b.text("#origin") == f"From {place}, called from train.py:90:1"
    assert b.run("return document.images.length") == 0


CHECKS = [
    text_stays_text_and_only_rows_in_view_are_drawn,
    a_run_time_size_is_a_formula,
    it_says_which_version_is_lower,
    a_memory_of_one_version_is_compared,
    the_footer_follows_the_keys_under_a_resting_pointer,
    zooming_keeps_the_chosen_buffer_in_view,
    finding_keeps_the_chosen_buffer_in_view,
    find_takes_a_line_number,
    there_is_a_way_back_from_a_callee,
    no_peak_is_named_where_unknown_sizes_decide_it,
    the_axes_read_on_a_phone,
    long_paths_fit_and_stay_apart,
    it_rounds_as_the_terminal_does,
    one_tenant_is_singular,
    it_shows_the_users_source_as_text,
]


def main() -> int:
    os.chdir(sys.argv[1])
    status = 0
    with start_browser() as browser:
        for check in CHECKS:
            try:
                check(browser)
                errors = browser.errors()
                assert not errors, errors
            except (AssertionError, IndexError, ValueError):
                print(f"{check.__name__} fails:\n{traceback.format_exc()}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
