"""usage: check_folds.py FIRST-LAST

Applies each scalar op to seeded constants, mostly at the edges of their types. What Tenure folds
must be what mlir-opt folds it to. Tenure must fold whatever mlir-opt does, and nothing undefined.
"""

import math
import random
import re
import struct
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from harness import PEER, pipe, seeds_in

WIDTHS = {"i1": 1, "i7": 7, "i8": 8, "i32": 32, "i33": 33, "i64": 64, "index": 64}
FIXED = [name for name in WIDTHS if name != "index"]
FLOATS = {"f32": ("f", "I"), "f64": ("d", "Q")}
# Each op of arith's, and the same in index and llvm. mlir-opt is always given the first: it folds
# nothing in llvm, and gets the sign of index.ceildivs wrong for the least index.
INTEGER_OPS = [
    ("addi", "add", "add"),
    ("subi", "sub", "sub"),
    ("muli", "mul", "mul"),
    ("andi", "and", "and"),
    ("ori", "or", "or"),
    ("xori", "xor", "xor"),
    ("maxsi", "maxs", ""),
    ("maxui", "maxu", ""),
    ("minsi", "mins", ""),
    ("minui", "minu", ""),
    ("shli", "shl", "shl"),
    ("shrsi", "shrs", "ashr"),
    ("shrui", "shru", "lshr"),
    ("divsi", "divs", "sdiv"),
    ("divui", "divu", "udiv"),
    ("ceildivsi", "ceildivs", ""),
    ("ceildivui", "ceildivu", ""),
    ("floordivsi", "floordivs", ""),
    ("remsi", "rems", "srem"),
    ("remui", "remu", "urem"),
]
RELATIONS = ["lt", "le", "gt", "ge"]
INTEGER_PREDICATES = ["eq", "ne", *(sign + name for sign in "su" for name in RELATIONS)]
FLOAT_PREDICATES = ["false", "true", "ord", "uno"]
FLOAT_PREDICATES += [order + name for order in "ou" for name in ["eq", "ne", *RELATIONS]]
FLOAT_OPS = ["addf", "subf", "mulf", "divf", "maximumf", "minimumf", "maxnumf", "minnumf"]
REALS = [0.0, -0.0, 1.0, -1.0, 0.1, -0.75, 127.5, 128.0, 256.0, 2.0**31, -(2.0**63), 2.0**64]
REALS += [3.4e38, 1e-40, math.inf, -math.inf, math.nan]


@dataclass
class Case:
    operands: list[str]
    op: str
    result: str
    is_undefined: bool = False
    may_stay: bool = False
    peer_op: str = ""

    def function(self, number: int, op: str) -> str:
        lines = [
            f"%{name} = arith.constant {x}" for name, x in zip("ab", self.operands, strict=False)
        ]
        body = "\n".join([*lines, f"%r = {op}", f"return %r : {self.result}"])
        return f"func.func @f{number}() -> {self.result} {{\n{body}\n}}\n"


def integer(rng: random.Random, type_: str) -> int:
    width = WIDTHS[type_]
    half = 1 << (width - 1)
    edges = [0, 1, -1, 2, 3, -7, width - 1, width, half - 1, -half, 1 << 31, (1 << 32) + 1]
    number = rng.choice([*edges, *(rng.getrandbits(width) for _ in range(4))])
    return (number + half) % (2 * half) - half


def real(rng: random.Random, type_: str) -> tuple[float, str]:
    code, bits = FLOATS[type_]
    packed = struct.pack(code, rng.choice([*REALS, *(rng.uniform(-300, 300) for _ in range(12))]))
    (value,) = struct.unpack(code, packed)
    if math.isfinite(value) and rng.random() < 0.7:
        return value, f"{value:.{rng.choice([17, 25])}e} : {type_}"
    return value, f"0x{struct.unpack(bits, packed)[0]:X} : {type_}"


def is_undefined(name: str, a: int, b: int, width: int) -> bool:
    if "sh" in name:
        return not 0 <= b < width
    if "div" in name or "rem" in name:
        return b == 0 or ("s" in name and b == -1 and a == -(1 << (width - 1)))
    return False


def binary_case(rng: random.Random, dialect: str, name: str, peer_name: str) -> Case:
    type_ = rng.choice({"arith": list(WIDTHS), "index": ["index"], "llvm": FIXED}[dialect])
    a, b = integer(rng, type_), integer(rng, type_)
    op = f"{dialect}.{name} %a, %b" + ("" if dialect == "index" else f" : {type_}")
    case = Case([f"{a} : {type_}", f"{b} : {type_}"], op, type_)
    case.peer_op = f"arith.{peer_name} %a, %b : {type_}"
    case.may_stay = is_undefined(peer_name, a, b, WIDTHS[type_])
    # In one bit, -1 is also 1, and dividing by 1 is an identity.
    case.is_undefined = case.may_stay and not (type_ == "i1" and b and "sh" not in name)
    # Other numbers may give another answer where an index has 32 bits.
    case.may_stay |= dialect == "index" and not (0 <= a < 1 << 31 and 0 <= b < 32)
    return case


