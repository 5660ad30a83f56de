"""SMA*: A* that holds a fixed number of nodes.

When memory is full the worst leaf is forgotten. Its parent remembers the leaf's value, and waits
in the queue with the least such value, to generate the leaf again if all else turns out worse.
"""

from bisect import bisect_left, insort
from collections.abc import Iterator
from itertools import count
from math import inf
from typing import Any

from logic.search.frontiers import ACYCLIC, Node, promise
from logic.search.space import Space


def memory_bounded_astar(space: Space, *, nodes: int) -> Iterator[Node]:
    """The cheapest solution whose path fits in `nodes` nodes."""
    return iter(lambda: _Memory(space, nodes).best(), None)


class _Held:
    """A node in memory. `forgotten` maps the rank of a forgotten child to its value."""

    def __init__(self, node: Node, parent: _Held | None) -> None:
        self.node = node
        self.parent = parent
        self.children = 0
        self.forgotten: dict[int, Any] = {}
        self.entry: _Entry | None = None


_Entry = tuple[Any, int, int, _Held]


class _Memory:
    def __init__(self, space: Space, room: int) -> None:
        self.space = space
        self.room = room
        self.size = 0
        self.arrivals = count()
        self.queue: list[_Entry] = []
        self.leaves: list[_Entry] = []
        self.holders: dict[Any, Node] = {}

    def best(self) -> Node | None:
        space = self.space
        space.configure(ACYCLIC, informed=True, repeats=True)
        space.forbid_negative_costs()
        root = space.root(space.problem.start)
        if promise(root) < inf:
            self.hold(root, None, promise(root))
        while self.queue:
            value, _, _, held = self.queue[0]
            self.unqueue(held)
            space.select(held.node)
            if space.is_solution(held.node):
                return held.node
            self.expand(held, value)
            while self.size > self.room:
                value, _, _, leaf = self.leaves[-1]
                space.drop(leaf.node, "forgotten")
                self.forget(leaf, value)
        return None

    def expand(self, held: _Held, value: Any) -> None:
        space = self.space
        forgotten, held.forgotten = held.forgotten, {}
        for child in space.expand(held.node):
            if forgotten and space.rank(child) not in forgotten:
                continue
            twin = self.holders.get(child.state) if space.mode == "graph" else None
            if twin is not None and twin.cost <= child.cost and twin.depth <= child.depth:
                space.drop(child, "reached before")
            elif child.depth >= self.room:
                space.exhaustive = False
                space.drop(child, "its path does not fit in memory")
            else:
                self.hold(child, held, max(promise(child), forgotten.get(space.rank(child), value)))
        if not held.children:
            self.rest(held)

    def hold(self, node: Node, parent: _Held | None, value: Any) -> None:
        self.size += 1
        if parent is not None:
            parent.children += 1
        if self.space.mode == "graph":
            self.holders[node.state] = node
        self.space.admit([node])
        self.enqueue(_Held(node, parent), value)

    def rest(self, held: _Held) -> None:
        """A dead end stays while there is room, to stop other paths from exploring its state."""
        held.entry = (inf, -held.node.depth, next(self.arrivals), held)
        insort(self.leaves, held.entry)

    def forget(self, leaf: _Held, value: Any) -> None:
        self.unqueue(leaf)
        self.size -= 1
        if self.space.mode == "graph" and self.holders.get(leaf.node.state) is leaf.node:
            del self.holders[leaf.node.state]
        parent = leaf.parent
        assert parent is not None
        if value < inf:
            if not parent.forgotten:
                self.space.admit([parent.node])
            parent.forgotten[self.space.rank(leaf.node)] = value
        self.unqueue(parent)
        parent.children -= 1
        if parent.forgotten:
            self.enqueue(parent, min(parent.forgotten.values()))
        elif not parent.children:
            self.rest(parent)

    def enqueue(self, held: _Held, value: Any) -> None:
        held.entry = (value, -held.node.depth, next(self.arrivals), held)
        insort(self.queue, held.entry)
        if not held.children:
            insort(self.leaves, held.entry)

    def unqueue(self, held: _Held) -> None:
        if held.entry is not None:
            if held.entry[0] < inf:
                del self.queue[bisect_left(self.queue, held.entry)]
            if not held.children:
                del self.leaves[bisect_left(self.leaves, held.entry)]
            held.entry = None
