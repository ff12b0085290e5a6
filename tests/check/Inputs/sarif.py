"""usage: sarif.py TENURE FOLDER

Reads `tenure check --format=sarif` as a code-scanning tool would.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

INPUTS = Path(__file__).resolve().parent
EARLY_FREE = (INPUTS / "early-free.mlir").read_bytes()
TENURE = sys.argv[1]


def run_of(status: int, *words: str | bytes, text: bytes = b"") -> Any:
    command: list[str | bytes] = [TENURE, "check", "--format=sarif", *words]
    done = subprocess.run(command, input=text, capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (status, b""), done
    log = json.loads(done.stdout.decode("utf-8"))
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert len(set(rules)) == len(rules)
    assert all(rules[result["ruleIndex"]] == result["ruleId"] for result in run["results"])
    return run


def place(location: Any) -> tuple[int, int]:
    region = location["physicalLocation"]["region"]
    return region["startLine"], region["startColumn"]


def uri(run: Any) -> Any:
    found = run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]
    assert run["artifacts"][found["index"]]["location"]["uri"] == found["uri"]
    return found["uri"]


def a_fault_has_its_path() -> None:
    run = run_of(1, text=EARLY_FREE)
    assert uri(run) == "stdin"
    assert "standardStream" in run["artifacts"][0]["roles"]
    use, leak = run["results"]
    assert (use["ruleId"], use["level"], leak["ruleId"]) == ("use-after-free", "error", "leak")
    assert use["message"]["text"] == "%tile is used after it is freed"
    assert [place(note) for note in use["relatedLocations"]] == [(2, 11), (3, 3), (4, 5)]
    steps = use["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [place(step["location"]) for step in steps] == [(2, 11), (3, 3), (4, 5), (6, 8)]


def what_is_unproved_is_a_warning() -> None:
    words = ["--allow-unregistered-dialect", str(INPUTS / "unknown-op.mlir")]
    for run in run_of(0, *words), run_of(1, "--strict", *words):
        (result,) = run["results"]
        assert (result["ruleId"], result["level"]) == ("escape", "warning")
        assert result["message"]["text"].startswith("unproved: ")
    assert run_of(0, "--unknown-ops=borrow", *words)["results"] == []


def no_result_is_left_out() -> None:
    leak = "func.func @f{}() {{ %a = memref.alloc() : memref<f32> return }}\n"
    assert len(run_of(1, text="".join(map(leak.format, range(50))).encode())["results"]) == 50


def any_name_of_a_file_becomes_a_uri() -> None:
    name = b'a:b "#1?%\xff\xc3\xa9.mlir'
    escaped = "a%3Ab%20%22%231%3F%25%FF%C3%A9.mlir"
    path = Path(os.fsdecode(name)).resolve()
    path.write_bytes(EARLY_FREE)
    assert uri(run_of(1, name)) == escaped
    assert uri(run_of(1, bytes(path))) == path.as_uri()


def columns_count_utf16_units() -> None:
    start = 'func.func @"\u00e9\u4e2d\U0001f600"() { %a = '
    middle = 'memref.alloc() {n = "\U0001f600"} : memref<f32>\tmemref.dealloc %a : memref<f32> '
    text = f"{start}{middle}memref.dealloc %a : memref<f32> return }}\r\n"
    columns = [len(part.encode("utf-16-le")) // 2 + 1 for part in (start, start + middle)]
    for mark in "", "\ufeff":
        run = run_of(1, text=(mark + text).encode())
        assert run["columnKind"] == "utf16CodeUnits"
        (result,) = run["results"]
        assert place(result["relatedLocations"][0]) == (1, columns[0])
        assert place(result["locations"][0]) == (1, columns[1])


def invalid_utf8_stays_out_of_the_log() -> None:
    text = EARLY_FREE.replace(b"@first", b'@"\xff"').replace(b">\n", b"> // \xe9\xff\n")
    assert run_of(1, text=text) == run_of(1, text=EARLY_FREE)


if __name__ == "__main__":
    os.chdir(sys.argv[2])
    a_fault_has_its_path()
    what_is_unproved_is_a_warning()
    no_result_is_left_out()
    any_name_of_a_file_becomes_a_uri()
    columns_count_utf16_units()
    invalid_utf8_stays_out_of_the_log()
