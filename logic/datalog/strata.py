"""The order of evaluation: each group of mutually recursive relations after all that it reads."""

from collections import deque
from collections.abc import Iterator

from logic.datalog.rules import Name, NotDatalog, Rules, atoms
from logic.graphs import strong_components


def strata(rules: Rules, goal: Name) -> list[list[Name]]:
    """The strongly connected components of the relations that the goal needs, lowest first.

    Raises `NotDatalog` if one depends on its own negation or aggregate.
    """
    found = strong_components([goal], lambda name: _read_by(rules, name))
    for stratum in found:
        members = set(stratum)
        for rule in (rule for name in stratum for rule in rules[name]):
            for atom, nested in atoms(rule.body):
                if nested is not None and atom.relation in members:
                    way = {"none": "negation", "some": "a condition"}.get(nested.operation)
                    cycle = [rule.head.relation, *_path(rules, atom.relation, rule.head.relation)]
                    loop = " -> ".join(map(str, cycle))
                    reason = f"recursion through {way or 'an aggregate'}: {loop}"
                    raise NotDatalog(rule.place, reason, nested.goal)
    return found


def _read_by(rules: Rules, name: Name) -> Iterator[Name]:
    used = (atom.relation for rule in rules[name] for atom, _ in atoms(rule.body))
    return (relation for relation in used if relation in rules)


def _path(rules: Rules, start: Name, end: Name) -> list[Name]:
    """A shortest chain of dependencies."""
    parents = {start: start}
    frontier = deque([start])
    while end not in parents:
        name = frontier.popleft()
        for successor in _read_by(rules, name):
            if successor not in parents:
                parents[successor] = name
                frontier.append(successor)
    path = [end]
    while path[-1] != start:
        path.append(parents[path[-1]])
    return path[::-1]
