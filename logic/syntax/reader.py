"""Reads terms by operator precedence, on explicit stacks.

Finished terms wait in `_operands`, and operators that lack their right operand in `_pending`.
Each open bracket has a `_Bracket` that remembers the height of both, so what lies above is its
own: the arguments so far, then the operands of the argument being read. The reader is always
either before an operand or after one, and that settles what a name means. A prefix operator that
turns out to have no operand becomes an atom, and an infix operator a postfix one.
"""

from typing import Any, Final

import cython

from logic.syntax.errors import ReadError
from logic.syntax.operators import (
    INFIX,
    MAX_PRIORITY,
    POSTFIX,
    PREFIX,
    STANDARD,
    Operator,
    Operators,
)
from logic.syntax.scanner import (
    CODES,
    END,
    END_OF_TEXT,
    NAME,
    NUMBER,
    PUNCTUATION,
    QUOTED,
    STRING,
    VARIABLE,
    Scanner,
)
from logic.syntax.spelling import is_bare
from logic.syntax.terms import String, Term, Var, compound, prepend

__all__ = ["END_OF_FILE", "ReadError", "Reader", "parse_number", "read_term"]

END_OF_FILE = object()

# What a bracket holds.
CLAUSE: Final = 0
ARGUMENTS: Final = 1
ELEMENTS: Final = 2
TAIL: Final = 3
PARENTHESES: Final = 4
BRACES: Final = 5

_EXPECTED = (
    "expected an operator, or a full stop to end the clause",
    "expected ',' or ')' after an argument",
    "expected ',', '|' or ']' after a list element",
    "expected ']' after the tail of a list",
    "expected an operator or ')'",
    "expected an operator or '}'",
)


@cython.final
@cython.no_gc
@cython.freelist(16)
@cython.cclass
class _Bracket:
    kind: cython.int
    name: str
    operands: cython.Py_ssize_t
    pending: cython.Py_ssize_t


