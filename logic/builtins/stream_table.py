"""Each knowledge base's table of streams, and the three standard ones that it starts with."""

import sys
from threading import local
from typing import IO, Any

import cython

from logic.builtins.streams import Position, Stream, io_error
from logic.engine.errors import (
    domain_error,
    existence_error,
    instantiation_error,
    permission_error,
)
from logic.syntax.terms import Var

if cython.compiled:
    from cython.cimports.cpython.pythread import (
        PyThread_get_thread_ident as thread_number,
    )
else:
    from threading import get_ident as thread_number

STANDARD_ALIASES = ("user_input", "user_output", "user_error")


@cython.cclass
class StandardStream(Stream):
    """One of Python's standard streams, whichever file `sys` holds at the moment.

    It keeps no output back, so the order with Python's own printing holds. Setting `file` points
    it at a Python text file instead. `before` is flushed before this stream is used.
    """

    name: str
    file: Any
    before: Any
    prompt: str
    first_prompt: Any
    _recoded: cython.bint

    def __init__(self, name: str, position: Position, before: Any = None) -> None:
        Stream.__init__(self, "read" if name == "stdin" else "write")
        self.name = name
        self.file = self.first_prompt = None
        self.position = position
        self.before = before
        self.prompt = "|: "
        self._recoded = False
        self.buffering = "false" if name == "stderr" else "line"
        if self.is_input:
            self.eof_action = "reset"
        else:
            self.representation_errors = "unicode"

    def device(self) -> Any:
        return self.current()

    @cython.cfunc
    def current(self) -> Any:
        return getattr(sys, self.name) if self.file is None else self.file

    def set_encoding(self, encoding: str) -> None:
        unread = self.pending().encode(self.codec, "surrogateescape")
        Stream.set_encoding(self, encoding)
        self.restart(unread.decode(self.codec, "surrogateescape"))
        self._recoded = self.codec != "utf-8"

    @cython.ccall
    def fetch(self) -> str:
        file = self.current()
        try:
            if self.before.column == 0 and self.is_tty():
                self.before.write(self.prompt if self.first_prompt is None else self.first_prompt)
            self.first_prompt = None
            self.before.flush()
            if self._recoded and hasattr(file, "buffer"):
                return str(file.buffer.readline(), self.codec, "surrogateescape")
            return str(file.readline())
        except (OSError, ValueError) as cause:
            raise io_error("read", self, cause) from None

    @cython.ccall
    def emit(self, text: str) -> None:
        file = self.current()
        if self.before is not None:
            self.before.flush()
        try:
            if self._recoded and hasattr(file, "buffer"):
                file.flush()
                file.buffer.write(self.encode(text))
            else:
                try:
                    file.write(text)
                except UnicodeEncodeError as cause:
                    file.write(
                        text.encode(cause.encoding, "backslashreplace").decode(cause.encoding)
                    )
        except (OSError, ValueError) as cause:
            raise self._write_error(cause) from None
        if self.buffering == "false":
            self.flush()

    def flush(self) -> None:
        try:
            if not self.is_input:
                self.current().flush()
        except (OSError, ValueError) as cause:
            raise self._write_error(cause) from None

    def _write_error(self, cause: Exception) -> Exception:
        """When the reader of a pipe has gone, the query ends: no `catch/3` keeps it running."""
        return cause if isinstance(cause, BrokenPipeError) else io_error("write", self, cause)

    def close(self) -> None:
        self.flush()


@cython.final
@cython.cclass
class _Selection:
    """Each thread has its own current streams, so that one's capture does not catch another's."""

    input: Stream
    output: Stream

    def __init__(self, input: Stream, output: Stream) -> None:
        self.input = input
        self.output = output


