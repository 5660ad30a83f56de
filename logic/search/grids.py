"""Grid maps, and the Moving AI Lab's formats for maps (`.map`) and their problems (`.scen`)."""

from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from operator import index
from os import PathLike
from typing import Any, NamedTuple

from logic.errors import InputError
from logic.files import read_text
from logic.search.tables import ArcTable, GridDistance, TableProblem

Cell = tuple[int, int]

BLOCKED, LAND, WATER = range(3)
TERRAIN = dict.fromkeys(".GS", LAND) | dict.fromkeys("@OT#", BLOCKED) | {"W": WATER}
STRAIGHT = ((0, -1), (1, 0), (0, 1), (-1, 0))
DIAGONAL = ((1, -1), (1, 1), (-1, 1), (-1, -1))


class MapError(InputError):
    """A map or a scenario is malformed."""


class Grid:
    """A map given as rows of text. States are `(x, y)` cells, counted from the top left.

    `.`, `G` and `S` are land, `W` is water, and `@`, `O`, `T` and `#` are blocked. A move stays on
    land or on water. A straight move costs 1. A diagonal one costs √2, and may not cut a corner.
    """

    def __init__(self, rows: Iterable[str], *, diagonal: bool = True) -> None:
        import numpy as np

        self.rows = rows.split() if isinstance(rows, str) else list(rows)
        self.height = len(self.rows)
        self.width = len(self.rows[0]) if self.rows else 0
        self.diagonal = diagonal
        for y, row in enumerate(self.rows):
            if fault := _row_fault(row, self.width):
                raise MapError(f"row {y + 1}: {fault}")
        codes = "".join(self.rows).translate(str.maketrans(TERRAIN)).encode()
        terrain = np.frombuffer(codes, np.uint8).reshape(self.height, self.width)
        border = np.pad(terrain, 1)

        def alike(dx: int, dy: int) -> Any:
            beside = border[1 + dy : 1 + dy + self.height, 1 + dx : 1 + dx + self.width]
            return (terrain != BLOCKED) & (beside == terrain)

        moves = STRAIGHT + DIAGONAL if diagonal else STRAIGHT
        allowed = [alike(dx, dy) & alike(dx, 0) & alike(0, dy) for dx, dy in moves]
        tails, kinds = np.divmod(np.flatnonzero(np.stack(allowed, axis=-1)), len(moves))
        heads = tails + np.array([dx + dy * self.width for dx, dy in moves])[kinds]
        costs = np.array([sqrt(abs(dx) + abs(dy)) for dx, dy in moves])[kinds]
        size = self.width, self.height
        self.table = ArcTable.numbered(_Cells(*size), _CellNumbers(*size), tails, heads, costs)

    @classmethod
    def read(cls, path: str | PathLike[str], *, diagonal: bool = True) -> Grid:
        """Read a `.map` file."""
        lines = _lines(path)
        header = {}
        for place, line in lines:
            match line.lower().split():
                case ["map"]:
                    break
                case ["type", _]:
                    pass
                case ["height" | "width" as name, size] if size.isdecimal():
                    header[name] = int(size)
                case _:
                    expected = "'type octile', 'height N', 'width N' or 'map'"
                    raise MapError(f"{place}: expected {expected}, not {line[:40]!r}")
        else:
            raise MapError(f"{path}: the header has no line 'map'")
        if missing := sorted({"height", "width"} - header.keys()):
            raise MapError(f"{path}: the header gives no {' or '.join(missing)}")
        rows = []
        for place, row in lines:
            if fault := _row_fault(row, header["width"]):
                raise MapError(f"{place}: {fault}")
            rows.append(row)
        if len(rows) != header["height"]:
            raise MapError(f"{path}: the height is {header['height']}, but {len(rows)} rows follow")
        return cls(rows, diagonal=diagonal)

    def distance_to(self, goal: Cell) -> GridDistance:
        """The octile distance, or the Manhattan distance on a grid without diagonal moves."""
        return GridDistance(self.table, self.width, goal, sqrt(2) if self.diagonal else 2)

    def problem(self, start: Cell, goal: Cell) -> TableProblem:
        for x, y in (start, goal):
            if (x, y) not in self.table:
                raise ValueError(f"({x}, {y}) is outside the {self.width} by {self.height} map")
            if TERRAIN[self.rows[y][x]] == BLOCKED:
                raise ValueError(f"({x}, {y}) is blocked")
        return self.table.problem(tuple(start), tuple(goal), heuristic=self.distance_to(goal))


class Scenario(NamedTuple):
    """One problem of a `.scen` file, with its published optimal length."""

    bucket: int
    map: str
    width: int
    height: int
    start: Cell
    goal: Cell
    length: float


def read_scenarios(path: str | PathLike[str]) -> list[Scenario]:
    """Read a `.scen` file."""
    scenarios: list[Scenario] = []
    for place, line in _lines(path):
        if not scenarios and line.lower().startswith("version"):
            continue
        try:
            front, *numbers, length = line.rsplit(None, 7)
            bucket, name = front.split(None, 1)
            width, height, x, y, goal_x, goal_y = map(int, numbers)
            ends = (x, y), (goal_x, goal_y)
            scenarios.append(Scenario(int(bucket), name, width, height, *ends, float(length)))
        except ValueError:
            raise MapError(
                f"{place}: expected bucket, map, width, height, start x and y, goal x and y and "
                f"length, apart by tabs or spaces, not {line[:80]!r}"
            ) from None
    if not scenarios:
        raise MapError(f"{path}: the file holds no scenario")
    return scenarios


def _lines(path: str | PathLike[str]) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after its place."""
    for number, line in enumerate(read_text(path, MapError).split("\n"), 1):
        if line.strip():
            yield f"{path}:{number}", line.strip()


def _row_fault(row: str, width: int) -> str | None:
    if unknown := set(row) - TERRAIN.keys():
        column = min(map(row.index, unknown))
        return f"{row[column]!r} in column {column + 1} is not one of {' '.join(TERRAIN)}"
    return None if len(row) == width else f"the row has {len(row)} cells, not {width}"


class _Cells(Sequence[Cell]):
    """The cells by number, row after row, without storing them."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.size = width, width * height

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, number: Any) -> Any:
        if not 0 <= number < self.size:
            raise IndexError(number)
        return divmod(int(number), self.width)[::-1]


class _CellNumbers:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height

    def __contains__(self, cell: Any) -> bool:
        try:
            x, y = map(index, cell)
        except TypeError, ValueError:
            return False
        return 0 <= x < self.width and 0 <= y < self.height

    def __getitem__(self, cell: Cell) -> int:
        if cell not in self:
            raise KeyError(cell)
        return cell[1] * self.width + cell[0]
