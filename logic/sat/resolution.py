"""Resolution proofs.

The solver lists the clauses that it learned. Each follows from earlier ones by unit propagation,
which read backwards is a chain of resolutions. Only the steps that lead to the end are kept.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from logic.engine.query import Budget
from logic.errors import TooLarge
from logic.limits import allowed, new_budget, within
from logic.sat.clauses import CNF, cnf, tseitin
from logic.sat.formulas import formula, spelled
from logic.sat.solver import Oracle

MOST_STEPS = 2_000_000


class Step(NamedTuple):
    """A clause, and why: it is `given` so, or resolves two earlier steps, counted from 1."""

    clause: tuple[int, ...]
    given: str = ""
    parents: tuple[int, ...] = ()
    pivot: int = 0


class Refutation(NamedTuple):
    """Steps that end in the empty clause. `clauses` names their literals."""

    steps: list[Step]
    clauses: CNF

    def __str__(self) -> str:
        texts = [self.clauses.spell(step.clause) for step in self.steps]
        width, digits = min(max(map(len, texts)), 60), len(str(len(texts)))
        lines = []
        for number, (text, step) in enumerate(zip(texts, self.steps, strict=True), 1):
            reason = step.given
            if step.parents:
                pivot = spelled(self.clauses.name(step.pivot))
                reason = f"from {step.parents[0]} and {step.parents[1]}, on {pivot}"
            lines.append(f"{number:>{digits}}. {text:{width}}   {reason}")
        return "\n".join(lines)


def refute(
    source: Any, *, steps: int | None = None, timeout: float | None = None
) -> Refutation | None:
    """A proof that a formula has no model, or None if it has one."""
    return prove(source, False, steps=steps, timeout=timeout)


def prove(
    premises: Any, conclusion: Any, *, steps: int | None = None, timeout: float | None = None
) -> Refutation | None:
    """A refutation of the premises with the negated conclusion, or None if it does not follow."""
    return prove_within(premises, conclusion, new_budget(steps, timeout))


def prove_within(premises: Any, conclusion: Any, budget: Budget) -> Refutation | None:
    with budget, within(budget):
        return _proof(premises, conclusion, budget)


def _proof(premises: Any, conclusion: Any, budget: Budget) -> Refutation | None:
    if isinstance(premises, CNF) and conclusion is False:
        clauses, given = premises, ["premise"] * len(premises)
    else:
        assumed, denied = formula(premises), ~formula(conclusion)
        try:
            names = (assumed & denied).atoms
            first, second = cnf(assumed, names), cnf(denied, names)
            clauses = CNF(first.clauses + second.clauses, names)
            given = ["premise"] * len(first) + ["negated conclusion"] * len(second)
        except TooLarge:
            clauses = tseitin(assumed & denied)
            given = ["Tseitin clause"] * len(clauses)
    with Oracle(clauses.clauses, budget, with_proof=True) as oracle:
        if oracle.model() is not None:
            return None
        replay = _Replay(clauses.clauses, given)
        lemmas: list[str] = [line for line in oracle.solver.get_proof() if line[:1] != "d"]
        for lemma in [*lemmas, "0"]:
            budget.check()
            if replay.end is None:
                replay.derive(list(map(int, lemma.split()[:-1])))
    return Refutation(replay.needed(), clauses)


class _Replay:
    def __init__(self, clauses: Sequence[Sequence[int]], given: list[str]) -> None:
        self.steps: list[Step] = []
        self.known: dict[tuple[int, ...], int] = {}
        self.places: dict[int, list[int]] = defaultdict(list)
        self.units: list[int] = []
        self.end: int | None = None
        self.most_steps = allowed(MOST_STEPS)
        for clause, reason in zip(clauses, given, strict=True):
            self._keep(self._add(Step(tuple(sorted(set(clause), key=abs)), reason)))

    def _add(self, step: Step) -> int:
        if step.clause not in self.known:
            self.known[step.clause] = len(self.steps)
            self.steps.append(step)
            if len(self.steps) > self.most_steps:
                raise TooLarge(f"the proof has over {self.most_steps:,} steps")
        return self.known[step.clause]

    def _keep(self, index: int) -> None:
        """Let propagation use a step."""
        clause = self.steps[index].clause
        for literal in clause:
            self.places[literal].append(index)
        if len(clause) == 1:
            self.units.append(index)
        if not clause:
            self.end = index

    def derive(self, lemma: list[int]) -> None:
        """Add the lemma, or a part of it."""
        reasons: dict[int, int | None] = {-literal: None for literal in lemma}
        index = self._conflict(reasons)
        for literal, reason in reversed(reasons.items()):
            clause = self.steps[index].clause
            if reason is not None and -literal in clause:
                literals = {*clause, *self.steps[reason].clause} - {literal, -literal}
                parents = (min(index, reason), max(index, reason))
                index = self._add(Step(tuple(sorted(literals, key=abs)), "", parents, abs(literal)))
        self._keep(index)

    def _conflict(self, reasons: dict[int, int | None]) -> int:
        """Propagate from `reasons`, adding each literal with its clause, until a clause fails."""
        waiting = [self.units, *(self.places[-literal] for literal in reasons)]
        for indexes in waiting:
            for index in indexes:
                unit = 0
                for literal in self.steps[index].clause:
                    if -literal not in reasons:
                        if unit or literal in reasons:
                            break
                        unit = literal
                else:
                    if not unit:
                        return index
                    reasons[unit] = index
                    waiting.append(self.places[-unit])
        raise AssertionError("the solver learned a clause that does not follow")

    def needed(self) -> list[Step]:
        assert self.end is not None
        used = {self.end}
        for index in range(self.end, -1, -1):
            if index in used:
                used.update(self.steps[index].parents)
        numbers = {index: number for number, index in enumerate(sorted(used), 1)}
        steps = (self.steps[index] for index in numbers)
        return [step._replace(parents=tuple(numbers[p] for p in step.parents)) for step in steps]
