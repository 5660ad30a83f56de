"""Labelling: depth-first search on the machine's own choice points.

A plan says what to label and how. A step is a point of the search: what to do first, and where the
open variables start. The search pushes a real choice point that saves the step of each branch not
taken, and takes it up itself when it fails. So it stays in this loop until there is a solution, and
Prolog can then backtrack into it or cut it like any other goal.

It also stops, with a step to go on from, when goals are to be woken or the fuel is gone.
"""

from typing import Final

import cython

from logic.builtins.attributes import unseal
from logic.engine.cells import small
from logic.engine.layout import ALTERNATIVE, PREVIOUS, SAVED
from logic.engine.words import Buffer, Word
from logic.fd.domains import at_most, cap, high, is_fixed, least, low, size
from logic.fd.numbers import SUP, Number, add, floor_divide, less, load, stored
from logic.fd.propagation import FAILED, GRACE, PAUSED, propagate, resume, suspend
from logic.fd.state import (
    DIFFERS,
    KIND,
    NEXT,
    OF_STEP,
    ON_CHANGE,
    ON_FIX,
    OPERANDS,
    OTHER,
    WATCHER,
    WEIGHT,
    Solver,
    end_of,
    ensure,
    field,
    holds_variable,
    link,
    new_block,
    new_record,
)
from logic.fd.variables import seal

# A plan.
SELECTION: Final = 1
DIRECTION: Final = 2  # 1 to try low values first, -1 for high ones
BRANCHING: Final = 3
OBJECTIVE: Final = 4  # a variable to make least, or none
BEST: Final = 5  # loose: its value in the last solution, or SUP
IMPROVEMENTS: Final = 6  # loose: how many solutions there have been
VARIABLES: Final = 7

LEFTMOST: Final = 0
FEWEST_VALUES: Final = 1
FEWEST_THEN_DEGREE: Final = 2
LEAST_BOUND: Final = 3
GREATEST_BOUND: Final = 4
DEGREE: Final = 5
WEIGHTED_DEGREE: Final = 6

BY_STEP: Final = 0  # a value or not that value, and choose again
BY_VALUES: Final = 1
BY_HALVES: Final = 2

# A step.
PLAN: Final = 1
POSITION: Final = 2
SUBJECT: Final = 3  # the variable of the branch not taken, or a backlog, or none
PIVOT: Final = 4  # that branch's value, or SUP if there is no branch

EXHAUSTED: Final = 0
SOLVED: Final = 1
INTERRUPTED: Final = 2  # go on from `solver.next_step`


@cython.cfunc
@cython.exceptval(-1, check=False)
def new_plan(
    solver: Solver, variables: Buffer, selection: Word, direction: Word, branching: Word
) -> Word:
    """The variables are records with finite domains."""
    plan: Word = new_block(solver, VARIABLES - 1 + variables.size)
    solver.words[plan + SELECTION] = small(selection)
    solver.words[plan + DIRECTION] = small(direction)
    solver.words[plan + BRANCHING] = small(branching)
    solver.words[plan + BEST] = stored(SUP)
    i: Word
    for i in range(variables.size):
        solver.words[plan + VARIABLES + i] = link(variables.words[i])
        if selection == FEWEST_THEN_DEGREE or selection >= DEGREE:
            solver.words[variables.words[i] + WEIGHT] = small(degree(solver, variables.words[i]))
    return plan


@cython.cfunc
@cython.exceptval(-1, check=False)
def degree(solver: Solver, variable: Word) -> Word:
    """The number of constraints that still wait on a variable."""
    count: Word = 0
    entry: Word = field(solver, variable + DIFFERS)
    while entry:
        count += not is_fixed(solver, field(solver, entry + OTHER))
        entry = field(solver, entry + NEXT)
    chain: Word
    for chain in range(ON_FIX, ON_CHANGE + 1):
        entry = field(solver, variable + chain)
        while entry:
            count += field(solver, field(solver, entry + WATCHER) + KIND) != 0
            entry = field(solver, entry + NEXT)
    return count


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def new_step(solver: Solver, plan: Word, position: Word, subject: Word, pivot: Number) -> Word:
    step: Word = new_record(solver, PIVOT)
    solver.words[step + PLAN] = link(plan)
    solver.words[step + POSITION] = small(position)
    solver.words[step + SUBJECT] = link(subject)
    solver.words[step + PIVOT] = stored(pivot)
    return step


