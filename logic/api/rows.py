"""What Python keeps tables in, as rows of equal length."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

Rows = Iterable[Any] | str | PathLike[str]


def as_rows(source: Any) -> tuple[list[tuple[Any, ...]], int | None]:
    """The rows, and their length if that can be known."""
    from logic.api.tables import Table, read_table

    if isinstance(source, str | PathLike):
        source = read_table(source)
    if isinstance(source, Table):
        return list(source), len(source.columns) or None
    if hasattr(source, "iter_rows"):  # polars
        return list(source.iter_rows()), len(source.columns)
    if hasattr(source, "itertuples"):  # pandas: by column, so that each keeps its own type
        columns = [column.tolist() for _, column in source.items()]
        return list(zip(*columns, strict=True)), len(columns)
    if getattr(source, "ndim", 0) == 2 and source.dtype.kind not in "mM":
        return list(map(tuple, source.tolist())), source.shape[1]
    rows = list(source.items() if isinstance(source, Mapping) else source)
    if set(map(type, rows)) - {tuple}:
        keys = list(rows[0]) if isinstance(rows[0], Mapping) else []
        rows = [_row(row, keys, number) for number, row in enumerate(rows, 1)]
    if len(set(map(len, rows))) > 1:
        number, row = next((n, row) for n, row in enumerate(rows, 1) if len(row) != len(rows[0]))
        raise ValueError(f"row {number} has {len(row)} values, but row 1 has {len(rows[0])}")
    return rows, len(rows[0]) if rows else None


def _row(row: Any, keys: list[Any], number: int) -> tuple[Any, ...]:
    """A mapping gives its values in the order of the first row's keys. A lone value is a row."""
    if isinstance(row, tuple | list):
        return tuple(row)
    if isinstance(row, str | int | float | bytes):
        return (row,)
    if isinstance(row, Mapping):
        if row.keys() != set(keys):
            raise ValueError(f"row {number} has the keys {list(row)}, but row 1 has {keys}")
        return tuple(row[key] for key in keys)
    is_record = getattr(getattr(row, "dtype", None), "names", None)
    if isinstance(row, Sequence) or is_record or getattr(row, "ndim", 0):
        return tuple(row)
    return (row,)
