"""Posting comparisons, and Boolean combinations of them.

A task asks that a formula, or its negation, have the value of a Boolean variable. With no variable
it is to hold.
"""

import cython

from logic.engine.arithmetic import ABS
from logic.engine.cells import (
    REFERENCE,
    Cell,
    argument,
    deref,
    is_variable,
    small,
    tag,
)
from logic.engine.convert import to_term
from logic.engine.errors import domain_error
from logic.engine.unify import unify
from logic.engine.words import Buffer, Word, pop
from logic.fd.booleans import ALL_ROWS, AND, IFF, XOR
from logic.fd.domains import fix, new_domain, restrict, within
from logic.fd.expressions import (
    check_walk,
    combine,
    operand,
    parse,
    parse_domain,
    push_form,
    push_variable,
    scale_form,
)
from logic.fd.linear import AT_MOST, EQUAL, UNEQUAL, X, Y
from logic.fd.numbers import INF, SUP, Number, add, lowest_bit, to_integer
from logic.fd.state import CHANGED, FIXED, GATE, MEMBER, Solver, ensure, link, push, watch
from logic.fd.sums import add_term, new_binary, post_sum
from logic.fd.variables import known_record, new_auxiliary, record_of
from logic.fd.vocabulary import CONNECTIVE, EQ, GE, GT, IN, LT, NE, NOT, WRAPPER, meaning


@cython.cfunc
@cython.exceptval(-1, check=False)
def post_comparison(solver: Solver, comparison: Word, left: Cell, right: Cell) -> Word:
    """One that is to hold."""
    if comparison == EQ and (is_variable(left) or is_variable(right)):
        if tag(left) != REFERENCE and is_variable(right):
            left, right = right, left
        return _post_definition(solver, left, right)
    if comparison == NE and meaning(solver, right) == ABS:
        left, right = right, left
    if comparison == NE and meaning(solver, left) == ABS:
        parse(solver, right, 0, False)
        if _is_constant(solver):
            return _post_distance(solver, argument(solver.words, left, 0))
        parse(solver, left, 0, False)
    else:
        parse(solver, left, 0, False)
        parse(solver, right, 0, False)
    return post_forms(solver, comparison, 0)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _is_constant(solver: Solver) -> cython.bint:
    """Whether the top form is."""
    return solver.forms.words[solver.forms.size - 2] == solver.terms.size


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_definition(solver: Solver, variable: Cell, expression: Cell) -> Word:
    """An equation for a variable, which needs no record if its value turns out to be known."""
    parse(solver, expression, known_record(solver, variable), False)
    variable = deref(solver.words, variable)
    if tag(variable) == REFERENCE and _is_constant(solver):
        value: Cell = to_integer(solver, solver.forms.words[solver.forms.size - 1])
        solver.forms.size -= 2
        return unify(solver.machine, variable, value)
    push_variable(solver, record_of(solver, variable))
    return post_forms(solver, EQ, 0)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_distance(solver: Solver, expression: Cell) -> Word:
    """Keep an expression's magnitude from the constant that is the top form."""
    distance: Number = pop(solver.forms)
    pop(solver.forms)
    sign: Word
    for sign in range(-1, 2, 2):
        parse(solver, expression, 0, False)
        push_form(solver, sign * distance)
        if distance < 0:
            solver.forms.size -= 4
            solver.terms.size = solver.forms.words[solver.forms.size]
        else:
            post_forms(solver, NE, 0)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def post_forms(solver: Solver, comparison: Word, truth: Word) -> Word:
    """Compare the two top forms, and drop them."""
    combine(solver, -1)
    if comparison in (GT, GE):
        scale_form(solver, -1)
    constant: Number = add(solver, -pop(solver.forms), -1 if comparison in (LT, GT) else 0)
    relation: Word = EQUAL if comparison == EQ else UNEQUAL if comparison == NE else AT_MOST
    return post_sum(solver, pop(solver.forms), relation, constant, truth)


