"""Carries out the templates of `format/2`.

Text is gathered in pieces and written at a column stop, before a goal runs, at an error and at the
end. From a `~t` to its column stop it is pending: an error there loses it, as in SWI-Prolog.
"""

from contextlib import suppress
from fractions import Fraction
from typing import Any, Final

import cython

from logic.builtins.format_numbers import decimal_text, float_text, radix_text
from logic.builtins.streams import Stream, StringOutput, next_column
from logic.engine.errors import (
    PrologError,
    domain_error,
    error,
    indicator,
    resource_error,
)
from logic.syntax.operators import STANDARD
from logic.syntax.spelling import is_bare
from logic.syntax.terms import String, Term, Var
from logic.syntax.writer import format_number, written

# A directive's numeric argument, when it is not a number.
ABSENT: Final = -1
FROM_ARGUMENTS: Final = -2

COUNT_LIMIT: Final = 10_000_000
MAX_CODE: Final = 0x10FFFF
CACHE_SIZE: Final = 2048
DEFAULT_COLUMN_WIDTH: Final = 8

# The directives that run a goal: its name, and the arguments that it takes.
GOALS = {"@": ("call", 1), "p": ("print", 1), "k": ("write_canonical", 1), "W": ("write_term", 2)}


@cython.final
@cython.cclass
class _Directive:
    """A directive, with the literal text that comes before it."""

    _prefix: str
    _count: cython.Py_ssize_t
    _letter: cython.Py_UCS4


@cython.final
@cython.cclass
class _Template:
    _directives: list[_Directive]
    _suffix: str


_templates = cython.declare(dict, {})  # by their text


@cython.cfunc
def _parsed(text: str) -> _Template:
    """Any character after a tilde parses; one that is no directive fails when it is reached."""
    template: _Template | None = _templates.get(text)
    if template is not None:
        return template
    template = _Template()
    template._directives = []
    start: cython.Py_ssize_t = 0
    padded: str = text + "\0\0\0\0"
    while (tilde := text.find("~", start)) >= 0:
        directive: _Directive = _Directive()
        directive._prefix = text[start:tilde]
        directive._count = ABSENT
        start = tilde + 1
        if padded[start] == "*":
            directive._count = FROM_ARGUMENTS
            start += 1
        elif padded[start] == "`":
            directive._count = ord(padded[start + 1])
            start += 2
        while padded[tilde + 1] not in "*`" and padded[start] in "0123456789":
            digit: cython.int = ord(padded[start]) - ord("0")
            directive._count = min(max(directive._count, 0) * 10 + digit, COUNT_LIMIT + 1)
            start += 1
        # A colon asks for the locale's separators, and the only locale is C.
        start += padded[start] == ":"
        directive._letter = padded[start]
        start += 1
        template._directives.append(directive)
    template._suffix = text[start:]
    if len(_templates) >= CACHE_SIZE:
        _templates.clear()
    if len(text) < CACHE_SIZE:
        _templates[text] = template
    return template


@cython.cfunc
def _column_after(column: cython.Py_ssize_t, text: str) -> cython.Py_ssize_t:
    """In laying out columns, SWI-Prolog puts tab stops one to the left."""
    character: cython.Py_UCS4
    for character in text:
        if character >= " ":
            column += 1
        elif character == "\t":
            column = next_column(column + 1, ord(character)) - 1
        else:
            column = next_column(column, ord(character))
    return column


def _format_error(message: str) -> PrologError:
    return error(Term("format", message))


def _argument_error(letter: str, culprit: Any) -> PrologError:
    return error(Term("format_argument_type", letter, culprit))


@cython.cfunc
def _is_code(value: Any) -> cython.bint:
    return type(value) is int and 0 <= value <= MAX_CODE


@cython.ccall
def text_of(value: Any) -> Any:
    """The text of an atom, a string or a list of codes or characters, or else None."""
    if isinstance(value, str):
        return str(value)
    if type(value) is not list:
        return None
    if set(map(type, value)) == {int}:
        with suppress(ValueError):  # most lists of codes are lists of bytes
            return bytes(value).decode("latin-1")
    characters: cython.bint = bool(value) and type(value[0]) is str
    for item in value:
        if not (type(item) is str and len(item) == 1 if characters else _is_code(item)):
            return None
    return "".join(value if characters else map(chr, value))


@cython.cclass
class Host:
    """What the formatter needs of the program that it runs in."""

    operators: Any
    # For each letter that the program has defined, a module, a name and an arity.
    directives: dict[str, tuple[str, str, int]]

    def __init__(self) -> None:
        self.operators = STANDARD
        self.directives = {}

    @cython.ccall
    def evaluate(self, expression: Any) -> Any:
        return expression

    @cython.ccall
    def printed(self, term: Any) -> Any:
        """The text that `print/1` gives a term, or None if it takes a goal to tell."""


