"""Streams, and the table of them that each knowledge base owns.

Every stream carries text: a binary one is a text stream whose characters are its bytes. A kind of
stream supplies `fetch` or `emit`; look-ahead, positions and the end of input are handled here.
Undecodable bytes wait in the look-ahead as surrogate escapes, which keeps byte counts exact.
"""

import re
import sys
from threading import local
from typing import IO, Any, Final

import cython

from logic.engine.errors import (
    PrologError,
    domain_error,
    error,
    existence_error,
    instantiation_error,
    permission_error,
    resource_error,
)
from logic.syntax.terms import Term, Var

if cython.compiled:
    from cython.cimports.cpython.pythread import (
        PyThread_get_thread_ident as thread_number,
    )
else:
    from threading import get_ident as thread_number

END_OF_FILE: Final = -1
TEXT_LIMIT: Final = 1 << 30
TAB_WIDTH: Final = 8

# Prolog's name for an encoding: Python's, and the bytes in a code unit (0 for UTF-8).
ENCODINGS = {
    "utf8": ("utf-8", 0),
    "text": ("utf-8", 0),
    "ascii": ("ascii", 1),
    "iso_latin_1": ("latin-1", 1),
    "octet": ("latin-1", 1),
    "utf16be": ("utf-16-be", 2),
    "utf16le": ("utf-16-le", 2),
    "unicode_be": ("utf-16-be", 2),
    "unicode_le": ("utf-16-le", 2),
    "wchar_t": ("utf-32-le", 4),
}
STANDARD_ALIASES = ("user_input", "user_output", "user_error")
UNDECODED = "[\udc80-\udcff]"


def io_error(action: str, stream: object, cause: Exception) -> PrologError:
    message = getattr(cause, "strerror", None) or str(cause)
    return error(Term("io_error", action, stream), Term("context", Var(), message))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def next_column(column: cython.Py_ssize_t, code: cython.int) -> cython.Py_ssize_t:
    if code > ord("\r"):
        return column + 1
    if code == ord("\n") or code == ord("\r"):
        return 0
    if code == ord("\t"):
        return (column | (TAB_WIDTH - 1)) + 1
    if code == ord("\b"):
        return max(column - 1, 0)
    return column + 1


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_undecoded(code: cython.int) -> cython.bint:
    return 0xDC80 <= code <= 0xDCFF


@cython.final
@cython.cclass
class Position:
    """How far a stream has come. The three standard streams share one, as they share a screen."""

    characters: cython.Py_ssize_t
    line: cython.Py_ssize_t
    column: cython.Py_ssize_t
    offset: cython.Py_ssize_t

    def __init__(self) -> None:
        self.begin()

    @cython.cfunc
    def begin(self) -> None:
        self.characters = self.column = self.offset = 0
        self.line = 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def skip(self, count: cython.Py_ssize_t, unit: cython.int) -> cython.void:
        self.characters += count
        self.column += count
        self.offset += count * max(unit, 1)

    @cython.cfunc
    @cython.exceptval(check=False)
    def advance(self, code: cython.int, unit: cython.int) -> cython.void:
        self.characters += 1
        self.line += code == ord("\n")
        self.column = next_column(self.column, code)
        if unit:
            self.offset += 4 if code > 0xFFFF else unit
        elif code < 0x80 or _is_undecoded(code):
            self.offset += 1
        else:
            self.offset += 2 + (code > 0x7FF) + (code > 0xFFFF)


