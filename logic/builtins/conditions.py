"""Conditional compilation: `:- if(Goal).`, `:- elif(Goal).`, `:- else.` and `:- endif.`"""

from collections.abc import Callable
from typing import Any, NamedTuple

from logic.engine.errors import error
from logic.syntax.terms import Term, is_compound


class Section(NamedTuple):
    line: int  # of its `if`
    is_taken: bool
    is_settled: bool  # whether no later branch may be taken


class Conditions:
    """The sections that are open in one file, the innermost last."""

    def __init__(self) -> None:
        self.open: list[Section] = []

    @property
    def is_skipping(self) -> bool:
        return bool(self.open) and not self.open[-1].is_taken

    def obey(self, directive: Any, line: int, holds: Callable[[Any], bool]) -> bool:
        """Act on a directive, if it is one of the four."""
        if is_compound(directive, "if", 1):
            self.open.append(Section(line, False, self.is_skipping))
        elif not (is_compound(directive, "elif", 1) or directive in ("else", "endif")):
            return False
        elif not self.open:
            name = getattr(directive, "name", directive)
            raise error(Term("conditional_compilation_error", "no_if", name))
        section = self.open.pop()
        if directive != "endif":
            is_taken = not section.is_settled and (directive == "else" or holds(directive.args[0]))
            self.open.append(Section(section.line, is_taken, section.is_settled or is_taken))
        return True
