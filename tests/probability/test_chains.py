import numpy as np
import pytest
import quantecon
from numpy.testing import assert_allclose
from pytest import approx  # noqa: PT013
from scipy import sparse

from logic import KnowledgeBase
from logic.probability import MarkovChain, ProbabilityError, pagerank

LINKS = [(1, 2), (2, 5), (3, 1), (3, 2), (3, 4), (3, 5), (4, 3), (4, 5), (5, 4)]


def values(result):
    return [result[key] for key in sorted(result)]


def test_h1_weather():
    chain = MarkovChain({"sun": {"sun": 0.9, "rain": 0.1}, "rain": {"sun": 0.3, "rain": 0.7}})
    sunny = [[chain.distribution(n, start)["sun"] for n in (1, 2, 3)] for start in chain.states]
    assert sunny == [approx([0.9, 0.84, 0.804]), approx([0.3, 0.48, 0.588])]
    assert [chain.stationary()["sun"], chain.distribution(10**30, "rain")["sun"]] == approx(
        [0.75] * 2
    )
    run = chain.sample(50_000, "rain", seed=1)
    assert (run[0], run.count("sun") / len(run)) == ("rain", approx(0.75, abs=0.015))
    assert run == chain.sample(50_000, "rain", seed=1)


def test_h2_pagerank():
    assert values(pagerank(LINKS, 0, after=1)) == approx([0.05, 0.25, 0.1, 0.25, 0.35])
    assert values(pagerank(LINKS, 0)) == approx(np.array([1, 2, 4, 8, 7]) / 22)
    kb = KnowledgeBase()
    kb.add_facts("link", LINKS + LINKS[:3])
    assert values(pagerank(kb)) == approx(
        [0.0662032, 0.122476, 0.170368, 0.330277, 0.310676], abs=1e-6
    )
    dangling = [0.124645, 0.230594, 0.146490, 0.124645, 0.373625]
    assert values(pagerank(LINKS[:-1])) == approx(dangling, abs=1e-6)


@pytest.mark.parametrize("jump", [0.15, 1e-4, 1])
def test_pagerank_solves_its_equations(jump):
    random = np.random.default_rng(1)
    weights = random.random((60, 60)) * (random.random((60, 60)) < 0.03)
    weights[:2] = np.eye(60)[[1, 0]]
    landing, sums = random.dirichlet(np.ones(60)), weights.sum(axis=1, keepdims=True)
    moves = np.where(sums > 0, weights / np.where(sums > 0, sums, 1), landing)
    expected = np.linalg.solve(np.eye(60) - (1 - jump) * moves.T, jump * landing)
    triples = [(a, b, weights[a, b]) for a, b in np.argwhere(weights).tolist()]
    for links in triples, sparse.csr_matrix(weights):
        assert_allclose(
            values(pagerank(links, jump, pages=range(60), landing=landing)), expected, atol=1e-10
        )


@pytest.mark.parametrize("dense_states", [300, 2])
@pytest.mark.parametrize("seed", range(12))
def test_reducible_and_periodic_chains_agree_with_quantecon(seed, dense_states, monkeypatch):
    monkeypatch.setattr("logic.probability.matrices.DENSE_STATES", dense_states)
    random = np.random.default_rng(seed)
    moves = np.eye(14)[random.integers(0, 14, 14)] + (random.random((14, 14)) < 0.04) / 3
    moves /= moves.sum(axis=1, keepdims=True)
    chain, peer = MarkovChain(moves), quantecon.MarkovChain(moves)
    ours = [[shares.get(n, 0) for n in range(14)] for shares in chain.stationary_distributions()]
    assert_allclose(sorted(ours), sorted(peer.stationary_distributions.tolist()), atol=1e-10)
    for group in chain.closed_classes():
        assert chain.period(group[0]) == quantecon.MarkovChain(moves[np.ix_(group, group)]).period
    limit = np.linalg.matrix_power((np.eye(14) + moves) / 2, 1 << 14)
    assert_allclose([values(chain.stationary(start)) for start in range(14)], limit, atol=1e-10)
    moves[3] = 0
    step, times, chances = moves, (np.arange(14) != 3).astype(float), np.eye(14)[3]
    for _ in range(20):
        times, chances, step = times + step @ times, chances + step @ chances, step @ step
    assert_allclose(values(chain.hitting_probabilities(3)), chances, atol=1e-10)
    assert_allclose(values(chain.hitting_times(3)), np.where(chances > 1 - 1e-9, times, np.inf))


def test_a_long_walk_has_the_times_and_shares_of_the_formulas():
    def walk(up):
        ends = np.zeros(5001)
        ends[[0, -1]] = 1 - up, up
        return MarkovChain(
            sparse.diags_array([[1 - up] * 5000, ends, [up] * 5000], offsets=[-1, 0, 1])
        )

    assert walk(0.5).hitting_times([0, 5000])[1000] == approx(1000 * 4000)
    assert [walk(0.75).stationary()[n] for n in (0, 4999, 5000)] == approx([0, 2 / 9, 2 / 3])


def test_a_state_that_is_seldom_left_keeps_its_digits():
    chain = MarkovChain([[1 - 1e-15, 1e-15], [3e-15, 1 - 3e-15]])
    assert (chain.stationary()[0], chain.hitting_times(1)[0]) == approx((0.75, 1e15))


def test_several_closed_classes_need_a_start():
    with pytest.raises(ProbabilityError, match="2 closed classes, such as those of a and b"):
        MarkovChain(np.eye(2), states=["a", "b"]).stationary()


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("transition(b, a, 0.9)", "the transitions of b sum to 0.9"),
        ("transition(b, c, 1)", "unknown state c; the states are a, b"),
        ("transition(b, a, -1)", ".* -1 is not a probability"),
        ("transition(b, _, 1)", ".* has an unbound variable"),
        ("transition(b, b, 1). initial(a, 0.5)", "the initial probabilities sum to 0.5"),
    ],
)
def test_bad_facts_are_refused_with_the_line(fact, message):
    kb = KnowledgeBase()
    kb.load(f"transition(a, b, 1).\n{fact}.")
    with pytest.raises(ProbabilityError, match=f"<text>:2: {message}"):
        MarkovChain.from_facts(kb)
