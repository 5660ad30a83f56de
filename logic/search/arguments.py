"""How the arguments and the errors of searches pass between Prolog and Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from logic.bridge import worded
from logic.engine.foreign import (
    CELL,
    ITEMS,
)
from logic.engine.machine import Machine
from logic.search import graphs
from logic.search.space import NegativeCost
from logic.search.states import State
from logic.syntax.terms import Term


def _settings(_: Machine, pairs: list[Any]) -> dict[str, Any]:
    return {pair.args[0]: pair.args[1] for pair in reversed(pairs)}


STATE = CELL.refined("state", State)
SETTINGS = ITEMS.refined("settings", _settings)


@contextmanager
def as_prolog_errors() -> Iterator[None]:
    try:
        yield
    except NegativeCost as fault:
        tail, head, cost = fault.args
        arc = Term("arc", tail.term(), head.term(), cost)
        raise worded(Term("domain_error", "non_negative_cost", arc), fault) from None
    except graphs.NegativeCycle as fault:
        cycle = [state.term() for state in fault.cycle]
        raise worded(Term("domain_error", "no_negative_cycle", cycle), fault) from None


def terms_of(states: list[State]) -> list[Any]:
    return [state.term() for state in states]
