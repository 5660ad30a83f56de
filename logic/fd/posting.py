"""Posting a constraint that is given as a term. The caller then propagates."""

from typing import Any, Final

import cython

from logic.engine.cells import (
    CONS,
    NIL,
    OPAQUE,
    PAIR,
    Cell,
    argument,
    deref,
    has_functor,
    is_variable,
    small,
    target,
)
from logic.engine.convert import functor_cell, to_term
from logic.engine.errors import domain_error, instantiation_error, type_error
from logic.engine.foreign import proper_list
from logic.engine.words import Buffer, Word, pop
from logic.fd.capacities import COUNTED, DURATION, END, LIMIT, START, TASK_SIZE, USE
from logic.fd.distinct import MATCHES
from logic.fd.domains import add_range, at_least, remove, restrict, within
from logic.fd.expressions import (
    combine,
    operand,
    parse,
    parse_domain,
    pop_variable,
    push_form,
    push_variable,
    scale_form,
)
from logic.fd.formulas import post_comparison, post_forms, post_formula
from logic.fd.linear import EQUAL
from logic.fd.numbers import Number, load, stored
from logic.fd.relations import COLUMNS, INDEX, LIVE, ROWS, STARTS, TEST, VALUE
from logic.fd.state import (
    BOUNDS,
    CARDINALITY,
    CHANGED,
    CIRCUIT,
    CUMULATIVE,
    DIFFERENT,
    DISTINCT,
    ELEMENT,
    FIXED,
    GOAL,
    OPERANDS,
    PREDICATE,
    TABLE,
    Solver,
    end_of,
    ensure,
    field,
    link,
    new_block,
    new_propagator,
    watch,
)
from logic.fd.sums import add_term, post_sum
from logic.fd.variables import integer_of, record_of
from logic.fd.vocabulary import (
    ALL_DIFFERENT,
    ALL_DISTINCT,
    CIRCUIT_OF,
    CUMULATIVE_OF,
    ELEMENT_OF,
    EQ,
    GE,
    GLOBAL_CARDINALITY,
    INS,
    SCALAR_PRODUCT,
    SUM_OF,
    TUPLES_IN,
    atom_meaning,
    meaning,
)

TASK_ARITY: Final = 5


@cython.cfunc
@cython.exceptval(-1, check=False)
def post(solver: Solver, goal: Cell) -> Word:
    solver.terms.size = solver.forms.size = solver.items.size = 0
    operation: Word = meaning(solver, goal)
    if EQ <= operation <= GE:
        left: Cell = argument(solver.words, goal, 0)
        return post_comparison(solver, operation, left, argument(solver.words, goal, 1))
    if operation == INS:
        return _post_domains(solver, goal)
    if operation == ALL_DIFFERENT:
        return _post_different(solver, goal)
    if operation == ALL_DISTINCT:
        return _post_distinct(solver, _list(solver, goal, 0), goal)
    if operation in (SUM_OF, SCALAR_PRODUCT):
        return _post_product(solver, goal, operation == SCALAR_PRODUCT)
    if operation == ELEMENT_OF:
        return _post_element(solver, goal)
    if operation == TUPLES_IN:
        return _post_tables(solver, goal)
    if operation == GLOBAL_CARDINALITY:
        return _post_cardinality(solver, goal)
    if operation == CIRCUIT_OF:
        return _post_circuit(solver, goal)
    if operation == CUMULATIVE_OF:
        return _post_cumulative(solver, goal)
    return post_formula(solver, goal)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _list(solver: Solver, goal: Cell, position: Word) -> Word:
    """Add the elements of a goal's argument to `solver.items`; give their number."""
    return proper_list(solver.machine, argument(solver.words, goal, position), solver.items)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _item(solver: Solver, index: Word) -> Word:
    return operand(solver, solver.items.words[index])


