"""Writes terms as SWI-Prolog does, on an explicit stack.

A space goes between two tokens only where they would otherwise read as something else. A term
with parts leaves a `_Frame` that says what comes after the part now being written.

An object that is not a term is written as `<class>(0x...)`, unless it has a method
`__prolog_text__()` that gives its text.
"""

from collections.abc import Callable
from typing import Any, Final

import cython

from logic.syntax import tokens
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
from logic.syntax.scanner import is_alphanumeric, is_symbol
from logic.syntax.terms import LIST_FUNCTOR, String, Term, Var, compound, is_compound

# What a frame has left to write.
ARGUMENTS: Final = 0
ELEMENTS: Final = 1
CELLS: Final = 2
OPERATOR: Final = 3
CLOSING: Final = 4

# What the last token was, if it bears on the next.
PLAIN: Final = 0
PREFIX_OPERATOR: Final = 1
MINUS_SIGN: Final = 2

# Python can be set to refuse to print larger integers, and is quadratic on them.
SHORT_BITS: Final = 2000

_ESCAPES = dict(zip("\a\b\t\n\v\f\r\\", (f"\\{letter}" for letter in "abtnvfr\\"), strict=True))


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
def _shape(character: cython.Py_UCS4) -> cython.Py_UCS4:
    if character < "\x80":
        return character
    return tokens.shape(character)


@cython.cfunc
def _is_wide(name: str) -> cython.bint:
    """Whether the atom reaches beyond Latin-1, which SWI-Prolog's writer treats apart."""
    return not name.isascii() and max(name) > "ÿ"


@cython.cfunc
def _is_bare(name: str) -> cython.bint:
    """Whether the atom reads back without quotes."""
    if not name:
        return False
    character: cython.Py_UCS4
    first: cython.Py_UCS4 = _shape(name[0])
    if "a" <= first <= "z" or first == "é":
        for character in name:  # noqa: SIM110 (a generator would not compile to a C loop)
            if not is_alphanumeric(_shape(character)):
                return False
        return True
    if is_symbol(first):
        for character in name:
            if not is_symbol(_shape(character)):
                return False
        return name != "." and not name.startswith("/*")
    return name in ("!", ";", "{}", "²", "³", "¹", "¼", "½", "¾", "\xad")


@cython.cfunc
def _enquote(text: str, quote: cython.Py_UCS4, unicode_escapes: cython.bint) -> str:
    character: cython.Py_UCS4
    for character in text:
        if character == quote or character == "\\" or not " " <= character <= "~":
            break
    else:
        return f"{quote}{text}{quote}"
    pieces: list[str] = [quote]
    for character in text:
        if character == quote:
            pieces.append(f"\\{quote}")
        elif character != "\\" and (" " <= character <= "~" or character.isprintable()):
            pieces.append(character)
        elif character in _ESCAPES:
            pieces.append(_ESCAPES[character])
        elif not unicode_escapes:
            pieces.append(f"\\x{ord(character):X}\\")
        elif character <= "\uffff":
            pieces.append(f"\\u{ord(character):04X}")
        else:
            pieces.append(f"\\U{ord(character):08X}")
    pieces.append(quote)
    return "".join(pieces)


@cython.ccall
def quote_atom(name: str) -> str:
    """The atom as `writeq/1` prints it."""
    return name if _is_bare(name) else _enquote(name, "'", False)