@cython.final
@cython.cclass
class Reader:
    """Reads the clauses of a text one by one. Operators and flags may change between clauses.

    `double_quotes` and `back_quotes` are "codes", "chars", "atom" or "string". With `var_prefix`
    only names that start with an underscore are variables. With `optional_stop` the end of the
    text can stand for the last full stop. `start` is the offset of the clause last read.
    """

    operators: Operators
    double_quotes: str
    back_quotes: str
    var_prefix: cython.bint
    optional_stop: cython.bint
    variables: dict[str, Var]
    start: cython.Py_ssize_t
    _repeated: list[str]
    _scanner: Scanner
    _operands: list[Any]
    _pending: list[Operator]
    _pending_offsets: list[int]
    _brackets: list[Any]
    _bracket: _Bracket
    _after_operand: cython.bint
    _priority: cython.int  # of the last operand
    _counted: cython.Py_ssize_t  # lines are counted up to this offset
    _line: cython.Py_ssize_t
    _line_start: cython.Py_ssize_t

    def __init__(
        self,
        text: Any,
        operators: Operators = STANDARD,
        double_quotes: str = "string",
        back_quotes: str = "codes",
    ) -> None:
        self.operators = operators
        self.double_quotes = double_quotes
        self.back_quotes = back_quotes
        self.var_prefix = self.optional_stop = False
        self.variables = {}
        self._repeated = []
        self._scanner = Scanner(str(text))
        self._operands = []
        self._pending = []
        self._pending_offsets = []
        self._brackets = []
        self.start = self._counted = self._line_start = 0
        self._line = 1

    @property
    def position(self) -> int:
        """The offset after the last clause, where the next is looked for. It can be set."""
        return self._scanner.end

    @position.setter
    def position(self, offset: int) -> None:
        self._scanner.end = min(max(offset, 0), len(self._scanner.text))

    @property
    def line(self) -> int:
        self._count_lines(self.start)
        return self._line

    @property
    def column(self) -> int:
        self._count_lines(self.start)
        return self.start - self._line_start + 1

    @property
    def unrepeated(self) -> list[str]:
        """The names of the variables that occur once in the last clause."""
        if not self.variables:
            return []
        repeated = set(self._repeated)
        return [name for name in self.variables if name not in repeated]

    @property
    def singletons(self) -> list[str]:
        """Those of `unrepeated` that deserve a warning."""
        return [name for name in self.unrepeated if not name.startswith("_")]

    @cython.ccall
    def read(self) -> Any:
        """The next clause, or `END_OF_FILE`. After a `ReadError` the faulty clause is skipped."""
        resume: cython.Py_ssize_t = self._scanner.end
        self.variables = {}
        if self._repeated:
            self._repeated = []
        try:
            return self._clause()
        except ReadError as error:
            self._operands, self._brackets = [], []
            self._pending, self._pending_offsets = [], []
            raise self._located(self._scanner.skip_clause(resume) or error) from None

    @cython.cfunc
    def _count_lines(self, offset: cython.Py_ssize_t) -> cython.void:
        if offset < self._counted:
            self._counted = self._line_start = 0
            self._line = 1
        index: cython.Py_ssize_t
        for index in range(self._counted, offset):
            if self._scanner.at(index) == "\n":
                self._line += 1
                self._line_start = index + 1
        self._counted = offset

    @cython.cfunc
    def _located(self, error: Any) -> Any:
        self._count_lines(error.offset)
        error.text = self._scanner.text
        error.line = self._line
        error.column = error.offset - self._line_start + 1
        return error

    @cython.cfunc
    def _fault(self, reason: object, message: str) -> Any:
        return ReadError(reason, message, self._scanner.start)

    @cython.cfunc
    def _clause(self) -> Any:
        scanner: Scanner = self._scanner
        kind: cython.int = scanner.advance()
        self.start = scanner.start
        if kind == END_OF_TEXT:
            return END_OF_FILE
        self._open(CLAUSE, "")
        last: cython.Py_ssize_t = 0
        while kind != END and kind != END_OF_TEXT:
            if kind == PUNCTUATION:
                self._punctuation(scanner.at(scanner.start))
            elif kind in (NAME, QUOTED):
                self._name(scanner.value, kind == QUOTED)
            elif kind == VARIABLE:
                self._variable(scanner.value)
            elif kind == NUMBER:
                self._operand(scanner.value)
            elif kind in (STRING, CODES):
                form = self.double_quotes if kind == STRING else self.back_quotes
                self._operand(_text_as(form, scanner.value))
            last = scanner.end
            kind = scanner.advance()
        if kind == END_OF_TEXT and not self.optional_stop:
            raise ReadError("end_of_file", "the last clause lacks its full stop", last)
        if self._after_operand and self._bracket.kind != CLAUSE:
            raise self._fault("operator_expected", _EXPECTED[self._bracket.kind])
        if self._bracket.kind != CLAUSE or self._is_empty():
            raise self._fault("end_of_clause", "expected a term before the end of the clause")
        self._finish(".")
        self._brackets.pop()
        return self._operands.pop()

    @cython.cfunc
    def _is_empty(self) -> cython.bint:
        """Whether nothing has been read since the last bracket or separator."""
        return not self._after_operand and len(self._pending) == self._bracket.pending

    @cython.cfunc
    def _refuse_second_operand(self) -> cython.void:
        if not self._after_operand:
            return
        scanner: Scanner = self._scanner
        message = _EXPECTED[self._bracket.kind]
        if scanner.at(scanner.start) == "(" and self._priority == 0:
            if type(self._operands[-1]) is Var:
                message = "a variable cannot take arguments; use call/N or =.."
            elif type(self._operands[-1]) is str:
                message += "; no space may stand between a name and its '('"
        raise self._fault("operator_expected", message)

    @cython.cfunc
    def _operand(self, term: object) -> cython.void:
        self._refuse_second_operand()
        self._operands.append(term)
        self._after_operand = True
        self._priority = 0

    @cython.cfunc
    def _refuse_dict(self) -> cython.void:
        if self._scanner.at(self._scanner.end) == "{":
            message = "dicts are not supported; if this is not one, put a space before '{'"
            raise self._fault("dicts_not_supported", message)

    @cython.cfunc
    def _variable(self, name: str) -> cython.void:
        if self.var_prefix and not name.startswith("_"):
            self._name(name, False)
            return
        self._refuse_dict()
        variable = self.variables.get(name)
        if variable is None:
            variable = Var(name)
            if name != "_":
                self.variables[name] = variable
        else:
            self._repeated.append(name)
        self._operand(variable)

    @cython.cfunc
    def _name(self, name: str, quoted: cython.bint) -> cython.void:
        scanner: Scanner = self._scanner
        following: cython.Py_UCS4 = scanner.at(scanner.end)
        if not self._after_operand:
            if following == "(":
                scanner.end += 1
                self._open(ARGUMENTS, name)
                return
            if "0" <= following <= "9" and name == "-" and not quoted:
                scanner.advance()
                self._operand(-scanner.value)
                return
            self._refuse_dict()
            if following in ",)" and self._is_empty() and self._bracket.kind == ARGUMENTS:
                self._operand(name)
                return
        # Quotes that an atom does not need keep it from being an operator.
        if (quoted and is_bare(name)) or not self._operator(name):
            self._operand(name)

    @cython.cfunc
    def _operator(self, name: str) -> cython.bint:
        """Take the name as an operator, if it can be one here."""
        operator: Operator | None
        if not self._after_operand:
            operator = self.operators.find(name, PREFIX)
            if operator is not None:
                self._push(operator)
                return True
            if self._is_empty():
                return False
        operator = self.operators.find(name, INFIX)
        if operator is not None and self._take_left_operand(operator):
            if name == ".":
                message = "dicts are not supported; to end a clause, put a space after the '.'"
                raise self._fault("dicts_not_supported", message)
            self._push(operator)
            return True
        operator = self.operators.find(name, POSTFIX)
        if operator is not None and self._take_left_operand(operator):
            self._apply_postfix(operator)
            return True
        return False

    @cython.cfunc
    def _push(self, operator: Operator) -> cython.void:
        self._pending.append(operator)
        self._pending_offsets.append(self._scanner.start)
        self._after_operand = False

    @cython.cfunc
    def _apply_postfix(self, operator: Operator) -> cython.void:
        self._operands[-1] = compound(operator.name, (self._operands[-1],))
        self._priority = operator.priority
        self._after_operand = True

    @cython.cfunc
    def _take_left_operand(self, operator: Operator) -> cython.bint:
        if not self._reduce(operator.left):
            return False
        if self._priority > operator.left:
            raise _clash(operator, self._scanner.start)
        return True

    @cython.cfunc
    def _reduce(self, limit: cython.int) -> cython.bint:
        """Apply the pending operators of priority up to `limit`; tell if an operand results."""
        operator: Operator
        if not self._after_operand and not self._reinterpret(limit):
            return False
        while len(self._pending) > self._bracket.pending:
            operator = self._pending[-1]
            if operator.priority > limit:
                break
            self._pending.pop()
            offset = self._pending_offsets.pop()
            if self._priority > operator.right:
                raise _clash(operator, offset)
            right = self._operands.pop()
            arguments = (right,) if operator.fixity == PREFIX else (self._operands.pop(), right)
            self._operands.append(compound(operator.name, arguments))
            self._priority = operator.priority
        return True

    @cython.cfunc
    def _reinterpret(self, limit: cython.int) -> cython.bint:
        """Make an operand of the last operator, which has nothing to its right."""
        if self._is_empty():
            return False
        operator: Operator = self._pending[-1]
        if operator.priority >= limit:
            return False
        if operator.fixity == PREFIX:
            self._operand(operator.name)
        else:
            postfix: Operator | None = self.operators.find(operator.name, POSTFIX)
            if postfix is None:
                return False
            self._apply_postfix(postfix)
        self._pending.pop()
        self._pending_offsets.pop()
        return True

    @cython.cfunc
    def _finish(self, mark: cython.Py_UCS4) -> cython.void:
        """Reduce the current argument, which ends at `mark`, to one operand."""
        if self._reduce(MAX_PRIORITY + 1):
            return
        if self._is_empty():
            self._refuse(mark)
        operator: Operator = self._pending[-1]
        message = f"expected a term after '{operator.name}'"
        if operator.name in (",", ";") and len(self._pending) == self._bracket.pending + 1:
            raise self._fault(Term("punct", operator.name, mark), message)
        raise self._fault("operator_balance", message)

    @cython.cfunc
    def _refuse(self, mark: cython.Py_UCS4) -> cython.void:
        reason = "quoted_punctuation" if mark in ",|" else "cannot_start_term"
        if not self._after_operand:
            raise self._fault(reason, f"expected a term before '{mark}'")
        if self._bracket.kind == CLAUSE:
            raise self._fault(reason, f"this '{mark}' has no opening bracket")
        raise self._fault(reason, _EXPECTED[self._bracket.kind])

    @cython.cfunc
    def _open(self, kind: cython.int, name: str) -> cython.void:
        bracket: _Bracket = _Bracket.__new__(_Bracket)
        bracket.kind = kind
        bracket.name = name
        bracket.operands = len(self._operands)
        bracket.pending = len(self._pending)
        self._brackets.append(bracket)
        self._bracket = bracket
        self._after_operand = False

    @cython.cfunc
    def _punctuation(self, mark: cython.Py_UCS4) -> cython.void:
        kind: cython.int = self._bracket.kind
        if mark in "([{":
            self._refuse_second_operand()
            self._open(PARENTHESES if mark == "(" else ELEMENTS if mark == "[" else BRACES, "")
        elif mark in ",|":
            if kind in (ELEMENTS, TAIL) or (kind == ARGUMENTS and mark == ","):
                self._finish(mark)
                if kind == TAIL:
                    raise self._fault("list_rest", _EXPECTED[TAIL])
                self._after_operand = False
                if mark == "|":
                    self._bracket.kind = TAIL
            elif not (
                self._operator(",") if mark == "," else self._after_operand and self._operator("|")
            ):
                self._refuse(mark)
        elif (
            (mark == ")" and kind in (ARGUMENTS, PARENTHESES))
            or (mark == "]" and kind in (ELEMENTS, TAIL))
            or (mark == "}" and kind == BRACES)
        ):
            self._close(mark)
        else:
            self._refuse(mark)

    @cython.cfunc
    def _is_whole_tail(self) -> cython.bint:
        """Whether the list just closed is all that stands between a bar and a bracket."""
        if self._bracket.kind != TAIL or len(self._pending) > self._bracket.pending:
            return False
        offset: cython.Py_ssize_t = self._scanner.end
        while offset < len(self._scanner.text) and self._scanner.at(offset) in " \n\t\r":
            offset += 1
        return self._scanner.at(offset) == "]"

    @cython.cfunc
    def _close(self, mark: cython.Py_UCS4) -> cython.void:
        bracket: _Bracket = self._bracket
        hollow: cython.bint = self._is_empty() and len(self._operands) == bracket.operands
        if not hollow or bracket.kind == PARENTHESES:
            self._finish(mark)
        self._brackets.pop()
        self._bracket = self._brackets[-1]
        if mark == "]" and not hollow and self._is_whole_tail():
            # The elements of [a|[b|[c]]] stay on the stack, so as to be copied only once.
            self._bracket.kind = bracket.kind
            return
        self._after_operand = False
        items: list[Any] = self._operands[bracket.operands :]
        del self._operands[bracket.operands :]
        if bracket.kind == ARGUMENTS:
            self._operand(compound(bracket.name, tuple(items)))
        elif hollow and self._scanner.at(self._scanner.end) == "(":
            self._name("[]" if mark == "]" else "{}", False)
        elif bracket.kind == ELEMENTS:
            self._operand(items)
        elif bracket.kind == TAIL:
            tail = items.pop()
            self._operand(prepend(items, tail))
        elif bracket.kind == PARENTHESES:
            self._operand(items[0])
        else:
            self._operand("{}" if hollow else compound("{}", (items[0],)))


