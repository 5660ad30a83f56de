"""Bayes nets, probabilistic logic, HMMs and time warping, each against its fastest peer.

The nets are generated. To add published ones, set BIF_FOLDER to a folder of .bif files.
"""

import os
import random
import tempfile
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path

import numpy as np
import problog
import pyagrum
from dtaidistance import dtw as peer_dtw
from hmmlearn.hmm import CategoricalHMM, GaussianHMM
from problog.program import PrologString

from bench.measure import RUNS, Row, race
from logic.probability import HMM, BayesNet, Gaussian, ProbabilisticProgram, dtw

PATH = "path(X,Y) :- edge(X,Y). path(X,Y) :- edge(X,Z), path(Z,Y)."


def marginals(path: Path) -> Iterator[Row]:
    """Three leaves are observed. Both sides plan their junction tree afresh in each run."""
    try:
        peer = pyagrum.loadBN(str(path))
    except pyagrum.GumException:
        return
    nets = [BayesNet.read(path) for _ in range(RUNS)]
    states, inner = nets[0].states, {p for parents in nets[0].parents.values() for p in parents}
    evidence = {name: states[name][0] for name in sorted(states.keys() - inner)[:3]}
    others = [name for name in states if name not in evidence]

    def ours() -> float:
        found = nets.pop().posteriors(evidence)
        return round(sum(found[name][states[name][0]] for name in others), 3)

    def theirs() -> float:
        engine = pyagrum.LazyPropagation(peer)
        engine.setEvidence(evidence)
        engine.makeInference()
        return round(sum(engine.posterior(name)[0] for name in others), 3)

    yield race(f"all marginals of {path.stem}", "pyAgrum", ours, theirs)


def networks() -> Iterator[Row]:
    pyagrum.setNumberOfThreads(1)
    pyagrum.initRandom(1)
    with tempfile.TemporaryDirectory() as folder:
        for size in 30, 120:
            path = Path(folder, f"a random net of {size}.bif")
            pyagrum.saveBN(pyagrum.randomBN(n=size, ratio_arc=1.4, domain_size=3), str(path))
            yield from marginals(path)
    if published := os.environ.get("BIF_FOLDER"):
        for path in sorted(Path(published).glob("*.bif")):
            yield from marginals(path)


def program(job: str, text: str) -> Row:
    def theirs() -> float:
        found = problog.get_evaluatable("sdd").create_from(PrologString(text)).evaluate()
        return round(sum(found.values()), 7)

    return race(
        job,
        "ProbLog",
        lambda: round(sum(ProbabilisticProgram(text).probabilities().values()), 7),
        theirs,
    )


def grid(size: int) -> str:
    edges = [(n, n + 1) for n in range(size**2) if (n + 1) % size]
    edges += [(n, n + size) for n in range(size**2 - size)]
    facts = "".join(f"0.6::edge({a},{b}).\n" for a, b in sorted(edges))
    return f"{facts}{PATH} query(path(0,{size**2 - 1}))."


def smokers(size: int) -> str:
    pairs = random.Random(1).sample(
        [(a, b) for a, b in product(range(size), repeat=2) if a < b], size + 3
    )
    return (
        "".join(f"friend({a},{b}). friend({b},{a}). " for a, b in pairs)
        + f"""
        0.3::stress(X) :- between(0,{size - 1},X). 0.2::sways(X,Y) :- friend(X,Y).
        smokes(X) :- stress(X). smokes(X) :- sways(Y,X), smokes(Y).
        evidence(smokes(0)). query(smokes(_))."""
    )


def weather(days: int) -> str:
    return f"""0.5::w(sun,0); 0.5::w(rain,0).
        0.6::w(sun,T); 0.4::w(rain,T) :- T > 0, S is T-1, w(sun,S).
        0.2::w(sun,T); 0.8::w(rain,T) :- T > 0, S is T-1, w(rain,S).
        0.9::wet(T) :- w(rain,T). 0.1::wet(T) :- w(sun,T).
        evidence(wet(T)) :- between(1,{days},T). query(w(sun,0))."""


