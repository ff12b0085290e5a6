"""usage: run_checked.py FILE [--lower=SCRIPT] [flags]

Runs each chunk's `@main() -> i64` before and after tenure-opt, whose flags default to
--buffer-deallocation-pipeline. The output must return the same checksum with no use after free,
double free or invalid free. Where frees are inserted it may leak nothing; otherwise it may lose
none of the input's frees.

A line `// AT-MOST: KEY=N ...` sets bounds. A KEY is an op's name, counted in the output, or a
figure of the run: allocs, leaks, or peak (in bytes).

Where frees are inserted, `tenure check` may find no fault but the leaks that the bounds allow.

SCRIPT is for `sed -E`, and turns the ops of a loaded dialect into ones that MLIR can run. Ops are
counted after it.
"""

import re
import sys
from collections import Counter
from dataclasses import asdict

import native
from harness import GENERIC, PEER, CheckError, attempt, check_each_chunk, pipe

DEALLOCATION = "--buffer-deallocation-pipeline"
FREEING_PASSES = ("buffer-deallocation-pipeline", "ownership-based", "tenure-pipeline")
CHECKER_SETTINGS = ("allow-unregistered-dialect", "load-dialect", "unknown-ops")
LOWER = "--lower="


def stated_bounds(text: str) -> dict[str, int]:
    bounds = {}
    for word in " ".join(re.findall(r"^// AT-MOST:(.*)", text, re.MULTILINE)).split():
        found = re.fullmatch(r"(allocs|leaks|peak|\w+\.[\w.]+)=(\d+)", word)
        if not found:
            raise CheckError(f"'{word}' is not a bound")
        bounds[found[1]] = int(found[2])
    return bounds


def count_ops(text: str) -> Counter[str]:
    generic = pipe("verifying the output", [*PEER, GENERIC], text)
    return Counter(re.findall(r'"([\w.]+)"\(', generic))


def check_statically(output: str, flags: list[str], excused: list[str], must_prove: bool) -> None:
    """`excused` lists the checker's rules that the output may break."""
    settings = [flag for flag in flags if flag.lstrip("-").startswith(CHECKER_SETTINGS)]
    done = attempt(["tenure", "check", "--all", *settings], output)
    findings = re.findall(r"^<stdin>:\S+ (error|warning): .* \[(.*)\]$", done.stdout, re.MULTILINE)
    if done.returncode != any(severity == "error" for severity, _ in findings):
        raise CheckError(f"the checker exits with {done.returncode}\n{done.stderr}")
    for severity, rule in findings:
        if must_prove or (severity == "error" and rule not in excused):
            raise CheckError(f"the checker objects to the output\n{done.stdout}")


def inserts_frees(flags: list[str]) -> bool:
    return any(name in flag for name in FREEING_PASSES for flag in flags)


def check(
    text: str, flags: list[str], must_prove: bool = False, linked: tuple[str, str] = ("", "")
) -> None:
    """`linked` has a module to link with the input, and one to link with the output."""
    script = flags[0].removeprefix(LOWER) if flags and flags[0].startswith(LOWER) else ""
    flags = flags[bool(script) :] or [DEALLOCATION]
    output = pipe("transforming", ["tenure-opt", *flags], text)
    stated = stated_bounds(text)
    if inserts_frees(flags):
        check_statically(output, flags, ["leak"] if stated.get("leaks") else [], must_prove)
    if script:
        text, output = (pipe("lowering", ["sed", "-Ef", script], each) for each in (text, output))
    ops = count_ops(output) if stated else Counter()
    (before,) = native.run("the input", text, ["guard"], linked[0])
    for after in native.run("the output", output, ["guard", "reuse"], linked[1]):
        if after.result != before.result:
            raise CheckError(f"the checksum is {after.result}, not {before.result}")
        unfreed = before.leaks + max(after.allocs - before.allocs, 0)
        figures = ops + Counter(asdict(after))
        for key, most in ({"leaks": 0 if inserts_frees(flags) else unfreed} | stated).items():
            if figures[key] > most:
                raise CheckError(f"{key} is {figures[key]}, above the bound of {most}")


if __name__ == "__main__":
    sys.exit(check_each_chunk(check))