def integer_cases(rng: random.Random) -> Iterator[Case]:
    for row in INTEGER_OPS:
        for dialect, name in zip(("arith", "index", "llvm"), row, strict=True):
            if name:
                yield binary_case(rng, dialect, name, row[0])
    for predicate in INTEGER_PREDICATES:
        type_ = rng.choice(list(WIDTHS))
        operands = [f"{integer(rng, type_)} : {type_}" for _ in range(2)]
        yield Case(operands, f"arith.cmpi {predicate}, %a, %b : {type_}", "i1")


def float_cases(rng: random.Random) -> Iterator[Case]:
    for name in FLOAT_OPS:
        type_ = rng.choice(list(FLOATS))
        (a, left), (b, right) = real(rng, type_), real(rng, type_)
        has_nan = math.isnan(a) or math.isnan(b)
        yield Case([left, right], f"arith.{name} %a, %b : {type_}", type_, may_stay=has_nan)
    for predicate in FLOAT_PREDICATES:
        type_ = rng.choice(list(FLOATS))
        operands = [real(rng, type_)[1] for _ in range(2)]
        yield Case(operands, f"arith.cmpf {predicate}, %a, %b : {type_}", "i1")
    yield Case([real(rng, "f32")[1]], "arith.negf %a : f32", "f32")


def cast_cases(rng: random.Random) -> Iterator[Case]:
    narrow, wide = sorted(rng.sample(FIXED, 2), key=WIDTHS.__getitem__)
    float_ = rng.choice(list(FLOATS))
    casts = [("extsi", narrow, wide), ("extui", narrow, wide), ("trunci", wide, narrow)]
    casts += [(name, wide, float_) for name in ("sitofp", "uitofp")]
    casts += [(name, float_, wide) for name in ("fptosi", "fptoui")]
    casts += [("extf", "f32", "f64"), ("truncf", "f64", "f32")]
    casts += [("bitcast", float_, "i" + float_[1:]), ("bitcast", "i" + float_[1:], float_)]
    for name in ("index_cast", "index_castui"):
        casts += [(name, narrow, "index"), (name, "index", wide)]
    for name, source, target in casts:
        value, text = real(rng, source) if source in FLOATS else (0, "")
        operand = text or f"{integer(rng, source)} : {source}"
        case = Case([operand], f"arith.{name} %a : {source} to {target}", target)
        case.may_stay = math.isnan(value)
        if name.startswith("fpto"):
            least = -(1 << (WIDTHS[target] - 1)) if name == "fptosi" else 0
            fits = math.isfinite(value) and 0 <= math.trunc(value) - least < 1 << WIDTHS[target]
            case.is_undefined = not fits
            case.may_stay = not fits or value < least
        yield case


def constants(module: str) -> list[str | None]:
    """By function, the constant that it returns, if it does nothing else."""
    bodies = re.findall(r"func\.func .*?\{\n(.*?)\n *return", module, re.DOTALL)
    found = (re.fullmatch(r" *%\S+ = \S+constant[ (](.*?)(\) : \w+)?", body) for body in bodies)
    return [match[1].removesuffix(" : index") if match else None for match in found]


def is_nan(constant: str) -> bool:
    bits, _, type_ = constant.partition(" : ")
    if type_ not in FLOATS or not bits.startswith("0x"):
        return False
    code, integer_code = FLOATS[type_]
    return math.isnan(struct.unpack(code, struct.pack(integer_code, int(bits, 16)))[0])


def fault(case: Case, ours: str | None, theirs: str | None) -> str:
    if ours is None:
        is_missed = theirs and not case.may_stay and not is_nan(theirs)
        return f"is not folded to {theirs}" if is_missed else ""
    if case.is_undefined:
        return f"is undefined, but folds to {ours}"
    return f"folds to {ours}, not {theirs}" if theirs and ours != theirs else ""


def main() -> int:
    cases = []
    for seed in seeds_in(sys.argv[1]):
        rng = random.Random(seed)
        cases += [*integer_cases(rng), *float_cases(rng), *cast_cases(rng)]
    given = "".join(case.function(i, case.op) for i, case in enumerate(cases))
    folded = pipe("folding", ["tenure-opt", "--canonicalize"], given)
    ours = constants(pipe("reading the output", PEER, folded))
    given = "".join(case.function(i, case.peer_op or case.op) for i, case in enumerate(cases))
    theirs = constants(pipe("folding", [*PEER, "--canonicalize"], given))
    faults = [
        f"{case.op} of {case.operands} {problem}"
        for case, mine, other in zip(cases, ours, theirs, strict=True)
        if (problem := fault(case, mine, other))
    ]
    compared = sum(bool(mine and other) for mine, other in zip(ours, theirs, strict=True))
    print(*faults, f"{compared} of {len(cases)} folds compared", sep="\n")
    return int(bool(faults) or compared < len(cases) / 2)


if __name__ == "__main__":
    sys.exit(main())
