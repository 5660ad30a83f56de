"""Counting solutions without visiting them, by summing out one variable at a time.

The work grows with the widest table, not with the count, so a map has its trillions of colourings
counted at once.
"""

from heapq import heapify, heappop, heappush
from itertools import product
from math import prod
from typing import Any, NamedTuple

from logic.csp.network import Check, Network, size_of
from logic.engine.query import Budget

WIDEST_TABLE = 4_000_000  # entries
CHECK_COST = 5  # of testing one combination, in nodes of the compiled search
ENTRIES_PER_NODE = 4


class Plan(NamedTuple):
    order: list[int]
    cost: int  # about as many nodes as the compiled search would get through in the time


def plan(network: Network) -> Plan | None:
    """Always take the variable that makes the smallest table. None if one gets too large."""
    sizes = [size_of(variable) for variable in network.variables]
    linked = {
        position: {other for check in checks for other in check.scope}
        for position, checks in enumerate(network.checks_on)
        if checks
    }

    def entries(position: int) -> int:
        return prod(sizes[other] for other in linked[position])

    queue = [(entries(position), position) for position in linked]
    heapify(queue)
    order, total = [], 0
    while queue:
        size, position = heappop(queue)
        if position not in linked or size != entries(position):
            continue
        if size > WIDEST_TABLE or len(linked[position]) > 32:  # numpy's most dimensions
            return None
        order.append(position)
        total += size * len(network.checks_on[position])
        neighbours = linked.pop(position) - {position}
        for other in neighbours:
            linked[other] = (linked[other] | neighbours) - {position}
            heappush(queue, (entries(other), other))
    tests = sum(prod(sizes[position] for position in check.scope) for check in network.checks)
    return Plan(order, CHECK_COST * tests + total // ENTRIES_PER_NODE)


def count(network: Network, order: list[int], budget: Budget) -> int:
    """A table has an axis for each variable of its scope, in the order of elimination."""
    import numpy

    rank = {position: i for i, position in enumerate(order)}
    buckets: list[list[tuple[list[int], Any]]] = [[] for _ in order]
    result = prod(size_of(v) for v in network.variables if v.position not in rank)
    for check in network.checks:
        scope = sorted(check.scope, key=rank.__getitem__)
        shape = [len(network.variables[position].codes) for position in scope]
        table = numpy.array(_truths(network, check, scope, budget), dtype=object).reshape(shape)
        if scope:
            buckets[rank[scope[0]]].append((scope, table))
        else:
            result *= table.item()
    for bucket in buckets:
        scope = sorted({p for positions, _ in bucket for p in positions}, key=rank.__getitem__)
        joint: Any = 1
        for positions, table in bucket:
            joint = joint * table[tuple(slice(None) if p in positions else None for p in scope)]
            budget.steps -= joint.size
            budget.check()
        if len(scope) > 1:
            buckets[rank[scope[1]]].append((scope[1:], joint.sum(axis=0)))
        else:
            result *= joint.sum()
    return result


def _truths(network: Network, check: Check, scope: list[int], budget: Budget) -> list[int]:
    values: Any = {}
    truths = []
    for combination in product(*(network.variables[position].codes for position in scope)):
        values.update(zip(scope, combination, strict=True))
        truths.append(1 if check.holds(values) else 0)
        budget.steps -= 1
        budget.check()
    return truths
