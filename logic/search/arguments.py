"""How the arguments and the errors of searches pass between Prolog and Python."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from logic.engine.errors import (
    PrologError,
    error,
    type_error,
)
from logic.engine.foreign import (
    CELL,
    ITEMS,
    TERM,
    Kind,
)
from logic.engine.machine import Machine
from logic.search import graphs
from logic.search.space import NegativeCost
from logic.search.states import State
from logic.syntax.terms import Term


def instance_of(name: str, *classes: type) -> Kind:
    def checked(_: Machine, value: Any) -> Any:
        if not isinstance(value, classes):
            raise type_error(name, value)
        return value

    return TERM.refined(name, checked)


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
        raise explained(Term("domain_error", "non_negative_cost", arc), fault) from None
    except graphs.NegativeCycle as fault:
        cycle = [state.term() for state in fault.cycle]
        raise explained(Term("domain_error", "no_negative_cycle", cycle), fault) from None


def explained(formal: Term, fault: Exception) -> PrologError:
    exception = error(formal)
    exception.message = str(fault)
    return exception


def terms_of(states: list[State]) -> list[Any]:
    return [state.term() for state in states]
