"""Takes one clause's text from a stream, so that `read/1` consumes nothing beyond it.

Only what can hide a full stop matters here: quotes, comments, character codes and runs of symbol
characters. Each character is looked at once, and nothing is asked of the stream past the character
that follows the full stop, so a terminal is never left waiting.
"""

import cython

from logic.builtins.streams import END_OF_FILE, Stream
from logic.syntax.scanner import is_alphanumeric, is_symbol
from logic.syntax.tokens import shape


@cython.final
@cython.cclass
class _Scanner:
    _stream: Stream
    _taken: list[str]

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._taken = []

    @cython.cfunc
    def peek(self) -> cython.Py_UCS4:
        """The next character. The end of input looks like the end of a line."""
        code: cython.int = self._stream.peek_code()
        return "\n" if code == END_OF_FILE else chr(code)

    @cython.cfunc
    def more(self) -> cython.bint:
        return self._stream.peek_code() != END_OF_FILE

    @cython.cfunc
    def take(self) -> cython.Py_UCS4:
        if not self.more():
            return "\n"
        character: cython.Py_UCS4 = chr(self._stream.get_code())
        self._taken.append(character)
        return character

    @cython.cfunc
    def clause(self) -> str:
        while self.more():
            character: cython.Py_UCS4 = self.take()
            if character == "." and (self.peek().isspace() or self.peek() == "%"):
                return "".join(self._taken)
            if character == "%":
                while self.take() != "\n":
                    pass
            elif character == "/" and self.peek() == "*":
                self.block_comment()
            elif character in "'\"`":
                self.quoted(character)
            elif character in "0123456789":
                self.number(character)
            elif is_alphanumeric(_shape(character)):
                while is_alphanumeric(_shape(self.peek())):
                    self.take()
            elif is_symbol(_shape(character)):
                while is_symbol(_shape(self.peek())):
                    self.take()
        self._stream.get_code()
        return "".join(self._taken)

    @cython.cfunc
    def block_comment(self) -> None:
        self.take()
        depth: cython.Py_ssize_t = 1
        previous: cython.Py_UCS4 = " "
        while depth and self.more():
            character: cython.Py_UCS4 = self.take()
            depth += (previous == "/" and character == "*") - (previous == "*" and character == "/")
            previous = character

    @cython.cfunc
    def quoted(self, quote: cython.Py_UCS4) -> None:
        while self.more():
            character: cython.Py_UCS4 = self.take()
            if character == quote:
                return
            if character == "\\":
                self.escape()

    @cython.cfunc
    def escape(self) -> None:
        """What follows a backslash. A numeric escape may end with another."""
        character: cython.Py_UCS4 = self.take()
        if character in "x01234567":
            while _digit_value(self.peek()) < (16 if character == "x" else 8):
                self.take()
            if self.peek() == "\\":
                self.take()

    @cython.cfunc
    def number(self, first: cython.Py_UCS4) -> None:
        """Digits, after which a quote may start a character code or the digits of a radix."""
        radix: cython.int = _digit_value(first)
        while self.peek() in "0123456789":
            radix = min(radix * 10 + _digit_value(self.take()), 100)
        if self.peek() != "'":
            return
        self.take()
        if radix == 0:
            character: cython.Py_UCS4 = self.take()
            if character == "\\":
                self.escape()
            elif character == "'" and self.peek() == "'":
                self.take()
        elif radix > 36 or _digit_value(self.peek()) >= radix:
            self.quoted("'")


@cython.cfunc
def _digit_value(character: cython.Py_UCS4) -> cython.int:
    """The value of a digit in a radix up to 36, or 36 for any other character."""
    code: cython.int = ord(character)
    if ord("0") <= code <= ord("9"):
        return code - ord("0")
    if ord("a") <= code <= ord("z"):
        return code - ord("a") + 10
    if ord("A") <= code <= ord("Z"):
        return code - ord("A") + 10
    return 36


@cython.cfunc
def _shape(character: cython.Py_UCS4) -> cython.Py_UCS4:
    return character if ord(character) < 0x80 else shape(character)


def take_clause(stream: Stream) -> str:
    """The text up to and including the next full stop, or all that is left if there is none."""
    scanner: _Scanner = _Scanner(stream)
    return scanner.clause()
