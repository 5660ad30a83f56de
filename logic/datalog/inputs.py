"""Arrays, data frames, files and rows of Python values, as columns of codes."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from os.path import getsize
from pathlib import Path
from typing import Any

import numpy as np

from logic.api.headers import COMPARED_ROWS
from logic.api.rows import as_rows
from logic.api.tables import SURVEYED_CHARACTERS, SURVEYED_ROWS, parse_table, read_table
from logic.datalog.database import Database
from logic.datalog.delimited import NotPlain, Scanner
from logic.datalog.rules import DatalogError
from logic.datalog.values import NO_CODE

GREATEST_INTEGER = np.iinfo(np.int64).max
_MAY_BE_TOTALS = re.compile(rb"(?i)\W*(grand|total|sum)")
_SCANNED = {"columns", "header", "separator", "decimal"}  # the options that scanning honours


def encode(database: Database, name: str, data: Any, **reading: Any) -> Any:
    """A row of codes for each row of the data. It has no columns if there is no telling them."""
    if isinstance(data, str | PathLike):
        with suppress(ValueError):  # the general reader takes more, or says what is wrong
            return _scanned(database, data, **reading)
    return _encoded(database, name, _columns(name, data, reading))


def _scanned(database: Database, path: Any, **reading: Any) -> Any:
    """A large file. Its first rows are read as any table's are, and tell how to scan the rest."""
    if getsize(path) < 4 * SURVEYED_CHARACTERS or not _SCANNED.issuperset(reading):
        raise NotPlain
    data = Path(path).read_bytes()
    lines = islice(re.finditer(rb"\n", data), COMPARED_ROWS + SURVEYED_ROWS, None)
    cut = next((line.end() for line in lines if line.end() > SURVEYED_CHARACTERS), len(data))
    last_line = data[-SURVEYED_CHARACTERS:].rstrip(b'\r\n\t ,;"').rpartition(b"\n")[2]
    if b"\0" in data or _MAY_BE_TOTALS.match(last_line):
        raise NotPlain
    scanner = Scanner(database.values, data, cut)
    table = parse_table(data[:cut].decode("utf-8-sig"), **reading, rest=scanner.scan)
    if not scanner.is_done():
        raise NotPlain
    places = table.places or list(range(len(table.columns)))
    size = len(table.columns[0]) - scanner.text_count(places[0])
    first = _encoded(database, "", [column[:size] for column in table.columns])
    rest = [
        scanner.column(place, _object_codes(database, column[size:]))
        for place, column in zip(places, table.columns, strict=True)
    ]
    return np.concatenate([first, np.column_stack(rest)])


def _encoded(database: Database, name: str, columns: list[Any]) -> Any:
    codes = np.empty((len(columns[0]) if columns else 0, len(columns)), np.int32)
    for place, column in enumerate(columns):
        try:
            codes[:, place] = _codes(database, column)
        except _NoConstant as fault:
            row, value = fault.args
            raise DatalogError(
                f"{name}: row {row + 1}, column {place + 1} has {value}, which is no constant"
            ) from None
    return codes


class _NoConstant(Exception):
    """Its arguments are a row's number, and what is there."""


@dataclass
class _Factors:
    """A column as its different values, and each row's place among them."""

    places: Any
    distinct: Any

    def __len__(self) -> int:
        return len(self.places)


def _columns(name: str, data: Any, reading: dict[str, Any]) -> list[Any]:
    if isinstance(data, str | PathLike):
        return list(read_table(data, **reading).columns)
    if reading:
        raise TypeError(f"{', '.join(reading)} applies only to a file")
    if hasattr(data, "iloc"):
        series = [data] if data.ndim == 1 else [column for _, column in data.items()]
        return [_of_series(name, place, column) for place, column in enumerate(series)]
    if isinstance(data, np.ndarray):
        if data.dtype.names and data.ndim == 1:
            return [data[field] for field in data.dtype.names]
        if data.ndim not in (1, 2):
            raise DatalogError(f"{name}: an array of facts has 1 or 2 dimensions, not {data.ndim}")
        return [data] if data.ndim == 1 else list(data.T)
    try:
        rows, width = as_rows(data)
    except ValueError as fault:
        raise DatalogError(f"{name}: {fault}") from None
    return list(zip(*rows, strict=True)) or [()] * (width or 0)


def _of_series(name: str, place: int, series: Any) -> Any:
    missing = np.flatnonzero(series.isna())
    if len(missing):
        raise DatalogError(
            f"{name}: row {missing[0] + 1}, column {place + 1} has no value; "
            "drop such rows with dropna(), or fill them with fillna()"
        )
    if series.dtype.kind == "O" and series.dtype != object:  # texts or categories
        return _Factors(*series.factorize())
    return series.to_numpy()


def _codes(database: Database, column: Any) -> Any:
    if isinstance(column, _Factors):
        return _codes(database, column.distinct.to_numpy())[column.places]
    values = database.values
    kind = column.dtype.kind if isinstance(column, np.ndarray) else "O"
    if np.ma.is_masked(column):
        raise _NoConstant(int(np.ma.getmaskarray(column).argmax()), "a masked value")
    if kind == "f":
        return values.encode_numbers(np.asarray(column, np.float64))
    if kind == "i" or (kind == "u" and not (column > GREATEST_INTEGER).any()):
        return values.encode_numbers(np.asarray(column, np.int64))
    if kind == "O":
        return _object_codes(database, column)
    distinct, places = np.unique(column, return_inverse=True)
    if kind in "Mm":
        distinct = distinct.astype(str)
    elif kind == "b":
        distinct = np.where(distinct, "true", "false")
    return _object_codes(database, distinct.tolist())[places]


def _object_codes(database: Database, items: Iterable[Any]) -> Any:
    codes = database.values.encode_terms(list(items), database.normal)
    for row in np.flatnonzero(codes == NO_CODE)[:1]:
        raise _NoConstant(int(row), "a variable")
    return codes
