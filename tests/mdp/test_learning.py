"""Learning approaches what planning computes."""

import gymnasium
import numpy as np
import pytest
from pytest import approx  # noqa: PT013

from logic import BudgetExceeded
from logic.mdp import MDP, ProbabilityError, q_learning, sarsa, td0


def generated(seed):
    draw = np.random.default_rng(seed)
    return MDP(draw.dirichlet(np.ones(6), (3, 6)), draw.random((6, 3)), 0.8)


@pytest.mark.parametrize("seed", range(3))
def test_each_method_approaches_the_values_of_its_own_policy(seed):
    process, options = generated(seed), {"episodes": 300, "seed": seed}
    best, aimless = process.solve(), process.evaluate(np.full((6, 3), 1 / 3))
    assert q_learning(process, epsilon=1, **options).q == approx(best.q, abs=0.05)
    assert sarsa(process, epsilon=1, **options).q == approx(aimless.q, abs=0.1)
    assert td0(process, best, **options).values == approx(best.values, abs=0.05)


def test_on_the_cliff_q_learning_takes_the_edge_and_sarsa_earns_more():
    cliff = MDP.from_gymnasium(gymnasium.make("CliffWalking-v1"), 1)
    bold, wary = (learn(cliff, 2000, rate=0.1, seed=1) for learn in (q_learning, sarsa))
    assert bold.value(36) == approx(-13, abs=0.01)
    assert wary.returns[-500:].mean() > bold.returns[-500:].mean()


def test_an_environment_is_seeded_and_its_end_is_honoured():
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    first, second = (q_learning(lake, 400, epsilon=0.5, rate=1, seed=3) for _ in range(2))
    assert (first.q == second.q).all()
    assert first.value(0) == approx(0.99**5)


def test_states_may_be_tuples():
    assert sarsa(gymnasium.make("Blackjack-v1"), 3000, seed=1).action((20, 10, 0)) == 0


def test_a_time_limit_stops_learning():
    with pytest.raises(BudgetExceeded):
        q_learning(generated(0), max_steps=10**15, timeout=0.02)


@pytest.mark.parametrize(
    ("world", "options", "message"),
    [
        (gymnasium.make("CartPole-v1"), {}, "must form a discrete space"),
        ("Taxi-v4", {}, "expected an MDP or a gymnasium environment"),
        (generated(0), {"epsilon": 2}, "epsilon must be"),
        (generated(0), {"experience": [(0, 0, 1, 9)]}, "step 0 of the experience: unknown state"),
    ],
)
def test_bad_arguments_are_refused(world, options, message):
    with pytest.raises(ProbabilityError, match=message):
        q_learning(world, **options)
