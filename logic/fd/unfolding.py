"""Compiling a comparison to plain arithmetic, for when its operands turn out to be known."""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from logic.syntax.terms import Term, Var

TESTS = {"#=": "=:=", "#\\=": "=\\=", "#<": "<", "#=<": "=<", "#>": ">", "#>=": ">="}
TOTAL = {("+", 2), ("-", 2), ("*", 2), ("min", 2), ("max", 2), ("-", 1), ("abs", 1)}
DIVISIONS = {("//", 2), ("div", 2), ("mod", 2), ("rem", 2)}
MOST_NODES = 40


def _guards(*expressions: Any) -> list[Term] | None:
    """The tests after which the expressions evaluate to integers, or None if there are none."""
    variables: dict[Var, None] = {}
    conditions: list[Term] = []
    pending = list(expressions)
    for part in pending:
        if type(part) is Var:
            variables[part] = None
        elif type(part) is Term and len(pending) < MOST_NODES:
            key = part.name, len(part.args)
            if key in DIVISIONS or key == ("^", 2):
                last = part.args[1]
                if type(last) is not int or last <= 0:
                    conditions.insert(0, Term("=\\=" if key in DIVISIONS else ">=", last, 0))
            elif key not in TOTAL:
                return None
            pending += part.args
        elif type(part) is not int:
            return None
    return [*(Term("integer", variable) for variable in variables), *conditions]


def _unfold(name: str, left: Any, right: Any) -> Any:
    result: Any = Term("$fd_post", Term(name, left, right))
    arms = [(_guards(left, right), Term(TESTS[name], left, right))]
    if name == "#=":
        variable, expression = (left, right) if type(left) is Var else (right, left)
        guards = _guards(expression)
        if type(variable) is Var and guards is not None:
            arms.append(([Term("var", variable), *guards], Term("is", variable, expression)))
    for guards, goal in arms:
        if guards is not None:
            tests: list[Any] = guards[::-1] or ["true"]
            condition = reduce(lambda rest, test: Term(",", test, rest), tests)
            result = Term(";", Term("->", condition, goal), result)
    return result


UNFOLDINGS: dict[tuple[str, int], tuple[str, Callable[..., Any]]] = {
    (name, 2): ("clpfd", partial(_unfold, name)) for name in TESTS
}
