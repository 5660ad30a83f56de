"""Values and policies on a grid, and learning curves."""

from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from logic.limits import check_room
from logic.mdp.solution import Solution
from logic.probability.errors import ProbabilityError
from logic.probability.plots import Figure, Target, finished, new_figure, plain
from logic.syntax.terms import Term

if TYPE_CHECKING:
    from logic.mdp.learning import Learning

DIRECTIONS = {
    name: arrow
    for arrow, *names in map(
        str.split, ["↑ up north n", "↓ down south s", "← left west w", "→ right east e"]
    )
    for name in names
}
MOST_WRITTEN = 16
MOST_ARROWS = 60
MOST_POINTS = 4000


def _coordinates(state: Any) -> Any:
    parts = state.args if isinstance(state, Term) else state if isinstance(state, tuple) else ()
    return parts if len(parts) == 2 and all(isinstance(n, Integral) for n in parts) else None


def _places(solution: Solution, shape: Any, place: Any) -> dict[int, Any]:
    """The cell of each state that has one."""
    if shape is not None:
        rows, columns = shape
        if not 0 < rows * columns <= len(solution.states):
            raise ProbabilityError(f"{len(solution.states)} states do not fill a grid of {shape}")
        return {n: (n % columns, n // columns) for n in range(rows * columns)}
    cells = map(place or _coordinates, solution.states)
    places = {n: tuple(cell) for n, cell in enumerate(cells) if cell is not None}
    if not places:
        raise ProbabilityError(
            f"a state such as {solution.states[0]} has no place on a grid: "
            "name states by x and y, or give the grid's shape"
        )
    return places


def plot_grid(solution: Solution, path: Target, shape: Any, place: Any, arrows: Any) -> Figure:
    places = _places(solution, shape, place)
    x, y = np.array(list(places.values())).T
    width, height = int(np.ptp(x)) + 1, int(np.ptp(y)) + 1
    check_room(8 * width * height, "the grid")
    grid = np.full((height, width), np.nan)
    grid[y - y.min(), x - x.min()] = solution.values[list(places)]
    side = min(1, 11 / max(width, height))
    figure = new_figure(side * width + 2, max(side * height + 0.7, 2.5))
    axes = figure.subplots(subplot_kw={"facecolor": "0.45"})
    extent = x.min() - 0.5, x.max() + 0.5, y.min() - 0.5, y.max() + 0.5
    image = axes.imshow(grid, origin="lower", extent=extent, cmap="YlGn", alpha=1)
    figure.colorbar(image, label="value")
    if shape is not None:
        axes.invert_yaxis()
    if not isinstance(arrows, Mapping):
        arrows = dict(zip(solution.actions, arrows or (), strict=False))
    is_written = max(width, height) <= MOST_WRITTEN
    for state, (across, up) in places.items() if max(width, height) <= MOST_ARROWS else ():
        value, action = solution.values[state], solution.action(solution.states[state])
        if solution.is_indifferent(solution.states[state]):
            action = None
        ink = "white" if not np.isfinite(value) or image.norm(value) > 0.65 else "black"
        style = {"ha": "center", "va": "center", "color": ink, "textcoords": "offset points"}
        word = action.args[0] if isinstance(action, Term) and len(action.args) == 1 else action
        arrow = DIRECTIONS.get(str(arrows.get(action, word)).lower())
        mark = "" if action is None else arrow or plain(action)
        size = 26 if arrow else 10
        axes.annotate(mark, (across, up), (0, 10 * side * is_written), size=size * side, **style)
        if is_written:
            lowered = (0, -16 * side * (action is not None))
            axes.annotate(f"{value:.3g}", (across, up), lowered, size=12 * side, **style)
    for axis in (axes.xaxis, axes.yaxis):
        axis.get_major_locator().set_params(integer=True, min_n_ticks=1)
    return finished(figure, path)


def plot_learning(runs: Mapping[str, Learning], path: Target = None) -> Figure:
    """The return of each episode with its moving average, for some named runs."""
    figure = new_figure(8, 4)
    axes = figure.subplots()
    lines, spans = [], []
    for run in runs.values():
        returns = run.returns
        if not len(returns):
            raise ProbabilityError("a run with no episodes has no learning curve")
        window, stride = max(1, len(returns) // 40), 1 + len(returns) // MOST_POINTS
        totals, ends = np.append(0, returns.cumsum()), np.arange(1, len(returns) + 1, stride)
        means = (totals[ends] - totals[np.maximum(0, ends - window)]) / np.minimum(ends, window)
        lines += axes.plot(ends, means, linewidth=2)
        axes.plot(
            ends, returns[::stride], ".", color=lines[-1].get_color(), alpha=0.15, markersize=3
        )
        spans += np.percentile(returns, [3, 100]).tolist()
    if spans and (room := (max(spans) - min(spans)) / 20):
        axes.set_ylim(min(spans) - room, max(spans) + room)
    axes.set(xlabel="episode", ylabel="return, and its moving average")
    if any(runs):
        axes.legend(lines, list(map(plain, runs)), loc="lower right")
    return finished(figure, path)
