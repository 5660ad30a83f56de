"""Search nodes, and the built-in frontiers, which order both proofs and state spaces."""

from bisect import insort
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import Any, Final

import cython

from logic.search.heap import Heap
from logic.search.protocol import Frontier, check_option

if cython.compiled:
    from cython.cimports.cpython.ref import Py_REFCNT

# Where a node stands.
NEW: Final = 0
WAITING: Final = 1
SELECTED: Final = 2
DROPPED: Final = 3

# Which of several paths to one state a graph search keeps.
EVERY: Final = 0
ACYCLIC: Final = 1
FIRST_GENERATED: Final = 2
FIRST_EXPANDED: Final = 3
CHEAPEST: Final = 4
SHALLOWEST: Final = 5


@cython.no_gc
@cython.cclass
class Node:
    """A path from the start: its last `state`, its `cost`, its `depth` in steps, and an
    `estimate` of the cost still to pay. In a proof the state is the list of open goals.

    A search makes millions of nodes, so Python's cycle collector is not told of them.
    """

    state: Any
    parent: Node | None
    cost: Any
    estimate: Any
    depth: cython.Py_ssize_t
    _rank: cython.Py_ssize_t
    _barrier: cython.Py_ssize_t
    _status: cython.int

    def __init__(
        self, state: Any, cost: Any = 0, depth: cython.Py_ssize_t = 0, estimate: Any = 0
    ) -> None:
        self.state = state
        self.parent = None
        self.cost = cost
        self.depth = depth
        self.estimate = estimate
        self._rank = self._barrier = 0
        self._status = NEW

    def __dealloc__(self) -> None:
        """Let go of a long path one node at a time, and not by recursion."""
        above: Node | None = self.parent
        self.parent = None
        while above is not None and Py_REFCNT(above) == 1:
            higher: Node | None = above.parent
            above.parent = None
            above = higher
            higher = None

    def __repr__(self) -> str:
        return f"Node({self.state!r}, cost={self.cost}, depth={self.depth})"

    def __lt__(self, other: Node) -> bool:
        """Nodes tie, so that a `(priority, node)` pair can go on a `heapq`."""
        return False

    def __hash__(self) -> int:
        return id(self) >> 4

    def lineage(self) -> list[Node]:
        """The nodes from the start to this one."""
        nodes = []
        node: Node | None = self
        while node is not None:
            nodes.append(node)
            node = node.parent
        return nodes[::-1]


@cython.cfunc
def new_node(state: Any, parent: Node | None, cost: Any, depth: cython.Py_ssize_t) -> Node:
    """`Node(...)` without the cost of a Python call."""
    node: Node = Node.__new__(Node)
    node.state = state
    node.parent = parent
    node.cost = cost
    node.estimate = 0
    node.depth = depth
    node._rank = node._barrier = 0
    node._status = NEW
    return node


@cython.cclass
class Ordering:
    """The base of the built-in frontiers, which compiled searches call directly.

    To `push` each of a node's children and then say how many were `pushed` is to `add` them,
    without the cost of a list.
    """

    keeps = FIRST_EXPANDED
    informed = False

    @cython.ccall
    def add(self, nodes: Any) -> Any:
        count: cython.Py_ssize_t = 0
        for node in nodes:
            self.push(node)
            count += 1
        self.pushed(count)

    @cython.cfunc
    def push(self, node: Any) -> Any:
        raise NotImplementedError

    @cython.cfunc
    def pushed(self, count: cython.Py_ssize_t) -> Any:
        pass

    @cython.ccall
    def pop(self) -> Any:
        raise NotImplementedError

    def __len__(self) -> int:
        raise NotImplementedError


@cython.cclass
class DepthFirst(Ordering):
    """Newest first, and siblings in their given order."""

    _nodes: list[Any]

    def __init__(self) -> None:
        self._nodes = []

    @cython.cfunc
    def push(self, node: Any) -> Any:
        self._nodes.append(node)

    @cython.cfunc
    def pushed(self, count: cython.Py_ssize_t) -> Any:
        high: cython.Py_ssize_t = len(self._nodes) - 1
        low: cython.Py_ssize_t = high + 1 - count
        while low < high:
            self._nodes[low], self._nodes[high] = self._nodes[high], self._nodes[low]
            low, high = low + 1, high - 1

    @cython.ccall
    def pop(self) -> Any:
        return self._nodes.pop()

    def __len__(self) -> int:
        return len(self._nodes)

    def __iter__(self) -> Iterator[Any]:
        yield from reversed(self._nodes)


@cython.cclass
class Cut(DepthFirst):
    """Depth-first, where a cut or a commit node prunes its alternatives."""

    def prune(self, barrier: int) -> list[Any]:
        dropped = self._nodes[barrier:]
        del self._nodes[barrier:]
        return dropped[::-1]


