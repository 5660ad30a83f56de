"""The facade: a knowledge base to load and to query."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from logic.api import changes
from logic.api.errors import LoadError, explained, python_exception
from logic.api.goals import named_variables, read_goal
from logic.api.queries import Queries
from logic.api.rows import Rows, as_rows
from logic.builtins.flags import set_stack_limit
from logic.builtins.messages import Diagnostic, Diagnostics
from logic.builtins.modules import import_from
from logic.builtins.registry import new_program
from logic.builtins.sources import candidate_paths, existing_file, load_file, load_text
from logic.engine.errors import PrologError, resource_error
from logic.engine.heap import StackOverflow
from logic.syntax.terms import Term, Var

if TYPE_CHECKING:
    from logic.explain import Proof, WhyNot


class KnowledgeBase(Queries):
    """Facts and rules, with their own operators, flags and streams. Nothing is shared."""

    def __init__(self, *, timeout: float | None = None, stack_limit: int | None = None) -> None:
        super().__init__(new_program(), timeout)
        if stack_limit is not None:
            set_stack_limit(self.program, stack_limit)

    def consult(self, path: str | os.PathLike[str]) -> None:
        """Load a file, in place of what it gave before. Raises `LoadError` if it has errors."""
        program, name = self.program, os.fspath(path)
        with self._loading():
            source = load_file(
                program, existing_file(candidate_paths(name, []), name), program.user
            )
            if source.module is not None:
                import_from(program, source.module, program.user, "all")

    def load(self, text: str) -> None:
        """Add the clauses of a text, and run its directives. Raises `LoadError` on errors."""
        with self._loading():
            load_text(self.program, text, self.program.user)

    def add_facts(self, name: str, rows: Rows, *, arity: int | None = None) -> int:
        """Add a fact for each row, or none if any fails; give their number.

        `rows` is an iterable of tuples, an array, a data frame or the path of a CSV or TSV file.
        The predicate becomes dynamic. With `arity` it is defined even if there are no rows.
        """
        listed, width = as_rows(rows)
        arity = width if arity is None else arity
        if arity is not None:
            with self._changing():
                changes.add_facts(self.program, name, arity, listed)
        return len(listed)

    def remove_facts(self, name: str, rows: Rows) -> int:
        """Remove every fact that unifies with a row, or none if any fails; give their number."""
        listed, arity = as_rows(rows)
        if arity is None:
            return 0
        with self._changing():
            return changes.remove_facts(self.program, name, arity, listed)

    def why(self, goal: str | Term, /, **options: Any) -> "Proof | None":
        """The proof of the goal's first answer, or None. Takes what `query` does."""
        from logic.explain import why

        return why(self, goal, **options)

    def why_not(self, goal: str | Term, /, **options: Any) -> "WhyNot | None":
        """How far each clause got and what stopped it, or None if the goal has an answer.

        Takes inputs, `steps` and `timeout`, and `depth`: how many calls down to follow a failure.
        """
        from logic.explain import why_not

        return why_not(self, goal, **options)

    def _parse(self, goal: str | Term) -> tuple[Any, dict[str, Var]]:
        if isinstance(goal, Term):
            return goal, named_variables(goal)
        return read_goal(self.program.user, goal)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self.program:
            try:
                yield
            except StackOverflow:
                raise explained(self.program, resource_error("stack")) from None
            except PrologError as error:
                raise explained(self.program, error) from None

    @contextmanager
    def _loading(self) -> Iterator[None]:
        diagnostics: Diagnostics = self.program.state(Diagnostics)
        errors: list[Diagnostic] = []
        with self._changing():
            outer, diagnostics.collected = diagnostics.collected, errors
            try:
                yield
            finally:
                diagnostics.collected = outer
        if errors:
            raise python_exception(errors[0].ball) or LoadError(errors)
