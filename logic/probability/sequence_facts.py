"""Markov chains and hidden Markov models from their facts."""

from typing import Any

import numpy as np
from scipy import sparse

from logic.probability.checks import ROUNDING, Floats, Names
from logic.probability.emissions import Gaussian
from logic.probability.errors import ProbabilityError
from logic.probability.facts import Facts, to_name, to_term
from logic.syntax.terms import Term, Var


def _number(facts: Facts, names: Names, term: Any, fact: Term) -> int:
    try:
        return names.number(to_name(term))
    except ProbabilityError as fault:
        raise facts.fault(fact, fault) from None


def _matrix(facts: Facts, name: str, rows: list[list[Any]], sources: Names, targets: Names) -> Any:
    """The stochastic matrix of facts `name(Source, Target, P)`. Repeated pairs add up."""
    places, chances = [], []
    for row in rows:
        fact = Term(name, *row)
        places.append(
            (_number(facts, sources, row[0], fact), _number(facts, targets, row[1], fact))
        )
        chances.append(facts.probability(row[2], fact))
    matrix = sparse.csr_array((chances, np.array(places).T), shape=(len(sources), len(targets)))
    sums = matrix.sum(axis=1)
    for wrong in np.flatnonzero(np.abs(sums - 1) > ROUNDING)[:1]:
        state = sources.items[wrong]
        cause = f"the {name}s of {state} sum to {sums[wrong]:.6g}, not 1"
        raise facts.fault(Term(name, to_term(state), Var(), Var()), cause)
    return matrix


def _column(rows: list[list[Any]], column: int, kind: str) -> Names:
    return Names(dict.fromkeys(to_name(row[column]) for row in rows), kind)


def read_chain(facts: Facts) -> tuple[Names, Floats | None, Any]:
    """The states, which are those with a transition, the initial distribution and the matrix."""
    rows = facts.rows("transition", 3, "a Markov model")
    states = _column(rows, 0, "state")
    transition = _matrix(facts, "transition", rows, states, states)
    initial = np.zeros(len(states))
    starts = facts.rows("initial", 2)
    for state, chance in starts:
        fact = Term("initial", state, chance)
        initial[_number(facts, states, state, fact)] += facts.probability(chance, fact)
    if starts and abs(initial.sum() - 1) > ROUNDING:
        cause = f"the initial probabilities sum to {initial.sum():.6g}, not 1"
        raise facts.fault(Term("initial", *starts[0]), cause)
    return states, initial if starts else None, transition


def read_emissions(facts: Facts, states: Names) -> tuple[Any, Any]:
    """The emissions, and their symbols if they are discrete."""
    bells = facts.rows("gaussian", 3)
    rows = facts.rows("emission", 3, "" if bells else "a hidden Markov model without gaussian/3")
    if rows and bells:
        raise facts.fault(Term("gaussian", *bells[0]), "give emission/3 or gaussian/3, not both")
    if rows:
        symbols = _column(rows, 1, "symbol")
        return _matrix(facts, "emission", rows, states, symbols), symbols.items
    found: dict[int, list[Any]] = {}
    for row in bells:
        fact = Term("gaussian", *row)
        try:
            Gaussian([row[1]], [row[2]])
        except ProbabilityError as fault:
            raise facts.fault(fact, f"{fact}: {fault}") from None
        if found.setdefault(_number(facts, states, row[0], fact), row) is not row:
            raise facts.fault(fact, f"{row[0]} has a second gaussian/3")
    for number, state in enumerate(states.items):
        if number not in found:
            raise ProbabilityError(f"the state {state} has no gaussian/3")
    _, means, variances = zip(*(found[n] for n in range(len(states))), strict=True)
    return Gaussian(means, variances), None
