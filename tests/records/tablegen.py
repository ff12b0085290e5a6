"""Reads the facts about each op from the TableGen records that MLIR installs."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

from op_facts import Op

Record = dict[str, Any]

DIALECT_FILES = [
    "Affine/IR/AffineOps",
    "Arith/IR/ArithOps",
    "Async/IR/AsyncOps",
    "Bufferization/IR/BufferizationOps",
    "Complex/IR/ComplexOps",
    "ControlFlow/IR/ControlFlowOps",
    "Func/IR/FuncOps",
    "GPU/IR/GPUOps",
    "Index/IR/IndexOps",
    "LLVMIR/LLVMIntrinsicOps",
    "LLVMIR/LLVMOps",
    "Linalg/IR/LinalgOps",
    "Linalg/IR/LinalgRelayoutOps",
    "Linalg/IR/LinalgStructuredOps",
    "MLProgram/IR/MLProgramOps",
    "Math/IR/MathOps",
    "MemRef/IR/MemRefOps",
    "OpenACC/OpenACCOps",
    "OpenMP/OpenMPOps",
    "SCF/IR/SCFOps",
    "Tensor/IR/TensorOps",
    "UB/IR/UBOps",
    "Vector/IR/VectorOps",
]
FILES = ["IR/BuiltinOps", *(f"Dialect/{name}" for name in DIALECT_FILES)]

TRAIT_FACTS = {
    "AffineScope": "is affine-scope",
    "AlwaysSpeculatableImplTrait": "is speculatable",
    "AttrSizedOperandSegments": "attr operandSegmentSizes",
    "AttrSizedResultSegments": "attr resultSegmentSizes",
    "AutomaticAllocationScope": "is stack-scope",
    "ConstantLike": "is constant",
    "Elementwise": "is elementwise",
    "HasOnlyGraphRegion": "is graph",
    "HasRecursiveMemoryEffects": "is recursive",
    "IsCommutative": "is commutative",
    "IsIsolatedFromAbove": "is isolated",
    "IsTerminator": "is terminator",
    "MemoryEffectOpInterface::Trait": "effects in C++",
    "NoTerminator": "is no-terminator",
    "RecursivelySpeculatableImplTrait": "is speculatable",
    "SymbolOpInterface::Trait": "is symbol",
    "SymbolTable": "is symbol-table",
    "::mlir::OpTrait::SameVariadicOperandSize": "is equal-groups",
    "::mlir::OpTrait::SameVariadicResultSize": "is equal-groups",
}

EFFECT_VERBS = {"Allocate": "allocates", "Free": "frees", "Read": "reads", "Write": "writes"}


def last_name(qualified: str) -> str:
    return qualified.rsplit("::", 1)[-1]


def is_a(record: Record, *classes: str) -> bool:
    return any(name in record["!superclasses"] for name in classes)


def arity(constraint: Record) -> str:
    if is_a(constraint, "Variadic", "VariadicRegion", "VariadicSuccessor"):
        return "*"
    return "?" if is_a(constraint, "Optional") else ""


def presence(attr: Record) -> str:
    """`?` if the attribute may be absent, and `=` if MLIR fills it in."""
    if attr.get("isOptional"):
        return "?"
    return "=" if attr.get("defaultValue") else ""


def effect_fact(effect: Record, target: str) -> str:
    verb = EFFECT_VERBS[last_name(effect["effect"])]
    if verb in ("reads", "writes"):
        return f"{verb} {target}{' whole' if effect['effectOnFullRegion'] else ''}"
    is_stack = last_name(effect["resource"]) == "AutomaticAllocationScopeResource"
    return f"{verb} {target} on {'stack' if is_stack else 'heap'}"


class Records:
    """The records of one file, with all that it includes."""

    def __init__(self, include: str, file: str) -> None:
        command = ["llvm-tblgen-22", "--dump-json", f"-I{include}", f"{include}/mlir/{file}.td"]
        self.named: dict[str, Record] = json.loads(subprocess.check_output(command))
        self.ops = [self.named[name] for name in self.named["!instanceof"]["Op"]]

    def get(self, reference: Record) -> Record:
        return self.named[reference["def"]]

    def op_name(self, record: Record) -> str:
        return f"{self.get(record['opDialect'])['name']}.{record['opName']}"

    def op_of_class(self, cpp_name: str) -> str:
        wanted = last_name(cpp_name)
        return next(self.op_name(op) for op in self.ops if op["!name"].split("_", 1)[-1] == wanted)

    def traits(self, holder: Record) -> Iterator[Record]:
        for trait in map(self.get, holder["traits"]):
            if is_a(trait, "TraitList"):
                yield from self.traits(trait)
            else:
                yield trait

    def members(self, dag: Record) -> Iterator[tuple[str, Record, list[Record]]]:
        """The name, constraint and effects of each member. The name may be empty."""
        for reference, name in dag["args"]:
            member = self.get(reference)
            effects = [self.get(effect) for effect in member.get("decorators", [])]
            constraint = self.get(member["constraint"]) if is_a(member, "OpVariable") else member
            yield name or "", constraint, effects

    def enum_of(self, attr: Record) -> Record | None:
        if "enumerants" in attr:
            return attr
        if "enum" in attr:
            return self.get(attr["enum"])
        # The llvm dialect ties an attribute to its enum by name alone.
        return self.named.get(last_name(attr.get("storageType") or "").replace("Attr", "Enum"))

    def cases(self, name: str, attr: Record) -> Iterator[str]:
        """An enum's keywords, and their values if it is an integer. A blank is `default`."""
        if enum := self.enum_of(attr):
            for case in map(self.get, enum["enumerants"]):
                value = f" {case['value']}" if enum is attr or is_a(attr, "Property") else ""
                yield f"case {name} {case['str'] or 'default'}{value}"
        elif attr.get("baseAttr"):
            yield from self.cases(name, self.get(attr["baseAttr"]))

    def add_values(self, op: Op, kind: str, dag: Record) -> None:
        for name, constraint, effects in self.members(dag):
            if is_a(constraint, "Attr", "Property"):
                op.facts.add(f"attr {name}{presence(constraint)}")
                op.facts.update(self.cases(name, constraint))
            else:
                op.parts[kind].append(name + arity(constraint))
            op.facts.update(effect_fact(effect, name or kind) for effect in effects)
            if effects:
                op.facts.add("is declared")

    def add_trait(self, op: Op, trait: Record) -> None:
        name = trait.get("trait", "")
        if "effects" in trait:
            op.facts.add("is declared")
            op.facts.update(effect_fact(self.get(each), "anything") for each in trait["effects"])
        elif name.startswith("HasParent<"):
            parents = name.removeprefix("HasParent<").removesuffix(">::Impl").split(",")
            op.facts.update(f"parent {self.op_of_class(parent.strip())}" for parent in parents)
        elif name == "SingleBlock":
            op.facts.update(f"single {region.rstrip('*')}" for region in op.parts["region"])
        elif name in TRAIT_FACTS:
            op.facts.add(TRAIT_FACTS[name])

    def add_regions(self, op: Op, dag: Record) -> None:
        for name, constraint, _ in self.members(dag):
            op.parts["region"].append(name + arity(constraint))
            if constraint["summary"].endswith(("with 1 blocks", "at most 1 blocks")):
                op.facts.add(f"single {name}")

    def read_op(self, record: Record) -> Op:
        op = Op()
        self.add_values(op, "operand", record["arguments"])
        self.add_values(op, "result", record["results"])
        self.add_regions(op, record["regions"])
        for name, constraint, _ in self.members(record["successors"]):
            op.parts["successor"].append(name + arity(constraint))
        for trait in self.traits(record):
            self.add_trait(op, trait)
        if op.facts & {"is recursive", "effects in C++"}:
            op.facts.add("is declared")
        if record["assemblyFormat"] or record["hasCustomAssemblyFormat"]:
            op.facts.add("has format")
        return op


def read_records() -> dict[str, Op]:
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    ops = {}
    for file in FILES:
        records = Records(include, file)
        ops.update({records.op_name(record): records.read_op(record) for record in records.ops})
    return ops
