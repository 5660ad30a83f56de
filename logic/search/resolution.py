"""Proof search: each step resolves a node's first goal, and a frontier picks the next node.

Clauses come from the engine's cursor, so its indexes and its update view hold. A goal that is not
taken apart runs on a machine until its next answer or the end of a quantum, and the machine, if it
has more to give, goes back on the frontier as the step's remainder.

The child that a step leaves on the heap is *warm*: it is copied off only if another node is picked
next. So a stretch of the proof that has no alternatives copies nothing.
"""

import sys
from typing import Any, Final

import cython

from logic.builtins.variables import b_setval, temporary_values
from logic.engine.cells import (
    ATOM,
    CALL_GOAL,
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
from logic.engine.control import qualify, strip_module, take_bindings
from logic.engine.convert import forget_variables, functor_cell, to_term
from logic.engine.cursors import INSPECT, next_clause, open_cursor
from logic.engine.errors import PrologError
from logic.engine.images import Image
from logic.engine.layout import MAX_PREDICATE_ARITY, NUMBER
from logic.engine.layout import MODULE as MODULE_OF
from logic.engine.machine import BASE_CHOICE, NURSERY, Machine, acquire
from logic.engine.opcodes import AT_FAIL, AT_PROCEED
from logic.engine.program import Module, Program
from logic.engine.query import Budget, abandon, run_for, start
from logic.engine.services import ANSWERED, FINISHED, PAUSED
from logic.engine.unify import unify
from logic.engine.words import Word, Words, copy_words
from logic.search.frontiers import Node
from logic.search.goals import (
    BARRIER,
    GOAL,
    MODULE,
    REST,
    UNSEEN,
    Shelf,
    field,
    has_cut,
    is_entry,
    length_of,
    new_entry,
    push_goals,
    shelve,
    unshelve,
)
from logic.search.nodes import (
    ProofNode,
    free_image,
    new_proof_node,
    settle,
    store_image,
    take_image,
    visible_goals,
)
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
from logic.search.run import Run

FIRST_QUANTUM: Final = 1000
LEAST_QUANTUM: Final = 100
CALLS_A_NODE: Final = 16  # about as long as expanding one takes
MOST_QUANTUM: Final = 1 << 20
NODE_BYTES: Final = 200
GOALS_SHOWN: Final = 8
NO_LIMIT: Final = 1 << 62


@cython.cclass
class Prover(Run):
    """The proofs of one goal. All of its methods need the program's lock.

    `price(goal)` gives a step's cost, once the goal has been unified with a clause or answered.
    `guess(goal)` estimates the cost of an open goal. `describe(goals, more, template)`
    gives the `state` of a node. Each may be None.
    """

    program: Program
    budget: Budget
    price: Any
    guess: Any
    describe: Any
    is_informed: cython.bint
    depth_limit: Word
    met_limit: cython.bint
    patience: Word  # under a depth limit, the calls that a step may make between two answers
    wasted: Word  # the calls made by steps that ran out of patience
    work: Word
    answer: ProofNode | None
    _honours_cut: cython.bint
    _plans: list[Any]
    _machine: Machine
    _warm: ProofNode | None
    _term: Cell  # the warm node's, or the answer's
    _crowded: Word  # the top of the heap at which a warm node is copied to shed its garbage
    _remainders: dict[Any, Any]  # node -> the bytes of its machine, oldest first
    _remainder_bytes: Word
    _paused: Word
    _store_top: Word
    # The step under way.
    _parent: ProofNode
    _shelf: Shelf | None
    _children: list[Any]

    def __init__(self, program: Program, budget: Budget, observer: Any) -> None:
        Run.__init__(self, memory=program.stack_limit, observer=observer)
        self.program, self.budget = program, budget
        self.price = self.guess = self.describe = self.answer = self._warm = None
        self.is_informed = False
        self.depth_limit = self.patience = NO_LIMIT
        self.work = self._remainder_bytes = self._paused = self._crowded = 0
        self._plans, self._remainders = [], {}
        self._store_top = program.store.top
        self._machine = acquire(program)

    def begin(self, frontier: Any, query: Image, module: Module) -> None:
        """Put on an empty frontier the node for a term `(Template-Globals)-Goal`."""
        self.use(frontier)
        self._honours_cut = hasattr(frontier, "prune")
        self.met_limit, self.wasted = False, 0
        machine: Machine = self._machine
        machine.top, self._warm, self._shelf = 1, None, None
        settle(machine)
        term: Cell = query.load(machine)
        body: Cell = to_body(machine, argument(machine.words, term, 1))
        goals: Cell
        if self._honours_cut or not has_cut(machine, body):
            goals = push_goals(machine, body, module.record, 0, NIL)
        else:
            goals = new_entry(machine, _call(machine, body), module.record, 0, NIL)
        self._children = []
        self._adopt(machine, new_proof_node(0, 0, 0, 1), argument(machine.words, term, 0), goals)
        self.put(self._children)

    def close(self) -> None:
        """Run the cleanup handlers of the steps that are still open, newest first."""
        try:
            while self._remainders:
                self._release(next(reversed(self._remainders)))
        finally:
            self._warm = self.frontier = None
            self._ordering = self._parent = self._children = None  # type: ignore[assignment]
            abandon(self._machine)

    def advance(self, fuel: Word) -> Word:
        """Search until an answer, the end, or about `fuel` more work."""
        stop: Word = self.work + fuel
        while self.work < stop:
            taken: Any = self.take()
            if taken is None:
                return FINISHED
            node: ProofNode = taken
            self.work += 1
            if node._is_answer:
                self._bring(node)
                self.answer = node
                return ANSWERED
            if node.depth >= self.depth_limit:
                self.met_limit = True
                self.drop(node, "at the depth limit")
                continue
            self.budget.steps -= 1
            if self.budget.steps < 0:
                self.budget.check()
            self.expanded += 1
            if self.observer is not None:
                self.tell("expand", node, None)
            self._parent, self._children = node, []
            if node._suspended is None:
                self._bring(node)
                self._step()
            else:
                self._shelf = node._shelf
                self._run(self._resume(node), node._spent)
            self.generated += len(self._children)
            self.put(self._children)
            stored: Word = 8 * (self.program.store.top - self._store_top)
            self.check_memory(stored + self._remainder_bytes + NODE_BYTES * self.waiting)
        return PAUSED

    def answer_template(self) -> tuple[Machine, Cell]:
        """Where the last answer's template is, until the search goes on."""
        machine: Machine = self._machine
        return machine, argument(machine.words, argument(machine.words, self._term, 0), 0)

    def answer_route(self) -> int:
        """A number that is the same for the same proof in every round of a search."""
        return 0 if self.answer is None else self.answer._route

    @cython.ccall
    def drop(self, node: Node, reason: str) -> cython.void:
        Run.drop(self, node, reason)
        if isinstance(node, ProofNode):
            self._release(node)

    @cython.cfunc
    def _release(self, node: ProofNode) -> cython.void:
        free_image(node)
        if node is self._warm:
            self._warm = None
        if node._suspended is not None:
            abandon(self._resume(node))

    @cython.cfunc
    def _resume(self, node: ProofNode) -> Machine:
        """Take a remainder's machine from it."""
        machine: Machine | None = node._suspended
        assert machine is not None
        node._suspended = None
        self._remainder_bytes -= self._remainders.pop(node)
        self._paused -= node._since != 0
        return machine

    @cython.cfunc
    def _bring(self, node: ProofNode) -> cython.void:
        """Have the node's term on the machine."""
        machine: Machine = self._machine
        warm: ProofNode | None = self._warm
        self._warm, self._shelf = None, node._shelf
        settle(machine)
        if warm is node and machine.top < self._crowded:
            return
        if warm is not None:
            self.work += store_image(warm, machine, self._term) >> 5
        if node._size == 0:
            raise ValueError(f"the frontier {type(self.frontier).__name__} gave one node twice")
        root: Word = take_image(node, machine)
        if self.guess is None:
            self._shelf = shelve(machine, self.program.store, root, self._shelf)
        self._term = machine.words[root]
        self._crowded = 2 * machine.top + NURSERY
        self.work += machine.top >> 5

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
                self._start(goal, goal, TRUE, module, barrier, answer, rest)
            return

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
        machine.stack[arity], machine.stack[arity + 1] = body, NIL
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
            self._child(machine, goal, answer, push_goals(machine, left, module, barrier, rest))
            self._cool()
            self._child(machine, goal, answer, push_goals(machine, right, module, barrier, rest))
            return
        side: Cell = machine.new_variable()
        equals: Cell = functor_cell(machine, "=", 2)
        then: Cell = machine.new_pair(equals, side, argument(machine.words, left, 1))
        arrow: Cell = functor_of(machine.words, left)
        test: Cell = machine.new_pair(arrow, argument(machine.words, left, 0), then)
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
        self._child(machine, goal, answer, rest)
        if low < high:
            self._cool()
            machine.end_trial(mark)
            others: Cell = machine.new_compound(functor_of(machine.words, goal))
            copy_words(
                machine.words, first_argument(others), machine.words, first_argument(goal), 3
            )
            machine.words[first_argument(others)] = small(small_value(low) + 1)
            goals: Cell = new_entry(machine, others, module, 0, rest)
            self._adopt(machine, self._later(1), answer, goals)

    @cython.cfunc
    def _start(
        self,
        goal: Cell,
        run: Cell,
        then: Cell,
        module: Word,
        barrier: Word,
        answer: Cell,
        rest: Cell,
    ) -> cython.void:
        """Have the machine `run` a goal as one step, after which `then` is to be proved."""
        machine: Machine = self._machine
        values: Cell = argument(machine.words, answer, 1)
        while values != NIL:
            pair: Cell = argument(machine.words, values, 0)
            name: str = machine.symbols.name(argument(machine.words, pair, 0))
            b_setval(machine, name, argument(machine.words, pair, 1))
            values = argument(machine.words, values, 1)
        term: Cell = machine.new_pair(PAIR, answer, new_entry(machine, goal, module, barrier, rest))
        start(machine, run, self.program.module_at(module), machine.new_pair(PAIR, term, then))
        self._run(machine, 0)

    @cython.cfunc
    def _run(self, machine: Machine, spent: Word) -> cython.void:
        """Give a step its quantum. One that needs many gets a fair share of the search's work."""
        since: Word = self._parent._since
        quantum: Word = FIRST_QUANTUM
        if since and self.waiting:
            share: Word = CALLS_A_NODE * (self.expanded - since) // (self._paused + 1)
            quantum = min(LEAST_QUANTUM + share, MOST_QUANTUM)
        status: Word = FINISHED
        try:
            before: Word = self.budget.steps
            status = run_for(machine, quantum, self.budget)
            self.work += quantum if status == PAUSED else before - self.budget.steps
            if machine.ball is not None:
                raise PrologError(to_term(machine, machine.ball.load(machine)))
            if status == ANSWERED:
                self._follow(machine)
        except BaseException:
            self._retire(machine)
            raise
        if status == PAUSED:
            self._suspend(machine, spent + quantum)
        elif status == ANSWERED and not machine.is_deterministic():
            machine.instruction = AT_FAIL
            self._suspend(machine, 0)
        elif machine is not self._machine or machine.locals:
            self._retire(machine)

    @cython.cfunc
    def _follow(self, machine: Machine) -> cython.void:
        """The child for the answer that a step has just given."""
        term: Cell = argument(machine.words, machine.answer(), 0)
        answer: Cell = argument(machine.words, term, 0)
        entry: Cell = argument(machine.words, term, 1)
        if machine.locals:
            template: Cell = argument(machine.words, answer, 0)
            answer = machine.new_pair(PAIR, template, temporary_values(machine))
        barrier: Word = field(machine.words, entry, BARRIER)
        goals: Cell = push_goals(
            machine,
            argument(machine.words, machine.answer(), 1),
            field(machine.words, entry, MODULE),
            barrier,
            argument(machine.words, entry, REST),
        )
        goal: Cell = NIL if barrier == UNSEEN else argument(machine.words, entry, GOAL)
        self._child(machine, goal, answer, goals)

    @cython.cfunc
    def _retire(self, machine: Machine) -> cython.void:
        if machine is self._machine:
            self._cool()
            self._machine = acquire(self.program)
        abandon(machine)

    @cython.cfunc
    def _suspend(self, machine: Machine, spent: Word) -> cython.void:
        """Put back the remainder of a step. It has `spent` so many calls without answering."""
        if machine is self._machine:
            self._machine = acquire(self.program)
        # A search within a depth limit must not run a step again for each quantum that it takes.
        node: ProofNode = self._later(0 if spent and self.depth_limit != NO_LIMIT else 1)
        if spent:
            node._route, node._since, node._spent = self._parent._route, self.expanded, spent
            self._paused += 1
        node._suspended, node._shelf = machine, self._shelf
        node.estimate, node.state = self._parent.estimate, self._parent.state
        if self.describe is not None:
            node.state = node.state._replace(is_resumed=True)
        size: Word = 8 * (2 * machine.capacity + machine.stack_capacity)
        self._remainders[node] = size
        self._remainder_bytes += size
        if spent > self.patience:
            self.wasted += spent
            self.drop(node, "out of time for this round")
        else:
            self._children.append(node)

    @cython.cfunc
    def _later(self, delay: Word) -> ProofNode:
        """A node for the rest of the parent's step, at no further cost but later in the order."""
        parent: ProofNode = self._parent
        node: ProofNode = new_proof_node(
            parent.cost + delay, parent.paid, parent.depth + delay, self._route()
        )
        if self.observer is not None:
            node.parent = parent
        return node

    @cython.cfunc
    def _child(self, machine: Machine, goal: Cell, answer: Cell, goals: Cell) -> cython.void:
        """Add the node that a step on `goal` leads to. The step is free if that is `[]`."""
        if machine.wake_from:
            wake: Cell = machine.new_compound(functor_cell(machine, "$wake", 1))
            bindings: Cell = take_bindings(machine)
            machine.words[first_argument(wake)] = bindings
            goals = new_entry(machine, wake, self.program.system.record, UNSEEN, goals)
        price: Any = 0 if goal == NIL else 1
        if self.price is not None and goal != NIL:
            price = self.price(to_term(machine, goal))
            forget_variables(machine)
        parent: ProofNode = self._parent
        cost = parent.cost + price
        paid = cost if parent.paid is parent.cost else parent.paid + price
        node: ProofNode = new_proof_node(cost, paid, parent.depth + 1, self._route())
        if self.observer is not None:
            node.parent = parent
        self._adopt(machine, node, answer, goals)

    @cython.cfunc
    def _adopt(self, machine: Machine, node: ProofNode, answer: Cell, goals: Cell) -> cython.void:
        term: Cell = machine.new_pair(PAIR, answer, goals)
        node._is_answer, node._shelf = goals == NIL, self._shelf
        if self.guess is not None:
            node.estimate = sum(map(self.guess, visible_goals(machine, term, sys.maxsize)[0]))
        elif self.is_informed and self.price is None:
            node.estimate = length_of(machine.words, goals)
        if self.describe is not None:
            node.state = self.describe(*visible_goals(machine, term, GOALS_SHOWN))
        if machine is self._machine and machine.choice == BASE_CHOICE:
            self._warm, self._term = node, term
        else:
            self.work += store_image(node, machine, term) >> 5
        self._children.append(node)

    @cython.cfunc
    def _barrier(self) -> Word:
        """Where a cut in a goal that is called now prunes to."""
        return len(self._ordering) if self._honours_cut else 0

    @cython.cfunc
    def _cool(self) -> cython.void:
        """Copy the warm node off the machine."""
        if self._warm is not None:
            self.work += store_image(self._warm, self._machine, self._term) >> 5
            self._warm = None

    @cython.cfunc
    @cython.exceptval(check=False)
    def _route(self) -> Word:
        mixed: Word = (self._parent._route * 0x9E3779B1 + len(self._children) + 1) & (NO_LIMIT - 1)
        return mixed ^ mixed >> 29


@cython.cfunc
def _call(machine: Machine, goal: Cell) -> Cell:
    call: Cell = machine.new_compound(CALL_GOAL)
    machine.words[first_argument(call)] = goal
    return call


@cython.cfunc
@cython.exceptval(check=False)
def _is_finite_range(machine: Machine, goal: Cell) -> cython.bint:
    words: Words = machine.words
    if tag(argument(words, goal, 0)) != INTEGER or tag(argument(words, goal, 1)) != INTEGER:
        return False
    return tag(argument(words, goal, 2)) == REFERENCE
