"""Errors as a Python caller meets them."""

from typing import Any

from logic.builtins.messages import Diagnostic, describe
from logic.engine.errors import PrologError
from logic.engine.program import Program
from logic.syntax.terms import Term, is_compound


class LoadError(PrologError):
    """A source had errors. Its other clauses are loaded. `term` is the first error's."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics[0].ball)
        self.diagnostics = diagnostics
        self.message = "\n".join(map(str, diagnostics))

    def __reduce__(self) -> tuple[Any, ...]:
        return LoadError, (self.diagnostics,)


class InstantiationError(PrologError):
    """An argument was unbound where a value is needed."""


class PrologTypeError(PrologError):
    """`error(type_error(Type, Culprit), _)`."""


class DomainError(PrologError):
    """`error(domain_error(Domain, Culprit), _)`."""


class ExistenceError(PrologError):
    """An unknown procedure, file, stream or the like."""


class PrologPermissionError(PrologError):
    """Something that is not allowed, such as a change to a built-in or a file in a sandbox."""


class EvaluationError(PrologError):
    """A division by zero, or another arithmetic result that does not exist."""


class RepresentationError(PrologError):
    """A value past one of the engine's limits."""


class ResourceError(PrologError):
    """Memory ran out."""


class PrologSyntaxError(PrologError):
    """A text that a running program read was not a term."""


_TYPES = {
    "instantiation_error": InstantiationError,
    "type_error": PrologTypeError,
    "domain_error": DomainError,
    "existence_error": ExistenceError,
    "permission_error": PrologPermissionError,
    "evaluation_error": EvaluationError,
    "representation_error": RepresentationError,
    "resource_error": ResourceError,
    "syntax_error": PrologSyntaxError,
}


def python_exception(ball: Any) -> Exception | None:
    """The exception of a Python predicate, if that is what a ball carries."""
    match ball:
        case Term("error", (Term("python_error", (_, StopIteration() as stop)), _)):
            fault = RuntimeError("a Python predicate raised StopIteration")
            fault.__cause__ = stop  # as itself, it would quietly end the caller's loop
            return fault
        case Term("error", (Term("python_error", (_, Exception() as raised)), _)):
            return raised
    return None


def explained(program: Program, error: PrologError) -> Exception:
    """What the caller is to get: a Python predicate's own exception, or the error with its type
    and a message that draws on what the program knows."""
    raised = python_exception(error.term)
    if raised is not None:
        return raised
    if type(error) is PrologError and is_compound(error.term, "error", 2):
        formal = error.term.args[0]
        name = formal.name if type(formal) is Term else formal
        if type(name) is str and name in _TYPES:
            error.__class__ = _TYPES[name]
    if not error.message:
        error.message = describe(program, error.term)
        if error.stack:
            error.add_note("Prolog stack, innermost first: " + ", ".join(map(str, error.stack)))
    return error
