"""Worked problems O3 to O10, through library(learn)."""

import numpy as np
import pytest

POINTS = "p(0.98, 0.21, 1). p(2.09, 1.42, 2). p(2.83, 2.12, 3). p(3.84, 4.15, 4)."
CLASSES = """c(1,1,0). c(2,1,0). c(1,3,0). c(3,2,0). c(4,5,1). c(5,3,1). c(6,5,1). c(5,6,1)."""


@pytest.fixture
def check(kb):
    def check(goal, **expected):
        answer = kb.once(goal)
        for name, value in expected.items():
            assert np.array(answer[name]) == pytest.approx(np.array(value), rel=1e-5)

    kb.load(POINTS + "\n" + CLASSES)
    return check


def test_o3_the_exact_fit_predicts_worst(check):
    check(
        """fit(linear, [X]-Y, p(X,Y,_), M), model_property(M, coefficients(C)),
        evaluate(M, [X]-Y, p(X,Y,_), E), memberchk(r2(R), E)""",
        C=[-1.30024, 1.34507],
        R=0.966272,
    )
    for degree, value in enumerate([5.42510, 6.82399, 9.76858], 1):
        check(f"fit(polynomial({degree}), [X]-Y, p(X,Y,_), M), predict(M, [5.0], P)", P=value)


def test_o4_other_lines(check):
    line = "model_property(M, coefficients(C))"
    check(
        f"fit(minimax, [X]-Y, p(X,Y,_), M), {line}, model_property(M, max_error(E))",
        C=[-1.45937, 1.37762],
        E=0.319301,
    )
    check(f"fit(weighted(W), [X]-Y, p(X,Y,W), M), {line}", C=[-1.61734, 1.45410])
    ridge = "fit(ridge(1), [1,X]-Y, p(X,Y,_), M, [fit_intercept(false)])"
    check(f"{ridge}, {line}", C=[-0.292951, 0.961474])


def test_o5_five_day_prices(check):
    prices = "Ps = [23.35, 24.42, 25.31, 24.96, 24.37]"
    check(
        f"""{prices}, fit(linear, [D]-P, nth1(D,Ps,P), M), model_property(M, coefficients(C)),
        evaluate(M, [D]-P, nth1(D,Ps,P), E), memberchk(r2(R), E), predict(M, [6], Line),
        fit(polynomial(2), [D]-P, nth1(D,Ps,P), Q), predict(Q, [6], Curve),
        autoregression(Ps, 1, A), forecast(A, Ps, 1, [Next])""",
        C=[23.708, 0.258],
        R=0.300939,
        Line=25.256,
        Curve=22.976,
        Next=24.7440,
    )


def test_o6_wiener_predictor(check):
    check("wiener_weights([1.25, 0.5, 0], W)", W=[0.476190, -0.190476])


def test_o7_two_classes(check):
    data, line = "[X,Y]-K, c(X,Y,K), M", "model_property(M, coefficients(C))"
    check(f"fit(svm(linear), {data}, [c(1.0e6), tol(1.0e-9)]), {line}", C=[-4.2, 0.8, 0.4])
    check(f"fit(logistic, {data}, [tol(1.0e-9)]), {line}", C=[-5.52042, 0.926069, 0.747619])
    check(f"fit(knn(1), {data}), predict(M, [4.5, 1.8], P)", P=1)
    check(f"fit(knn(3), {data}), predict(M, [4.5, 1.8], P)", P=0)
    check(
        """fit(kmeans(2), [X,Y], c(X,Y,_), M, [init([[1,1], [2,1]])]),
        model_property(M, cluster_centers(C)), model_property(M, inertia(E))""",
        C=[[1.75, 1.75], [5, 4.75]],
        E=12.25,
    )
    variances = "model_property(M, explained_variance(V))"
    check(f"fit(pca, [X,Y], c(X,Y,_), M), {variances}", V=[6.41977, 0.919512])


def test_o8_one_em_step(check):
    check(
        """fit(gaussian_mixture(2), [X], member(X, [0,1,2,4,5]), M,
            [ weights_init([0.5, 0.5]), means_init([[1], [4]]), precisions_init([1, 1]),
              covariance_type(spherical), max_iter(1), reg_covar(0) ]),
        maplist(model_property(M), [weights(W), means(C), covariances(V)])""",
        W=[0.563515, 0.436485],
        C=[[0.947934], [4.27466]],
        V=[0.680412, 0.766229],
    )


def test_o9_tree_split(check):
    cases = "member(F-K-N, [a-no-2, b-yes-4, c-yes-2, c-no-4]), between(1, N, _)"
    check(f"split_gain(entropy, [F]-K, ({cases}), [G])", G=0.540852)
    check(f"split_gain(gini, [F]-K, ({cases}), [G])", G=0.277778)


def test_o10_metrics(check):
    check(
        """Actual = [p,p,p,p,p,n,n,n,n,n], Scores = [0.95,0.85,0.7,0.6,0.3,0.8,0.55,0.4,0.2,0.1],
        findall(K, ( member(S, Scores), ( S > 0.5 -> K = p ; K = n ) ), Predicted),
        confusion_matrix(Actual, Predicted, [n,p], Rows), roc_curve(Actual, Scores, p, _, Area),
        class_metrics(Actual, Predicted, E),
        subset([precision(P), recall(R), specificity(Sp), accuracy(A), f1(F)], E)""",
        Rows=[[3, 2], [1, 4]],
        P=0.666667,
        R=0.8,
        Sp=0.6,
        A=0.7,
        F=0.727273,
        Area=0.8,
    )
