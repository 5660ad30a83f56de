"""Markov decision processes."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from logic.errors import NotConverged
from logic.limits import check_room, check_time, slices, time_limit
from logic.mdp import discounted, tables, undiscounted
from logic.mdp.choices import NONE, Choices, check_rewards
from logic.mdp.policies import policy_weights
from logic.mdp.rules import MAX_STATES, from_rules
from logic.mdp.solution import Layout, Solution
from logic.probability.checks import Floats, Integers, Names, amount, whole
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts
from logic.progress import Progress
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic import KnowledgeBase

METHODS = ("value_iteration", "policy_iteration", "modified_policy_iteration")
SMALL = 100
"""Up to so many states the default method is policy iteration, whose values are exact."""
MAX_ITERATIONS = 1_000_000


class MDP:
    """`transitions` has a dense or sparse S x S matrix for each action, and `rewards` is S x A.

    A reward of minus infinity says that a state lacks an action. Runs end in the `terminal` states,
    which are worth 0. `start` is a state, or a distribution as a mapping or a list.
    """

    def __init__(
        self,
        transitions: Any,
        rewards: Any,
        discount: float,
        *,
        states: Iterable[Hashable] | None = None,
        actions: Iterable[Hashable] | None = None,
        terminal: Any = (),
        start: Any = None,
    ) -> None:
        moves = tables.action_matrices(transitions)
        names = Names.counted(states, moves[0].shape[0], "state")
        verbs = Names.counted(actions, len(moves), "action")
        choices = tables.from_arrays(moves, rewards, names, verbs, names.several(terminal))
        if start is not None and not isinstance(start, Mapping | list | np.ndarray):
            start = {start: 1}
        self._define(choices, names, verbs, start, discount)

    def _define(
        self, choices: Choices, states: Names, actions: Names, start: Any, discount: Any
    ) -> Self:
        self.choices, self.layout = (
            choices,
            Layout(states, actions, choices.owners, choices.actions),
        )
        self.states, self.actions = states.items, actions.items
        self.start = None if start is None else states.distribution(start, "the start")
        self.discount = discount
        return self

    @property
    def discount(self) -> float:
        return self._discount

    @discount.setter
    def discount(self, value: float) -> None:
        self._discount = amount(value, "the discount", 1)

    @classmethod
    def from_choices(
        cls, choices: Choices, states: Names, actions: Names, start: Any, discount: float
    ) -> Self:
        """From parts that have been checked."""
        return cls.__new__(cls)._define(choices, states, actions, start, discount)

    @classmethod
    def from_gymnasium(cls, env: Any, discount: float) -> Self:
        """From the table of an environment such as FrozenLake, Taxi or CliffWalking."""
        return cls.from_choices(*tables.from_table(env), discount)

    @classmethod
    def from_facts(
        cls,
        kb: KnowledgeBase | Facts,
        discount: float | None = None,
        *,
        start: Any = None,
        max_states: int = MAX_STATES,
        progress: bool = True,
    ) -> Self:
        """From `transition/4`, with any of `start/1`, `action/2`, `terminal/1` and `reward/2,3,4`.

        The discount is by default that of `discount/1`, or else 1.
        """
        facts = Facts.of(kb)
        if discount is None:
            [stated], *_ = [*facts.rows("discount", 1), [1]]
            discount = facts.number(stated, fact := Term("discount", stated))
            if not 0 <= discount <= 1:
                raise facts.fault(fact, f"the discount must be from 0 to 1, not {stated}")
        parts = from_rules(facts, start, whole(max_states, "max_states", 1), progress)
        return cls.from_choices(*parts, discount)

    def _solution(
        self, values: Floats, choice: Integers, basis: Floats, error: float, iterations: int
    ) -> Solution:
        worths = partial(_worths, self.choices, self.discount, basis)
        return Solution(self.layout, values, choice, worths, error, iterations)

    def _optimum(
        self, choices: Choices, tolerance: float, method: str | None, tally: discounted.Tally
    ) -> tuple[Floats, Integers, float]:
        if not amount(tolerance, "tolerance"):
            raise ProbabilityError("tolerance must be more than 0")
        if method is None:
            method = METHODS[1 if choices.size <= SMALL else 2]
        method = METHODS[Names(METHODS, "method").number(method)]
        if self.discount == 1:
            values, choice, error = undiscounted.solve(choices, tolerance, tally, self.states)
            is_doomed = values == -np.inf
            stuck = is_doomed & (is_doomed.all() if self.start is None else self.start > 0)
            if stuck.any():
                raise NotConverged(
                    f"the values do not converge: a run from state {self.states[stuck.argmax()]} "
                    "may never end, and its costs mount; use a discount below 1, or a horizon"
                )
            return values, choice, error
        return discounted.solve(choices, self.discount, tolerance, method, tally)

    def solve(
        self,
        tolerance: float = 1e-6,
        method: str | None = None,
        *,
        max_iterations: int = MAX_ITERATIONS,
        timeout: float | None = None,
        progress: bool = True,
    ) -> Solution:
        """The optimal values, each within `tolerance`, and a policy that is greedy for them."""
        with time_limit(timeout), Progress("solving", None, progress) as bar:
            tally = discounted.Tally(whole(max_iterations, "max_iterations"), bar)
            values, choice, error = self._optimum(self.choices, tolerance, method, tally)
        return self._solution(values, choice, values.copy(), error, tally.passes)

    def evaluate(self, policy: Any, tolerance: float = 1e-6, *, progress: bool = True) -> Solution:
        """The values of a policy, and the Q values of following it after one action.

        It is an action's number for each state, an S x A array of probabilities, or a mapping or
        function from a state to an action or to `{action: probability}`.
        """
        weights = policy_weights(self.layout, policy)
        with Progress("evaluating", None, progress) as bar:
            tally = discounted.Tally(MAX_ITERATIONS, bar)
            values, _, error = self._optimum(self.choices.mixing(weights), tolerance, None, tally)
        return self._solution(
            values, self.choices.best(weights), values.copy(), error, tally.passes
        )

    def iterates(self, initial: Any = None) -> Iterator[Solution]:
        """Textbook value iteration, without end, from `initial` values (0 by default).

        The kth is the best that can be done in k steps, after which a state is worth `initial`.
        """
        values = np.zeros(len(self.states))
        if initial is not None:
            values = self.layout.states.spread(initial, "the initial values")
            check_rewards(values, lambda n: f"the initial value of {self.states[n]}")
        else:
            is_last = self.choices.actions == NONE
            values[self.choices.owners[is_last]] = self.choices.rewards[is_last]
        discount, backups = self.discount, self.choices.backups(self.discount)
        terms = discounted.terms_of(self.choices)
        for step in count(1):
            check_time()
            following, choice = np.empty_like(values), np.empty(len(values), np.int64)
            low, high, size = backups.backup(values, following, choice)
            slack = discount * max(high, -low) + terms * discounted.ROUNDOFF * size
            error = slack / (1 - discount) if discount < 1 else np.inf
            yield self._solution(following.copy(), choice, values, error, step)
            values = following

    def stage(self, horizon: int, final: Any = None, *, progress: bool = True) -> Solution:
        """The last stage of `finite_horizon` alone, which takes no memory for the others."""
        stages = self.iterates(final)
        for start, stop in slices(
            whole(horizon, "the horizon", 1), 5000 + self.choices.matrix.nnz, "solving", progress
        ):
            last = next(islice(stages, stop - start - 1, None))
        return last

    def finite_horizon(
        self, horizon: int, final: Any = None, *, progress: bool = True
    ) -> dict[int, Solution]:
        """The solution for each number of steps left, from 1. `final` has the values at the end."""
        check_room(whole(horizon, "the horizon", 1) * (3 * len(self.states) + 100), "the horizon")
        stages = {}
        with Progress("solving", horizon, progress) as bar:
            for stage in islice(self.iterates(final), horizon):
                stages[stage.iterations] = stage
                bar.advance()
        return stages

    def __repr__(self) -> str:
        return f"<MDP of {len(self.states)} states and {len(self.actions)} actions>"


def _worths(choices: Choices, discount: float, values: Floats) -> Floats:
    result: Floats = choices.backups(discount).worths(values)
    return result
