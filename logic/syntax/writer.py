"""Writes terms as SWI-Prolog does, on an explicit stack.

A term with parts leaves a `_Frame` that says what comes after the part now being written.

An object that is not a term is written as `<class>(0x...)`, unless it has a method
`__prolog_text__()` that gives its text.
"""

from collections.abc import Callable
from typing import Any, Final

import cython

from logic.syntax.operators import (
    ARGUMENT_PRIORITY,
    INFIX,
    MAX_PRIORITY,
    POSTFIX,
    PREFIX,
    STANDARD,
    Operator,
    Operators,
)
from logic.syntax.spelling import (
    HEXADECIMAL_ESCAPES,
    MINUS_SIGN,
    PREFIX_OPERATOR,
    UNESCAPED,
    UNICODE_ESCAPES,
    Speller,
    is_bare,
    shape_of,
)
from logic.syntax.terms import LIST_FUNCTOR, String, Term, Var, compound, is_compound

# What a frame has left to write.
ARGUMENTS: Final = 0
ELEMENTS: Final = 1
CELLS: Final = 2
OPERATOR: Final = 3
CLOSING: Final = 4

# Python can be set to refuse to print larger integers, and is quadratic on them.
SHORT_BITS: Final = 2000
KEPT_TEXT: Final = 300
# Declared, so that a use is no look-up in the module's dictionary.
_LIST = cython.declare(str, LIST_FUNCTOR)
_STRING = cython.declare(type, String)
_STANDARD = cython.declare(Operators, STANDARD)
_LEAST_WORD = cython.declare(object, -(1 << 62))
_GREATEST_WORD = cython.declare(object, 1 << 62)


@cython.ccall
def format_number(number: Any) -> str:
    """An integer, float or rational as `write/1` prints it."""
    if isinstance(number, float):
        return _format_float(number)
    if type(number) is not int:
        numerator = format_number(int(number.numerator))
        if number.denominator == 1:
            return numerator
        return f"{numerator}r{format_number(int(number.denominator))}"
    if _LEAST_WORD < number < _GREATEST_WORD:
        word: cython.longlong = number
        return f"{word}"
    if number.bit_length() <= SHORT_BITS:
        return str(number)
    import gmpy2

    return str(gmpy2.mpz(number))


@cython.cfunc
def _format_float(number: float) -> str:
    text: str = repr(number)
    if 1e-4 <= abs(number) < 1e15 or number == 0:
        return text
    if number != number:
        return "1.5NaN"
    if text.endswith("inf"):
        return text.replace("inf", "1.0Inf")
    if "e" in text:
        digits, _, exponent = text.partition("e")
        return f"{digits}{'' if '.' in digits else '.0'}e{int(exponent):+}"
    if not text.endswith(".0"):
        return text
    # Python keeps to plain notation for one power of ten more.
    digits = text[:-2].lstrip("-").rstrip("0")
    return f"{'-' if number < 0 else ''}{digits[0]}.{digits[1:] or '0'}e+15"


@cython.cfunc
def _is_wide(name: str) -> cython.bint:
    """Whether the atom reaches beyond Latin-1, which SWI-Prolog's writer treats apart."""
    return not name.isascii() and max(name) > "ÿ"


@cython.ccall
def quote_atom(name: str) -> str:
    """The atom as `writeq/1` prints it."""
    if is_bare(name):
        return name
    speller: Speller = Speller()
    speller.quoted(name, "'", HEXADECIMAL_ESCAPES)
    return speller.text()


@cython.ccall
def variable_name(number: Any) -> str | None:
    """How `'$VAR'(number)` is written under `numbervars(true)`; None if as a compound."""
    if type(number) is int and abs(number).bit_length() < 64:
        if number < 0:
            return f"S_{-number}"
        return f"{chr(ord('A') + number % 26)}{number // 26 or ''}"
    if type(number) is str and number:
        first: cython.Py_UCS4 = shape_of(number[0])
        if ("A" <= first <= "Z" or first in "_É") and is_bare("a" + number):
            return number
    return None


@cython.final
@cython.no_gc
@cython.freelist(16)
@cython.cclass
class _Frame:
    kind: cython.int
    parts: Any
    index: cython.Py_ssize_t
    depth: cython.Py_ssize_t
    operator: Operator | None