@cython.ccall
def variable_name(number: Any) -> str | None:
    """How `'$VAR'(number)` is written under `numbervars(true)`; None if as a compound."""
    if type(number) is int and abs(number).bit_length() < 64:
        if number < 0:
            return f"S_{-number}"
        return f"{chr(ord('A') + number % 26)}{number // 26 or ''}"
    if type(number) is str and number:
        first: cython.Py_UCS4 = _shape(number[0])
        if ("A" <= first <= "Z" or first in "_É") and _is_bare("a" + number):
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
    character_escapes: cython.bint
    unicode_escapes: cython.bint
    quote_non_ascii: cython.bint
    string_quote: cython.Py_UCS4
    max_depth: cython.Py_ssize_t
    comma: str
    portray: Any
    variable_names: dict[Var, str] | None
    float_format: Any
    pieces: list[str]
    frames: list[Any]
    last: cython.Py_UCS4  # the shape of the last character; a space if no token can fuse with it
    after: cython.int

    @cython.cfunc
    def token(self, text: str) -> cython.bint:
        """Write a token, after a space if it needs one. Tell whether it did."""
        if not text:
            return False
        first: cython.Py_UCS4 = _shape(text[0])
        last: cython.Py_UCS4 = self.last
        spaced: cython.bint
        if self.after != PLAIN and first in "({":
            spaced = True
        elif is_alphanumeric(first):
            spaced = is_alphanumeric(last) or (self.after == MINUS_SIGN and "0" <= first <= "9")
        elif is_symbol(first):
            spaced = is_symbol(last)
        else:
            spaced = (first == last and first in "'\"`") or (first == "'" and "0" <= last <= "9")
        if spaced:
            self.pieces.append(" ")
        self.pieces.append(text)
        self.last = _shape(text[len(text) - 1])
        self.after = PLAIN
        return spaced

    @cython.cfunc
    def mark(self, text: str) -> cython.void:
        """Write punctuation that never needs a space."""
        self.pieces.append(text)
        self.last = " "
        self.after = PLAIN

    @cython.cfunc
    def enquote(self, text: str, quote: cython.Py_UCS4) -> str:
        if self.character_escapes:
            return _enquote(text, quote, self.unicode_escapes)
        mark: str = quote
        return mark + text.replace("\\", "\\\\").replace(mark, mark * 2) + mark

    @cython.cfunc
    def atom(self, name: str) -> cython.bint:
        if not self.quoted or (_is_bare(name) and not (self.quote_non_ascii and _is_wide(name))):
            return self.token(name)
        return self.token(self.enquote(name, "'"))

    @cython.cfunc
    def string(self, text: str) -> cython.void:
        if self.quoted:
            self.token(self.enquote(text, self.string_quote))
        elif text:
            self.mark(text)
            self.last = _shape(text[len(text) - 1])

    @cython.cfunc
    def push(self, kind: cython.int, parts: object, depth: cython.Py_ssize_t) -> _Frame:
        frame: _Frame = _Frame.__new__(_Frame)
        frame.kind = kind
        frame.parts = parts
        frame.index = 0
        frame.depth = depth
        frame.operator = None
        self.frames.append(frame)
        return frame

    @cython.cfunc
    def begin(
        self, term: Any, priority: cython.int, depth: cython.Py_ssize_t, operand: cython.bint
    ) -> cython.void:
        """Write a term up to its first part, and leave frames for the rest."""
        if 0 < self.max_depth < depth:
            self.token("...")
            return
        if self.portray is not None and type(term) is not Var:
            text = self.portray(term)
            if text is not None:
                self.mark(text)
                return
        if type(term) is str:
            if operand and self.operators.is_operator(term):
                self.token("(")
                self.atom(term)
                self.mark(")")
            else:
                self.atom(term)
        elif type(term) is Term:
            self.begin_compound(term, priority, depth)
        elif type(term) is int:
            self.token(format_number(term))
        elif isinstance(term, list):
            self.begin_list(term, depth)
        elif type(term) is Var:
            variable: Var = term
            names = self.variable_names
            self.token(variable.name if names is None else names.get(variable, variable.name))
        elif isinstance(term, String):
            self.string(str(term))
        elif isinstance(term, float):
            self.token(self.float_format(term) if self.float_format else _format_float(term))
        elif isinstance(term, str):
            self.atom(str.__str__(term))
        else:
            self.token(_other_text(term))

    @cython.cfunc
    def begin_list(self, items: Any, depth: cython.Py_ssize_t) -> cython.void:
        if not items:
            self.token("[]")
        elif self.dotlists or self.no_lists:
            cells: Any = []
            for item in reversed(items):
                cells = compound(LIST_FUNCTOR, (item, cells))
            self.begin_compound(cells, ARGUMENT_PRIORITY, depth)
        else:
            self.token("[")
            self.push(ELEMENTS, items, depth + 1)

    @cython.cfunc
    def begin_compound(
        self, term: Term, priority: cython.int, depth: cython.Py_ssize_t
    ) -> cython.void:
        name: str = term.name
        arity: cython.Py_ssize_t = len(term.args)
        operator: Operator | None = None
        if arity == 1:
            if self.numbervars and name == "$VAR":
                text = variable_name(term.args[0])
                if text is not None:
                    self.token(text)
                    return
            if self.brace_terms and name == "{}":
                self.token("{")
                self.push(CLOSING, "}", depth)
                self.push(OPERATOR, term.args, depth + 1)
                return
            if not self.ignore_ops:
                operator = self.operators.find(name, PREFIX) or self.operators.find(name, POSTFIX)
        elif arity == 2:
            if name == LIST_FUNCTOR and self.dotlists:
                self.token(".")
                self.mark("(")
                self.push(ARGUMENTS, term.args, depth + 1)
                return
            if name == LIST_FUNCTOR and not self.no_lists:
                self.token("[")
                self.push(CELLS, term, depth + 1)
                return
            # As an operator the dot is dict syntax, which does not read back.
            if not self.ignore_ops and name != ".":
                operator = self.operators.find(name, INFIX)
        if operator is None:
            self.atom(name)
            self.mark("(")
            self.push(ARGUMENTS, term.args, depth + 1)
            return
        if operator.priority > priority:
            self.token("(")
            self.push(CLOSING, ")", depth)
        self.push(OPERATOR, term.args, depth + 1).operator = operator

    @cython.cfunc
    def run(self) -> cython.void:
        frame: _Frame
        index: cython.Py_ssize_t
        while self.frames:
            frame = self.frames[len(self.frames) - 1]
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

    @cython.cfunc
    def close(self, bracket: str) -> cython.void:
        self.frames.pop()
        self.mark(bracket)

    @cython.cfunc
    def next_argument(self, frame: _Frame, index: cython.Py_ssize_t) -> cython.void:
        arguments: tuple[Any, ...] = frame.parts
        if index == len(arguments):
            self.close(")")
            return
        if index:
            self.mark(self.comma)
        self.begin(arguments[index], ARGUMENT_PRIORITY, frame.depth, False)

    @cython.cfunc
    def next_element(self, frame: _Frame, index: cython.Py_ssize_t) -> cython.void:
        """The parts are a list, or else what remains of a chain of cells."""
        rest = frame.parts
        depth: cython.Py_ssize_t = frame.depth + index
        if frame.kind == CELLS and isinstance(rest, list):
            frame.kind, frame.parts = ELEMENTS, [None] * index + rest
            frame.index = index
        elif frame.kind == ELEMENTS and index == len(rest):
            self.close("]")
        elif index and 0 < self.max_depth < depth:
            self.close("|...]")
        elif frame.kind == ELEMENTS or is_compound(rest, LIST_FUNCTOR, 2):
            if frame.kind == ELEMENTS:
                element = rest[index]
            else:
                element, frame.parts = rest.args
            if index:
                self.mark(self.comma)
            self.begin(element, ARGUMENT_PRIORITY, depth, False)
        else:
            self.mark("|")
            frame.kind, frame.parts = CLOSING, "]"
            self.begin(rest, ARGUMENT_PRIORITY, depth, False)

    @cython.cfunc
    def next_operand(self, frame: _Frame, index: cython.Py_ssize_t) -> cython.void:
        """Without an operator, the one operand is what stands between braces."""
        operator: Operator | None = frame.operator
        operands: tuple[Any, ...] = frame.parts
        if operator is not None and operator.fixity != PREFIX and index == 0:
            self.begin(operands[0], operator.left, frame.depth, True)
            return
        self.frames.pop()
        if operator is None:
            self.begin(operands[0], MAX_PRIORITY, frame.depth, False)
            return
        name: str = operator.name
        if operator.fixity == POSTFIX:
            self.atom(name)
            return
        if operator.fixity == PREFIX:
            self.atom(name)
            self.after = MINUS_SIGN if name == "-" else PREFIX_OPERATOR
        elif name == ",":
            self.mark(self.comma)
        elif name == "|":
            self.mark(self.comma.replace(",", "|"))
        elif self.atom(name) and not _is_wide(name):
            self.mark(" ")
        self.begin(operands[index], operator.right, frame.depth, True)


