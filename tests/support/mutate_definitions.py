"""usage: mutate_definitions.py FIRST-LAST DEFINITIONS PROGRAM

For each seed, changes the definition file a little and puts the program, in generic form, through
the passes. Either the run is refused at a place, or its output can be read again.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

from harness import GENERIC, CheckError, attempt, pipe, seeds_in

PASSES = ["--sroa", "--mem2reg", "--loop-invariant-code-motion", "--cse", "--canonicalize"]
DEALLOCATION = "--buffer-deallocation-pipeline"
PART = re.compile(r"^  (?:operand|result|attr|region|successor) ([\w?* ]+)", re.MULTILINE)

# Each `_` stands for a part of the op.
STATEMENTS = """is pure; is recursive; is terminator; is isolated; is constant; is loop; is symbol
spawns io; syncs io nested; encloses io; spawns io if present(_, _); is synchronizing
is symbol-table; is elementwise; is commutative; is comparison; is equal-groups; is segmented
reads _ if-used; writes _ whole; frees _ on heap; allocates _ on heap; allocates _ on stack
loads _ from _[_]; loads _ from _ wide; stores _ to _[_]; fills _ with _; view _ of _ same
view _ of _ by-type; view _ of _ bytes(_); view _ of _ slice(_, _, _, _); address _ of _
choice _ of _ _ by _; captures _; flow entry(_) -> _; flow _ -> _; flow entry -> exit; yields _
returns _; calls _(_); function _; token _; after _; joins _ to _; signals _; awaits _; storage
refers _ to _; applies _ to _; trips count(_, _, _); speculatable-if is_dim_of(_, _)
sees-through _; becomes odd.end; check same_element(_, _) has_dims(_); check takes_only(_, _)
check one_for_each_dynamic_dim(_, _) compatible_shapes(_, _); check lists_each_dim(_, _)
operand more?; result more*; attr more?: i64[]; split _ by _; folds int_add()
folds same_type(); folds round_trip(); folds dimension(_, _); folds rank(_); folds sized_by(_)
folds counts_from(_); folds idle_if_same(_, _); picks by_truth(_); picks first_unless()"""
REPLACEMENTS = [
    (r"\*", ""),
    (r"\*", "?"),
    (r"\?", ""),
    (r"\?", "*"),
    (r": \w+$", ""),
    (r" = .*", ""),
    (r" single", " parallel"),
    (r" single", " optional"),
    (r" ends \S+", ""),
    (r" exit", ""),
    (r"^  \w.*\n", ""),
    (r"^  format.*\n", ""),
]


def add_statement(rng: random.Random, text: str) -> str:
    op = rng.choice(list(re.finditer(r"^op [^}]*", text, re.MULTILINE)))
    parts = re.findall(r"\w+", " ".join(PART.findall(op[0]))) or ["anything"]
    statement = rng.choice(re.split(r"; |\n", STATEMENTS))
    statement = re.sub(r"\b_\b", lambda _: rng.choice(parts), statement)
    return f"{text[: op.end()]}  {statement}\n{text[op.end() :]}"


def replace_something(rng: random.Random, text: str) -> str:
    pattern, replacement = rng.choice(REPLACEMENTS)
    found = list(re.finditer(pattern, text, re.MULTILINE))
    if not found:
        return text
    chosen = rng.choice(found)
    return text[: chosen.start()] + replacement + text[chosen.end() :]


def check(path: Path, program: str, flags: list[str]) -> bool:
    """Whether the run was accepted."""
    command = ["tenure-opt", f"--load-dialect={path}"]
    done = attempt([*command, *flags], program)
    if done.returncode == 0:
        pipe("reading the output", command, done.stdout)
    elif done.returncode != 1 or not re.search(r":\d+:\d+: error: ", done.stderr):
        raise CheckError(f"tenure-opt exits with {done.returncode}\n{done.stderr}")
    elif "left invalid IR" in done.stderr:
        raise CheckError(done.stderr)
    return done.returncode == 0


def main() -> int:
    span, definitions, source = sys.argv[1:]
    program = pipe("reading", ["tenure-opt", f"--load-dialect={definitions}", source, GENERIC])
    original = Path(definitions).read_text(encoding="utf-8")
    accepted = failed = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mutated.ops")
        for seed in seeds_in(span):
            rng, text = random.Random(seed), original
            for _ in range(rng.randint(1, 2)):
                text = rng.choice([add_statement, replace_something])(rng, text)
            path.write_text(text, encoding="utf-8")
            passes = rng.sample(PASSES, rng.randint(0, len(PASSES)))
            try:
                accepted += check(path, program, [*passes, DEALLOCATION])
            except CheckError as error:
                new = [line for line in text.split("\n") if line not in original.split("\n")]
                print(f"seed {seed}, with {new}: {error}", file=sys.stderr)
                failed += 1
    print(f"{accepted} accepted, {failed} failed")
    return int(failed > 0 or not accepted)


if __name__ == "__main__":
    sys.exit(main())
