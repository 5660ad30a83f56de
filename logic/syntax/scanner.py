"""Splits a text into tokens and gives their values.

`tokens.lark` defines the tokens. Those that make up most of a program, and that their first and
next character settle beyond doubt, are taken here without the regular expression.
"""

from typing import Any, Final

import cython

from logic.syntax import literals, tokens
from logic.syntax.errors import ReadError
from logic.syntax.terms import Term

NAME: Final = 0
QUOTED: Final = 1
VARIABLE: Final = 2
NUMBER: Final = 3
STRING: Final = 4
CODES: Final = 5
PUNCTUATION: Final = 6
END: Final = 7
END_OF_TEXT: Final = 8
LAYOUT: Final = 9

# An integer of this many digits fits a machine word.
WORD_DIGITS: Final = 18

_KINDS = {
    **dict.fromkeys(("NAME", "SYMBOL", "SOLO"), NAME),
    **dict.fromkeys(("LAYOUT", "LINE_COMMENT", "BLOCK_COMMENT"), LAYOUT),
    **dict.fromkeys(literals.NUMBERS, NUMBER),
    "QUOTED": QUOTED,
    "VARIABLE": VARIABLE,
    "STRING": STRING,
    "CODES": CODES,
    "PUNCTUATION": PUNCTUATION,
    "END": END,
}


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_alphanumeric(shape: cython.Py_UCS4) -> cython.bint:
    """Whether a character of this shape can go on a name or a variable."""
    return "a" <= shape <= "z" or "A" <= shape <= "Z" or shape in "0123456789_éÉ\u0660\u02dc"


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_symbol(shape: cython.Py_UCS4) -> cython.bint:
    return shape in "+-*/\\^<>=~:.?@#$&¬"


@cython.final
@cython.cclass
class Scanner:
    """A cursor over tokens. The current one lies from `start` to `end`."""

    text: str
    shaped: str
    start: cython.Py_ssize_t
    end: cython.Py_ssize_t
    value: Any

    def __init__(self, text: str) -> None:
        self.text = text
        self.shaped = text if text.isascii() else tokens.shape(text)
        self.start = self.end = 0

    @cython.ccall
    @cython.boundscheck(False)
    @cython.wraparound(False)
    @cython.exceptval(check=False)
    def at(self, offset: cython.Py_ssize_t) -> cython.Py_UCS4:
        """The shape of a character. The end of the text reads as a line end."""
        if offset < len(self.shaped):
            return self.shaped[offset]
        return "\n"

    @cython.ccall
    def advance(self) -> cython.int:
        """Move to the next token and give its kind."""
        kind: cython.int = LAYOUT
        while kind == LAYOUT:
            kind = self._token()
        return kind

    @cython.cfunc
    def _token(self) -> cython.int:
        size: cython.Py_ssize_t = len(self.shaped)
        start: cython.Py_ssize_t = self.end
        while start < size and self.at(start) in " \n\t\r":
            start += 1
        self.start = self.end = start
        if start >= size:
            return END_OF_TEXT
        first: cython.Py_UCS4 = self.at(start)
        end: cython.Py_ssize_t = start + 1
        kind: cython.int = NAME
        if first in "(),[]|{}":
            self.end = end
            return PUNCTUATION
        if "0" <= first <= "9":
            return self._integer()
        if "a" <= first <= "z" or "A" <= first <= "Z" or first == "_":
            kind = NAME if first >= "a" else VARIABLE
            while is_alphanumeric(self.at(end)):
                end += 1
        elif first == "." and self.at(end) in " \n\t\r":
            self.end = end
            return END
        elif first == "%":
            while self.at(end) != "\n":
                end += 1
            self.end = end
            return LAYOUT
        elif first in "'\"":
            return self._plain_quoted(first)
        elif is_symbol(first) and first != "." and (first != "/" or self.at(end) != "*"):
            while is_symbol(self.at(end)):
                end += 1
        elif first not in "!;":
            return self._any_token()
        self.end = end
        self.value = self.text[start:end]
        return kind

    @cython.cfunc
    def _integer(self) -> cython.int:
        end: cython.Py_ssize_t = self.start
        value: cython.longlong = 0
        digit: cython.Py_UCS4 = self.at(end)
        while "0" <= digit <= "9" and end - self.start < WORD_DIGITS:
            value = value * 10 + ord(digit) - ord("0")
            end += 1
            digit = self.at(end)
        if digit == "." and "0" <= self.at(end + 1) <= "9":
            return self._fraction(end + 1)
        if is_alphanumeric(digit) or digit == "'":
            return self._any_token()
        if digit == " " and "0" <= self.at(end + 1) <= "9":
            return self._any_token()
        self.end = end
        self.value = value
        return NUMBER

    @cython.cfunc
    def _fraction(self, end: cython.Py_ssize_t) -> cython.int:
        while "0" <= self.at(end) <= "9":
            end += 1
        if is_alphanumeric(self.at(end)):
            return self._any_token()
        self.end = end
        self.value = float(self.text[self.start : end])
        return NUMBER

    @cython.cfunc
    def _plain_quoted(self, quote: cython.Py_UCS4) -> cython.int:
        end: cython.Py_ssize_t = self.start + 1
        while self.at(end) != quote and self.at(end) not in "\\\n":
            end += 1
        if self.at(end) != quote or self.at(end + 1) == quote:
            return self._any_token()
        self.end = end + 1
        self.value = self.text[self.start + 1 : end]
        return QUOTED if quote == "'" else STRING

    @cython.cfunc
    def _any_token(self) -> cython.int:
        name, self.end = tokens.token_at(self.shaped, self.start)
        token = self.text[self.start : self.end]
        if name == "UNCLOSED":
            raise _unclosed(token[0], self.start)
        if name == "ILLEGAL":
            message = f"the character U+{ord(token):04X} can stand only between quotes"
            raise ReadError("illegal_character", message, self.start)
        kind: cython.int = _KINDS[name]
        if kind == NUMBER:
            self.value = literals.NUMBERS[name](token, self.start)
        elif kind in (QUOTED, STRING, CODES):
            self.value = literals.unquote(token, self.start)
        else:
            self.value = token
        return kind

    def skip_clause(self, start: int) -> ReadError | None:
        """Move past the clause at `start`. Give the fault that hides its end, if there is one."""
        self.end = len(self.text)
        for name, first, end in tokens.scan(self.shaped, start):
            if name == "UNCLOSED":
                return _unclosed(self.text[first], first)
            if name == "END":
                self.end = end
                break
        return None


def _unclosed(opening: str, offset: int) -> ReadError:
    if opening == "/":
        message = "this comment is never closed; end it, and each /* inside it, with */"
        return ReadError("end_of_file_in_block_comment", message, offset)
    message = f"this quote is never closed; end the text with {opening}"
    return ReadError(Term("end_of_file_in_quoted", opening), message, offset)
