"""Reading arithmetic expressions and domains.

Each part of an expression becomes a form: a start in `solver.terms` and a constant. The forms of
finished parts are a stack, so adding two joins their terms where they lie, and known values never
touch the heap. A function that is not linear gets a variable for its result.
"""

from typing import Final

import cython

from logic.engine.arithmetic import MINUS, NEGATE, OR, PLUS, POWER, TIMES, is_unary
from logic.engine.cells import (
    FORWARD,
    INTEGER_TYPES,
    Cell,
    argument,
    deref,
    first_argument,
    functor_arity,
    has_type,
    is_variable,
    kind,
    number_of,
    numbered,
    target,
)
from logic.engine.convert import to_term
from logic.engine.errors import domain_error, instantiation_error, type_error
from logic.engine.sandbox import patrol
from logic.engine.walks import cycle_entries, first_variable
from logic.engine.words import Buffer, Word, pop
from logic.fd.domains import add_range, is_fixed, low, new_domain
from logic.fd.functions import RESULT, evaluate, is_partial
from logic.fd.linear import EQUAL, X, Y
from logic.fd.numbers import INF, SUP, Number, add, from_integer, multiply
from logic.fd.state import CHANGED, FUNCTION, Solver, ensure, push, watch
from logic.fd.sums import add_term, new_binary, post_sum, scale, simplify
from logic.fd.variables import known_record, new_auxiliary, record_of
from logic.fd.vocabulary import INTERVAL, NO_BOTTOM, NO_TOP, WRAPPER, atom_meaning, meaning

PATROL_INTERVAL: Final = 1 << 16


@cython.cfunc
@cython.exceptval(-1, check=False)
def check_walk(solver: Solver, term: Cell) -> Word:
    """A walk has had more steps than a tree could take. Give how many more it may take."""
    if cycle_entries(solver.machine, term):
        raise type_error("acyclic_term", to_term(solver.machine, term))
    patrol(solver.machine)
    if solver.terms.size > solver.machine.max_words:
        solver.machine.claim(solver.terms.size)  # which overflows
    return PATROL_INTERVAL + solver.machine.top


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def push_form(solver: Solver, constant: Number) -> Word:
    push(solver.forms, solver.terms.size)
    return push(solver.forms, constant)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def push_variable(solver: Solver, variable: Word) -> Word:
    if is_fixed(solver, variable):
        return push_form(solver, low(solver, variable))
    push_form(solver, 0)
    return add_term(solver, 1, variable)


@cython.cfunc
@cython.exceptval(-1, check=False)
def parse(solver: Solver, expression: Cell, result: Word, is_reified: cython.bint) -> Word:
    """Push an expression's form. Its outermost function may use the variable `result`.

    If it is reified, the Booleans that say where it is defined go in `solver.conditions`.
    """
    work: Buffer = solver.work
    work.size = 0
    push(work, expression)
    steps: Word = 2 * solver.machine.top
    while work.size:
        cell: Cell = pop(work)
        if kind(cell) == FORWARD:
            _apply(solver, number_of(cell), 0 if work.size else result, is_reified)
            continue
        cell = deref(solver.words, cell)
        operation: Word = meaning(solver, cell)
        if has_type(cell, INTEGER_TYPES):
            push_form(solver, from_integer(solver, cell))
        elif 0 < operation < WRAPPER:
            push(work, numbered(operation, FORWARD))
            if functor_arity(solver.words[target(cell)]) == 2:
                push(work, solver.words[first_argument(cell) + 1])
            push(work, solver.words[first_argument(cell)])
            steps = steps - 1 if steps else check_walk(solver, expression)
        elif is_variable(cell) or known_record(solver, cell):
            push_variable(solver, record_of(solver, cell))
        elif operation == WRAPPER:
            push_variable(solver, record_of(solver, argument(solver.words, cell, 0)))
        else:
            raise domain_error("clpfd_expression", to_term(solver.machine, cell))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def combine(solver: Solver, sign: Word) -> Word:
    """Add the top form to the one below, or subtract it."""
    forms: Buffer = solver.forms
    constant: Number = pop(forms)
    start: Word = pop(forms)
    if sign < 0:
        scale(solver, start, -1)
    forms.words[forms.size - 1] = add(solver, forms.words[forms.size - 1], sign * constant)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def scale_form(solver: Solver, factor: Number) -> Word:
    forms: Buffer = solver.forms
    forms.words[forms.size - 1] = multiply(solver, forms.words[forms.size - 1], factor)
    return scale(solver, forms.words[forms.size - 2], factor)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _apply(solver: Solver, operation: Word, result: Word, is_reified: cython.bint) -> Word:
    if operation in (PLUS, MINUS):
        return combine(solver, 1 if operation == PLUS else -1)
    if operation == NEGATE:
        return scale_form(solver, -1)
    forms: Buffer = solver.forms
    if is_unary(operation):
        push_form(solver, 0)
    start: Word = forms.words[forms.size - 4]
    left: Number = forms.words[forms.size - 3]
    middle: Word = forms.words[forms.size - 2]
    right: Number = forms.words[forms.size - 1]
    if operation == TIMES and (start == middle or middle == solver.terms.size):
        forms.size -= 2
        forms.words[forms.size - 1] = right if start == middle else left
        return scale_form(solver, left if start == middle else right)
    if start == solver.terms.size:
        forms.size -= 4
        value: Number = evaluate(solver, operation, left, right)
        if value == SUP and is_reified:
            push(solver.conditions, new_domain(solver, 0, 0))
        ensure(solver, value != SUP or is_reified)
        return push_form(solver, 0 if value == SUP else value)
    y: Word = pop_variable(solver)
    x: Word = pop_variable(solver)
    if operation == TIMES and x == y:
        operation, y, is_reified = POWER, new_domain(solver, 2, 2), False
    defined: Word = 0
    if is_reified and is_partial(operation):
        defined = new_auxiliary(solver, 0, 1)
        push(solver.conditions, defined)
    result = result or new_auxiliary(solver, INF, SUP)
    propagator: Word = new_binary(solver, FUNCTION, operation, defined)
    watch(solver, propagator, X, x, CHANGED)
    watch(solver, propagator, Y, y, CHANGED)
    watch(solver, propagator, RESULT, result, CHANGED)
    return push_variable(solver, result)


