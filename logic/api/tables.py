"""Reading CSV and TSV as spreadsheets save them, and writing CSV that is safe to open in one.

A cell's value depends on its text alone, so equal cells of two tables join. The one exception is a
column of numbers written with a decimal comma or with separators between the thousands.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from math import isclose, isfinite
from os import PathLike, fspath
from typing import IO, Any

from logic.api.headers import is_header
from logic.errors import InputError
from logic.files import read_text
from logic.syntax.writer import write_term

SURVEYED_ROWS = 50
SURVEYED_CHARACTERS = 1 << 16

_WHOLE = r"-?[1-9][0-9]{0,3999}+|0"
_INTEGERS = re.compile(rf"(?:(?:{_WHOLE})\n)*+")
_NUMBER = re.compile(
    rf"({_WHOLE})|-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++(?:[eE][-+]?[0-9]++)?|[eE][-+][0-9]++)"
)
_NUMERIC_START = re.compile(r"\n[-0-9]")
_SPACES = "\u00a0\u202f\u2009"
_LOCAL_NUMBER = {
    mark: re.compile(
        rf"-?(?:0|[1-9][0-9]*+|[1-9][0-9]{{0,2}}(?:[{groups}{_SPACES}][0-9]{{3}})++)"
        rf"(?:[{mark}][0-9]++(?:[eE][-+]?[0-9]++)?)?"
    )
    for mark, groups in (".,", ",.")
}
_LOCAL_MARK = re.compile(rf"[0-9][,{_SPACES}][0-9]")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_FORMULA = re.compile(r"[\t\r\n]|\s*[-+=@\uff0b\uff0d\uff1d\uff20]")
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


class TableError(InputError):
    """A file cannot be read as a table, or could be read in more ways than one."""


@dataclass(frozen=True)
class Table:
    """Columns of equal length, of `str`, `int` and `float`. Iterating gives the rows."""

    columns: list[list[Any]]
    names: list[str] | None = None  # the header, if there was one
    places: list[int] | None = None  # where the columns stood, if they were picked

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return zip(*self.columns, strict=True)


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """The table in a CSV or TSV file. What is not given is worked out, or else is a `TableError`.

    `columns` picks columns by their names in the header, in any letter case. `header` says whether
    the first row names the columns. `decimal` is the decimal mark, "." or ",".
    """
    text = read_text(path, TableError, encoding, newline="")
    try:
        if "\0" in text:
            raise TableError("this is not a text file; save it as CSV UTF-8")
        return parse_table(text, columns, header, separator, decimal)
    except TableError as fault:
        raise TableError(f"{fspath(path)}: {fault}") from None


def parse_table(
    text: str,
    columns: Sequence[str] | None = None,
    header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    rest: Callable[[str, int], list[list[str]]] | None = None,
) -> Table:
    """As `read_table`. If the text is only the start of a file, `rest(separator, width)` gives
    further texts for each column, which are judged with the others and follow them."""
    if decimal not in (None, ".", ","):
        raise ValueError(f"the decimal mark is '.' or ',', not {decimal!r}")
    if columns is not None and header is False:
        raise ValueError("columns are picked by name, which needs a header")
    wanted, header = columns, header if columns is None else True
    if hint := re.match(r'"?sep=(.)"?(?=[\r\n])', text):
        text, separator = text[hint.end() :], separator or hint[1]
    separator = separator or _separator(text[:SURVEYED_CHARACTERS])
    cells = _cells(text, separator, header)
    if not cells:
        return Table([[] for _ in wanted or ()], None if wanted is None else list(wanted))
    if rest is not None:
        width = len(_survey(text, separator)[-1])
        cells = [first + more for first, more in zip(cells, rest(separator, width), strict=True)]
    is_guessed, places = header is None, None
    if header is None:
        header = is_header(cells)
    if header is None:
        raise TableError(
            f"cannot tell whether the first row ({_shown(cells, 0)}) is a header or data; "
            "give --header or --no-header (in Python, header=True or header=False)"
        )
    names = [column.pop(0) for column in cells] if header else None
    if names is not None and wanted is not None:
        places = [_place(names, name) for name in wanted]
        names, cells = [names[place] for place in places], [cells[place] for place in places]
    table = Table(_values(cells, separator, decimal), names, places)
    if is_guessed:
        _check_for_other_rows(table)
    return table


def _rows(text: str, separator: str) -> Any:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _survey(text: str, separator: str) -> list[list[str]]:
    """The first rows that are not empty, as far as they can be read."""
    rows = []
    with suppress(csv.Error):
        for row in islice(filter(any, _rows(text, separator)), SURVEYED_ROWS):
            rows.append(row)
    return rows


def _separator(text: str) -> str:
    """The one that splits the most rows into equally many cells."""

    def agreement(separator: str) -> int:
        rows = [row for row in _survey(text, separator) if not row[0].startswith("#")]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.values(), default=0) if 2 * widths.total() >= len(rows) else 0

    commas_are_text = re.search(r"[^0-9],\S|,[^0-9\s]", text) is None
    best = max("\t;," if commas_are_text else "\t,;", key=agreement)
    return best if agreement(best) else ","


def _cells(text: str, separator: str, header: bool | None) -> list[list[str]]:
    """The text of each column, without titles and without empty rows and columns."""
    surveyed = _survey(text[:SURVEYED_CHARACTERS], separator)
    titles = _title_count(surveyed, header)
    reader = _rows(text, separator)
    rows = islice(filter(any, reader), titles, None)
    cells: list[str] = []
    try:
        cells += next(rows, ())
        width = len(cells)
        needed = max((n for n, cell in enumerate(cells, 1) if cell), default=0)
        for row in rows:
            if len(row) != width:
                if not "".join(row).strip():
                    continue
                if len(row) < needed or any(row[width:]):
                    raise csv.Error(
                        f"expected {width} cell{'s' * (width != 1)}, as in the first row, "
                        f"but found {len(row)}"
                    )
                row = (row + [""] * width)[:width]
            cells += row
    except csv.Error as fault:
        cause = "a quote is never closed" if "end of data" in str(fault) else fault
        raise TableError(f"line {reader.line_num}: {cause}") from None
    columns = (list(map(str.strip, cells[place::width])) for place in range(width))
    return [column for column in columns if any(column)]


def _title_count(rows: list[list[str]], header: bool | None) -> int:
    """How many of the first rows are comments, or titles above a header."""
    comments = next((n for n, row in enumerate(rows) if not _is_comment(row)), 0)
    filled = [sum(map(bool, row)) for row in rows]
    first = next((n for n in range(comments, len(rows)) if filled[n] > 1), comments)
    if first == comments or header is False:
        return comments
    below = [list(column) for column in zip(*rows[first:], strict=False)]
    is_narrower = all(len(row) == 1 for row in rows[:first])
    if is_narrower and 2 * first > len(rows):
        return comments  # one column, with a stray separator in it
    return first if header or is_header(below) else comments


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("# ") and not any(row[1:])


def _shown(columns: list[list[Any]], row: int) -> str:
    text = ", ".join(repr(column[row]) for column in columns)
    return text if len(text) < 80 else text[:77] + "..."


def _place(names: list[str], wanted: str) -> int:
    def plain(name: str) -> str:
        return re.sub(r"[\s_-]", "", name).casefold()

    places = [n for n, name in enumerate(names) if name == wanted]
    places = places or [n for n, name in enumerate(names) if plain(name) == plain(wanted)]
    if len(places) != 1:
        problem = "more than one column is" if places else "no column is"
        raise TableError(f"{problem} named {wanted!r}; the header has {str(names)[1:-1]}")
    return places[0]


def _value(text: str) -> Any:
    """A number only if the text is how a number is written: `007` and `+44` stay text."""
    match = _NUMBER.fullmatch(text)
    if match is None:
        return text
    if match[1]:
        return int(text)
    return float(text) if isfinite(float(text)) else text


def _values(cells: list[list[str]], separator: str, decimal: str | None) -> list[list[Any]]:
    columns: list[list[Any]] = list(cells)
    texts: dict[int, set[str]] = {}
    for place, column in enumerate(cells):
        lines = "\n".join(chain(column, [""]))
        if _INTEGERS.fullmatch(lines) and lines.count("\n") == len(column):
            columns[place] = list(map(int, column))
        elif _NUMERIC_START.search("\n" + lines):
            texts[place] = set(column)
    marks = {place: _marks(distinct) for place, distinct in texts.items()}
    local = [p for p in texts if marks[p] and _LOCAL_MARK.search("\n".join(texts[p]))]
    if decimal is None:
        is_comma = any(marks[place] == "," for place in local)
        decimal = "," if is_comma else "."
        if not is_comma and separator != "," and "." not in marks.values():
            for text in (text for place in local for text in cells[place] if "," in text):
                raise TableError(
                    f"cannot tell whether the comma in {text} is a decimal mark; "
                    "give --decimal , or --decimal . (in Python, decimal=)"
                )
    for place, distinct in texts.items():
        mark = decimal if decimal in marks[place] else marks[place]
        if place in local or mark == decimal == ",":
            plain = str.maketrans(mark, ".", _SPACES + ".,".replace(mark, ""))
            values = {text: _value(text.translate(plain)) for text in distinct}
        else:
            values = {text: _value(text) for text in distinct}
        columns[place] = list(map(values.__getitem__, cells[place]))
    return columns


def _marks(texts: set[str]) -> str:
    """The decimal marks under which each of these texts is a number or is empty."""
    fits = {mark: all(map(_LOCAL_NUMBER[mark].fullmatch, filter(None, texts))) for mark in ".,"}
    return "".join(mark for mark in fits if fits[mark])


def _check_for_other_rows(table: Table) -> None:
    """Refuse to take a second row of headings, or a row of totals, for data."""
    if len(table) < 3:
        return
    cure = (
        "remove it, or take it as data by giving --header or --no-header "
        "(in Python, header=True or header=False)"
    )
    numeric = [c for c in table.columns if not any(type(v) is str for v in islice(c, 1, None))]
    firsts = [column[0] for column in numeric]
    if firsts and all(type(v) is str and v not in ("", "NA", "N/A", "n/a") for v in firsts):
        raise TableError(f"the row {_shown(table.columns, 0)} looks like more headings; {cure}")
    if _TOTAL.fullmatch(str(table.columns[0][-1])):
        for *values, last in table.columns[1:]:
            numbers = [value for value in values if type(value) is not str]
            with suppress(OverflowError):
                if numbers and type(last) is not str and isclose(sum(numbers), last):
                    shown = _shown(table.columns, -1)
                    raise TableError(f"the last row, {shown}, looks like totals; {cure}")


def write_csv(file: IO[str], rows: Iterable[Iterable[Any]]) -> None:
    """Write rows of values, a line each. Any term but an atom or string is written as Prolog.

    A spreadsheet runs text that starts with `=`, `+`, `-` or `@`, so an apostrophe goes before it.
    """
    file.writelines((",".join(map(csv_field, row)) or '""') + "\n" for row in rows)


def csv_field(value: Any) -> str:
    if type(value) is int and value.bit_length() < 64:
        return str(value)
    text = value if isinstance(value, str) else write_term(value, quoted=True, numbervars=True)
    if text.isalnum():
        return text
    if _FORMULA.match(text) and type(value) not in (int, float):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
