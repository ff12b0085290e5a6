"""usage: run_pages.py ROOT

Holds ROOT's README.md, CONTRIBUTING.md and docs/*.md against the product: runs the commands that
they show, compares the output and the files that they quote, and follows their links. The section
"Docs" of CONTRIBUTING.md has the rules. It prints what it did with each block.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOOLS = ("tenure", "tenure-opt")
# These build, install, or need an installed copy. A block that starts any of them is not run.
NOT_RUN = ("make", "cmake", "git", "sudo", "apt", "apt-get", "dpkg", "pkg-config", "man", ".ci/run")

BLOCK = re.compile(
    r"^(?:<!-- (?P<mark>[^\n]*) -->\n)?(?P<indent> *)```(?P<language>\w*)\n"
    r"(?P<text>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
# A command goes on after a line that ends with a backslash or a bar.
COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*\n)", re.MULTILINE)


class PageError(Exception):
    """How a page differs from the product."""


@dataclass(frozen=True)
class Block:
    line: int
    mark: str
    language: str
    text: str


def blocks_of(page: str) -> Iterator[Block]:
    for found in BLOCK.finditer(page):
        line = page.count("\n", 0, found.start("indent")) + 1
        text = re.sub(f"^{found['indent']}", "", found["text"], flags=re.MULTILINE)
        yield Block(line, found["mark"] or "", found["language"], text)


def shows(shown: str, whole: str) -> bool:
    """A line of three dots stands for any lines."""
    lines = shown.splitlines(keepends=True)
    pattern = "".join(r"(?:.*\n)*?" if s.strip() == "..." else re.escape(s) for s in lines)
    return re.fullmatch(pattern, whole) is not None


def users_path(scratch: Path) -> str:
    """lit adds LLVM's own folder, where `mlir-opt` has a name that a user on Debian lacks."""
    llvm = subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
    folders = [folder for folder in os.get_exec_path() if folder != llvm]
    return os.pathsep.join([str(scratch / "build/bin"), *folders])


def run(script: str, scratch: Path, must_fail: bool = False) -> str:
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=scratch,
        env=os.environ | {"PATH": users_path(scratch)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    # A higher status is a crash, or a program that is missing.
    if done.returncode not in ((1, 2) if must_fail else (0,)):
        raise PageError(f"this exits with {done.returncode}:\n{script}{done.stdout}")
    return done.stdout


def run_console(text: str, scratch: Path) -> None:
    before, *parts = COMMAND.split(text)
    if before or not parts:
        raise PageError("a console block must start with '$ '")
    for command, shown in zip(parts[::2], parts[1::2], strict=True):
        output = run(command, scratch, must_fail="error: " in shown)
        if not shows(shown, output):
            raise PageError(f"the page shows other output than this:\n$ {command}{output}")


def reason_to_skip(block: Block) -> str:
    if block.mark.startswith("not run: "):
        return block.mark.removeprefix("not run: ")
    script = "".join(COMMAND.findall(block.text)) if block.language == "console" else block.text
    programs = re.findall(r"(?:^|[|&;(])\s*([\w./-]+)", re.sub(r"#.*", "", script), re.MULTILINE)
    return next((f"it uses {program}" for program in programs if program in NOT_RUN), "")


def check_block(block: Block, root: Path, scratch: Path) -> str:
    """Says what was done, if anything."""
    if block.mark.startswith("from "):
        source = root / block.mark.removeprefix("from ")
        if not source.is_file() or not shows(f"...\n{block.text}...\n", source.read_text("utf-8")):
            raise PageError(f"this is not {block.mark}")
        return "compared"
    if block.language not in ("sh", "console"):
        if block.language in ("bash", "shell") or re.match(r"\$ |tenure(-opt)? ", block.text):
            raise PageError("commands belong in a block marked sh or console")
        return ""
    if reason := reason_to_skip(block):
        return f"not run: {reason}"
    if block.language == "sh":
        run(block.text, scratch)
    else:
        run_console(block.text, scratch)
    return "ran"


def anchors_of(page: Path) -> set[str]:
    titles = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for link in re.findall(r"\]\((?!\w+:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield link


def set_up(root: Path, scratch: Path) -> None:
    """What a reader has after `make`."""
    shutil.copytree(root / "examples", scratch / "examples")
    (scratch / "build/bin").mkdir(parents=True)
    for tool in TOOLS:
        (scratch / "build/bin" / tool).symlink_to(shutil.which(tool) or sys.exit(f"no {tool}"))


def check_page(page: Path, root: Path) -> bool:
    name = page.relative_to(root)
    faults = [f"{name}: error: the link to {link} leads nowhere" for link in broken_links(page)]
    with tempfile.TemporaryDirectory() as folder:
        set_up(root, Path(folder))
        for block in blocks_of(page.read_text("utf-8")):
            try:
                if done := check_block(block, root, Path(folder)):
                    print(f"{name}:{block.line}: {done}")
            except PageError as error:
                faults.append(f"{name}:{block.line}: error: {error}")
    for fault in faults:
        print(fault, file=sys.stderr)
    return not faults


def main(root: Path) -> int:
    pages = [root / "README.md", root / "CONTRIBUTING.md", *sorted(root.glob("docs/*.md"))]
    passed = [check_page(page, root) for page in pages]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
