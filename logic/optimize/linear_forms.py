"""From terms to the rows of a sparse matrix."""

from array import array
from math import isfinite
from numbers import Real
from typing import Any, Final

import cython

from logic.engine.signals import let_others_run
from logic.optimize.statement import ProgramError, Statement, as_float, is_operation, summands
from logic.syntax.terms import Term, Var

PATIENCE: Final = 1 << 14  # subterms between two chances for Ctrl-C
CANCELLED = 1e-14  # a sum this much smaller than its parts is rounding error


@cython.final
@cython.cclass
class LinearForms:
    """Compressed rows: `starts` indexes `columns` and `weights`. Each row has a constant too."""

    starts: Any
    columns: Any
    weights: Any
    constants: Any
    _statement: Any
    _unknowns: dict[Any, Any]
    _terms: list[Any]
    _factors: list[Any]
    _row: dict[Any, Any]
    _constant: cython.double
    _seen: cython.longlong

    def __init__(self, statement: Statement) -> None:
        self._statement, self._unknowns = statement, statement.unknowns
        self.starts, self.columns = array("i", [0]), array("i")
        self.weights, self.constants = array("d"), array("d")
        self._terms, self._factors, self._row, self._seen = [], [], {}, 0

    def add_row(self, left: Any, right: Any) -> None:
        """Add the row for Left - Right."""
        self._row.clear()
        self._constant = 0
        self._defer(right, -1)
        self._defer(left, 1)
        while self._terms:
            self._add(self._terms.pop(), self._factors.pop())
        if self._constant != self._constant:
            raise ProgramError("number", Term("-", left, right), "this has no value")
        self.columns.fromlist(list(self._row))
        self.weights.fromlist(list(self._row.values()))
        self.starts.append(len(self.columns))
        self.constants.append(self._constant)

    @cython.cfunc
    def _defer(self, term: Any, factor: cython.double) -> cython.void:
        self._terms.append(term)
        self._factors.append(factor)

    @cython.cfunc
    def _add(self, term: Any, factor: cython.double) -> cython.void:
        self._seen += 1
        if self._seen % PATIENCE == 0:
            let_others_run()
        if type(term) is Var:
            self._add_unknown(term, factor)
        elif type(term) is Term:
            self._add_compound(term, factor)
        elif type(term) is str and not is_operation(term):
            self._add_unknown(term, factor)
        else:
            value = self._value(term)
            if value is None:
                self._statement.column(term)
            self._constant += factor * value

    @cython.cfunc
    def _add_compound(self, term: Term, factor: cython.double) -> cython.void:
        name, parts = term.name, term.args
        if len(parts) == 2 and name == "*":
            self._add_product(term, factor)
        elif 1 <= len(parts) <= 2 and (name == "+" or name == "-"):
            self._defer(parts[-1], factor if name == "+" else -factor)
            if len(parts) == 2:
                self._defer(parts[0], factor)
        elif not is_operation(term):
            self._add_unknown(term, factor)
        elif (items := summands(term)) is not None:
            for item in reversed(items):
                self._defer(item, factor)
        elif name == "/" and (divisor := self._value(parts[1])) is not None:
            if divisor == 0:
                raise ProgramError("evaluable", term, "this divides by zero")
            self._defer(parts[0], factor / divisor)
        elif (value := self._value(term)) is not None:
            self._constant += factor * value
        else:
            raise _not_linear(term)

    @cython.cfunc
    def _add_product(self, term: Term, factor: cython.double) -> cython.void:
        scale, other = term.args
        if type(other) is int or type(other) is float:
            scale, other = other, scale
        value = self._value(scale)
        if value is None:
            value, other = self._value(other), scale
        if value is None:
            raise _not_linear(term)
        if not isfinite(value):
            raise ProgramError("number", term, "a coefficient must be finite")
        self._defer(other, factor * value)

    @cython.cfunc
    def _add_unknown(self, unknown: Any, factor: cython.double) -> cython.void:
        column = self._unknowns.get(unknown)
        if column is None:
            column = self._statement.column(unknown)
        known = self._row.get(column)
        total: cython.double = factor
        if known is not None:
            total += known
            if abs(total) < CANCELLED * abs(factor):
                total = 0
        self._row[column] = total

    @cython.cfunc
    def _value(self, term: Any) -> Any:
        """The term's value, or None if it has a variable."""
        if type(term) is float and term == term:
            return term
        if type(term) is Var:
            return None
        if type(term) is int or (type(term) is not Term and isinstance(term, Real)):
            return as_float(term)
        pending = [term]
        while pending:
            part = pending.pop()
            if type(part) is Term and is_operation(part):
                pending += part.args if summands(part) is None else part.args[0]
            elif not (is_operation(part) or isinstance(part, Real)):
                return None
        return self._statement.evaluate(_without_sums(term))


def _without_sums(term: Any) -> Any:
    """A `sum(List)` as is/2 can take it."""
    items = summands(term) if type(term) is Term else None
    if items is None:
        return term
    total: Any = 0
    for item in items:
        total = Term("+", total, item)
    return total


def _not_linear(term: Term) -> ProgramError:
    return ProgramError("linear_term", term, "this is not linear")
