"""Fitting on 100,000 answers against the same fit on a ready array. The aim is 0.67x or more."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import clone

from bench.measure import Row, race
from logic import KnowledgeBase

SIZE, FEATURES = 100_000, "A,B,C,D,E,F,G,H"
FACTS, RULE = f"sample({FEATURES},Amount,Class)", f"derived({FEATURES},Amount,Class)"
JOBS = [
    *((kind, "Amount", FACTS) for kind in ("ridge", "linear")),
    *((kind, "Class", FACTS) for kind in ("naive_bayes", "logistic", "knn", "tree(4)")),
    ("kmeans(4)", "Amount", FACTS),
    ("linear", "Amount", RULE),
    *((kind, "Class", RULE) for kind in ("logistic", "knn", "tree(4)")),
]


def rows() -> Iterator[Row]:
    g = np.random.default_rng(1)
    X = g.normal(size=(SIZE, 8))
    amounts = X[:, 0] + X[:, 1] * X[:, 2] + g.normal(size=SIZE)
    targets = {"Amount": amounts, "Class": (amounts > 0).astype(int)}
    kb = KnowledgeBase()
    kb.load(f":- use_module(library(learn)).\n{RULE} :- {FACTS}, A < 100.")
    names = np.where(amounts > 0, "yes", "no").tolist()
    kb.add_facts("sample", zip(*X.T.tolist(), amounts.tolist(), names, strict=True))

    def ours(goal: str) -> Any:
        return kb.once(goal)["Model"].estimator

    def checksum(fit: Any, *arguments: Any) -> Any:
        return fit(*arguments).predict(X[:5]).round(6).tolist()

    for kind, target, source in JOBS:
        goal = f"fit({kind}, [{FEATURES}]-{target}, {source}, Model)"
        yield race(
            f"{kind}, from {'facts' if source == FACTS else 'a rule'}",
            "scikit-learn",
            partial(checksum, ours, goal),
            partial(checksum, clone(ours(goal)).fit, X, targets[target]),
        )
