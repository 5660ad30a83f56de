"""The builtins under `library(clpfd)`."""

from typing import Any

import cython

from logic.builtins.attributes import set_attribute, unseal
from logic.engine import opcodes as op
from logic.engine.cells import (
    STRUCTURE,
    TRUE,
    Cell,
    deref,
    functor_arity,
    is_variable,
    tag,
    target,
)
from logic.engine.compiler.goals import UNFOLDED
from logic.engine.control import enter
from logic.engine.convert import functor_cell
from logic.engine.errors import PrologError, instantiation_error
from logic.engine.foreign import (
    HELD,
    INTEGER,
    MACHINE,
    OUT,
    OUT_CELL,
    builtin,
    held,
    proper_list,
    with_context,
)
from logic.engine.heap import bind
from logic.engine.machine import Machine
from logic.engine.program import Program
from logic.engine.words import Buffer, Word
from logic.fd.aliasing import unified
from logic.fd.domains import high, is_finite, low, new_domain, size
from logic.fd.numbers import INF, SUP, load, to_integer
from logic.fd.posting import post
from logic.fd.propagation import FAILED, PAUSED, propagate, resume, suspend
from logic.fd.residuals import bound_term, domain_term, residual_goals
from logic.fd.search import (
    BEST,
    EXHAUSTED,
    IMPROVEMENTS,
    INTERRUPTED,
    OBJECTIVE,
    PLAN,
    VARIABLES,
    degree,
    new_plan,
    new_step,
    note_solution,
    search,
)
from logic.fd.state import (
    OF_BACKLOG,
    OF_STEP,
    OF_VARIABLE,
    Solver,
    attach,
    empty_queues,
    field,
    link,
)
from logic.fd.unfolding import UNFOLDINGS
from logic.fd.variables import known_record, record_of, seal
from logic.fd.vocabulary import new_solver

UNFOLDED.update(UNFOLDINGS)


@cython.cfunc
def _solver(machine: Machine) -> Solver:
    solver: Solver | None = machine.program.states.get(Solver)
    if solver is None:
        program: Program = machine.program
        solver = program.states[Solver] = new_solver(program)
        key: Cell = functor_cell(machine, "$fd_search", 1)
        record: Word = program.predicate_record(program.system.record, key)
        solver.alternative = program.store.write([op.TRUST, 1, 0, op.EXECUTE, record])
        program.store.words[solver.alternative + 2] = solver.alternative + 3
    attach(solver, machine)
    return solver


@cython.cfunc
@cython.exceptval(-1, check=False)
def _settle(solver: Solver) -> cython.bint:
    """Propagate. A backlog is left as the attribute of a variable that is bound at once."""
    status: Word = propagate(solver)
    if status == PAUSED:
        machine: Machine = solver.machine
        backlog: Cell = seal(solver, suspend(solver), OF_BACKLOG)
        variable: Cell = machine.new_variable()
        set_attribute(machine, variable, solver.owner, backlog)
        bind(machine, machine.words, deref(machine.words, variable), TRUE)
    return status != FAILED


@builtin("$fd_post", MACHINE, HELD)
def post_goal(machine: Machine) -> bool:
    """Posts a constraint, and propagates it."""
    solver: Solver = _solver(machine)
    goal: Cell = held(machine, 0)
    solver.run += 1
    try:
        post(solver, goal)
        return _settle(solver)
    except BaseException as fault:
        empty_queues(solver)
        if isinstance(fault, PrologError) and tag(goal) == STRUCTURE:
            key: Cell = machine.words[target(goal)]
            with_context(fault, machine.symbols.name(key), functor_arity(key))
        raise


@builtin("$fd_unified", MACHINE, HELD, HELD)
def wake(machine: Machine) -> bool:
    """The variable that had this attribute has been bound to Value."""
    solver: Solver = _solver(machine)
    record: Word = unseal(machine.words, held(machine, 0), OF_VARIABLE)
    backlog: Word = unseal(machine.words, held(machine, 0), OF_BACKLOG)
    try:
        if record:
            solver.run += 1
            unified(solver, record, held(machine, 1))
        elif backlog:
            resume(solver, backlog)
        return _settle(solver)
    except BaseException as fault:
        empty_queues(solver)
        if isinstance(fault, PrologError):
            with_context(fault, "=", 2)
        raise


