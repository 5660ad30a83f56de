"""What can be wrong with a model or a question about it."""

from collections.abc import Mapping
from typing import Any

from logic.errors import InputError
from logic.syntax.terms import Term

SHOWN_OBSERVATIONS = 12


class ProbabilityError(InputError):
    """The input does not describe a model, or the question does not fit the model."""


class ImpossibleEvidence(ProbabilityError):
    """The evidence has probability 0. `observations` holds the part of it that is to blame."""

    def __init__(self, observations: Mapping[Any, Any], message: str = "") -> None:
        super().__init__(observations, message)
        self.observations = dict(observations)
        self.message = message

    @property
    def formal(self) -> Any:
        from logic.probability.facts import pairs

        return Term("impossible_evidence", pairs(self.observations, "="))

    def __str__(self) -> str:
        parts = [f"{name}={value}" for name, value in self.observations.items()]
        if len(parts) > SHOWN_OBSERVATIONS:
            parts[SHOWN_OBSERVATIONS:] = [f"and {len(parts) - SHOWN_OBSERVATIONS} more"]
        return f"impossible evidence: {self.message or ', '.join(parts) + ' has probability 0'}"


class CyclicNet(ProbabilityError):
    """The arcs of a Bayes net form a `cycle`, which lists its first variable again at the end."""

    def __init__(self, cycle: list[Any]) -> None:
        super().__init__(cycle)
        self.cycle = cycle

    def __str__(self) -> str:
        return f"the net has a cycle: {' -> '.join(map(str, self.cycle)):.500}"
