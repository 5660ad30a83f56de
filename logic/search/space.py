"""Expanding the nodes of a state space, and the loop that does so in a frontier's order."""

import gc
import sys
from math import inf
from reprlib import repr as brief
from typing import Any, Final

import cython

from logic.errors import InputError
from logic.search.frontiers import (
    ACYCLIC,
    CHEAPEST,
    EVERY,
    FIRST_EXPANDED,
    FIRST_GENERATED,
    NEW,
    SHALLOWEST,
    WAITING,
    Node,
    new_node,
)
from logic.search.heap import is_infinite
from logic.search.problem import Problem
from logic.search.run import Run

MODES = ("graph", "acyclic", "tree")

# Two float sums closer than this are one cost added up in different orders.
ROUNDING = 1e-13

NODE_BYTES: Final = 200
SAMPLE_EVERY: Final = 256
PARTS_WEIGHED: Final = 200


@cython.cclass
class Space(Run):
    """One search through the states of a problem.

    `_reached` maps a state to the node that holds it under the rule `_keeps`. A search that
    generates nodes again, as iterative deepening does, keeps that table between rounds: of equally
    good paths to a state it then follows only the one through the same parent as before.
    """

    problem: Any
    mode: str
    successors: Any
    depth_limit: cython.Py_ssize_t
    bound: cython.double
    next_bound: cython.double
    _heuristic: Any
    _is_goal: Any
    _commits: Any
    _keeps: cython.int
    _repeats: cython.bint
    _needs_order: cython.bint
    _inconsistent: cython.bint
    _has_twins: cython.bint
    _reached: dict[Any, Node]
    _reported: set[Any]
    _branch: list[Node]
    _unexpanded: Node | None
    _state_bytes: cython.double

    def __init__(self, problem: Problem, mode: str = "graph", **budgets: Any) -> None:
        if mode not in MODES:
            raise ValueError(f"unknown mode {mode!r}; the modes are {', '.join(MODES)}")
        Run.__init__(self, **budgets)
        self.problem = problem
        self.mode = str(mode)
        self.successors = problem.successors
        self._is_goal = problem.is_goal
        self._reported = set()
        self._state_bytes = 0
        self.configure(EVERY)

    def configure(self, keeps: int, informed: bool = False, repeats: bool = False) -> None:
        """Start afresh. `keeps` is the strategy's rule for graph search, `informed` says whether
        it reads estimates, and `repeats` whether it generates the same nodes more than once."""
        self._keeps = {"graph": keeps, "acyclic": ACYCLIC, "tree": EVERY}[self.mode]
        self._needs_order = keeps == CHEAPEST
        self._heuristic = self.problem.heuristic if informed else None
        self._repeats = repeats
        self._inconsistent = False
        self._reached = {}
        self._branch = []
        self.waiting = 0
        self.depth_limit = sys.maxsize
        self.bound = inf

    def forbid_negative_costs(self) -> None:
        self._needs_order = True

    def face(self, successors: Any, reached: dict[Any, Node]) -> None:
        """Go on with other arcs and another table of states, as a search from both ends does."""
        self.successors = successors
        self._reached = reached

    def root(self, state: Any) -> Node:
        node: Node = new_node(state, None, 0, 0)
        node.estimate = self._estimate(state)
        if self._keeps != EVERY:
            self.holder(state)
            if self._keeps != FIRST_EXPANDED and self._keeps != ACYCLIC:
                self._reached[state] = node
        return node

    def begin(self, frontier: Any) -> None:
        """Put the start on an empty frontier."""
        self.use(frontier)
        self._commits = self.problem.commits if hasattr(frontier, "prune") else None
        self._unexpanded = None
        self.next_bound = inf
        self.put([self.root(self.problem.start)])

    def next_goal(self) -> Node | None:
        """Expand nodes in the frontier's order until one is a solution."""
        node: Node | None = self._unexpanded
        self._unexpanded = None
        child: Node
        while True:
            if node is None:
                pass
            elif node.depth >= self.depth_limit:
                self.next_bound = node.depth + 1
                self.drop(node, "at the depth limit")
            else:
                children: list[Node] = self.expand(node)
                if self._commits is not None:
                    for child in children:
                        child._barrier = len(self._ordering)
                self.put(children)
            node = self.take()
            while node is not None and not self._enter(node):
                node = self.take()
            if node is None or self.is_solution(node):
                self._unexpanded = node
                return node

    @cython.cfunc
    def _enter(self, node: Node) -> cython.bint:
        """Whether to go on with a node that has just left the frontier."""
        if not is_infinite(self.bound):
            promise: cython.double = node.cost + node.estimate
            if promise > self.bound:
                self.next_bound = min(self.next_bound, promise)
                self.drop(node, "over the bound")
                return False
        if self._keeps == FIRST_EXPANDED:
            known: Node | None = self.holder(node.state)
            if known is not None and not (self._inconsistent and _cheaper(node.cost, known.cost)):
                self.drop(node, "reached before")
                return False
            self._reached[node.state] = node
        if self._commits is not None and self._commits(node.state):
            self.drop_all(self.frontier.prune(node._barrier), "cut")
        return True

    @cython.ccall
    def is_solution(self, node: Node) -> cython.bint:
        if not self._is_goal(node.state):
            return False
        return not self._reported or self._identity(node) not in self._reported

    def report(self, node: Node) -> None:
        """Note a solution, so that the search does not give it again."""
        if self.mode == "graph" or self._repeats:
            self._reported.add(self._identity(node))
        self.tell("answer", node, None)

    @cython.cfunc
    def _identity(self, node: Node) -> Any:
        """Graph search has one solution for each goal state, and tree search one for each path."""
        if self.mode == "graph":
            return node.state
        return tuple([self.rank(step) for step in node.lineage()])

    @cython.ccall
    def rank(self, node: Node) -> cython.Py_ssize_t:
        """The node's place among the successors of its parent."""
        return node._rank

    @cython.ccall
    def holder(self, state: Any) -> Node | None:
        """The node by which the state has been reached, if it has."""
        try:
            return self._reached.get(state)
        except TypeError as error:
            raise TypeError(
                f"the state {brief(state)} cannot be remembered ({error}): "
                "use a tuple or a frozenset, or search with mode='tree'"
            ) from None

    @cython.ccall
    def expand(self, node: Node) -> list[Any]:
        """The node's children, less those that the rule for repeated states rejects."""
        self.count_step()
        if not is_infinite(self._timeout):
            self.check_time()
        if self.observer is not None:
            self.tell("expand", node, None)
        if self._keeps == ACYCLIC:
            self._follow_branch(node)
        children: list[Node] = []
        before: cython.longlong = self.generated
        self._has_twins = False
        for arc in self.successors(node.state):
            try:
                state, step = arc
                size: cython.double = float(+step)
            except TypeError, ValueError:
                raise TypeError(
                    f"the successors of {brief(node.state)} must be (state, cost) pairs "
                    f"with a number for the cost, not {brief(arc)}"
                ) from None
            if not size >= 0 and (self._needs_order or size != size):
                raise bad_cost(node.state, state, step)
            self.generated += 1
            if self.generated % SAMPLE_EVERY == 1:
                self._check_budgets(node, state, len(children))
            if not is_infinite(size):
                child: Node | None = self._child(node, state, step)
                if child is not None:
                    child._rank = self.generated - before
                    children.append(child)
        if self._has_twins:
            return [each for each in children if not self.is_dropped(each)]
        return children

    @cython.cfunc
    def _child(self, parent: Node, state: Any, step: Any) -> Node | None:
        cost = parent.cost + step
        known: Node | None = None if self._keeps == EVERY else self.holder(state)
        if known is not None and not self._replaces(known, parent, cost):
            if self.observer is not None:
                rejected: Node = new_node(state, parent, cost, parent.depth + 1)
                rejected.estimate = known.estimate
                self.drop(rejected, "a cycle" if self._keeps == ACYCLIC else "reached before")
            return None
        child: Node = new_node(state, parent, cost, parent.depth + 1)
        if known is not None:
            child.estimate = known.estimate
        elif self._heuristic is not None:
            child.estimate = self._estimate(state)
            if is_infinite(child.estimate):
                self.drop(child, "a dead end")
                return None
        if self._keeps == FIRST_EXPANDED:
            self._note_consistency(parent, cost, child.estimate)
        elif self._keeps != EVERY and self._keeps != ACYCLIC:
            self._reached[state] = child
            if known is not None and (known._status == WAITING or known._status == NEW):
                self._has_twins |= known._status == NEW
                self.drop(known, "a better path is found")
        return child

    @cython.cfunc
    def _replaces(self, known: Node, parent: Node, cost: Any) -> cython.bint:
        """Whether a new path to a state is worth following, given the known one."""
        if self._keeps == FIRST_GENERATED or self._keeps == ACYCLIC:
            return False
        if self._keeps == FIRST_EXPANDED:
            self._note_consistency(parent, cost, known.estimate)
            return self._inconsistent and _cheaper(cost, known.cost)
        if self._keeps == SHALLOWEST:
            if parent.depth + 1 != known.depth:
                return parent.depth + 1 < known.depth
        elif _cheaper(cost, known.cost):
            return True
        elif not self._repeats or _cheaper(known.cost, cost):
            return False
        if not self._repeats or known.parent is None or known._status == NEW:
            return False
        return bool(known.parent.state == parent.state)

    @cython.cfunc
    def _note_consistency(self, parent: Node, cost: Any, estimate: Any) -> cython.void:
        """A frontier of unknown order reopens states only once the estimate has proved
        inconsistent. Until then best-first search cannot need it, and others would drown in it."""
        if self._heuristic is not None and cost >= parent.cost:
            self._inconsistent |= _cheaper(cost + estimate, parent.cost + parent.estimate)

    @cython.cfunc
    def _estimate(self, state: Any) -> Any:
        return 0 if self._heuristic is None else checked_estimate(self._heuristic, state)

    @cython.cfunc
    def _follow_branch(self, node: Node) -> cython.void:
        """Make `_reached` hold just the node's own path, by changing what differs from the last."""
        fresh: list[Node] = []
        step: Node | None = node
        while step is not None:
            if step.depth < len(self._branch) and self._branch[step.depth] is step:
                break
            fresh.append(step)
            step = step.parent
        while len(self._branch) > node.depth + 1 - len(fresh):
            del self._reached[self._branch.pop().state]
        for step in reversed(fresh):
            self._branch.append(step)
            self._reached[step.state] = step

    @cython.cfunc
    def _check_budgets(self, parent: Node, state: Any, siblings: cython.Py_ssize_t) -> cython.void:
        """Memory is reckoned as the nodes held, times the mean size of a sample of states."""
        self.check_time()
        samples: cython.longlong = self.generated // SAMPLE_EVERY
        if samples % 16 == 0:
            own = _parts(state)
            size = sum(
                [sys.getsizeof(own[key]) for key in own.keys() - _parts(parent.state).keys()]
            )
            self._state_bytes += (size - self._state_bytes) / (samples // 16 + 1)
        held: cython.Py_ssize_t = max(len(self._reached), self.waiting + parent.depth + siblings)
        self.check_memory(held * (NODE_BYTES + self._state_bytes))


@cython.cfunc
def _cheaper(cost: Any, other: Any) -> cython.bint:
    if not cost < other:
        return False
    return not isinstance(cost, float) or bool(other - cost > ROUNDING * abs(cost))


@cython.cfunc
def _parts(state: Any) -> dict[int, Any]:
    """The objects nearest the top of a state, by identity."""
    parts: list[Any] = [state]
    for part in parts:
        if len(parts) < PARTS_WEIGHED and not isinstance(part, type):
            parts.extend(gc.get_referents(part))
    return {id(part): part for part in parts}


@cython.ccall
def checked_estimate(heuristic: Any, state: Any) -> Any:
    estimate = heuristic(state)
    try:
        size: cython.double = float(+estimate)
    except TypeError:
        message = f"the estimate for {brief(state)} must be a number, not {brief(estimate)}"
        raise TypeError(message) from None
    if size != size:
        raise ValueError(f"the estimate for {brief(state)} is not a number (nan)")
    return estimate


class NegativeCost(InputError):
    """An arc costs less than nothing, under a method that relies on paths getting dearer."""

    def __init__(self, tail: Any, head: Any, cost: Any) -> None:
        super().__init__(tail, head, cost)

    def __str__(self) -> str:
        tail, head, cost = map(brief, self.args)
        return (
            f"the arc from {tail} to {head} has the negative cost {cost}, which a cheapest-first "
            "search cannot take: use bellman_ford"
        )


def bad_cost(tail: Any, head: Any, cost: Any) -> ValueError:
    if cost < 0:
        return NegativeCost(tail, head, cost)
    return ValueError(f"the cost from {brief(tail)} to {brief(head)} is not a number (nan)")
