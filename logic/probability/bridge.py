"""What the builtins of library(probability) and library(mdp) have in common."""

from collections.abc import Callable
from functools import wraps
from os import PathLike
from typing import Any

from logic.engine.errors import domain_error, error, instantiation_error, type_error
from logic.engine.foreign import TERM, Kind
from logic.engine.sandbox import Quota
from logic.extras import MissingExtra
from logic.probability.checks import memory_limit
from logic.probability.errors import ImpossibleEvidence, NotConverged, ProbabilityError, TooLarge
from logic.probability.facts import Facts, pairs, to_name
from logic.probability.pace import within
from logic.syntax.terms import Term, Var


def instance_of(kind: type, name: str) -> Kind:
    def checked(_: Any, value: Any) -> Any:
        if not isinstance(value, kind):
            raise type_error(name, value)
        return value

    return TERM.refined(name, checked)


def _file(_: Any, value: Any) -> Any:
    if type(value) is Var:
        raise instantiation_error()
    if not isinstance(value, str | PathLike):
        raise type_error("file_name", value)
    return value


FILE = TERM.refined("file", _file)


def facts_in(machine: Any, module: str) -> Facts:
    return Facts(machine.program, machine.program.module(module), machine.budget)


def options_of(options: list[Any], *known: str) -> dict[str, Any]:
    """Options such as `seed(1)` as keyword arguments. The first of a name counts."""
    for option in options:
        if type(option) is not Term or len(option.args) != 1 or option.name not in known:
            raise domain_error(Term("option", list(known)), option)
    return {option.name: to_name(option.args[0]) for option in reversed(options)}


def served(function: Callable[..., Any]) -> Callable[..., Any]:
    """Hold a builtin, whose first argument is the machine, to the query's limits, and turn what it
    raises into Prolog errors."""

    @wraps(function)
    def serve(machine: Any, *arguments: Any) -> Any:
        quota = machine.program.states.get(Quota)
        try:
            with within(machine.budget), memory_limit(None if quota is None else quota.limit // 4):
                return function(machine, *arguments)
        except ImpossibleEvidence as fault:
            formal = Term("impossible_evidence", pairs(fault.observations, "="))
            raise error(formal, Term("explanation", str(fault))) from None
        except (TooLarge, MemoryError) as fault:
            raise error(Term("resource_error", "memory"), Term("explanation", str(fault))) from None
        except NotConverged as fault:
            formal = Term("evaluation_error", "not_converged")
            raise error(formal, Term("explanation", str(fault))) from None
        except (ProbabilityError, MissingExtra, OSError) as fault:
            raise error(Term("model_error", str(fault)), Term("explanation", str(fault))) from None
        except RecursionError:
            raise error(Term("representation_error", "term_depth"), Var()) from None

    return serve
