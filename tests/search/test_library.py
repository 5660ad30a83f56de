import subprocess
import sys
from pathlib import Path

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError

ROOT = Path(__file__).parents[2]
PROGRAM = """
:- use_module(library(search)).
arc(s, a, 1). arc(s, b, 4). arc(s, d, 2). arc(a, b, 2). arc(a, g, 12). arc(b, c, 2).
arc(c, g, 3). arc(d, g, 11).
h(s, 6). h(a, 5). h(b, 4). h(c, 2). h(d, 9).
rash(a, 9).
owing(s, a, 2). owing(s, b, 3). owing(b, a, -2). owing(a, g, 2).
circular(a, b, 1).
circular(X, Y, C) :- owing(X, Y, C).
triple(N, M, 1) :- M is 3 * N.
triple(N, M, 1) :- M is 3 * N + 1.
divides(D, N) :- N mod D =:= 0.
nat(s(N)) :- nat(N).
nat(0).
loop :- loop.
fare(arc(_, _, Cost), Cost).
nothing(_, 0).
"""


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase()
    kb.load(PROGRAM)
    for name in ("roads", "puzzle", "planner"):
        kb.consult(f"kb/{name}.pl")
    yield kb
    assert not kb.program.machines


def text(kb, goal, **options):
    """The first answer's X, as Prolog writes it."""
    answer = kb.once(f"({goal}), format(atom(Text), '~q', [X])", **options)
    return answer and answer["Text"]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [(s, "[s,a,b,c,g]-8") for s in ("dfs", "cut", "ucs", "astar", "astar(h)", "idastar(h)")]
    + [(s, "[s,a,b,c,g]-8") for s in ("rbfs(h)", "smastar(h, 5)", "branch_and_bound(h)")]
    + [(s, "[s,a,g]-13") for s in ("bfs", "iddfs", "dls(2)")]
    + [(s, "[s,b,c,g]-9") for s in ("greedy(h)", "astar(h, 5)")]
    + [("bidirectional(g)", "[s,a,b,c,g]-8"), ("dls(1)", None), ("branch_and_bound(h, 7)", None)],
)
def test_s4_each_strategy_returns_its_own_path(kb, strategy, expected):
    assert text(kb, f"search({strategy}, arc, s, ==(g), P, C), X = P-C") == expected


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        (
            "findall(G, limit(6, (search(bfs, triple, 1, divides(13), P, _), last(P, G))), X)",
            "[13,39,91,117,247,273]",
        ),
        ("findall(C, search(ucs, arc, s, ==(g), _, C, [mode(acyclic)]), X)", "[8,9,13,13]"),
        ("search(ucs, arc, s, ==(g), _, _, [statistics([X|_])])", "expanded(5)"),
        ("search(ucs, arc, s, [S]>>h(S, 4), X, _)", "[s,a,b]"),
        ("search(bfs, arc, s, =(X), [_, _, _], _)", "g"),
        ("search(beam(h, 2), arc, s, ==(g), X, _)", "[s,a,g]"),
        ("search(cut(==(a)), arc, s, ==(d), X, _)", None),
        ("search(astar(max_estimate([h, nothing])), arc, s, ==(g), _, X)", "8"),
        ("estimate_faults(arc, s, ==(g), h, X)", "[]"),
        (
            "estimate_faults(arc, s, ==(g), rash, X)",
            "[overestimate(a,9,7),inconsistency(a,b,2,9)]",
        ),
        (
            "pattern_database([T, F, C]>>arc(F, T, C), [g], D), pattern_estimate(D, =, s, X)",
            "8",
        ),
        ("bellman_ford(owing, s, X)", "distances([a-1,b-3,g-3,s-0])"),
        ("bellman_ford(circular, s, negative_cycle(C)), sort(C, X)", "[a,b]"),
        ("all_distances(owing, [_, X|_])", "b-[a- -2,b-0,g-0]"),
        ("distances(arc, nowhere, X)", "[nowhere-0]"),
        ("spanning_tree(road, _, X)", "626"),
        ("tour(leg, orlando, _, X)", "1096"),
        ("tour(arc, s, _, X)", None),
        ("landmarks(leg, 2, T), shortest_path(T, tallahassee, miami, _, X)", "511"),
        ("arc_table(arc, T), shortest_path(T, g, s, X, _)", None),
        ("drive(tallahassee, miami, X, 511)", "[tallahassee,jacksonville,miami]"),
        ("unscramble([7,2,4, 5,0,6, 8,3,1], _, X)", "26"),
        ("sussman(X)", "[unstack(c,a),stack(b,c),stack(a,b)]"),
        ("findall(N-C, limit(2, solve(nat(N), bfs, [cost(C)])), X)", "[0-1,s(0)-2]"),
        ("findall(N, solve(nat(N), dls(2)), X)", "[s(0),0]"),
        ("solve(arc(_, g, _), astar(nothing, fare), [cost(X)])", "3"),
        ("solve((solve(loop, iddfs) ; solve(nat(X), astar)), bfs)", "0"),
        ("dif(X, 0), solve(nat(X), bfs)", "s(0)"),
        ("solve(dif(X, 0), bfs), member(X, [0, 1])", "1"),
        ("b_setval(v, 1), solve(b_getval(v, X), bfs)", "1"),
        ("with_output_to(atom(X), (freeze(Y, write(woke)), solve(Y = 1, bfs)))", "woke"),
        ("catch(solve(throw(ball), iddfs), X, true)", "ball"),
        (
            "with_output_to(atom(T), solve(nat(_), bfs, [trace(true)])), sub_atom(T, 0, 21, _, X)",
            "'   1 expand [nat(_1)]'",
        ),
    ],
)
def test_the_library_gives_the_worked_answers(kb, goal, expected):
    assert text(kb, goal) == expected


