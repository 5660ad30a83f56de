"""`logic test FILE...`"""

import subprocess
import sys

import pytest

PROGRAM = "double(X, Y) :- Y is 2 * X.\n"


def unit(name, expected):
    test = f"test(twice, Y == {expected}) :- double(2, Y)."
    return f":- begin_tests({name}).\n{test}\n:- end_tests({name}).\n"


@pytest.fixture
def run(tmp_path):
    def run(text, *options):
        (tmp_path / "double.pl").write_text(text)
        command = [sys.executable, "-m", "repl", "test", tmp_path / "double.pl", *options]
        return subprocess.run(command, capture_output=True, text=True)

    return run


def test_passing_tests_exit_with_0(run):
    result = run(PROGRAM + unit("a", 4) + unit("b", 4))
    assert result.returncode == 0
    assert "All 2 tests passed" in result.stdout


def test_a_failure_exits_with_1_and_names_its_place_and_values(run):
    result = run(PROGRAM + unit("a", 5))
    assert result.returncode == 1
    assert "double.pl:3: test twice" in result.stdout
    assert "expected: 5\n    got:      4" in result.stdout


def test_a_file_with_a_syntax_error_runs_nothing(run):
    result = run("double(X Y).\n" + unit("a", 4))
    assert (result.returncode, result.stdout) == (2, "")
    assert "double.pl:1" in result.stderr


def test_a_file_without_tests_is_an_error(run):
    result = run(PROGRAM)
    assert result.returncode == 2
    assert "no tests" in result.stderr


def test_one_unit_can_be_run_quietly(run):
    result = run(PROGRAM + unit("a", 4) + unit("b", 5), "--unit", "a", "-q")
    assert (result.returncode, result.stdout) == (0, "")


def test_tests_are_found_in_a_plt_file_beside_the_program(run, tmp_path):
    (tmp_path / "double.plt").write_text(unit("a", 5))
    assert run(PROGRAM).returncode == 1
