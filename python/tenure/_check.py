"""`check`, which does what `tenure check` does."""

import json
from ctypes import byref, c_void_p
from dataclasses import dataclass, field, replace
from typing import Any

from . import _library as c
from ._context import Context, Definitions, MessageHandler, Settings, in_context, message_of
from ._library import lib
from ._messages import Message
from ._source import read_source


@dataclass(frozen=True, kw_only=True)
class Finding(Message):
    """A message whose notes are the path that leads to it. `rule` is a name such as "leak"."""

    rule: str


@dataclass(frozen=True)
class Assumption:
    """What a verdict takes on trust of the functions or ops in `names`."""

    kind: str
    claim: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Verdict:
    """It is true only if the module is proved, so `assert tenure.check(text)` means that."""

    faults: tuple[Finding, ...]
    unproved: tuple[Finding, ...]
    assumptions: tuple[Assumption, ...]
    functions: int
    allocations: int
    has_frees: bool
    sarif: dict[str, Any] | None = field(default=None, repr=False)

    @property
    def proved(self) -> bool:
        return not self.faults and not self.unproved

    def __bool__(self) -> bool:
        return self.proved


def _finding_of(finding: c.Finding) -> Finding:
    count = finding.note_count
    notes = tuple(map(message_of, finding.notes[:count], finding.note_origins[:count]))
    head = replace(message_of(finding.diagnostic, finding.origin), notes=notes)
    return Finding(**vars(head), rule=c.decode(finding.rule))


def _assumption_of(assumption: c.Assumption) -> Assumption:
    names = tuple(map(c.decode, assumption.names[: assumption.name_count]))
    return Assumption(c.decode(assumption.kind), c.decode(assumption.claim), names)


def _sarif_of(context: Context, module: c_void_p) -> Any:
    totals = byref(c.CheckTotals())
    return json.loads(
        context.written(lambda to: lib.tn_module_write_sarif(module, to, None, totals))
    )


def check(
    source: object,
    *,
    name: str | None = None,
    definitions: Definitions = (),
    allow_unregistered_dialects: bool = False,
    unknown_ops_borrow: bool = False,
    mlir_version: int | None = None,
    threads: int | None = None,
    sarif: bool = False,
    on_message: MessageHandler | None = None,
) -> Verdict:
    """Proves that every buffer is freed once, after its last use, or finds what is wrong.

    A fault is part of the verdict. Only input that cannot be checked raises TenureError.
    """
    given = read_source(source, name)

    def work(context: Context) -> Verdict:
        module, totals = context.parse(given), c.CheckTotals()
        findings: list[Finding] = []
        assumptions: list[Assumption] = []
        take_finding = context.callback(lambda at: findings.append(_finding_of(at[0])))
        take_assumption = context.callback(lambda at: assumptions.append(_assumption_of(at[0])))
        visitors = c.FindingVisitor(take_finding), c.AssumptionVisitor(take_assumption)
        context.require(
            lib.tn_module_check_with_assumptions(module, *visitors, None, byref(totals))
        )
        return Verdict(
            faults=tuple(f for f in findings if f.severity == "error"),
            unproved=tuple(f for f in findings if f.severity != "error"),
            assumptions=tuple(assumptions),
            functions=totals.functions,
            allocations=totals.allocations,
            has_frees=totals.has_frees,
            sarif=_sarif_of(context, module) if sarif else None,
        )

    return in_context(Settings.among(locals()), work)
