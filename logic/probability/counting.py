"""Exact probabilities in a ground program, by compiling it to decision diagrams with PySDD.

Atoms are compiled after those that they depend on. Those in a cycle start false and are raised
until nothing changes, which gives the least model in every world at once.

All depends on the order of the coins. Parts that share nothing are compiled apart, and for each a
few orders race one another, under a limit on size that grows.
"""

from collections.abc import Iterator, Sequence
from math import exp, inf
from typing import Any

import numpy as np
from pysdd.sdd import SddManager, SddNode, Vtree

from logic.graphs import strong_components
from logic.limits import check_room, check_time, room
from logic.probability.formula import Formula
from logic.progress import Progress

ELEMENT_CELLS = 16
"""The memory that PySDD takes for one element, in numbers."""
FIRST_LIMIT = 30_000
BATCH = 300
"""Small parts are compiled together, up to so many nodes."""
MOST_ORDERED = 400
MOST_LINEAR = 4000
"""PySDD recurses as deep as its tree of variables. With more than this, the tree is balanced."""


class Contradiction(Exception):
    """These literals cannot all hold."""


class NegativeCycle(Exception):
    """This node depends on its own negation."""


class _Outgrown(Exception):
    """The diagrams have passed the limit."""


class Part:
    """The nodes that some roots need, in groups of a cycle or one node, the needed first."""

    def __init__(self, formula: Formula, roots: list[int]) -> None:
        self.formula, self.needs = formula, _Needs(formula)
        self.heights: dict[int, int] = {}
        for group in strong_components(roots, self.needs.__getitem__):
            below = (self.heights.get(other, 0) for node in group for other in self.needs[node])
            self.heights |= dict.fromkeys(group, 1 + max(below, default=0))
        self.roots = sorted(roots, key=self.heights.__getitem__)
        self.groups = strong_components(self.roots, self.needs.__getitem__)
        self.coins = [node for node in self.heights if node in formula.chances]

    def _coins_by(self, nodes: Sequence[int]) -> list[int]:
        """Each coin goes with the first rule to need it, directly or through a plain fact.

        A rule in a cycle is an arc, and its turn comes when both its ends have had theirs.
        """
        ranks, places = {node: rank for rank, node in enumerate(nodes)}, dict[int, Any]()
        for node in nodes:
            for rule in self.formula.rules[node]:
                ends = [
                    ranks[n] for n in (node, *rule) if self.heights.get(n) == self.heights[node]
                ]
                place = max(ends), min(ends)
                for other in map(abs, rule):
                    for coin in self.needs[other] if self.heights[other] == 2 else (other,):
                        places[coin] = min(place, places.get(coin, place))
        return sorted(self.coins, key=lambda coin: places.get(coin, (len(ranks), 0)))

    def _narrow(self, group: list[int]) -> list[int]:
        """The nodes of a cycle, in an order that leaves few with neighbours still to come."""
        if not 2 < len(group) <= MOST_ORDERED:
            return self._spread(group[:1], set(group)) if len(group) > 2 else group
        near: dict[int, set[int]] = {node: set() for node in group}
        for node in group:
            for other in (near.keys() & self.needs[node]) - {node}:
                near[node].add(other)
                near[other].add(node)
        order, reached = dict[int, None](), set[int]()

        def growth(node: int) -> tuple[int, ...]:
            closed = sum(near[other] == {node} for other in neighbours[node] if other in order)
            return bool(near[node]) - closed, len(near[node] - reached), len(near[node]), node

        neighbours = {node: list(others) for node, others in near.items()}
        while len(order) < len(group):
            order[node := min(reached - order.keys() or group, key=growth)] = None
            reached |= near[node]
            for other in neighbours[node]:
                near[other].remove(node)
        return list(order)

    def _spread(self, sources: Sequence[int], within: set[int] | None = None) -> list[int]:
        """Breadth-first."""
        seen, order = set(sources), list(sources)
        for node in order:
            for other in self.needs[node]:
                if other not in seen and (within is None or other in within):
                    seen.add(other)
                    order.append(other)
        return order

    def orders(self) -> Iterator[list[int]]:
        """Depth first, by height, and breadth first. In each, users come before what they need."""
        nodes = [node for group in reversed(self.groups) for node in self._narrow(group)]
        yield self._coins_by(nodes)
        yield self._coins_by(sorted(nodes, key=self.heights.__getitem__, reverse=True))
        yield self._coins_by(self._spread(self.roots[::-1]))


class _Needs(dict[int, list[int]]):
    def __init__(self, formula: Formula) -> None:
        self.rules = formula.rules

    def __missing__(self, node: int) -> list[int]:
        self[node] = list(dict.fromkeys(abs(n) for rule in self.rules[node] for n in rule))
        return self[node]


