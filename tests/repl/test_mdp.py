"""`logic mdp`"""

import json
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013


def test_the_policy_and_values_are_a_table(logic):
    rows = [line.split() for line in logic("mdp", "kb/fitness.pl").out.splitlines()]
    assert rows == [
        ["state", "action", "value"],
        ["fit", "exercise", "77.522936"],
        ["unfit", "relax", "50"],
    ]


@pytest.mark.parametrize(
    ("arguments", "part", "state", "expected"),
    [
        ("kb/fitness.pl --discount 0.5", "policy", "fit", "relax"),
        ("kb/fitness.pl --method value_iteration", "value", "unfit", approx(50, abs=1e-6)),
        ("kb/fitness.pl --method q_learning --seed 1", "value", "fit", approx(77.5, abs=1)),
        ("kb/inventory.pl --horizon 3", "value", "2", approx(-2.818)),
        ("CliffWalking-v1 --discount 1", "value", "36", approx(-13)),
        ("FrozenLake-v1 --discount 1", "value", "0", approx(14 / 17)),
    ],
)
def test_results_as_json(logic, arguments, part, state, expected):
    assert json.loads(logic("mdp", *arguments.split(), "--json").out)[part][state] == expected


def test_a_policy_printed_as_facts_can_be_evaluated(logic):
    Path("lazy.pl").write_text(logic("mdp", "kb/fitness.pl", "--discount", "0.5", "--as-facts").out)
    found = json.loads(logic("mdp", "kb/fitness.pl", "lazy.pl", "--evaluate", "--json").out)
    assert found["value"] == approx({"fit": (10 + 0.27 * 50) / 0.37, "unfit": 50})


def test_learning_in_gymnasium_saves_both_pictures(logic):
    pictures = "--plot", "grid.svg", "--curve", "curve.svg"
    done = logic("mdp", "FrozenLake-v1", "--method", "sarsa", "--episodes", "20", *pictures)
    assert done.status == 0
    assert all("<svg" in Path(name).read_text() for name in pictures[1::2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("kb/fitness.pl --discount 1", "the values do not converge"),
        ("kb/fitness.pl --method value_iteration --max-iterations 3", "no convergence in 3"),
        ("kb/fitness.pl --episodes 5", "--episodes does not apply to solving"),
        ("kb/gridworld.pl --max-states 5", "more than 5 states"),
        ("kb/family.pl", "an MDP needs transition("),
        ("Nowhere-v1", "Nowhere"),
        ("CartPole-v1", "has no transition table"),
        ("p.pl", "p.pl:2: action go in state b: the probabilities sum to 0.5, not 1"),
    ],
)
def test_a_fault_is_an_error_and_prints_no_result(logic, arguments, message):
    program = "transition(a, go, b, 1).\ntransition(b, go, a, 0.5)."
    done = logic("mdp", *arguments.split(), program=program)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