@cython.cfunc
@cython.exceptval(-1, check=False)
def post_formula(solver: Solver, formula: Cell) -> Word:
    tasks: Buffer = solver.tasks
    tasks.size = 0
    _add_task(solver, formula, 0, True)
    steps: Word = 2 * solver.machine.top
    while tasks.size:
        steps = steps - 1 if steps else check_walk(solver, formula)
        is_positive: cython.bint = pop(tasks) != 0
        truth: Word = pop(tasks)
        part: Cell = deref(solver.words, pop(tasks))
        operation: Word = meaning(solver, part)
        if operation == NOT:
            _add_task(solver, argument(solver.words, part, 0), truth, not is_positive)
        elif CONNECTIVE <= operation <= CONNECTIVE + ALL_ROWS:
            table: Word = operation - CONNECTIVE
            _post_connective(solver, part, table if is_positive else ALL_ROWS ^ table, truth)
        elif EQ <= operation <= GE:
            _reify_comparison(solver, part, truth, is_positive)
        elif operation == IN:
            _reify_membership(solver, part, _signed(solver, truth, is_positive))
        else:
            boolean: Word = _literal(solver, part)
            if not boolean:
                raise domain_error("clpfd_reifiable_expression", to_term(solver.machine, part))
            if truth:
                _tie(solver, boolean, truth, is_positive)
            else:
                ensure(solver, fix(solver, boolean, is_positive))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _add_task(solver: Solver, formula: Cell, truth: Word, is_positive: cython.bint) -> Word:
    push(solver.tasks, formula)
    push(solver.tasks, truth)
    return push(solver.tasks, is_positive)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _literal(solver: Solver, formula: Cell) -> Word:
    """The Boolean variable that a formula is, or 0."""
    formula = deref(solver.words, formula)
    if meaning(solver, formula) == WRAPPER:
        formula = argument(solver.words, formula, 0)
    elif not (
        is_variable(formula)
        or formula == small(0)
        or formula == small(1)
        or known_record(solver, formula)
    ):
        return 0
    boolean: Word = record_of(solver, formula)
    if within(solver, boolean, 0, 1):
        return boolean
    ensure(solver, False)
    return new_domain(solver, 0, 0)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _boolean(solver: Solver, formula: Cell) -> Word:
    """A variable that has a formula's value."""
    boolean: Word = _literal(solver, formula)
    if not boolean:
        boolean = new_auxiliary(solver, 0, 1)
        _add_task(solver, formula, boolean, True)
    return boolean


@cython.cfunc
@cython.exceptval(-1, check=False)
def _tie(solver: Solver, boolean: Word, other: Word, is_positive: cython.bint) -> Word:
    start: Word = solver.terms.size
    add_term(solver, 1, boolean)
    add_term(solver, -1 if is_positive else 1, other)
    return post_sum(solver, start, EQUAL, 0 if is_positive else 1, 0)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _signed(solver: Solver, truth: Word, is_positive: cython.bint) -> Word:
    """A task's variable, or one for its negation."""
    if is_positive or not truth:
        return truth if is_positive else new_domain(solver, 0, 0)
    opposite: Word = new_auxiliary(solver, 0, 1)
    _tie(solver, opposite, truth, False)
    return opposite


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_connective(solver: Solver, formula: Cell, table: Word, truth: Word) -> Word:
    left: Cell = argument(solver.words, formula, 0)
    right: Cell = argument(solver.words, formula, 1)
    if not truth and table & (table - 1) == 0:  # one row: both sides are known
        _add_task(solver, right, 0, lowest_bit(table) & 1 != 0)
        return _add_task(solver, left, 0, lowest_bit(table) & 2 != 0)
    if not truth and table in (IFF, XOR):  # one variable serves both sides
        if _literal(solver, right) or meaning(solver, right) == NOT:
            left, right = right, left
        if meaning(solver, left) == NOT:
            left, table = argument(solver.words, left, 0), ALL_ROWS ^ table
        return _add_task(solver, right, _boolean(solver, left), table == IFF)
    x: Word = _boolean(solver, left)
    return _post_gate(solver, table, x, _boolean(solver, right), truth)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_gate(solver: Solver, table: Word, x: Word, y: Word, truth: Word) -> Word:
    propagator: Word = new_binary(solver, GATE, table, truth)
    watch(solver, propagator, X, x, FIXED)
    return watch(solver, propagator, Y, y, FIXED)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _reify_comparison(solver: Solver, formula: Cell, truth: Word, is_positive: cython.bint) -> Word:
    """A comparison is false where either side is undefined."""
    comparison: Word = meaning(solver, formula)
    left: Cell = argument(solver.words, formula, 0)
    right: Cell = argument(solver.words, formula, 1)
    if is_positive and not truth:
        return post_comparison(solver, comparison, left, right)
    conditions: Buffer = solver.conditions
    conditions.size = 0
    parse(solver, left, 0, True)
    parse(solver, right, 0, True)
    if not conditions.size:  # opposite comparisons differ in their lowest bit
        return post_forms(solver, comparison if is_positive else comparison ^ 1, truth)
    holds: Word = new_auxiliary(solver, 0, 1)
    post_forms(solver, comparison, holds)
    while conditions.size > 1:
        both: Word = new_auxiliary(solver, 0, 1)
        _post_gate(solver, AND, pop(conditions), holds, both)
        holds = both
    return _post_gate(solver, AND if is_positive else ALL_ROWS ^ AND, pop(conditions), holds, truth)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _reify_membership(solver: Solver, formula: Cell, truth: Word) -> Word:
    variable: Word = operand(solver, argument(solver.words, formula, 0))
    parse_domain(solver, argument(solver.words, formula, 1))
    if not truth:
        ensure(solver, restrict(solver, variable))
        return 0
    members: Word = new_domain(solver, INF, SUP)
    if not restrict(solver, members):
        ensure(solver, fix(solver, truth, 0))
        return 0
    propagator: Word = new_binary(solver, MEMBER, 0, truth)
    solver.words[propagator + Y] = link(members)
    return watch(solver, propagator, X, variable, CHANGED)