def programs() -> Iterator[Row]:
    for size in range(4, 8):
        yield program(f"path probability on a {size} x {size} grid", grid(size))
    yield program("8 smokers, with cyclic rules", smokers(8))
    yield program("12 days of weather, with evidence", weather(12))


def decoding(job: str, model: HMM, peer: CategoricalHMM, seen: np.ndarray) -> Iterator[Row]:
    peer.startprob_, peer.transmat_, column = model.initial, model.transition, seen[:, None]
    yield race(
        f"Viterbi, {job}",
        "hmmlearn",
        lambda: round(model.viterbi(seen)[1], 3),
        lambda: round(peer.decode(column)[0], 3),
    )
    yield race(
        f"forward-backward, {job}",
        "hmmlearn",
        lambda: round(model.smooth(seen)[:, 0].sum(), 3),
        lambda: round(peer.score_samples(column)[1][:, 0].sum(), 3),
    )


def fitting(size: int, length: int, rounds: int = 5) -> Row:
    start, seen = HMM.random(size, 6, seed=1), HMM.random(size, 6, seed=2).sample(length, seed=1)[1]

    def theirs() -> float:
        peer = CategoricalHMM(size, n_iter=rounds, tol=-1, init_params="", implementation="scaling")
        peer.startprob_, peer.transmat_ = start.initial, start.transition
        peer.emissionprob_ = start.emission
        return round(peer.fit(seen[:, None]).monitor_.history[-1], 3)

    return race(
        f"Baum-Welch, {size} states, {length:,} steps, {rounds} rounds",
        "hmmlearn",
        lambda: round(next(islice(start.baum_welch(seen), rounds - 1, None))[1], 3),
        theirs,
    )


def sequences() -> Iterator[Row]:
    for size, symbols, length in (50, 20, 100_000), (3, 4, 1_000_000):
        draw = np.random.default_rng(1)
        moves, shows = draw.random((size, size)), draw.random((size, symbols))
        seen = draw.integers(0, symbols, length)
        tables = (table / table.sum(axis=1, keepdims=True) for table in (moves, shows))
        model = HMM(np.full(size, 1 / size), *tables)
        peer = CategoricalHMM(size, n_features=symbols, implementation="scaling")
        peer.emissionprob_ = model.emission
        yield from decoding(f"{size} states, {length:,} steps", model, peer, seen)
    model = HMM(np.full(8, 1 / 8), draw.dirichlet(np.ones(8), 8), Gaussian(range(8), np.ones(8)))
    peer = GaussianHMM(8, implementation="scaling")
    peer.means_, peer.covars_ = np.arange(8.0)[:, None], np.ones((8, 1))
    yield from decoding(
        "8 Gaussian states, 200,000 steps", model, peer, model.sample(200_000, seed=1)[1]
    )
    yield fitting(10, 50_000)


def warping() -> Iterator[Row]:
    draw = np.random.default_rng(1)
    a, b = (draw.standard_normal(5000).cumsum() for _ in range(2))

    def costs(job: str, a: np.ndarray, b: np.ndarray, band: int | None, times: int = 1) -> Row:
        window = None if band is None else band + 1
        return race(
            job,
            "dtaidistance",
            lambda: round(sum(dtw(a, b, band).cost ** 0.5 for _ in range(times)), 5),
            lambda: round(
                sum(peer_dtw.distance_fast(a, b, window=window) for _ in range(times)), 5
            ),
        )

    yield costs("warping cost, 5,000 points", a, b, None)
    yield race(
        "warping path, 5,000 points",
        "dtaidistance",
        lambda: len(dtw(a, b).path),
        lambda: len(peer_dtw.warping_path_fast(a, b)),
    )
    yield costs("warping cost, 5,000 points, band 100", a, b, 100)
    yield costs("warping cost, 100 points, 1,000 times", a[:100], b[:100], None, 1000)


def rows() -> Iterator[Row]:
    for part in networks, programs, sequences, warping:
        yield from part()
