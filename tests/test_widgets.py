import gc
import re
import threading
import weakref

import numpy as np
import pytest

import cgp_lit as cl
from cgp_lit.widgets import Blend, FundLab, Genome, LiveRun, Race, SASCStep
from cgp_lit.widgets.blend import stretches
from cgp_lit.widgets.fund_lab import sector_points
from cgp_lit.widgets.menus import METHODS, QUARTIC, SEXTIC, SINE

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
        (LiveRun, "formula", "x +", "x + 2", "Cannot read the formula"),
        (FundLab, "rule", "min(A1,", "max(A1, B1)", "min(A1,"),
    ],
)
def test_a_bad_setting_is_named_and_the_view_is_said_to_be_old(kind, control, bad, good, complaint):
    widget = kind()
    view, problem = widget.view, widget.problem
    widget.set(**{control: bad})
    assert complaint in widget.message and widget.view == view
    widget.press("play")
    widget.wait()
    assert complaint in widget.message and widget.view == view and widget.problem is problem
    assert "last settings that worked" in widget.screen.message.value
    widget.set(**{control: good})
    assert not widget.message and "last settings" not in widget.screen.message.value


def finished(race, **settings):
    race.set(**settings)
    race.press("start")
    race.wait()
    assert not race.message and "Finished" in race.view.text
    return race.study


@pytest.mark.parametrize(
    ("control", "value", "complaint"),
    [
        ("rates", "0,5", "A crossover rate must be"),
        ("rates", "", "Crossover rates must be numbers"),
        ("methods", (), "1 to 8 entrants"),
        ("runs", 0, "Runs must be"),
        ("size", 1, "CGP nodes must be"),
        ("formula", "x +", "Cannot read the formula"),
        ("rates", "0.25,1", ""),
        ("formula", "x^3", ""),
        ("problem", QUARTIC, ""),
        ("seed", 1, ""),
    ],
)
def test_a_race_keeps_no_results_under_other_settings(control, value, complaint):
    finished(race := Race(), runs=2, generations=5)
    race.set(**{control: value})
    for _ in range(2):
        assert complaint in race.message and bool(complaint) == bool(race.message)
        assert race.study is None and "<table" not in race.view.footer
        race.press("cancel")


def test_a_setting_that_changes_ends_a_race_under_way():
    race = Race()
    race.set(runs=10_000)
    race.press("start")
    race.set(seed=1)
    race.wait()
    assert race.study is None and "press Start" in race.view.text


def test_the_race_is_fair_to_trees():
    race = Race()
    runs = finished(race, methods=("blend", "subtree"), rates="0.75", runs=20).runs
    assert runs[runs.arm == "subtree 0.75"].solved.sum() >= 5
    assert "Equal budgets" in race.view.footer and "unfair" not in race.view.footer
    runs = finished(race, problem=SINE, runs=2, generations=30, tree_size=10).runs
    assert runs.evaluations.nunique() == 1 and "unfair to trees" in race.view.footer


@pytest.mark.parametrize("formula", ["x^4 + x^3 + x^2 + x", "x^2 + 2*x + 1", "x^3 - x"])
@pytest.mark.parametrize("runs", [1, 6])
def test_the_race_shows_rounding_error_as_zero(formula, runs):
    study = finished(race := Race(), formula=formula, methods=("none", "blend", "subtree"), runs=runs)
    assert study.runs.solved.any() and not re.search(r"\de-1\d", race.view.footer)


@pytest.mark.parametrize("kind", [LiveRun, Race])
@pytest.mark.parametrize(
    ("formula", "complaint"),
    [
        ("2x", "column 2"),
        ("sinus(x)", "unknown function 'sinus'"),
        ("x * y", "has 2: x, y"),
        ("3", "has none"),
        ("x²", "Write a power as x^2"),
        ("x, x", "one value for each x"),
        ("previous(x)", "one value for each x"),
        ("log(x)", "not finite at x = -1"),
        ("1e300 * x", "larger than"),
        ("<img src=x onerror=alert(1)>", "Cannot read the formula"),
        ("`<img src=x>`", "not the name of a variable"),
        ("__import__('os')", "Cannot read the formula"),
        ("", "empty"),
        pytest.param("x + " * 10**5 + "x", "may have 200 characters", id="huge"),
    ],
)
def test_a_wrong_formula_is_explained_until_it_is_mended(kind, formula, complaint):
    widget = kind()
    widget.set(formula=formula, seed=1)
    assert complaint in widget.message and "<img" not in widget.screen.message.value
    widget.set(problem=QUARTIC)
    assert not widget.message and widget["formula"] == "x^4 + x^3 + x^2 + x"


def test_the_menu_and_the_typed_formula_agree():
    live = LiveRun()
    live.set(formula="t^3 - t", generation=10)
    t = live.problem.X[:, 0]
    assert np.allclose(live.problem.y, t**3 - t) and live.problem is live["problem"]
    assert live.controls["problem"].label == "Typed: t^3 - t" and live.run.program == live.program
    live.set(formula="x^6 - 2*x^4 + x^2")
    assert live.controls["problem"].label == SEXTIC
    live.set(problem="Typed: t^3 - t")
    assert live["formula"] == "t^3 - t" and live.problem.inputs == ("t",)


