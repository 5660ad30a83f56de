"""The bridge, against scikit-learn and scipy on ready arrays."""

import pickle
import random
from math import inf, nextafter

import numpy as np
import pytest
from scipy.optimize import linprog
from scipy.signal import lfilter
from sklearn import datasets, metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from logic import KnowledgeBase, PrologError, String, Term, learn
from logic.learn import DataError, Dataset, fit
from logic.learn.kinds import KINDS
from logic.probability import ProbabilisticProgram

IRIS = datasets.load_iris()
SPECIES = IRIS.target_names[IRIS.target].tolist()
DAYS = """day(sunny, 30, no). day(sunny, 27, no). day(cloudy, 28, yes). day(rain, 21, yes).
day(rain, 18, no). day(cloudy, 17, yes). day(sunny, 20, yes). day(rain, 23, yes)."""


@pytest.fixture
def iris(kb):
    kb.add_facts("iris", [(*row, name) for row, name in zip(IRIS.data, SPECIES, strict=True)])
    return Dataset.from_query(kb, "iris(A, B, C, D, S)", list("ABCD"), "S")


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "weighted"])
def test_each_kind_predicts_as_its_estimator_does_on_arrays(kb, iris, kind):
    from sklearn import clone

    target = "S" if KINDS[kind].classifier else "D"
    answer = kb.once(
        f"fit(K, [A,B,C]-{target}, iris(A,B,C,D,S), M), predict_all(M, Rows, P)",
        K=kind,
        Rows=IRIS.data[:, :3],
    )
    X, y = IRIS.data[:, :3].copy(), IRIS.target if target == "S" else IRIS.data[:, 3]
    peer = clone(answer["M"].estimator).fit(X, y)
    expected = peer.transform(X) if kind in ("pca", "ica") else peer.predict(X)
    if target == "S":
        assert answer["P"] == IRIS.target_names[expected].tolist()
    else:
        assert np.allclose(answer["P"], expected)


def test_any_estimator_becomes_a_predicate_that_survives_pickling(kb, iris):
    estimator = make_pipeline(StandardScaler(), LinearDiscriminantAnalysis())
    kb.once("fit(E, [A,B,C,D]-S, iris(A,B,C,D,S), M), define_model(M, first)", E=estimator)
    fit(estimator, iris).define(kb, "second")
    goal = "iris(A,B,C,D,_), first(A,B,C,D,S), second(A,B,C,D,S)"
    found = [answer["S"] for answer in pickle.loads(pickle.dumps(kb)).query(goal)]
    assert found == estimator.fit(IRIS.data, SPECIES).predict(IRIS.data).tolist()


