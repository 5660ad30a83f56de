import pickle

import pytest

from logic.syntax.operators import STANDARD, Operators
from logic.syntax.reader import read_term
from tests.syntax.oracle import OPERATORS, ask


def test_the_table_is_swi_prologs():
    (answer,) = ask("Text = _, findall([P, K, N], current_op(P, K, N), L), writeq(L)", [""])
    assert sorted(OPERATORS) == sorted(map(tuple, read_term(answer)[0]))


def test_a_module_hides_and_redefines_operators_without_touching_its_parent():
    module = Operators(STANDARD)
    module.define(0, "fy", "-")
    module.define(300, "xfy", "+")
    assert set(STANDARD) - set(module) == {(200, "fy", "-"), (500, "yfx", "+")}
    assert set(module) - set(STANDARD) == {(300, "xfy", "+")}


def test_a_table_survives_pickling():
    copy = pickle.loads(pickle.dumps(OPERATORS))
    assert list(copy) == list(OPERATORS)
    assert copy.parent is STANDARD


@pytest.mark.parametrize(("priority", "kind"), [(1201, "xfx"), (-1, "fy"), (200, "yfy")])
def test_an_impossible_operator_is_refused(priority, kind):
    with pytest.raises(ValueError, match="no operator"):
        Operators().define(priority, kind, "a")
