"""Errors as a Python caller meets them."""

from logic.builtins.messages import Diagnostic, describe
from logic.engine.errors import PrologError
from logic.engine.program import Program


class LoadError(PrologError):
    """A source had errors. Its other clauses are loaded. `term` is the first error's."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics[0].ball)
        self.diagnostics = diagnostics
        self.message = "\n".join(map(str, diagnostics))


def explained(program: Program, error: PrologError) -> PrologError:
    """The error, with a message that draws on what the program knows."""
    error.message = error.message or describe(program, error.term)
    return error
