"""The machine against SWI-Prolog, in this process, so that it can be done uncompiled too."""

import random

import pytest

from tests.conformance.systems import SWIPL

PROGRAM = r"""
:- dynamic fact/2, rule/2.
fact(a, 1). fact(b, 2). fact(_, 3). fact(f(_), 4). fact(1.5, 5). fact("s", 6).
rule(X, Y) :- fact(X, Y), Y > 1, !.
rule(_, none).
app([], Ys, Ys).
app([X|Xs], Ys, [X|Zs]) :- app(Xs, Ys, Zs).
sign(X, minus) :- X < 0.
sign(X, zero) :- X =:= 0.
sign(X, plus) :- 0 < X.
kind(X, number) :- number(X), !.
kind(X, variable) :- var(X), !.
kind([_|_], list) :- !.
kind(_, other).
swap(A, B, C, R) :- pick(C, A, B, R).
pick(A, B, C, [A, B, C]).
merged(X, Y) :- ( X > 0 -> A = pos, B = X ; X < 0 -> A = neg ; true ), Y = A-B.
later(X, Y) :- ( app(X, _, [1, 2]) ; X = z ), ( X = [_|_] *-> Y = yes ; Y = no ).
any_arg(N, X) :- T = f(a, b), arg(N, T, X), X \== c, !.
large(L) :- L = [X, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
    23,
    24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
    48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, Y, X|_], Y = 2.5.
sum(X, Y, Z) :- Z is X * Y + X - Y // 2.
guarded(X, Y) :- X = 1, Y > 0, !.
guarded(_, late).
counted(N) :- S = n(0), ( app(_, _, [a, b]), arg(1, S, A), nb_setarg(1, S, s(A)), fail ; S = n(N) ).
undone(T) :- T = f(a), ( setarg(1, T, g(b)), setarg(1, T, g(c)), app(_, _, [a]), fail ; true ).
cleaned(X, E) :- catch(setup_call_catcher_cleanup(true, app(X, _, [a]), C, assertz(fact(end, C))),
                       _, true), !, retract(fact(end, E)).
"""
GOALS = [
    "app(X, Y, [1, 2.5, f(_)])",
    "member(X, [-1, 0, 2.5, 100000000000000000000]), sign(X, S)",
    'member(X, [1, _, [a], "s", f(x)]), kind(X, K)',
    'member(X, [a, f(1), 1.5, "s", _]), fact(X, Y)',
    "member(X, [a, z]), rule(X, Y)",
    "swap(1, 2, 3, R)",
    "member(X, [1, -1, 0]), merged(X, Y)",
    "later(X, Y)",
    "any_arg(N, X)",
    "large(L)",
    "member(X, [3, 2.5, 1152921504606846975, 1r3]), sum(X, 7, Z)",
    "freeze(X, member(Y, [0, 5, 6])), guarded(X, Y)",
    "counted(N)",
    "undone(T)",
    "cleaned(X, E)",
    "fact(K, V), assertz(fact(new, V)), V > 4, findall(W, fact(new, W), L)",
    "retract(fact(K, V)), V > 2, findall(W, fact(_, W), L)",
    "G = (app(X, _, [1, 2]), ( X = [] -> fail ; ! )), call(G)",
    "catch((app(X, _, [1]), X \\== [], throw(ball(X, _))), ball(B, _), true)",
    "setof(V, K^fact(K, V), L), bagof(X-Y, app(X, Y, [a]), B)",
    "catch(sum(a, 1, _), error(E, _), true)",
]


@pytest.mark.parametrize("goal", GOALS)
def test_answers_agree_with_swi_prolog(kb, capsys, goal):
    show = "copy_term_nat(Goal, Copy), numbervars(Copy), writeq(Copy), nl"
    program = f"{PROGRAM}\nmain :- Goal = ({goal}), forall(Goal, ({show})).\n"
    expected = SWIPL.run(program, "main")
    kb.load(program)
    assert kb.holds("main")
    assert capsys.readouterr().out == expected != ""


@pytest.mark.parametrize("seed", range(3))
def test_lookups_by_any_arguments_follow_updates(kb, seed):
    """The model is a Python list."""
    rng = random.Random(seed)
    columns = [range(30), "abc", [[k, n] for k in "xy" for n in range(8)]]
    rows = []
    kb.load(":- dynamic row/3.")
    for _ in range(150):
        row = [rng.choice(column) for column in columns]
        bound = {name: value for name, value in zip("ABC", row, strict=True) if rng.random() < 0.5}
        matching = [r for r in rows if all(r["ABC".index(n)] == v for n, v in bound.items())]
        action = rng.choice(["assertz", "assertz", "asserta", "retract", "call"])
        if action == "call":
            assert [[a[n] for n in "ABC"] for a in kb.query("row(A, B, C)", **bound)] == matching
        elif action == "retract":
            assert kb.holds("retract(row(A, B, C))", **bound) == bool(matching)
            if matching:
                rows.remove(matching[0])
        else:
            kb.holds(f"{action}(row(A, B, C))", **dict(zip("ABC", row, strict=True)))
            rows.insert(len(rows) if action == "assertz" else 0, row)


def test_an_open_query_keeps_its_view_while_clauses_are_erased_and_freed(kb):
    kb.holds("forall(between(1, 60, N), assertz(item(N)))")
    reader = kb.query("item(N)")
    assert next(reader)["N"] == 1
    kb.holds(
        "retractall(item(_)), garbage_collect_clauses, forall(between(1, 9, _), assertz(item(x)))"
    )
    assert [answer["N"] for answer in reader] == list(range(2, 61))


@pytest.mark.parametrize(
    "goal",
    [
        "key(7, _)",
        "key(_, k7)",
        "colour(_, green)",
        "sign(-3, _)",
        "shape(f(7))",
        "catch(true, _, true)",
    ],
)
def test_a_call_that_one_clause_fits_leaves_no_choice_point(kb, goal):
    kb.load("".join(f"key({n}, k{n}).\n" for n in range(50)))
    kb.load("".join(f"shape(f({n})).\n" for n in range(50)))
    kb.load(
        "colour(a, red). colour(b, green). colour(c, blue). "
        "sign(X, -) :- X < 0. sign(X, +) :- X >= 0."
    )
    assert kb.once(f"call_cleanup(({goal}), Ended = yes)")["Ended"] == "yes"
