"""What can be wrong with a formula or a DIMACS file."""

from typing import Any

from logic.errors import InputError, MalformedText
from logic.syntax.terms import Term


class FormulaError(MalformedText):
    """A malformed formula."""

    language = "formula"


class DimacsError(InputError):
    """A malformed line of a DIMACS file, or one that cannot be decompressed."""

    @property
    def formal(self) -> Any:
        return Term("syntax_error", str(self))


class DimacsWarning(UserWarning):
    """A DIMACS file's header does not match its clauses."""
