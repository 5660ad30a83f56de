import operator
import random
import signal
from itertools import pairwise, permutations, product

import numpy
import pytest

from logic import BudgetExceeded, KnowledgeBase
from logic.csp import ORDERS, Model, ModelError, Undecided, maximum, minimum
from logic.csp.counting import count, plan
from logic.csp.network import Network
from logic.engine.query import Budget

COMPLETE = [
    "propagation",
    "generate_and_test",
    "backtracking",
    "forward_checking",
    "domain_splitting",
]
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]


def no_overlap(starts, lengths):
    tasks = permutations(zip(starts, lengths, strict=True), 2)
    return all(s + d <= t or t + e <= s for (s, d), (t, e) in tasks)


def random_constraint(choose, model, xs):
    """Adds one, and gives its meaning as a function of the values."""
    i, j, k, m = choose.sample(range(4), 4)
    f, g = choose.choices(ARITHMETIC, k=2)
    p, q = choose.choices(COMPARISONS, k=2)
    n = choose.choice([-2, -1, 1, 2, 3])
    rows = [tuple(choose.choices(range(-1, 4), k=2)) for _ in range(9)]
    lengths = choose.choices(range(3), k=3)
    same_in_python = [
        lambda v: p(f(v[i], n), g(v[j], v[k] * v[k] + 1)),
        lambda v: p(abs(v[i] - v[j]), n) | q(-v[k], v[m] ** 2),
        lambda v: p(v[i], v[j]) ^ (q(v[k], n) & (v[m] != v[i])),
        lambda v: q(sum(p(x, n) for x in v), v[i]),
        lambda v: p(maximum(v[i], v[j], n), minimum(v[k], v[m])),
    ]
    kind = choose.randrange(len(same_in_python) + 9)
    if kind < len(same_in_python):
        model.require(same_in_python[kind](xs))
        return same_in_python[kind]
    add, holds = [
        (
            lambda: model.all_different([xs[i] + n, xs[j], 2 * xs[k]], matching=n > 0),
            lambda v: len({v[i] + n, v[j], 2 * v[k]}) == 3,
        ),
        (lambda: model.table([xs[i], xs[j]], rows), lambda v: (v[i], v[j]) in rows),
        (
            lambda: model.element(xs[i], [xs[j], n, xs[k]], xs[m]),
            lambda v: 0 <= v[i] < 3 and [v[j], n, v[k]][v[i]] == v[m],
        ),
        (
            lambda: model.cardinality(xs[:3], {0: xs[3], 1: 1, 2: 2 - xs[3]}),
            lambda v: [v[:3].count(key) for key in range(3)] == [v[3], 1, 2 - v[3]],
        ),
        (lambda: model.circuit(xs[:3]), lambda v: v[:3] in ((1, 2, 0), (2, 0, 1))),
        (lambda: model.no_overlap(xs[:3], lengths), lambda v: no_overlap(v[:3], lengths)),
        (
            lambda: model.cumulative(xs[:3], [2, xs[3], 1], lengths, 2),
            lambda v: (
                v[3] >= 0
                and all(
                    sum(
                        u
                        for s, d, u in zip(v, [2, v[3], 1], lengths, strict=False)
                        if s <= t < s + d
                    )
                    <= 2
                    for t in v
                )
            ),
        ),
        (lambda: model.require(lambda a, b: a % 2 < b, xs[i], xs[j]), lambda v: v[i] % 2 < v[j]),
        (lambda: model.require(~(xs[i] + n).isin([0, 2, 3])), lambda v: v[i] + n not in (0, 2, 3)),
    ][kind - len(same_in_python)]
    add()
    return holds


def random_model(seed):
    choose, model = random.Random(seed), Model()
    xs = [model.var(choose.sample(range(-1, 4), choose.randint(2, 5))) for _ in range(4)]
    tests = [random_constraint(choose, model, xs) for _ in range(choose.randint(1, 3))]
    candidates = list(product(*(x.domain for x in xs)))
    return model, tests, candidates, sorted(v for v in candidates if all(t(v) for t in tests))


