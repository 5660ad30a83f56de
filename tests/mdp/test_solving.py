import pickle
from itertools import islice, product

import gymnasium
import numpy as np
import pytest
from numpy.testing import assert_allclose
from quantecon.markov import DiscreteDP
from scipy import sparse

from logic import BudgetExceeded, NotConverged
from logic.mdp import MDP, ProbabilityError
from logic.mdp.model import METHODS


def generated(seed):
    """Dense and well mixed, or sparse along a ring; some states lack some actions."""
    random = np.random.default_rng(seed)
    size, width = int(random.integers(1, [12, 150, 500][seed % 3])), int(random.integers(1, 5))
    moves = random.random((width, size, size)) ** 4
    if seed % 2:
        gaps = np.abs(np.subtract.outer(range(size), range(size)))
        moves *= np.isin(gaps, [0, 1, 2, size - 1])
    rewards = random.normal(0, 10, (size, width))
    rewards[:, 1:][random.random((size, width - 1)) < 0.2] = -np.inf
    return moves / moves.sum(axis=2, keepdims=True), rewards, [0.5, 0.9, 0.99, 0.9999][seed % 4]


@pytest.mark.parametrize("seed", range(18))
def test_generated_processes_agree_with_quantecon(seed):
    moves, rewards, discount = generated(seed)
    peer = DiscreteDP(rewards, moves.transpose(1, 0, 2), discount)
    expected = peer.solve("policy_iteration").v
    process = MDP(map(sparse.csr_matrix, moves) if seed % 2 else moves, rewards, discount)
    for method, tolerance in product([None, *METHODS], [1e-2, 1e-6]):
        solution = process.solve(tolerance, method)
        assert solution.error <= tolerance
        assert (
            np.abs(solution.values - expected).max() <= solution.error + 1e-11 * abs(expected).max()
        )
        assert (solution.policy == solution.q.argmax(axis=1)).all()
    assert_allclose(solution.q, rewards + discount * (moves @ expected).T, atol=2e-6)
    assert_allclose(process.evaluate(solution.policy).values, expected, atol=2e-6)
    first = np.zeros(len(rewards), int)
    assert_allclose(process.evaluate(first).values, peer.evaluate_policy(first), atol=2e-6)
    values = np.zeros(len(rewards))
    for step in islice(process.iterates(), 5):
        assert_allclose(step.values, values := peer.bellman_operator(values))
        assert np.abs(step.values - expected).max() <= step.error * (1 + 1e-9)


@pytest.mark.parametrize("successors", [1, 2, 3, 40])
@pytest.mark.parametrize("shift", [0, -5])
def test_scattered_successors_and_terminal_states_agree_with_quantecon(successors, shift):
    random, size = np.random.default_rng(successors), 400
    moves = np.zeros((3, size, size))
    targets = random.integers(0, size, (3, size, successors))
    np.put_along_axis(moves, targets, random.random(targets.shape), axis=2)
    moves[:, 0] = np.eye(size)[0]
    moves /= moves.sum(axis=2, keepdims=True)
    rewards = random.random((size, 3)) + shift
    rewards[0] = 0
    expected = DiscreteDP(rewards, moves.transpose(1, 0, 2), 0.98).solve("policy_iteration").v
    for method in METHODS:
        found = MDP(moves, rewards, 0.98, terminal=[0]).solve(method=method).values
        assert_allclose(found, expected, rtol=0, atol=1e-6)


def by_definition(env, discount, sweeps):
    table = env.unwrapped.P
    entries = [(s, a, *outcome) for s in table for a in table[s] for outcome in table[s][a]]
    state, action, chance, target, reward, ended = map(np.array, zip(*entries, strict=True))
    q = np.zeros((len(table), len(table[0])))
    for _ in range(sweeps):
        gains = chance * (reward + discount * ~ended * q.max(axis=1)[target])
        q = np.bincount(state * q.shape[1] + action, gains).reshape(q.shape)
    return q