@cython.cclass
class Stream:
    """An open stream, and the Prolog term that names it. This base class is the null stream."""

    mode: str
    file_name: Any
    position: Position
    encoding: str
    codec: str
    unit: cython.int
    binary: cython.bint
    bom: cython.bint
    dos_newlines: cython.bint
    eof_action: str
    buffering: str
    representation_errors: str
    is_input: cython.bint
    is_terminal: Any  # None, unless it has been set
    closed: cython.bint
    past_end: cython.bint
    __weakref__: object
    _ahead: str
    _next: cython.Py_ssize_t
    _ended: cython.bint

    def __init__(self, mode: str, encoding: str = "utf8") -> None:
        self.begin(mode, encoding)

    @cython.cfunc
    def begin(self, mode: str, encoding: str) -> None:
        self.mode = mode
        self.is_input = mode == "read"
        self.file_name = self.is_terminal = None
        self.position = Position.__new__(Position)
        self.position.begin()
        self.encoding = encoding
        self.codec, self.unit = ENCODINGS[encoding]
        self.binary = self.bom = self.dos_newlines = self.closed = False
        self.eof_action = "eof_code"
        self.buffering = "full"
        self.representation_errors = "error"
        self.restart("")

    def __repr__(self) -> str:
        return f"<stream>({id(self):#x})"

    def __prolog_text__(self) -> str:
        return repr(self)

    @property
    def column(self) -> int:
        return self.position.column

    # What a kind of stream supplies.

    @cython.ccall
    def fetch(self) -> str:
        """More input, or nothing at its end."""
        return ""

    @cython.ccall
    def emit(self, text: str) -> None:
        """Send text to the destination."""

    def flush(self) -> None:
        """Send on whatever is buffered."""

    def close(self) -> None:
        self.closed = True

    def device(self) -> Any:
        """The Python file underneath, if there is one."""

    def is_tty(self) -> bool:
        if self.is_terminal is None:
            return self.device() is not None and self.device().isatty()
        return bool(self.is_terminal)

    def can_seek(self) -> bool:
        return False

    def seek(self, offset: int, whence: int) -> int:
        """Move to a byte offset from the start, or with `os.SEEK_END` from the end."""
        raise permission_error("reposition", "stream", self)

    def set_encoding(self, encoding: str) -> None:
        self.encoding = encoding
        self.codec, self.unit = ENCODINGS[encoding]

    # Output.

    @cython.ccall
    def write(self, text: object) -> None:
        """Write a `str` or a `String`."""
        plain: str = text if type(text) is str else str(text)
        self.emit(plain)
        self.count(plain)

    @cython.cfunc
    def count(self, text: str) -> None:
        position: Position = self.position
        character: cython.Py_UCS4
        plain: cython.Py_ssize_t = 0  # characters of one column and one unit, not yet counted
        for character in text:
            if "\r" < character < "\x80":
                plain += 1
            else:
                position.skip(plain, self.unit)
                position.advance(ord(character), self.unit)
                plain = 0
        position.skip(plain, self.unit)

    @cython.ccall
    def encode(self, text: str) -> bytes:
        """The bytes that stand for text on this stream."""
        if self.dos_newlines:
            text = text.replace("\n", "\r\n")
        try:
            return text.encode() if self.unit == 0 else text.encode(self.codec)
        except UnicodeEncodeError:
            return b"".join(map(self._encode_character, text))

    def _encode_character(self, character: str) -> bytes:
        try:
            return character.encode(self.codec)
        except UnicodeEncodeError:
            code = ord(character)
        escapes = {
            "prolog": f"\\x{code:X}\\",
            "unicode": f"\\u{code:04X}" if code <= 0xFFFF else f"\\U{code:08X}",
            "xml": f"&#{code};",
        }
        if self.representation_errors not in escapes:
            raise io_error("write", self, ValueError("Encoding cannot represent character"))
        return escapes[self.representation_errors].encode(self.codec)

    # Input.

    @cython.ccall
    def restart(self, ahead: str) -> None:
        """Replace the look-ahead, after a move or a change of encoding."""
        self._ahead = ahead
        self._next = 0
        self._ended = self.past_end = False

    @cython.ccall
    def pending(self) -> str:
        """The input that can be read without waiting."""
        return self._ahead[self._next :]

    @cython.cfunc
    def fill(self) -> cython.bint:
        """Make sure of one character of look-ahead, if there is one."""
        if self._next == len(self._ahead) and not self._ended:
            self._ahead = self.fetch()
            self._next = 0
            self._ended = not self._ahead
        return self._next < len(self._ahead)

    @cython.cfunc
    def pass_end(self) -> None:
        if self.past_end and self.eof_action == "error":
            raise permission_error("input", "past_end_of_stream", self)
        self.past_end = self.eof_action == "error"
        self._ended = self.past_end

    @cython.ccall
    def peek_code(self) -> cython.int:
        """The next character's code, or `END_OF_FILE`."""
        while self.fill():
            code: cython.int = ord(self._ahead[self._next])
            if code != ord("\r") or not self.dos_newlines:
                return 0xFFFD if _is_undecoded(code) else code
            self._next += 1
            self.position.offset += max(self.unit, 1)
        return END_OF_FILE

    @cython.ccall
    def get_code(self) -> cython.int:
        """Take the next character's code, or `END_OF_FILE`."""
        code: cython.int = self.peek_code()
        if code == END_OF_FILE:
            self.pass_end()
        else:
            self.position.advance(ord(self._ahead[self._next]), self.unit)
            self._next += 1
        return code

    @cython.cfunc
    def take(self, stop: cython.Py_ssize_t) -> str:
        """Take the look-ahead up to an index."""
        text: str = self._ahead[self._next : stop]
        self._next += len(text)
        self.count(text)
        return self.cleaned(text)

    @cython.cfunc
    def cleaned(self, text: str) -> str:
        if self.dos_newlines:
            text = text.replace("\r", "")
        return text if text.isascii() else re.sub(UNDECODED, "\ufffd", text)

    @cython.ccall
    def read(self, count: cython.Py_ssize_t = TEXT_LIMIT) -> str:
        """Take this many characters, or all that are left if they are fewer."""
        parts: list[str] = []
        while count > 0 and self.fill():
            parts.append(self.take(self._next + min(count, len(self._ahead))))
            count -= len(parts[-1])
        return "".join(parts)

    @cython.ccall
    def read_pending(self, limit: cython.Py_ssize_t = TEXT_LIMIT) -> str:
        """Take the input that can be read without waiting."""
        return self.take(min(self._next + limit, len(self._ahead)))

    @cython.ccall
    def read_through(self, separators: str) -> str:
        """Take the text up to and including the first of the separators, or up to the end."""
        parts: list[str] = []
        while self.fill():
            ahead: str = self._ahead
            index: cython.Py_ssize_t
            for index in range(self._next, len(ahead)):
                if ahead[index] in separators:
                    parts.append(self.take(index + 1))
                    return "".join(parts)
            parts.append(self.take(len(ahead)))
        if not parts:
            self.pass_end()
        return "".join(parts)

    def peek(self, count: int) -> str:
        """What `read` would take."""
        missing = count - (len(self._ahead) - self._next)
        if missing > 0:
            parts = [self.pending()]
            while missing > 0 and not self._ended:
                parts.append(self.fetch())
                missing -= len(parts[-1])
                self._ended = not parts[-1]
            self._ahead = "".join(parts)
            self._next = 0
        return self.cleaned(self._ahead[self._next : self._next + min(count, len(self._ahead))])

    def end_state(self) -> str:
        """`not`, `at` or `past`, as far as is known without waiting."""
        if self.past_end:
            return "past"
        if self._next < len(self._ahead) or not (self._ended or self.can_seek()):
            return "not"
        return "not" if self.fill() else "at"


