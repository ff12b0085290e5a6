"""usage: expect_errors.py FILE [flags]

Checks that tenure-opt refuses each chunk of FILE. For each `// expected-error @+N {{text}}`, it
must give an error that holds the text, N lines below; without `@+N`, on the comment's own line.
"""

import re
import sys

from harness import CheckError, attempt, check_each_chunk

EXPECTATION = re.compile(r"// expected-error\s*(?:@([+-]\d+))?\s*\{\{(.*)\}\}")
ERROR = re.compile(r"^<stdin>:(\d+):\d+: error: (.*)", re.MULTILINE)


def expectations(chunk: str) -> list[tuple[int, str]]:
    return [
        (number + int(found[1] or 0), found[2])
        for number, line in enumerate(chunk.split("\n"), start=1)
        if (found := EXPECTATION.search(line))
    ]


def check(chunk: str, flags: list[str]) -> None:
    expected = expectations(chunk)
    if not expected:
        raise CheckError("the chunk has no expected-error")
    done = attempt(["tenure-opt", *flags], chunk)
    if done.returncode != 1:
        raise CheckError(f"tenure-opt exits with {done.returncode}, not 1\n{done.stderr}")
    errors = ERROR.findall(done.stderr)
    for line, text in expected:
        if not any(int(at) == line and text in message for at, message in errors):
            raise CheckError(f"no error on line {line} holds '{text}'\n{done.stderr}")


if __name__ == "__main__":
    sys.exit(check_each_chunk(check))
