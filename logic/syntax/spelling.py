"""Spells tokens into a buffer, with a space only where two would read as something else."""

from typing import Final

import cython

from logic.syntax import tokens
from logic.syntax.scanner import is_alphanumeric, is_symbol

# What the last token was, if that bears on the next.
PLAIN: Final = 0
PREFIX_OPERATOR: Final = 1
MINUS_SIGN: Final = 2

# How a quoted token shows a character that cannot be seen.
UNESCAPED: Final = 0
HEXADECIMAL_ESCAPES: Final = 1
UNICODE_ESCAPES: Final = 2

FIRST_BYTES: Final = 400
WORD_DIGITS: Final = 21
SCALE: Final = 10_000  # of the floats that need no general conversion

_ESCAPES = dict(zip("\a\b\t\n\v\f\r\\", (f"\\{letter}" for letter in "abtnvfr\\"), strict=True))


@cython.ccall
def shape_of(character: cython.Py_UCS4) -> cython.Py_UCS4:
    if character < "\x80":
        return character
    return tokens.shape(character)


@cython.ccall
@cython.boundscheck(False)
@cython.wraparound(False)
def is_bare(name: str) -> cython.bint:
    """Whether the atom reads back without quotes."""
    if not name:
        return False
    character: cython.Py_UCS4
    first: cython.Py_UCS4 = shape_of(name[0])
    if "a" <= first <= "z" or first == "é":
        for character in name:  # noqa: SIM110 (a generator would not compile to a C loop)
            if not is_alphanumeric(shape_of(character)):
                return False
        return True
    if is_symbol(first):
        for character in name:
            if not is_symbol(shape_of(character)):
                return False
        return not (first == "." and len(name) == 1) and not (first == "/" and name[1:2] == "*")
    return (len(name) == 1 and first in "!;¦" and name in "!;²³¹¼½¾\xad") or name == "{}"


@cython.cfunc
def _escaped(character: cython.Py_UCS4, quote: cython.Py_UCS4, escapes: cython.int) -> str:
    text: str = character
    if character == quote:
        return text * 2 if escapes == UNESCAPED else "\\" + text
    if character != "\\" and (escapes == UNESCAPED or text.isprintable()):
        return text
    if text in _ESCAPES:
        return _ESCAPES[text]
    if escapes == HEXADECIMAL_ESCAPES:
        return f"\\x{ord(text):X}\\"
    return f"\\u{ord(text):04X}" if character <= "\uffff" else f"\\U{ord(text):08X}"


