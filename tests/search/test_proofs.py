import gc
import random
from collections import Counter, deque
from itertools import islice

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError, Term
from logic.api.strategies import STRATEGY_NAMES
from logic.search import Beam, BestFirst, ProofStrategy
from logic.search.settings import PROOF_STRATEGIES
from tests.conformance.programs import Generator
from tests.conformance.systems import CASE_MARK, OURS, SWIPL, differences

FAIR = ["bfs", "iddfs", "astar"]
ALL = ["cut", *FAIR]
LOOP_FREE = ":- dynamic q/0. i :- p, q. i :- r. p. r."
LOOPING = ":- dynamic q/0. i :- p, q. i :- r. p :- i. r. "
NATURALS = "nat(s(N)) :- nat(N). nat(0). loop :- loop. "


def loaded(text, **options):
    kb = KnowledgeBase(**options)
    kb.load(text)
    return kb


def visited(kb, goal, order, most=None):
    events = []
    strategy = ProofStrategy(order, observer=events.append)
    if most is None:
        assert kb.holds(goal, strategy=strategy)
    else:
        with pytest.raises(BudgetExceeded):
            kb.holds(goal, strategy=strategy, steps=most)
    return ["".join(e.node.state.goals) for e in events if e.kind in ("expand", "answer")]


def values(kb, goal, strategy, most=None, **options):
    with kb.query(goal, strategy=strategy, **options) as answers:
        return [answer["X"] for answer in islice(answers, most)]


def test_p1_depth_first_search_visits_the_lists_of_open_goals():
    assert visited(loaded(LOOP_FREE), "i", "dfs") == ["i", "pq", "q", "r", ""]


def test_p2_breadth_first_search_proves_what_depth_first_search_cannot():
    kb = loaded(LOOPING)
    assert visited(kb, "i", "dfs", 5) == ["i", "pq", "iq", "pqq", "iqq"]
    assert visited(kb, "i", "bfs") == ["i", "pq", "r", "iq", ""]


@pytest.mark.parametrize(("goal", "strategy"), [("i", "cut"), *(("p, q", s) for s in ALL)])
def test_p2_a_search_that_diverges_spends_its_steps_in_little_memory(goal, strategy):
    kb = loaded(LOOPING, stack_limit=64 << 20)
    with pytest.raises(BudgetExceeded):
        kb.holds(goal, strategy=strategy, steps=100_000)


def test_p3_order_and_bounds_decide_whether_a_proof_is_found():
    swapped = loaded(":- dynamic q/0. i :- r. i :- p, q. p :- i. r. ")
    assert visited(swapped, "i", "dfs") == ["i", "r", ""]
    kb = loaded(LOOPING)
    assert [kb.holds("i", strategy=ProofStrategy("dfs", depth=n)) for n in (1, 2)] == [False, True]


def test_p8_a_cut_prunes_its_own_alternatives_and_no_others():
    rules = ":- dynamic q/0. i :- p, !, q. i :- r. r. t :- i. t :- r."
    kb, events = loaded(rules + " p."), []
    assert not kb.holds("i", strategy="cut")
    assert kb.holds("t", strategy=ProofStrategy("cut", observer=events.append))
    pruned = [(str(e.node.state), e.node.depth, e.detail) for e in events if e.kind == "prune"]
    assert pruned == [("[r]", 2, "cut")]
    with pytest.raises(BudgetExceeded):
        loaded(rules + " p :- i.").holds("i", strategy="cut", steps=10_000)


def under(strategy, program):
    goals = [f"solve(({goal}), {strategy})" for goal in program.goals]
    return ":- use_module(library(search)).\n" + program._replace(goals=goals).text


def test_cut_gives_swi_prologs_answers_output_and_errors_in_order_on_generated_programs():
    for seed in range(30):
        program = Generator(random.Random(seed)).program()
        expected = SWIPL.run(program.text)
        assert CASE_MARK in expected
        assert not differences(expected, OURS.run(under("cut", program))), program.text


class Shuffled(list):
    add = list.extend

    def pop(self):
        return super().pop(random.Random(len(self)).randrange(len(self)))


def test_every_strategy_gives_the_same_multiset_on_generated_pure_programs():
    def tally(goal, strategy):
        text = f"({goal}), copy_term(({goal}), _G), numbervars(_G, 0, _), term_to_atom(_G, X)"
        return Counter(values(kb, text, strategy, 300))

    compared = 0
    for seed in range(60):
        program = Generator(random.Random(seed), pure=True).program()
        kb = loaded(program.source)
        for goal in program.goals:
            if (expected := tally(goal, "dfs")).total() < 300:
                compared += expected.total() > 1
                for strategy in [*ALL, "ucs", "greedy", Shuffled]:
                    assert tally(goal, strategy) == expected, (program.source, goal, strategy)
    assert compared > 30


@pytest.mark.parametrize("strategy", FAIR)
def test_the_shortest_proofs_come_first_and_each_reports_its_steps(strategy):
    answers = list(islice(loaded(NATURALS).query("nat(X)", strategy=strategy), 3))
    assert [answer["X"] for answer in answers] == [0, Term("s", 0), Term("s", Term("s", 0))]
    assert [answer.cost for answer in answers] == [1, 2, 3]


