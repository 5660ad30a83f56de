"""The driver: it gives a machine fuel, and between refills looks at budgets and signals."""

from contextlib import suppress
from time import monotonic
from typing import Any, Final

import cython

from logic.engine.cells import ATTRIBUTED, CALL_GOAL, PAIR, Cell, argument, first_argument, tag
from logic.engine.control import Backtrace, clean_up_and_fail, enter
from logic.engine.convert import forget_variables, functor_cell, to_cell, to_term, to_terms
from logic.engine.errors import BudgetExceeded, PrologError
from logic.engine.images import Image
from logic.engine.layout import HEAP_TOP, SAVED
from logic.engine.limits import UNLIMITED, Limits, enforce
from logic.engine.machine import BASE_CHOICE, Machine, acquire, relinquish
from logic.engine.opcodes import AT_FAIL, THEN_ANSWER
from logic.engine.program import Module, Program
from logic.engine.sandbox import patrol
from logic.engine.services import ANSWERED, PAUSED, advance
from logic.engine.signals import let_others_run
from logic.engine.words import Word
from logic.syntax.terms import compound

REFILL: Final = 20_000  # calls between two looks at the clock
SANDBOX_REFILL: Final = 128  # as one call may unify two terms that fill the heap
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
    def is_limited(self) -> cython.bint:
        return self.is_timed or self.steps < UNLIMITED // 2

    @cython.ccall
    def narrow(self, outer: Budget) -> None:
        """Allow no more than a running budget has left."""
        self.steps = min(self.steps, outer.steps)
        if outer.is_timed:
            left: cython.double = outer.deadline - monotonic()
            self.seconds = min(self.seconds, left) if self.is_timed else left
            self.is_timed = True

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

    def __enter__(self) -> None:
        self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()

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
    limits: Limits | None = machine.locals.get(Limits) if machine.locals else None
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
        limits = machine.locals.get(Limits) if machine.locals else None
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
        refill: Word = SANDBOX_REFILL if machine.program.sandboxed else REFILL
        status: Word = run_for(machine, refill, budget)
        while status == PAUSED:
            budget.check()
            if machine.program.sandboxed:
                patrol(machine)
            machine.program.leave()
            try:
                let_others_run()
            finally:
                machine.program.enter()
            status = run_for(machine, refill, budget)
    finally:
        budget.stop()
    if machine.ball is not None:
        ball: Image = machine.ball
        machine.ball = None
        error = PrologError(to_term(machine, ball.load(machine)))
        error.stack = machine.local(Backtrace).predicates(machine.program)
        raise error
    return status == ANSWERED


@cython.ccall
def abandon(machine: Machine) -> None:
    """Run the machine's pending cleanup handlers, and give it back."""
    grace: Budget | None = None
    try:
        while machine.cleanup:
            if grace is None:
                limits: Budget = machine.budget
                grace = Budget(None, CLEANUP_SECONDS if limits.is_limited() else None)
            machine.wake_from = 0
            clean_up_and_fail(machine, "!")
            machine.continuation = THEN_ANSWER
            with suppress(PrologError):
                drive(machine, grace)
    except BudgetExceeded:
        pass
    finally:
        relinquish(machine)


@cython.ccall
def has_residuals(machine: Machine) -> cython.bint:
    """Whether a variable that has gone out as a `Var` has attributes."""
    variable: Cell
    for variable in machine.exported:  # noqa: SIM110 - a C function cannot hold a generator
        if tag(variable) == ATTRIBUTED:
            return True
    return False


@cython.ccall
def with_residuals(machine: Machine, term: Cell, budget: Budget) -> tuple[Any, Any]:
    """The values of a term and of the goals that wait on its variables, as `copy_term/3` has it."""
    program: Program = machine.program
    image: Image = Image(program.store, machine, term)
    other: Machine = acquire(program)
    try:
        results: Cell = other.new_pair(PAIR, other.new_variable(), other.new_variable())
        original: Cell = image.load(other)
        goal: Cell = other.new_compound(functor_cell(other, "copy_term", 3))
        other.words[first_argument(goal)] = original
        other.words[first_argument(goal) + 1] = argument(other.words, results, 0)
        other.words[first_argument(goal) + 2] = argument(other.words, results, 1)
        start(other, goal, program.system, results)
        drive(other, budget)
        copy = to_terms(other, argument(other.words, other.answer(), 0))
        return copy, to_terms(other, argument(other.words, other.answer(), 1))
    finally:
        forget_variables(other)
        abandon(other)


@cython.final
@cython.cclass
class Query:
    """A goal and its answers, one at a time. Each answer is the instance of a template.

    A caller that reads the answer from the machine itself holds the lock, and calls `step` and,
    if that is true, `settle`.
    """

    program: Program
    machine: Machine | None  # None once it is closed
    budget: Budget
    has_answered: cython.bint
    is_running: cython.bint

    def __init__(
        self, program: Program, module: Module, goal: Any, template: Any, budget: Budget | None
    ) -> None:
        self.program = program
        self.machine = None
        program.enter()
        try:
            machine: Machine = self.begin(program, Budget() if budget is None else budget)
            both: Cell = to_cell(machine, compound("-", (goal, template)))
            forget_variables(machine)
            start(
                machine, argument(machine.words, both, 0), module, argument(machine.words, both, 1)
            )
        finally:
            program.leave()

    @cython.cfunc
    def begin(self, program: Program, budget: Budget) -> Machine:
        """Take an empty machine, which the caller is to `start`."""
        self.program, self.budget = program, budget
        self.has_answered = self.is_running = False
        machine: Machine = acquire(program)
        self.machine = machine
        return machine

    def __iter__(self) -> Query:
        return self

    def __next__(self) -> Any:
        self.program.enter()
        try:
            machine: Machine | None = self.step()
            if machine is None:
                raise StopIteration
            try:
                return to_terms(machine, machine.answer())
            finally:
                self.settle(machine)
        finally:
            self.program.leave()

    @cython.cfunc
    def step(self) -> Machine | None:
        """The machine, at its next answer. With none, or an exception, the query is closed."""
        if self.is_running:
            raise RuntimeError("this query is already running")
        machine: Machine | None = self.machine
        if machine is None:
            return None
        if self.has_answered:
            machine.instruction = AT_FAIL
        self.has_answered, self.is_running = False, True
        try:
            self.has_answered = drive(machine, self.budget)
        finally:
            if not self.has_answered:
                self.settle(machine)
        return machine if self.has_answered else None

    @cython.cfunc
    def settle(self, machine: Machine) -> None:
        """End a step, and with it the query if there can be no more answers."""
        self.is_running = False
        forget_variables(machine)
        if not self.has_answered or machine.is_deterministic():
            self.machine = None
            abandon(machine)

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
