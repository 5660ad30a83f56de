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

_ESCAPES = dict(zip("\a\b\t\n\v\f\r\\", (f"\\{letter}" for letter in "abtnvfr\\"), strict=True))


@cython.ccall
def shape_of(character: cython.Py_UCS4) -> cython.Py_UCS4:
    if character < "\x80":
        return character
    return tokens.shape(character)


@cython.ccall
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
    """Text under construction, kept as UTF-8."""

    after: cython.int
    _buffer: bytearray
    _size: cython.Py_ssize_t
    _last: cython.Py_UCS4  # the shape of the last character; a space if nothing can fuse with it

    def __init__(self, preceding: str = "") -> None:
        self._buffer = bytearray(64)
        self._size = 0
        self._last = shape_of(preceding[len(preceding) - 1]) if preceding else " "
        self.after = PLAIN if self._last in " \t\n(" else PREFIX_OPERATOR

    @cython.ccall
    def text(self) -> str:
        return self._buffer[: self._size].decode("utf-8", "surrogatepass")

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def _byte(self, byte: cython.uchar) -> cython.void:
        if self._size == len(self._buffer):
            self._buffer *= 2
        self._buffer[self._size] = byte
        self._size += 1

    @cython.cfunc
    def _character(self, character: cython.Py_UCS4) -> cython.void:
        if character < "\x80":
            self._byte(ord(character))
            return
        text: str = character
        for byte in text.encode("utf-8", "surrogatepass"):
            self._byte(byte)

    @cython.cfunc
    def _separate(self, first: cython.Py_UCS4) -> cython.bint:
        """Write a space if a token that starts with this shape needs one. Tell whether it did."""
        last: cython.Py_UCS4 = self._last
        spaced: cython.bint
        if is_alphanumeric(first):
            spaced = is_alphanumeric(last) or (self.after == MINUS_SIGN and "0" <= first <= "9")
        elif is_symbol(first):
            spaced = is_symbol(last)
        elif first in "({":
            spaced = self.after != PLAIN
        else:
            spaced = (first == last and first in "'\"`") or (first == "'" and "0" <= last <= "9")
        if spaced:
            self._byte(ord(" "))
        self.after = PLAIN
        return spaced

    @cython.ccall
    def mark(self, character: cython.Py_UCS4) -> cython.void:
        """Write punctuation that never needs a space."""
        self._byte(ord(character))
        self._last = " "
        self.after = PLAIN

    @cython.ccall
    def verbatim(self, text: str) -> cython.void:
        character: cython.Py_UCS4
        for character in text:
            self._character(character)
        if text:
            self._last = shape_of(text[len(text) - 1])
            self.after = PLAIN

    @cython.ccall
    def token(self, text: str) -> cython.bint:
        """Write a token, and tell whether it needed a space."""
        spaced: cython.bint = len(text) > 0 and self._separate(shape_of(text[0]))
        self.verbatim(text)
        return spaced

    @cython.ccall
    def quoted(self, text: str, quote: cython.Py_UCS4, escapes: cython.int) -> cython.bint:
        """Write a token between quotes, and tell whether it needed a space."""
        spaced: cython.bint = self._separate(quote)
        self._byte(ord(quote))
        character: cython.Py_UCS4
        for character in text:
            if " " <= character <= "~" and character != quote and character != "\\":
                self._byte(ord(character))
            else:
                self.verbatim(_escaped(character, quote, escapes))
        self._byte(ord(quote))
        self._last = quote
        return spaced

    @cython.ccall
    def integer(self, number: cython.longlong) -> cython.void:
        self._separate("-" if number < 0 else "0")
        if number < 0:
            self._byte(ord("-"))
        self._digits(abs(number))
        self._last = "0"

    @cython.cfunc
    def _digits(self, number: cython.ulonglong) -> cython.void:
        if number >= 10:
            self._digits(number // 10)
        self._byte(ord("0") + number % 10)
