"""What a search asks of a frontier, and what it tells an observer."""

from collections.abc import Callable, Iterable
from dataclasses import fields
from numbers import Integral, Real
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, cast, runtime_checkable

if TYPE_CHECKING:
    from logic.search.frontiers import Node


@runtime_checkable
class Frontier(Protocol):
    """The nodes that wait to be expanded. The order in which they leave is the strategy.

    A frontier may read a node's `cost`, `depth` and `estimate`, so one class serves both proofs
    and state spaces. Two more methods are optional:

    - `prune(barrier)` drops all but the `barrier` oldest nodes and returns those dropped. A
      frontier that has it honours cut, and must be last in, first out.
    - `__iter__` gives the nodes in the order that they would leave, for traces.
    """

    def add(self, nodes: list[Node], /) -> Any:
        """Take the children of one node, in order. A bounded frontier returns a list of the nodes
        that it has let go."""

    def pop(self) -> Node:
        """Give up the node to expand next."""

    def __len__(self) -> int: ...


class Event(NamedTuple):
    """One thing that a search did.

    | kind | meaning | detail |
    |---|---|---|
    | `add` | the node joins the frontier | |
    | `expand` | the node has left the frontier, and its children follow | |
    | `prune` | the node is dropped | the reason |
    | `answer` | the node is a solution | |
    | `bound` | a new bound holds; there is no node | the bound |
    """

    kind: Literal["add", "expand", "prune", "answer", "bound"]
    node: Node | None
    detail: Any = None
    frontier: Iterable[Node] | None = None


Observer = Callable[[Event], object]


class Statistics(NamedTuple):
    """The work done so far. `exhaustive` is false once a limit of depth, cost or width has
    dropped a node, so that finding nothing does not show that there is nothing."""

    expanded: int
    generated: int
    largest_frontier: int
    seconds: float
    exhaustive: bool = True


def now() -> float:
    """The clock of time budgets. It stays uncompiled, because Python runs signal handlers on
    entering a Python function: a compiled loop that reads it can be stopped with Ctrl-C."""
    return monotonic()


def check_option(name: str, value: Any) -> None:
    """Refuse a value that cannot be a strategy's `depth`, `width`, `nodes`, `weight` or `bound`."""
    kind = Real if name in ("weight", "bound") else Integral
    _check_setting(name, value, kind, 1 if name in ("width", "nodes") else 0)


def check_functions(problem: Any, *others: str) -> None:
    """Refuse a field of a dataclass that is given and is no function, the `others` aside."""
    for field in fields(problem):
        value = getattr(problem, field.name)
        if field.name not in others and not callable(value) and value is not field.default:
            raise TypeError(f"{field.name} must be a function, not {value!r}")


def check_count(name: str, value: Any, least: int) -> None:
    """Refuse a setting that is neither None nor a whole number from `least` up."""
    if value is not None:
        _check_setting(name, value, Integral, least)


def check_amount(name: str, value: Any) -> None:
    """Refuse a setting that is neither None nor a number from 0 up."""
    if value is not None:
        _check_setting(name, value, Real, 0)


def _check_setting(name: str, value: Any, kind: type, least: int) -> None:
    whole = "whole " * (kind is Integral)
    wanted = f"{name} must be a {whole}number, {least} or more, not {value!r}"
    if not isinstance(value, kind):
        raise TypeError(wanted)
    if not cast(float, value) >= least:
        raise ValueError(wanted)