@pytest.mark.parametrize("method", COMPLETE)
def test_each_method_finds_the_solutions_of_brute_force(method):
    value_orders = ["in_order", "reversed", "least_constraining"][
        : 2 if method == "propagation" else 3
    ]
    for seed in range(300 if method == "propagation" else 60):
        model, _, _, expected = random_model(seed)
        options = {
            "order": list(ORDERS)[seed % 4],
            "values": value_orders[seed % len(value_orders)],
        }
        found = [tuple(solution.values()) for solution in model.solutions(method, **options)]
        assert sorted(found) == expected, (seed, model.constraints)


def test_counts_optima_and_conflicts_are_those_of_brute_force():
    for seed in range(120):
        model, tests, candidates, expected = random_model(seed)
        network = Network(model)
        assert model.count() == count(network, plan(network).order, Budget()) == len(expected)
        a, b, c, _ = model.variables
        best, conflict = model.maximize(a * b - c), model.conflict()
        if expected:
            assert (best.value, conflict) == (max(v[0] * v[1] - v[2] for v in expected), None)
            assert tuple(model.solve("min_conflicts", steps=10**7).values()) in expected
            continue
        blamed = [
            t for t, each in zip(tests, model.constraints, strict=True) if each in set(conflict)
        ]
        assert best is None
        for spared in [None, *blamed]:
            rest = [test for test in blamed if test is not spared]
            assert any(all(t(v) for t in rest) for v in candidates) == (spared is not None)


@pytest.mark.parametrize("method", COMPLETE)
def test_values_may_be_anything_hashable(method):
    model = Model()
    x, y, n = model.var(["a", (1, 2), None, 3]), model.var([3, "a", 2.5, True]), model.var([3, 4])
    model.require((x != y) & (x != n) & x.isin([None, 3, "a"]) & (y != "unheard of"))
    model.table([y, n], [(2.5, 4), (True, 3), ("a", 3)])
    found = {tuple(map(repr, solution.values())) for solution in model.solutions(method)}
    expected = [
        ("a", 2.5, 4),
        (None, 2.5, 4),
        (3, 2.5, 4),
        ("a", True, 3),
        (None, True, 3),
        (None, "a", 3),
    ]
    assert found == {tuple(map(repr, values)) for values in expected}


def test_a_knowledge_base_can_supply_a_constraint():
    kb, model = KnowledgeBase(), Model()
    kb.load(
        "parent(tom, bob). parent(bob, ann). above(X, Y) :- parent(X, Z), (Z = Y ; above(Z, Y))."
    )
    old, young = model.vars(2, ["ann", "bob", "tom"])
    model.predicate(kb, "above", old, young)
    found = sorted(tuple(solution.values()) for solution in model.solutions())
    assert found == [("bob", "ann"), ("tom", "ann"), ("tom", "bob")]


