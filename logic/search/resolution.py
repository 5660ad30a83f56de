"""One step of a proof: taking a node's first goal apart.

Clauses come from the engine's cursor, so its indexes and its update view hold.
"""

from typing import Any

import cython

from logic.engine.cells import (
    ATOM,
    CALL_GOAL,
    CONS,
    DISJUNCTION,
    IF_THEN,
    INTEGER,
    NIL,
    PAIR,
    REFERENCE,
    SOFT_IF_THEN,
    TRUE,
    Cell,
    argument,
    first_argument,
    functor,
    functor_arity,
    functor_name,
    functor_of,
    has_functor,
    is_compound,
    small,
    small_value,
    tag,
)
from logic.engine.clauses import to_body
from logic.engine.control import qualify, strip_module
from logic.engine.convert import functor_cell
from logic.engine.cursors import INSPECT, next_clause, open_cursor
from logic.engine.layout import MAX_PREDICATE_ARITY, NUMBER
from logic.engine.layout import MODULE as MODULE_OF
from logic.engine.machine import BASE_CHOICE, Machine
from logic.engine.opcodes import AT_PROCEED
from logic.engine.program import Module
from logic.engine.unify import unify
from logic.engine.words import Word, Words, copy_words
from logic.search.goals import (
    BARRIER,
    GOAL,
    MODULE,
    REST,
    field,
    has_cut,
    is_entry,
    length_of,
    new_entry,
    push_goals,
    unshelve,
)
from logic.search.nodes import ProofNode
from logic.search.plans import (
    BOTH,
    BY_CLAUSES,
    CALL,
    CONDITIONAL,
    COUNT,
    CUT,
    EITHER,
    ONE_STEP,
    Plan,
    Planner,
)
from logic.search.steps import Steps