@cython.cclass
class BreadthFirst(Ordering):
    """Oldest first."""

    keeps = FIRST_GENERATED

    _leaving: list[Any]
    _arriving: list[Any]

    def __init__(self) -> None:
        self._leaving = []
        self._arriving = []

    @cython.cfunc
    def push(self, node: Any) -> Any:
        self._arriving.append(node)

    @cython.ccall
    def pop(self) -> Any:
        if not self._leaving:
            self._arriving.reverse()
            self._leaving, self._arriving = self._arriving, self._leaving
        return self._leaving.pop()

    def __len__(self) -> int:
        return len(self._leaving) + len(self._arriving)

    def __iter__(self) -> Iterator[Any]:
        yield from reversed(self._leaving)
        yield from self._arriving


@cython.cclass
class BestFirst(Ordering):
    """Least `priority(node)` first, compared as floats; then least estimate, then oldest."""

    informed = True

    _priority: Any
    _heap: Heap
    _slots: list[Any]
    _vacant: list[int]

    def __init__(self, priority: Callable[[Node], float] | None) -> None:
        self._priority = priority
        self._heap = Heap()
        self._slots = []
        self._vacant = []

    @cython.cfunc
    def key(self, node: Node) -> cython.double:
        key: cython.double = self._priority(node)
        return key

    @cython.cfunc
    def push(self, node: Any) -> Any:
        if not isinstance(node, Node):
            raise TypeError(f"a frontier holds nodes, not {node!r}")
        known: Node = node
        key: cython.double = self.key(known)
        slot: cython.Py_ssize_t = len(self._slots)
        if self._vacant:
            slot = self._vacant.pop()
            self._slots[slot] = node
        else:
            self._slots.append(node)
        self._heap.push(slot, key, known.estimate)

    @cython.ccall
    def pop(self) -> Any:
        slot: cython.Py_ssize_t = self._heap.pop()
        node = self._slots[slot]
        self._slots[slot] = None
        self._vacant.append(slot)
        return node

    def __len__(self) -> int:
        return self._heap._size

    def __iter__(self) -> Iterator[Any]:
        for slot in self._heap:
            yield self._slots[slot]


@cython.cclass
class AStar(BestFirst):
    """Least `cost + weight * estimate` first. With an admissible estimate, the first solution
    costs at most `max(1, weight)` times the least."""

    keeps = CHEAPEST

    cost_weight: cython.double
    weight: cython.double

    def __init__(self, weight: float = 1.0) -> None:
        check_option("weight", weight)
        if weight == inf:
            raise ValueError("an infinite weight is the strategy greedy")
        BestFirst.__init__(self, None)
        self.cost_weight = 1
        self.weight = weight

    @cython.cfunc
    def key(self, node: Node) -> cython.double:
        cost: cython.double = node.cost
        estimate: cython.double = node.estimate
        return self.cost_weight * cost + self.weight * estimate


@cython.cclass
class UniformCost(AStar):
    """Cheapest first."""

    informed = False

    def __init__(self) -> None:
        AStar.__init__(self, 0)


@cython.cclass
class Greedy(AStar):
    """Least estimate first."""

    keeps = FIRST_GENERATED

    def __init__(self) -> None:
        AStar.__init__(self, 1)
        self.cost_weight = 0


class Beam:
    """Breadth-first, keeping of each level only the `width` nodes of least cost plus estimate."""

    keeps = FIRST_GENERATED
    informed = True

    def __init__(self, width: int) -> None:
        check_option("width", width)
        self.width = width
        self._level: deque[Node] = deque()
        self._next: list[Node] = []

    def add(self, nodes: Iterable[Node]) -> list[Node]:
        for node in nodes:
            insort(self._next, node, key=promise)
        dropped = self._next[self.width :]
        del self._next[self.width :]
        return dropped

    def pop(self) -> Node:
        if not self._level:
            self._level, self._next = deque(self._next), []
        return self._level.popleft()

    def __len__(self) -> int:
        return len(self._level) + len(self._next)

    def __iter__(self) -> Iterator[Node]:
        yield from self._level
        yield from self._next


def promise(node: Node) -> Any:
    """The least that a solution through the node can cost, if its estimate is admissible."""
    return node.cost + node.estimate


@cython.cclass
class Adapter(Ordering):
    """Lets compiled searches drive any other `Frontier`."""

    _frontier: Any

    def __init__(self, frontier: Any) -> None:
        self._frontier = frontier

    @cython.ccall
    def add(self, nodes: Any) -> Any:
        return self._frontier.add(nodes)

    @cython.ccall
    def pop(self) -> Any:
        return self._frontier.pop()

    def __len__(self) -> int:
        return len(self._frontier)


def empty_frontier(source: Any) -> Any:
    """A frontier from a class or function that makes one, or the given frontier, emptied."""
    is_factory = isinstance(source, type) or (callable(source) and not isinstance(source, Frontier))
    frontier = source() if is_factory else source
    if not isinstance(frontier, Frontier):
        raise TypeError(
            f"a strategy is a name or a frontier with add, pop and __len__, not {frontier!r}"
        )
    for _ in range(len(frontier)):
        frontier.pop()
    return frontier