@pytest.mark.parametrize("seed", range(12))
def test_reading_facts_from_the_store_gives_what_calling_them_does(kb, seed):
    r = random.Random(seed)
    odd = [String("a"), Term("f", 1), "c"][seed % 3]
    rows = [
        (
            r.choice("ab"),
            r.choice([1, -2.5, r.random()]),
            r.choice(["a", "b", odd]),
            r.randint(0, 2),
        )
        for _ in range(40)
    ]
    kb.add_facts("t", rows)
    kb.add_facts("listed", [(key, [x, c], y) for key, x, c, y in rows])
    kb.remove_facts("t", rows[:1])
    kb.remove_facts("listed", [(key, [x, c], y) for key, x, c, y in rows[:1]])
    kb.load(["", "t(_, 7, b, 1).", "t(a, 7, b, Y) :- member(Y, [0, 1])."][seed // 4])
    kb.program.collect_always = seed % 2
    for goal, features in [
        ("t(_, X, C, Y)", ["C", "X", "X"]),
        ("t(a, X, C, Y)", ["X"]),
        ("t(C, X, C, Y)", ["X", "C"]),
        ("listed(b, F, Y)", "F"),
    ]:
        answers = list(kb.query(goal))
        for text in (goal, f"true, {goal}"):
            data = Dataset.from_query(kb, text, features, "Y")
            read = [
                [
                    known[int(v)] if known else v
                    for v, known in zip(row, data.categories, strict=True)
                ]
                for row in data.codes
            ]
            assert read == [
                a["F"] if features == "F" else [a[n] for n in features] for a in answers
            ]
            assert data.y.tolist() == [answer["Y"] for answer in answers]


@pytest.mark.parametrize(
    ("facts", "message"),
    [
        ("s([1,2], a). s([1], b).", r"answer 2, s\(\[1\],b\): it has 1 features, where 2"),
        ("s([1,2], a). s([1,_], b).", r"answer 2, s\(\[1,_\w+\],b\): feature 2 is unbound"),
        ("s([1], a). s([2], _).", "answer 2, .*the target is unbound"),
        ("s([1], a). s([2|_], b).", "answer 2, .*the features are unbound"),
        ("s([1], a). s([?], b).", r"answer 2, .*feature 1 is \?, where a number"),
        ("s([1], a). s([1.0Inf], b).", "answer 2, .*not a finite number"),
        ("s([[1]], a).", "answer 1, .*neither a number nor a category"),
        ("s(1, a).", "answer 1, .*must be a list"),
        (":- dynamic s/2.", "no answers"),
    ],
)
def test_a_faulty_answer_is_named(kb, facts, message):
    kb.load(facts)
    with pytest.raises(PrologError, match=message):
        kb.once("fit(tree, F-T, s(F, T), _)")
    with pytest.raises(DataError, match=message):
        Dataset.from_query(kb, "s(F, T)", "F", "T")


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        (
            "predict(M, [snow, 3], _)",
            r"answer 1, \[snow,3\]: feature 1 is snow, which is not among",
        ),
        ("predict_all(M, [[rain], [rain, 3]], _)", r"answer 1, \[rain\]: it has 1 features"),
        ("predict(M, [3, 3], _)", "feature 1 is 3, where a category"),
        ("evaluate(M, [S,T]-no, member(S-T, [rain-1, fog-2]), _)", r"answer 2, \[fog,2\]-no"),
        ("predict(tree, [rain, 3], _)", "expected model"),
        ("fit(tre, [T]-P, day(_,T,P), _)", "unknown kind tre; the kinds are linear"),
        ("fit(tree, [T]-P, day(_,T,P), _, [maxdepth(2)])", "did you mean max_depth"),
        ("fit(tree(-1), [T]-P, day(_,T,P), _)", "max_depth"),
        ("fit(linear, [T]-P, day(_,T,P), _)", "needs the target to be a number"),
        ("fit(tree, [T], day(_,T,_), _)", "needs a target"),
        ("fit(tree, [N]-N, between(1, 500, N), _)", "amounts or classes"),
        ("fit(weighted(W), [W]-W, between(-1, 1, W), _)", "answer 1, .*weight is negative"),
        ("fit(knn(1), [T]-P, day(_,T,P), K), tree_clauses(K, p, _)", "only a decision tree"),
        ("class_metrics([a, b], [a], _)", "2 actual values and 1 predicted"),
        ("autoregression([1, two, 3], 1, _)", "item 2 of the series is two"),
        ("wiener_weights([1, 2, 0], _)", "not positive definite"),
    ],
)
def test_misuse_gets_a_message(kb, goal, message):
    kb.load(DAYS)
    with pytest.raises(PrologError, match=message):
        kb.once(f"fit(tree, [_S,_T]-_P, day(_S,_T,_P), M), {goal}")


def test_an_endless_goal_runs_out_of_memory_and_a_sandbox_does_not_fit():
    for kb, goal, message in (
        (KnowledgeBase(stack_limit=1 << 22), "between(1, inf, N)", "memory"),
        (KnowledgeBase(sandbox=True), "N = 1", "sandboxed"),
    ):
        with pytest.raises(PrologError, match=message):
            kb.once(f"use_module(library(learn)), fit(pca, [N], {goal}, _)")


@pytest.mark.parametrize("seed", range(8))
def test_a_trees_clauses_predict_what_it_does_even_at_its_thresholds(kb, seed):
    r = random.Random(seed)
    colours, scale = ["red", "It's", "-", "dynamic", Term("-", 1, "a")], 10.0 ** r.randint(-3, 9)
    draw = r.random if seed % 2 else lambda: r.choice("abc")
    rows = [(r.uniform(-1, 1) * scale, r.choice(colours), r.randint(0, 9)) for _ in range(40)]
    kb.add_facts("s", [(*row, draw()) for row in rows])
    model = fit("tree", Dataset.from_query(kb, "s(X, C, N, Y)", ["X", "C", "N"], "Y"))
    kb.load(model.rules("loaded"))
    kb.once("assert_tree(M, asserted)", M=model)
    tree = model.estimator.tree_
    for edge in tree.threshold[tree.feature == 0].tolist():
        middle = learn.trees.boundary(edge)
        near = (edge, nextafter(edge, inf), middle, nextafter(middle, inf))
        rows += [(x, colour, n) for x in near for colour in colours for n in (0, 4.5, 9)]
    expected = model.predict_all(rows)
    for name in ("loaded", "asserted"):
        goal = f"findall(Y, ( member([X,C,N], Rows), {name}(X,C,N,Y) ), L)"
        assert kb.once(goal, Rows=list(map(list, rows)))["L"] == expected