class Diagrams:
    """A part's nodes, compiled in one order of its coins. Stopped work can be taken up."""

    def __init__(self, part: Part, order: list[int]) -> None:
        self.part, size = part, max(1, len(order))
        shape = "right" if size <= MOST_LINEAR else "balanced"
        self.manager = SddManager.from_vtree(Vtree(size, list(range(1, size + 1)), shape))
        self.values = {coin: self.manager.literal(n) for n, coin in enumerate(order, 1)}
        self.tops = {coin: n for n, coin in enumerate(order)}
        chances = np.array([part.formula.chances[coin] for coin in order] or [0.5])
        self.weights = np.concatenate([np.log1p(-chances[::-1]), np.log(chances)])
        self.limit = self.done = 0

    def _checked(self, diagram: SddNode) -> SddNode:
        if self.manager.size() > self.limit:
            raise _Outgrown
        return diagram

    def _top(self, literals: Sequence[int]) -> int:
        return min([self.tops.get(abs(literal), 0) for literal in literals], default=0)

    def every(self, literals: Sequence[int]) -> SddNode:
        """Those low in the order go first, since a diagram grows cheaply at its top."""
        if len(literals) > 2:
            literals = sorted(literals, key=lambda n: self.tops.get(abs(n), 0), reverse=True)
        diagram = None
        for literal in literals:
            value = self.values[literal] if literal > 0 else ~self.values[-literal]
            diagram = value if diagram is None else self._checked(diagram & value)
        return self.manager.true() if diagram is None else diagram

    def _derived(self, node: int) -> SddNode:
        rules = sorted(self.part.formula.rules[node], key=self._top, reverse=True)
        diagram = self.every(rules[0]) if rules else self.manager.false()
        for rule in rules[1:]:
            diagram = self._checked(diagram | self.every(rule))
        self.tops[node] = self._top(rules[-1]) if rules else 0
        return diagram

    def _settle(self, group: list[int]) -> None:
        formula, users = self.part.formula, {node: list[int]() for node in group}
        for node in group:
            self.values.setdefault(node, self.manager.false())
            for literal in (literal for rule in formula.rules[node] for literal in rule):
                if -literal in users:
                    raise NegativeCycle(-literal)
                if literal in users:
                    users[literal].append(node)
        stale = set(group)
        while stale:
            for node in (group := group[::-1]):
                if node in stale:
                    check_time()
                    stale.remove(node)
                    if (diagram := self._derived(node)) != self.values[node]:
                        self.values[node] = diagram
                        stale.update(users[node])

    def compile(self, limit: int) -> None:
        self.limit = limit
        for group in self.part.groups[self.done :]:
            check_time()
            if len(group) > 1 or group[0] in self.part.needs[group[0]]:
                self._settle(group)
            elif group[0] not in self.values:
                self.values[group[0]] = self._derived(group[0])
            self.done += 1

    def log_weight(self, diagram: SddNode) -> float:
        if diagram.is_false() or diagram.is_true():
            return 0 if diagram.is_true() else -inf
        counter = diagram.wmc(log_mode=True)
        counter.set_literal_weights_from_array(self.weights)
        return float(counter.propagate())

    def answers(self, queries: list[int], evidence: list[int]) -> dict[int, float]:
        given = self.every(evidence)
        if given.is_false():
            raise Contradiction(self._culprits(evidence))
        base, found = self.log_weight(given), {}
        for query in queries:
            check_time()
            both = self._checked(given & self.values[query])
            found[query] = 1.0 if both == given else min(1.0, exp(self.log_weight(both) - base))
        return found

    def _culprits(self, evidence: list[int]) -> list[int]:
        for literal in evidence if len(evidence) <= 100 else ():
            if self.every(rest := [other for other in evidence if other != literal]).is_false():
                evidence = rest
        return evidence


def _batches(formula: Formula, roots: list[int]) -> Iterator[list[int]]:
    """The roots in sets, no two of which depend on the same node."""
    needs, leaders = _Needs(formula), {root: root for root in roots}
    owners: dict[int, int] = {}
    sizes = dict.fromkeys(roots, 0)

    def leader(root: int) -> int:
        while leaders[root] != root:
            leaders[root] = leaders[leaders[root]]
            root = leaders[root]
        return root

    for root in sizes:
        pending = [root]
        while pending:
            if (node := pending.pop()) in owners:
                leaders[leader(owners[node])] = leader(root)
            else:
                owners[node] = root
                sizes[root] += 1
                pending += needs[node]
    parts: dict[int, list[int]] = {}
    for root in sizes:
        parts.setdefault(leader(root), []).append(root)
    batch, size = list[int](), 0
    for part in parts.values():
        size += (more := sum(sizes[root] for root in part))
        if batch and size > BATCH:
            yield batch
            batch, size = [], more
        batch += part
    if batch:
        yield batch


def _raced(part: Part, queries: list[int], evidence: list[int], bar: Progress) -> dict[int, float]:
    orders, runners = part.orders(), list[Diagrams]()
    tried: list[list[int]] = []
    limit, most = FIRST_LIMIT + 100 * len(part.heights), room() // ELEMENT_CELLS
    while True:
        for runner in _with_newcomers(runners, part, orders, tried):
            try:
                runner.compile(min(limit, most))
                return runner.answers(queries, evidence)
            except _Outgrown:
                bar.advance(0, f"{runner.manager.size():,} elements")
        if limit >= most:
            check_room(ELEMENT_CELLS * (most + 1), "the decision diagram")
        limit *= 3
        if (
            limit * len(runners) > most // 2
        ):  # there is room only for the one that has come furthest
            runners[:] = [max(runners, key=lambda runner: runner.done)]


def _with_newcomers(
    runners: list[Diagrams], part: Part, orders: Iterator[list[int]], tried: list[list[int]]
) -> Iterator[Diagrams]:
    yield from sorted(runners, key=lambda runner: runner.done, reverse=True)
    for order in orders:
        if order not in tried:
            tried.append(order)
            runners.append(Diagrams(part, order))
            yield runners[-1]


def probabilities(
    formula: Formula, queries: list[int], evidence: list[int], progress: bool
) -> dict[int, float]:
    """The probability of each query node, given that the evidence's literals hold."""
    asked, found = set(queries), dict[int, float]()
    observed: dict[int, list[int]] = {}
    for literal in evidence:
        observed.setdefault(abs(literal), []).append(literal)
    with Progress("counting", len(asked | observed.keys()), progress) as bar:
        for roots in _batches(formula, [*queries, *observed]):
            given = [literal for root in roots for literal in observed.get(root, ())]
            found |= _raced(
                Part(formula, roots), [root for root in roots if root in asked], given, bar
            )
            bar.advance(len(roots))
    return found