@cython.cfunc
@cython.exceptval(-1, check=False)
def search(solver: Solver, step: Word) -> Word:
    """Go on from a step or, with none, from the newest branch not taken."""
    floor: Word = min(0, solver.machine.fuel - GRACE)
    while True:
        if not step:
            choice: Word = solver.machine.choice
            if solver.machine.stack[choice + ALTERNATIVE] != solver.alternative:
                return EXHAUSTED
            solver.machine.restore(choice)
            solver.machine.choice = solver.machine.stack[choice + PREVIOUS]
            step = unseal(solver.words, solver.machine.stack[choice + SAVED], OF_STEP)
        outcome: Word = _descend(solver, step, floor)
        if outcome != EXHAUSTED:
            return outcome
        solver.failures += 1
        step = 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _descend(solver: Solver, step: Word, floor: Word) -> Word:
    """Take a step, and then first branches for as long as they hold."""
    plan: Word = field(solver, step + PLAN)
    position: Word = field(solver, step + POSITION)
    count: Word = end_of(solver, plan) - plan
    variable: Word = _take(solver, step)
    while True:
        solver.culprit = 0
        status: Word = propagate(solver)
        if status == FAILED:
            if field(solver, plan + SELECTION) == WEIGHTED_DEGREE:
                _blame(solver)
            return EXHAUSTED
        if status == PAUSED or solver.machine.wake_from or solver.machine.fuel < floor:
            backlog: Word = suspend(solver) if status == PAUSED else 0
            if backlog or not variable or solver.machine.wake_from:
                solver.next_step = new_step(solver, plan, position, backlog, SUP)
                return INTERRUPTED
        if not variable or is_fixed(solver, variable):
            while position < count and is_fixed(solver, field(solver, plan + position)):
                position += 1
            if position == count:
                return SOLVED
            variable = _select(solver, plan, position)
        _branch(solver, plan, position, variable)
        variable = 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _take(solver: Solver, step: Word) -> Word:
    """Do what a step says. Gives the variable to go on with, if there is no choice of that."""
    plan: Word = field(solver, step + PLAN)
    subject: Word = field(solver, step + SUBJECT)
    pivot: Number = load(solver, step + PIVOT)
    objective: Word = field(solver, plan + OBJECTIVE)
    branching: Word = field(solver, plan + BRANCHING)
    if objective:
        ensure(solver, at_most(solver, objective, add(solver, load(solver, plan + BEST), -1)))
    if pivot == SUP:
        return resume(solver, subject) if subject else 0
    solver.nodes += 1
    sign: Word = field(solver, plan + DIRECTION)
    ensure(solver, cap(solver, subject, -sign, add(solver, -pivot, -1)))
    return subject if branching == BY_VALUES else 0


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _branch(solver: Solver, plan: Word, position: Word, variable: Word) -> Word:
    """Keep the values up to a pivot, counted in the plan's direction; save the rest for later."""
    sign: Word = field(solver, plan + DIRECTION)
    pivot: Number = least(solver, variable, sign)
    if field(solver, plan + BRANCHING) == BY_HALVES:
        pivot = _middle(solver, variable)
        pivot = pivot if sign > 0 else add(solver, -pivot, -1)
    step: Word = seal(solver, new_step(solver, plan, position, variable, pivot), OF_STEP)
    choice: Word = solver.machine.push_choice(solver.alternative, 1)
    solver.machine.stack[choice + SAVED] = step
    solver.nodes += 1
    return cap(solver, variable, sign, pivot)


@cython.cfunc
def _middle(solver: Solver, variable: Word) -> Number:
    """The mean of the bounds, rounded towards zero, but below the upper one."""
    total: Number = add(solver, low(solver, variable), high(solver, variable))
    middle: Number = (
        floor_divide(solver, total, 2) if total >= 0 else -floor_divide(solver, -total, 2)
    )
    return middle if less(solver, middle, high(solver, variable)) else add(solver, middle, -1)


@cython.cfunc
@cython.inline
@cython.exceptval(-1, check=False)
def _select(solver: Solver, plan: Word, position: Word) -> Word:
    """The open variable to branch on: the first of the best."""
    selection: Word = field(solver, plan + SELECTION)
    best: Word = field(solver, plan + position)
    if selection == LEFTMOST:
        return best
    end: Word = end_of(solver, plan)
    solver.machine.fuel -= (end - plan - position) >> 4
    at: Word
    if selection == FEWEST_VALUES:
        fewest: Number = size(solver, best)
        for at in range(plan + position + 1, end):
            if fewest == 2:
                break
            count: Number = size(solver, field(solver, at))
            if count > 1 and less(solver, count, fewest):
                best, fewest = field(solver, at), count
        return best
    for at in range(plan + position + 1, end):
        variable: Word = field(solver, at)
        if not is_fixed(solver, variable) and _is_better(solver, selection, variable, best):
            best = variable
    return best


@cython.cfunc
@cython.exceptval(-1, check=False)
def _is_better(solver: Solver, selection: Word, variable: Word, best: Word) -> cython.bint:
    if selection in (LEAST_BOUND, GREATEST_BOUND):
        sign: Word = 1 if selection == LEAST_BOUND else -1
        return less(solver, least(solver, variable, sign), least(solver, best, sign))
    ours: cython.double = field(solver, variable + WEIGHT)
    theirs: cython.double = field(solver, best + WEIGHT)
    if selection == DEGREE:
        return ours > theirs
    count: Number = size(solver, variable)
    fewest: Number = size(solver, best)
    if selection == WEIGHTED_DEGREE:
        return count * theirs < fewest * ours
    return less(solver, count, fewest) or (count == fewest and ours > theirs)


@cython.cfunc
@cython.exceptval(check=False)
def _blame(solver: Solver) -> cython.void:
    """Add weight to the variables of the constraint that failed."""
    at: Word
    if solver.culprit and solver.source:
        _add_weight(solver, solver.source)
        _add_weight(solver, field(solver, solver.culprit + OTHER))
    elif solver.culprit:
        for at in range(solver.culprit + OPERANDS, end_of(solver, solver.culprit)):
            if holds_variable(solver, at):
                _add_weight(solver, field(solver, at))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _add_weight(solver: Solver, variable: Word) -> cython.void:
    solver.words[variable + WEIGHT] = small(field(solver, variable + WEIGHT) + 1)


@cython.cfunc
@cython.exceptval(-1, check=False)
def note_solution(solver: Solver, plan: Word) -> cython.bint:
    """From now on look only for better solutions. False if the objective is still open."""
    objective: Word = field(solver, plan + OBJECTIVE)
    if not is_fixed(solver, objective):
        return False
    solver.words[plan + BEST] = stored(low(solver, objective))
    solver.words[plan + IMPROVEMENTS] = small(field(solver, plan + IMPROVEMENTS) + 1)
    return True
