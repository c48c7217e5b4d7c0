import gc
import threading
import weakref

import numpy as np
import pytest

import cgp_lit as cl
from cgp_lit.widgets import Blend, FundLab, Genome, LiveRun, Race, SASCStep
from cgp_lit.widgets.blend import stretches
from cgp_lit.widgets.menus import METHODS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
X = np.random.default_rng(0).normal(size=(40, 2))


@pytest.mark.parametrize("seed", range(5))
def test_the_jumps_are_where_the_program_changes(seed):
    grid = cl.Grid(["x", "y"], ["add", "sin", "mul"], nodes=8)
    mother, father = grid.random("real", seed), grid.random("real", seed + 100)
    edges, programs = stretches(lambda r: cl.to_program((1 - r) * mother + r * father, grid))

    def at(r):
        return cl.to_program((1 - r) * mother + r * father, grid)

    for edge, before, after in zip(edges[1:], programs, programs[1:], strict=False):
        assert at(edge - 1e-9) == before != after == at(edge + 1e-9)
    assert all(at(r) == programs[np.searchsorted(edges, r) - 1] for r in np.linspace(0.001, 0.999, 200))


def test_every_gene_can_take_every_value():
    widget = Genome(nodes=2)
    for gene in range(widget.grid.genes):
        for value in (0, 0.5, 1):
            widget.set(gene=gene, value=value)
            count = len(widget.grid.legal_values(gene))
            assert not widget.message and f"integer {min(int(value * count), count - 1)}:" in widget.view.text


@pytest.mark.parametrize("method", METHODS.values())
def test_a_rewound_run_shows_what_a_shorter_run_finds(method):
    live = LiveRun(method=method, seed=2)
    live.set(generation=60)
    live.set(generation=25)
    assert not live.message and live.program == cl.evolve(live["problem"], live.search, 25, seed=2).program


@pytest.mark.parametrize("kind", [Genome, Blend, LiveRun])
@pytest.mark.parametrize(
    ("inputs", "y"), [(X, 1e9 * X[:, 0] * X[:, 1]), (X[:, :1], np.zeros(40)), (X[:1], [3])]
)
def test_any_regression_can_be_shown_and_its_names_stay_text(kind, inputs, y):
    widget = kind(cl.Regression(inputs, y, names=["<b>$a_$", "<b>c"][: inputs.shape[1]]))
    assert not widget.message and "<b>$" not in widget._repr_mimebundle_()["text/html"]
    assert "<b>" not in widget.view.text


@pytest.mark.parametrize(
    ("kind", "control", "bad", "good", "complaint"),
    [
        (LiveRun, "crossover_rate", 1.5, 0.5, "Crossover rate must be"),
        (LiveRun, "size", 10**9, 10, "Nodes must be"),
        (LiveRun, "seed", -1, 1, "Seed must be"),
        (LiveRun, "generations", 0, 10, "Generations must be"),
        (Race, "rates", "0,5", "0.5; 1", "Crossover rates must be numbers"),
        (Race, "rates", "", "0.25,0.5", "Crossover rates must be numbers"),
        (Race, "methods", (), ("sasc",), "1 to 8 entrants"),
        (Race, "runs", 0, 1, "Runs must be"),
        (FundLab, "rule", "min(A1,", "max(A1, B1)", "min(A1,"),
    ],
)
def test_a_bad_setting_is_named_and_keeps_the_view(kind, control, bad, good, complaint):
    widget = kind()
    view = widget.view
    widget.set(**{control: bad})
    assert complaint in widget.message and widget.view == view
    widget.press("start" if kind is Race else "play")
    widget.wait()
    assert complaint in widget.message and widget.view == view
    widget.set(**{control: good})
    assert not widget.message


def test_a_run_that_is_solved_stops_and_can_be_played_again():
    live = LiveRun(cl.Regression(X, X[:, 0] * X[:, 1] + X[:, 0], tolerance=1e-9))
    for _ in range(2):
        live.set(speed=25)
        live.press("play")
        live.wait()
        assert "Solved!" in live.view.text and live.generation < 500


def test_a_cancelled_race_keeps_the_runs_that_compare_would_make():
    race, shown = Race(), threading.Event()
    race.screen.footer.observe(lambda _: shown.set(), "value")
    race.set(runs=10_000)
    race.press("start")
    assert shown.wait(300)
    race.press("cancel")
    race.wait()
    assert "Cancelled" in race.view.text and race.study.interrupted
    whole = cl.compare(
        race["problem"], race.experiment.arms, race.study.runs.run.max() + 1, 500, progress=False
    )
    assert len(race.study.runs.merge(whole.runs)) == len(race.study.runs)


def test_closing_ends_the_thread_and_frees_the_figure():
    live = LiveRun()
    live.press("play")
    picture, threads = weakref.ref(live.chart.picture), live._threads
    live.close()
    del live
    gc.collect()
    assert picture() is None and not any(thread.is_alive() for thread in threads)


def test_own_parents_may_hold_constants_and_be_single_leaves():
    step = SASCStep(cl.Tree("2 * x + sin(y)", 0.3), cl.Tree("x"))
    step.set(father_point=1)
    assert str(step.step.child.program) == "2 * x" and not step.message


def test_the_fund_lab_takes_own_returns():
    returns = cl.synthetic_market(30).iloc[:, :3].set_axis(["US bonds", "gold", "oil"], axis=1)
    with pytest.raises(ValueError, match="need a rule"):
        FundLab(returns)
    lab = FundLab(returns, "min(gold, oil)", scenario=1)
    lab.set(generation=20)
    assert "Sectors found: 1 of 1" in lab.view.text and "the error is 0 " in lab.view.text