def test_trees_get_their_usual_settings_unless_others_were_typed():
    live = LiveRun()
    live.set(mutation_rate=0.3, method="subtree")
    assert (
        (live["size"], live["mutation_rate"])
        == (live.search.max_size, live.search.mutation_rate)
        == (50, 0.3)
    )
    live.set(method="none")
    assert live["size"] == live.search.nodes == 20 and live.controls["crossover_rate"].disabled


def test_a_given_search_is_played_with_no_controls_for_another():
    live = LiveRun(search=(search := cl.CGP(12, cl.MuPlusLambda(1, 4))))
    live.set(generation=40)
    assert live.program == cl.evolve(live.problem, search, 40, seed=0).program
    assert not {"method", "crossover_rate", "mutation_rate", "population", "size"} & set(live.controls)
    with pytest.raises(ValueError, match="not both"):
        LiveRun(method="sasc", search=search)


def test_every_gene_can_take_every_integer_and_shows_one_number():
    widget = Genome(nodes=3)
    for gene in range(widget.grid.genes):
        widget.set(gene=gene)
        for integer in widget.grid.legal_values(gene).tolist()[::-1]:
            widget.set(integer=integer)
            assert widget.integers[gene] == integer and widget.genome[gene] == widget["value"]
            assert f"Gene {gene} is {widget['value']:.2f}." in widget.view.text


def test_a_move_is_called_neutral_exactly_if_it_keeps_the_cost():
    widget, verdicts = Genome(nodes=2, genome=[0.6, 0.2, 0.7, 0.1, 0.1, 0.1, 0.6]), []
    widget.set(gene=0)
    for value in (0.1, 0.12, 0.6, 0.9, 0.3, 0.61):
        before = widget.program.predict(widget.problem.X)
        widget.set(value=value)
        verdicts.append("Neutral" in widget.view.text)
        assert verdicts[-1] == np.allclose(before, widget.program.predict(widget.problem.X))
    assert len(set(verdicts)) == 2


@cl.crossover(encodings="real")
def bent(child, mother, father, layout, rng, r=0.5):
    child[:] = mother + 2 * r * r * (father - mother)  # it passes the father at r = √½


@cl.crossover(encodings="real")
def deaf(child, mother, father, layout, rng, r=0.5):
    for gene in range(len(child)):
        child[gene] += cl.uniform(rng) * (father[gene] - mother[gene])


def test_the_blend_follows_a_curved_path_and_names_an_illegal_child():
    widget, straight = Blend(crossover=bent), Blend().edges[1:-1]
    assert np.allclose(widget.edges[1 : 1 + len(straight)], np.sqrt(straight / 2))
    widget.set(r=1)
    assert widget.child is widget.program is None
    assert "illegal" in widget.view.text and "must be from 0 to 1" in widget.view.text
    widget.set(r=0.5)
    assert np.allclose(widget.child, (widget.mother + widget.father) / 2)


@pytest.mark.parametrize("crossover", [deaf, "one_point", "gene_blend", "rho_graft"])
def test_a_crossover_that_r_does_not_steer_shows_random_children(crossover):
    widget, children = Blend(crossover=crossover), set()
    for draw in range(2, 8):
        widget.set(draw=draw)
        children.add(tuple(widget.child))
    assert len(children) > 1 and "r" not in widget.controls


def test_a_given_tree_crossover_is_shown_first_whatever_its_name():
    widget = SASCStep(crossover=cl.SASC(innovation=False))
    assert (
        np.array_equal(widget.step.father_weights, widget.father.rho) and widget.controls["measure"].disabled
    )
    widget.set(operator="SASC")
    assert widget.step.father_weights[1] < widget.father.rho[1] and not widget.controls["measure"].disabled


def test_by_default_the_fund_lab_marks_most_sectors_on_any_seed():
    lab = FundLab()
    for seed in range(3):
        lab.show_frame({"seed": seed, "generation": 500})
        points = sector_points(lab.tree, lab.market)
        assert len(lab.found) == len(points) >= 3 and lab.view.footer.count("✓") >= 6
        for sector, point in points.items():
            assert np.allclose(
                *(p.predict(lab.market.seen) for p in (lab.tree.subtree(point), lab.market.sectors[sector]))
            )


def test_the_fund_labs_menu_follows_a_typed_rule():
    lab = FundLab(scenario=1)
    lab.set(rule="max(A1, B1)")
    assert lab.controls["example"].label == "Typed: max(A1, B1)" and str(lab.market.rule) == "max(A1, B1)"
    lab.set(example="Two sectors")
    assert lab["rule"] == lab["example"] and len(lab.market.sectors) == 2


def test_a_run_that_is_solved_stops_and_can_be_played_again():
    live = LiveRun(cl.Regression(X, X[:, 0] * X[:, 1] + X[:, 0], tolerance=1e-9))
    for _ in range(2):
        live.set(speed=25)
        live.press("play")
        live.wait()
        assert "Solved!" in live.view.text and live.generation < 500


def test_a_cancelled_race_keeps_the_runs_that_compare_would_make():
    race, shown = Race(), threading.Event()
    race.screen.footer.observe(lambda _: race.study and shown.set(), "value")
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
    picture, threads = weakref.ref(live._fit.picture), live._threads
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
