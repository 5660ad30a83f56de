"""A transport problem from terms, against scipy on a ready sparse matrix."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import eye_array, kron, vstack

from bench.measure import Row, race
from logic import KnowledgeBase

RULES = """
:- use_module(library(optimize)).
:- use_module(library(clpfd), [transpose/2]).

transport(Costs, Total) :-
    maplist(same_length, Costs, Rows),
    transpose(Rows, Columns),
    append(Costs, Prices), append(Rows, Amounts),
    maplist(product, Prices, Amounts, Terms),
    maplist(supply, Rows, Supplies), maplist(demand, Columns, Demands),
    maplist(signed, Amounts, Signs),
    linear_program(min(sum(Terms)), [Supplies, Demands, Signs], Total).

product(A, B, A * B).
supply(Row, sum(Row) =< 12).
demand(Column, sum(Column) >= 10).
signed(Amount, Amount >= 0).
"""


def transport_row(size: int) -> Row:
    costs = np.random.default_rng(1).integers(1, 1000, (size, size))
    ones, each = np.ones((1, size)), eye_array(size)
    matrix, limits = vstack([kron(each, ones), -kron(ones, each)]), np.repeat([12, -10], size)
    kb = KnowledgeBase()
    kb.load(RULES)
    return race(
        f"transport, {size * size:,} unknowns",
        "scipy",
        lambda: round(kb.once("transport(Costs, Total)", Costs=costs)["Total"]),
        lambda: round(linprog(costs.ravel(), matrix, limits).fun),
    )


def rows() -> Iterator[Row]:
    yield from map(transport_row, (30, 100, 300))
