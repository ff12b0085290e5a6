"""usage: origins.py FOLDER"""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

FREED_TWICE = """func.func @f() {{
  %a = memref.alloc() : memref<4xf32> loc({made})
  memref.dealloc %a : memref<4xf32>
  memref.dealloc %a : memref<4xf32> loc({freed})
  return
}}
{aliases}
"""
CALLED = 'callsite("in.py":7:3 to 8:1 at "out.py":12:0)'
HOSTILE = r'"\1B[2J\0A\C2\9B\FF\22 #?<b>%s.py":1:2'


def run(*command: str, status: int) -> str:
    done = subprocess.run([*command, "in.mlir"], capture_output=True, check=False)
    assert done.returncode == status, done
    return (done.stdout + done.stderr).decode(errors="replace")


def write(freed: str = "unknown", made: str = "unknown", aliases: str = "") -> None:
    Path("in.mlir").write_text(FREED_TWICE.format(freed=freed, made=made, aliases=aliases))


def frames(output: str) -> list[str]:
    return re.findall(r"^(.*): note: (?:the op comes|called) from here$", output, re.MULTILINE)


def related() -> list[tuple[str, Any, str]]:
    log = json.loads(run("tenure", "check", "--format=sarif", status=1))
    places = log["runs"][0]["results"][0]["relatedLocations"]
    assert len({place["id"] for place in places}) == len(places)
    return [
        (at["artifactLocation"]["uri"], at["region"], place["message"]["text"])
        for place in places
        if "index" not in (at := place["physicalLocation"])["artifactLocation"]
    ]


def heap() -> Any:
    return json.loads(run("tenure", "report", "--json", status=0))["usages"][0]


def each_kind_of_location() -> None:
    for location, wanted in {
        '"a.py":3:4': ["a.py:3:4"],
        '"a.py":3': ["a.py:3:0"],
        '"a.py":3:4 to :9': ["a.py:3:4"],
        '"relu"("a.py":3:4)': ["a.py:3:4"],
        'fused<loc("no.py":1:1)>[unknown, "in.mlir":1:1, "a.py":3:4, "b.py":1:1]': ["a.py:3:4"],
        'callsite(callsite("a":1:1 at "b":2:2) at "n"("c":3:3))': ["a:1:1", "b:2:2", "c:3:3"],
        'callsite("in.mlir":1:1 at "b.py":2:2)': ["b.py:2:2"],
        "#later": ["a.py:3:4"],
        "unknown": [],
        '"relu"': [],
        "fused[]": [],
        '"in.mlir":4:3': [],
        '"./in.mlir":4:3': [],
        '"":1:1': [],
        '"-":0:0': [],
        f'"{"x" * 5000}":1:1': [],
    }.items():
        write(location, aliases='#inner = loc("a.py":3:4)\n#later = loc("n"(#inner))')
        assert frames(run("tenure", "check", status=1)) == wanted, location
        assert frames(run("tenure-opt", "--verify-memory", status=1)) == wanted, location


def a_note_has_its_innermost_place() -> None:
    write(made=CALLED)
    assert frames(run("tenure", "check", status=1)) == ["in.py:7:3"]
    assert [(uri, text) for uri, _, text in related()] == [
        ("in.py", "in the source: the buffer is allocated here")
    ]


def the_verifier_shows_it_without_a_note_to_expect() -> None:
    Path("in.mlir").write_text(
        "func.func @f() -> i1 {\n  return loc(#l) // expected-error {{op}}\n}\n"
        '#l = loc("a.py":3:4)\n'
    )
    assert frames(run("tenure-opt", status=1)) == ["a.py:3:4"]
    assert not frames(run("tenure-opt", "--verify-diagnostics", status=0))


def aliases_cost_their_number_and_not_their_expansion() -> None:
    for first, pair, wanted in (
        ("unknown", "fused[{0}, {0}]", ["last.py:1:1"]),
        ('"a.py":1:1', "callsite({0} at {0})", ["a.py:1:1"] * 8),
    ):
        chain = [f"#l{i + 1} = loc({pair.format(f'#l{i}')})" for i in range(4000)]
        top = '#top = loc(fused[#l4000, "last.py":1:1])'
        write("#top", aliases="\n".join([f"#l0 = loc({first})", *chain, top]))
        assert frames(run("tenure", "check", status=1)) == wanted


def sarif_has_ranges_and_callers() -> None:
    write(CALLED)
    region = {"startLine": 7, "startColumn": 3, "endLine": 8, "endColumn": 1}
    assert related() == [
        ("in.py", region, "the op comes from here"),
        ("out.py", {"startLine": 12}, "called from here"),
    ]


def the_report_has_it() -> None:
    write(made=CALLED)
    inner = {"file": "in.py", "line": 7, "column": 3, "end_line": 8, "end_column": 1}
    usage = heap()
    assert usage["buffers"][0]["origin"] == [inner, {"file": "out.py", "line": 12, "column": 0}]
    assert usage["peak_origin"] == usage["buffers"][0]["origin"]
    assert usage["steps"]["origin"] == [inner, None, None, None]
    assert run("tenure", "report", status=0).count("from in.py:7:3, under out.py:12:0") == 2
    write()
    assert "origin" not in json.dumps(heap())


def a_name_stays_text() -> None:
    write(HOSTILE, HOSTILE)
    for output in run("tenure", "check", status=1), run("tenure", "report", status=0):
        assert "<b>%s.py:1:2" in output and not re.search("[\x1b\x9b]|J\n", output), output
    assert related()[0][0] == "%1B%5B2J%0A%C2%9B%FF%22%20%23%3F%3Cb%3E%25s.py"
    assert heap()["peak_origin"][0]["file"].endswith('" #?<b>%s.py')


os.chdir(sys.argv[1])
each_kind_of_location()
a_note_has_its_innermost_place()
the_verifier_shows_it_without_a_note_to_expect()
aliases_cost_their_number_and_not_their_expansion()
sarif_has_ranges_and_callers()
the_report_has_it()
a_name_stays_text()
