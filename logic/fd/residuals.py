"""Domains and waiting constraints as terms, for reflection and for answers."""

from functools import reduce
from typing import Any

import cython

from logic.engine.arithmetic import ABS, DIV, QUOTIENT, is_unary
from logic.engine.cells import NIL
from logic.engine.convert import to_term
from logic.engine.words import Word
from logic.fd.booleans import ALL_ROWS
from logic.fd.domains import is_fixed, low, member_after, run_end
from logic.fd.functions import DEFINED, OPERATION, RESULT
from logic.fd.linear import AT_MOST, CONSTANT, EQUAL, TRUTH, UNEQUAL, UNKNOWN, X, Y, truth_of
from logic.fd.numbers import INF, SUP, Number, load, lowest_bit, to_python
from logic.fd.state import (
    DIFFERS,
    FUNCTION,
    GATE,
    GOAL,
    IS_MERGED,
    KIND,
    MEMBER,
    NEXT,
    ON_CHANGE,
    ON_FIX,
    OTHER,
    PATTERN,
    SHIFT,
    TERM,
    WATCHER,
    ZERO,
    Solver,
    assign,
    field,
    retire,
)
from logic.fd.sums import add_term, is_linear, read_sum, read_truth, simplify
from logic.fd.vocabulary import CONNECTIVES, FUNCTIONS
from logic.syntax.terms import Term

_FUNCTION_NAMES = {number: name for (name, _), number in FUNCTIONS.items()}
_CONNECTIVE_NAMES = {table: name for name, table in CONNECTIVES.items()}


@cython.cfunc
def bound_term(solver: Solver, bound: Number) -> Any:
    return "inf" if bound == INF else "sup" if bound == SUP else to_python(solver, bound)


@cython.cfunc
def domain_term(solver: Solver, variable: Word) -> Any:
    """Such as `1..3\\/5`. A single value is `5..5`."""
    term: Any = None
    first: Number = low(solver, variable)
    while first != SUP:
        last: Number = run_end(solver, variable, first)
        run: Any = Term("..", bound_term(solver, first), bound_term(solver, last))
        if run.args[0] == run.args[1] and not is_fixed(solver, variable):
            run = run.args[0]
        term = run if term is None else Term("\\/", term, run)
        first = member_after(solver, variable, last)
    return term


@cython.cfunc
def _term(solver: Solver, variable: Word) -> Any:
    if is_fixed(solver, variable):
        return to_python(solver, low(solver, variable))
    return to_term(solver.machine, solver.words[variable + TERM])


@cython.cfunc
def residual_goals(solver: Solver, variable: Word) -> list[Any]:
    """A variable's domain and constraints. Those are set aside, so that each is given once."""
    goals: list[Any] = []
    is_constrained: cython.bint = False
    entry: Word = field(solver, variable + DIFFERS)
    while entry:
        other: Word = field(solver, entry + OTHER)
        if not (is_fixed(solver, other) or field(solver, other + IS_MERGED)):
            is_constrained = True
            pattern: Word = field(solver, entry + PATTERN) if field(solver, other + DIFFERS) else 0
            while pattern:
                solver.terms.size = 0
                add_term(solver, 1, variable)
                add_term(solver, -1, other)
                shift: Number = field(solver, entry + SHIFT) + lowest_bit(pattern)
                goals.append(_comparison(solver, UNEQUAL, -shift))
                pattern &= pattern - 1
        entry = field(solver, entry + NEXT)
    assign(solver, variable + DIFFERS, ZERO)
    chain: Word
    for chain in range(ON_FIX, ON_CHANGE + 1):
        entry = field(solver, variable + chain)
        while entry:
            propagator: Word = field(solver, entry + WATCHER)
            if field(solver, propagator + KIND):
                goal = _goal(solver, propagator)
                retire(solver, propagator)
                if goal is not None:
                    goals.append(goal)
                    assign(solver, propagator + GOAL, ZERO)
            is_constrained = is_constrained or solver.words[propagator + GOAL] == ZERO
            entry = field(solver, entry + NEXT)
    domain = domain_term(solver, variable)
    if not is_constrained or domain != Term("..", "inf", "sup"):
        goals.insert(0, Term("in", _term(solver, variable), domain))
    return goals


