import math
import pickle
from itertools import product

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from numpy.testing import assert_allclose
from pytest import approx  # noqa: PT013

from logic import BudgetExceeded, KnowledgeBase, NotConverged, time_limit
from logic.probability import HMM, Gaussian, ImpossibleEvidence, ProbabilityError

SEEN = ["yes", "yes", "no", "yes", "yes"]


@pytest.fixture
def umbrella():
    tables = [0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.9, 0.1], [0.2, 0.8]]
    return HMM(*tables, states=["rain", "dry"], symbols=["yes", "no"])


def test_h3_umbrella(umbrella):
    filtered = [0.818182, 0.883357, 0.190668, 0.730794, 0.867339]
    assert umbrella.filter(SEEN)[:, 0] == approx(filtered, abs=1e-6)
    smoothed = [0.867339, 0.820419, 0.307484, 0.820419, 0.867339]
    assert umbrella.smooth(SEEN)[:, 0] == approx(smoothed, abs=1e-6)
    assert math.exp(umbrella.log_likelihood(SEEN)) == approx(0.0343037, abs=1e-7)
    path, score = umbrella.viterbi(SEEN)
    assert path == ["rain", "rain", "dry", "rain", "rain"]
    assert math.exp(score) == approx(0.0115736, abs=1e-7)
    tracker = umbrella.tracker()
    assert [tracker.update(seen)[0] for seen in SEEN] == approx(filtered, abs=1e-6)
    assert math.exp(tracker.log_likelihood) == approx(0.0343037, abs=1e-7)
    assert umbrella.predict(SEEN, 2)[0] == approx(0.5 + 0.367339 * 0.4**2, abs=1e-6)
    assert umbrella.particle_filter(SEEN, 50_000, seed=1)[:, 0] == approx(filtered, abs=0.01)


def test_h4_ghost_grid_from_rules():
    kb = KnowledgeBase()
    kb.consult("kb/ghost.pl")
    model, seen = HMM.from_facts(kb), ["red", "orange", "yellow", "green"]
    assert math.exp(model.log_likelihood(seen)) == approx(0.00380482, abs=1e-8)
    filtered, smoothed = model.named(model.filter(seen)), model.named(model.smooth(seen))
    assert (filtered[3][5], filtered[3][8]) == approx((0.341529, 0.238560), abs=1e-6)
    assert (filtered[0][0], smoothed[0][0]) == approx((0.4, 0.392389), abs=1e-6)
    assert model.viterbi(seen) == ([0, 1, 2, 5], approx(math.log(0.00065625)))


def test_h5_left_to_right():
    emission = [[0.5, 0.5, 0], [0.5, 1e-7, 0.5 - 1e-7]]
    model = HMM([1, 0], [[0.8, 0.2], [0, 1]], emission, states=[1, 2])
    assert model.viterbi([0, 1]) == ([1, 1], approx(math.log(0.2)))
    assert model.viterbi([0, 1], end=2) == ([1, 2], approx(math.log(1e-8)))
    slower = HMM([1, 0], [[0.9, 0.1], [0, 1]], emission)
    assert slower.chain.hitting_times(1)[0] == approx(10)


@pytest.mark.parametrize(("ends", "message", "errors"), [("00", "10100", 2), ("", "10001", 1)])
def test_h6_convolutional_code(ends, message, errors):
    states, pairs = list(product([0, 1], repeat=3)), list(product([0, 1], repeat=2))
    moves = [[0.5 * (b[1:] == a[:2]) for b in states] for a in states]
    flips = [[(x != u ^ s ^ t) + (y != u ^ t) for x, y in pairs] for u, s, t in states]
    emission = 0.1 ** np.array(flips) * 0.9 ** (2 - np.array(flips))
    model = HMM(moves[0], moves, emission, states=states, symbols=pairs)
    received = [(1, 1), (1, 0), (1, 0), (0, 0), (1, 1)]
    lasts = [(0, 0, 0), (0, 0, 1)] if ends else [None]
    path, score = max((model.viterbi(received, end=end) for end in lasts), key=lambda r: r[1])
    assert "".join(str(state[0]) for state in path) == message
    assert score == approx(math.log(0.5**5 * 0.1**errors * 0.9 ** (10 - errors)))


