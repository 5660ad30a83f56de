"""Dynamic time warping.

Finding the cost keeps three antidiagonals, and saves two of them at intervals. The path is traced
back an interval at a time, by computing again just the cells that could lead to its current end.
"""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from logic.limits import check_time
from logic.probability.checks import Floats, floats, whole
from logic.probability.errors import ProbabilityError
from logic.probability.warping_loops import unwarp, warp
from logic.progress import Progress

if TYPE_CHECKING:
    from logic.probability.plots import Figure, Target


def dtw(a: Any, b: Any, band: int | None = None, *, progress: bool = True) -> Warping:
    """Align two series of numbers or of vectors, matching only places with `|i - j| <= band`."""
    first, second = series(a, "the first series"), series(b, "the second series")
    if first.shape[1] != second.shape[1]:
        sizes = f"{first.shape[1]} and {second.shape[1]}"
        raise ProbabilityError(f"the series have points of different dimensions: {sizes}")
    longer, gap = max(len(first), len(second)), abs(len(first) - len(second))
    band = longer if band is None else min(whole(band, "band"), longer)
    if band < gap:
        raise ProbabilityError(
            f"no path fits a band of {band}: the series differ in length by {gap}, "
            "and the band must be at least that"
        )
    return Warping(first, second, band, progress)


def series(values: Any, what: str) -> Floats:
    """Finite points, one a row."""
    points = floats(values, what, 1, 2)
    if not points.size:
        raise ProbabilityError(f"{what} is empty")
    points = points.reshape(len(points), -1)
    if np.count_nonzero(finite := np.isfinite(points)) < points.size:
        place = finite.all(axis=1).argmin()
        raise ProbabilityError(f"{what} is not a finite number at index {place}")
    return points


class Warping:
    """The best alignment of `first` and `second`. `cost` is its sum of squared differences."""

    def __init__(self, first: Floats, second: Floats, band: int, progress: bool) -> None:
        self.first, self.second = first, second
        self._problem = first.T.copy(), second[::-1].T.copy(), band
        n, m = len(first), len(second)
        diagonals, width = n + m - 1, min(n, m, band + 1)
        # This balances the saved diagonals against the square that one interval fills.
        self._interval = min(diagonals, max(256, round((diagonals * width) ** (1 / 3))))
        self._saved: list[tuple[int, Floats]] = []
        ring = np.empty((3, n + 2))
        ring.fill(np.inf)
        ring[0, 0] = 0
        with Progress("warping", diagonals, progress) as bar:
            for start in range(0, diagonals, self._interval):
                check_time()
                low = max(0, start - m - 1, (start - band - 1) // 2)
                last = ring[:, low : low + width + 4].take((start % 3, (start + 1) % 3), axis=0)
                self._saved.append((low, last))
                warp(*self._problem, ring, 0, start, min(start + self._interval, diagonals))
                bar.advance(self._interval)
        self.cost = float(ring[(diagonals + 1) % 3, n])
        if self.cost == np.inf:
            raise ProbabilityError("the squared differences overflow; scale the series down")

    @cached_property
    def path(self) -> list[tuple[int, int]]:
        """The matched indexes, from `(0, 0)` to both ends."""
        path = [(len(self.first) - 1, len(self.second) - 1)]
        rows = self._interval + 2
        ring = np.empty((rows, min(rows, len(self.first)) + 2))
        while (diagonal := sum(path[-1])) > 0:
            check_time()
            start = diagonal - diagonal % self._interval
            top = max(0, path[-1][0] - ring.shape[1] + 3)
            low, saved = self._saved[start // self._interval]
            part = saved[:, max(0, top - low) : top + ring.shape[1] - low]
            before, offset = [start % rows, (start + 1) % rows], max(0, low - top)
            ring[before] = np.inf
            ring[before, offset : offset + part.shape[1]] = part
            warp(*self._problem, ring, top, start, diagonal + 1)
            unwarp(ring, top, start, path)
        return path[::-1]

    def plot(self, path: Target = None) -> Figure:
        """The path and the matched points, as a matplotlib figure, saved if a path is given."""
        from logic.probability.plots import plot_warping

        return plot_warping(self.first, self.second, self.path, self.cost, path)

    def __repr__(self) -> str:
        return f"<Warping of {len(self.first)} and {len(self.second)} points, cost {self.cost:g}>"
