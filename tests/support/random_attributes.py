"""Random builtin types, attributes and locations, as text that MLIR accepts."""

import random
from collections.abc import Callable, Sequence

FLOATS = ["f16", "bf16", "f32", "f64", "f80", "f128", "tf32", "f8E5M2", "f8E4M3FN"]
FLOAT_VALUES = ["0.0", "-0.0", "1.", "0.1", "-2.5e1", "3.0E-2", "1.0e+2", "007.50"]
WIDTHS = [1, 2, 7, 8, 16, 32, 63, 64, 65, 128]
WORDS = ["a", "b.c", "_d$", "x0", "loc", "true", "unit", "i32", "dense", "attributes", "module"]
STRING_PIECES = [
    *"aZ0 .<>()[]{}#!%^@:,-'é字",
    *["->", "//", "{-#", "#-}", "\\\\", '\\"', "\\n", "\\t", "\\00", "\\22", "\\7f", "\\FF"],
]


class Attributes:
    """Each method gives one random piece of text. `depth` bounds its nesting."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.definitions: list[str] = []
        self.aliases: dict[str, list[str]] = {}
        self.serial = 0

    def fresh(self) -> int:
        self.serial += 1
        return self.serial

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def maybe(self, text: str) -> str:
        return self.rng.choice(["", text])

    def any_of(self, *makers: Callable[[], str]) -> str:
        return self.rng.choice(makers)()

    def several(self, make: Callable[[], str], least: int = 0) -> str:
        return ", ".join(make() for _ in range(self.rng.randint(least, 3)))

    def aliased(self, kind: str, text: str) -> str:
        """The text, a new alias for it, or an older alias of the same kind."""
        known = self.aliases.setdefault(kind, [])
        if self.chance(0.1):
            # The first names are those that a printer would make up.
            stem = self.rng.choice(["map", "set", "loc", "a-b$"])
            known.append(f"{'!' if kind == 'type' else '#'}{stem}{self.fresh()}")
            self.definitions.append(f"{known[-1]} = {text}")
            return known[-1]
        return self.rng.choice(known) if known and self.chance(0.1) else text

    def string(self, suffix: str = "") -> str:
        return f'"{"".join(self.rng.choices(STRING_PIECES, k=self.rng.randint(0, 4)))}{suffix}"'

    def name(self) -> str:
        return self.any_of(lambda: self.rng.choice(WORDS), lambda: self.string("s"))

    def dialect_text(self) -> str:
        body = self.rng.choice(["1", "a -> [b]", "{(x), <y>}", self.string()])
        return self.rng.choice(["my.plain", f"my.body<{body}>", f"my<{self.string()}>"])

    # Types

    def integer_type(self) -> str:
        return f"{self.rng.choice(['i', 'i', 'si', 'ui'])}{self.rng.choice(WIDTHS)}"

    def scalar_type(self) -> str:
        return self.any_of(self.integer_type, lambda: self.rng.choice([*FLOATS, "index"]))

    def shape(self, sizes: Sequence[str]) -> list[str]:
        return [self.rng.choice(sizes) + "x" for _ in range(self.rng.randint(0, 3))]

    def vector_type(self) -> str:
        return f"vector<{''.join(self.shape(['1', '4', '[2]']))}{self.scalar_type()}>"

    def element_type(self) -> str:
        return self.any_of(
            self.scalar_type, self.vector_type, lambda: f"complex<{self.rng.choice(FLOATS)}>"
        )

    def tensor_type(self) -> str:
        if self.chance(0.2):
            return f"tensor<*x{self.element_type()}>"
        shape = "".join(self.shape(["0", "3", "?", "4294967296"]))
        return f"tensor<{shape}{self.element_type()}{self.maybe(', ' + self.string())}>"

    def strided(self, rank: int) -> str:
        *strides, offset = self.rng.choices(["?", "1", "-3", "16"], k=rank + 1)
        return f"strided<[{', '.join(strides)}]{self.maybe(', offset: ' + offset)}>"

    def memref_type(self) -> str:
        space = self.maybe(", " + self.rng.choice(["0", "1", "3 : i32", '"near"', "{a}"]))
        if self.chance(0.2):
            return f"memref<*x{self.element_type()}{space}>"
        shape = self.shape(["0", "3", "?"])
        layout = self.rng.choice([self.strided, self.affine_map])(len(shape))
        return f"memref<{''.join(shape)}{self.element_type()}{self.maybe(', ' + layout)}{space}>"

    def type(self, depth: int = 2) -> str:
        def inner() -> str:
            return self.several(lambda: self.type(depth - 1) if depth else "none")

        text = self.any_of(
            self.element_type,
            self.tensor_type,
            self.memref_type,
            lambda: f"tuple<{inner()}>",
            lambda: f"({inner()}) -> ({inner()})",
            lambda: "!" + self.dialect_text(),
        )
        return self.aliased("type", text)

    # Affine maps and sets

    def affine_expression(self, names: Sequence[str], depth: int = 3) -> str:
        if not depth or self.chance(0.2):
            return self.rng.choice([*names, *names, "0", "1", "5", "-2"])
        left, right = (self.affine_expression(names, depth - 1) for _ in range(2))
        factor = self.rng.choice(["2", "3", "(1 + 3)", *(name for name in names if name == "n")])
        operator = self.rng.choice(["*", "floordiv", "ceildiv", "mod"])
        return self.rng.choice(
            [
                f"{left} {self.rng.choice('+-')} {right}",
                f"({left}) {self.rng.choice('+-')} ({right})",
                f"{left} {operator} {factor}",
                f"({left}) {operator} {factor}",
                f"{factor} * ({left})",
                f"-({left})",
            ]
        )

    def affine_space(self, rank: int) -> tuple[str, list[str]]:
        """The text that declares some dimensions and symbols, and their names."""
        dimensions = self.rng.sample(["i", "d0", "d1", "s0"], rank)
        symbols = ["n"] if self.chance(0.5) else []
        return f"({', '.join(dimensions)}){'[n]' if symbols else ''}", dimensions + symbols

    def affine_map(self, rank: int) -> str:
        space, names = self.affine_space(rank)
        results = self.several(lambda: self.affine_expression(names))
        return self.aliased(f"map of {rank}", f"affine_map<{space} -> ({results})>")

    def affine_set(self) -> str:
        space, names = self.affine_space(self.rng.randint(0, 3))

        def constraint() -> str:
            relation = self.rng.choice([" >= ", " <= ", " == "])
            return relation.join(self.affine_expression(names, 2) for _ in range(2))

        return f"affine_set<{space} : ({self.several(constraint)})>"

    # Attributes

    def number(self, scalar: str) -> str:
        """A value of the type, often at an end of its range."""
        if scalar in FLOATS:
            return self.rng.choice(FLOAT_VALUES)
        width = 64 if scalar == "index" else int(scalar.lstrip("sui"))
        least = 0 if scalar[0] == "u" else -(2 ** (width - 1))
        most = 2 ** (width - (scalar[0] == "s" or scalar == "index")) - 1
        value = self.rng.choice([least, most, 0, self.rng.randint(least, most)])
        return hex(value) if self.chance(0.5) else str(value)

    def typed_number(self) -> str:
        scalar = self.scalar_type()
        return f"{self.number(scalar)} : {scalar}"

    def dense_array(self) -> str:
        scalar = self.rng.choice(["i8", "i16", "i32", "i64", "f32", "f64"])
        items = self.several(lambda: self.number(scalar))
        return f"array<{scalar}{': ' if items else ''}{items}>"

    def rows(self, sizes: Sequence[int], scalar: str) -> str:
        if not sizes:
            return self.number(scalar)
        return f"[{', '.join(self.rows(sizes[1:], scalar) for _ in range(sizes[0]))}]"

    def dense_elements(self) -> str:
        scalar = self.scalar_type()
        sizes = [self.rng.randint(1, 3) for _ in range(self.rng.randint(0, 3))]
        shaped = self.rng.choice(["tensor", "vector"])
        values = self.rows(self.rng.choice([[], sizes]), scalar)
        return f"dense<{values}> : {shaped}<{''.join(f'{size}x' for size in sizes)}{scalar}>"

    def dictionary(self, depth: int = 2) -> str:
        keys = [*self.rng.sample(WORDS, 2), self.string("1"), self.string("2")]
        entries = [
            key if self.chance(0.2) else f"{key} = {self.attribute(depth)}"
            for key in self.rng.sample(keys, self.rng.randint(0, 3))
        ]
        return f"{{{', '.join(entries)}}}"

    def attribute(self, depth: int = 2) -> str:
        if not depth:
            return self.rng.choice(["unit", "true", "false", "-7", "2.5", self.string()])
        text = self.any_of(
            self.typed_number,
            self.dense_array,
            self.dense_elements,
            self.affine_set,
            lambda: self.affine_map(self.rng.randint(0, 3)),
            lambda: self.strided(self.rng.randint(0, 3)),
            lambda: self.type(depth - 1),
            lambda: self.dictionary(depth - 1),
            lambda: f"[{self.several(lambda: self.attribute(depth - 1))}]",
            lambda: f"{self.string()} : {self.scalar_type()}",
            lambda: "::".join("@" + self.name() for _ in range(self.rng.randint(1, 3))),
            lambda: f"distinct[{self.fresh()}]<{self.attribute(depth - 1)}>",
            lambda: "#" + self.dialect_text() + self.maybe(" : i8"),
            lambda: self.location(depth - 1),
        )
        return self.aliased("attribute", text)

    # Locations

    def place(self, depth: int) -> str:
        if not depth or self.chance(0.4):
            span = self.rng.choice(["", ":1", ":0:0", ":2:3", ":2:3 to :9", ":2:3 to 4:1"])
            return self.rng.choice(["unknown", self.string() + span, self.string() + span])
        text = self.any_of(
            lambda: f"{self.string()}({self.place(depth - 1)})",
            lambda: f"callsite({self.place(depth - 1)} at {self.place(depth - 1)})",
            lambda: f"fused[{self.several(lambda: self.place(depth - 1))}]",
            lambda: f"fused<{self.attribute(0)}>[{self.several(lambda: self.place(depth - 1))}]",
        )
        alias = self.aliased("location", f"loc({text})")
        return alias if alias.startswith("#") else text

    def location(self, depth: int = 2) -> str:
        return f"loc({self.place(depth)})"
