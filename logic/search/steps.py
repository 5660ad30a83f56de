"""What a step of a proof search yields: child nodes, and remainders.

A goal that is not taken apart runs on a machine until its next answer or the end of a quantum. The
machine, if it has more to give, goes back on the frontier as the step's remainder.

The last child of a step takes over its parent's term and stays on the heap, *warm*, as a root of
the machine. Warm nodes share no variable, so each can be worked on in place, and a stretch of a
proof that has no alternatives copies nothing, however other nodes interleave with it. They are
copied off when the heap is crowded with garbage, or when the machine leaves as a remainder.
"""

from typing import Any, Final

import cython

from logic.builtins.variables import set_temporarily, temporary_values
from logic.engine.cells import (
    NIL,
    PAIR,
    Cell,
    argument,
    first_argument,
)
from logic.engine.control import take_bindings
from logic.engine.convert import functor_cell, to_term
from logic.engine.errors import PrologError
from logic.engine.machine import BASE_CHOICE, Machine, acquire
from logic.engine.opcodes import AT_FAIL
from logic.engine.program import Program
from logic.engine.query import Budget, abandon, run_for, start
from logic.engine.services import ANSWERED, FINISHED, PAUSED
from logic.engine.words import Buffer, Word
from logic.search.frontiers import NEW, WAITING, Node, Ordering
from logic.search.goals import (
    BARRIER,
    GOAL,
    MODULE,
    REST,
    UNSEEN,
    Shelf,
    field,
    is_long,
    length_of,
    new_entry,
    push_goals,
    shelve,
)
from logic.search.nodes import (
    ProofNode,
    blank_node,
    free_image,
    settle,
    store_image,
    take_image,
    visible_goals,
)
from logic.search.prices import Price
from logic.search.run import Run

FIRST_QUANTUM: Final = 1000
LEAST_QUANTUM: Final = 100
MOST_QUANTUM: Final = 1 << 20
CALLS_A_NODE: Final = 16  # take about as long as expanding one
GOALS_SHOWN: Final = 8
WARM_WORDS: Final = 1 << 19
NO_LIMIT: Final = 1 << 62
ROUTE_BITS: Final = NO_LIMIT - 1
SCRAMBLE: Final = 0x9E3779B97F4A7C1


