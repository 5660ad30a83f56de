"""Learning from experience: TD(0), Q-learning and SARSA."""

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from logic.limits import check_room, check_time, time_limit
from logic.mdp.backup_loops import best_pairs
from logic.mdp.choices import NONE, check_rewards
from logic.mdp.learning_loops import Q_LEARNING, SARSA, TD0, Dice, Learner, Simulation, World
from logic.mdp.model import MDP
from logic.mdp.policies import policy_weights
from logic.mdp.solution import Layout, Solution
from logic.mdp.tables import space_names
from logic.probability.checks import Floats, Seed, amount, floats, generator, whole
from logic.probability.cumulative import running_totals
from logic.probability.errors import ProbabilityError
from logic.probability.facts import to_name
from logic.progress import Progress

if TYPE_CHECKING:
    from logic.probability.plots import Figure, Target

DECAY = 0.6
"""By default the kth update of an entry has step size k ** -DECAY, which converges."""
GYMNASIUM_DISCOUNT = 0.99


class Options(TypedDict, total=False):
    """See `_learn`."""

    discount: float | None
    rate: float | str | None
    epsilon: float | tuple[float, float]
    max_steps: int
    experience: Iterable[Any] | None
    seed: Seed
    timeout: float | None
    progress: bool


class Learning(Solution):
    """Estimates, with no bound on their error. `returns` has each episode's total reward."""

    returns: Floats

    def plot_returns(self, path: Target = None) -> Figure:
        from logic.mdp.plots import plot_learning

        return plot_learning({"": self}, path)


def q_learning(world: Any, episodes: int = 1000, **options: Unpack[Options]) -> Learning:
    """Learn the optimal Q values of an `MDP` or a discrete gymnasium environment."""
    return _learn(Q_LEARNING, world, None, episodes, **options)


def sarsa(world: Any, episodes: int = 1000, **options: Unpack[Options]) -> Learning:
    """Learn the Q values of the epsilon-greedy policy that is being followed."""
    return _learn(SARSA, world, None, episodes, **options)


def td0(
    world: Any, policy: Any = None, episodes: int = 1000, **options: Unpack[Options]
) -> Learning:
    """Learn the values of a policy, as `MDP.evaluate` takes it. By default it acts at random."""
    return _learn(TD0, world, policy, episodes, **options)


class Environment(World):
    """A gymnasium environment. It is seeded at its first reset."""

    def __init__(self, env: Any, layout: Layout, seed: int) -> None:
        self.env, self.layout = env, layout
        self.seed: int | None = seed

    def see(self, observation: Any) -> None:
        if isinstance(observation, np.ndarray):
            observation = to_name(observation.tolist())
        self.state = self.layout.states.number(observation)

    def reset(self) -> None:
        self.see(self.env.reset(seed=self.seed)[0])
        self.seed = None

    def step(self, pair: int) -> None:
        actions = self.layout.actions.items
        observation, reward, ended, cut, _ = self.env.step(actions[pair % len(actions)])
        self.see(observation)
        self.reward, self.has_ended, self.is_cut = float(reward), bool(ended), bool(cut)


def _layout(env: Any) -> Layout:
    if not hasattr(env, "observation_space"):
        raise ProbabilityError(f"expected an MDP or a gymnasium environment, not {env!r:.60}")
    states = space_names(env.observation_space, "state")
    actions = space_names(env.action_space, "action")
    check_room(5 * len(states) * len(actions), "the Q table")
    return Layout(states, actions, *np.divmod(np.arange(len(states) * len(actions)), len(actions)))


def _simulation(process: MDP, dice: Dice) -> World:
    choices, initial = process.choices, process.start
    if initial is None:
        is_last = choices.actions[choices.first[:-1]] == NONE
        initial = (~is_last | is_last.all()).astype(float)
    totals, outcomes = initial.cumsum(), choices.outcomes
    return Simulation(
        outcomes, running_totals(outcomes.starts, outcomes.chances), totals / totals[-1], dice
    )


