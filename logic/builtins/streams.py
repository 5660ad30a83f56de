"""What all streams share, and those that read and write texts.

Every stream carries text: a binary one is a text stream whose characters are its bytes. A kind of
stream supplies `fetch` or `emit`; look-ahead, positions and the end of input are handled here.
Undecodable bytes wait in the look-ahead as surrogate escapes, which keeps byte counts exact.
"""

import re
from typing import Any, Final

import cython

from logic.engine.errors import (
    PrologError,
    error,
    permission_error,
    resource_error,
)
from logic.syntax.terms import Term, Var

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
