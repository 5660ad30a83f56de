import math
import pickle
from itertools import combinations, product

import numpy as np
import pandas as pd
import pyagrum
import pytest
from numpy.testing import assert_allclose
from pytest import approx  # noqa: PT013

from logic import KnowledgeBase, NotConverged, TooLarge, memory_limit
from logic.probability import BayesNet, ImpossibleEvidence, Joint, ProbabilityError
from logic.probability.network import EXACT, METHODS

T, F = "true", "false"
WEIGHTS = [0.1, 0.05, 0.2, 0.07, 0.03, 0.05, 0.1, 0.3]


def loaded(text):
    kb = KnowledgeBase()
    kb.load(text)
    return kb


@pytest.fixture
def burglary():
    kb = KnowledgeBase()
    kb.consult("kb/burglary.pl")
    return BayesNet.from_facts(kb)


def test_b1_joint_table():
    states = dict.fromkeys("PQR", (True, False))
    with pytest.raises(ProbabilityError, match=r"sum to 0\.9"):
        Joint(states, WEIGHTS)
    table = Joint(states, WEIGHTS, normalize=True)
    chances = [table.probability({name: True}) for name in "PQR"]
    assert chances == approx([0.466667, 0.255556, 0.477778], abs=1e-6)
    assert table.posterior("P", {"Q": True})[True] == approx(0.652174, abs=1e-6)
    given = table.condition({"Q": True, "R": True}).marginal("P")
    assert given.table[0] == approx(0.769231, abs=1e-6)
    assert not table.independent("P", "Q")
    assert_allclose(Joint.from_facts(loaded(table.to_facts())).table, table.table)
    assert_allclose(table.marginal("R", "P").table, table.table.sum(axis=1).T)


@pytest.mark.parametrize("method", EXACT)
def test_b2_burglary(burglary, method):
    def burgled(*seen):
        return burglary.posteriors(dict.fromkeys(seen, True), method)["burglary"][T]

    assert (burglary.parameter_count, burglary.joint().table.size - 1) == (10, 31)
    found = [burgled("john", "mary"), burgled("alarm"), burgled("alarm", "earthquake")]
    assert found == approx([0.284172, 0.373551, 0.00326842], rel=2e-6)
    assert burglary.posterior("alarm", method=method)[T] == approx(0.00251644, abs=1e-8)
    world = {"john": T, "mary": T, "alarm": T, "burglary": F, "earthquake": F}
    assert burglary.probability(world) == approx(0.000628111, abs=1e-9)


def test_b3_cavity():
    net = BayesNet({"C": 0.2, "T": [0.6, 0.1], "K": {T: 0.9, F: 0.2}}, {"T": "C", "K": "C"})
    questions = ["CT", "CTK", "K", "KT", "KTC", "KC"]
    for model in net, net.joint():
        found = [model.probability({q[0]: T}, dict.fromkeys(q[1:], T)) for q in questions]
        assert found == approx([0.6, 0.870968, 0.34, 0.62, 0.9, 0.9], abs=1e-6)
    assert net.joint().independent("T", "K", "C")
    assert not net.joint().independent("T", "K")


@pytest.mark.parametrize(
    ("parents", "separated_by"),
    [
        ({"B": ["A"], "C": ["B"]}, [False, True, False]),
        ({"A": ["B"], "C": ["B"]}, [False, True, False]),
        ({"B": ["A", "C"], "F": ["B"]}, [True, False, False]),
    ],
)
def test_b4_d_separation(parents, separated_by):
    net = BayesNet({v: np.full(2 ** len(parents.get(v, [])), 0.5) for v in "ABCF"}, parents)
    assert [net.d_separated("A", "C", given) for given in ([], "B", "F")] == separated_by


def test_b5_noisy_digit():
    kb = KnowledgeBase()
    kb.consult("kb/digits.pl")
    net = BayesNet.from_facts(kb)
    seen = {f"pixel({n})": bit for n, bit in enumerate("111001111001110", 1)}
    assert net.classify("digit", seen) == 3
    assert net.posterior("digit", seen)[3] == approx(0.974454, abs=1e-6)


def generated(seed, count):
    """A net, a third of whose entries are 0 for an odd seed, and evidence that is possible."""
    random = np.random.default_rng(seed)
    names = [f"v{n}" for n in random.permutation(count)]
    states = {name: [f"s{n}" for n in range(random.integers(2, 4))] for name in names}
    parents = {
        v: random.permutation(names[:n])[: random.integers(4)].tolist() for n, v in enumerate(names)
    }
    tables = {}
    for name in sorted(names):
        table = random.random([len(states[v]) for v in (*parents[name], name)])
        table *= (table > seed % 2 / 3) | (table == table.max(axis=-1, keepdims=True))
        tables[name] = table / table.sum(axis=-1, keepdims=True)
    net = BayesNet(tables, parents, states)
    return net, {v: s for v, s in net.sample(1, seed=seed)[0].items() if random.random() < 0.25}