def _learn(
    kind: int,
    world: Any,
    policy: Any,
    episodes: int,
    *,
    discount: float | None = None,
    rate: float | str | None = None,
    epsilon: float | tuple[float, float] = 0.1,
    max_steps: int = 1000,
    experience: Iterable[Any] | None = None,
    seed: Seed = None,
    timeout: float | None = None,
    progress: bool = True,
) -> Learning:
    """`rate` is a fixed step size, or "1/k". A pair for `epsilon` is its first and last value.

    An episode is cut off after `max_steps`. With `experience` no episode is run: the given steps
    are learnt from, in order.
    """
    is_model, random = isinstance(world, MDP), generator(seed)
    layout = world.layout if is_model else _layout(world)
    if discount is None:
        discount = world.discount if is_model else GYMNASIUM_DISCOUNT
    schedule = (
        (1, DECAY) if rate is None else (1, 1) if rate == "1/k" else (amount(rate, "rate", 1), 0)
    )
    first = np.searchsorted(layout.owners, np.arange(len(layout.states) + 1))
    weights = (
        1 / np.diff(first)[layout.owners] if policy is None else policy_weights(layout, policy)
    )
    table = np.zeros(len(layout.states if kind == TD0 else layout.owners))
    if is_model:
        last = np.flatnonzero(layout.taken == NONE)
        table[layout.owners[last] if kind == TD0 else last] = world.choices.rewards[last]
    arrays = first, layout.taken, table, np.zeros_like(table), running_totals(first, weights)
    dice = Dice(random)
    learner = Learner(kind, arrays, dice, amount(discount, "the discount", 1), *schedule)
    check_room(2 * whole(episodes, "episodes"), "the record of the episodes")
    returns = np.zeros(episodes if experience is None else 0)
    ends = (
        epsilon if isinstance(epsilon, tuple | list) and len(epsilon) == 2 else (epsilon, epsilon)
    )
    epsilons = np.linspace(
        amount(ends[0], "epsilon", 1), amount(ends[1], "epsilon", 1), len(returns)
    )
    longest = min(whole(max_steps, "max_steps", 1), 1 << 62)
    if experience is not None:
        _replay(learner, kind, layout, first, experience)
    stage = (
        _simulation(world, dice)
        if is_model
        else Environment(world, layout, int(random.integers(1 << 31)))
    )
    with time_limit(timeout), Progress("learning", len(returns), progress) as bar:
        done = 0
        while done < len(returns):
            check_time()
            before = done
            done = learner.run(
                stage, done, epsilons, returns, longest, 200_000 if is_model else 500
            )
            bar.advance(done - before)
    check_rewards(returns, lambda episode: f"episode {episode}")
    choice = best_pairs(weights if kind == TD0 else table, first)
    values, worths = (table, None) if kind == TD0 else (table[choice], partial(np.copy, table))
    result = Learning(layout, values, choice, worths, iterations=learner.steps)
    result.returns = returns
    return result


def _replay(learner: Learner, kind: int, layout: Layout, first: Any, experience: Any) -> None:
    """A next state of None says that the run ended."""
    parts = ["state", *["action"] * (kind != TD0), "reward", "next state"]
    parts += ["next action"] * (kind == SARSA)

    def pair_of(state: int, action: Any) -> int:
        taken = layout.taken[first[state] : first[state + 1]].tolist()
        number = NONE if action is None else layout.actions.number(action)
        if number not in taken:
            raise ProbabilityError(f"state {layout.states.items[state]} has no action {action}")
        return int(first[state] + taken.index(number))

    for number, given in enumerate(experience):
        try:
            if not isinstance(given, tuple | list) or len(given) != len(parts):
                raise ProbabilityError(f"expected ({', '.join(parts)}), found {given!r:.60}")
            step = dict(zip(parts, given, strict=True))
            state = layout.states.number(step["state"])
            target = -1 if step["next state"] is None else layout.states.number(step["next state"])
            pair = 0 if kind == TD0 else pair_of(state, step["action"])
            then = pair_of(target, step["next action"]) if kind == SARSA and target >= 0 else 0
            if not np.isfinite(reward := floats([step["reward"]], "the reward", 1)[0]):
                raise ProbabilityError(f"the reward cannot be {reward}")
        except ProbabilityError as fault:
            raise ProbabilityError(f"step {number} of the experience: {fault}") from None
        learner.update(state, pair, reward, target, then)
