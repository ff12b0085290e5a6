"""Tenure, the memory middle end for MLIR. docs/python.md is the guide."""

from ._check import Assumption, Finding, Verdict, check
from ._library import version as _version
from ._messages import Frame, Message, TenureError, TenureRemark, TenureWarning
from ._optimize import Pass, optimize
from ._pack import Packing, pack
from ._report import Report, report

__all__ = [
    "Assumption",
    "Finding",
    "Frame",
    "Message",
    "Packing",
    "Pass",
    "Report",
    "TenureError",
    "TenureRemark",
    "TenureWarning",
    "Verdict",
    "check",
    "optimize",
    "pack",
    "report",
]
__version__ = _version()
