"""library(mdp), and MDPs stated as rules."""

import gymnasium
import pytest
from pytest import approx  # noqa: PT013

from logic import KnowledgeBase
from logic.mdp import MDP, ProbabilityError

SOLVED = "mdp(M), solve_mdp(M, S), "
GRAPH = """
    cost(a, b, 2). cost(a, c, 3). cost(b, g, 2). cost(c, g, 1).
    arc(X, Y) :- cost(X, Y, _).
"""


def loaded(text):
    kb = KnowledgeBase()
    kb.load(f":- use_module(library(mdp)). {text}")
    return kb


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("mdp(M), mdp_states(M, X)", ["fit", "unfit"]),
        (SOLVED + "findall(A, best_action(S, _, A), X)", ["exercise", "relax"]),
        (SOLVED + "state_value(S, fit, X)", 77.5229),
        (SOLVED + "q_value(S, unfit, exercise, X)", 49.9541),
        (SOLVED + "evaluate_policy(M, S, E), state_value(E, fit, X)", 77.5229),
        (SOLVED + "assert_solution(S), assert_solution(S), findall(A, policy(fit, A), X)",
         ["exercise"]),
        ("mdp(M, [discount(0.95)]), solve_mdp(M, S), best_action(S, unfit, X)", "exercise"),
        ("mdp(M), solve_mdp(M, S, [horizon(2)]), q_value(S, fit, exercise, X)", 16.955),
        ("mdp(M), evaluate_policy(M, [fit-relax, unfit-relax], S), state_value(S, unfit, X)", 50),
        ("mdp(M), td0(M, [fit-relax, unfit-relax], S, [seed(1), episodes(50)]), "
         "state_value(S, unfit, X)", 50),
        ("mdp(M), q_learning(M, S, [seed(1)]), best_action(S, fit, X)", "exercise"),
        ("mdp(M), sarsa(M, S, [episodes(7)]), episode_returns(S, R), length(R, X)", 7),
        ("look_ahead_h(arc, [g], H, [after(2)]), memberchk(a-X, H)", 0.25),
        ("look_ahead_q(cost, [g], [a-[b-X|_]|_], [])", -2.5),
    ],
)  # fmt: skip
def test_a_question_has_its_known_answer(goal, expected):
    kb = loaded(GRAPH)
    kb.consult("kb/fitness.pl")
    is_name = isinstance(expected, str | list)
    assert kb.once(goal)["X"] == (expected if is_name else approx(expected, rel=1e-5))


def test_an_environment_from_python_serves_in_prolog():
    goal = "q_learning(Env, S, [seed(1), episodes(300), discount(1)]), best_action(S, 36, A)"
    assert loaded("").once(goal, Env=gymnasium.make("CliffWalking-v1"))["A"] == 0


def test_only_reachable_states_are_found_and_each_has_its_own_actions():
    kb = loaded("""
        start([3]). terminal([0]). reward(_, _, -1).
        action([N], take(K)) :- between(1, 2, K), K =< N.
        transition([N], take(K), [M], 1) :- M is N - K.
    """)
    solution = MDP.from_facts(kb).solve()
    assert solution.named_values() == {(3,): -2, (2,): -1, (1,): -1, (0,): 0}
    assert len(solution.q_values((1,))) == 1
    solution.add_to(kb)
    assert kb.holds("policy([2], take(2)), \\+ policy([0], _)")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("transition(b, go, a, 0.5).", "2: action go in state b: the probabilities sum to 0.5"),
        ("transition(b, go, a, -1). transition(b, go, b, 2).", "2: .*-1 is not a probability"),
        ("transition(b, go, a, nan).", "2: .*nan is not a probability"),
        ("transition(b, go, a, often).", "2: .*often is not a number"),
        ("transition(b, go, c, 1).", "2: the state c has no action, and is not terminal"),
        ("terminal(b). discount(2).", "2: the discount must be from 0 to 1"),
        ("terminal(b). reward(a, lots).", "2: .*lots is not a number"),
    ],
)
def test_bad_rules_are_refused_with_the_line(line, message):
    with pytest.raises(ProbabilityError, match=message):
        MDP.from_facts(loaded(f"transition(a, go, b, 1).\n{line}"))