@pytest.mark.parametrize("strategy", FAIR)
@pytest.mark.parametrize(
    "goal",
    [
        r"(\+ loop ; X = 3)",
        "(findall(N, nat(N), _) ; X = 3)",
        "(between(1, inf, N), N < 0 ; X = 3)",
        "between(1, inf, X), between(1, inf, Y), X * Y =:= 6, X > Y, Y > 1",
        "(loop -> X = 1 ; X = 2) ; (true -> nat(s(s(0))), nat(_), X = 3)",
        "maplist(nat, [A, B]), A == s(0), B == 0, X = 3",
        "G = nat, call(G, N), N == s(0), X = 3",
        "phrase(sum(X), [1, +, 2])",
    ],
)
def test_an_endless_branch_starves_no_other(goal, strategy):
    kb = loaded(NATURALS + "sum(S) --> sum(A), [+, B], {S is A + B}. sum(N) --> [N].")
    assert values(kb, goal, strategy, 1, steps=500_000) == [3]


@pytest.mark.parametrize("strategy", FAIR)
def test_a_long_step_finishes_beside_a_branch_that_grows_exponentially(strategy):
    kb = loaded("wide :- wide. wide :- wide.")
    goal = "wide ; findall(N, between(1, 3000, N), L), length(L, X)"
    assert values(kb, goal, strategy, 1, steps=2_000_000) == [3000]


@pytest.mark.parametrize("strategy", ALL)
def test_a_resumed_step_costs_the_same_however_late_it_comes(strategy):
    answers = loaded("").query("between(1, inf, X), between(1, 3, _)", strategy=strategy)
    assert {answer.cost for answer in islice(answers, 12)} == {2}


@pytest.mark.parametrize("strategy", ALL)
@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("first(X)", [1]),
        ("n(X), !", [1]),
        ("call((n(X), !)) ; X = 4", [1, 4]),
        ("n(X), user:(X > 1, !)", [2]),
        (r"n(X), \+ first(X)", []),
        ("n(X) *-> true ; X = 0", [1, 2, 3]),
        ("aggregate_all(count, n(_), X)", [3]),
        ("catch((n(X), X > 1, throw(X)), X, true)", [2]),
        ("dif(X, 2), n(X)", [1, 3]),
        ("freeze(Y, X is 2 * Y), n(Y)", [2, 4, 6]),
        ("b_setval(v, 0), n(Y), b_setval(v, f(Y)), n(1), b_getval(v, f(X))", [1, 2, 3]),
        ("between(3, 2, X) ; between(1, 1, X)", [1]),
    ],
)
def test_control_and_constraints_keep_their_meaning(goal, expected, strategy):
    kb = loaded("n(1). n(2). n(3). first(X) :- n(X), !.")
    assert sorted(values(kb, goal, strategy)) == expected == values(kb, goal, "dfs")


@pytest.mark.parametrize("strategy", ["cut", "bfs"])
def test_a_long_list_of_goals_keeps_what_it_shares_with_the_front(strategy):
    kb = loaded("""
        down(N, Box, Free, [N-Seen|More]) :-
            N > 0, M is N - 1, down(M, Box, Free, More), arg(1, Box, Seen), Free = _-1.5.
        down(0, Box, Free, []) :- setarg(1, Box, new), Free = Y-_, dif(Y, a).
        down(_, _, _, _) :- fail.
    """)
    kb.program.collect_always = True
    goal = "down(200, box(old), Y-_, X), member(Y, [a, b])"
    assert values(kb, goal, strategy) == [[Term("-", n, "new") for n in range(200, 0, -1)]]


def test_a_proof_without_alternatives_does_not_copy_its_data_at_each_step():
    kb = loaded("size([], 0). size([_|T], N) :- size(T, M), N is M + 1.")
    assert kb.once("size(L, X)", strategy="bfs", L=[0] * 100_000)["X"] == 100_000


def test_a_cut_that_is_asserted_or_retracted_is_noticed():
    kb = loaded(":- dynamic p/1. p(X) :- member(X, [1]). p(2).")
    assert values(kb, "p(X)", "bfs") == [2, 1]
    for change in ("asserta", "assertz"):
        kb.once(f"{change}((p(3) :- !))")
        assert values(kb, "p(X)", "bfs") == values(kb, "p(X)", "dfs")
        kb.once("retract((p(3) :- !))")
        assert values(kb, "p(X)", "bfs") == [2, 1]


@pytest.mark.parametrize("strategy", ["cut", "bfs"])
@pytest.mark.parametrize("ending", ["closed", "dropped", "cut", "error", "budget"])
def test_a_remainder_that_is_let_go_runs_its_cleanup_once(strategy, ending):
    kb = loaded(":- dynamic cleaned/0. loop :- loop.")
    rest = {"cut": "!", "error": "throw(oops)", "budget": "loop"}.get(ending, "true")
    goal = f"setup_call_cleanup(true, repeat, assertz(cleaned)), {rest}"
    answers = kb.query(goal, strategy=strategy, steps=1000)
    if ending in ("error", "budget"):
        with pytest.raises((PrologError, BudgetExceeded)):
            next(answers)
    else:
        next(answers)
        assert kb.holds("cleaned") == (ending == "cut")
    if ending == "closed":
        answers.close()
    elif ending == "dropped":
        del answers
        gc.collect()
    assert len(list(kb.query("cleaned"))) == 1
    assert not kb.program.machines