@cython.final
@cython.cclass
class Speller:
    """Text under construction, kept as UTF-8. `_byte` writes into room that was made before."""

    after: cython.int
    _buffer: bytearray
    _bytes: cython.p_uchar
    _size: cython.Py_ssize_t
    _room: cython.Py_ssize_t
    _last: cython.Py_UCS4  # the shape of the last character; a space if nothing can fuse with it

    def __init__(self, preceding: str = "") -> None:
        self._room = 0
        self.begin(preceding)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def begin(self, preceding: str) -> cython.int:
        """Start a text. The buffer of the last one serves again, unless it grew."""
        if self._room != FIRST_BYTES:
            self._buffer, self._room = bytearray(FIRST_BYTES), FIRST_BYTES
            self._bytes = self._buffer
        self._size = 0
        self._last = shape_of(preceding[len(preceding) - 1]) if preceding else " "
        self.after = PLAIN if self._last in " \t\n(" else PREFIX_OPERATOR
        return 0

    @cython.ccall
    def text(self) -> str:
        text: str = self._bytes[: self._size].decode("utf-8", "surrogatepass")
        return text

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _grow(self, count: cython.Py_ssize_t) -> cython.int:
        self._buffer += bytes(self._room + count)
        self._bytes, self._room = self._buffer, len(self._buffer)
        return 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def _make_room(self, count: cython.Py_ssize_t) -> cython.int:
        return self._grow(count) if self._size + count > self._room else 0

    @cython.cfunc
    @cython.inline
    @cython.exceptval(check=False)
    def _byte(self, byte: cython.uchar) -> cython.void:
        self._bytes[self._size] = byte
        self._size += 1

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _separate(self, first: cython.Py_UCS4) -> cython.bint:
        """Write a space if a token that starts with this shape needs one. Tell whether it did."""
        last: cython.Py_UCS4 = self._last
        spaced: cython.bint
        if last == " " and self.after == PLAIN:
            return False
        if is_alphanumeric(first):
            spaced = is_alphanumeric(last) or (self.after == MINUS_SIGN and "0" <= first <= "9")
        elif is_symbol(first):
            spaced = is_symbol(last)
        elif first in "({":
            spaced = self.after != PLAIN
        else:
            spaced = (first == last and first in "'\"`") or (first == "'" and "0" <= last <= "9")
        if spaced:
            self.mark(" ")
        self.after = PLAIN
        return spaced

    @cython.cfunc
    @cython.inline
    @cython.exceptval(-1, check=False)
    def mark(self, character: cython.Py_UCS4) -> cython.int:
        """Write punctuation that never needs a space."""
        self._make_room(1)
        self._byte(ord(character))
        self._last = " "
        self.after = PLAIN
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def verbatim(self, text: str) -> cython.int:
        if not text:
            return 0
        self._make_room(4 * len(text))
        out: cython.p_uchar = self._bytes  # in locals, or each byte written would reload them
        size: cython.Py_ssize_t = self._size
        character: cython.Py_UCS4 = " "
        for character in text:
            if character < "\x80":
                out[size] = ord(character)
                size += 1
            else:
                wide: str = character
                for byte in wide.encode("utf-8", "surrogatepass"):
                    out[size] = byte
                    size += 1
        self._size = size
        self._last = character if character < "\x80" else shape_of(character)
        self.after = PLAIN
        return 0

    @cython.ccall
    @cython.exceptval(-1, check=False)
    @cython.boundscheck(False)
    def token(self, text: str) -> cython.bint:
        """Write a token, and tell whether it needed a space."""
        spaced: cython.bint = len(text) > 0 and self._separate(shape_of(text[0]))
        self.verbatim(text)
        return spaced

    @cython.ccall
    @cython.exceptval(-1, check=False)
    def quoted(self, text: str, quote: cython.Py_UCS4, escapes: cython.int) -> cython.bint:
        """Write a token between quotes, and tell whether it needed a space."""
        spaced: cython.bint = self._separate(quote)
        self.mark(quote)
        character: cython.Py_UCS4
        for character in text:
            if " " <= character <= "~" and character != quote and character != "\\":
                self.mark(character)
            else:
                self.verbatim(_escaped(character, quote, escapes))
        self.mark(quote)
        self._last = quote
        return spaced

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def integer(self, number: cython.longlong) -> cython.int:
        self._separate("-" if number < 0 else "0")
        self._make_room(WORD_DIGITS)
        if number < 0:
            self._byte(ord("-"))
        self._digits(abs(number))
        self._last = "0"
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    @cython.cdivision(True)
    def short_float(self, number: cython.double) -> cython.bint:
        """Write a float if it has few decimals, and tell whether it had.

        No two decimals of 15 digits are the same float, so one that is this float is its shortest.
        """
        size: cython.double = abs(number)
        if not 0 < size < 1e11:
            return False
        scaled: cython.longlong = cython.cast(cython.longlong, size * SCALE + 0.5)
        if cython.cast(cython.double, scaled) / SCALE != size:
            return False
        self._separate("-" if number < 0 else "0")
        self._make_room(WORD_DIGITS)
        if number < 0:
            self._byte(ord("-"))
        self._digits(scaled // SCALE)
        point: cython.Py_ssize_t = self._size
        self._digits(SCALE + scaled % SCALE)  # its leading 1 keeps the place of the point
        self._bytes[point] = ord(".")
        while self._size > point + 2 and self._bytes[self._size - 1] == ord("0"):
            self._size -= 1
        self._last = "0"
        return True

    @cython.cfunc
    @cython.exceptval(check=False)
    def _digits(self, number: cython.ulonglong) -> cython.void:
        if number >= 10:
            self._digits(number // 10)
        self._byte(ord("0") + number % 10)