@cython.cclass
class Resolver(Steps):
    _honours_cut: cython.bint
    _plans: list[Any]  # by the number of a calling module's predicate
    _logs: cython.bint  # whether the template is a list of the steps taken, latest first
    _outcome: Cell  # of the step being logged, or `[]`

    @cython.cfunc
    def _open(self, goal: Cell, module: Module) -> Cell:
        """The list of goals that a query starts with."""
        machine: Machine = self._machine
        body: Cell = to_body(machine, goal)
        if self._honours_cut or not has_cut(machine, body):
            return push_goals(machine, body, module.record, 0, NIL)
        call: Cell = machine.new_compound(CALL_GOAL)
        machine.words[first_argument(call)] = body
        return new_entry(machine, call, module.record, 0, NIL)

    @cython.cfunc
    def _step(self) -> cython.void:
        """Make the children of the node whose term is on the machine."""
        machine: Machine = self._machine
        answer: Cell = argument(machine.words, self._term, 0)
        entry: Cell = argument(machine.words, self._term, 1)
        if self._shelf is not None and not is_entry(machine.words, entry):
            entry = unshelve(machine, self._shelf, entry)
            self._shelf = self._shelf.further
        while True:
            goal: Cell = argument(machine.words, entry, GOAL)
            goal = strip_module(machine, goal, field(machine.words, entry, MODULE))
            module: Word = machine.context
            barrier: Word = field(machine.words, entry, BARRIER)
            rest: Cell = argument(machine.words, entry, REST)
            plan: Plan | None = self._plan(machine, goal, module)
            action: Word = ONE_STEP if plan is None else plan.action
            body: Cell = goal
            self._outcome = NIL
            if self._logs:
                answer = self._log(goal, module, answer, rest)
            if plan is not None and action == BY_CLAUSES:
                self._resolve(plan, goal, module, answer, rest)
            elif action == CUT and self._honours_cut:
                self.drop_all(self.frontier.prune(barrier) or (), "cut")
                self._child(machine, goal, answer, rest)
            elif action in (EITHER, CONDITIONAL):
                self._branch(to_body(machine, goal), module, barrier, answer, rest)
            elif action == COUNT and _is_finite_range(machine, goal):
                self._count(goal, module, answer, rest)
            elif action == BOTH or (action == CALL and (body := self._called(goal, module)) != NIL):
                if action == CALL:
                    module, barrier = machine.context, self._barrier()
                entry = push_goals(machine, to_body(machine, body), module, barrier, rest)
                if entry != rest:
                    continue
                self._child(machine, goal, answer, rest)
            else:
                self._start(goal, self._watched(goal), TRUE, module, barrier, answer, rest)
            return

    @cython.cfunc
    def _log(self, goal: Cell, module: Word, answer: Cell, rest: Cell) -> Cell:
        """The answer with one more `step(Goal, Module, GoalsLeft, Outcome)` for `logic.explain`.

        Outcome will be the clause that is used, or the proofs of what the machine runs.
        """
        machine: Machine = self._machine
        self._outcome = machine.new_variable()
        step: Cell = machine.new_compound(functor_cell(machine, "step", 4))
        at: Word = first_argument(step)
        machine.words[at], machine.words[at + 1] = goal, self.program.module_at(module).atom
        machine.words[at + 2] = small(length_of(machine.words, rest))
        machine.words[at + 3] = self._outcome
        steps: Cell = machine.new_pair(CONS, step, argument(machine.words, answer, 0))
        return machine.new_pair(PAIR, steps, argument(machine.words, answer, 1))

    @cython.cfunc
    def _watched(self, goal: Cell) -> Cell:
        """What the machine is to run for a goal."""
        if not self._logs:
            return goal
        return self._machine.new_pair(functor_cell(self._machine, "$prove", 2), goal, self._outcome)

    @cython.cfunc
    def _plan(self, machine: Machine, goal: Cell, module: Word) -> Plan | None:
        """None for a term that cannot be called, whose error the machine will raise."""
        if not is_compound(goal) and tag(goal) != ATOM:
            return None
        key: Cell = functor_of(machine.words, goal) if is_compound(goal) else functor(goal, 0)
        record: Word = self.program.predicate_record(module, key)
        number: Word = self.program.store.words[record + NUMBER]
        if number >= len(self._plans):
            self._plans.extend([None] * (number + 1 - len(self._plans)))
        plan: Plan | None = self._plans[number]
        if plan is None or plan.generation != self.program.store.generation:
            planner: Planner = self.program.state(Planner)
            plan = planner.plan(self.program, self.program.predicate_at(record), self._honours_cut)
            self._plans[number] = plan
        return plan

    @cython.cfunc
    def _called(self, call: Cell, module: Word) -> Cell:
        """The goal that a `call/N` makes, with its module in the machine's `context`; or `[]` if
        the machine has to run it."""
        machine: Machine = self._machine
        closure: Cell = strip_module(machine, argument(machine.words, call, 0), module)
        extra: Word = functor_arity(functor_of(machine.words, call)) - 1
        if not is_compound(closure) and tag(closure) != ATOM:
            return NIL
        goal: Cell = closure
        if extra:
            key: Cell = functor_of(machine.words, closure) if is_compound(closure) else closure
            given: Word = functor_arity(key)
            if given + extra > MAX_PREDICATE_ARITY:
                return NIL
            goal = machine.new_compound(functor(functor_name(key), given + extra))
            at: Word = first_argument(goal)
            copy_words(machine.words, at, machine.words, first_argument(closure), given)
            copy_words(machine.words, at + given, machine.words, first_argument(call) + 1, extra)
        return NIL if not self._honours_cut and has_cut(machine, goal) else goal

    @cython.cfunc
    def _resolve(
        self, plan: Plan, goal: Cell, module: Word, answer: Cell, rest: Cell
    ) -> cython.void:
        """A child for each clause whose head unifies with the goal."""
        machine: Machine = self._machine
        arity: Word = functor_arity(functor_of(machine.words, goal)) if is_compound(goal) else 0
        copy_words(machine.stack, 0, machine.words, first_argument(goal), arity)
        qualify(machine, module, plan.qualified)
        body: Cell = machine.new_variable()
        machine.stack[arity], machine.stack[arity + 1] = body, self._outcome
        home: Word = self.program.store.words[plan.record + MODULE_OF]
        barrier: Word = self._barrier()
        open_cursor(machine, plan.record, INSPECT)
        while True:
            if machine.instruction == AT_PROCEED:
                self._child(machine, goal, answer, push_goals(machine, body, home, barrier, rest))
            if machine.choice == BASE_CHOICE:
                return
            machine.restore(machine.choice)
            next_clause(machine)

    @cython.cfunc
    def _branch(
        self, goal: Cell, module: Word, barrier: Word, answer: Cell, rest: Cell
    ) -> cython.void:
        """A disjunction has a child for each side. A condition is one step that picks a side."""
        machine: Machine = self._machine
        has_else: cython.bint = has_functor(machine.words, goal, DISJUNCTION)
        left: Cell = argument(machine.words, goal, 0) if has_else else goal
        right: Cell = argument(machine.words, goal, 1)
        if not (
            has_functor(machine.words, left, IF_THEN)
            or has_functor(machine.words, left, SOFT_IF_THEN)
        ):
            first: Cell = push_goals(machine, left, module, barrier, rest)
            self._cool(self._child(machine, goal, answer, first))
            self._child(machine, goal, answer, push_goals(machine, right, module, barrier, rest))
            return
        side: Cell = machine.new_variable()
        equals: Cell = functor_cell(machine, "=", 2)
        then: Cell = machine.new_pair(equals, side, argument(machine.words, left, 1))
        arrow: Cell = functor_of(machine.words, left)
        test: Cell = machine.new_pair(arrow, self._watched(argument(machine.words, left, 0)), then)
        if has_else:
            test = machine.new_pair(DISJUNCTION, test, machine.new_pair(equals, side, right))
        self._start(goal, test, side, module, barrier, answer, rest)

    @cython.cfunc
    def _count(self, goal: Cell, module: Word, answer: Cell, rest: Cell) -> cython.void:
        """`between/3`, whose remainder is a smaller range and needs no machine."""
        machine: Machine = self._machine
        low: Cell = argument(machine.words, goal, 0)
        high: Cell = argument(machine.words, goal, 1)
        if low > high:
            return
        mark: Word = machine.begin_trial()
        unify(machine, argument(machine.words, goal, 2), low)
        child: ProofNode = self._child(machine, goal, answer, rest)
        if low < high:
            self._cool(child)
            machine.end_trial(mark)
            others: Cell = machine.new_compound(functor_of(machine.words, goal))
            copy_words(
                machine.words, first_argument(others), machine.words, first_argument(goal), 3
            )
            machine.words[first_argument(others)] = small(small_value(low) + 1)
            goals: Cell = new_entry(machine, others, module, 0, rest)
            self._adopt(machine, self._later(1), answer, goals)

    @cython.cfunc
    def _barrier(self) -> Word:
        """Where a cut in a goal that is called now prunes to."""
        return len(self._ordering) if self._honours_cut else 0


@cython.cfunc
@cython.exceptval(check=False)
def _is_finite_range(machine: Machine, goal: Cell) -> cython.bint:
    words: Words = machine.words
    if tag(argument(words, goal, 0)) != INTEGER or tag(argument(words, goal, 1)) != INTEGER:
        return False
    return tag(argument(words, goal, 2)) == REFERENCE
