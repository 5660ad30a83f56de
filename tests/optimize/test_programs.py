"""Linear, integer and smooth programs, against worked problems O1, O2 and O11, and brute force."""

import random
from itertools import permutations, product
from math import e, log, prod, sqrt

import pytest
from pytest import approx  # noqa: PT013

from logic import KnowledgeBase, NotConverged, PrologError, Term
from logic.optimize import ProgramError, linear_program, smooth_program


@pytest.fixture(scope="module")
def kb():
    kb = KnowledgeBase()
    kb.load(":- use_module(library(optimize)).")
    return kb


def test_o1_a_linear_program_with_its_duals(kb):
    answer = kb.once(
        "linear_program(min(X-3*Y), [-X+2*Y =< 6, X+Y =< 5, X >= 0, Y >= 0], V, [duals(D)])"
    )
    assert [answer[name] for name in "XYV"] == approx([4 / 3, 11 / 3, -29 / 3])
    assert answer["D"] == approx([-4 / 3, -1 / 3, 0, 0])


def test_o2_a_convex_program_with_its_multipliers(kb):
    answer = kb.once(
        "smooth_program(min((X-4)^2+(Y-6)^2), [Y >= X^2, Y =< 4], V, [multipliers(M)])"
    )
    assert [answer[name] for name in "XYV"] == approx([2, 4, 8])
    assert answer["M"] == approx([1, 5])


@pytest.mark.parametrize(("waste", "best"), [(0, 51), (0.25, 24.09375)])
def test_o11_packing_blocks(waste, best):
    """Blocks can be slid to whole coordinates, within 12 x 7 x 5. A packing of those that lie
    evenly along the box gives the value, and fractions of all placings give no step more."""
    box, worths = (12, 7, 5), {(4, 3, 2): 3, (3, 2, 2): 1.5, (2, 2, 2): 1}
    covering, placed, gains, uneven = {}, {block: [] for block in worths}, [], []
    for block, worth in worths.items():
        for shape in sorted(set(permutations(block))):
            for corner in product(*(range(a - n + 1) for a, n in zip(box, shape, strict=True))):
                placed[block].append(name := Term("at", *shape, *corner))
                gains.append(Term("*", worth + waste * prod(block), name))
                uneven += [name] * (shape[0] % 2 or corner[0] % 2)
                for cell in product(*(range(a, a + n) for a, n in zip(corner, shape, strict=True))):
                    covering.setdefault(cell, []).append(name)
    objective = Term("max", Term("-", Term("sum", gains), waste * 12.5 * 7.5 * 5.5))
    names = [name for each in placed.values() for name in each]
    constraints = [
        [Term("=<", Term("sum", each), 1) for each in covering.values()],
        [Term(">=", Term("sum", placed[block]), 1) for block in list(worths)[:2]],
        [Term(">=", name, 0) for name in names],
    ]
    whole = [Term("binary", names), Term("=", Term("sum", uneven), 0)]
    assert linear_program(objective, [constraints, whole]).value == approx(best)
    assert linear_program(objective, constraints).value < best + 0.5


@pytest.mark.parametrize("seed", range(25))
def test_an_integer_program_agrees_with_brute_force(seed):
    r = random.Random(seed)
    gains, *rows = ([r.randint(-5, 5) for _ in range(4)] for _ in range(4))

    def text(row):
        return "{}*x + {}*y - z*({})".format(*row)

    def value(row, x, y, z):
        return row[0] * x + row[1] * y - row[2] * z

    box = [f"{name} >= -3, 3 >= {name}, integer({name})" for name in "xyz"]
    found = linear_program(f"max({text(gains)})", [box, *(f"{text(a)} =< {a[3]}" for a in rows)])
    points = product(range(-3, 4), repeat=3)
    feasible = [p for p in points if all(value(row, *p) <= row[3] for row in rows)]
    assert found.value == max((value(gains, *p) for p in feasible), default=None)


@pytest.mark.parametrize("solve", [linear_program, smooth_program])
@pytest.mark.parametrize("sense", ["min", "max"])
def test_a_dual_is_the_slope_of_the_value(solve, sense):
    def solved(limits):
        rows = "x + y + z = {}, x - y >= {}, x + 2*z =< {}, z >= {}, y >= {}".format(*limits)
        return solve(f"{sense}(2*x + 3*y + z)", rows)

    limits = [10, 1, 14, 1, 0.5]
    found = solved(limits)
    for row, dual in enumerate(found.duals):
        moved = solved([limit + 0.01 * (n == row) for n, limit in enumerate(limits)])
        assert (moved.value - found.value) / 0.01 == approx(dual, abs=1e-4)


