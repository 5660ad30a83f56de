"""The solver without Prolog: one search over terms from Python, on a machine of its own."""

from typing import Any, Final

import cython

from logic.builtins.attributes import unseal
from logic.engine.cells import Cell, argument
from logic.engine.convert import to_cell
from logic.engine.heap import StackOverflow
from logic.engine.layout import PREVIOUS
from logic.engine.machine import BASE_CHOICE, Machine, acquire
from logic.engine.memory import make_room
from logic.engine.opcodes import AT_DISCARD
from logic.engine.program import Program
from logic.engine.query import REFILL, Budget
from logic.engine.signals import let_others_run
from logic.engine.words import Buffer, Word
from logic.fd.domains import add_range, low, new_domain, restrict
from logic.fd.expressions import operand
from logic.fd.numbers import INF, SUP, Number, from_python, to_python
from logic.fd.posting import post, post_test
from logic.fd.propagation import suspend
from logic.fd.search import (
    EXHAUSTED,
    INTERRUPTED,
    OBJECTIVE,
    PLAN,
    SOLVED,
    VARIABLES,
    new_plan,
    new_step,
    note_solution,
    search,
)
from logic.fd.state import OF_STEP, OF_VARIABLE, Solver, attach, end_of, ensure, field, link
from logic.fd.variables import seal
from logic.fd.vocabulary import new_solver

# The machine's roots.
ORIGIN: Final = 0  # a step that starts the search afresh
PENDING: Final = 1  # the step to go on from, or no seal to go on by backtracking

NEVER: Final = 1 << 62


