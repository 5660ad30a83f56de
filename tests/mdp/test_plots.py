"""What the plots of both packages show."""

import gymnasium
import numpy as np
import pytest

from logic import InputError
from logic.mdp import MDP, plot_learning, q_learning
from logic.probability import HMM, dtw


def test_a_grid_has_the_values_and_an_arrow_wherever_the_choice_matters():
    solution = MDP.from_gymnasium(gymnasium.make("FrozenLake-v1"), 0.99).solve()
    axes = solution.plot(shape=(4, 4), arrows=["left", "down", "right", "up"]).axes[0]
    assert (axes.images[0].get_array().ravel() == solution.values).all()
    arrows = {text.xy: text.get_text() for text in axes.texts if text.get_text() in set("←↓→↑")}
    assert len(arrows) == 11  # but for four holes and the goal
    assert arrows[1, 3] == "→"


def test_a_learning_curve_ends_at_the_last_returns():
    run = q_learning(MDP([[[1]]], [[2]], 0.5), 80, max_steps=3)
    assert plot_learning({"steady": run}).axes[0].lines[0].get_ydata()[-1] == 6


def test_beliefs_are_lines_under_names_that_stay_text(tmp_path):
    model = HMM([1, 0], [[0, 1], [1, 0]], [[1], [1]], states=["$\\bad{$", "_b"])
    figure = model.plot(model.filter([0, 0, 0]), tmp_path / "beliefs.png")
    assert np.array_equal(figure.axes[0].lines[0].get_ydata(), [1, 0, 1])
    assert len(figure.legends[0].texts) == 2


def test_a_warping_shows_its_path(tmp_path):
    warping = dtw([1, 2, 3], [1, 1, 2, 2, 3])
    line = warping.plot().axes[0].lines[1]
    assert list(zip(line.get_ydata(), line.get_xdata(), strict=True)) == warping.path
    with pytest.raises(InputError, match="must end in"):
        warping.plot(tmp_path / "path.doc")
