"""Values and a policy, however they were found."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from logic.limits import check_room
from logic.mdp.choices import NONE
from logic.probability.checks import Floats, Integers, Names
from logic.probability.errors import ProbabilityError
from logic.probability.facts import add_results, result_rows, source_text
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic import KnowledgeBase
    from logic.probability.plots import Figure, Target


class Layout:
    """The names of the states and actions, and the state and action of each pair."""

    def __init__(self, states: Names, actions: Names, owners: Integers, taken: Integers) -> None:
        self.states, self.actions, self.owners, self.taken = states, actions, owners, taken


class Solution:
    """`values`, `policy` and `q` are arrays by the places in `states` and `actions`.

    A terminal state has the action -1, and an action that a state lacks has Q value minus infinity.
    No value is more than `error` from its limit. `iterations` counts passes over all the actions.
    """

    def __init__(
        self,
        layout: Layout,
        values: Floats,
        choice: Integers,
        worths: Callable[[], Floats] | None,
        error: float = np.inf,
        iterations: int = 0,
    ) -> None:
        self._layout, self._find_worths = layout, worths
        self.states, self.actions = layout.states.items, layout.actions.items
        self.values, self.policy = values, layout.taken[choice]
        self.error, self.iterations = float(error), iterations

    @cached_property
    def _worths(self) -> Floats:
        if self._find_worths is None:
            raise ProbabilityError("TD(0) learns the values of states, and no Q values")
        return self._find_worths()

    @cached_property
    def q(self) -> Floats:
        layout, shape = self._layout, (len(self.states), len(self.actions))
        check_room(shape[0] * shape[1], "the Q table", cure="; named_q() leaves out absent actions")
        table, real = np.full(shape, -np.inf), layout.taken != NONE
        worths = self._worths
        table[layout.owners[real], layout.taken[real]] = worths[real]
        table[layout.owners[~real]] = worths[~real, None]
        return table

    def value(self, state: Any) -> float:
        return float(self.values[self._layout.states.number(state)])

    def action(self, state: Any) -> Any:
        """The name of the action to take, or None in a terminal state."""
        action = self.policy[self._layout.states.number(state)]
        return None if action == NONE else self.actions[action]

    def q_values(self, state: Any) -> dict[Any, float]:
        """The Q value of each action that the state has."""
        number = self._layout.states.number(state)
        pairs = range(*np.searchsorted(self._layout.owners, [number, number + 1]))
        taken = self._layout.taken
        return {self.actions[taken[n]]: float(self._worths[n]) for n in pairs if taken[n] != NONE}

    def is_indifferent(self, state: Any) -> bool:
        """Whether the state has several actions, all worth the same: a hole, or one never seen."""
        worths = [] if self._find_worths is None else list(self.q_values(state).values())
        return len(worths) > 1 and min(worths) == max(worths)

    def named_values(self) -> dict[Any, float]:
        return self._layout.states.label(self.values)

    def named_policy(self) -> dict[Any, Any]:
        """The action of each state that is not terminal."""
        chosen = zip(self.states, self.policy.tolist(), strict=True)
        return {state: self.actions[action] for state, action in chosen if action != NONE}

    def named_q(self) -> dict[Any, dict[Any, float]]:
        """For each state that is not terminal, the Q value of each action that it has."""
        table: dict[Any, dict[Any, float]] = {}
        columns = self._layout.owners, self._layout.taken, self._worths
        for state, action, worth in zip(*(column.tolist() for column in columns), strict=True):
            if action != NONE:
                table.setdefault(self.states[state], {})[self.actions[action]] = worth
        return table

    def results(self) -> dict[str, dict[Any, Any]]:
        q = {} if self._find_worths is None else self.named_q()
        return {"policy": self.named_policy(), "value": self.named_values(), "q": q}

    def facts(self) -> list[Term]:
        """`policy(State, Action)`, `value(State, Value)` and `q(State, Action, Value)`."""
        return [Term(*row) for row in result_rows(self.results())]

    def to_facts(self) -> str:
        """The facts as Prolog source."""
        return source_text(self.facts())

    def add_to(self, kb: KnowledgeBase) -> None:
        """Put the facts in a knowledge base, in place of those of an earlier solution."""
        for name, results in self.results().items():
            add_results(kb, name, results)

    def plot(
        self, path: Target = None, *, shape: Any = None, place: Any = None, arrows: Any = None
    ) -> Figure:
        """Values and policy on a grid, as a matplotlib figure, which is saved if a path is given.

        States fill a `shape` of (rows, columns) row by row, or `place(state)` gives (x, y) with y
        upwards; by default that is the two numbers in a state's name. `arrows` gives the direction,
        as "up", of each action whose name does not.
        """
        from logic.mdp.plots import plot_grid

        return plot_grid(self, path, shape, place, arrows)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} for {len(self.states)} states>"