def _clash(operator: Operator, offset: int) -> ReadError:
    message = f"an operand of '{operator.name}' binds too loosely; put it in parentheses"
    return ReadError("operator_clash", message, offset)


@cython.cfunc
def _text_as(form: str, text: str) -> Any:
    if form == "string":
        return String(text)
    if form == "codes":
        return [ord(character) for character in text]
    return list(text) if form == "chars" else text


def read_term(
    text: Any,
    operators: Operators = STANDARD,
    double_quotes: str = "string",
    back_quotes: str = "codes",
) -> tuple[Any, dict[str, Var]]:
    """The one term in a text, whose full stop is optional, and its named variables."""
    reader: Reader = Reader(text, operators, double_quotes, back_quotes)
    reader.optional_stop = True
    term, variables = reader.read(), reader.variables
    if term is END_OF_FILE:
        raise reader._located(ReadError("end_of_file", "expected a term", reader.start))
    if reader.read() is not END_OF_FILE:
        message = "expected one term, but more follows the full stop"
        raise reader._located(ReadError("end_of_clause_expected", message, reader.start))
    return term, variables


def parse_number(text: Any) -> Any:
    """The number that the whole text spells, as in `atom_number/2`, or None."""
    scanner: Scanner = Scanner(str(text))
    sign: cython.Py_UCS4 = scanner.at(0)
    scanner.end = 1 if sign in "+-" else 0
    if scanner.at(scanner.end) not in "0123456789\u0660":
        return None
    try:
        scanner.advance()
    except ReadError:
        return None
    if scanner.end < len(scanner.text):
        return None
    return -scanner.value if sign == "-" else scanner.value