def _other_text(value: Any) -> str:
    from numbers import Rational

    if hasattr(type(value), "__prolog_text__"):
        return str(value.__prolog_text__())
    if isinstance(value, Rational) and not isinstance(value, bool):
        return format_number(value)
    return f"<{type(value).__name__}>({id(value):#x})"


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
    writer: _Writer = _Writer.__new__(_Writer)
    writer.operators = operators
    writer.quoted = quoted
    writer.ignore_ops = ignore_ops
    writer.numbervars = numbervars
    writer.brace_terms = brace_terms
    writer.dotlists = dotlists
    writer.no_lists = no_lists
    writer.character_escapes = character_escapes
    writer.unicode_escapes = character_escapes_unicode
    writer.quote_non_ascii = quote_non_ascii
    writer.string_quote = "`" if back_quotes == "string" else '"'
    writer.max_depth = min(max_depth, 1 << 62)
    writer.comma = ", " if spacing == "next_argument" else ","
    writer.portray = portray
    writer.variable_names = variable_names
    writer.float_format = float_format
    writer.pieces = []
    writer.frames = []
    writer.last = _shape(preceding[-1]) if preceding else " "
    writer.after = PREFIX_OPERATOR if writer.last not in " \t\n(" else PLAIN
    writer.begin(term, priority, 1, False)
    writer.run()
    if fullstop:
        writer.token(".")
    if fullstop or nl:
        writer.mark("\n" if nl else " ")
    return "".join(writer.pieces)
