"""Plots, as matplotlib figures (extra `plot`). None of them opens a window."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from logic.diagram import IMAGE_SUFFIXES, check_target
from logic.display import printable
from logic.extras import require
from logic.probability.checks import Floats, floats
from logic.probability.errors import ProbabilityError

type Figure = Any
type Target = str | PathLike[str] | None

MOST_LINES = 6
MOST_LABELS = 30
MOST_TIES = 120


def new_figure(width: float, height: float) -> Figure:
    return require("matplotlib.figure", "plot").Figure((width, height), layout="constrained")


def plain(name: Any) -> str:
    """A label that matplotlib shows as it stands, and does not take for mathematics."""
    return printable(str(name)).replace("$", r"\$")


def finished(figure: Figure, path: Target) -> Figure:
    if path is not None:
        check_target(Path(path), IMAGE_SUFFIXES)
        figure.savefig(path, dpi=120)
    return figure


def plot_beliefs(beliefs: Any, states: Sequence[Any], path: Target) -> Figure:
    """A line for each of a few states, or a row of shades for each of many."""
    beliefs = floats(beliefs, "the beliefs", 2)
    if beliefs.shape[1] != len(states) or not len(beliefs):
        raise ProbabilityError(f"beliefs of shape {beliefs.shape} do not fit {len(states)} states")
    figure = new_figure(8, 3.5)
    axes = figure.subplots()
    labels = list(map(plain, states))
    if len(states) <= MOST_LINES:
        lines = axes.plot(beliefs, marker="o" if len(beliefs) <= 50 else None, markersize=4)
        figure.legend(lines, labels, loc="outside right upper", frameon=False)
        axes.set(ylabel="probability", ylim=(-0.03, 1.03))
    else:
        image = axes.imshow(beliefs.T, aspect="auto", cmap="Blues", vmin=0)
        figure.colorbar(image, label="probability")
        axes.set(ylabel="state")
        if len(states) <= MOST_LABELS:
            axes.set_yticks(range(len(states)), labels)
    axes.set(xlabel="time")
    axes.xaxis.get_major_locator().set_params(integer=True)
    return finished(figure, path)


def plot_warping(
    first: Floats, second: Floats, matches: list[tuple[int, int]], cost: float, path: Target
) -> Figure:
    """The path, and beside it the series (their first dimension) with matched points tied."""
    figure = new_figure(10, 4)
    grid, ties = figure.subplots(1, 2, width_ratios=(2, 3))
    i, j = np.array(matches).T
    grid.plot([0, j[-1]], [0, i[-1]], ":", color="0.7")
    grid.plot(j, i, color="C3", marker="o" if len(i) <= 50 else None, markersize=4)
    grid.set(xlabel="index in the second", ylabel="index in the first", title=f"cost {cost:.6g}")
    below = second[:, 0]
    above = first[:, 0] - first[:, 0].min() + below.max() + (np.ptp(below) or 1) / 4
    i, j = (indexes[:: 1 + len(i) // MOST_TIES] for indexes in (i, j))
    ties.plot([i, j], [above[i], below[j]], color="0.75", linewidth=0.7)
    ties.plot(above, label="first (raised)")
    ties.plot(below, label="second")
    ties.set(xlabel="index", yticks=[], title="matched points")
    ties.legend(frameon=False)
    for axis in (grid.xaxis, grid.yaxis, ties.xaxis):
        axis.get_major_locator().set_params(integer=True)
    return finished(figure, path)
