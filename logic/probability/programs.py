"""Probabilistic logic programs, in ProbLog's syntax and with its meaning."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

from logic.api.knowledge_base import KnowledgeBase
from logic.files import read_text
from logic.limits import time_limit, within
from logic.probability.counting import Contradiction, NegativeCycle, probabilities
from logic.probability.errors import ImpossibleEvidence, ProbabilityError
from logic.probability.facts import Facts
from logic.probability.formula import text_of
from logic.probability.grounding import Grounder
from logic.probability.statements import (
    Statement,
    from_module,
    from_text,
    key_of,
    problog_operators,
)
from logic.progress import Progress
from logic.syntax.errors import ReadError
from logic.syntax.reader import read_term
from logic.syntax.terms import Term, Var, variable_counts

Evidence = Mapping[Any, Any] | Iterable[tuple[Any, Any]] | None


class ProbabilisticProgram:
    """Its rules may call the predicates of `kb`, as plain Prolog.

    A goal is a text or a `Term`. Evidence maps ground goals to `True` or `False`, and is added to
    the program's own.
    """

    def __init__(
        self,
        text: str,
        kb: KnowledgeBase | Facts | None = None,
        *,
        path: Path | None = None,
        progress: bool = True,
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f"expected a text, not {type(text).__name__}; read takes a path")
        self._source, self.progress = KnowledgeBase() if kb is None else kb, progress
        self._operators = problog_operators(Facts.of(self._source).module.operators)
        self._define(list(from_text(text, path, self._operators)))

    def _define(self, statements: Sequence[Statement]) -> None:
        self._grounder, facts = Grounder(statements), Facts.of(self._source)
        self._grounder.check_chances(facts)

    @classmethod
    def read(cls, path: str | PathLike[str], kb: KnowledgeBase | None = None) -> Self:
        return cls(read_text(path, ProbabilityError), kb, path=Path(path))

    @classmethod
    def from_facts(cls, kb: KnowledgeBase | Facts) -> Self:
        """The program in a knowledge base that loaded its clauses with library(probability)."""
        program = cls("", kb)
        program._define(from_module(Facts.of(kb)))
        return program

    @property
    def is_probabilistic(self) -> bool:
        """Whether it has an annotated clause or a query, and so is more than plain Prolog."""
        stated = self._grounder.statements
        return any(each.chances or key_of(each.heads[0]) == ("query", 1) for each in stated)

    def _goal(self, goal: Any) -> Any:
        try:
            return read_term(goal, self._operators)[0] if isinstance(goal, str) else goal
        except ReadError as fault:
            raise ProbabilityError(f"{goal!r:.80}: syntax error: {fault.message}") from None

    def _stated(self, name: str, arity: int) -> list[Any]:
        """The arguments of the answers of `query` or `evidence`."""
        grounder = self._grounder
        if (name, arity) not in grounder.translation.calls and not grounder.facts.defines(
            name, arity
        ):
            return []
        return [
            goal.args for goal, _ in grounder.instances(Term(name, *(Var() for _ in range(arity))))
        ]

    def _observations(self, given: list[tuple[Any, Any]]) -> dict[int, tuple[str, str]]:
        """The literal of each observation, with its goal and truth in words."""
        stated = [(goal, True) for [goal] in self._stated("evidence", 1)]
        found = {}
        for goal, truth in [*stated, *self._stated("evidence", 2), *given]:
            if truth == "none":  # ProbLog's word for not observed
                continue
            if (word := str(truth).lower()) not in ("true", "false"):
                place = self._grounder.translation.places.get(("evidence", 2), "") * (
                    (goal, truth) not in given
                )
                raise ProbabilityError(
                    f"{place}the evidence on {text_of(goal)} must be true or false, not {truth}"
                )
            while key_of(goal) in (("\\+", 1), ("not", 1)):
                goal, word = goal.args[0], "false" if word == "true" else "true"
            if variable_counts(goal):
                raise ProbabilityError(f"the evidence {text_of(goal)} has an unbound variable")
            [(_, node)] = self._grounder.nodes(goal)
            found[node if word == "true" else -node] = text_of(goal), word
        return found

    def solve(
        self, goals: list[Any] | None, given: list[tuple[Any, Any]], source: Facts
    ) -> list[tuple[Any, float]]:
        """As `answers`, for goals that are terms, and within the budget of `source`."""
        grounder = self._grounder
        source.budget.start()
        try:
            with source.program, Progress("grounding", None, self.progress) as bar:
                grounder.begin(source, bar)
                goals = [goal for [goal] in self._stated("query", 1)] if goals is None else goals
                asked = {
                    text_of(term): (term, node)
                    for goal in goals
                    for term, node in grounder.nodes(goal)
                }
                seen = self._observations(given)
                formula = grounder.finish()
            with within(source.budget):
                found = probabilities(
                    formula, [node for _, node in asked.values()], list(seen), self.progress
                )
        except Contradiction as contradiction:
            culprits = [seen[literal] for literal in contradiction.args[0]]
            words = ", ".join(map("=".join, culprits))
            raise ImpossibleEvidence(dict(culprits), f"{words:.500} has probability 0") from None
        except NegativeCycle as cycle:
            name = formula.names[cycle.args[0]]
            place = grounder.place_of_goal(self._goal(name))
            raise ProbabilityError(f"{place}{name} depends on its own negation") from None
        finally:
            source.budget.stop()
        return [(term, found[node]) for term, node in asked.values()]

    def answers(
        self, queries: Any = None, evidence: Evidence = None, *, timeout: float | None = None
    ) -> list[tuple[Any, float]]:
        """Each instance of the queries, as a term, with its probability.

        `queries` is a goal or a list of them, and by default those of the program's `query/1`.
        """
        listed = queries if queries is None or isinstance(queries, list | tuple) else [queries]
        pairs = evidence.items() if isinstance(evidence, Mapping) else evidence or ()
        with time_limit(timeout):
            return self.solve(
                None if listed is None else list(map(self._goal, listed)),
                [(self._goal(goal), truth) for goal, truth in pairs],
                Facts.of(self._source),
            )

    def probabilities(
        self, queries: Any = None, evidence: Evidence = None, *, timeout: float | None = None
    ) -> dict[str, float]:
        """As `answers`, by the text of each instance."""
        return {text_of(term): p for term, p in self.answers(queries, evidence, timeout=timeout)}

    def probability(
        self, goal: Any, evidence: Evidence = None, *, timeout: float | None = None
    ) -> float:
        """The probability that a goal has an answer."""
        answers = self.answers(
            Term("\\+", Term("\\+", self._goal(goal))), evidence, timeout=timeout
        )
        return answers[0][1] if answers else 0.0
