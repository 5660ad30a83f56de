"""The table of evaluable functions, and the decorator that fills it."""

from collections.abc import Callable
from typing import Any


class Function:
    """Call `compute(context, *numbers)` if `contextual`, or else `compute(*numbers)`.

    A `pure` function gives the same result for the same numbers and flags.
    """

    __slots__ = ("compute", "contextual", "pure")

    def __init__(self, compute: Callable[..., Any], contextual: bool, pure: bool) -> None:
        self.compute = compute
        self.contextual = contextual
        self.pure = pure


FUNCTIONS: dict[tuple[str, int], Function] = {}


def evaluable[Compute: Callable[..., Any]](
    name: str, arity: int, *, contextual: bool = False, pure: bool = True
) -> Callable[[Compute], Compute]:
    """Declare a function as the meaning of `name/arity`."""

    def declare(compute: Compute) -> Compute:
        FUNCTIONS[name, arity] = Function(compute, contextual, pure)
        return compute

    return declare