@pytest.mark.parametrize("seed", range(30))
def test_duals_price_the_objective_exactly_whatever_bounds_repeat(seed):
    r = random.Random(seed)
    rows = [([a * (n == k) for n in range(3)], r.randint(0, 2)) for k in range(3) for a in (1, -2)]
    rows += [*r.sample(rows, 3), ([r.randint(-2, 2) for _ in range(3)], 1), ([0, 4, 0], 3)]
    gains, text = [r.randint(-3, 3) for _ in range(3)], "{}*x + {}*y + {}*z".format
    found = linear_program(f"max({text(*gains)})", [f"{text(*a)} =< {b}" for a, b in rows])
    priced = [(dual, [*a, b]) for dual, (a, b) in zip(found.duals, rows, strict=True)]
    assert [sum(d * row[n] for d, row in priced) for n in range(4)] == approx([*gains, found.value])
    assert min(found.duals) >= 0


@pytest.mark.parametrize(
    ("solve", "objective", "constraints", "status"),
    [
        (linear_program, "max(x)", "x >= 0", "unbounded"),
        (linear_program, "max(x)", "x >= 2, x =< 1", "infeasible"),
        (linear_program, "max(x)", "x >= 0, integer(x)", "unbounded"),
        (linear_program, "max(x)", "y >= 1, y =< 0", "infeasible"),
        (linear_program, "max(x)", "2*x = 1, integer(x)", "infeasible"),
        (linear_program, "max(x)", "x =< 1, 1 >= 2", "infeasible"),
        (smooth_program, "max(x + y)", "y >= x^2", "unbounded"),
        (smooth_program, "min(-x^2)", [], "unbounded"),
        (smooth_program, "min(x)", "x^2 + y^2 =< 1, x + y >= 3", "infeasible"),
    ],
)
def test_infeasible_and_unbounded_are_told_apart(solve, objective, constraints, status):
    found = solve(objective, constraints)
    assert (found.status, bool(found)) == (status, False)


def test_in_prolog_infeasible_fails_and_unbounded_raises(kb):
    assert not kb.holds("linear_program(max(X), [X >= 1, X =< 0], _)")
    with pytest.raises(PrologError, match="unbounded"):
        kb.holds("linear_program(max(X), [X >= 1], _)")
    assert kb.once("linear_program(max(X), [X >= 1], _, [status(S)])")["S"] == "unbounded"
    assert kb.once("linear_program(max(X), [X >= 1, X =< 0], _, [status(S)])")["S"] == "infeasible"


@pytest.mark.parametrize(
    ("objective", "constraints", "value"),
    [
        ("min(100*(y - x^2)^2 + (1 - x)^2)", [], 0),
        ("max(x*y)", "x + y = 10", 25),
        ("max(x + y)", "x^2 + y^2 = 1", sqrt(2)),
        ("max(-(p*log(p) + q*log(q) + r*log(r)))", "p + q + r = 1, p >= 0, q >= 0, r >= 0", log(3)),
        ("min(x*log(x))", [], -1 / e),
        ("min((x - 1.0e6)^2 + (y - 0.001)^2)", "x + y =< 2.0e6", 0),
        ("min(x^4 - 3*x^2 + x)", [], -3.513905),
        ("min(2*pi*r^2 + 2*pi*r*h)", "pi*r^2*h = 1000, r >= 0, h >= 0", 553.5810),
        (
            "min(a*d*(a + b + c) + c)",
            ["a*b*c*d >= 25, a^2 + b^2 + c^2 + d^2 = 40", *(f"{v} >= 1, {v} =< 5" for v in "abcd")],
            17.014017,
        ),
    ],
)
def test_smooth_programs_with_known_optima(objective, constraints, value):
    assert smooth_program(objective, constraints).value == approx(value, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("term", ["1/x", "exp(-x)", "1/x + (y - 3)^2 - 5"])
def test_a_bound_that_is_never_reached_is_no_optimum(term):
    with pytest.raises(NotConverged):
        smooth_program(f"min({term})", "x >= 1")


@pytest.mark.parametrize(
    ("solve", "constraint", "message"),
    [
        (linear_program, "x + 2*x*y =< 1", r"2\*x\*y: this is not linear"),
        (linear_program, "1/x =< 1", "1/x: this is not linear"),
        (linear_program, "x < 1", "strict"),
        (linear_program, "x/0 =< 1", "divides by zero"),
        (linear_program, "x =< ", "syntax error"),
        (smooth_program, "abs(x) =< 1", r"abs\(x\): this is not smooth"),
        (smooth_program, "integer(x)", "only a linear program"),
    ],
)
def test_a_term_that_cannot_stand_is_shown(solve, constraint, message):
    with pytest.raises(ProgramError, match=message):
        solve("max(x)", constraint)


def test_a_prolog_error_holds_the_non_linear_term(kb):
    with pytest.raises(PrologError) as raised:
        kb.holds("linear_program(max(x + sin(y)), [], _)")
    assert raised.value.term.args[0] == Term("type_error", "linear_term", Term("sin", "y"))
