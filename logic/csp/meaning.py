"""What a model's terms mean, as Python functions of a list of values, and how they are written."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from logic.syntax.terms import Term, Var, is_compound

Function = Callable[[Sequence[Any]], Any]


def _power(base: int, exponent: int) -> Any:
    if exponent < 0 and abs(base) != 1:
        raise ZeroDivisionError("the power is not an integer")
    return base ** abs(exponent)


# Each functor's function and its spelling in Python.
ARITHMETIC: dict[str, tuple[Any, str]] = {
    "*": (operator.mul, "*"),
    "div": (operator.floordiv, "//"),
    "mod": (operator.mod, "%"),
    "^": (_power, "**"),
    "+": (operator.add, "+"),
    "-": (operator.sub, "-"),
}
COMPARISONS: dict[str, tuple[Any, str]] = {
    "#=": (operator.eq, "=="),
    "#\\=": (operator.ne, "!="),
    "#<": (operator.lt, "<"),
    "#=<": (operator.le, "<="),
    "#>": (operator.gt, ">"),
    "#>=": (operator.ge, ">="),
    "in": (lambda value, runs: any(first <= value <= last for first, last in runs), "in"),
}
CONNECTIVES: dict[str, tuple[Any, str]] = {
    "#/\\": (operator.and_, "&"),
    "#\\/": (operator.or_, "|"),
    "#\\": (operator.xor, "^"),
    "#==>": (operator.le, "implies"),
}
BINARY = {**ARITHMETIC, **COMPARISONS, **CONNECTIVES, "min": (min, ""), "max": (max, "")}
UNARY: dict[str, Any] = {"-": operator.neg, "abs": abs, "#\\": operator.not_}
CHAINS = ("+", "-", "*", "#/\\", "#\\/", "#\\", "\\/")
MOST_SHOWN = 300  # characters


def _chain(term: Any) -> tuple[Any, list[tuple[str, Any]]]:
    """A long sum or disjunction leans to the left: its first operand, and each step after."""
    steps = [(term.name, term.args[1])]
    term = term.args[0]
    while type(term) is Term and len(term.args) == 2 and term.name in CHAINS:
        if steps[-1][0] not in CHAINS:
            break
        steps.append((term.name, term.args[1]))
        term = term.args[0]
    return term, steps[::-1]


class Translator:
    """`scope` gathers the positions of the variables that its functions read."""

    def __init__(self, positions: Mapping[Var, int], truths: Mapping[Var, Any]) -> None:
        self.positions, self.truths = positions, truths
        self.scope: dict[int, None] = {}

    def function(self, term: Any) -> Function:
        """An expression's raises ZeroDivisionError where it has no value."""
        if type(term) is Var:
            if term in self.truths:
                return self.function(self.truths[term])
            self.scope[self.positions[term]] = None
            return operator.itemgetter(self.positions[term])
        if type(term) is int:
            return lambda _: term
        if term.name in ("..", "\\/"):
            start, steps = _chain(term) if term.name == "\\/" else (term, [])
            runs = [start.args, *(run.args for _, run in steps)]
            return lambda _: runs
        if len(term.args) == 1:
            apply, inner = UNARY[term.name], self.function(term.args[0])
            return lambda values: apply(inner(values))
        start, steps = _chain(term)
        first = self.function(start)
        rest = [(BINARY[name][0], self.function(operand)) for name, operand in steps]
        if term.name in COMPARISONS:
            return _comparison(first, *rest[0])
        return _fold(first, rest)


def _comparison(left: Function, compare: Any, right: Function) -> Function:
    def holds(values: Sequence[Any]) -> Any:
        try:
            return compare(left(values), right(values))
        except ZeroDivisionError:
            return False

    return holds


def _fold(first: Function, rest: list[tuple[Any, Function]]) -> Function:
    if len(rest) == 1:
        apply, second = rest[0]
        return lambda values: apply(first(values), second(values))

    def fold(values: Sequence[Any]) -> Any:
        result = first(values)
        for apply, operand in rest:
            result = apply(result, operand(values))
        return result

    return fold


def show(term: Any, names: Mapping[Var, Any], symbols: Mapping[int, Any]) -> str:
    """A term as Python would spell it. A name may be a term to show in the variable's place."""
    pieces: list[str] = []
    pending = [(term, "")]
    while pending and len(pieces) < MOST_SHOWN:
        part, outer = pending.pop()
        part = names[part] if type(part) is Var else part
        if type(part) is str:
            pieces.append(part)
        elif type(part) is int:
            pieces.append(repr(symbols.get(part, part)))
        else:
            pending += reversed(_layout(part, outer))
    return "".join(pieces) + ("..." if pending else "")


def _layout(term: Any, outer: str) -> list[tuple[Any, str]]:
    """The pieces of a compound, each with the operator that it stands under."""
    name, arguments = term.name, term.args
    if is_compound(term, "..", 2):
        return [(arguments[0], "")] + [("..", ""), (arguments[1], "")] * (
            arguments[0] != arguments[1]
        )
    if is_compound(term, "in", 2):
        return [(arguments[0], name), (".isin({", ""), (arguments[1], ""), ("})", "")]
    if is_compound(term, "\\/", 2):
        return [(arguments[0], ""), (", ", ""), (arguments[1], "")]
    if len(arguments) == 1 and type(arguments[0]) is not list and name != "abs":
        return [("-" if name == "-" else "~", ""), (arguments[0], "unary")]
    if len(arguments) == 1 or not BINARY[name][1]:
        items = arguments[0] if type(arguments[0]) is list else arguments
        listed = [piece for item in items for piece in ((", ", ""), (item, ""))]
        return [(f"{name}(", ""), *listed[1:], (")", "")]
    inner = [(arguments[0], name), (f" {BINARY[name][1]} ", ""), (arguments[1], f"right of {name}")]
    under = outer.removeprefix("right of ")
    is_bare = (
        not outer
        or (name in ARITHMETIC and under in COMPARISONS and under != "in")
        or (name in ARITHMETIC and under in ("+", "-") and (name not in "+-" or under == outer))
        or (name == outer and name in CHAINS)
    )
    return inner if is_bare else [("(", ""), *inner, (")", "")]