@cython.cfunc
@cython.exceptval(-1, check=False)
def _new_global(solver: Solver, kind: Word, operands: Word, goal: Cell) -> Word:
    functor_cell(solver.machine, "true", OPERANDS + operands)  # for its check of the size
    propagator: Word = new_propagator(solver, kind, operands)
    solver.words[propagator + GOAL] = goal
    return propagator


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_domains(solver: Solver, goal: Cell) -> Word:
    count: Word = _list(solver, goal, 0)
    parse_domain(solver, argument(solver.words, goal, 1))
    i: Word
    for i in range(count):
        ensure(solver, restrict(solver, record_of(solver, solver.items.words[i])))
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_different(solver: Solver, goal: Cell) -> Word:
    """A variable plus a constant needs no variable of its own."""
    count: Word = _list(solver, goal, 0)
    propagator: Word = _new_global(solver, DIFFERENT, 2 * count, goal)
    i: Word
    for i in range(count):
        place: Word = OPERANDS + 2 * i
        if solver.is_prolog:
            variable: Word = _item(solver, i)
        else:
            parse(solver, solver.items.words[i], 0, False)
            solver.words[propagator + place + 1] = stored(pop(solver.forms))
            solver.forms.push(0)
            variable = pop_variable(solver)
        watch(solver, propagator, place, variable, FIXED)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_distinct(solver: Solver, count: Word, goal: Cell) -> Word:
    """On the items. Gives the propagator that matches."""
    values: Word = _new_global(solver, DIFFERENT, 2 * count, NIL)
    matching: Word = _new_global(solver, DISTINCT, 1 + 2 * count, goal)
    i: Word
    for i in range(count):
        variable: Word = _item(solver, i)
        watch(solver, values, OPERANDS + 2 * i, variable, FIXED)
        watch(solver, matching, MATCHES + 2 * i, variable, CHANGED)
    return matching


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_circuit(solver: Solver, goal: Cell) -> Word:
    count: Word = _list(solver, goal, 0)
    if not count:
        return 0
    matching: Word = _post_distinct(solver, count, NIL)
    propagator: Word = _new_global(solver, CIRCUIT, count, goal)
    i: Word
    for i in range(count):
        variable: Word = field(solver, matching + MATCHES + 2 * i)
        ensure(solver, within(solver, variable, 1, count))
        ensure(solver, count == 1 or remove(solver, variable, i + 1))
        watch(solver, propagator, OPERANDS + i, variable, FIXED)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_product(solver: Solver, goal: Cell, has_factors: cython.bint) -> Word:
    count: Word = _list(solver, goal, has_factors)
    factors: Word = _list(solver, goal, 0) if has_factors else count
    name: Cell = argument(solver.words, goal, 1 + has_factors)
    comparison: Word = atom_meaning(solver, name)
    push_form(solver, 0)
    i: Word
    for i in range(min(count, factors)):
        factor: Number = integer_of(solver, solver.items.words[count + i]) if has_factors else 1
        push_variable(solver, _item(solver, i))
        scale_form(solver, factor)
        combine(solver, 1)
    if is_variable(name):
        raise instantiation_error()
    if not EQ <= comparison <= GE:
        raise domain_error("scalar_product_relation", to_term(solver.machine, name))
    ensure(solver, factors == count)
    parse(solver, argument(solver.words, goal, 2 + has_factors), 0, False)
    return post_forms(solver, comparison, 0)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_element(solver: Solver, goal: Cell) -> Word:
    count: Word = _list(solver, goal, 1)
    propagator: Word = _new_global(solver, ELEMENT, 2 + count, goal)
    index: Word = operand(solver, argument(solver.words, goal, 0))
    ensure(solver, within(solver, index, 1, count))
    watch(solver, propagator, INDEX, index, CHANGED)
    watch(solver, propagator, VALUE, operand(solver, argument(solver.words, goal, 2)), CHANGED)
    i: Word
    for i in range(count):
        watch(solver, propagator, VALUE + 1 + i, _item(solver, i), CHANGED)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_tables(solver: Solver, goal: Cell) -> Word:
    """Tuples of one length share their rows."""
    tuples: Buffer = Buffer()
    proper_list(solver.machine, argument(solver.words, goal, 0), tuples)
    rows: Word = 0
    width: Word = -1
    i: Word
    j: Word
    for i in range(tuples.size):
        length: Word = proper_list(solver.machine, tuples.words[i], None)
        if length != width:
            width, rows = length, _rows(solver, argument(solver.words, goal, 1), length)
        count: Word = (end_of(solver, rows) - rows - 1) // max(width, 1)
        starts: Word = new_block(solver, count)
        for j in range(count):
            solver.words[starts + 1 + j] = small(j * width)
        own: Cell = solver.machine.new_pair(CONS, tuples.words[i], NIL)
        solver.words = solver.machine.words
        own = solver.machine.new_pair(
            solver.words[target(goal)], own, argument(solver.words, goal, 1)
        )
        solver.words = solver.machine.words
        propagator: Word = _new_global(solver, TABLE, COLUMNS - OPERANDS + width, own)
        solver.words[propagator + ROWS] = link(rows)
        solver.words[propagator + STARTS] = link(starts)
        solver.words[propagator + LIVE] = small(count)
        solver.items.size = 0
        for j in range(proper_list(solver.machine, tuples.words[i], solver.items)):
            watch(solver, propagator, COLUMNS + j, _item(solver, j), CHANGED)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def _rows(solver: Solver, relation: Cell, width: Word) -> Word:
    """A record of the numbers in the rows of one length. An empty row takes one field."""
    rows: Buffer = Buffer()
    numbers: Buffer = Buffer()
    i: Word
    for i in range(proper_list(solver.machine, relation, rows)):
        length: Word = proper_list(solver.machine, rows.words[i], numbers)
        if length != width:
            numbers.size -= length
        elif not width:
            numbers.push(small(0))
    record: Word = new_block(solver, numbers.size)
    for i in range(numbers.size):
        solver.words[record + 1 + i] = stored(integer_of(solver, numbers.words[i]))
    return record


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_cardinality(solver: Solver, goal: Cell) -> Word:
    count: Word = _list(solver, goal, 0)
    keys: Word = _list(solver, goal, 1)
    propagator: Word = _new_global(solver, CARDINALITY, 1 + count + 2 * keys, goal)
    solver.words[propagator + COUNTED] = small(count)
    pairs: Word = COUNTED + 1 + count
    seen: set[Any] = set()
    i: Word
    for i in range(keys):
        pair: Cell = deref(solver.words, solver.items.words[count + i])
        if is_variable(pair):
            raise instantiation_error()
        if not has_functor(solver.words, pair, PAIR):
            raise domain_error("gcc_pair", to_term(solver.machine, pair))
        key: Cell = argument(solver.words, pair, 0)
        solver.words[propagator + pairs + 2 * i] = stored(integer_of(solver, key))
        seen.add(to_term(solver.machine, key))
        times: Word = operand(solver, argument(solver.words, pair, 1))
        watch(solver, propagator, pairs + 2 * i + 1, times, BOUNDS)
    if len(seen) < keys:
        culprit = to_term(solver.machine, argument(solver.words, goal, 1))
        raise domain_error("gcc_unique_key_pairs", culprit)
    for i in range(count):
        watch(solver, propagator, COUNTED + 1 + i, _item(solver, i), CHANGED)
    solver.ranges.size = 0
    for i in range(propagator + pairs, end_of(solver, propagator), 2):
        add_range(solver, load(solver, i), load(solver, i))
        add_term(solver, 1, field(solver, i + 1))
    for i in range(count):
        ensure(solver, restrict(solver, field(solver, propagator + COUNTED + 1 + i)))
    return post_sum(solver, 0, EQUAL, count, 0)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _post_cumulative(solver: Solver, goal: Cell) -> Word:
    """The options are `[limit(Limit)]`."""
    count: Word = _list(solver, goal, 0)
    option: Cell = solver.items.words[count] if _list(solver, goal, 1) == 1 else NIL
    if not has_functor(solver.words, option, functor_cell(solver.machine, "limit", 1)):
        options = to_term(solver.machine, argument(solver.words, goal, 1))
        raise domain_error("cumulative_options_empty_or_limit", options)
    propagator: Word = _new_global(solver, CUMULATIVE, 1 + TASK_SIZE * count, goal)
    watch(solver, propagator, LIMIT, operand(solver, argument(solver.words, option, 0)), BOUNDS)
    i: Word
    j: Word
    for i in range(count):
        task: Cell = deref(solver.words, solver.items.words[i])
        if not has_functor(solver.words, task, functor_cell(solver.machine, "task", TASK_ARITY)):
            raise type_error("task", to_term(solver.machine, task))
        place: Word = LIMIT + 1 + TASK_SIZE * i
        for j in range(TASK_SIZE):
            variable: Word = operand(solver, argument(solver.words, task, j))
            watch(solver, propagator, place + j, variable, BOUNDS)
        place += propagator
        ensure(solver, at_least(solver, field(solver, place + DURATION), solver.is_prolog))
        ensure(solver, at_least(solver, field(solver, place + USE), 0))
        add_term(solver, 1, field(solver, place + START))
        add_term(solver, 1, field(solver, place + DURATION))
        add_term(solver, -1, field(solver, place + END))
        post_sum(solver, 0, EQUAL, 0, 0)
    return 0


@cython.cfunc
@cython.exceptval(-1, check=False)
def post_test(solver: Solver, test: Any, arguments: Cell) -> Word:
    """Have a Python function hold of a list's values. No term can ask for this."""
    solver.terms.size = solver.forms.size = solver.items.size = 0
    count: Word = proper_list(solver.machine, arguments, solver.items)
    propagator: Word = _new_global(solver, PREDICATE, 1 + count, NIL)
    solver.words[propagator + TEST] = solver.machine.new_sized(test, OPAQUE, 0)
    i: Word
    for i in range(count):
        watch(solver, propagator, TEST + 1 + i, _item(solver, i), FIXED)
    return 0
