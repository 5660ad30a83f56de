import numpy as np
import pytest
from dtaidistance import dtw as peer
from dtaidistance import dtw_ndim

from logic.probability import ProbabilityError, dtw


def test_h7():
    a, b = [0, 0, 0, 1, 3, 4, 2, 0], [0, 2, 4, 2, 1, 0, 0, 0]
    assert [dtw(a, b, band).cost for band in (None, 0, 1, 2, 3)] == [3, 45, 27, 7, 3]
    assert dtw([1, 2, 3], [1, 1, 2, 2, 3]).cost == 0


@pytest.mark.parametrize("seed", range(40))
def test_generated_series_agree_with_dtaidistance(seed):
    random = np.random.default_rng(seed)
    n, m = random.integers(1, [5, 40, 900, 900][seed % 4], 2)
    band = None if seed % 3 else int(random.integers(0, 30))
    a, b = (random.standard_normal(k).cumsum() for k in (n, m if band is None else n))
    warping = dtw(a, b, band)
    window = None if band is None else band + 1
    expected = peer.distance_fast(a, b, window=window, use_pruning=False)
    assert warping.cost**0.5 == pytest.approx(expected, abs=1e-8)
    assert warping.path == [tuple(cell) for cell in peer.warping_path_fast(a, b, window=window)]


@pytest.mark.parametrize(("n", "m", "band"), [(700, 640, 60), (640, 700, 75), (1, 600, 599)])
def test_a_band_on_unequal_lengths_is_that_of_the_definition(n, m, band):
    a, b = np.random.default_rng(n).random(n), np.random.default_rng(m).random(m)
    costs = np.full((n + 1, m + 1), np.inf)
    costs[0, 0] = 0
    for i in range(n):
        for j in range(max(0, i - band), min(m, i + band + 1)):
            costs[i + 1, j + 1] = (a[i] - b[j]) ** 2 + min(
                costs[i, j], costs[i, j + 1], costs[i + 1, j]
            )
    warping = dtw(a, b, band)
    i, j = np.array(warping.path).T
    assert [warping.cost, ((a[i] - b[j]) ** 2).sum()] == pytest.approx([costs[n, m]] * 2)
    assert np.abs(i - j).max() <= band


def test_points_may_be_vectors():
    a, b = np.random.default_rng(1).random((2, 300, 3))
    assert dtw(a, b).cost ** 0.5 == pytest.approx(dtw_ndim.distance_fast(a, b), abs=1e-8)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], [1]), "first series is empty"),
        (([1], [1, np.nan]), "second series .* index 1"),
        (([1, 2, 3], [1], 1), "differ in length by 2"),
        (([1], [1], -1), "band must be"),
    ],
)
def test_bad_series_are_refused(arguments, message):
    with pytest.raises(ProbabilityError, match=message):
        dtw(*arguments)