@cython.cclass
class Steps(Run):
    """All of its methods need the program's lock.

    `price` gives a step's cost, once the goal has been unified with a clause or answered. `guess`
    estimates the cost of an open goal. `describe(goals, more, template)` gives the `state` of a
    node. Each may be None.

    A search is *private* if no code of the user's can see its nodes. Its children then go straight
    on to the frontier, and a node that is done with is used again.
    """

    program: Program
    budget: Budget
    price: Price | None
    guess: Price | None
    describe: Any
    is_informed: cython.bint
    depth_limit: Word
    patience: Word  # under a depth limit, the calls that a step may make between two answers
    wasted: Word  # the calls made by steps that ran out of patience
    work: Word
    _machine: Machine
    _warm: list[Any]  # for each of the machine's roots, the node that it was made for
    _warm_count: Word  # of those that still have it
    _term: Cell  # that of the node last brought on to the machine
    _crowded: Word  # the top of the heap at which warm nodes are copied off to shed the garbage
    _remainders: dict[Any, Any]  # node -> the bytes of its machine, oldest first
    _remainder_bytes: Word
    _paused: Word
    _is_private: cython.bint
    _spare: Any  # nodes to use again, chained through `parent`
    # The step under way.
    _parent: ProofNode
    _shelf: Shelf | None
    _children: list[Any]  # empty in a private search
    _child_count: Word

    def __init__(self, program: Program, budget: Budget, observer: Any) -> None:
        Run.__init__(self, memory=program.stack_limit, observer=observer)
        self.program, self.budget = program, budget
        self.price = self.guess = self.describe = self._shelf = None
        self._warm, self._warm_count = [], 0
        self.is_informed = self._is_private = False
        self._spare, self._children, self._child_count = None, [], 0
        self.depth_limit = self.patience = NO_LIMIT
        self.work = self.wasted = self._remainder_bytes = self._paused = self._crowded = 0
        self._remainders = {}
        self._machine = acquire(program)

    def close(self) -> None:
        """Run the cleanup handlers of the steps that are still open, newest first."""
        try:
            while self._remainders:
                self._release(next(reversed(self._remainders)))
        finally:
            self.use(Ordering())
            self._warm, self._shelf, self._spare = [], None, None
            abandon(self._machine)

    @cython.ccall
    def drop(self, node: Node, reason: str) -> cython.void:
        Run.drop(self, node, reason)
        if isinstance(node, ProofNode):
            self._release(node)

    @cython.cfunc
    def _release(self, node: ProofNode) -> cython.void:
        free_image(node)
        if node._root:
            self._take_root(node)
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
        self._shelf = node._shelf
        settle(machine)
        if machine.top >= self._crowded:
            self._cool_all()
        if node._root:
            is_newest: cython.bint = node._root == machine.roots.size
            self._term = self._take_root(node)
            if is_newest or not is_long(machine, self._term, self._shelf):
                return
            self.work += store_image(node, machine, self._term) >> 5
        if node._size == 0:
            raise ValueError(f"the frontier {type(self.frontier).__name__} gave one node twice")
        if self._warm_count == 0:
            self._empty_heap()
        bottom: Word = machine.top
        root: Word = take_image(node, machine)
        if self.guess is None and is_long(machine, machine.words[root], self._shelf):
            self._shelf = shelve(machine, self.program.store, root, self._shelf)
        self._term = machine.words[root]
        size: Word = machine.top - bottom
        self._crowded = max(self._crowded, 2 * size + min(WARM_WORDS, machine.max_words >> 2))
        self.work += size >> 5

    @cython.cfunc
    def _empty_heap(self) -> cython.void:
        """Only while no node is warm."""
        machine: Machine = self._machine
        machine.top = 1
        machine.floor = machine.boundary = self._crowded = 0
        if machine.roots.size:
            self._warm, machine.roots.size = [], 0

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _take_root(self, node: ProofNode) -> Cell:
        """A warm node's term. The node is warm no more."""
        roots: Buffer = self._machine.roots
        term: Cell = roots.words[node._root - 1]
        roots.words[node._root - 1] = NIL
        if node._root == roots.size:
            roots.size -= 1
            self._warm.pop()
        node._root = 0
        self._warm_count -= 1
        return term

    @cython.cfunc
    def _cool(self, node: ProofNode) -> cython.void:
        """Copy a node off the machine, if it is warm."""
        if node._root:
            self.work += store_image(node, self._machine, self._take_root(node)) >> 5

    @cython.cfunc
    def _cool_all(self) -> cython.void:
        node: ProofNode
        for node in self._warm.copy():
            self._cool(node)
        self._warm = []
        if not self._machine.locals:  # a step's tables and global variables have roots there too
            self._machine.roots.size = 0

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
            set_temporarily(machine, name, argument(machine.words, pair, 1))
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
            self._cool_all()
            self._machine = acquire(self.program)
        abandon(machine)

    @cython.cfunc
    def _suspend(self, machine: Machine, spent: Word) -> cython.void:
        """Put back the remainder of a step. It has `spent` so many calls without answering."""
        if machine is self._machine:
            self._cool_all()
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
            self._emit(node)

    @cython.cfunc
    def _later(self, delay: Word) -> ProofNode:
        """A node for the rest of the parent's step, at no further cost but later in the order."""
        parent: ProofNode = self._parent
        node: ProofNode = self._node(
            parent.cost + delay, parent.paid, parent.depth + delay, self._route()
        )
        if self.observer is not None:
            node.parent = parent
        return node

    @cython.cfunc
    def _child(self, machine: Machine, goal: Cell, answer: Cell, goals: Cell) -> ProofNode:
        """Add the node that a step on `goal` leads to. The step is free if that is `[]`."""
        if machine.wake_from:
            wake: Cell = machine.new_compound(functor_cell(machine, "$wake", 1))
            bindings: Cell = take_bindings(machine)
            machine.words[first_argument(wake)] = bindings
            goals = new_entry(machine, wake, self.program.system.record, UNSEEN, goals)
        price: Any = 0 if goal == NIL else 1
        if self.price is not None and goal != NIL:
            price = self.price.of(machine, goal)
        parent: ProofNode = self._parent
        cost = parent.cost + price
        paid = cost if parent.paid is parent.cost else parent.paid + price
        node: ProofNode = self._node(cost, paid, parent.depth + 1, self._route())
        if self.observer is not None:
            node.parent = parent
        self._adopt(machine, node, answer, goals)
        return node

    @cython.cfunc
    def _adopt(self, machine: Machine, node: ProofNode, answer: Cell, goals: Cell) -> cython.void:
        term: Cell = machine.new_pair(PAIR, answer, goals)
        node._is_answer, node._shelf = goals == NIL, self._shelf
        if self.guess is not None:
            node.estimate = self.guess.of_all(machine, goals)
        elif self.is_informed and self.price is None:
            node.estimate = length_of(machine.words, goals)
        if self.describe is not None:
            node.state = self.describe(*visible_goals(machine, term, GOALS_SHOWN))
        if machine is self._machine and machine.choice == BASE_CHOICE:
            node._root = 1 + machine.roots.push(term)
            self._warm.append(node)
            self._warm_count += 1
        else:
            self.work += store_image(node, machine, term) >> 5
        self._emit(node)

    @cython.cfunc
    def _emit(self, node: ProofNode) -> Any:
        """Add a child to those of the step under way."""
        self._child_count += 1
        if self._is_private:
            node._status = WAITING
            self._ordering.push(node)
        else:
            self._children.append(node)

    @cython.cfunc
    @cython.exceptval(-1, check=False)
    def _deliver(self) -> Word:
        """End a step by putting its children on the frontier; give their number."""
        count: Word = self._child_count
        self._child_count = 0
        if self._is_private:
            self._ordering.pushed(count)
            self.waiting += count
            self.largest_frontier = max(self.largest_frontier, self.waiting)
        elif count:
            children, self._children = self._children, []
            self.put(children)
        return count

    @cython.cfunc
    def _node(self, cost: Any, paid: Any, depth: Word, route: Word) -> ProofNode:
        node: ProofNode = blank_node() if self._spare is None else self._spare
        self._spare, node.parent = node.parent, None
        node.cost, node.paid, node.depth, node.estimate = cost, paid, depth, 0
        node._status, node._route, node._is_answer = NEW, route, False
        return node

    @cython.cfunc
    def _recycle(self, node: ProofNode) -> Any:
        """Be done with a node that has been brought on to the machine."""
        if self._is_private:
            node._shelf, node.parent = None, self._spare
            self._spare = node

    @cython.cfunc
    @cython.exceptval(check=False)
    def _route(self) -> Word:
        mixed: Word = (self._parent._route * SCRAMBLE + self._child_count + 1) & ROUTE_BITS
        return mixed ^ mixed >> 29
