"""The graph of a Bayes net. Variables are numbers, and `parents[v]` lists those of v."""

from collections.abc import Collection, Iterable, Sequence
from graphlib import TopologicalSorter

Parents = Sequence[Sequence[int]]


def parents_first(parents: Parents) -> list[int]:
    """Raises graphlib's `CycleError` if there is no such order."""
    return list(TopologicalSorter(dict(enumerate(parents))).static_order())


def children_of(parents: Parents) -> list[list[int]]:
    children: list[list[int]] = [[] for _ in parents]
    for child, family in enumerate(parents):
        for parent in family:
            children[parent].append(child)
    return children


def ancestry(parents: Parents, variables: Iterable[int]) -> set[int]:
    """The variables and their ancestors. No other bears on their distribution."""
    found = set(variables)
    pending = list(found)
    while pending:
        for parent in parents[pending.pop()]:
            if parent not in found:
                found.add(parent)
                pending.append(parent)
    return found


def connected(parents: Parents, sources: Iterable[int], given: Collection[int]) -> set[int]:
    """The variables that an active trail joins to a source: Shachter's Bayes ball."""
    children = children_of(parents)
    seen = {(source, True) for source in sources}
    pending = list(seen)
    while pending:
        variable, is_from_child = pending.pop()
        moves = [] if variable in given else [(child, False) for child in children[variable]]
        if is_from_child != (variable in given):
            moves += [(parent, True) for parent in parents[variable]]
        pending += (new := set(moves) - seen)
        seen |= new
    return {variable for variable, _ in seen if variable not in given}
