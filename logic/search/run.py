"""What every search does alike, for proofs and state spaces: it moves nodes on and off a frontier,
counts its work, tells an observer, and stops when a budget is spent."""

import sys
from collections.abc import Iterable
from math import inf
from time import monotonic
from typing import Any, Final

import cython

from logic.engine.errors import BudgetExceeded, PrologError, error
from logic.limits import STEPS_SPENT, TIME_SPENT, check_budget, deadline
from logic.search.frontiers import DROPPED, SELECTED, WAITING, Adapter, Node, Ordering
from logic.search.protocol import Event, Observer, Statistics, now
from logic.syntax.terms import Term, Var

DEFAULT_MEMORY: Final = 1 << 30


def frontier_overflow(limit: Any) -> PrologError:
    detail = (
        f"the search outgrew its limit of {limit / 2**20:,.4g} MB; raise the limit, "
        "or use a strategy that holds less, such as iddfs. A goal under once/1, a condition or a "
        "negation runs depth-first under any strategy, and may be what loops"
    )
    raised = error(Term("resource_error", "frontier_memory"), Term("context", Var(), detail))
    raised.message = f"out of resources: frontier memory ({detail})"
    return raised


@cython.cclass
class Run:
    """The accounts of one search. Its clock runs only between `resume` and `pause`."""

    expanded: cython.longlong
    generated: cython.longlong
    waiting: cython.Py_ssize_t
    largest_frontier: cython.Py_ssize_t
    exhaustive: cython.bint
    observer: Any
    frontier: Any
    _ordering: Ordering
    _steps: cython.longlong
    _timeout: cython.double
    _memory: cython.double
    _seconds: cython.double
    _resumed: cython.double

    def __init__(
        self,
        steps: int | None = None,
        timeout: float | None = None,
        memory: int | None = DEFAULT_MEMORY,
        observer: Observer | None = None,
    ) -> None:
        check_budget(steps, timeout)
        if memory is not None and not memory >= 0:
            raise ValueError(f"memory must be 0 or more, not {memory}")
        self._steps = sys.maxsize if steps is None else int(min(steps, sys.maxsize))
        self._timeout = deadline(timeout) - now()
        self._memory = inf if memory is None else memory
        self.observer = observer
        self.frontier = None
        self.expanded = self.generated = self.waiting = self.largest_frontier = 0
        self.exhaustive = True
        self._seconds = 0
        self._resumed = now()

    def statistics(self) -> Statistics:
        return Statistics(
            self.expanded, self.generated, self.largest_frontier, self._seconds, self.exhaustive
        )

    @cython.ccall
    def resume(self) -> cython.void:
        self._resumed = monotonic()

    @cython.ccall
    def pause(self) -> cython.void:
        paused: cython.double = monotonic()
        self._seconds += paused - self._resumed

    @cython.ccall
    def use(self, frontier: Any) -> cython.void:
        """Search on this frontier from now on."""
        self.frontier = frontier
        self._ordering = frontier if isinstance(frontier, Ordering) else Adapter(frontier)

    @cython.ccall
    def tell(self, kind: Any, node: Node | None, detail: Any) -> cython.void:
        if self.observer is not None:
            in_order = self.frontier if isinstance(self.frontier, Iterable) else None
            self.observer(Event(kind, node, detail, in_order))

    @cython.cfunc
    def count_step(self) -> cython.void:
        if self.expanded >= self._steps:
            raise BudgetExceeded(STEPS_SPENT)
        self.expanded += 1

    @cython.cfunc
    def check_time(self) -> cython.void:
        """Also lets Ctrl-C through, which compiled code would otherwise hold back."""
        if self._seconds + now() - self._resumed > self._timeout:
            raise BudgetExceeded(TIME_SPENT)

    @cython.cfunc
    def check_memory(self, size: cython.double) -> cython.void:
        if size > self._memory:
            raise frontier_overflow(self._memory)

    @cython.ccall
    def admit(self, nodes: list[Any]) -> cython.void:
        """Count the nodes as waiting."""
        node: Node
        for node in nodes:
            node._status = WAITING
            if self.observer is not None:
                self.tell("add", node, None)
        self.waiting += len(nodes)
        self.largest_frontier = max(self.largest_frontier, self.waiting)

    @cython.ccall
    def select(self, node: Node) -> cython.void:
        """Count the node as no longer waiting."""
        self.waiting -= node._status == WAITING
        node._status = SELECTED

    @cython.ccall
    def drop(self, node: Node, reason: str) -> cython.void:
        self.waiting -= node._status == WAITING
        node._status = DROPPED
        self.tell("prune", node, reason)

    @cython.ccall
    def is_dropped(self, node: Node) -> cython.bint:
        return node._status == DROPPED

    @cython.ccall
    def put(self, nodes: list[Any]) -> cython.void:
        """Add the nodes to the frontier."""
        self.admit(nodes)
        overflow = self._ordering.add(nodes)
        if type(overflow) is list and overflow:
            self.exhaustive = False
            self.drop_all(overflow, "no room in the frontier")

    @cython.ccall
    def take(self) -> Node | None:
        """The frontier's next node that has not been dropped while it waited."""
        while len(self._ordering):
            node: Node = self._checked(self._ordering.pop())
            if node._status != DROPPED:
                self.select(node)
                return node
        return None

    @cython.ccall
    def drop_all(self, nodes: Any, reason: str) -> cython.void:
        for each in nodes:
            node: Node = self._checked(each)
            if node._status == WAITING:
                self.drop(node, reason)

    @cython.cfunc
    def _checked(self, node: Any) -> Node:
        if not isinstance(node, Node):
            name = type(self.frontier).__name__
            raise TypeError(
                f"the frontier {name} gave back {node!r}, which is not one of its nodes"
            )
        return node
