"""usage: expect_verdicts.py FILE [flags]

Runs `tenure check` on each chunk of FILE. Its `// verdict:` line says what must come of that:
`proved`; `error RULE`; or `unproved RULE`, which allows no error.
"""

import re
import sys

from harness import CheckError, attempt, check_each_chunk

EXPECTATION = re.compile(r"^// verdict: (?:proved|(error|unproved) ([a-z-]+))$", re.MULTILINE)
FINDING = re.compile(r"^<stdin>:\d+:\d+: (error|warning): .* \[([a-z-]+)\]$", re.MULTILINE)


def check(chunk: str, flags: list[str]) -> None:
    expected = EXPECTATION.search(chunk)
    if not expected:
        raise CheckError("the chunk has no verdict")
    verdict, rule = expected.groups()
    strict = [] if verdict else ["--strict"]
    done = attempt(["tenure", "check", *strict, *flags, "-"], chunk)
    finding = ("error" if verdict == "error" else "warning", rule)
    is_found = not verdict or finding in FINDING.findall(done.stdout)
    if done.returncode != int(verdict == "error") or not is_found:
        raise CheckError(f"expected {expected[0][3:]}, but got\n{done.stdout}{done.stderr}")


if __name__ == "__main__":
    sys.exit(check_each_chunk(check))
