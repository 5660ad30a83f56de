"""The shell, with its queries from a pipe."""

import subprocess

import pytest


@pytest.mark.parametrize(
    "queries",
    [
        "X = 1.\nfail.\ntrue.\n",
        "write(a).\nwriteln(b).\n",
        "X = f(Y, Z, Y), _W = 1.\nX = Y, Y = Z.\nX = 1, Y = 1.\n",
        "X = \"text\", Y = 'A b', Z = (a :- b), W = (+).\n",
        "numlist(1, 30, L).\nX = f(X).\n",
        "X =\n  [a, % a comment.\n   'b. c'].\n",
        "X = 1. Y = 2.\n",
        "set_prolog_flag(answer_write_options, [max_depth(0), spacing(next_argument)]).\n"
        "numlist(1, 30, L).\n",
        "assertz(q(1)).\nnonsense(.\nno_such_thing.\nq(X).\n",
        "[user].\nq(1).\nend_of_file.\n[user].\nq(2).\nend_of_file.\nq(X).\n",
    ],
)
def test_answers_read_as_in_swi_prolog(logic, queries):
    theirs = subprocess.run(
        ["swipl", "-q"], input=queries, capture_output=True, text=True, timeout=20
    )
    ours = logic(stdin=queries)
    assert [*filter(None, ours.out.splitlines())] == [*filter(None, theirs.stdout.splitlines())]
    assert ours.status == 0


@pytest.mark.parametrize(
    ("queries", "printed"),
    [
        ("member(X, [1, 2]).\n;\nY = 3", "X = 1 ;\nX = 2.\n\nY = 3.\n\n"),
        ("member(X, [1, 2]), X < 2.\n", "X = 1 ;\nfalse.\n\n"),
        ("dif(X, a).\n", "dif(X, a).\n\n"),
        ("read(X).\nfoo(1).\n", "\nX = foo(1).\n\n"),
        ("?- X = 1.\n", "X = 1.\n\n"),
        (":depth 0\nnumlist(1, 12, L).\n", "\nL = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].\n\n"),
        (":table member(X-Y, [1-a, 22-b])\n", "X   Y\n1   a\n22  b\n\n"),
        (":table member(X, [1, _]), dif(X, 2)\n", "X  only if\n1\nX  dif(X, 2)\n\n"),
        ("\ufeffX = 1.\r\n:table Y = 2\r\n", "X = 1.\n\nY\n2\n\n"),
        ("/* nothing */", "\n"),
    ],
)
def test_piped_queries_give_plain_output(logic, queries, printed):
    assert logic(stdin=queries).out == printed


def test_endless_answers_end_with_a_note(logic):
    done = logic(stdin="between(1, inf, X).\nY = next.\n")
    assert done.out.endswith("X = 1000 .\n\nY = next.\n\n")
    assert "stopped after 1,000 answers" in done.err


def test_halt_ends_the_shell_with_its_status(logic):
    done = logic(stdin="halt(5).\nX = 1.\n")
    assert (done.out, done.status) == ("", 5)


def test_the_strategy_holds_for_later_queries_and_commands(logic):
    done = logic("kb/loops.pl", stdin=":strategy bfs\n:why i\n:strategy\n")
    assert done.out.lstrip().startswith("i  % kb/loops.pl:")
    assert done.err.count("the strategy is bfs") == 2


def test_a_command_without_a_goal_takes_the_latest_query(logic):
    done = logic("kb/family.pl", stdin="mother(tom, bob).\n:whynot\n:time parent(_, _)\n")
    assert "✗ female(tom)" in done.out
    assert "% 6 answers, " in done.err


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (":tabel x", "try :table"),
        (":strategy best", "unknown strategy best"),
        (":why", "needs a goal"),
        (":depth x", "whole number"),
        ("a :- b.", "[user]"),
        ("abort.", "% aborted"),
        ("X is 1 / 0.", "division by zero"),
    ],
)
def test_a_mistake_gets_a_message_and_the_shell_goes_on(logic, entry, message):
    done = logic(stdin=f"{entry}\nX = 1.\n")
    assert message in done.err
    assert done.out.endswith("X = 1.\n\n")


def test_make_reloads_a_file_whose_included_part_has_changed(logic, tmp_path):
    (tmp_path / "part.pl").write_text("v(1).\n")
    edit = "sleep(0.02), tell('part.pl'), writeln('v(2).'), told"
    done = logic("p.pl", stdin=f"make.\n{edit}.\nmake.\nmake, v(X).\n", program=":- include(part).")
    assert (done.out.split()[-1], done.err) == ("2.", "% reloaded p.pl\n")