def as_pyagrum(net):
    peer = pyagrum.BayesNet()
    for name, states in net.states.items():
        peer.add(pyagrum.LabelizedVariable(name, name, list(states)))
    for name, parents in net.parents.items():
        for parent in reversed(parents):
            peer.addArc(parent, name)
        peer.cpt(name).fillWith(net.tables[name].ravel().tolist())
    return peer


@pytest.mark.parametrize("in_logs", [False, True])
@pytest.mark.parametrize("seed", range(16))
def test_generated_nets_agree_with_pyagrum(seed, in_logs, monkeypatch):
    if in_logs:
        monkeypatch.setattr("logic.probability.junction.SAFE", 2)
    net, evidence = generated(seed, 2 + 2 * seed)
    peer = pyagrum.LazyPropagation(graph := as_pyagrum(net))
    peer.setEvidence(evidence)
    for method in EXACT if seed < 5 else EXACT[:2]:
        for name, shares in net.posteriors(evidence, method).items():
            assert_allclose(list(shares.values()), peer.posterior(name).tolist(), atol=1e-10)
    assert net.probability(evidence) == approx(peer.evidenceProbability(), rel=1e-10)
    for name in net.variables:
        blanket = {graph.variable(n).name() for n in pyagrum.MarkovBlanket(graph, name).nodes()}
        assert set(net.markov_blanket(name)) == blanket - {name}
    for a, b in combinations([v for v in net.variables[:8] if v not in evidence], 2):
        assert net.d_separated(a, b, list(evidence)) == graph.isIndependent(a, b, list(evidence))


@pytest.mark.parametrize("seed", range(10))
def test_explanations_and_joint_posteriors_are_those_of_brute_force(seed):
    net, evidence = generated(seed, 6)
    worlds = {}
    for states in product(*net.states.values()):
        at = {v: net.states[v].index(s) for v, s in zip(net.variables, states, strict=True)}
        worlds[states] = math.prod(
            net.tables[v][tuple(at[u] for u in (*net.parents[v], v))] for v in at
        )
    table = Joint(net.states, worlds)
    best, chance = net.most_probable(evidence)
    assert chance == approx(table.most_probable(evidence)[1])
    assert table.probability(best, evidence) == approx(chance)
    for method in EXACT:
        assert net.posterior(["v4", "v1"], evidence, method) == approx(
            table.posterior(["v4", "v1"], evidence)
        )


@pytest.mark.parametrize("method", ["prior", "rejection", "likelihood_weighting", "gibbs"])
@pytest.mark.parametrize("seed", [2, 3, 5])
def test_samplers_approach_the_exact_answer_and_repeat_with_a_seed(seed, method):
    net, evidence = generated(seed, 7)
    evidence = {} if method == "prior" else evidence
    estimate = net.posteriors(evidence, method, samples=60_000, seed=1)
    for name, shares in net.posteriors(evidence).items():
        assert estimate[name] == approx(shares, abs=0.04)
    assert estimate == net.posteriors(evidence, method, samples=60_000, seed=1)


def test_gibbs_is_not_trapped_by_a_deterministic_table():
    net = BayesNet({"a": 0.3, "copy": [1, 0], "seen": [0.9, 0.2]}, {"copy": "a", "seen": "copy"})
    assert net.posterior("a", {"seen": T}, "gibbs", seed=1)[T] == approx(27 / 41, abs=0.03)


def test_thousands_of_observations_do_not_underflow():
    tables = {"cause": 0.5} | {n: [0.01, 0.9] if n < 1500 else [0.9, 0.01] for n in range(3001)}
    net = BayesNet(tables, dict.fromkeys(range(3001), "cause"))
    evidence = dict.fromkeys(range(3001), T)
    assert net.posteriors(evidence)["cause"][T] == approx(90 / 91)
    assert net.log_probability(evidence) == approx(1500 * math.log(0.009) + math.log(0.455))
    assert net.most_probable(evidence) == ({"cause": T}, approx(90 / 91))


@pytest.mark.parametrize("method", [m for m in METHODS.items if m != "prior"])
def test_impossible_evidence_names_the_observations_to_blame(method):
    net = BayesNet({"a": 0.5, "other": 0.5, "copy": [1, 0]}, {"copy": "a"})
    with pytest.raises(ImpossibleEvidence, match=": a=true, copy=false has probability 0"):
        net.posteriors({"a": T, "other": T, "copy": F}, method)


def test_too_few_samples_are_no_result():
    with pytest.raises(NotConverged, match="no sample fits the evidence a=true"):
        BayesNet({"a": 1e-9}).posteriors({"a": T}, "rejection", seed=1)