def test_naive_bayes_counts_categories_and_fits_gaussians_to_numbers(kb):
    kb.load(DAYS)
    model = fit("naive_bayes", Dataset.from_query(kb, "day(S, T, P)", ["S", "T"], "P"))

    def joint(prior, sunny, heats):
        mean, variance = np.mean(heats), np.var(heats)
        return prior * sunny * np.exp(-((25 - mean) ** 2) / 2 / variance) / np.sqrt(variance)

    yes, no = joint(5 / 8, 2 / 8, [28, 21, 17, 20, 23]), joint(3 / 8, 3 / 6, [30, 27, 18])
    assert model.probabilities(["sunny", 25])["yes"] == pytest.approx(yes / (yes + no))


def test_probabilities_serve_as_facts_whose_classes_exclude_each_other(kb, iris):
    model, rows = fit("logistic", iris), {"a": [6, 3, 4.8, 1.7], "b": [5, 3, 2.5, 0.8]}
    first, second = model.probabilities_all(rows.values())
    expected = pytest.approx(sum(first[name] * second[name] for name in first))
    same = "same :- kind(a, K), kind(b, K)."
    program = ProbabilisticProgram(model.probabilistic_facts("kind", rows) + same)
    assert program.probability("same") == expected
    kb.load(f":- use_module(library(probability)).\n{same}")
    kb.add_facts("seen", rows.items())
    goal = "assert_probabilistic(M, F-K, seen(Id, F), kind(Id, K)), prob(same, P)"
    assert kb.once(goal, M=model)["P"] == expected


def test_metrics_and_cross_validation(kb, iris):
    model = fit("knn", iris, n_neighbors=25)
    predicted, found = model.predict_all(iris), learn.evaluate(model, iris)
    assert found["confusion_matrix"] == metrics.confusion_matrix(SPECIES, predicted).tolist()
    assert found["f1"] == pytest.approx(metrics.f1_score(SPECIES, predicted, average="macro"))
    area = metrics.roc_auc_score(IRIS.target == 1, model.estimator.predict_proba(IRIS.data)[:, 1])
    assert learn.evaluate(model, iris, "versicolor")["roc_area"] == pytest.approx(area)
    scores = kb.once("cross_validate(tree(3), [A,B,C,D]-S, iris(A,B,C,D,S), 3, L)")["L"]
    assert scores == learn.cross_validate("tree", iris, 3, max_depth=3)
    assert 0.9 < np.mean(scores) < 1


def test_fits_do_not_depend_on_units(kb):
    goal = "between(2000, 2020, X), Y is (X - 2010) ** 3"
    cubic = fit("polynomial", Dataset.from_query(kb, goal, ["X"], "Y"), degree=3)
    assert cubic.predict([2030]) == pytest.approx(8000)
    goal = "between(1, 30, N), A is N * 1.0e6, B is (N mod 3) / 1000, Y is 5 + A / 1.0e6 + 1000 * B"
    line = fit("linear", Dataset.from_query(kb, goal, ["A", "B"], "Y"))
    assert line.coefficients == pytest.approx([5, 1e-6, 1000])


def test_a_minimax_fit_is_that_of_the_whole_linear_program():
    g = np.random.default_rng(1)
    x = g.normal(size=(2000, 2))
    y = x @ [1, 2] + g.normal(size=2000)
    design, ones = np.c_[np.ones(2000), x], np.ones((2000, 1))
    rows = np.block([[design, -ones], [-design, -ones]])
    whole = linprog([0, 0, 0, 1], rows, np.r_[y, -y], bounds=(None, None)).x
    coefficients, error = learn.minimax_fit(x, y)
    assert [*coefficients, error] == pytest.approx(whole)


@pytest.mark.parametrize("method", [learn.autoregression, learn.wiener])
def test_a_predictor_recovers_the_process(method):
    series = 10 + lfilter([1], [1, -0.6, 0.3], np.random.default_rng(1).normal(size=50_000))
    found = method(series, 2)
    assert [found.constant / 10, *found.weights] == pytest.approx([0.7, 0.6, -0.3], abs=0.02)
    assert found.forecast([0, 10, 11], 2) == pytest.approx([10.6, 10.06], abs=0.03)
