"""The facade: a knowledge base to load and to query."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from logic.api.answers import Answer, Answers
from logic.api.errors import LoadError, explained
from logic.api.strategies import open_query
from logic.builtins.flags import set_stack_limit
from logic.builtins.messages import Diagnostic, Diagnostics, syntax_diagnostic
from logic.builtins.modules import import_from
from logic.builtins.registry import new_program
from logic.builtins.sources import candidate_paths, existing_file, load_file, load_text
from logic.engine.errors import PrologError
from logic.engine.query import Budget
from logic.syntax.errors import ReadError
from logic.syntax.reader import read_term
from logic.syntax.terms import Term, Var


class KnowledgeBase:
    """Facts and rules, with their own operators, flags and streams. Nothing is shared."""

    def __init__(self, *, stack_limit: int | None = None) -> None:
        self.program = new_program()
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

    def query(
        self,
        goal: str,
        /,
        *,
        strategy: Any = "dfs",
        steps: int | None = None,
        timeout: float | None = None,
        **inputs: Any,
    ) -> Answers:
        """The goal's answers, found as they are asked for.

        Keywords give values to the goal's variables, as data. `steps` limits the calls made and
        `timeout` the seconds spent, over all answers; past either, `BudgetExceeded` is raised.
        `strategy` is the order of search: a name, a `Frontier` or a `ProofStrategy`.
        """
        term, variables = self._parse(goal)
        for name, value in inputs.items():
            if name not in variables:
                raise TypeError(f"the goal has no variable {name}: {goal}")
            term = Term(",", Term("=", variables[name], value), term)
        names = [name for name in variables if not name.startswith("_")]
        template = [variables[name] for name in names]
        program, budget = self.program, Budget(steps, timeout)
        query = open_query(program, program.user, term, template, budget, strategy, names)
        return Answers(query, names)

    def once(self, goal: str, /, **options: Any) -> Answer | None:
        """The first answer, or None. Takes what `query` does."""
        with self.query(goal, **options) as answers:
            return next(answers, None)

    def holds(self, goal: str, /, **options: Any) -> bool:
        """Whether the goal has an answer. Takes what `query` does."""
        return self.once(goal, **options) is not None

    def _parse(self, goal: str) -> tuple[Any, dict[str, Var]]:
        user = self.program.user
        try:
            return read_term(goal, user.operators, user.flags.get("double_quotes", "string"))
        except ReadError as fault:
            raise LoadError([syntax_diagnostic("<goal>", fault)]) from None

    @contextmanager
    def _loading(self) -> Iterator[None]:
        diagnostics: Diagnostics = self.program.state(Diagnostics)
        errors: list[Diagnostic] = []
        with self.program:
            outer, diagnostics.collected = diagnostics.collected, errors
            try:
                yield
            except PrologError as error:
                raise explained(self.program, error) from None
            finally:
                diagnostics.collected = outer
        if errors:
            raise LoadError(errors)