def test_states_are_the_same_just_when_they_are_variants(kb):
    same = '[f(_, "s", 1.5, 2^70), f(_, "s", 1.5, 2^70), g(L, L), g([1], [1]), B1, B2]'
    distinct = "[1, 1.0, a, \"a\", [], '[]', p(A, A), p(_, _)]"
    goal = f"""L = [1], B1 is 2^70, B2 is 2^70, append({same}, {distinct}, States),
        Arc = [F, T, 1]>>(F == s, member(T, States)),
        aggregate_all(count, search(bfs, Arc, s, \\==(s), _, _), X)"""
    assert text(kb, goal) == "11"


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("solve(true, best)", r"dfs/0, ?cut/0, ?bfs/0.*best"),
        ("search(best, arc, s, ==(g), _, _)", r"dfs/0, ?bfs/0"),
        ("solve(true, _)", "unbound"),
        ("solve(true, bfs, [colour(red)])", "colour"),
        ("solve(true, dls(-1))", "depth must be a whole number, 0 or more"),
        ("solve(true, bfs, [tree('a.bmp')])", r"\.dot"),
        ("search(beam(h, 0), arc, s, ==(g), _, _)", "width must be"),
        ("search(dls(deep), arc, s, ==(g), _, _)", "deep"),
        ("search(smastar(h, x), arc, s, ==(g), _, _)", "nodes must be"),
        ("search(bidirectional(g), arc, s, ==(g), _, _, [mode(tree)])", "graph search"),
        ("search(ucs, owing, s, ==(g), _, _)", r"negative.*-2"),
        ("search(bfs, [_, b, far]>>true, s, ==(g), _, _)", "number.*far"),
        ("search(bfs, [_, b, N]>>(N is nan), s, ==(g), _, _)", "number.*NaN"),
        ("search(bfs, missing, s, ==(g), _, _)", "missing/3"),
        ("S = f(S), search(bfs, arc, S, ==(g), _, _)", "max state size"),
        ("distances(circular, s, _)", "has a negative cost"),
        ("distances([a, b, far]>>true, a, _)", "number.*far"),
    ],
)
def test_bad_input_is_a_prolog_error_that_names_the_cause(kb, goal, message):
    with pytest.raises(PrologError, match=message):
        kb.holds(goal)


@pytest.mark.parametrize(
    "goal",
    [
        "search(dfs, [N, M, 1]>>succ(N, M), 0, ==(g), _, _)",
        "search(bfs, [_, _, _]>>loop, s, ==(g), _, _)",
        "catch(solve(loop, bfs), _, true)",
    ],
)
@pytest.mark.parametrize("budget", [{"steps": 5000}, {"timeout": 0.02}])
def test_the_querys_budget_holds_inside_a_search(kb, goal, budget):
    with pytest.raises(BudgetExceeded):
        kb.holds(goal, **budget)


def test_a_programs_own_solve_and_search_win():
    kb = KnowledgeBase()
    kb.load("solve(mine, 2). :- use_module(library(search)). search(_, _, _, _, _, mine).")
    assert kb.holds("solve(mine, 2), search(1, 2, 3, 4, 5, mine), solve(true, bfs, [])")


def logic(*arguments):
    command = [sys.executable, "-m", "repl", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=ROOT)


def test_the_command_traces_and_draws_a_search_even_when_its_budget_is_spent(tmp_path):
    picture = tmp_path / "tree.dot"
    run = logic("query", "kb/loops.pl", "i", "--trace", "--steps", 3, "--tree", picture)
    assert (run.returncode, run.stdout) == (3, "")
    assert "3 expand [i, q]" in run.stderr
    assert "3. [i, q]" in picture.read_text()


def test_compare_has_a_row_for_each_strategy():
    run = logic("compare", "kb/loops.pl", "i", "--steps", 1000)
    rows = [line.replace("budget spent", "spent").split()[:5] for line in run.stdout.splitlines()]
    assert rows[1:4] == [
        ["dfs", "spent", "-", "-", "-"],
        ["cut", "spent", "1,000", "501", "-"],
        ["bfs", "yes", "4", "3", "2"],
    ]
    assert [row[:2] for row in rows[4:]] == [["iddfs", "yes"], ["astar", "yes"]]
    assert run.returncode == 0