@pytest.mark.parametrize("strategy", ALL)
@pytest.mark.parametrize("goal", ["loop", r"\+ loop", "catch(loop, _, true)", "repeat, fail"])
@pytest.mark.parametrize("budget", [{"steps": 5000}, {"timeout": 0.01}])
def test_a_spent_budget_is_never_no(strategy, goal, budget):
    with pytest.raises(BudgetExceeded):
        loaded(NATURALS).holds(goal, strategy=strategy, **budget)


@pytest.mark.parametrize("goal", ["wide", "repeat, repeat, repeat, repeat, fail", "long"])
def test_a_frontier_that_outgrows_the_stack_limit_is_a_resource_error(goal):
    kb = loaded("wide :- wide. wide :- wide. long :- long, long.", stack_limit=4 << 20)
    with pytest.raises(PrologError) as caught:
        kb.holds(goal, strategy="bfs")
    assert caught.value.term.args[0].name == "resource_error"


def test_a_proof_that_is_found_again_in_a_later_round_is_not_repeated():
    kb = loaded("p(1). p(1). p(X) :- q(X). q(X) :- forall(between(1, 5000, _), true), X = 2.")
    assert values(kb, "p(X)", "iddfs") == [1, 1, 2]


ROUTE = "route(tallahassee, miami, X)"


def test_astar_takes_its_costs_and_estimates_from_the_program():
    kb = KnowledgeBase()
    kb.consult("kb/roads.pl")
    work = {}
    for strategy in ("ucs", "astar"):
        answers = kb.query(ROUTE, strategy=strategy)
        assert [answer.cost for answer in islice(answers, 3)] == [511, 541, 555]
        work[strategy] = answers.statistics.expanded
    assert work["astar"] < work["ucs"]


def test_costs_and_estimates_can_be_python_functions():
    kb = loaded("go(X) :- by(X, _). by(air, 9). by(X, 1) :- by(X, 9, 2). by(sea, 9, 2).")

    def fare(goal):
        return goal.args[-1] if goal.name == "by" else None

    answers = kb.query("go(X)", strategy=ProofStrategy(cost=fare, estimate=lambda goal: 1))
    assert [(answer["X"], answer.cost) for answer in answers] == [("sea", 4), ("air", 10)]


@pytest.mark.parametrize(("cost", "error"), [(-1, "domain_error"), ("dear", "type_error")])
def test_a_cost_must_be_a_number_that_is_not_negative(cost, error):
    with pytest.raises(PrologError) as caught:
        loaded(f"p. step_cost(p, {cost}).").holds("p", strategy="astar")
    assert caught.value.term.args[0].name == error


class Queue(deque):
    add = deque.extend
    pop = deque.popleft


@pytest.mark.parametrize("frontier", [Queue, Queue(), Beam(2), BestFirst(lambda node: node.depth)])
def test_any_frontier_orders_proofs(frontier):
    assert loaded(LOOPING).once("i", strategy=frontier).cost == 2


def test_atoms_that_only_a_waiting_node_holds_outlive_a_sweep():
    kb = loaded("litter :- forall(between(1, 60000, N), atom_concat(waste, N, _)).")
    goal = "between(1, 3, N), atom_concat(kept, N, X), (N =:= 1 -> litter ; true), (true ; fail)"
    assert sorted(values(kb, goal, "cut")) == ["kept1", "kept2", "kept3"]


def test_an_unknown_strategy_lists_the_known_ones():
    assert (*PROOF_STRATEGIES, "datalog") == STRATEGY_NAMES
    with pytest.raises(ValueError, match=r"'best'.*dfs, cut, bfs, iddfs, astar"):
        KnowledgeBase().query("true", strategy="best")


@pytest.mark.parametrize("goal", ["undefined", "X", "call(1)", "(true, 1)", "call(_, 1)", "_:true"])
def test_a_goal_that_cannot_run_raises_the_same_error_under_every_strategy(goal):
    def formal(strategy):
        with pytest.raises(PrologError) as caught:
            KnowledgeBase().holds(goal, strategy=strategy)
        return caught.value.term.args[0]

    assert [formal(strategy) for strategy in ALL] == [formal("dfs")] * len(ALL)


def test_overflowing_the_stack_by_left_recursion_names_the_cures():
    kb = loaded(LOOPING + "down(N) :- M is N + 1, down(M), r.", stack_limit=4 << 20)
    with pytest.raises(PrologError, match=r"left-recursive.*table [ip]/0.*bfs or iddfs"):
        kb.holds("i")
    with pytest.raises(PrologError, match="down/1, which may recurse without end"):
        kb.holds("down(0)")
