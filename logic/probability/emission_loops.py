"""The inner loop of Gaussian emissions. Callers pass contiguous arrays of float64."""

from typing import Any

import cython  # noqa: F401 - has the module compiled
import numpy as np

from logic.buffers import Doubles, Index, Real, doubles


def bell_logs(points: Any, centres: Any, whiteners: Any, peaks: Any) -> Any:
    """Each point's log density in each state. The parameters have a row for each dimension."""
    size: Index = len(peaks)
    width: Index = len(centres)
    table = np.empty((len(points), size))
    out: Doubles = doubles(table)
    point: Doubles = doubles(points)
    centre: Doubles = doubles(centres)
    whitener: Doubles = doubles(whiteners)
    peak: Doubles = doubles(peaks)
    time: Index
    axis: Index
    j: Index
    for time in range(len(points)):
        for axis in range(width):
            value: Real = point[time * width + axis]
            for j in range(size):
                gap: Real = (value - centre[axis * size + j]) * whitener[axis * size + j]
                out[time * size + j] = (out[time * size + j] if axis else peak[j]) - gap * gap / 2
    return table