def test_arithmetic_never_wraps_and_huge_ranges_are_optimised_quickly():
    model = Model()
    x, y = model.var(range(10**30)), model.var(range(2**62, 2**62 + 3))
    model.require(x * 3 <= y * numpy.int64(4) + 1)
    best = model.maximize(x, timeout=10)
    assert (best.value, best.is_optimal) == ((2**64 + 9) // 3, True)
    assert best.solution[y * y] == (2**62 + 2) ** 2


def test_a_long_sum_needs_no_recursion():
    model = Model()
    xs = model.vars(3000, range(2))
    total = model.require(sum(xs) == 3000)
    assert model.solve()[total]
    assert len(repr(total)) < 1000


def pigeons(n):
    model = Model()
    model.all_different(model.vars(n + 1, range(n)))
    return model


@pytest.mark.parametrize("limit", [{"steps": 5000}, {"timeout": 0.02}])
@pytest.mark.parametrize("method", [*COMPLETE, "min_conflicts"])
def test_a_spent_budget_is_not_no(method, limit):
    with pytest.raises(BudgetExceeded):
        pigeons(20).solve(method, **limit)


def test_matching_sees_at_once_that_the_pigeons_do_not_fit():
    model = Model()
    model.all_different(model.vars(200, range(199)), matching=True)
    assert model.solve(steps=10**6) is None


def test_a_time_out_gives_the_best_so_far():
    model = Model()
    holes = model.vars(20, range(30))
    model.all_different(holes)
    best = model.minimize(maximum(holes), timeout=0.1)
    assert (best.value, best.is_optimal) == (19, False)


def test_a_diverging_propagation_obeys_budgets_and_ctrl_c():
    model = Model()
    x, y = model.vars(2, range(10**18))
    model.require((x > y) & (y > x))
    with pytest.raises(BudgetExceeded):
        model.solve(timeout=0.02)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        with pytest.raises(KeyboardInterrupt):
            model.solve(timeout=20)
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_restarts_and_collections_lose_no_solution():
    model = Model()
    marks = model.vars(8, range(50))
    for before, after in pairwise(marks):
        model.require(before < after)
    model.all_different(b - a for i, a in enumerate(marks) for b in marks[i + 1 :])
    assert model.minimize(marks[-1])[1:] == (34, True)  # the shortest Golomb ruler


def test_a_trace_tells_each_step():
    model, lines = Model(), []
    x, y = model.vars("xy", [1, 2])
    model.require(x > y)
    list(model.solutions("forward_checking", observer=lambda event: lines.append(str(event))))
    assert lines == [
        *("x = 1", "  y loses 1, 2, by x > y", "  fail, by x > y"),
        *("x = 2", "  y loses 2, by x > y", "  y = 1", "    solution: 2, 1"),
    ]


def test_the_least_constraining_value_comes_first():
    model = Model()
    x, y = model.vars(2, range(4))
    model.require(y <= x)
    assert model.solve("backtracking", values="least_constraining")[x] == 3


def test_arc_consistency_alone_says_when_it_cannot_decide():
    model = Model()
    x, y = model.vars(2, range(3))
    model.require(x < y)
    with pytest.raises(Undecided) as raised:
        model.solve("arc_consistency")
    assert list(raised.value.domains.values()) == [[0, 1], [1, 2]]


def test_an_empty_domain_has_no_solution_and_an_empty_model_one():
    model = Model()
    assert [model.count(method) for method in COMPLETE] == [1] * len(COMPLETE)
    model.var([])
    assert [model.count(method) for method in COMPLETE] == [0] * len(COMPLETE)
    assert model.conflict() == []


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda m, x, c: 0 < x < 3, TypeError, "x > 0 has no value .* cannot be a Python bool"),
        (lambda m, x, c: (x > 0) and (x < 3), TypeError, "use &, | and ~"),
        (lambda m, x, c: max(x, x + 1), TypeError, "maximum"),
        (lambda m, x, c: x + 0.5, TypeError, "expected an integer .* found 0.5"),
        (lambda m, x, c: x == "red", TypeError, "expected an integer .* found 'red'"),
        (lambda m, x, c: x / 2, TypeError, "use //"),
        (lambda m, x, c: c + 1, TypeError, "c may be 'red', which is not an integer"),
        (lambda m, x, c: c == x + 1, TypeError, "cannot be compared"),
        (lambda m, x, c: m.require(x + 1), TypeError, "expected a constraint"),
        (lambda m, x, c: ~m.all_different([x]), TypeError, "already required"),
        (lambda m, x, c: x == Model().var([1], "y"), ModelError, "y belongs to another model"),
        (lambda m, x, c: Model().require(x == 1), ModelError, "another model"),
        (lambda m, x, c: Model().all_different([x]), ModelError, "another model"),
        (lambda m, x, c: m.var(5), TypeError, r"such as range\(5\)"),
        (lambda m, x, c: m.var([1], "x"), ModelError, "already a variable named 'x'"),
        (lambda m, x, c: m.table([x], [(1, 2)]), ModelError, "row 1 has 2 values"),
        (lambda m, x, c: m.no_overlap([x], []), ModelError, "1 starts, 0 durations"),
        (lambda m, x, c: m.solve("luck"), ModelError, "unknown method 'luck'"),
        (lambda m, x, c: m.solve(observer=print), ModelError, "needs a classic method"),
    ],
)
def test_misuse_is_a_clear_error(misuse, error, message):
    model = Model()
    with pytest.raises(error, match=message):
        misuse(model, model.var(range(4), "x"), model.var(["red"], "c"))
