"""A decision tree as Horn clauses that predict exactly what it does."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import inf, nextafter
from typing import Any

import numpy as np

from logic.learn.data import Categories
from logic.syntax.terms import Term, Var, is_compound, variable_counts
from logic.syntax.writer import write_term

LEAF = -1


def boundary(threshold: float) -> float:
    """The greatest float that goes left. scikit-learn rounds a feature to single precision before
    it compares, so this lies half-way between two of those, and not at the threshold."""
    below = np.float32(threshold)
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-inf))
    middle = (float(below) + float(np.nextafter(below, np.float32(inf)))) / 2
    return middle if np.float32(middle) == below else nextafter(middle, -inf)


def tree_clauses(
    tree: Any,
    name: str,
    categories: list[Categories],
    classes: Categories,
    names: Sequence[str] | None,
) -> list[Term]:
    if names is None or len(set(names)) < len(names):
        names = [f"X{n + 1}" for n in range(len(categories))]
    clauses = []
    for limits, result in _leaves(tree, categories, classes is None):
        variables = [Var(each) for each in names]
        goals = [
            goal
            for feature, limit in limits.items()
            for goal in _tests(variables[feature], limit, categories[feature])
        ]
        head = Term(name, *variables, result if classes is None else classes[result])
        body = reduce(lambda rest, goal: Term(",", goal, rest), goals[::-1]) if goals else None
        clauses.append(head if body is None else Term(":-", head, body))
    return clauses


def _leaves(
    tree: Any, categories: list[Categories], is_regression: bool
) -> Iterator[tuple[dict[int, Any], Any]]:
    """What each path leaves open, as an interval or a list of codes by feature, and its result.

    A subtree whose leaves all agree counts as one leaf.
    """
    left, right = tree.children_left.tolist(), tree.children_right.tolist()
    values = tree.value[:, 0]
    results = (values[:, 0] if is_regression else values.argmax(axis=1)).tolist()
    for node in reversed(range(tree.node_count)):
        if left[node] != LEAF:
            agree = results[left[node]] == results[right[node]]
            results[node] = results[left[node]] if agree else None
    columns = [(n, code) for n, each in enumerate(categories) for code in range(len(each or [0]))]
    splits, thresholds = tree.feature.tolist(), tree.threshold.tolist()
    pending: list[tuple[int, dict[int, Any]]] = [(0, {})]
    while pending:
        node, limits = pending.pop()
        if results[node] is not None:
            yield limits, results[node]
            continue
        feature, code = columns[splits[node]]
        parts: tuple[Any, Any]
        if (known := categories[feature]) is None:
            (low, high), edge = limits.get(feature, (-inf, inf)), boundary(thresholds[node])
            parts = (low, min(high, edge)), (max(low, edge), high)
        else:
            parts = [n for n in limits.get(feature, range(len(known))) if n != code], [code]
        pending.append((right[node], limits | {feature: parts[1]}))
        pending.append((left[node], limits | {feature: parts[0]}))


def _tests(variable: Var, limit: Any, categories: Categories) -> list[Term]:
    if categories is None:
        sides = zip((">", "=<"), limit, strict=True)
        return [Term(relation, variable, edge) for relation, edge in sides if abs(edge) != inf]
    allowed = [categories[code] for code in limit]
    return [Term("memberchk", variable, allowed) if allowed[1:] else Term("=", variable, *allowed)]


def clause_text(clause: Term) -> str:
    """One goal a line, and `_` for a feature that the clause does not test."""
    for variable, count in variable_counts(clause).items():
        if count == 1:
            variable.name = "_"
    if not is_compound(clause, ":-", 2):
        return f"{_written(clause)}.\n"
    head, rest = clause.args
    goals = []
    while is_compound(rest, ",", 2):
        goal, rest = rest.args
        goals.append(goal)
    lines = ",\n    ".join(map(_goal_text, (*goals, rest)))
    return f"{_written(head)} :-\n    {lines}.\n"


def _written(term: Any) -> str:
    return write_term(term, quoted=True, spacing="next_argument")


def _goal_text(goal: Term) -> str:
    """With spaces round its operator. The writer brackets what needs it."""
    text, start = _written(goal), f"{goal.args[0]}{goal.name}"
    if not text.startswith(start):
        return text
    value = text.removeprefix(start).strip()
    is_symbol = not (value[-1].isalnum() or value[-1] in ")'\"")  # it would run into a full stop
    return f"{goal.args[0]} {goal.name} {f'({value})' if is_symbol else value}"