def generated(seed, kind):
    """Our model, hmmlearn's, and some sequences."""
    random = np.random.default_rng(seed)
    size = int(random.integers(1, 30 if kind == "discrete" else 5))
    moves = random.random((size, size)) * (random.random((size, size)) < [1, 0.1][seed % 2])
    moves += 0.1 * np.roll(np.eye(size), 1, axis=1)
    moves /= moves.sum(axis=1, keepdims=True)
    if kind == "discrete":
        peer = CategoricalHMM(size, n_features=4, init_params="", n_iter=3, tol=-1)
        emission = peer.emissionprob_ = random.dirichlet(np.ones(4), size)
    else:
        peer = GaussianHMM(size, kind, init_params="", n_iter=3, tol=-1, covars_prior=0)
        roots = random.normal(size=(size, 2, 2))
        full = roots @ roots.transpose(0, 2, 1) + np.eye(2)
        peer.means_, peer.n_features = random.normal(0, 3, (size, 2)), 2
        peer.covars_ = spread = full if kind == "full" else full.diagonal(axis1=1, axis2=2)
        emission = Gaussian(peer.means_, spread)
    peer.startprob_, peer.transmat_ = random.dirichlet(np.ones(size)), moves
    model = HMM(peer.startprob_, moves, emission)
    return model, peer, [model.sample(n, seed=random)[1].reshape(n, -1) for n in (300, 200, 1)]


@pytest.mark.parametrize("kind", ["discrete", "diag", "full"])
@pytest.mark.parametrize("seed", range(8))
def test_generated_models_agree_with_hmmlearn(seed, kind, monkeypatch):
    monkeypatch.setattr("logic.limits.SLICE", 20_000)
    model, peer, sequences = generated(seed, kind)
    seen = sequences[0]
    likelihood, smoothed = peer.score_samples(seen)
    assert model.log_likelihood(seen) == approx(likelihood, abs=1e-8)
    assert_allclose(model.smooth(seen), smoothed, atol=1e-8)
    assert_allclose(model.filter(seen)[99], peer.predict_proba(seen[:100])[-1], atol=1e-8)
    score, path = peer.decode(seen)
    assert model.viterbi(seen)[1] == approx(score, abs=1e-8)
    assert kind == "discrete" or (model.viterbi(seen)[0] == path).all()
    peer.fit(np.concatenate(sequences), list(map(len, sequences)))
    fitted = [step for step, _ in zip(model.baum_welch(*sequences), range(4), strict=False)][3][0]
    assert_allclose(fitted.transition, peer.transmat_, atol=1e-8)
    assert_allclose(fitted.initial, peer.startprob_, atol=1e-8)
    assert fitted.log_likelihood(seen) == approx(peer.score(seen), abs=1e-8)


def test_the_viterbi_path_has_the_score_that_is_given():
    model, _, (seen, *_) = generated(2, "discrete")
    path, score = model.viterbi(seen)
    steps = [model.initial[path[0]], *model.transition[path[:-1], path[1:]]]
    assert score == approx(np.log([*steps, *model.emission[path, seen[:, 0]]]).sum())


def test_a_million_steps_do_not_underflow():
    model = HMM([0.5, 0.5], [[0.7, 0.3], [0.3, 0.7]], [[0.25, 0.75], [0.25, 0.75]])
    seen = np.zeros(1_000_000, int)
    assert model.log_likelihood(seen) == approx(1e6 * math.log(0.25), rel=1e-10)
    assert_allclose(model.smooth(seen), 0.5)
    assert model.viterbi(seen)[1] == approx(math.log(0.5 / 0.7) + 1e6 * math.log(0.25 * 0.7))


