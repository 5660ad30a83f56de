import os

import pytest

from logic import BudgetExceeded, KnowledgeBase, PrologError, PrologPermissionError, ResourceError

STOPPED = (BudgetExceeded, ResourceError)


@pytest.fixture
def sandbox():
    return KnowledgeBase(sandbox=True, timeout=0.3, memory_limit=16 << 20)


@pytest.mark.parametrize(
    "goal",
    [
        *("open(File, read, _)", "open(File, write, _)", "see(File)", "tell(File)", "append(File)"),
        *("consult(File)", "[File]", "ensure_loaded(File)", "load_files(File, [])"),
        *("exists_source(File)", "exists_file(File)", "delete_file(File)", "size_file(File, _)"),
        *("read_file_to_string(File, _, [])", "csv_read_file(File, _)", "directory_files('.', _)"),
        *("phrase_from_file([], File)", "absolute_file_name(File, _)", "tmp_file(a, _)"),
        *("getenv('HOME', _)", "setenv(a, b)", "shell(true)", "working_directory(D, D)"),
        *("system:delete_file(File)", "G =.. [delete_file, File], call(G)"),
        *("assertz((p :- delete_file(File))), p", "format('~@', [delete_file(File)])"),
        "set_prolog_flag(stack_limit, 1000000000)",
        "use_module(library(search)), solve(true, bfs, [tree(File)])",
    ],
)
def test_rules_cannot_reach_the_host(sandbox, goal, tmp_path):
    secret = tmp_path / "secret.dot"
    secret.write_text("secret.")
    with pytest.raises(PrologPermissionError):
        sandbox.holds(f"File = _, {goal}", File=str(secret))
    assert secret.read_text() == "secret."


@pytest.mark.parametrize("directive", ["include('{}')", "use_module(library('../../../../{}'))"])
def test_a_directive_loads_no_file(sandbox, directive, tmp_path):
    (tmp_path / "secret.pl").write_text("secret.")
    with pytest.raises(PrologError):
        sandbox.load(f":- {directive.format(tmp_path / 'secret')}.")
    assert not sandbox.holds("current_predicate(secret/0)")


def test_rules_do_not_read_the_hosts_standard_input(sandbox, monkeypatch):
    reading, writing = os.pipe()
    os.write(writing, b"secret.\n")
    os.close(writing)
    with open(reading) as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        assert sandbox.once("catch(read(X), _, X = end_of_file)")["X"] == "end_of_file"


@pytest.mark.parametrize(
    "goal",
    [
        "repeat, fail",
        "catch((repeat, fail), _, true)",
        "setup_call_cleanup(true, (repeat, fail), (repeat, fail))",
        "sleep(1000)",
        "X is 9 ** (9 ** 9)",
        "X is 1 << (1 << 40)",
        "X is 7 ** 300000, between(1, inf, _), _ is X * X mod 1000003, fail",
        "length(_, 1000000000)",
        "numlist(1, 1000000000, _)",
        "functor(_, f, 60000000)",
        "findall(X, between(1, inf, X), _)",
        "between(1, inf, X), assertz(fact(X)), fail",
        "between(1, inf, X), atom_concat(a, X, A), nb_setval(A, A), fail",
        "format(atom(_), '~*c', [2000000000, 0'a])",
        "format(atom(_), '~t~2000000000|', [])",
        "format(atom(_), '~2000000000f', [1.5])",
        "with_output_to(atom(_), tab(2000000000))",
        "numlist(1, 60, L), foldl([_, T, f(T, T)]>>true, L, a, Big), term_to_atom(Big, _)",
        "numlist(1, 60, L), foldl([_, A, B]>>atom_concat(A, A, B), L, a, _)",
        "numlist(1, 60, L), foldl([_, T, T + T]>>true, L, 1, Sum), _ is Sum",
        "at_halt((repeat, fail)), halt",
    ],
)
def test_time_and_memory_are_limited_even_inside_one_builtin(sandbox, goal):
    with pytest.raises(STOPPED):
        sandbox.holds(goal)
    assert sandbox.holds("true")


def test_libraries_and_the_hosts_predicates_work(sandbox):
    sandbox.function(lambda x: x * 2, name="double")
    sandbox.load(":- use_module(library(assoc)).  p(L) :- maplist(double, [1, 2], L).")
    assert sandbox.once("p(L)")["L"] == [2, 4]