@builtin("$fd_plan", MACHINE, HELD, INTEGER, INTEGER, INTEGER, OUT_CELL)
def plan(machine: Machine, selection: Word, direction: Word, branching: Word) -> Cell:
    """Step starts the labelling of a list of variables."""
    solver: Solver = _solver(machine)
    items: Buffer = solver.items
    items.size = 0
    i: Word
    try:
        for i in range(proper_list(machine, held(machine, 0), items)):
            items.words[i] = record_of(solver, items.words[i])
            if not is_finite(solver, items.words[i]):
                raise instantiation_error()
    except PrologError as fault:
        raise with_context(fault, "labeling", 2) from None
    record: Word = new_plan(solver, items, selection, 1 if direction > 0 else -1, branching)
    return seal(solver, new_step(solver, record, VARIABLES, 0, SUP), OF_STEP)


@builtin("$fd_search", MACHINE, HELD, control=True)
def label(machine: Machine) -> bool:
    """Labels from a step on."""
    solver: Solver = _solver(machine)
    step: Word = unseal(machine.words, held(machine, 0), OF_STEP)
    solver.run += 1
    try:
        outcome: Word = search(solver, step) if step else EXHAUSTED
    except BaseException:
        empty_queues(solver)
        raise
    if outcome == INTERRUPTED:
        sealed: Cell = seal(solver, solver.next_step, OF_STEP)
        machine.stack[0] = sealed
        enter(machine, machine.program.store.words[solver.alternative + 4])
    return outcome != EXHAUSTED


@cython.cfunc
@cython.exceptval(-1, check=False)
def _held_plan(solver: Solver) -> Word:
    step: Word = unseal(solver.words, held(solver.machine, 0), OF_STEP)
    if not step:
        raise instantiation_error()
    return field(solver, step + PLAN)


@builtin("$fd_minimize", MACHINE, HELD, HELD)
def minimize(machine: Machine) -> None:
    """The labelling that Step starts is to make a variable least."""
    solver: Solver = _solver(machine)
    objective: Word = record_of(solver, held(machine, 1))
    machine.assign(_held_plan(solver) + OBJECTIVE, link(objective))


@builtin("$fd_improve", MACHINE, HELD, OUT)
def improve(machine: Machine) -> int:
    """That labelling has found its Count-th solution, and is to look for better ones."""
    solver: Solver = _solver(machine)
    record: Word = _held_plan(solver)
    if not (field(solver, record + OBJECTIVE) and note_solution(solver, record)):
        raise with_context(instantiation_error(), "labeling", 2)
    return field(solver, record + IMPROVEMENTS)


@builtin("$fd_best", MACHINE, HELD, OUT_CELL)
def best(machine: Machine) -> int | None:
    """Value is the least that that labelling has found."""
    solver: Solver = _solver(machine)
    value: Word = load(solver, _held_plan(solver) + BEST)
    return None if value == SUP else to_integer(solver, value)


@cython.cfunc
@cython.exceptval(-1, check=False)
def _inspected(solver: Solver) -> Word:
    """The record for the first argument, which stays unconstrained if it was."""
    cell: Cell = held(solver.machine, 0)
    if is_variable(cell) and not known_record(solver, cell):
        return new_domain(solver, INF, SUP)
    return record_of(solver, cell)


@builtin("$fd_bounds", MACHINE, HELD, OUT, OUT, OUT)
def bounds(machine: Machine) -> tuple[Any, Any, Any]:
    """A variable's least and greatest value, and how many it has."""
    solver: Solver = _solver(machine)
    record: Word = _inspected(solver)
    first, last = bound_term(solver, low(solver, record)), bound_term(solver, high(solver, record))
    return first, last, bound_term(solver, size(solver, record))


@builtin("$fd_domain", MACHINE, HELD, OUT)
def domain(machine: Machine) -> Any:
    """A variable's domain."""
    solver: Solver = _solver(machine)
    return domain_term(solver, _inspected(solver))


@builtin("$fd_degree", MACHINE, HELD, OUT)
def constraint_count(machine: Machine) -> int:
    """The number of constraints on a variable."""
    solver: Solver = _solver(machine)
    return degree(solver, _inspected(solver))


@builtin("$fd_residuals", MACHINE, HELD, OUT)
def residuals(machine: Machine) -> list[Any]:
    """The goals for a variable's domain, and for those of its constraints not yet given."""
    solver: Solver = _solver(machine)
    record: Word = known_record(solver, held(machine, 0))
    return residual_goals(solver, record) if record else []
