"""The order in which to eliminate variables, by the fewest added edges or the smallest table."""

from collections.abc import Container, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from math import log
from random import Random
from typing import Any

import cython

from logic.buffers import Index


def moral_graph(scopes: Iterable[Sequence[int]]) -> dict[int, set[int]]:
    """Each variable's neighbours: those with which it shares a scope."""
    graph: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            graph.setdefault(variable, set()).update(scope)
    for variable, neighbours in graph.items():
        neighbours.remove(variable)
    return graph


def eliminations(
    graph: dict[int, set[int]], sizes: Any, kept: Container[int] = (), attempt: Index = 0
) -> Iterator[tuple[int, set[int]]]:
    """Each variable but the kept, with its neighbours when its turn comes. Uses up the graph.

    Attempt 0 is by least fill, attempt 1 by least size, and later ones add noise to the fill.
    """
    logs = {variable: log(sizes[variable]) for variable in graph}
    weights: dict[Any, Any] = {}
    fills: dict[Any, Any] = {}
    near: set[Any]
    for variable, near in graph.items():
        linked: Index = 0
        weight: cython.double = logs[variable]
        for other in near:
            linked += len(near & graph[other])
            weight += logs[other]
        fills[variable], weights[variable] = (len(near) * (len(near) - 1) - linked) // 2, weight
    random = Random(attempt).random if attempt > 1 else None
    changed: set[Any] = set(graph)
    keys: dict[Any, Any] = {}
    queue: list[Any] = []
    while True:
        for variable in changed:
            if variable not in kept:
                fill, weight = fills[variable], weights[variable]
                if random is not None:
                    fill *= 1 + random() / 2
                key = (weight, fill, variable) if attempt == 1 else (fill, weight, variable)
                keys[variable] = key
                heappush(queue, key)
        while queue and keys.get(queue[0][2]) is not queue[0]:
            heappop(queue)
        if not queue:
            return
        variable = heappop(queue)[2]
        del keys[variable]
        near = graph[variable]
        yield variable, near
        changed = set(near)
        for first in near if fills[variable] else ():
            for second in near - graph[first]:
                if second != first:
                    common: set[Any] = graph[first] & graph[second]
                    for other in common:
                        fills[other] -= 1
                    changed |= common
                    for end, far in (first, second), (second, first):
                        fills[end] += len(graph[end]) - len(common)
                        weights[end] += logs[far]
                        graph[end].add(far)
        for other in near:
            fills[other] -= len(graph[other]) - len(near)
            weights[other] -= logs[variable]
            graph[other].remove(variable)
        changed.discard(variable)