@cython.final
@cython.cclass
class _Writer:
    operators: Operators
    quoted: cython.bint
    ignore_ops: cython.bint
    numbervars: cython.bint
    brace_terms: cython.bint
    dotlists: cython.bint
    no_lists: cython.bint
    escapes: cython.int
    quote_non_ascii: cython.bint
    string_quote: cython.Py_UCS4
    max_depth: cython.Py_ssize_t
    spaced: cython.bint
    portray: Any
    variable_names: dict[Var, str] | None
    float_format: Any
    out: Speller
    frames: list[Any]  # those past `height` are spare
    height: cython.Py_ssize_t

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def atom(self, name: str) -> cython.bint:
        """Write an atom, and tell whether it needed a space."""
        if not self.quoted or (is_bare(name) and not (self.quote_non_ascii and _is_wide(name))):
            return self.out.token(name)
        return self.out.quoted(name, "'", self.escapes)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def separator(self, mark: cython.Py_UCS4) -> cython.int:
        self.out.mark(mark)
        if self.spaced:
            self.out.mark(" ")
        return 0

    @cython.cfunc
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def push(self, kind: cython.int, parts: object, depth: cython.Py_ssize_t) -> _Frame:
        if self.height == len(self.frames):
            self.frames.append(_Frame.__new__(_Frame))
        frame: _Frame = self.frames[self.height]
        self.height += 1
        frame.kind = kind
        frame.parts = parts
        frame.index = 0
        frame.depth = depth
        frame.operator = None
        return frame

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def begin(
        self, term: Any, priority: cython.int, depth: cython.Py_ssize_t, operand: cython.bint
    ) -> cython.int:
        """Write a term up to its first part, and leave frames for the rest."""
        if 0 < self.max_depth < depth:
            self.out.token("...")
            return 0
        if self.portray is not None and type(term) is not Var:
            text = self.portray(term)
            if text is not None:
                self.out.verbatim(text)
                return 0
        if type(term) is str:
            if operand and self.operators.is_operator(term):
                self.out.token("(")
                self.atom(term)
                self.out.mark(")")
            else:
                self.atom(term)
        elif type(term) is Term:
            self.begin_compound(term, priority, depth)
        elif type(term) is int and _LEAST_WORD < term < _GREATEST_WORD:
            self.out.integer(term)
        elif isinstance(term, list):
            self.begin_list(term, depth)
        elif type(term) is Var:
            variable: Var = term
            names = self.variable_names
            self.out.token(variable.name if names is None else names.get(variable, variable.name))
        elif isinstance(term, _STRING):
            if self.quoted:
                self.out.quoted(str(term), self.string_quote, self.escapes)
            else:
                self.out.verbatim(str(term))
        elif isinstance(term, float):
            if self.float_format is not None:
                self.out.token(self.float_format(term))
            elif not self.out.short_float(term):
                self.out.token(_format_float(term))
        elif isinstance(term, str):
            self.atom(str.__str__(term))
        else:
            self.out.token(_other_text(term))
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def begin_list(self, items: Any, depth: cython.Py_ssize_t) -> cython.int:
        if not items:
            self.out.token("[]")
        elif self.dotlists or self.no_lists:
            cells: Any = []
            for item in reversed(items):
                cells = compound(_LIST, (item, cells))
            self.begin_compound(cells, ARGUMENT_PRIORITY, depth)
        else:
            self.out.token("[")
            self.push(ELEMENTS, items, depth + 1)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def begin_compound(
        self, term: Term, priority: cython.int, depth: cython.Py_ssize_t
    ) -> cython.int:
        name: str = term.name
        arity: cython.Py_ssize_t = len(term.args)
        operator: Operator | None = None
        if arity == 1:
            if self.numbervars and name == "$VAR":
                text = variable_name(term.args[0])
                if text is not None:
                    self.out.token(text)
                    return 0
            if self.brace_terms and name == "{}":
                self.out.token("{")
                self.push(CLOSING, "}", depth)
                self.push(OPERATOR, term.args, depth + 1)
                return 0
            if not self.ignore_ops:
                operator = self.operators.find(name, PREFIX) or self.operators.find(name, POSTFIX)
        elif arity == 2:
            if self.dotlists and name == _LIST:
                self.out.token(".")
                self.out.mark("(")
                self.push(ARGUMENTS, term.args, depth + 1)
                return 0
            if name == _LIST and not self.no_lists:
                self.out.token("[")
                self.push(CELLS, term, depth + 1)
                return 0
            # As an operator the dot is dict syntax, which does not read back.
            if not self.ignore_ops and name != ".":
                operator = self.operators.find(name, INFIX)
        if operator is None:
            self.atom(name)
            self.out.mark("(")
            self.push(ARGUMENTS, term.args, depth + 1)
            return 0
        if operator.priority > priority:
            self.out.token("(")
            self.push(CLOSING, ")", depth)
        self.push(OPERATOR, term.args, depth + 1).operator = operator
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def run(self) -> cython.int:
        frame: _Frame
        index: cython.Py_ssize_t
        while self.height:
            frame = self.frames[self.height - 1]
            index = frame.index
            frame.index += 1
            if frame.kind == ARGUMENTS:
                self.next_argument(frame, index)
            elif frame.kind == ELEMENTS or frame.kind == CELLS:
                self.next_element(frame, index)
            elif frame.kind == OPERATOR:
                self.next_operand(frame, index)
            else:
                self.close(frame.parts)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def close(self, bracket: cython.Py_UCS4) -> cython.int:
        self.height -= 1
        self.out.mark(bracket)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def next_argument(self, frame: _Frame, index: cython.Py_ssize_t) -> cython.int:
        arguments: tuple[Any, ...] = frame.parts
        height: cython.Py_ssize_t = self.height
        while index < len(arguments):
            if index:
                self.separator(",")
            self.begin(arguments[index], ARGUMENT_PRIORITY, frame.depth, False)
            frame.index = index = index + 1
            if self.height > height:
                return 0
        return self.close(")")

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def next_element(self, frame: _Frame, index: cython.Py_ssize_t) -> cython.int:
        """The parts are a list, or else what remains of a chain of cells."""
        rest = frame.parts
        depth: cython.Py_ssize_t = frame.depth + index
        if frame.kind == CELLS and isinstance(rest, list):
            frame.kind, frame.parts = ELEMENTS, [None] * index + rest
            frame.index = index
        elif frame.kind == ELEMENTS and index == len(rest):
            self.close("]")
        elif index and 0 < self.max_depth < depth:
            self.out.verbatim("|...")
            self.close("]")
        elif frame.kind == ELEMENTS or is_compound(rest, _LIST, 2):
            if frame.kind == ELEMENTS:
                element = rest[index]
            else:
                element, frame.parts = cython.cast(Term, rest).args
            if index:
                self.separator(",")
            self.begin(element, ARGUMENT_PRIORITY, depth, False)
        else:
            self.out.mark("|")
            frame.kind, frame.parts = CLOSING, "]"
            self.begin(rest, ARGUMENT_PRIORITY, depth, False)
        return 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    @cython.boundscheck(False)
    @cython.wraparound(False)
    def next_operand(self, frame: _Frame, index: cython.Py_ssize_t) -> cython.int:
        """Without an operator, the one operand is what stands between braces."""
        operator: Operator | None = frame.operator
        operands: tuple[Any, ...] = frame.parts
        if operator is not None and operator.fixity != PREFIX and index == 0:
            self.begin(operands[0], operator.left, frame.depth, True)
            return 0
        self.height -= 1
        if operator is None:
            self.begin(operands[0], MAX_PRIORITY, frame.depth, False)
            return 0
        name: str = operator.name
        if operator.fixity == POSTFIX:
            self.atom(name)
            return 0
        if operator.fixity == PREFIX:
            self.atom(name)
            self.out.after = MINUS_SIGN if name == "-" else PREFIX_OPERATOR
        elif name == ",":
            self.separator(",")
        elif name == "|":
            self.separator("|")
        elif self.atom(name) and not _is_wide(name):
            self.out.mark(" ")
        self.begin(operands[index], operator.right, frame.depth, True)
        return 0


