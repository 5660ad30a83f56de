"""Rules `Head, Guard => Body`, whose head matches a goal without binding it.

A rule is stored as the clause `Head :- Guard, !, Body`, which is what `clause/2` shows. With no
guard the cut is left out, unless the body has one of its own that could be taken for it.
"""

from functools import reduce
from typing import Any

from logic.engine.compiler.goals import parts
from logic.engine.errors import indicator
from logic.syntax.terms import Term, Var, is_compound, variable_counts

PROPERTY = "ssu"


def _conjuncts(body: Any) -> list[Any]:
    goals, pending = [], [body]
    while pending:
        goal = pending.pop()
        if is_compound(goal, ",", 2):
            pending += goal.args[::-1]
        else:
            goals.append(goal)
    return goals


def _conjunction(goals: list[Any]) -> Any:
    return reduce(lambda rest, goal: Term(",", goal, rest), reversed(goals))


def _split(stored: Any) -> tuple[list[Any], Any]:
    """The goals of the guard, and the body."""
    if is_compound(stored, ":", 2):
        module, inner = stored.args
        guard, body = _split(inner)
        return [Term(":", module, goal) for goal in guard], Term(":", module, body)
    goals = _conjuncts(stored)
    if "!" not in goals[:-1]:
        return [], stored
    cut = goals.index("!")
    return goals[:cut], _conjunction(goals[cut + 1 :])


def stored_body(guard: Any, body: Any) -> Any:
    """The body of the clause that stands for a rule. `guard` is None if it has none."""
    if guard is None and "!" not in _conjuncts(body)[:-1]:
        return body
    return _conjunction([*([] if guard is None else _conjuncts(guard)), "!", body])


def as_rule(head: Any, stored: Any) -> Term:
    guard, body = _split(stored)
    return Term("=>", _conjunction([head, *guard]), body)


def as_clause(arguments: list[Any], stored: Any) -> list[Any]:
    """The arguments and body of a plain clause that does what the rule does.

    The tests that stand for the head are the system's own, so that no tracer shows them.
    """
    seen: set[Var] = set()
    pending: list[tuple[Var, Any]] = []

    def place(pattern: Any) -> Var:
        if type(pattern) is Var and pattern not in seen:
            seen.add(pattern)
            return pattern
        pending.append((Var(), pattern))
        return pending[-1][0]

    head = [place(argument) for argument in arguments]
    guard, body = _split(stored)
    # A guard that starts by giving an argument a pattern is part of the head.
    while guard and is_compound(guard[0], "=", 2) and guard[0].args[0] in head:
        if type(guard[0].args[1]) is Var:
            break
        pending.append(guard.pop(0).args)
    tests: list[Any] = []
    for subject, pattern in pending:  # it grows on the way
        split = parts(pattern)
        if split is None or (type(pattern) is list and not variable_counts(pattern)):
            tests.append(Term("==", subject, pattern))
        else:
            shape = Term(split[0], *map(place, split[1]))
            tests += [Term("nonvar", subject), Term("=", subject, shape)]
    tests = [Term(":", "system", test) for test in tests]
    return [*head, _conjunction([*tests, *guard, "!", body])]


def no_match(module: str, name: str, arity: int) -> list[Any]:
    """The clause that follows a predicate's rules, and raises the error."""
    head = [Var() for _ in range(arity)]
    goal: Any = Term(name, *head) if head else name
    where = indicator(name, arity)
    if module != "user":
        goal, where = Term(":", module, goal), Term(":", module, where)
    formal = Term("existence_error", "matching_rule", goal)
    return [*head, Term("throw", Term("error", formal, Term("context", where, Var())))]