@cython.cfunc
def _goal(solver: Solver, propagator: Word) -> Any:
    """None for one that only helps another."""
    kind: Word = field(solver, propagator + KIND)
    if is_linear(kind):
        solver.terms.size = 0
        relation: Word = read_sum(solver, propagator)
        goal = _comparison(solver, relation, load(solver, propagator + CONSTANT))
        return _reified(solver, goal, read_truth(solver, propagator))
    if kind not in (GATE, MEMBER, FUNCTION):
        is_hidden: cython.bint = solver.words[propagator + GOAL] == NIL
        return None if is_hidden else to_term(solver.machine, solver.words[propagator + GOAL])
    x = _term(solver, field(solver, propagator + X))
    y: Word = field(solver, propagator + Y)
    if kind == FUNCTION:
        return _equation(solver, propagator, x, _term(solver, y))
    table: Word = field(solver, propagator + CONSTANT)
    if kind == MEMBER:
        goal = Term("in", x, domain_term(solver, y))
    elif table in _CONNECTIVE_NAMES:
        goal = Term(_CONNECTIVE_NAMES[table], x, _term(solver, y))
    else:
        goal = Term("#\\", Term(_CONNECTIVE_NAMES[ALL_ROWS ^ table], x, _term(solver, y)))
    return _reified(solver, goal, field(solver, propagator + TRUTH))


@cython.cfunc
def _equation(solver: Solver, propagator: Word, x: Any, y: Any) -> Any:
    operation: Word = field(solver, propagator + OPERATION)
    name = _FUNCTION_NAMES[operation]
    value = Term(name, x) if is_unary(operation) else Term(name, x, y)
    result = _term(solver, field(solver, propagator + RESULT))
    is_named: cython.bint = operation == ABS or name in ("min", "max")
    goal = Term("#=", result, value) if is_named else Term("#=", value, result)
    defined: Word = field(solver, propagator + DEFINED)
    if truth_of(solver, defined) == 1:
        return goal
    has_value = Term("#\\=", y, 0) if QUOTIENT <= operation <= DIV else Term("#=", value, value)
    if_defined = Term("#==>", _term(solver, defined), goal)
    return Term("#/\\", _reified(solver, has_value, defined), if_defined)


@cython.cfunc
def _reified(solver: Solver, goal: Any, boolean: Word) -> Any:
    truth: Word = truth_of(solver, boolean)
    if truth == UNKNOWN:
        return Term("#<==>", goal, _term(solver, boolean))
    return goal if truth else Term("#\\", goal)


@cython.cfunc
def _comparison(solver: Solver, relation: Word, limit: Number) -> Any:
    """The sum in `solver.terms` against a limit, with no negative coefficient on either side."""
    constant = to_python(solver, limit) - to_python(solver, simplify(solver, 0))
    left: list[Any] = []
    right: list[Any] = []
    at: Word
    for at in range(0, solver.terms.size, 2):
        factor = to_python(solver, solver.terms.words[at])
        term = _term(solver, solver.terms.words[at + 1])
        (left if factor > 0 else right).append(
            term if abs(factor) == 1 else Term("*", abs(factor), term)
        )
    if relation == AT_MOST and (not left or (constant == 0 and len(left) == len(right) == 1)):
        return Term("#>=", _total(right, 0), _total(left, -constant))
    if relation == AT_MOST:
        return Term("#=<", _total(left, 0), _total(right, constant))
    if not left or (right and constant < 0):
        left, right, constant = right, left, -constant
    if relation == EQUAL and len(left) == 1 and (len(right) > 1 or (len(right) == 1 and constant)):
        return Term("#=", _total(right, constant), left[0])
    return Term("#=" if relation == EQUAL else "#\\=", _total(left, 0), _total(right, constant))


def _total(terms: list[Any], constant: Any) -> Any:
    parts = [*terms, constant] if constant or not terms else terms
    return reduce(lambda total, part: Term("+", total, part), parts)
