"""Smooth terms as functions of a point, with exact gradients by reverse accumulation."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

from logic.optimize.statement import ProgramError, Statement, as_float, is_operation, summands
from logic.syntax.terms import Term

# A function, and its derivative by each argument given the arguments and then the value.
Rule = tuple[Callable[..., float], tuple[Callable[..., float], ...]]

POWER: Rule = (
    math.pow,
    (lambda x, y, _: y * math.pow(x, y - 1) if y else 0, lambda x, _, v: v and v * math.log(x)),
)
ANGLE: Rule = (
    math.atan2,
    (lambda y, x, _: x / (x * x + y * y), lambda y, x, _: -y / (x * x + y * y)),
)
RULES: dict[tuple[str, int], Rule] = {
    ("+", 2): (lambda x, y: x + y, (lambda *_: 1, lambda *_: 1)),
    ("-", 2): (lambda x, y: x - y, (lambda *_: 1, lambda *_: -1)),
    ("*", 2): (lambda x, y: x * y, (lambda x, y, _: y, lambda x, *_: x)),
    ("/", 2): (lambda x, y: x / y, (lambda x, y, _: 1 / y, lambda x, y, v: -v / y)),
    ("^", 2): POWER,
    ("**", 2): POWER,
    ("atan", 2): ANGLE,
    ("atan2", 2): ANGLE,
    ("log", 2): (
        lambda base, x: math.log(x, base),
        (lambda b, _, v: -v / (b * math.log(b)), lambda b, x, _: 1 / (x * math.log(b))),
    ),
    ("+", 1): (lambda x: x, (lambda *_: 1,)),
    ("-", 1): (lambda x: -x, (lambda *_: -1,)),
    ("float", 1): (lambda x: x, (lambda *_: 1,)),
    ("sqrt", 1): (math.sqrt, (lambda _, v: 0.5 / v,)),
    ("exp", 1): (math.exp, (lambda _, v: v,)),
    ("log", 1): (math.log, (lambda x, _: 1 / x,)),
    ("log2", 1): (math.log2, (lambda x, _: 1 / (x * math.log(2)),)),
    ("log10", 1): (math.log10, (lambda x, _: 1 / (x * math.log(10)),)),
    ("sin", 1): (math.sin, (lambda x, _: math.cos(x),)),
    ("cos", 1): (math.cos, (lambda x, _: -math.sin(x),)),
    ("tan", 1): (math.tan, (lambda _, v: 1 + v * v,)),
    ("asin", 1): (math.asin, (lambda x, _: 1 / math.sqrt(1 - x * x),)),
    ("acos", 1): (math.acos, (lambda x, _: -1 / math.sqrt(1 - x * x),)),
    ("atan", 1): (math.atan, (lambda x, _: 1 / (1 + x * x),)),
    ("sinh", 1): (math.sinh, (lambda x, _: math.cosh(x),)),
    ("cosh", 1): (math.cosh, (lambda x, _: math.sinh(x),)),
    ("tanh", 1): (math.tanh, (lambda _, v: 1 - v * v,)),
    ("asinh", 1): (math.asinh, (lambda x, _: 1 / math.sqrt(x * x + 1),)),
    ("acosh", 1): (math.acosh, (lambda x, _: 1 / math.sqrt(x * x - 1),)),
    ("atanh", 1): (math.atanh, (lambda x, _: 1 / (1 - x * x),)),
    ("erf", 1): (math.erf, (lambda x, _: 2 / math.sqrt(math.pi) * math.exp(-x * x),)),
}
STEEP = 1e8  # stands for the slope where there is none, as that of sqrt at 0


class Tape:
    """A term as a list of operations on numbered slots. A shared subterm is computed once."""

    def __init__(self, statement: Statement, term: Any) -> None:
        self._slots: list[float] = []
        self._inputs: dict[int, int] = {}  # the slot of each column
        self._operations: list[tuple[int, Rule, list[int]]] = []
        self._varying: set[int] = set()
        known: dict[int, int] = {}  # the slot of each subterm, by its identity
        pending = [term]
        while pending:
            part = pending[-1]
            if id(part) not in known and type(part) is Term and is_operation(part):
                parts = part.args if (items := summands(part)) is None else items
                if missing := [each for each in reversed(parts) if id(each) not in known]:
                    pending += missing
                    continue
                known[id(part)] = self._apply(statement, part, [known[id(p)] for p in parts])
            elif id(part) not in known:
                known[id(part)] = self._leaf(statement, part)
            pending.pop()
        self._result = known[id(term)]

    def _new_slot(self, value: float = 0.0) -> int:
        self._slots.append(value)
        return len(self._slots) - 1

    def _leaf(self, statement: Statement, term: Any) -> int:
        if isinstance(term, Real):
            return self._new_slot(as_float(term))
        if is_operation(term):
            return self._new_slot(statement.evaluate(term))
        column = statement.column(term)
        if column not in self._inputs:
            self._inputs[column] = self._new_slot()
            self._varying.add(self._inputs[column])
        return self._inputs[column]

    def _apply(self, statement: Statement, term: Term, slots: list[int]) -> int:
        if summands(term) is not None:
            total = self._new_slot()
            for slot in slots:
                total = self._record(RULES["+", 2], [total, slot])
            return total
        rule = RULES.get((term.name, len(slots)))
        if self._varying.isdisjoint(slots):
            values = [self._slots[slot] for slot in slots]
            if term.name in ("+", "-", "*") and rule is not None:
                return self._new_slot(rule[0](*values))
            whole = [int(value) if value.is_integer() else value for value in values]
            return self._new_slot(statement.evaluate(Term(term.name, *whole)))
        if rule is None:
            raise ProgramError("smooth_term", term, "this is not smooth")
        return self._record(rule, slots)

    def _record(self, rule: Rule, slots: list[int]) -> int:
        if self._varying.isdisjoint(slots):
            return self._new_slot(rule[0](*[self._slots[slot] for slot in slots]))
        result = self._new_slot()
        self._varying.add(result)
        self._operations.append((result, rule, slots))
        return result

    def value(self, point: list[float]) -> float:
        """NaN where the term has none."""
        values = self._slots
        for column, slot in self._inputs.items():
            values[slot] = point[column]
        try:
            for result, (function, _), slots in self._operations:
                if len(slots) == 1:
                    values[result] = function(values[slots[0]])
                else:
                    values[result] = function(values[slots[0]], values[slots[1]])
        except ArithmeticError, ValueError:
            return math.nan
        return values[self._result]

    def gradient(self, row: Any) -> None:
        """Write into a row the derivatives at the point that `value` was last given."""
        values, varying = self._slots, self._varying
        weights = [0.0] * len(values)
        weights[self._result] = 1.0
        for result, (_, slopes), slots in reversed(self._operations):
            if weight := weights[result]:
                arguments = [values[slot] for slot in slots]
                for slot, slope in zip(slots, slopes, strict=True):
                    if slot in varying:
                        try:
                            weights[slot] += weight * slope(*arguments, values[result])
                        except ArithmeticError, ValueError:
                            weights[slot] += weight * STEEP
        for column, slot in self._inputs.items():
            row[column] = weights[slot]
