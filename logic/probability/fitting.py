"""The tables of a Bayes net, from counts in data."""

from collections.abc import Container, Iterable, Mapping
from math import prod
from os import PathLike
from typing import Any

import numpy as np

from logic.limits import check_room
from logic.probability.checks import Integers, Names, amount, normalized, plain_list
from logic.probability.errors import ProbabilityError

MISSING = -1


def columns_of(data: Any) -> dict[Any, list[Any]]:
    if isinstance(data, str | PathLike):
        from logic.api.tables import read_table

        table = read_table(data, header=True)
        return dict(zip(table.names or (), map(list, table.columns), strict=True))
    if hasattr(data, "iloc"):
        return {
            name: column.astype(object).where(column.notna(), None).tolist()
            for name, column in data.items()
        }
    if isinstance(data, Mapping):
        columns = {name: plain_list(column) for name, column in data.items()}
        if len(set(map(len, columns.values()))) > 1:
            raise ProbabilityError("the columns of the data differ in length")
        return columns
    rows = list(data) if isinstance(data, Iterable) else [data]
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Mapping):
            raise ProbabilityError(f"row {number} of the data must map variables to states")
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _is_missing(value: Any) -> bool:
    return value is None or value == "" or value != value


def _coded(variable: Any, column: list[Any], states: Any) -> tuple[Names, Integers]:
    try:
        seen = dict.fromkeys(column, MISSING)
    except TypeError:
        raise ProbabilityError(f"the states of {variable} must be hashable") from None
    present = [value for value in seen if not _is_missing(value)]
    names = Names(present if states is None else states, "state", variable)
    for value in present:
        try:
            seen[value] = names.number(value)
        except ProbabilityError as fault:
            raise ProbabilityError(f"row {column.index(value) + 1} of the data: {fault}") from None
    return names, np.fromiter(map(seen.__getitem__, column), np.int64, len(column))


def fitted(
    columns: Mapping[Any, list[Any]],
    parents: Mapping[Any, Iterable[Any]],
    states: Mapping[Any, Iterable[Any]],
    smoothing: float,
    unsmoothed: Container[Any] = (),
) -> tuple[dict[Any, Any], dict[Any, list[Any]], dict[Any, Any]]:
    """Tables, parents and states. A row with a gap counts for the tables that do not need it."""
    if not any(columns.values()):
        raise ProbabilityError("the data has no rows")
    known, smoothing = Names(columns, "column"), amount(smoothing, "smoothing")
    families = {known.number(child): known.several(family) for child, family in parents.items()}
    families |= {p: [] for family in families.values() for p in family if p not in families}
    given = {known.number(variable): names for variable, names in states.items()}
    coded = {n: _coded(known.items[n], columns[known.items[n]], given.get(n)) for n in families}
    tables = {}
    for child in sorted(families):
        name, scope = known.items[child], [coded[member] for member in (*families[child], child)]
        check_room(3 * (cells := prod(len(names) for names, _ in scope)), f"the table of {name}")
        index, is_whole = np.zeros(len(columns[name]), np.int64), True
        for names, codes in scope:
            index, is_whole = index * len(names) + codes, is_whole & (codes != MISSING)
        counts = np.bincount(index[is_whole], minlength=cells).reshape(
            -1, size := len(scope[-1][0])
        )
        extra = 0 if name in unsmoothed else smoothing
        tables[name] = normalized(np.add(counts, extra, dtype=float), 1 / size)
    arcs = {known.items[n]: [known.items[p] for p in family] for n, family in families.items()}
    return tables, arcs, {known.items[n]: names.items for n, (names, _) in coded.items()}
