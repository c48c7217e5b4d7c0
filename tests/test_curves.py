import numpy as np
import pytest

from cgp_lit.lab.curves import convergence, plot_convergence, plot_success
from cgp_lit.lab.statistics import mean_band

pytestmark = pytest.mark.filterwarnings("error")


def test_steps_give_the_same_curve_as_whole_histories():
    histories = np.minimum.accumulate(np.random.default_rng(0).exponential(size=(20, 60)), axis=1)
    changes = [np.flatnonzero(np.diff(history, prepend=np.inf)) for history in histories]
    steps = [(when, history[when]) for when, history in zip(changes, histories, strict=True)]
    mean = convergence(steps, range(60))
    np.testing.assert_allclose(mean[:2], [histories.mean(0), mean_band(histories)[1]])
    assert (mean.centre < mean.high).all() and np.isfinite(mean.high[-1])
    np.testing.assert_allclose(convergence(steps, range(60), "median").centre, np.median(histories, axis=0))


def test_a_very_long_run_is_plotted_on_a_small_grid():
    (line,) = plot_convergence({"a": [(np.arange(5000) * 10**9, 1 / np.arange(1, 5001))]}).axes[0].lines
    assert len(line.get_xdata()) <= 800 and line.get_ydata()[[0, -1]].tolist() == [1, 1 / 5000]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("centre", ["mean", "median"])
@pytest.mark.parametrize(
    "costs", [[0, 0], [3, 0], [np.inf, 1], [np.inf, np.inf], [1e200, 1], [2, 2], [1, -1]]
)
def test_awkward_costs_are_plotted_without_a_warning(costs, centre, log):
    arms = {"_one": [([0, 5], costs)], r"$\many{$": [([0, 5], costs)] * 7}
    picture = plot_convergence(arms, until=9, centre=centre, log=log)
    assert picture.png() and len(picture.axes[0].get_legend().get_texts()) == 2
    low, high = picture.axes[0].get_ylim()
    assert all(low <= cost <= high for cost in costs if cost < np.inf)


def test_success_counts_all_runs_and_stops_where_nothing_is_known():
    arms = {"a": ([0, 2, 2, 4], [1, 1, 0, 0]), "b": ([2], [1]), "c": ([8], [0])}
    lines = plot_success(arms).axes[0].lines
    assert lines[0].get_xdata().tolist() == [0, 2, 4, 8]
    expected = [[0.25, 0.5, 0.5, np.nan], [0, 1, 1, 1], [0, 0, 0, 0]]
    np.testing.assert_array_equal([line.get_ydata() for line in lines], expected)


@pytest.mark.parametrize(
    ("arms", "options", "message"),
    [
        ({}, {}, "at least one name"),
        ({"a": []}, {}, "at least one run"),
        ({"a": [([2, 1], [1, 0])]}, {}, "in order"),
        ({"a": [([0], [1])]}, {"centre": "mode"}, "mean, median"),
        ({"a": [([0], [1])]}, {"start": 5, "until": 5}, "later than start"),
    ],
)
def test_bad_input_is_named(arms, options, message):
    with pytest.raises(ValueError, match=message):
        plot_convergence(arms, **options)


@pytest.mark.parametrize("name", ["arm {}", "nodes={}, mutation_rate=0.05, crossover_rate=0.75"])
def test_a_long_legend_covers_no_curve_and_stays_in_the_picture(name):
    names = [name.format(k) for k in range(5)]
    for picture in (
        plot_convergence({name: [([0, 5], [3, 1])] for name in names}),
        plot_success({name: ([2, 4], [1, 0]) for name in names}),
    ):
        picture.png()
        (ax,) = picture.axes
        legend = ax.get_legend().get_window_extent()
        assert not legend.overlaps(ax.bbox)
        assert all(picture.bbox.contains(*corner) for corner in legend.corners())
