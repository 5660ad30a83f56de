"""What joint tables and Bayes nets share: named variables, each with named states."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any

from logic.probability.checks import Floats, Names
from logic.probability.errors import ImpossibleEvidence, ProbabilityError

Evidence = Mapping[Any, Any] | None

TRUTH = ("true", "false")


class Variables:
    """`variables` has the names in order, and `states` each one's states."""

    def __init__(self, states: Mapping[Any, Iterable[Any]]) -> None:
        if not isinstance(states, Mapping):
            raise ProbabilityError("the states must be a mapping from each variable to its states")
        self._names = Names(states, "variable")
        self._states = [Names(given, "state", variable) for variable, given in states.items()]
        self._sizes = [len(names) for names in self._states]
        self.variables = self._names.items
        self.states = {
            v: names.items for v, names in zip(self.variables, self._states, strict=True)
        }

    def variable(self, name: Any) -> Any:
        """The variable that a name or its text means."""
        return self.variables[self._names.number(name)]

    def _observed(self, evidence: Evidence) -> dict[int, int]:
        if not isinstance(evidence, Mapping | None):
            raise ProbabilityError(
                f"expected a mapping from variable to state, not {evidence!r:.60}"
            )
        numbers = ((self._names.number(name), state) for name, state in (evidence or {}).items())
        return {variable: self._states[variable].number(state) for variable, state in numbers}

    def _named(self, states: Mapping[int, int]) -> dict[Any, Any]:
        return {self.variables[v]: self._states[v].items[state] for v, state in states.items()}

    def _labelled(self, variables: Sequence[int], table: Floats) -> dict[Any, float]:
        """Keyed by state, or for several variables by a tuple of states."""
        if len(variables) == 1:
            return self._states[variables[0]].label(table)
        keys = product(*(self._states[variable].items for variable in variables))
        return dict(zip(keys, table.ravel().tolist(), strict=True))

    def _impossible(self, observed: Mapping[int, int]) -> ImpossibleEvidence:
        return ImpossibleEvidence(self._named(observed))

    def _event(self, event: Evidence, observed: Mapping[int, int]) -> dict[int, int] | None:
        """The evidence and an event together, or None if they contradict each other."""
        wanted = self._observed(event)
        is_possible = all(observed.get(variable, s) == s for variable, s in wanted.items())
        return {**observed, **wanted} if is_possible else None