def test_a_net_too_wide_is_refused_but_its_small_questions_are_answered():
    parents = {pair: list(pair) for pair in combinations(range(34), 2)}
    net = BayesNet(
        dict.fromkeys(range(34), 0.5) | dict.fromkeys(parents, (0.9, 0.1, 0.1, 0.1)), parents
    )
    assert net.posteriors()[0, 1][T] == approx(0.3)
    with pytest.raises(TooLarge, match=r"exact inference needs at least .* the limit is 2,048 MB"):
        net.posteriors(dict.fromkeys(parents, T))
    with pytest.raises(TooLarge, match="enumeration"):
        net.posteriors(method="enumeration")
    with pytest.raises(TooLarge), memory_limit(50):
        net.posterior((0, 1))


def test_tables_are_fitted_from_rows_columns_frames_and_files(tmp_path):
    net, _ = generated(2, 4)
    rows = net.sample(20_000, seed=1)
    frame = pd.DataFrame(rows)
    frame.to_csv(tmp_path / "data.csv", index=False)
    fits = [
        BayesNet.fit(data, net.parents, states=net.states)
        for data in (rows, frame, frame.to_dict("list"), tmp_path / "data.csv")
    ]
    for fit in fits:
        assert_allclose(fit.joint().table, net.joint().table, atol=0.01)
        assert_allclose(fit.joint().table, fits[0].joint().table)


def test_naive_bayes_smooths_its_counts_and_skips_gaps():
    data = {"word": ["buy", "buy", "hi", None], "kind": ["spam", "spam", "ham", "ham"]}
    net = BayesNet.naive_bayes(data, "kind")
    assert net.posterior("kind", {"word": "buy"})["spam"] == approx((3 / 4) / (3 / 4 + 1 / 3))
    with pytest.raises(ProbabilityError, match="row 3 of the data: unknown state hi of word"):
        BayesNet.naive_bayes(data, "kind", states={"word": ["buy"]})


def test_a_net_survives_facts_bif_and_pickling(tmp_path):
    net, evidence = generated(4, 9)
    net.posteriors()
    net.write(tmp_path / "net.bif")
    copies = BayesNet.read(tmp_path / "net.bif"), BayesNet.from_facts(loaded(net.to_facts()))
    for copy in (*copies, pickle.loads(pickle.dumps(net))):
        assert (copy.states, copy.parents) == (net.states, net.parents)
        assert_allclose(copy.joint(None, evidence).table, net.joint(None, evidence).table)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ({"a": 0.5, "b": [[0.5, 0.5], [0.5, 0.4]]}, {"b": "a"}),
            "of b, row a=false: .* sum to 0.9",
        ),
        (({"a": [np.nan, 1]},), "table of a: nan is not"),
        (({"a": 1.5},), "table of a: -0.5 is not"),
        (({"a": [1, 0], "b": [1, 0]}, {"a": "b", "b": "a"}), "cycle: a -> b -> a"),
        (({"a": 0.5, "b": {T: 0.5}}, {"b": "a"}), "row a=false is missing"),
        (({"a": 0.5, "b": {"yes": 0.5}}, {"b": "a"}), "unknown state yes of a"),
        (({"a": 0.5}, {"a": "c"}), "unknown variable c"),
        (({"a": [0.2, 0.3, 0.5]},), r"shape \(3,\), not \(2,\)"),
    ],
)
def test_bad_tables_are_refused_with_the_row(arguments, message):
    with pytest.raises(ProbabilityError, match=message):
        BayesNet(*arguments)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (
            "cpt(b, [a=false], [true-0.5, false-0.4])",
            "3: the table of b, row a=false: .* sum to 0.9",
        ),
        ("cpt(b, [a=false], -0.1)", "3: .* -0.1 is not a probability"),
        ("cpt(b, [a=false], nan)", "3: .* nan is not a probability"),
        ("cpt(b, [a=false], high)", "3: .* high is not a number"),
        ("cpt(b, [a=no], 0.1)", "3: unknown state no of a; the states are true, false"),
        ("cpt(b, [a=true], 0.1)", "3: the table of b, row a=true: it is given twice"),
        ("cpt(b, [], 0.1)", r"3: the first row of b has the parents \[a\]"),
        ("cpt(b, a, 0.1)", "3: expected a list of Parent=State"),
        ("cpt(c, [], 0.1)", "2: the table of b, row a=false is missing"),
        (
            "cpt(b, [a=false], 1). cpt(c, [c=S], 1) :- member(S, [true, false])",
            "3: .* cycle: c -> c",
        ),
    ],
)
def test_bad_facts_are_refused_with_the_line(row, message):
    with pytest.raises(ProbabilityError, match=f"<text>:{message}"):
        BayesNet.from_facts(loaded(f"cpt(a, [], 0.5).\ncpt(b, [a=true], 0.5).\n{row}."))


def test_the_diagram_shows_arcs_evidence_and_posteriors(burglary):
    diagram = burglary.diagram({"john": T}, burglary.posteriors({"john": T}))
    assert ("alarm", "john", {}) in diagram.edges
    assert diagram.nodes["john"]["label"] == "john = true"
    assert "true  0.0163" in diagram.nodes["burglary"]["label"]
