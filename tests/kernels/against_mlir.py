"""usage: against_mlir.py LINALG_OPS

Holds the kernel of each structured linalg op against the maps that MLIR generalizes it to.
"""

import re
import subprocess
import sys
from pathlib import Path

NO_KERNELS = {"yield", "index", "softmax", "pack", "unpack"}
M1, M2, M3 = (f"memref<{'?x' * rank}f32>" for rank in (1, 2, 3))
MAPS = "indexing_maps = [" + ", ".join(["affine_map<(i, j, k) -> ({})>"] * 3) + "]"
POINTWISE = {"unary": [M2, M2], "binary": [M2, "f32", M2]}

# An op's name, its operands' types, and what stands before and after those.
Case = tuple[str, list[str], str, str]
BY_HAND: list[Case] = [
    ("fill", ["f32", M2], "", ""),
    ("fill_rng_2d", ["f64", "f64", "i32", M2], "", ""),
    ("select", ["i1", M2, M2, M2], "", ""),
    ("div_unsigned", ["memref<?xi32>"] * 3, "", ""),
    ("map", [M2, M2, M2], "{ arith.addf }", ""),
    ("reduce", [M3, M1], "{ arith.addf }", "dimensions = [0, 2]"),
    ("transpose", [M3, M3], "", "permutation = [1, 2, 0]"),
    ("broadcast", [M2, M3], "", "dimensions = [1]"),
    ("elementwise", [M2, M2], "kind=#linalg.elementwise_kind<exp>", ""),
    (
        "elementwise",
        [M1, M3, M3],
        "kind=#linalg.elementwise_kind<add> " + MAPS.format("j", "k, i, j", "i, j, k"),
        "",
    ),
    ("contract", [M2, M2, M2], MAPS.format("k, i", "k, j", "j, i"), ""),
    ("matmul", [M2, M2, M2], MAPS.format("k, i", "j, k", "i, j"), ""),
]


def cases(definitions: str) -> list[Case]:
    found = list(BY_HAND)
    for name, body in re.findall(r"^op (\w+) \{(.*?)^\}", definitions, re.DOTALL | re.MULTILINE):
        shapes = re.search(r'data shapes "([^*]*?)"', body)
        template = re.search(r"use (unary|binary)", body)
        if name != "matmul" and any(case[0] == name for case in BY_HAND):
            continue
        if template:
            found.append((name, POINTWISE[template[1]], "", ""))
        elif shapes:
            element = "i32" if "unsigned" in name else "f32"
            *inputs, output = (
                f"memref<{'?x' * len(word.strip('-'))}{element}>" for word in shapes[1].split()
            )
            inputs = [type if "?" in type else element for type in inputs]
            found.append((name, [*inputs, output], "", ""))
        else:
            assert name in NO_KERNELS or name == "generic" or "winograd" in name, name
    return found


def function(number: int, case: Case) -> str:
    name, types, before, after = case
    values = [f"%a{i}" for i in range(len(types))]
    arguments = ", ".join(f"{value}: {type}" for value, type in zip(values, types, strict=True))
    is_late = after or name == "map"
    return f"""func.func @f{number}({arguments}) {{
      linalg.{name} {before} {"" if is_late else "{show}"}
        ins({", ".join(values[:-1])} : {", ".join(types[:-1])})
        outs({values[-1]} : {types[-1]}) {after} {"{show}" if is_late else ""}
      return
    }}"""


def run(command: str, text: str) -> str:
    return subprocess.check_output(command.split(), input=text, text=True)


def main() -> None:
    all_cases = cases(Path(sys.argv[1]).read_text())
    text = "\n".join(function(number, case) for number, case in enumerate(all_cases))
    generic = run("mlir-opt --linalg-generalize-named-ops --mlir-print-local-scope", text)
    theirs = generic.split("func.func")[1:]
    for case, line, wanted in zip(
        all_cases, run("dump-kernels", text).splitlines(), theirs, strict=True
    ):
        maps = re.findall(r"affine_map<\((.*?)\) -> \((.*?)\)>", wanted)
        if not maps and case[0] == "map":  # MLIR leaves this one as it is.
            maps = [("d0, d1", "d0, d1")] * 3
        subscripts = [re.sub(r"d\d+ \+ d\d+", "*", results) for _, results in maps]
        assert re.findall(r"\((.*?)\)", line) == subscripts, (line, maps)
        assert line.count("?") == maps[0][0].count("d"), (line, maps)


if __name__ == "__main__":
    main()
