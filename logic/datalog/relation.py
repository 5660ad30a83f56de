"""Relations on their way out: whole columns at a time, with an object only for each
different constant that is not a number."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from os import PathLike
from typing import IO, Any

import numpy as np

from logic.api.tables import csv_field
from logic.datalog.delimited import Writer
from logic.datalog.values import Values
from logic.extras import require

CHUNK = 1 << 16  # rows turned into Python values or text at once


class Relation:
    """A set of rows, in the order in which they were derived. It does not change.

    Iterating gives tuples. `columns` are a query's variables, or else numbers from 0.
    """

    def __init__(
        self, name: str, values: Values, codes: Any, columns: Sequence[Any] | None = None
    ) -> None:
        self.name = name
        self.columns = list(range(codes.shape[1]) if columns is None else columns)
        self._values = values
        self._codes = codes

    def __len__(self) -> int:
        return len(self._codes)

    def __repr__(self) -> str:
        rows = f"{len(self):,} row{'s' * (len(self) != 1)}"
        return f"<Relation {self.name}/{len(self.columns)}: {rows}>"

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(self), CHUNK):
            part = self._codes[start : start + CHUNK]
            columns = [self._decoded(column).tolist() for column in part.T]
            yield from zip(*columns, strict=True) if columns else [()]

    def head(self, count: int) -> Relation:
        """The first rows."""
        return Relation(self.name, self._values, self._codes[:count], self.columns)

    def column(self, name: Any) -> Any:
        """An array of int64 if all are such integers, of float64 if all are floats, or else of
        objects. `name` is one of `columns`, or a position."""
        if name not in self.columns and not isinstance(name, int):
            raise KeyError(f"{self.name} has no column {name!r}; it has {self.columns}")
        place = name if isinstance(name, int) else self.columns.index(name)
        return self._decoded(self._codes[:, place])

    def to_numpy(self) -> Any:
        """A two-dimensional array, whose type is chosen as that of a `column` is."""
        return self._decoded(self._codes.ravel()).reshape(self._codes.shape)

    def to_frame(self) -> Any:
        """A pandas data frame."""
        columns = {name: self.column(name) for name in self.columns}
        return require("pandas", "frames").DataFrame(columns, index=range(len(self)), copy=False)

    def to_csv(self, file: str | PathLike[str] | IO[str], *, header: bool = False) -> None:
        """Write the rows, as `logic.api.tables.write_csv` would."""
        with ExitStack() as stack:
            if isinstance(file, str | PathLike):
                file = stack.enter_context(open(file, "w", encoding="utf-8", newline=""))
            if header:
                file.write(",".join(map(csv_field, self.columns)) + "\n")
            file.writelines(self._csv_chunks())

    def _csv_chunks(self) -> Iterator[str]:
        width = len(self.columns)
        if not width:
            yield "true\n" * len(self)
        writer = Writer(self._values, self._codes, csv_field, "" if width > 1 else '""')
        for start in range(0, len(self) if width else 0, CHUNK):
            yield writer.lines(self._codes[start : start + CHUNK])

    def _decoded(self, codes: Any) -> Any:
        numbers = self._values.decode_numbers(codes)
        if numbers is not None:
            return numbers
        terms, places = self._values.distinct(codes)
        return _objects(terms)[places]


def _objects(items: Iterable[Any]) -> Any:
    """An array of the items themselves, even if they are lists."""
    return np.fromiter(items, object)
