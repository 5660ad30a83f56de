"""Relations large enough for every kind of index and step, against Python's sets."""

import random
from collections import Counter, defaultdict

import pytest

from logic.datalog import Datalog

NAMINGS = {
    "dense": lambda n: n - 20,
    "scattered": lambda n: n * 1_000_003 % 2**29,
    "wide": lambda n: n * 2**27,
    "atoms": lambda n: f"n{n}",
}


@pytest.fixture(params=NAMINGS)
def edges(request):
    """A graph in which a few nodes have most of the edges."""
    chance, name = random.Random(1), NAMINGS[request.param]
    ends = [name(int(300 * chance.random() ** 2)) for _ in range(3000)]
    return set(zip(ends[::2], ends[1::2], strict=True))


def derived(rules, edges, goal=None, **inputs):
    datalog = Datalog(rules)
    datalog.add_facts("e", sorted(edges))
    rows = list(datalog.query(goal, **inputs) if goal else datalog.relation("r"))
    assert len(rows) == len(set(rows))
    return set(rows)


def successors(edges):
    found = defaultdict(set)
    for source, target in edges:
        found[source].add(target)
    return found


def closure(edges):
    after, pairs = successors(edges), set()
    for start in list(after):
        seen, news = set(), {start}
        while news := set().union(*(after[node] for node in news)) - seen:
            seen |= news
        pairs |= {(start, node) for node in seen}
    return pairs


@pytest.mark.parametrize(
    "body", ["r(X, Y), e(Y, Z)", "e(X, Y), r(Y, Z)", "r(X, Y), r(Y, Z)", "r(Y, Z), r(X, Y), X == X"]
)
def test_a_closure_is_the_same_however_it_recurses_or_is_asked(edges, body):
    edges = set(sorted(edges)[::4])
    rules, pairs = f"r(X, Z) :- {body}. r(X, Y) :- e(X, Y).", closure(edges)
    assert derived(rules, edges) == pairs
    start, end = min(pairs)
    assert derived(rules, edges, "r(X, Y)", X=start) == {p for p in pairs if p[0] == start}
    assert derived(rules, edges, "r(X, Y)", Y=end) == {p for p in pairs if p[1] == end}


def test_triangles_and_cliques(edges):
    after = successors(edges)
    triangles = {(x, y, z) for x, y in edges for z in after[x] & after[y]}
    assert derived("r(X, Y, Z) :- e(X, Y), e(Y, Z), e(X, Z).", edges) == triangles
    cliques = {(*t, w) for t in triangles for w in after[t[0]] & after[t[1]] & after[t[2]]}
    rule = "r(X, Y, Z, W) :- e(X, Y), e(Y, Z), e(X, Z), e(Z, W), e(X, W), e(Y, W)."
    assert derived(rule, edges) == cliques
    rule = "r(X, Y, N) :- e(X, Y), aggregate_all(count, (e(X, Z), e(Y, Z)), N)."
    assert derived(rule, edges) == {(x, y, len(after[x] & after[y])) for x, y in edges}


def test_negation(edges):
    after = successors(edges)
    two_steps = {(x, z) for x, y in edges for z in after[y]}
    assert derived("r(X, Z) :- e(X, Y), e(Y, Z), \\+ e(X, Z).", edges) == two_steps - edges
    ends = {(y,) for _, y in edges if not after[y]}
    assert derived("r(Y) :- e(_, Y), \\+ e(Y, _).", edges) == ends


def test_a_long_walk_is_not_taken_once_for_each_way(edges):
    after = successors(edges)
    reached = {start := max(after, key=lambda node: len(after[node]))}
    for _ in range(12):
        reached = set().union(*(after[node] for node in reached))
    datalog = Datalog()
    datalog.add_facts("e", edges)
    goal = ", ".join(f"e(_X{n}, _X{n + 1})" for n in range(11)) + ", e(_X11, End)"
    assert set(datalog.query(goal, _X0=start, steps=10**6)) == {(node,) for node in reached}


def test_counts_by_group(edges):
    counts = Counter(source for source, _ in edges)
    assert derived("r(X, N) :- aggregate(count, Y^e(X, Y), N).", edges) == set(counts.items())


NUMBERS = [0, 1, -1, 7, 2**30 - 1, 2**30, -(2**31), -(2**31) - 1, 2**62, 2**64, 0.5, -3.0]


@pytest.mark.parametrize("expression", ["X + Y", "X - Y", "X * Y", "X", "X - 1", "2 * X + Y"])
def test_arithmetic_is_exact_at_every_size(expression):
    pairs = {(x, y) for x in NUMBERS for y in NUMBERS}
    expected = {(x, y, eval(expression, {"X": x, "Y": y})) for x, y in pairs}
    assert derived(f"r(X, Y, Z) :- e(X, Y), Z is {expression}.", pairs) == expected


@pytest.mark.parametrize("function", [sum, min, max])
def test_aggregates_are_exact_at_every_size(function):
    chance = random.Random(1)
    pairs = {(group, n) for group in range(600) for n in chance.sample(NUMBERS[:-2], 3)}
    expected = {(group, function(own)) for group, own in successors(pairs).items()}
    assert derived(f"r(G, T) :- aggregate({function.__name__}(N), e(G, N), T).", pairs) == expected


def test_an_index_takes_keys_outside_the_range_that_it_began_with():
    datalog = Datalog("r(X, Z) :- e(X, Y), e(Y, Z).")
    edges = set()
    for more in [(n, n + 1) for n in range(50)], [(50, -9), (-9, "a"), ("a", 3)], [(3, 10**12)]:
        datalog.add_facts("e", more)
        edges.update(more)
        expected = {(x, z) for x, y in edges for z in successors(edges)[y]}
        assert set(datalog.relation("r")) == expected
