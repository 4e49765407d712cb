"""Watching source code run: which statements ran, and what they gave to which variables.

This is how a number gets its name, and the comment at the end of its line gives its meaning.
"""

from __future__ import annotations

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any, NamedTuple


class Statement(NamedTuple):
    """A simple statement, or the heading of a compound one."""

    path: str
    lines: range
    code: str  # without its comment
    comment: str
    targets: tuple[str, ...]  # the variables that it assigns to
    counter: str | None  # inside a loop, the loop's first variable


class Ran(NamedTuple):
    """A statement that has just run."""

    statement: Statement
    frame: FrameType
    depth: int  # how many watched calls deep it is
    returned: Any = None


@cache
def statements_in(path: str) -> dict[int, Statement]:
    """The statement that each line of a file belongs to."""
    text = linecache.getlines(path)
    found: dict[int, Statement] = {}

    def read(block: list[Any], counter: str | None) -> None:
        for node in block:
            inner = getattr(node, "body", None) or getattr(node, "cases", [])
            first = getattr(node, "pattern", node).lineno
            last = getattr(inner[0], "pattern", inner[0]).lineno - 1 if inner else node.end_lineno
            lines = range(first, max(first, last) + 1)
            comment = ""
            if not inner:
                after = text[last - 1].encode()[node.end_col_offset :].decode()
                comment = after.partition("# ")[2].strip()
            code = " ".join(text[line - 1].strip() for line in lines)
            code = code.removesuffix(comment).rstrip("# ")
            comment = "" if comment.startswith(("type:", "noqa", "fmt:")) else comment
            targets = _names(*getattr(node, "targets", []))
            if isinstance(node, ast.AnnAssign | ast.AugAssign):
                targets = _names(node.target)
            statement = Statement(path, lines, code, comment, targets, counter)
            found.update(dict.fromkeys(lines, statement))
            if isinstance(node, ast.For):
                read(inner, (*_names(node.target), "")[0])
            else:
                read(inner, None if isinstance(node, ast.FunctionDef) else counter)
            for more in ("orelse", "handlers", "finalbody"):
                read(getattr(node, more, []), counter)

    read(ast.parse("".join(text)).body, None)
    return found


def _names(*targets: ast.expr) -> tuple[str, ...]:
    names: list[str] = []
    for target in targets:
        if isinstance(target, ast.Name):
            names.append(target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            names += _names(*target.elts)
    return tuple(names)


def is_algorithmic(algorithm: type, module: str) -> bool:
    """Whether a module is an algorithm's source, rather than a library that the algorithm uses."""
    ours = module.startswith(("mltui.machines.", "mltui.maths.")) and ".formula" not in module
    return ours or module == algorithm.__module__


def unwatched(work: Callable[..., Any]) -> Callable[..., Any]:
    """Stop watching for the length of a call, since all code runs at half speed while watched."""
    if sys.version_info >= (3, 12):  # where stopping and starting costs more than it saves
        return work

    def quickly(*args: Any, **options: Any) -> Any:
        watcher = sys.gettrace()
        sys.settrace(None)
        try:
            return work(*args, **options)
        finally:
            sys.settrace(watcher)

    return quickly


@contextmanager
def watching(wanted: Callable[[str], bool], ran: Callable[[Ran], None]) -> Iterator[None]:
    """Report each statement that runs in the modules that are wanted, as a debugger would."""
    depth = 0
    is_wanted = cache(wanted)

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        nonlocal depth
        if not is_wanted(frame.f_globals.get("__name__", "")) or frame.f_code.co_name[0] == "<":
            return None
        statements, running = statements_in(frame.f_code.co_filename), None
        depth += 1

        def on_line(frame: FrameType, event: str, returned: Any) -> Any:
            nonlocal depth, running
            coming = None if event == "return" else statements.get(frame.f_lineno)
            if running and coming is not running:
                ran(Ran(running, frame, depth, returned))
            running = coming
            if event == "return":
                depth -= 1
            return on_line

        return on_line

    other = sys.gettrace()  # a real debugger, perhaps
    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(other)