def test_a_state_whose_share_underflows_is_not_lost():
    model = HMM([0.5, 0.5], np.eye(2), [[1, 0], [0.01, 0.99]])
    seen = [0] * 2000 + [1]
    assert model.log_likelihood(seen) == approx(math.log(0.5 * 0.99) + 2000 * math.log(0.01))
    assert_allclose(model.smooth(seen)[:, 1], 1)
    far = HMM([1, 0], np.eye(2), Gaussian([0, 1000], [1, 1]))
    assert far.log_likelihood([1000]) == approx(-500_000 - math.log(2 * math.pi) / 2)


def test_a_missing_observation_only_moves_the_belief_on(umbrella):
    assert_allclose(umbrella.filter(["yes", None, None])[2], umbrella.predict(["yes"], 2))
    model = HMM([0.5, 0.5], umbrella.transition, Gaussian([0, 1], [1, 1]))
    assert_allclose(model.filter([0.2, None])[1], model.predict([0.2]))


def test_a_step_can_have_a_model_of_its_own():
    stay, swap = (HMM([1, 0], moves, np.full((2, 2), 0.5)) for moves in (np.eye(2), 1 - np.eye(2)))
    tracker = stay.tracker()
    assert [tracker.update(0, model)[0] for model in (swap, None, swap)] == [1, 1, 0]


@pytest.mark.parametrize(
    "method", ["filter", "smooth", "viterbi", "log_likelihood", "particle_filter"]
)
def test_impossible_observations_are_named(method):
    model = HMM([1, 0], np.eye(2), np.eye(2), symbols=["on", "off"])
    with pytest.raises(ImpossibleEvidence, match=r"observation 2 \(off\) .* after on, on"):
        getattr(model, method)(["on", "on", "off"])


def test_a_fit_converges_or_says_that_it_did_not(umbrella):
    _, seen = umbrella.sample(3000, seed=1)
    start = HMM.random(2, ["yes", "no"], seed=3)
    assert start.fit(seen).log_likelihood(seen) > umbrella.log_likelihood(seen) - 1
    with pytest.raises(NotConverged, match="after 2 iterations"):
        start.fit(seen, max_iterations=2)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (([1, 0], [[1, 0], [0.5, 0.4]], np.eye(2)), "transition row 1: .* sum to 0.9"),
        (([1, 0], np.eye(2), [[1.5, -0.5], [0, 1]]), "emission row 0: -0.5 is not"),
        (([np.nan, 1], np.eye(2), np.eye(2)), "initial distribution: nan"),
        (([1, 0], np.eye(2), np.eye(3)), "for 3 states, not 2"),
        (([1, 0], [[1, 0], [1]], np.eye(2)), "rows of one length"),
    ],
)
def test_bad_tables_are_refused_with_the_row(tables, message):
    with pytest.raises(ProbabilityError, match=message):
        HMM(*tables)


@pytest.mark.parametrize("seen", [[0, 2], np.array([0, -1]), np.array([0, 0.5]), [0, "x"]])
def test_an_unknown_symbol_is_refused_with_its_time(seen):
    with pytest.raises(ProbabilityError, match="observation 1: unknown symbol"):
        HMM([1, 0], np.eye(2), np.eye(2)).filter(seen)


def test_a_model_survives_facts_and_pickling(umbrella):
    bells = HMM([0.2, 0.8], umbrella.transition, Gaussian([[0, 1], [2, 3]], [[1, 2], [3, 4]]))
    for model, seen in (umbrella, SEEN), (bells, [[0, 1], [3, 3]]):
        kb = KnowledgeBase()
        kb.load(model.to_facts())
        for copy in HMM.from_facts(kb), pickle.loads(pickle.dumps(model)):
            assert copy.states == model.states
            assert_allclose(copy.smooth(seen), model.smooth(seen))


def test_a_time_limit_stops_a_long_run(umbrella):
    with pytest.raises(BudgetExceeded), time_limit(0):
        umbrella.filter(SEEN)