def _other_text(value: Any) -> str:
    if type(value) is int:
        return format_number(value)
    from numbers import Rational

    if hasattr(type(value), "__prolog_text__"):
        return str(value.__prolog_text__())
    if isinstance(value, Rational) and not isinstance(value, bool):
        return format_number(value)
    return f"<{type(value).__name__}>({id(value):#x})"


_SPARE = cython.declare(list, [])  # writers that are not in use


@cython.cfunc
def _new_writer(
    operators: Operators, quoted: cython.bint, numbervars: cython.bint, preceding: str
) -> _Writer:
    """A writer with the default of every other option."""
    writer: _Writer
    if _SPARE:
        writer = _SPARE.pop()
    else:
        writer = _Writer.__new__(_Writer)
        writer.frames, writer.out = [], Speller()
    writer.operators, writer.quoted, writer.numbervars = operators, quoted, numbervars
    writer.ignore_ops = writer.dotlists = writer.no_lists = False
    writer.quote_non_ascii = writer.spaced = False
    writer.brace_terms, writer.escapes, writer.string_quote = True, HEXADECIMAL_ESCAPES, '"'
    writer.portray = writer.variable_names = writer.float_format = None
    writer.max_depth = writer.height = 0
    writer.out.begin(preceding)
    return writer


@cython.cfunc
def _finish(writer: _Writer) -> str:
    """The writer's text. It is kept for the next term if it holds little, and nothing of this."""
    text: str = writer.out.text()
    if len(text) < KEPT_TEXT and writer.portray is None and writer.float_format is None:
        frame: _Frame
        for frame in writer.frames:
            frame.parts = None
        writer.operators, writer.variable_names = _STANDARD, None
        _SPARE.append(writer)
    return text


