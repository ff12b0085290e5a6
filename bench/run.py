"""Measures Tenure beside mlir-opt 22, and prints the results as Markdown."""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import chart
from compiled import CheckError
from measure import RunError
from parts import PARTS, Bench, Section

BEGIN = "<!-- `make bench` writes from here -->\n"
END = "<!-- to here -->\n"
CHART = "speed.svg"
CHART_TITLE = "Times faster than mlir-opt 22 (CPU time, logarithmic scale)"


def paragraph(words: str) -> str:
    return textwrap.fill(words, 100, break_on_hyphens=False, break_long_words=False) + "\n\n"


def version(program: str) -> str:
    output = subprocess.check_output([program, "--version"], text=True)
    return next(iter(re.findall(r"\d+\.\d+\.\d+", output)), "of unknown version")


def machine(bench: Bench) -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    words = (
        f"Measured on {len(os.sched_getaffinity(0))} cores of "
        f"{names[0] if names else platform.machine()}, with {system}, `cc` {version('cc')} and "
        f"`mlir-opt` {version('mlir-opt-22')}. The load average at the start was "
        f"{os.getloadavg()[0]:.1f}. Each time is the least of {bench.runs}, with the commands "
        "taking turns. Memory is the peak resident size."
    )
    if bench.tiny:
        words += " **The inputs were tiny, whatever the text says, so the figures mean nothing.**"
    return paragraph(words)


def markdown(section: Section) -> str:
    heads = [column.removesuffix(":") for column in section.columns]
    rule = ["--:" if column.endswith(":") else "---" for column in section.columns]
    table = "".join(f"| {' | '.join(row)} |\n" for row in [heads, rule, *section.rows])
    picture = f"![{CHART_TITLE}]({CHART})\n\n" if section.bars else ""
    return f"## {section.title}\n\n{picture}{paragraph(section.method)}{table}\n"


def around_marks(page: Path) -> tuple[str, str]:
    before, _, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, found, after = rest.partition(END)
    if not found:
        raise RunError(f"{page} lacks the lines {BEGIN.strip()} and {END.strip()}")
    return before + BEGIN + "\n", END + after


def run(bench: Bench, names: list[str], page: Path | None) -> None:
    if page:
        around_marks(page)  # fails now, and not after minutes of work
    text = machine(bench)
    print(text, end="", flush=True)
    bars: dict[str, float] = {}
    for name in names:
        section = PARTS[name](bench)
        print(markdown(section), end="", flush=True)
        text += markdown(section)
        bars |= section.bars
        for path in bench.folder.iterdir():
            path.unlink()
    if page:
        page.write_text(text.join(around_marks(page)), encoding="utf-8")
    if page and bars:
        page.with_name(CHART).write_text(chart.draw(CHART_TITLE, bars), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--tools", type=Path, default=Path("build/bin"), metavar="FOLDER")
    parser.add_argument("--tiny", action="store_true", help="only show that the benchmarks run")
    parser.add_argument("--page", type=Path, help="rewrite this page's marked part, and its chart")
    options = parser.parse_args()
    for name in set(options.parts) - set(PARTS):
        parser.error(f"there is no part named '{name}'")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.tools.resolve() / "tenure-opt", Path(folder), options.tiny)
        try:
            run(bench, options.parts or list(PARTS), options.page)
        except (RunError, CheckError, OSError) as error:
            sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
