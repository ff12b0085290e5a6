"""`report`, which does what `tenure report` does."""

import html
import json
from ctypes import byref
from dataclasses import dataclass
from typing import Any

from . import _library as c
from ._context import Context, Definitions, MessageHandler, Settings, in_context
from ._library import lib
from ._source import read_source


@dataclass(frozen=True, repr=False)
class Report:
    """The output of `tenure report` in each format: its JSON as `data`, the table and the page."""

    data: dict[str, Any]
    table: str
    page: str

    def usage(self, memory: str = "heap") -> dict[str, Any]:
        """The figures of the table's function. Raises KeyError if it has none for that memory."""
        usages = self.data["usages"]
        by_memory: dict[str, dict[str, Any]] = {
            usage["memory"]: usage for usage in usages if usage["function"] == self.data["function"]
        }
        return by_memory[memory]

    def __repr__(self) -> str:
        return self.table

    def _repr_html_(self) -> str:
        """The sandbox gives the page an origin of its own, from which the notebook is hidden."""
        return (
            '<iframe title="Memory report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 48rem; border: 0" srcdoc="{html.escape(self.page)}">'
            "</iframe>"
        )


def report(
    source: object,
    *,
    name: str | None = None,
    definitions: Definitions = (),
    allow_unregistered_dialects: bool = False,
    mlir_version: int | None = None,
    threads: int | None = None,
    function: str | None = None,
    compare: object = None,
    assume_size: int | None = None,
    assume_trips: int | None = None,
    on_message: MessageHandler | None = None,
) -> Report:
    """Finds the peak of memory, and the buffers that make it. `compare` is a second source."""
    given = read_source(source, name)
    other = None if compare is None else read_source(compare, None, "<compared>")
    options = c.ReportOptions(
        function=None if function is None else c.c_string(function),
        assumed_size=c.c_count("assume_size", assume_size),
        assumed_trips=c.c_count("assume_trips", assume_trips),
    )

    def work(context: Context) -> Report:
        module = context.parse(given)
        options.compare = context.parse(other) if other else None

        def written(form: int) -> str:
            options.format = form
            return context.written(
                lambda writer: lib.tn_module_write_report(module, byref(options), writer, None)
            )

        data = json.loads(written(c.REPORT_JSON))
        return Report(data, written(c.REPORT_TABLE), written(c.REPORT_PAGE))

    return in_context(Settings.among(locals()), work)
