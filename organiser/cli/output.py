"""How a command's answer and its complaints are printed."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from organiser.cli.options import Call
from organiser.errors import OrganiserError
from organiser.progress import plural, printable, say

if TYPE_CHECKING:
    from organiser.cli.summary import Summary
    from organiser.library import Library


def finish(call: Call, library: Library, lines: Callable[[Summary], Iterable[str]]) -> None:
    from organiser.cli.summary import summarise

    summary = summarise(library)
    show(call, summary, lines(summary))


def show(call: Call, summary: Summary, lines: Iterable[str]) -> None:
    for complaint in summary.complaints() + summary.doubts:
        say(complaint)
    sys.stdout.writelines(printable(line) + "\n" for line in lines)
    sys.stdout.flush()
    if call.strict and summary.complaints():
        raise OrganiserError(f"{plural(len(summary.complaints()), 'problem')} above, and --strict was given.")


def json_lines(report: Any) -> Iterator[str]:
    """Lines of JSON, one for each item of a list, so that a large library is never one string."""
    from json import dumps

    def items(values: Any, ending: str) -> Iterator[str]:
        line = None
        for value in values:
            if line:
                yield line + ","
            line = "  " + dumps(value)
        yield from filter(None, [line, "]" + ending])

    if isinstance(report, list):
        yield "["
        yield from items(report, "")
        return
    yield "{"
    for number, (key, value) in enumerate(report.items(), 1):
        ending = "," if number < len(report) else ""
        if isinstance(value, list | Iterator):
            yield f"{dumps(key)}: ["
            yield from items(value, ending)
        else:
            yield f"{dumps(key)}: {dumps(value)}{ending}"
    yield "}"