@cython.cfunc
@cython.exceptval(-1, check=False)
def pop_variable(solver: Solver) -> Word:
    """A variable that equals the top form."""
    constant: Number = pop(solver.forms)
    start: Word = pop(solver.forms)
    constant = add(solver, constant, simplify(solver, start))
    if solver.terms.size == start:
        return new_domain(solver, constant, constant)
    if solver.terms.size == start + 2 and solver.terms.words[start] == 1 and constant == 0:
        solver.terms.size = start
        return solver.terms.words[start + 1]
    variable: Word = new_auxiliary(solver, INF, SUP)
    add_term(solver, -1, variable)
    post_sum(solver, start, EQUAL, -constant, 0)
    return variable


@cython.cfunc
@cython.exceptval(-1, check=False)
def operand(solver: Solver, cell: Cell) -> Word:
    """The variable for an argument of a global constraint."""
    if solver.is_prolog:
        return record_of(solver, cell)
    parse(solver, cell, 0, False)
    return pop_variable(solver)


@cython.cfunc
@cython.exceptval(-1, check=False)
def parse_domain(solver: Solver, domain: Cell) -> Word:
    """Put a domain's intervals in `solver.ranges`."""
    work: Buffer = solver.work
    work.size = solver.ranges.size = 0
    push(work, domain)
    steps: Word = solver.machine.top
    while work.size:
        cell: Cell = deref(solver.words, pop(work))
        if meaning(solver, cell) == OR:
            push(work, solver.words[first_argument(cell) + 1])
            push(work, solver.words[first_argument(cell)])
            steps = steps - 1 if steps else check_walk(solver, domain)
        elif meaning(solver, cell) == INTERVAL:
            first: Number = _bound(solver, argument(solver.words, cell, 0), NO_BOTTOM, domain)
            add_range(
                solver, first, _bound(solver, argument(solver.words, cell, 1), NO_TOP, domain)
            )
        else:
            first = _bound(solver, cell, -1, domain)
            add_range(solver, first, first)
    return 0


@cython.cfunc
def _bound(solver: Solver, cell: Cell, infinity: Word, domain: Cell) -> Number:
    if has_type(cell, INTEGER_TYPES):
        return from_integer(solver, cell)
    if atom_meaning(solver, cell) == infinity:
        return INF if infinity == NO_BOTTOM else SUP
    if first_variable(solver.machine, domain):
        raise instantiation_error()
    raise domain_error("clpfd_domain", to_term(solver.machine, domain))
