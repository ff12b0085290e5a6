"""`optimize`, which does what tenure-opt does."""

import re
from collections.abc import Iterable, Mapping
from ctypes import byref, c_uint64, c_void_p
from itertools import count

from . import _library as c
from ._context import Context, Definitions, MessageHandler, Settings, in_context
from ._library import lib
from ._messages import Message
from ._source import read_source

Options = Mapping[str, str | int | bool]
Pass = str | tuple[str, Options]

_ELIDED = Message(
    "warning",
    "the object printed a constant as dense_resource<__elided__>, so the result lacks its data; "
    "pass text that is printed with no limit on size",
)


def _add_pass(context: Context, pipeline: c_void_p, step: Pass) -> None:
    if isinstance(step, str):
        is_whole = re.match(r"\s*(builtin\.module|any)\s*\(", step)
        text = step if is_whole else f"builtin.module({step})"
        context.require(lib.tn_pipeline_parse(pipeline, c.c_string(text)))
        return
    name, options = step
    text = " ".join(f"{key.replace('_', '-')}={{{value}}}" for key, value in options.items())
    context.require(lib.tn_pipeline_add(pipeline, c.c_string(name), c.c_string(text)))


def _add_statistics(pipeline: c_void_p, statistics: dict[str, dict[str, int]]) -> None:
    number = c_uint64()
    for step in range(lib.tn_pipeline_size(pipeline)):
        sums = statistics.setdefault(c.decode(lib.tn_pipeline_pass(pipeline, step)), {})
        for index in count():
            name = lib.tn_pipeline_statistic(pipeline, step, index, byref(number))
            if name is None:
                break
            sums[c.decode(name)] = sums.get(c.decode(name), 0) + number.value


def optimize(
    source: object,
    passes: str | Iterable[Pass] | Mapping[str, Options] = "tenure-pipeline",
    *,
    name: str | None = None,
    definitions: Definitions = (),
    allow_unregistered_dialects: bool = False,
    unknown_ops_borrow: bool = False,
    mlir_version: int | None = None,
    threads: int | None = None,
    verify_each: bool = False,
    remarks: bool = False,
    generic: bool = False,
    locations: bool = False,
    local_scope: bool = False,
    statistics: dict[str, dict[str, int]] | None = None,
    on_message: MessageHandler | None = None,
) -> str:
    """Runs the passes on MLIR, and returns the text that tenure-opt would write.

    `source` is text, bytes, a pathlib.Path, or an object that prints as MLIR. `passes` is a text
    such as "cse,plan-memory{capacity=4096}", a dict of each pass's options, or a list of such texts
    and of (name, options) pairs.
    """
    given = read_source(source, name)
    if isinstance(passes, Mapping):
        passes = passes.items()
    steps: Iterable[Pass] = [passes] if isinstance(passes, str) else passes
    flags = (
        (c.PRINT_GENERIC if generic else 0)
        | (c.PRINT_LOCATIONS if locations else 0)
        | (c.PRINT_LOCAL_SCOPE if local_scope else 0)
    )

    def work(context: Context) -> str:
        if given.is_printed and b"dense_resource<__elided__>" in given.text:
            context.messages.append(_ELIDED)
        pipeline = c_void_p()
        context.require(lib.tn_pipeline_create(context.handle, byref(pipeline)))
        for step in steps:
            _add_pass(context, pipeline, step)
        module = context.parse(given)
        context.require(lib.tn_pipeline_run(pipeline, module))
        if statistics is not None:
            _add_statistics(pipeline, statistics)
        return context.written(lambda writer: lib.tn_module_print(module, flags, writer, None))

    return in_context(Settings.among(locals()), work)