@cython.final
@cython.freelist(4)
@cython.cclass
class Formatting:
    """One call of `format/2`, which can pause to have a goal run."""

    stream: Stream
    target: Stream
    _repeated: cython.Py_ssize_t
    _template: _Template
    _arguments: list[Any]
    _host: Host
    _step: cython.Py_ssize_t
    _used: cython.Py_ssize_t
    _last_stop: cython.Py_ssize_t
    # The column at which the pieces start. Text that overruns a stop counts as ending at it.
    _start: cython.Py_ssize_t
    _paused_line: cython.Py_ssize_t
    _paused_column: cython.Py_ssize_t
    _pieces: list[str]
    # For each pending `~t`, its place among the pieces, which holds the fill character.
    _fills: list[int]

    def __init__(self, stream: Stream, template: str, arguments: list[Any], host: Host) -> None:
        self.begin(stream, template, arguments, host)

    @cython.cfunc
    def begin(self, stream: Stream, template: str, arguments: list[Any], host: Host) -> None:
        self.stream = self.target = stream
        self._template = _parsed(template)
        self._arguments = arguments
        self._host = host
        self._step = self._used = self._repeated = self._last_stop = 0
        self._start = self._paused_line = self._paused_column = 0
        self._pieces = []
        self._fills = []

    @cython.ccall
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def run(self) -> Any:
        """Go on to the end and give None, or to a goal and give `goal(Closure, Skipped, Count)`.

        The caller then runs `Closure` on the `Count` arguments after the first `Skipped`, with
        `target` as the current output, and calls this again.
        """
        if self.target is not self.stream:
            captured: StringOutput = cython.cast(StringOutput, self.target)
            self._pieces.append(captured.text())
            self.target = self.stream
        elif self.stream.position.line == self._paused_line:
            self._start += self.stream.position.column - self._paused_column
        else:
            self._start = self.stream.position.column
        directives: list[_Directive] = self._template._directives
        try:
            while self._step < len(directives):
                directive: _Directive = directives[self._step]
                self._step += 1
                if directive._prefix:
                    self._pieces.append(directive._prefix)
                count: cython.Py_ssize_t = self._count(directive._count)
                if self._host.directives and (own := self._host.directives.get(directive._letter)):
                    home, name, arity = own
                    closure = Term(name, "default" if count == ABSENT else count)
                    return self._pause(Term(":", home, closure), arity - 1)
                if directive._letter == "p" and self._print():
                    continue
                if directive._letter in "@pkW":
                    letter: str = directive._letter
                    name, arity = GOALS[letter]
                    return self._pause(name, arity)
                self._perform(directive._letter, count)
        except PrologError:
            if not self._fills:
                self._send()
            raise
        if self._template._suffix:
            self._pieces.append(self._template._suffix)
        if self._fills:
            self._pad(0)
        if self._pieces:
            self.stream.write("".join(self._pieces))
        if self._used < len(self._arguments):
            raise _format_error("too many arguments")
        return None

    @cython.cfunc
    def _send(self) -> None:
        if self._pieces:
            text: str = self._pieces[0] if len(self._pieces) == 1 else "".join(self._pieces)
            del self._pieces[:]
            self.stream.write(text)
            self._start = _column_after(self._start, text)

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def _argument(self) -> Any:
        if self._used == len(self._arguments):
            raise _format_error("not enough arguments")
        self._used += 1
        return self._arguments[self._used - 1]

    @cython.cfunc
    def _count(self, count: cython.Py_ssize_t) -> cython.Py_ssize_t:
        if count == FROM_ARGUMENTS:
            given = self._argument()
            if type(given) is not int or given < 0:
                raise _format_error("no or negative integer for `*' argument")
            count = min(given, COUNT_LIMIT + 1)
        self._repeated += max(count, 0)
        if count > COUNT_LIMIT or self._repeated > 10 * COUNT_LIMIT:
            raise resource_error("format_argument")
        return count

    @cython.cfunc
    def _print(self) -> cython.bint:
        text = self._host.printed(self._argument())
        if text is None:
            self._used -= 1
            return False
        self._pieces.append(text)
        return True

    @cython.cfunc
    def _pause(self, closure: Any, arity: cython.Py_ssize_t) -> Any:
        request = Term("goal", closure, self._used, arity)
        for _ in range(arity):
            self._argument()
        if self._fills:
            self.target = StringOutput()
        else:
            self._send()
            self._paused_line = self.stream.position.line
            self._paused_column = self.stream.position.column
        return request

    @cython.cfunc
    def _perform(self, letter: cython.Py_UCS4, count: cython.Py_ssize_t) -> None:
        times: cython.Py_ssize_t = 1 if count == ABSENT else count
        if letter in "wq":
            self._pieces.append(self._written(self._argument(), letter == "q"))
        elif letter == "n":
            self._pieces.append("\n" if times == 1 else "\n" * times)
        elif letter in "dDIrR":
            self._pieces.append(self._integer(letter, count))
        elif letter in "efgEG":
            precision: cython.Py_ssize_t = 6 if count == ABSENT else count
            self._pieces.append(float_text(self._number(self._argument()), letter, precision))
        elif letter in "asc":
            self._pieces.append(self._text(letter, count))
        elif letter == "t":
            self._fill(count)
        elif letter == "|":
            self._stop(count)
        elif letter == "+":
            self._stop(self._last_stop + (DEFAULT_COLUMN_WIDTH if count == ABSENT else count))
        elif letter == "N":
            if self._column():
                self._pieces.append("\n" * times)
        elif letter == "i":
            self._argument()
        elif letter == "~":
            self._pieces.append("~")
        else:
            context = Term("context", indicator("format", 2), Var())
            raise error(Term("existence_error", "format_character", letter), context)

    @cython.cfunc
    def _written(self, term: Any, quoted: cython.bint) -> str:
        if type(term) is int:
            return format_number(term)
        if type(term) is str and (not quoted or is_bare(term)):
            return term
        return written(term, self._host.operators, quoted)

    @cython.cfunc
    def _number(self, term: Any) -> Any:
        return term if type(term) is int or type(term) is float else self._host.evaluate(term)

    @cython.cfunc
    def _integer(self, letter: cython.Py_UCS4, count: cython.Py_ssize_t) -> str:
        term = self._argument()
        value = self._number(term)
        if type(value) is not int:
            raise _argument_error(letter, term)
        if letter == "d" and count <= 0:
            return format_number(value)
        if letter in "dD":
            return decimal_text(value, max(count, 0), 3 if letter == "D" else 0, ",")
        if letter == "I":
            return decimal_text(value, 0, 3 if count == ABSENT else count, "_")
        if count != ABSENT and not 2 <= count <= 36:
            raise domain_error("radix", count)
        text: str = radix_text(value, 8 if count == ABSENT else count)
        return text.upper() if letter == "R" else text

    @cython.cfunc
    def _text(self, letter: cython.Py_UCS4, count: cython.Py_ssize_t) -> str:
        term = self._argument()
        if letter == "a":
            if type(term) is str:
                return term
            if type(term) is String:
                return str(term)
            if type(term) in (int, float, Fraction):
                return format_number(term)
        elif letter == "c":
            if _is_code(term):
                return chr(term) * (1 if count == ABSENT else count)
        elif (text := text_of(term)) is not None:
            return str(text if count == ABSENT else text[:count])
        raise _argument_error(letter, term)

    @cython.cfunc
    def _column(self) -> cython.Py_ssize_t:
        if not self._fills:
            self._send()
        column: cython.Py_ssize_t = self._start
        index: cython.Py_ssize_t
        fill: cython.Py_ssize_t = 0
        for index in range(len(self._pieces)):
            if fill < len(self._fills) and self._fills[fill] == index:
                fill += 1
            else:
                column = _column_after(column, self._pieces[index])
        return column

    @cython.cfunc
    def _fill(self, code: cython.Py_ssize_t) -> None:
        if code > MAX_CODE:
            raise _argument_error("t", code)
        if not self._fills:
            self._send()
        self._fills.append(len(self._pieces))
        self._pieces.append(" " if code <= 0 else chr(code))

    @cython.cfunc
    def _stop(self, wanted: cython.Py_ssize_t) -> None:
        column: cython.Py_ssize_t = self._column()
        if not self._fills:
            self._fill(ABSENT)
        self._pad(max(wanted - column, 0))
        self._send()
        self._start = self._last_stop = column if wanted == ABSENT else wanted

    @cython.cfunc
    def _pad(self, width: cython.Py_ssize_t) -> None:
        """Share the width among the fills. What is left over goes to those nearest the middle."""
        fills: cython.Py_ssize_t = len(self._fills)
        index: cython.Py_ssize_t
        for index in range(fills):
            turn: cython.Py_ssize_t = (index - fills // 2) % fills
            self._pieces[self._fills[index]] *= width // fills + (turn < width % fills)
        del self._fills[:]
