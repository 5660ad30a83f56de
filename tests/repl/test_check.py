"""`logic check`"""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAMS = [*ROOT.glob("kb/*.pl"), *ROOT.glob("bench/programs/*/*.pl")]


@pytest.mark.parametrize(
    ("program", "fault"),
    [
        ("parent(a, b).\np :- parnet(_, _).", "2:1: error: unknown procedure parnet/2; did you"),
        ("q(a, b).\np :- q(_).", "2:1: error: wrong arity: q/1 is called, but only q/2"),
        ("p :- append(_, _, _, _).", "wrong arity: append/4"),
        ("q(_).\np :- maplist(q, _, _).", "wrong arity: q/2"),
        ("p :- ( true -> \\+ findall(X, gone(X), _) ; true ).", "unknown procedure gone/1"),
        ("p(L) :- setof(X, Y^gone(X, Y), L).", "unknown procedure gone/2"),
        ("p :- maplist([X]>>gone(X), [1]).", "unknown procedure gone/1"),
        ("p :- catch(true, _, gone).", "unknown procedure gone/0"),
        ("p :- phrase((gone, [a]), _).", "unknown procedure gone/2"),
        ("p(X), gone(X) => true.", "unknown procedure gone/1"),
        (":- module(m, [p/0]).\np :- gone.", "unknown procedure m:gone/0"),
        (":- initialization(gone).", "1:1: error: unknown procedure gone/0"),
        ("p(Who).", "singleton variable Who"),
        ("p(a b).", "syntax error"),
        ("e(a, b).\np(X, Y) :- p(X, Z), e(Z, Y).", "2:1: warning: left recursion: p/2"),
        ("m(a, b).\nm(X, Y) :- m(Y, X).", "left recursion: m/2"),
        ("p(X) :- p(s(X)).", "left recursion: p/1"),
        ("e --> [1].\ne --> e, [+], [1].", "left recursion: e/2"),
        ("a(X) :- b(X).\nb(X) :- ( X = 1 ; a(X) ).", "a/1 calls itself through b/1"),
        ("0.3::rain.\nwet :- rian.", "2:1: error: unknown procedure rian/0"),
        ("0.3::rain.\n0.5::wet :- rain(_).", "2:1: error: wrong arity: rain/1"),
        ("0.3::rain.\nquery(snow).", "2:1: error: unknown procedure snow/0"),
    ],
)
def test_a_fault_is_reported_with_its_place(logic, program, fault):
    done = logic("check", "p.pl", program=program)
    assert fault in done.out
    assert done.out.startswith("p.pl:")
    assert done.status == 1


@pytest.mark.parametrize(
    "program",
    [
        "size([], 0).\nsize([_|T], N) :- size(T, M), N is M + 1.",
        "nat(0).\nnat(s(N)) :- nat(N).",
        "plus(0, N, N).\nplus(s(M), N, s(K)) :- plus(M, N, K).",
        "even(0).\neven(s(N)) :- odd(N).\nodd(s(N)) :- even(N).",
        ":- table p/2.\ne(a, b).\np(X, Y) :- p(X, Z), e(Z, Y).",
        "p(X) :- X > 9, !.\np(X) :- p(X + 1).",
        "again.\nagain :- again.",
        ":- op(700, xfx, likes), dynamic(likes/2).\np :- a likes b.",
        "p :- assertz(seen(1)), seen(_).",
        "p(G) :- call(G, 1), G, sum_list([], _), _:q.",
        "term_expansion(x, [made(1)]).\nx.\np :- made(_).",
        "0.3::a; 0.2::b(1).\nevidence(\\+ a).\n0.5::c :- a, not b(_).\nquery(c).",
        "0.3::e(a, b).\np(X, Y) :- e(X, Y).\np(X, Y) :- p(X, Z), e(Z, Y).\nquery(p(a, _)).",
    ],
)
def test_a_sound_program_raises_no_alarm(logic, program):
    done = logic("check", "p.pl", program=program)
    assert (done.out, done.status) == ("", 0)


def test_nothing_of_the_program_runs(logic):
    program = """term_expansion(_, _) :- writeln(expanding), fail.
        :- writeln(directive), open(made, write, _).
        :- if(writeln(asking)).
        :- elif(fail).
        :- endif.
        :- if(current_predicate(gone/0)).
        p :- gone.
        :- endif.
        :- initialization(halt(9)).
        :- initialization(halt(8), now)."""
    done = logic("check", "p.pl", program=program)
    assert (done.out, done.status, Path("made").exists()) == ("", 0, False)


def test_a_missing_file_is_an_error(logic):
    assert logic("check", "missing.pl").status == 2


def test_of_the_bundled_programs_only_the_one_made_to_loop_is_faulted(logic):
    reports = {path.name: logic("check", str(path)).out for path in PROGRAMS}
    assert reports.pop("loops.pl").count("left recursion") == 3
    assert [report for report in reports.values() if report] == []
