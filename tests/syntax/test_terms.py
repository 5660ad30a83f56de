import pickle

from logic.syntax.terms import String, Term, Var


def test_a_term_prints_as_writeq_prints_it():
    assert (
        str(Term("-", Term("f", "A b", String("s"), [1, Var("X")]), -1))
        == """f('A b',"s",[1,X])- -1"""
    )


def test_repr_is_the_python_that_builds_the_term():
    source = "Term('f', Term('g'), [], [1, [2.5, 'a']], String('s'), Var('X'), None)"
    assert repr(eval(source)) == source


def test_pickling_keeps_shared_variables_shared():
    variable = Var("X")
    term = Term("f", variable, [variable, String("s"), []], Term("g"), None)
    copy = pickle.loads(pickle.dumps(term))
    assert repr(copy) == repr(term)
    assert copy.args[0] is copy.args[1][0]


def test_a_very_deep_term_can_be_compared_hashed_shown_and_pickled():
    depth, term = 100_000, "x"
    for _ in range(depth):
        term = Term("f", [term])
    copy = pickle.loads(pickle.dumps(term))
    assert copy == term
    assert hash(copy) == hash(term)
    assert repr(term) == "Term('f', [" * depth + "'x'" + "])" * depth