@cython.cclass
class StringInput(Stream):
    """Reads a text."""

    text: str

    def __init__(self, text: Any) -> None:
        self.text = str(text)
        narrow = self.text.isascii() or max(self.text) <= "\xff"
        Stream.__init__(self, "read", "iso_latin_1" if narrow else "utf8")
        self.restart(self.text)

    def can_seek(self) -> bool:
        return True

    def seek(self, offset: int, whence: int) -> int:
        if self.unit == 1:
            offset += len(self.text) if whence else 0
            self.restart(self.text)
            self._next = max(0, min(offset, len(self.text)))
        else:
            data = self.text.encode(self.codec, "surrogatepass")
            offset += len(data) if whence else 0
            self.restart(data[max(0, offset) :].decode(self.codec, "replace"))
        return offset


@cython.cclass
class StringOutput(Stream):
    """Collects what is written, up to a limit in characters."""

    _parts: list[str]
    _limit: cython.Py_ssize_t

    def __init__(self, limit: cython.Py_ssize_t = TEXT_LIMIT) -> None:
        self.begin("write", "wchar_t")
        self._parts = []
        self._limit = limit

    @cython.ccall
    def emit(self, text: str) -> None:
        if self.position.characters + len(text) > self._limit:
            raise resource_error("memory")
        self._parts.append(text)

    @cython.ccall
    def text(self) -> str:
        return "".join(self._parts)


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
