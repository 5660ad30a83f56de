from itertools import islice

import pytest
from pytest import approx  # noqa: PT013

from logic import KnowledgeBase, Term
from logic.mdp import MDP, look_ahead_h, look_ahead_q, q_learning, td0


def bundled(name, discount=None):
    kb = KnowledgeBase()
    kb.consult(f"kb/{name}.pl")
    return MDP.from_facts(kb, discount)


def stated(text):
    kb = KnowledgeBase()
    kb.load(text)
    return MDP.from_facts(kb)


def flat(table):
    return [value for row in table.values() for value in row.values()]


@pytest.mark.parametrize(
    ("steps", "rows"),
    [(1, [1.5, 0.5, 0]), (2, [1.75, 0.75, 0.25]), (3, [1.875, 0.875, 0.375]), (None, [2, 1, 0.5])],
)
def test_m1_look_ahead_reward(steps, rows):
    borders = "WA-NT NT-Q Q-NSW NSW-V WA-SA SA-NSW NT-SA SA-V SA-Q".split()
    arcs = [border.split("-")[::way] for border in borders for way in (1, -1)]
    layers = zip([["V"], ["SA", "NSW"], ["WA", "NT", "Q"], ["T"]], [*rows, 0], strict=True)
    expected = {node: value for layer, value in layers for node in layer}
    assert look_ahead_h(arcs, "V", steps, nodes=["T"]) == approx(expected)
    expected = dict(zip("GBAC", [*rows, 0], strict=True))
    assert look_ahead_h(["AB", "AC", "BG"], "G", steps) == approx(expected)


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (0, [-2, -3, -2, -1, 1]),
        (1, [-3, -3.5, -1.5, -0.5, 1.5]),
        (2, [-2.75, -3.25, -1.25, -0.25, 1.75]),
        (3, [-2.625, -3.125, -1.125, -0.125, 1.875]),
        (None, [-2.5, -3, -1, 0, 2]),
    ],
)
def test_m2_q_with_costs(steps, expected):
    arcs = [("A", "B", 2), ("A", "C", 3), ("B", "G", 2), ("C", "G", 1)]
    assert flat(look_ahead_q(arcs, "G", steps)) == approx(expected)


def test_m3_too_small_a_reward():
    def q(reward, steps):
        arcs = [("s", "a", 1), ("a", "b", 1), ("b", "s", 1), ("s", "g", 4)]
        table = look_ahead_q(arcs, "g", steps, reward=reward)
        return [table[x][y] for x, y in ("sa", "ab", "bs", "sg", "gg")]

    assert q(1, None) == approx([-2, -2, -2, -3, 2])
    assert q(4, 1) == [-1.5, -1.5, -1.5, -2, 6]
    assert q(4, 2) == [-1.75, -1.75, -1.75, -1, 7]
    assert q(4, None) == approx([-1.75, -1.5, -1, 0, 8])
    assert [q(4, n)[0] > q(4, n)[3] for n in range(4)] == [True, True, False, False]
    assert q(2, None)[0] == approx(q(2, None)[3])


def test_m4_discounted_values():
    solution = stated("""
        start(a). terminal(g). discount(0.9).
        arc(a, b, 2). arc(a, c, 3). arc(b, g, 2). arc(c, g, 1).
        transition(From, to(To), To, 1) :- arc(From, To, _).
        reward(From, _, To, Reward) :- arc(From, To, Reward).
    """).solve()
    assert solution.named_values() == approx({"a": 3.9, "b": 2, "c": 1, "g": 0})
    assert solution.q_values("a") == approx({Term("to", "b"): 3.8, Term("to", "c"): 3.9})
    assert solution.action("a") == Term("to", "c")


def test_m5_fit_or_unfit():
    process = bundled("fitness")
    assert [flat(step.named_q()) for step in islice(process.iterates(), 3)] == [
        [8, 10, 0, 5],
        approx([16.955, 17.65, 5.4, 9.5]),
        approx([23.8117, 23.6845, 10.017, 13.55], abs=1e-4),
    ]
    assert flat(process.solve().named_q()) == approx([77.5229, 72.3394, 49.9541, 50], abs=1e-4)
    policies = [
        list(bundled("fitness", d).solve().named_policy().values()) for d in (0.9, 0.5, 0.95)
    ]
    assert policies == [["exercise", "relax"], ["relax", "relax"], ["exercise", "exercise"]]


def test_m6_temporal_differences():
    process, steps = bundled("fitness"), [("fit", reward, None) for reward in (4, 8, 6, 2)]
    averages = [td0(process, experience=steps[:k], rate="1/k").value("fit") for k in (1, 2, 3, 4)]
    assert averages == [4, 6, 6, 5]
    experience = [
        ("fit", "relax", 10, "unfit"),
        ("unfit", "exercise", 0, "fit"),
        ("fit", "exercise", 8, "fit"),
        ("fit", "relax", 10, "fit"),
    ]
    learnt = q_learning(process, experience=experience, rate=0.5)
    assert flat(learnt.named_q()) == approx([6.25, 10.3125, 2.25, 0])


def test_m7_machine_repair():
    stages = stated("""
        start(working).
        option(working, good, 20, 0.3).  option(working, ordinary, 0, 0.7).
        option(broken, repair, 50, 0.2). option(broken, replace, 150, 0).
        transition(State, Action, broken, P) :- option(State, Action, _, P).
        transition(State, Action, working, 1 - P) :- option(State, Action, _, P).
        reward(State, Action, -Cost) :- option(State, Action, Cost, _).
        reward(_, _, working, 200).
    """).finite_horizon(7)
    profits = [[stages[days].value(state) for state in ("working", "broken")] for days in (1, 2, 7)]
    assert profits == [approx([120, 110]), approx([237, 228]), approx([823.388, 814.298], abs=1e-3)]
    for stage in stages.values():
        assert stage.named_policy() == {"working": "good", "broken": "repair"}


def test_m8_inventory():
    stages = bundled("inventory").finite_horizon(3)
    costs = [[-stage.value(stock) for stock in range(3)] for stage in stages.values()]
    assert costs == [approx([1.3, 0.3, 1.1]), approx([2.5, 1.5, 1.68]), approx([3.7, 2.7, 2.818])]
    for stage in stages.values():
        assert [stage.action(stock).args[0] for stock in range(3)] == [1, 0, 0]


def test_the_grid_world_has_its_textbook_values():
    solution = bundled("gridworld").solve()
    top, bottom = ([solution.value(Term("cell", x, y)) for x in range(1, 5)] for y in (3, 1))
    assert top + bottom == approx([0.812, 0.868, 0.918, 1, 0.705, 0.655, 0.611, 0.388], abs=5e-4)
