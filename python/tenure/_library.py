"""The part of include/tenure.h that the package calls, in the terms of ctypes."""

from ctypes import (
    CDLL,
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char_p,
    c_int,
    c_int64,
    c_size_t,
    c_uint,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path

OK, INVALID, OUT_OF_MEMORY = 0, 1, 2
ALLOW_UNREGISTERED_DIALECTS, VERIFY_EACH, UNKNOWN_OPS_BORROW, REMARKS = 0, 1, 2, 3
PRINT_GENERIC, PRINT_LOCATIONS, PRINT_LOCAL_SCOPE = 1, 2, 4
REPORT_JSON, REPORT_PAGE, REPORT_TABLE = 0, 1, 2


class Diagnostic(Structure):
    _fields_ = (
        ("severity", c_int),
        ("message", c_char_p),
        ("file", c_char_p),
        ("line", c_uint32),
        ("column", c_uint32),
        ("line_text", c_void_p),
        ("line_size", c_size_t),
    )


class Frame(Structure):
    _fields_ = (
        ("file", c_char_p),
        ("line", c_uint32),
        ("column", c_uint32),
        ("end_line", c_uint32),
        ("end_column", c_uint32),
    )


class Origin(Structure):
    _fields_ = (("frames", POINTER(Frame)), ("frame_count", c_size_t))


class Finding(Structure):
    _fields_ = (
        ("rule", c_char_p),
        ("rule_summary", c_char_p),
        ("diagnostic", Diagnostic),
        ("notes", POINTER(Diagnostic)),
        ("note_count", c_size_t),
        ("origin", Origin),
        ("note_origins", POINTER(Origin)),
    )


class Assumption(Structure):
    _fields_ = (
        ("kind", c_char_p),
        ("claim", c_char_p),
        ("names", POINTER(c_char_p)),
        ("name_count", c_size_t),
    )


class CheckTotals(Structure):
    _fields_ = (
        ("functions", c_size_t),
        ("allocations", c_size_t),
        ("faults", c_size_t),
        ("unproved", c_size_t),
        ("has_frees", c_bool),
    )


class ReportOptions(Structure):
    _fields_ = (
        ("format", c_int),
        ("function", c_char_p),
        ("compare", c_void_p),
        ("assumed_size", c_int64),
        ("assumed_trips", c_int64),
    )


Handler = CFUNCTYPE(None, c_void_p, POINTER(Diagnostic), Origin)
Writer = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)
FindingVisitor = CFUNCTYPE(c_bool, c_void_p, POINTER(Finding))
AssumptionVisitor = CFUNCTYPE(c_bool, c_void_p, POINTER(Assumption))

# CDLL lets go of the interpreter's lock during each call, so threads work side by side.
lib = CDLL(str(Path(__file__).with_name("libtenure.so")))


def _declare(name: str, result: type | None, *arguments: type) -> None:
    function = getattr(lib, name)
    function.restype, function.argtypes = result, arguments


_declare("tn_version", c_char_p)
_declare("tn_context_create", c_void_p, c_void_p)
_declare("tn_context_destroy", None, c_void_p)
_declare("tn_context_set", None, c_void_p, c_int, c_bool)
_declare("tn_context_set_threads", None, c_void_p, c_uint)
_declare("tn_context_set_mlir_version", c_int, c_void_p, c_uint)
_declare("tn_context_set_origin_handler", None, c_void_p, Handler, c_void_p)
_declare("tn_definitions_parse", c_int, c_void_p, c_char_p, c_char_p, c_size_t)
_declare("tn_module_parse", c_int, c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p))
_declare("tn_module_print", c_int, c_void_p, c_uint, Writer, c_void_p)
_declare("tn_module_write_sarif", c_int, c_void_p, Writer, c_void_p, POINTER(CheckTotals))
_declare("tn_module_write_report", c_int, c_void_p, POINTER(ReportOptions), Writer, c_void_p)
_declare(
    "tn_module_check_with_assumptions",
    c_int,
    c_void_p,
    FindingVisitor,
    AssumptionVisitor,
    c_void_p,
    POINTER(CheckTotals),
)
_declare("tn_pipeline_create", c_int, c_void_p, POINTER(c_void_p))
_declare("tn_pipeline_add", c_int, c_void_p, c_char_p, c_char_p)
_declare("tn_pipeline_parse", c_int, c_void_p, c_char_p)
_declare("tn_pipeline_run", c_int, c_void_p, c_void_p)
_declare("tn_pipeline_size", c_size_t, c_void_p)
_declare("tn_pipeline_pass", c_char_p, c_void_p, c_size_t)
_declare("tn_pipeline_statistic", c_char_p, c_void_p, c_size_t, c_size_t, POINTER(c_uint64))


def version() -> str:
    return decode(lib.tn_version())


def decode(data: bytes | bytearray) -> str:
    """Bytes that are not UTF-8 become lone surrogates, which `encode` turns back."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def c_string(text: str) -> bytes:
    """C would take a NUL for the end, and silently drop the rest."""
    if "\0" in text:
        raise ValueError(f"{text!r} has a NUL character")
    return encode(text)


def c_count(name: str, value: int | None, bits: int = 63) -> int:
    """Gives 0 for None. ctypes would silently wrap a number that is too large."""
    if value is not None and not 0 < value < 2**bits:
        raise ValueError(f"{name} takes a whole number from 1 to 2**{bits} - 1, not {value}")
    return value or 0
