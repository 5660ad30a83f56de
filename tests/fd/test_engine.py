"""Constraints under the engine's strategies, budgets and sandbox."""

import pytest

from logic import BudgetExceeded, KnowledgeBase

PROGRAM = r"""
:- use_module(library(clpfd)).
pair(X, Y) :- [X,Y] ins 1..3, related(X, Y), X #\= 1, labelled([X,Y]).
related(X, Y) :- X #< Y.
related(X, Y) :- X #= Y + 1.
labelled([]).
labelled([X|Xs]) :- indomain(X), labelled(Xs).
"""
ENDLESS = [
    "[X,Y] ins 0..1000000000000000, X #> Y, Y #> X",
    "length(Xs, 20), Xs ins 1..19, all_different(Xs), label(Xs)",
]


def loaded(**options):
    kb = KnowledgeBase(**options)
    kb.load(PROGRAM)
    return kb


@pytest.mark.parametrize("collects", [False, True])
@pytest.mark.parametrize("strategy", ["dfs", "cut", "bfs", "iddfs", "astar"])
def test_constraints_travel_with_a_node(strategy, collects):
    kb = loaded()
    kb.program.collect_always = collects
    answers = kb.query("pair(X, Y)", strategy=strategy)
    assert sorted((each["X"], each["Y"]) for each in answers) == [(2, 1), (2, 3), (3, 2)]


@pytest.mark.parametrize("sandbox", [False, True])
@pytest.mark.parametrize("limit", [{"steps": 10_000}, {"timeout": 0.05}])
@pytest.mark.parametrize("goal", ENDLESS)
def test_a_budget_stops_the_solver_and_leaves_it_usable(goal, limit, sandbox):
    kb = loaded(sandbox=sandbox)
    with pytest.raises(BudgetExceeded):
        kb.once(f"catch(({goal}), _, true)", **limit)
    assert len(list(kb.query("pair(X, Y)"))) == 3


@pytest.mark.parametrize("top", [63, 64, 65, 66, 200, 10**9, 10**30])
def test_a_distant_optimum_is_not_reached_one_step_at_a_time(top):
    goal = rf"X in 0..{top}, X #\= {top - 1}, labeling([max(X)], [X])"
    query = f"findall(X, limit(3, ({goal})), Best)"
    assert loaded().once(query, steps=1_000_000)["Best"] == [top, top - 2, top - 3]