@cython.ccall
def written(term: object, operators: Operators, quoted: cython.bint) -> str:
    """What `write/1` or `writeq/1` prints, without the cost of `write_term`'s keywords."""
    writer: _Writer = _new_writer(operators, quoted, True, "")
    writer.begin(term, MAX_PRIORITY, 1, False)
    writer.run()
    return _finish(writer)


@cython.ccall
def canonical(term: object, variable_names: dict[Var, str] | None) -> str:
    """What `write_canonical/1` prints."""
    writer: _Writer = _new_writer(_STANDARD, True, False, "")
    writer.ignore_ops = writer.quote_non_ascii = True
    writer.brace_terms, writer.variable_names = False, variable_names
    writer.begin(term, MAX_PRIORITY, 1, False)
    writer.run()
    return _finish(writer)


def write_term(
    term: object,
    operators: Operators = STANDARD,
    *,
    quoted: bool = False,
    ignore_ops: bool = False,
    numbervars: bool = False,
    max_depth: int = 0,
    priority: int = MAX_PRIORITY,
    spacing: str = "standard",
    brace_terms: bool = True,
    dotlists: bool = False,
    no_lists: bool = False,
    character_escapes: bool = True,
    character_escapes_unicode: bool = False,
    quote_non_ascii: bool = False,
    back_quotes: str = "codes",
    fullstop: bool = False,
    nl: bool = False,
    variable_names: dict[Var, str] | None = None,
    preceding: str = "",
    float_format: Callable[[float], str] | None = None,
    portray: Callable[[Any], str | None] | None = None,
) -> str:
    """The text of a term. The options are those of `write_term/2`, and:

    - `variable_names` renames variables, which otherwise print their own names;
    - `preceding` is text already written, which the first token must not fuse with;
    - `float_format` gives the text of each float;
    - `portray` is offered each subterm but a variable, and gives its text or None.
    """
    writer: _Writer = _new_writer(operators, quoted, numbervars, preceding)
    writer.ignore_ops = ignore_ops
    writer.brace_terms = brace_terms
    writer.dotlists = dotlists
    writer.no_lists = no_lists
    writer.escapes = UNICODE_ESCAPES if character_escapes_unicode else HEXADECIMAL_ESCAPES
    if not character_escapes:
        writer.escapes = UNESCAPED
    writer.quote_non_ascii = quote_non_ascii
    writer.string_quote = "`" if back_quotes == "string" else '"'
    writer.max_depth = min(max_depth, 1 << 62)
    writer.spaced = spacing == "next_argument"
    writer.portray = portray
    writer.variable_names = variable_names
    writer.float_format = float_format
    writer.begin(term, priority, 1, False)
    writer.run()
    if fullstop:
        writer.out.token(".")
    if fullstop or nl:
        writer.out.mark("\n" if nl else " ")
    return _finish(writer)