@cython.final
@cython.cclass
class Run:
    """Declare the variables, post the constraints, call `begin`, and then ask for solutions.

    Terms are those of library(clpfd). Any operand of a global constraint may be an expression.
    """

    solver: Solver
    machine: Machine
    budget: Budget
    variables: Buffer  # their records, until `begin`
    watcher: Any  # called at each pause
    pauses: Word
    restart_at: Word
    is_over: cython.bint
    found: Word

    def __init__(self, budget: Budget, watcher: Any = None) -> None:
        self.machine = acquire(Program())
        self.solver = new_solver(self.machine.program)
        self.solver.is_prolog, self.solver.alternative = False, AT_DISCARD
        attach(self.solver, self.machine)
        self.budget, self.watcher, self.variables = budget, watcher, Buffer()
        self.pauses = self.found = 0
        self.restart_at, self.is_over = NEVER, False

    def __del__(self) -> None:
        self.machine.program.machines.clear()  # so that the heap goes at once

    @property
    def nodes(self) -> int:
        return self.solver.nodes

    @property
    def failures(self) -> int:
        return self.solver.failures

    @cython.ccall
    def declare(self, variable: Any, bounds: Any, is_labelled: cython.bint) -> None:
        """`bounds` has the first and last value of each interval of the domain."""
        solver: Solver = self.solver
        record: Word
        i: Word
        if len(bounds) == 2:
            first: Number = from_python(solver, bounds[0])
            record = new_domain(solver, first, from_python(solver, bounds[1]))
        else:
            solver.ranges.size = 0
            for i in range(0, len(bounds), 2):
                first = from_python(solver, bounds[i])
                add_range(solver, first, from_python(solver, bounds[i + 1]))
            record = new_domain(solver, INF, SUP)
            ensure(solver, restrict(solver, record))
        self.machine.imported[variable] = seal(solver, record, OF_VARIABLE)
        if is_labelled:
            self.variables.push(record)

    @cython.cfunc
    def cell(self, term: Any) -> Cell:
        cell: Cell = to_cell(self.machine, term)
        attach(self.solver, self.machine)
        return cell

    def require(self, goals: list[Any]) -> None:
        rest: Cell = self.cell(goals)
        for _ in range(len(goals)):
            post(self.solver, argument(self.solver.words, rest, 0))
            rest = argument(self.solver.words, rest, 1)

    def require_test(self, test: Any, arguments: list[Any]) -> None:
        post_test(self.solver, test, self.cell(arguments))

    def begin(
        self, selection: int, direction: int, branching: int, cost: Any, restarts: bool
    ) -> None:
        """With a `cost`, each solution is cheaper than the last. A search that `restarts` may
        otherwise give one twice."""
        solver: Solver = self.solver
        objective: Word = 0 if cost is None else operand(solver, self.cell(cost))
        self.is_over, self.restart_at = solver.is_refuted, 1 if restarts else NEVER
        plan: Word = new_plan(solver, self.variables, selection, direction, branching)
        solver.words[plan + OBJECTIVE] = link(objective)
        self.machine.roots.push(seal(solver, new_step(solver, plan, VARIABLES, 0, SUP), OF_STEP))
        step: Word = new_step(solver, plan, VARIABLES, suspend(solver), SUP)
        self.machine.roots.push(seal(solver, step, OF_STEP))
        self.machine.imported.clear()

    @cython.cfunc
    @cython.exceptval(check=False)
    def root(self, index: Word) -> Word:
        return unseal(self.solver.words, self.machine.roots.words[index], OF_STEP)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def advance(self, wanted: Word, most_nodes: Word) -> cython.bint:
        """Search until `found` reaches a number. False if the end or the nodes come first."""
        solver: Solver = self.solver
        machine: Machine = self.machine
        self.budget.start()
        try:
            while not self.is_over and solver.nodes < most_nodes:
                fuel: Word = min(REFILL, self.budget.steps)
                machine.fuel = fuel
                outcome: Word = search(solver, self.root(PENDING))
                while outcome == SOLVED and self.found + 1 < wanted and machine.fuel >= 0:
                    self.found += 1
                    outcome = search(solver, 0)
                self.budget.steps -= fuel - machine.fuel
                is_interrupted: cython.bint = outcome == INTERRUPTED
                step: Cell = seal(solver, solver.next_step, OF_STEP) if is_interrupted else link(0)
                machine.roots.words[PENDING] = step
                self.is_over = outcome == EXHAUSTED
                self.found += outcome == SOLVED
                if self.found == wanted:
                    return True
                if not self.is_over:
                    self.pause()
            return False
        except BaseException as fault:
            self.is_over = True
            if type(fault) is StackOverflow:
                raise MemoryError("the search needs more than 1 GB") from None
            raise
        finally:
            self.budget.stop()

    @cython.cfunc
    def pause(self) -> None:
        machine: Machine = self.machine
        self.pauses += 1
        if self.pauses >= self.restart_at and machine.choice != BASE_CHOICE:
            self.restart_at += 1 + self.restart_at // 2
            choice: Word = machine.choice
            while machine.stack[choice + PREVIOUS] != BASE_CHOICE:
                choice = machine.stack[choice + PREVIOUS]
            machine.restore(choice)
            machine.choice = BASE_CHOICE
            machine.roots.words[PENDING] = machine.roots.words[ORIGIN]
        make_room(machine)
        attach(self.solver, machine)
        self.budget.check()
        let_others_run()
        if self.watcher is not None:
            self.watcher()

    def __iter__(self) -> Run:
        return self

    def __next__(self) -> list[Any]:
        """The values of the labelled variables. The caller keeps the budget running."""
        if self.found and not self.is_over:
            self.budget.check()
            make_room(self.machine)
            attach(self.solver, self.machine)
        if not self.advance(self.found + 1, NEVER):
            raise StopIteration
        solver: Solver = self.solver
        plan: Word = field(solver, self.root(ORIGIN) + PLAN)
        if field(solver, plan + OBJECTIVE):
            note_solution(solver, plan)
        values: list[Any] = []
        at: Word
        for at in range(plan + VARIABLES, end_of(solver, plan)):
            values.append(to_python(solver, low(solver, field(solver, at))))
        return values

    def count(self, most_nodes: int = NEVER) -> int | None:
        """The number of solutions, or None if it has passed that many nodes. It can go on."""
        self.advance(NEVER, most_nodes)
        return self.found if self.is_over else None