@cython.final
@cython.cclass
class Streams:
    """A knowledge base's open streams, their aliases, and the current `input` and `output`."""

    _of_threads: Any
    _thread: cython.ulonglong  # the last one to ask
    _selection: _Selection
    standard: tuple[StandardStream, ...]
    aliases: dict[str, Stream]
    opened: dict[Stream, None]

    def __init__(self) -> None:
        screen = Position()
        screen.line = 0
        stdout = StandardStream("stdout", screen)
        stdin = StandardStream("stdin", screen, stdout)
        self.standard = (stdin, stdout, StandardStream("stderr", screen, stdout))
        self._of_threads = local()
        self._thread = 0
        self.aliases = dict(zip(STANDARD_ALIASES, self.standard, strict=True))
        self.opened = dict.fromkeys(self.standard)

    @cython.cfunc
    def selection(self) -> _Selection:
        if self._thread != thread_number():
            self._thread = thread_number()
            fresh = _Selection(self.standard[0], self.standard[1])
            self._selection = vars(self._of_threads).setdefault("selection", fresh)
        if self._selection.input.closed:
            self._selection.input = self.aliases["user_input"]
        if self._selection.output.closed:
            self._selection.output = self.aliases["user_output"]
        return self._selection

    @cython.ccall
    def current(self, is_input: cython.bint) -> Stream:
        return self.selection().input if is_input else self.selection().output

    @cython.ccall
    def divert(self, stream: Stream) -> Stream:
        """Make a stream the current output, and give the one that was."""
        selection: _Selection = self.selection()
        earlier: Stream = selection.output
        selection.output = stream
        return earlier

    @property
    def input(self) -> Stream:
        return self.current(True)

    @input.setter
    def input(self, stream: Stream) -> None:
        self.selection().input = stream

    @property
    def output(self) -> Stream:
        return self.current(False)

    @output.setter
    def output(self, stream: Stream) -> None:
        self.divert(stream)

    @property
    def error(self) -> Stream:
        return self.aliases["user_error"]

    def redirect(self, alias: str, file: IO[str] | None) -> Any:
        """Point a standard stream at a Python text file, or with `None` back at the one in `sys`.

        The result is the earlier setting.
        """
        stream: StandardStream = self.standard[STANDARD_ALIASES.index(alias)]
        earlier, stream.file = stream.file, file
        stream.restart("")
        return earlier

    def add(self, stream: Stream) -> Stream:
        self.opened[stream] = None
        return stream

    def close(self, stream: Stream) -> None:
        """Close a stream. Whatever role it had goes back to a standard stream."""
        if type(stream) is not StandardStream:
            self.opened.pop(stream, None)
            for alias in [alias for alias, named in self.aliases.items() if named is stream]:
                if alias in STANDARD_ALIASES:
                    self.aliases[alias] = self.standard[STANDARD_ALIASES.index(alias)]
                else:
                    del self.aliases[alias]
        elif self.output is stream:
            self.output = self.aliases["user_output"]
        stream.close()

    def flush(self) -> None:
        """Flush every open stream."""
        for stream in self.opened:
            stream.flush()

    @cython.ccall
    def find(self, term: object) -> Stream:
        """The open stream that a term or alias names."""
        if isinstance(term, Stream):
            if not term.closed:
                return term
        elif type(term) is str:
            if term in self.aliases:
                return self.aliases[term]
            if term == "current_output":
                return self.output
            if term == "current_input":
                return self.input
        elif isinstance(term, Var):
            raise instantiation_error()
        else:
            raise domain_error("stream_or_alias", term)
        raise existence_error("stream", term)

    @cython.ccall
    def find_input(self, term: object) -> Stream:
        stream: Stream = self.find("user_input" if _is_user(term) else term)
        if not stream.is_input:
            raise permission_error("input", "stream", term)
        return stream

    @cython.ccall
    def find_output(self, term: object) -> Stream:
        stream: Stream = self.find("user_output" if _is_user(term) else term)
        if stream.is_input:
            raise permission_error("output", "stream", term)
        return stream


@cython.cfunc
def _is_user(term: object) -> cython.bint:
    return type(term) is str and term == "user"
