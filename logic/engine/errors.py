"""The exceptions that leave a query, and constructors for the ISO error terms."""

from collections.abc import Sequence
from typing import Any

import cython

from logic.syntax.terms import Term, Var, compound


class PrologError(Exception):
    """A Prolog exception. `term` is the ball.

    `stack` has the indicators of the predicates that were running, the innermost first.
    """

    message = ""
    stack: Sequence[Term] = ()

    @property
    def term(self) -> Any:
        return self.args[0]

    def __str__(self) -> str:
        return self.message or str(self.term)


class BudgetExceeded(Exception):
    """A query used up its steps or its time. This is not "no", and `catch/3` cannot stop it."""


class Halt(Exception):
    """The program called `halt/0,1`."""

    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


def error(formal: Any, context: Any = None) -> PrologError:
    """`error(Formal, Context)`. An unbound context is filled in with the builtin that raised it."""
    return _error(formal, Var() if context is None else context)


@cython.cfunc
def _error(formal: Any, context: Any) -> PrologError:
    return PrologError(compound("error", (formal, context)))


def indicator(name: Any, arity: Any) -> Term:
    return compound("/", (name, arity))


def builtin_context(name: Any, arity: Any, message: Any = None) -> Term:
    """`context(system:Name/Arity, Message)`."""
    predicate = compound(":", ("system", compound("/", (name, arity))))
    return compound("context", (predicate, Var() if message is None else message))


def instantiation_error() -> PrologError:
    return _error("instantiation_error", Var())


def uninstantiation_error(culprit: Any) -> PrologError:
    return _error(compound("uninstantiation_error", (culprit,)), Var())


def type_error(expected: Any, culprit: Any) -> PrologError:
    """A type error, or an instantiation error if the culprit is unbound."""
    if isinstance(culprit, Var):
        return instantiation_error()
    return _error(compound("type_error", (expected, culprit)), Var())


def domain_error(domain: Any, culprit: Any) -> PrologError:
    return _error(compound("domain_error", (domain, culprit)), Var())


def existence_error(kind: Any, culprit: Any) -> PrologError:
    return _error(compound("existence_error", (kind, culprit)), Var())


def permission_error(action: Any, kind: Any, culprit: Any) -> PrologError:
    return _error(compound("permission_error", (action, kind, culprit)), Var())


def representation_error(limit: Any) -> PrologError:
    return _error(compound("representation_error", (limit,)), Var())


def evaluation_error(kind: Any) -> PrologError:
    return _error(compound("evaluation_error", (kind,)), Var())


def resource_error(resource: Any) -> PrologError:
    return _error(compound("resource_error", (resource,)), Var())
