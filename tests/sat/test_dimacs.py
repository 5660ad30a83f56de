import gzip

import pytest

from logic import KnowledgeBase, sat
from repl.main import main

CLEAN = "p cnf 4 2\n1 -2 0\n2 3 0\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        b"c caf\xe9\nc\n\n P  CNF\t4  2 \nc between\n  1\n-2\n0 +2 3",
        b"p cnf 4 2\n1 -2 0 c why\n2 3 0\n%\n0\n\n",
        b"p cnf 4 2\n1 -2 0\n2 3 0\n0\n\x1a",
    ],
)
def test_a_file_as_found_in_the_wild_reads_as_the_clean_one(data):
    assert sat.parse_dimacs(data).dimacs() == CLEAN


def test_a_header_may_be_missing_or_wrong():
    assert sat.parse_dimacs("1 -2 0").clauses == [[1, -2]]
    with pytest.warns(sat.DimacsWarning, match="says 1 variables and 3 clauses, .* has 2 and 1"):
        assert sat.parse_dimacs("p cnf 1 3\n1 -2 0").size == 2


def test_an_empty_clause_is_false_and_no_clause_is_true():
    assert sat.solve(sat.parse_dimacs("p cnf 1 2\n1 0\n0\n")) is None
    assert sat.count(sat.parse_dimacs("p cnf 3 0\n")) == 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p cnf 2 1\n1 x 0", ":2: expected a literal.* found 'x'"),
        ("p cnf 2 1\n1 - 2 0", ":2: expected a literal.* found '-'"),
        ("p cnf 2 1\n1_0 0", ":2: expected a literal"),
        ("c\np wcnf 2 1\n", ":2: expected `p cnf VARIABLES CLAUSES`"),
        ("1 0\np cnf 1 1", ":2: a file has one `p cnf` line"),
        ("p cnf 2 1\n99999999999 0", ":2: variable 99999999999 is past the limit"),
        ("c nothing", "no `p cnf` line"),
        (CLEAN.encode("utf-16"), "UTF-16"),
    ],
)
def test_a_malformed_line_is_named(text, message):
    with pytest.raises(sat.DimacsError, match=message):
        sat.parse_dimacs(text)


def test_prolog_reads_a_compressed_file(tmp_path):
    (tmp_path / "a.cnf.gz").write_bytes(gzip.compress(CLEAN.encode()))
    kb = KnowledgeBase()
    kb.load(":- use_module(library(sat)).")
    assert kb.holds(
        "read_dimacs(F, [[x(1), not x(2)], [x(2), x(3)]])", F=str(tmp_path / "a.cnf.gz")
    )


@pytest.mark.parametrize(
    ("text", "options", "status", "printed"),
    [
        ("p cnf 2 2\n1 0\n-1 -2 0\n", [], 0, "s SATISFIABLE\nv 1 -2 0\n"),
        ("p cnf 2 1\n1 0\n", ["--all"], 0, "s SATISFIABLE\nv 1 -2 0\nv 1 2 0\n"),
        (CLEAN, ["--count"], 0, "8\n"),
        ("1 0 -1 0", [], 1, "s UNSATISFIABLE\n"),
        ("1 0 -1 0", ["--timeout", "0"], 3, "s UNKNOWN\n"),
        ("1 zero", [], 2, ""),
    ],
)
def test_the_command_answers_as_sat_solvers_do(
    text, options, status, printed, tmp_path, monkeypatch, capsys
):
    (tmp_path / "a.cnf").write_text(text)
    monkeypatch.setattr("sys.argv", ["logic", "sat", str(tmp_path / "a.cnf"), *options])
    assert (main(), capsys.readouterr().out) == (status, printed)


def test_a_file_that_was_cut_short_gets_no_verdict():
    with pytest.raises(sat.DimacsError, match="middle of clause 2 of 4"):
        sat.parse_dimacs("p cnf 2 4\n1 2 0\n-1")


def test_a_model_of_no_atoms_is_true():
    assert (model := sat.solve("true"))
    assert model == {}