@pytest.mark.parametrize("discount", [0.95, 1])
@pytest.mark.parametrize(
    "name", ["FrozenLake-v1", "FrozenLake8x8-v1", "Taxi-v4", "CliffWalking-v1"]
)
def test_gymnasium_tables_give_the_values_of_the_definition(name, discount):
    env = gymnasium.make(name)
    process = MDP.from_gymnasium(env, discount)
    solution, expected = process.solve(1e-9), by_definition(env, discount, 3000)
    assert_allclose(solution.q, expected, atol=1e-8)
    assert_allclose(process.evaluate(solution).values, expected.max(axis=1), atol=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_undiscounted_values_are_those_of_the_best_policy_by_brute_force(seed):
    random = np.random.default_rng(seed)
    moves = np.array(
        [
            [np.bincount(random.integers(0, 5, 2), minlength=5) / 2 for _ in range(5)]
            for _ in range(2)
        ]
    )
    rewards = -random.integers(0, 3, (5, 2)).astype(float)
    moves[:, 4], rewards[4] = np.eye(5)[4], 0
    best = np.full(5, -np.inf)
    for policy in product(range(2), repeat=5):
        step, total = moves[policy, range(5)], rewards[range(5), policy]
        for _ in range(24):
            total, step = total + step @ total, step @ step
        best = np.maximum(best, np.where(total < -1e4, -np.inf, total))
    process = MDP(moves, rewards, 1)
    assert_allclose(process.solve().values, best, atol=1e-8)
    assert_allclose(process.evaluate(process.solve()).values, best, atol=1e-8)


@pytest.mark.parametrize(
    ("moves", "rewards", "message"),
    [
        ([[[1]]], [[1]], "collect rewards for ever"),
        ([[[1]]], [[-1]], "may never end"),
        ([np.eye(2), [[0, 1], [0, 1]]], [[1e-3, 5], [0, 0]], "from state 0 a run can collect"),
        ([[[0, 1], [1, 0]]], [[1], [-1]], "do not converge"),
    ],
)
def test_values_that_diverge_are_an_error(moves, rewards, message):
    with pytest.raises(NotConverged, match=message):
        MDP(moves, rewards, 1).solve()


def test_a_stopped_iteration_is_no_result():
    process = MDP(*generated(7))
    with pytest.raises(NotConverged, match="no convergence in 3 iterations"):
        process.solve(method="value_iteration", max_iterations=3)
    with pytest.raises(NotConverged, match="rounding"):
        process.solve(1e-18)
    with pytest.raises(BudgetExceeded):
        process.solve(timeout=0)


@pytest.mark.parametrize("method", METHODS)
def test_large_values_are_still_found_to_the_tolerance(method):
    discount = 1 - 2**-10
    values = MDP([[[0, 1], [1, 0]]], [[2e4], [0]], discount).solve(method=method).values
    assert_allclose(values, np.array([2e4, 2e4 * discount]) / (1 - discount**2), rtol=0, atol=1e-6)


def test_terminal_states_are_worth_nothing_and_have_no_action():
    process = MDP([[[0.5, 0.5], [0, 0]]], [[1], [7]], 1, states="a b".split(), terminal="b")
    solution = pickle.loads(pickle.dumps(process.solve()))
    assert solution.named_values() == {"a": 2, "b": 0}
    assert (solution.action("a"), solution.action("b"), solution.q.tolist()) == (
        0,
        None,
        [[2], [0]],
    )


def test_a_policy_may_be_random_or_a_function():
    process = MDP([np.eye(1)] * 2, [[1, 3]], 0.5, actions=["low", "high"])
    policies = [[0.5, 0.5]], {0: {"low": 0.25, "high": 0.75}}, lambda _: "high", ["low"]
    assert [process.evaluate(policy).value(0) for policy in policies] == [4, 5, 6, 2]
    for policy, message in [
        ([2], "number 2"),
        ({}, "no action for state 0"),
        ([[1, 1]], "sum to 2"),
    ]:
        with pytest.raises(ProbabilityError, match=message):
            process.evaluate(policy)


@pytest.mark.parametrize(
    ("moves", "rewards", "discount", "message"),
    [
        ([np.eye(2), [[1, 0], [0.5, 0.4]]], np.eye(2), 0.9, "action 1, row 1: .* sum to 0.9"),
        ([sparse.csr_array([[1.5, -0.5], [0, 1]])], [[0], [0]], 0.9, "action 0, row 0: -0.5"),
        ([[[1, 0], [np.nan, 1]]], [[0], [0]], 0.9, "action 0, row 1: nan"),
        ([np.eye(2)], [[0], [np.nan]], 0.9, "row 1: the reward cannot be nan"),
        ([np.eye(2)], [[0, 0]], 0.9, r"\(2, 1\), but have shape \(1, 2\)"),
        ([np.eye(2), np.eye(3)], np.eye(2), 0.9, "action 1 has 3 states"),
        ([np.eye(2)], [[0], [-np.inf]], 0.9, "state 1 has no action"),
        ([np.eye(1)], [[0]], 1.5, "discount must be"),
        (np.eye(2), np.eye(2), 0.9, "action 0 has 1 dimensions"),
    ],
)
def test_bad_arrays_are_refused_with_the_row(moves, rewards, discount, message):
    with pytest.raises(ProbabilityError, match=message):
        MDP(moves, rewards, discount)
