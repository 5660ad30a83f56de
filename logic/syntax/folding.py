"""Moves the unifications that start a body into the head, as SWI-Prolog shows a static clause."""

from typing import Any

from logic.syntax.terms import Term, Var, is_compound, variable_counts


def fold_unifications(clause: Any) -> Any:
    """`p(f(Y)) :- q(Y)` for `p(X) :- X = f(Y), q(Y)`, where X occurs nowhere else."""
    match clause:
        case Term(":-", (Term(name, given), body)) if name != ":":
            arguments = list(given)
        case _:
            return clause
    counts = None
    while True:
        goal, rest = body.args if is_compound(body, ",", 2) else (body, "true")
        if not is_compound(goal, "=", 2):
            break
        variable, value = goal.args if type(goal.args[0]) is Var else goal.args[::-1]
        place = next((i for i, argument in enumerate(arguments) if argument is variable), None)
        if place is None or type(variable) is not Var or type(value) is Var:
            break
        counts = counts or variable_counts(clause)
        if counts[variable] != 2:
            break
        arguments[place], body = value, rest
    head = Term(name, *arguments)
    return head if type(body) is str and body == "true" else Term(":-", head, body)
