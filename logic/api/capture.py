"""Collecting what one thread's queries write."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO
from threading import get_ident
from typing import Any

from logic.builtins.stream_table import Streams
from logic.engine.errors import resource_error
from logic.engine.program import Program


class ByThread:
    """Stands for a standard stream's file, and leads each thread's text to its own."""

    def __init__(self, name: str, limit: int | None) -> None:
        self.name, self.limit = name, limit
        self.outer: Any = None
        self.captures: dict[int, list[StringIO]] = {}

    def _file(self) -> Any:
        own = self.captures.get(get_ident())
        return own[-1] if own else self.outer or getattr(sys, self.name)

    def write(self, text: str) -> None:
        file = self._file()
        if self.limit and type(file) is StringIO and file.tell() + len(text) > self.limit:
            raise resource_error("memory")
        file.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file(), name)


@contextmanager
def capture(program: Program, alias: str) -> Iterator[StringIO]:
    names = {"user_output": "stdout", "user_error": "stderr"}
    if alias not in names:
        raise ValueError(f"the stream to capture is user_output or user_error, not {alias!r}")
    text, thread = StringIO(), get_ident()
    with program:
        streams: Streams = program.state(Streams)
        outer = streams.redirect(alias, None)
        router: Any = outer
        if type(router) is not ByThread:
            router = ByThread(names[alias], program.stack_limit if program.sandboxed else None)
            router.outer = outer
        streams.redirect(alias, router)
        router.captures.setdefault(thread, []).append(text)
    try:
        yield text
    finally:
        with program:
            router.captures[thread].remove(text)
            if not any(router.captures.values()):
                streams.redirect(alias, router.outer)
