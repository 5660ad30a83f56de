"""The state-space strategies. Each is a generator of solution nodes, whose keyword arguments are
the strategy's options. One that can find only the best solution gives the others by starting
again: a solution that has been reported no longer counts as one."""

from collections.abc import Iterator
from math import inf, nextafter
from typing import Any

from logic.search.frontiers import (
    CHEAPEST,
    FIRST_EXPANDED,
    SHALLOWEST,
    DepthFirst,
    Node,
    UniformCost,
    promise,
)
from logic.search.space import Space


def explore(space: Space, frontier: Any) -> Iterator[Node]:
    """Expand nodes in the order of any frontier."""
    space.configure(getattr(frontier, "keeps", FIRST_EXPANDED), getattr(frontier, "informed", True))
    return _sweep(space, frontier)


def _sweep(space: Space, frontier: Any) -> Iterator[Node]:
    space.begin(frontier)
    return iter(space.next_goal, None)


def depth_limited(space: Space, *, depth: int) -> Iterator[Node]:
    """Depth-first, to paths of at most `depth` steps."""
    space.configure(SHALLOWEST)
    space.depth_limit = min(depth, space.depth_limit)
    yield from _sweep(space, DepthFirst())
    space.exhaustive = space.next_bound == inf


def iterative_deepening(space: Space) -> Iterator[Node]:
    """Depth-limited search to depth 0, 1, 2 and on, until no path meets the limit."""
    space.configure(SHALLOWEST, repeats=True)
    limit = 0.0
    while limit < inf:
        space.depth_limit = int(limit)
        space.tell("bound", None, space.depth_limit)
        yield from _sweep(space, DepthFirst())
        limit = space.next_bound


def iterative_deepening_astar(space: Space) -> Iterator[Node]:
    """Depth-first within a bound on cost plus estimate, raised each round to the least excess."""
    space.configure(CHEAPEST, informed=True, repeats=True)
    space.bound = space.root(space.problem.start).estimate
    while space.bound < inf:
        space.tell("bound", None, space.bound)
        yield from _sweep(space, DepthFirst())
        space.bound = space.next_bound


def branch_and_bound(space: Space, *, bound: float = inf) -> Iterator[Node]:
    """Depth-first, dropping what cannot beat the best solution so far, or costs over `bound`."""

    def best() -> Node | None:
        space.configure(CHEAPEST, informed=True, repeats=True)
        space.bound = bound
        found = None
        for found in _sweep(space, DepthFirst()):
            space.bound = nextafter(found.cost, -inf)
            space.tell("bound", None, found.cost)
        space.exhaustive = found is not None or space.next_bound == inf
        return found

    return iter(best, None)


def recursive_best_first(space: Space) -> Iterator[Node]:
    """Best-first while holding one path and its siblings. A subtree that looks worse than an
    alternative is forgotten, and its root keeps the least value found at its edge."""

    def best() -> Node | None:
        space.configure(CHEAPEST, informed=True, repeats=True)
        root = space.root(space.problem.start)
        space.admit([root])
        # A level is the value that its siblings may not pass, and a [value, node] for each of them.
        levels: list[tuple[Any, list[list[Any]]]] = [(inf, [[promise(root), root]])]
        while levels:
            limit, siblings = levels[-1]
            siblings[:] = [entry for entry in siblings if not space.is_dropped(entry[1])]
            siblings.sort(key=lambda entry: entry[0])
            value = siblings[0][0] if siblings else inf
            if value > limit or value == inf:
                levels.pop()
                space.drop_all([entry[1] for entry in siblings], "forgotten")
                if levels:
                    parent = levels[-1][1][0]
                    parent[0] = value
                    if value < inf:
                        space.admit([parent[1]])
                continue
            node: Node = siblings[0][1]
            space.select(node)
            if space.is_solution(node):
                return node
            children = space.expand(node)
            space.admit(children)
            alternative = siblings[1][0] if len(siblings) > 1 else inf
            entries = [[max(promise(child), value), child] for child in children]
            levels.append((min(limit, alternative), entries))
        return None

    return iter(best, None)


def bidirectional(space: Space) -> Iterator[Node]:
    """Uniform-cost search from the start and from the goals, until no meeting can be cheaper."""
    problem = space.problem
    if problem.goals is None or problem.predecessors is None:
        raise ValueError("bidirectional search needs a problem with goals and predecessors")
    if space.mode != "graph":
        raise ValueError("bidirectional search is a graph search: it meets on remembered states")
    return iter(lambda: _meet(space), None)


class _Side:
    """One half of a bidirectional search."""

    def __init__(self, space: Space, states: list[Any], successors: Any) -> None:
        self.space = space
        self.successors = successors
        self.frontier = UniformCost()
        self.reached: dict[Any, Node] = {}
        self.radius = 0
        self.turn()
        space.put([space.root(state) for state in states])

    def turn(self) -> None:
        self.space.face(self.successors, self.reached)
        self.space.use(self.frontier)


def _meet(space: Space) -> Node | None:
    problem = space.problem
    space.configure(CHEAPEST)
    goals = [goal for goal in problem.goals if space.is_solution(Node(goal))]
    forward = _Side(space, [problem.start], problem.successors)
    backward = _Side(space, goals, problem.predecessors)
    least, meeting = inf, None
    side, other, arrivals = forward, backward, list(forward.reached.values())
    while True:
        for arrival in arrivals:
            twin = other.reached.get(arrival.state)
            if twin is not None and arrival.cost + twin.cost < least:
                least = arrival.cost + twin.cost
                meeting = (arrival, twin) if side is forward else (twin, arrival)
        if len(other.frontier) <= len(side.frontier):
            side, other = other, side
        side.turn()
        node = space.take()
        if node is None or node.cost + other.radius >= least:
            return meeting and _join(*meeting)
        side.radius = node.cost
        arrivals = space.expand(node)
        space.put(arrivals)


def _join(head: Node, tail: Node) -> Node:
    """Extend a path from the start by the reverse of a path from a goal to the same state."""
    total = head.cost + tail.cost
    for step in reversed(tail.lineage()[:-1]):
        node = Node(step.state, total - step.cost, head.depth + 1)
        node.parent, head = head, node
    return head
