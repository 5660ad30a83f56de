"""The driver: it gives a machine fuel, and between refills looks at budgets and signals."""

from contextlib import suppress
from time import monotonic
from typing import Any, Final

import cython

from logic.engine.cells import CALL_GOAL, Cell, argument
from logic.engine.control import clean_up_and_fail, enter
from logic.engine.convert import forget_variables, to_cell, to_term, to_terms
from logic.engine.errors import BudgetExceeded, PrologError
from logic.engine.images import Image
from logic.engine.layout import HEAP_TOP, SAVED
from logic.engine.limits import UNLIMITED, Limits, enforce
from logic.engine.machine import BASE_CHOICE, Machine, acquire, relinquish
from logic.engine.opcodes import AT_FAIL, THEN_ANSWER
from logic.engine.program import Module, Program
from logic.engine.services import ANSWERED, PAUSED, advance
from logic.engine.signals import let_others_run
from logic.engine.words import Word
from logic.syntax.terms import compound

REFILL: Final = 20_000  # calls between two looks at the clock
CLEANUP_SECONDS = 1.0  # what the cleanup handlers of a query with a budget get when it is closed


@cython.final
@cython.cclass
class Budget:
    """Calls and seconds left. Time runs only while a query does; nested queries share it."""

    steps: Word
    seconds: cython.double
    deadline: cython.double
    is_timed: cython.bint
    running: Word

    def __init__(self, steps: int | None = None, seconds: float | None = None) -> None:
        self.steps = UNLIMITED if steps is None else min(steps, UNLIMITED)
        self.is_timed = seconds is not None
        self.seconds = self.deadline = 0.0 if seconds is None else seconds
        self.running = 0

    @cython.ccall
    def start(self) -> None:
        if self.is_timed and not self.running:
            self.deadline = monotonic() + self.seconds
        self.running += 1

    @cython.ccall
    def stop(self) -> None:
        self.running -= 1
        if self.is_timed and not self.running:
            self.seconds = self.deadline - monotonic()

    @cython.ccall
    def check(self) -> None:
        if self.steps < 0:
            raise BudgetExceeded("the step budget is spent")
        if self.is_timed and monotonic() > self.deadline:
            raise BudgetExceeded("the time budget is spent")


@cython.ccall
def start(machine: Machine, goal: Cell, module: Module, answer: Cell) -> None:
    """Set an empty machine, on whose heap the terms have been built, to prove a goal."""
    machine.stack[BASE_CHOICE + SAVED] = answer
    machine.stack[BASE_CHOICE + HEAP_TOP] = machine.boundary = machine.top
    machine.stack[0] = goal
    enter(machine, machine.program.predicate_record(module.record, CALL_GOAL))


@cython.ccall
def run_for(machine: Machine, fuel: Word, budget: Budget) -> Word:
    """Advance a machine by at most so many calls, which come out of the budget."""
    limits: Limits | None = machine.locals.get(Limits)
    if limits is not None:
        fuel = limits.enter(fuel)
    machine.fuel = machine.granted = min(fuel, budget.steps)
    machine.budget = budget
    try:
        status: Word = advance(machine)
    finally:
        used: Word = machine.granted - machine.fuel
        machine.fuel = machine.granted = 0
        budget.steps -= used
        machine.program.inferences += used
        limits = machine.locals.get(Limits)
        if limits is not None:
            limits.leave(used)
    if status == PAUSED:
        enforce(machine)
    return status


@cython.ccall
def drive(machine: Machine, budget: Budget) -> cython.bint:
    """Run to the next answer, holding the program's lock but for the pauses."""
    budget.start()
    try:
        status: Word = run_for(machine, REFILL, budget)
        while status == PAUSED:
            budget.check()
            machine.program.leave()
            try:
                let_others_run()
            finally:
                machine.program.enter()
            status = run_for(machine, REFILL, budget)
    finally:
        budget.stop()
    if machine.ball is not None:
        ball: Image = machine.ball
        machine.ball = None
        raise PrologError(to_term(machine, ball.load(machine)))
    return status == ANSWERED


@cython.ccall
def abandon(machine: Machine) -> None:
    """Run the machine's pending cleanup handlers, and give it back."""
    try:
        while machine.cleanup:
            limits: Budget = machine.budget
            is_limited: cython.bint = limits.is_timed or limits.steps < UNLIMITED // 2
            machine.wake_from = 0
            clean_up_and_fail(machine, "!")
            machine.continuation = THEN_ANSWER
            with suppress(PrologError):
                drive(machine, Budget(None, CLEANUP_SECONDS if is_limited else None))
    except BudgetExceeded:
        pass
    finally:
        relinquish(machine)


@cython.final
@cython.cclass
class Query:
    """A goal and its answers, one at a time. Each answer is the instance of a template."""

    program: Program
    machine: "Machine | None"  # None once it is closed
    budget: Budget
    has_answered: cython.bint
    is_running: cython.bint

    def __init__(
        self, program: Program, module: Module, goal: Any, template: Any, budget: Budget | None
    ) -> None:
        self.program = program
        self.machine = None
        self.budget = Budget() if budget is None else budget
        self.has_answered = self.is_running = False
        program.enter()
        try:
            machine: Machine = acquire(program)
            self.machine = machine
            both: Cell = to_cell(machine, compound("-", (goal, template)))
            forget_variables(machine)
            start(
                machine, argument(machine.words, both, 0), module, argument(machine.words, both, 1)
            )
        finally:
            program.leave()

    def __iter__(self) -> "Query":
        return self

    def __next__(self) -> Any:
        self.program.enter()
        try:
            if self.is_running:
                raise RuntimeError("this query is already running")
            return self._answer()
        finally:
            self.program.leave()

    @cython.cfunc
    def _answer(self) -> Any:
        machine: Machine | None = self.machine
        if machine is None:
            raise StopIteration
        is_open: cython.bint = False
        self.is_running = True
        try:
            if self.has_answered:
                machine.instruction = AT_FAIL
            if not drive(machine, self.budget):
                raise StopIteration
            self.has_answered = True
            answer = to_terms(machine, machine.answer())
            forget_variables(machine)
            is_open = not machine.is_deterministic()
            return answer
        finally:
            self.is_running = False
            if not is_open:
                self.close()

    @cython.ccall
    def close(self) -> None:
        """Give up the remaining answers, which runs their cleanup handlers."""
        self.program.enter()
        try:
            if self.is_running:
                raise RuntimeError("a running query cannot be closed")
            machine: Machine | None = self.machine
            self.machine = None
            if machine is not None:
                abandon(machine)
        finally:
            self.program.leave()

    def __del__(self) -> None:
        # Python's collector can get here in the middle of anything, the engine's own work included.
        if self.machine is not None and self.program.depth:
            self.program.abandoned.append(self)
        elif self.machine is not None:
            self.close()


@cython.ccall
def solve_once(program: Program, module: Module, goal: Any, template: Any, budget: Any) -> Any:
    """The template's instance for the goal's first answer, or None."""
    query: Query = Query(program, module, goal, template, budget)
    try:
        return next(query, None)
    finally:
        query.close()
