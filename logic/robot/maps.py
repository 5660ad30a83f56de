"""Maps as text: a character a tile, with a wall all round. The top left tile is (1, 1)."""

from collections.abc import Iterator
from os import PathLike

from logic.files import read_text
from logic.search import MapError, reachable

Tile = tuple[int, int]

WALL, FLOOR, START, GOAL, LAVA = "#.SGL"
MEANINGS = {WALL: "wall", FLOOR: "floor", START: "start", GOAL: "goal", LAVA: "lava"}
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # by MiniGrid's number for a heading
LONGEST_SIDE = 250


class TextMap:
    """Rows end at a line's end or a `/`. Letter case, spaces and empty lines do not count."""

    def __init__(self, text: str, symbols: str, source: str = "map") -> None:
        self.source = source
        self.rows: list[str] = []
        self._lines: list[int] = []
        for number, line in enumerate(text.splitlines(), 1):
            for row in filter(None, "".join(line.split()).split("/")):
                self._add(row, number, symbols)
        if not self.rows:
            raise MapError(f"{source}:1: the map has no rows")
        self.width, self.height = len(self.rows[0]), len(self.rows)

    @classmethod
    def read(cls, path: str | PathLike[str], symbols: str) -> TextMap:
        return cls(read_text(path, MapError), symbols, str(path))

    def _add(self, row: str, line: int, symbols: str) -> None:
        place = f"{self.source}:{line}"
        if max(len(row), len(self.rows) + 1) > LONGEST_SIDE:
            raise MapError(f"{place}: a map has at most {LONGEST_SIDE} tiles a side")
        for column, symbol in enumerate(row, 1):
            if symbol not in symbols + symbols.lower():
                known = ", ".join(f"{each} {MEANINGS[each]}" for each in symbols)
                raise MapError(f"{place}: tile {column} is {symbol!r}; this world has {known}")
        if self.rows and len(row) != len(self.rows[0]):
            first = len(self.rows[0])
            raise MapError(f"{place}: this row has {len(row)} tiles, and the first has {first}")
        self.rows.append(row.upper())
        self._lines.append(line)

    def fault(self, tile: Tile, cause: str) -> MapError:
        return MapError(f"{self.source}:{self._lines[tile[1] - 1]}: tile {tile[0]} {cause}")

    def __getitem__(self, tile: Tile) -> str:
        x, y = tile
        return self.rows[y - 1][x - 1] if 0 < x <= self.width and 0 < y <= self.height else WALL

    def tiles(self, symbols: str) -> list[Tile]:
        """Those that have one of the symbols, in reading order."""
        return [
            (x, y)
            for y, row in enumerate(self.rows, 1)
            for x, symbol in enumerate(row, 1)
            if symbol in symbols
        ]

    def needed(self, symbols: str) -> list[Tile]:
        """As `tiles`, where there must be some."""
        if tiles := self.tiles(symbols):
            return tiles
        names = " or ".join(f"{each} ({MEANINGS[each]})" for each in symbols)
        raise MapError(f"{self.source}:{self._lines[-1]}: the map ends with no {names}")

    def require_ways(self, tiles: list[Tile], ends: list[Tile], name: str) -> None:
        """Each of the tiles must have a way to one of the ends."""

        def neighbours(tile: Tile) -> Iterator[tuple[Tile, int]]:
            beside = [(tile[0] + dx, tile[1] + dy) for dx, dy in STEPS]
            return ((each, 1) for each in beside if self[each] not in (WALL, LAVA))

        joined = reachable(ends, neighbours)
        for tile in tiles:
            if tile not in joined:
                raise self.fault(tile, f"has no way to {name}")
