"""The exceptions that leave a query, and constructors for the ISO error terms."""

from collections.abc import Sequence
from typing import Any

import cython  # noqa: F401 - compiled, because programs raise and catch errors in loops

from logic.syntax.terms import Term, Var, compound


class PrologError(Exception):
    """A Prolog exception. `term` is the ball.

    `stack` has the indicators of the predicates that were running, the innermost first.
    """

    message = ""
    stack: Sequence[Term] = ()

    def __init__(self, term: Any) -> None:
        self.args = (term,)
        self.term = term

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
    return PrologError(compound("error", (formal, Var() if context is None else context)))


def indicator(name: Any, arity: Any) -> Term:
    return compound("/", (name, arity))


def builtin_context(name: Any, arity: Any, message: Any = None) -> Term:
    """`context(system:Name/Arity, Message)`."""
    predicate = compound(":", ("system", indicator(name, arity)))
    return compound("context", (predicate, Var() if message is None else message))


def instantiation_error() -> PrologError:
    return error("instantiation_error")


def uninstantiation_error(culprit: Any) -> PrologError:
    return error(Term("uninstantiation_error", culprit))


def type_error(expected: Any, culprit: Any) -> PrologError:
    """A type error, or an instantiation error if the culprit is unbound."""
    if isinstance(culprit, Var):
        return instantiation_error()
    return error(Term("type_error", expected, culprit))


def domain_error(domain: Any, culprit: Any) -> PrologError:
    return error(Term("domain_error", domain, culprit))


def existence_error(kind: Any, culprit: Any) -> PrologError:
    return error(Term("existence_error", kind, culprit))


def permission_error(action: Any, kind: Any, culprit: Any) -> PrologError:
    return error(Term("permission_error", action, kind, culprit))


def representation_error(limit: Any) -> PrologError:
    return error(Term("representation_error", limit))


def evaluation_error(kind: Any) -> PrologError:
    return error(Term("evaluation_error", kind))


def resource_error(resource: Any) -> PrologError:
    return error(Term("resource_error", resource))
