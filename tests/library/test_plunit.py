"""library(plunit) passes and fails the tests that SWI-Prolog's does."""

import pytest

from logic import KnowledgeBase, LoadError
from tests.conformance.systems import assert_conforms

TESTS = [
    "test(t) :- true",
    "test(t) :- fail",
    "test(t) :- throw(oops)",
    "test(t) :- member(_, [1, 2])",
    "test(t, nondet) :- member(_, [1, 2])",
    "test(t, X == 1) :- X = 1",
    "test(t, X == 1) :- member(X, [2, 1])",
    "test(t, true(X =:= 1)) :- X = 1.0",
    "test(t, [X =@= f(_)]) :- X = f(a)",
    "test(t, fail) :- fail",
    "test(t, fail) :- true",
    "test(t, fail) :- throw(oops)",
    "test(t, throws(oops(_))) :- throw(oops(1))",
    "test(t, throws(oops(1))) :- throw(oops(_))",
    "test(t, throws(oops)) :- true",
    "test(t, error(type_error(_, _))) :- _ is a + 1",
    "test(t, error(instantiation_error)) :- _ is a + 1",
    "test(t, all(X == [1, 2])) :- member(X, [1, 2])",
    "test(t, all(X == [1, 2])) :- member(X, [2, 1])",
    "test(t, all(X =:= [1])) :- X = 1.0",
    "test(t, set(X == [2, 1])) :- member(X, [1, 2, 1])",
    "test(t, set(X == [1])) :- member(X, [1, 2])",
    "test(t, blocked(later)) :- write(ran), fail",
    "test(t, fixme(later)) :- write(ran), fail",
    "test(t, condition(fail)) :- write(ran), fail",
    "test(t, [setup(X = 1), cleanup(write(X-Y))]) :- Y = 2, write(ran)",
    "test(t, cleanup(write(cleaned))) :- fail",
    "test(t, [forall(member(X, [1, 2])), true(X < 3)]) :- write(X)",
    "test(t, [forall(member(X, [1, 5, 2])), true(X < 3)]) :- write(X)",
    "test(t) :- assertion(1 > 2), write(went_on)",
    "local. test(t) :- local, outer",
]
UNIT_OPTIONS = ["blocked(later)", "condition(fail)", "setup(write(in)), cleanup(write(out))"]


def unit(name, clauses, options=""):
    return f":- begin_tests({name}, [{options}]).\n{clauses}.\n:- end_tests({name}).\n"


def test_each_option_gives_the_same_verdict_as_in_swi_prolog():
    units = [(clauses, "") for clauses in TESTS]
    units += [("test(t) :- write(ran), fail", options) for options in UNIT_OPTIONS]
    program = "outer.\n"
    program += "".join(unit(f"u{i}", *parts) for i, parts in enumerate(units))
    program += "".join(f"case(u{i}, run_tests(u{i})).\n" for i in range(len(units)))
    assert_conforms(program)


def test_tests_are_selected_by_name():
    program = unit("u", "test(a) :- write(a). test(b) :- write(b). test(c) :- fail")
    selections = ["u:a", "u:[a, b]", "[u:b, u:c]", "missing"]
    assert_conforms(program + "".join(f"case(c, run_tests({s})).\n" for s in selections))


def test_a_unit_keeps_its_helpers_to_itself():
    kb = KnowledgeBase()
    kb.load(unit("u", "helper. test(t) :- helper") + "test(plain).")
    assert not kb.holds("current_predicate(helper/0)")
    assert kb.holds("test(plain)")


def test_loading_a_file_again_replaces_its_tests(tmp_path):
    kb, path = KnowledgeBase(), tmp_path / "tests.pl"
    for name in ("old", "new"):
        path.write_text(unit("u", f"test({name}) :- true"))
        kb.consult(path)
    assert [answer["Name"] for answer in kb.query("current_test(u, Name, _, _, _)")] == ["new"]


def test_a_failing_setup_fails_the_run():
    kb = KnowledgeBase()
    kb.load(unit("u", "test(t, setup(fail)) :- true"))
    assert not kb.holds("run_tests")


@pytest.mark.parametrize(
    "clause", ["test(t, colour(red)) :- true", "test(t, [fail, throws(x)]) :- true", "test(t)"]
)
def test_a_malformed_test_is_a_load_error(clause):
    with pytest.raises(LoadError, match=":2:"):
        KnowledgeBase().load(unit("u", clause))
