"""Each widget, operated by mouse and keyboard in JupyterLab, against what the library computes by itself."""

import re

import numpy as np
import pytest
from browsing import BROWSERS, Lab, chromium, jupyter_lab, required
from legibility import FAINT_TEXT, LOST_TEXT
from playwright.sync_api import expect

import cgp_lit as cl
from cgp_lit import widgets
from cgp_lit.papers import sasc_protocol
from cgp_lit.papers.crossover_protocol import problem as polynomial

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("jupyter")]
X, SEXTIC = np.linspace(-1, 1, 50), polynomial("sextic")


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    required(*BROWSERS)
    with jupyter_lab(tmp_path_factory.mktemp("lab")) as url, chromium() as page:
        yield Lab(page, url)


def cost(program):
    return np.abs(program.predict(X) - (X**4 + X**3 + X**2 + X)).sum()


def test_genome_shows_how_far_a_change_reaches(lab):
    lab.open("Genome(nodes=2, genome=[0.6, 0.2, 0.7, 0.1, 0.1, 0.1, 0.6])")  # x × 1, and an inactive node
    lab.choose("Gene", "0: node 2, function")
    lab.shows("Gene 0 is 0.60")
    with lab.redrawing():
        lab.nudge("Its value", "ArrowRight")
    lab.shows("Gene 0 is 0.61. From 0.5 to 0.75 it stands for the integer 2: ×.")
    lab.shows("Neutral: the gene still stands for the same integer")
    with lab.redrawing(1):
        lab.type("Its value", 0.1)
    lab.shows(f"Not neutral: the cost went from {cost(cl.parse('x')):.4g} to {cost(cl.parse('x + 1')):.4g}")
    lab.shows("Formula: x + 1")
    lab.nudge("Its integer", "ArrowRight")
    lab.shows("Gene 0 is 0.37. From 0.25 to 0.5 it stands for the integer 1")
    expect(lab.control("Its value").locator(".widget-readout")).to_have_text("0.37")
    expect(lab.run("print(widget.program)", 1)).to_contain_text("x - 1")


def test_showing_a_gene_does_not_move_it(lab):
    lab.open("Genome(nodes=2, genome=[0.2481, 0.2, 0.7, 0.1234, 0.1, 0.1, 0.6])")
    lab.choose("Gene", "0: node 2, function")
    lab.shows("Gene 0 is 0.24")
    expect(lab.control("Its value").locator(".widget-readout")).to_have_text("0.24")
    expect(lab.run("print(*widget.genome[[0, 3]])", 1)).to_contain_text("0.2481 0.1234")


def test_blend_goes_from_mother_to_father(lab):
    grid = cl.Grid(["x", 1.0], ["add", "sub", "mul", "div"], 5)
    mother, father = grid.random("real", 1), grid.random("real", 2)
    lab.open(f"Blend(nodes=5, mother={mother.tolist()}, father={father.tolist()})")
    lab.shows("Jumps passed: 0 of")
    for r in (0.3, 0.65, 1):
        with lab.redrawing():
            lab.type("Share r", r)
        child = cl.to_program((1 - r) * mother + r * father, grid)
        lab.shows(f"At r = {r:.3f} the child costs {cost(child):.4g}.")
        lab.shows(f"Formula: {child}")
    lab.shows(re.compile(r"Jumps passed: ([1-9]\d*) of \1\."))


def test_live_run_steps_plays_pauses_and_rewinds(lab):
    search = cl.CGP(20, cl.Generational(50, 2, 7), "blend", mutation_rate=0.2, hold_outputs=True)
    sine = cl.Regression(X, np.sin(3 * X), loss="sae", constants=[1])

    def shows_generation(generation):
        run = cl.evolve(sine, search, generation, seed=0)
        lab.shows(f"Generation {generation}: the best cost is {run.cost:.4g}.")
        lab.shows(f"Formula: {run.program}")

    lab.open("LiveRun()")
    with lab.redrawing():
        lab.press("Step")
    shows_generation(1)
    lab.press("Play")
    lab.shows(re.compile(r"Generation \d\d:"))
    expect(lab.run("print(any(t.is_alive() for t in widget._threads))", 1)).to_contain_text("True")
    lab.press("Pause")
    expect(lab.run("widget.wait(); print('paused', widget.generation == 500)", 1)).to_contain_text(
        "paused False"
    )
    lab.type("Generation", 5)
    shows_generation(5)
    lab.press("Reset")
    shows_generation(0)
    lab.type("Population", 1)
    lab.shows("Population must be a whole number from 4")
    lab.type("Population", 30)
    lab.shows("30 evaluations")
    expect(lab.widget.get_by_role("alert")).to_have_text("")


def test_a_formula_can_be_typed_and_a_wrong_one_stays_text(lab):
    lab.open("LiveRun()")
    lab.type("Formula", "<b>x</b>")
    lab.shows("<b>x</b>")
    lab.shows("from the last settings that worked")
    with lab.redrawing(1):
        lab.type("Formula", "x^3 - x")
    expect(lab.control("Problem").locator("option:checked")).to_have_text("Typed: x^3 - x")
    expect(lab.widget.get_by_role("alert")).to_have_text("")
    expect(lab.run("print(widget.problem.y[1].round(4))", 1)).to_contain_text(f"{X[1] ** 3 - X[1]:.4f}")
    lab.choose("Problem", "sin 3x")
    expect(lab.control("Formula").locator("input")).to_have_value("sin(3*x)")


def test_race_fills_in_and_can_be_cancelled(lab):
    lab.open("Race()")
    lab.type("Crossover rates", "0.5")
    lab.type("Runs", 10_000)
    lab.press("Start")
    lab.shows("Running: ")
    expect(lab.widget.locator("tbody td:first-child")).to_have_text(["mutation only", "blend 0.5"])
    lab.press("Cancel")
    lab.shows("Cancelled: ")
    lab.type("Runs", 8)
    expect(lab.widget.locator("table")).to_have_count(0)
    with lab.redrawing():
        lab.press("Start")
    lab.shows("Finished: 16 of 16 runs.")
    search = cl.CGP(10, cl.Generational(50, 2, 7), "blend", 0.5, mutation_rate=0.2, hold_outputs=True)
    expected = cl.compare(SEXTIC, {"blend 0.5": search}, 8, 500, progress=False).summary(as_text=True)
    expect(lab.widget.locator("tbody tr").last).to_contain_text(expected["median generations"].iloc[0])


def test_sasc_step_weighs_the_points_and_splices(lab):
    lab.open("SASCStep()")
    lab.choose("Father's point", "4: max(C, D)")
    lab.choose("Mother's point", "4: mean(C, E)")
    lab.shows("Child: mean(min(B, A), max(C, D))")
    lab.shows(f"max(C, D) (point 4), which has a chance of {0.3 / (0.1 + 0.3 + 0.1 + 4 * 0.001):.1%}")
    lab.shows(f"mean(C, E) (point 4), which has a chance of {0.208 / (3 * 0.208 + 4 * 0.01):.1%}")
    with lab.redrawing(1):
        lab.choose("SASC's measure", "Jaccard index")
    lam = 0.01 + 0.99 * 0.2 * np.array([1 / 5, 0, 0, 0, 1 / 3, 1 / 2, 0])
    lab.shows(f"mean(C, E) (point 4), which has a chance of {lam[4] / lam.sum():.1%}")
    with lab.redrawing(2):
        lab.press("Draw again")  # the same points, and new noise on ρ
    lab.choose("Operator", "SSAC")
    lab.shows(f"max(C, D) (point 4), which has a chance of {0.3 / 1.3:.1%}")


def test_fund_lab_tracks_the_fund_and_counts_its_blocks(lab):
    market, rule = cl.synthetic_market(), "mean(min(A1, A2, A3), max(C1, C2, C3))"
    problem = cl.Regression(market, cl.parse(rule).predict(market), ["min", "max", "mean"])
    run = cl.evolve(problem, sasc_protocol.search("sasc", sasc_protocol.SCENARIOS[1]), 700, seed=0)
    lab.open("FundLab(seed=0)")
    lab.choose("Operator", "SASC (the paper's)")
    lab.choose("Scenario", "1: one population")
    lab.type("Lemon's rule", "min(A1, Z9)")
    lab.shows("The rule names Z9")
    lab.type("Lemon's rule", rule)
    lab.shows("of 2.")
    lab.choose("Speed", "200 generations a second")
    with lab.redrawing():
        lab.press("Play")
    lab.shows("Generation 700, after the warm-up")
    error = re.search(r"the error is (\S+)", lab.widget.inner_text())[1]
    assert float(error) == pytest.approx(1e6 * run.cost, rel=1e-3, abs=1e-9)
    tree = cl.Tree.of(run)
    for threshold in (0.001, 1):
        lab.type("Threshold of ρ", threshold)
        lab.shows(f"with ρ above {threshold}: {np.sum((tree.rho > threshold) & (tree.nodes['size'] > 1))}.")


@pytest.mark.parametrize("name", widgets.__all__)
def test_a_narrow_window_loses_no_text(lab, name):
    lab.open(f"{name}()")
    lab.page.evaluate("jupyterapp.shell.collapseLeft()")  # the file browser alone would fill the window
    try:
        for width in (600, 360):
            lab.page.set_viewport_size({"width": width, "height": 1200})
            room = "document.querySelector('.jp-Notebook').clientWidth"
            lab.page.wait_for_function(f"{room} > {width - 150} && {room} <= {width}")
            assert lab.widget.evaluate(LOST_TEXT) == []
    finally:
        lab.page.set_viewport_size({"width": 1400, "height": 1200})


def test_the_dark_theme_is_legible(lab):
    def theme(name):
        lab.page.evaluate("theme => jupyterapp.commands.execute('apputils:change-theme', {theme})", name)
        expect(lab.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)

    lab.open("FundLab()")
    lab.type("Seed", -1)
    lab.shows("Seed must be")
    theme("JupyterLab Dark")
    try:
        assert lab.widget.evaluate(FAINT_TEXT) == []
        arrow = lab.control("Operator").locator("select")
        expect(arrow).to_have_css("appearance", "auto")  # the browser's own, in the colour of the text
        expect(arrow).to_have_css("background-image", "none")
    finally:
        theme("JupyterLab Light")


def test_rerunning_a_cell_leaves_nothing_behind(lab):
    census = """import gc, threading, ipywidgets, matplotlib.figure
gc.collect(), gc.collect()
figures = sum(isinstance(thing, matplotlib.figure.Figure) for thing in gc.get_objects())
threads = sum("cgp_lit" in thread.name for thread in threading.enumerate())
print(f"{threads} threads, {figures} figures, {len(ipywidgets.widgets.widget._instances)} widgets")"""
    counts = []
    for _ in range(3):
        lab.run("from cgp_lit.widgets import *\nwidget = LiveRun()\nwidget.press('play')\nwidget")
        lab.shows(re.compile(r"Generation [1-9]"))
        lab.run("%reset -f out\ndel widget")
        expect(output := lab.run(census, 1)).to_contain_text("0 threads")
        counts.append(output.inner_text())
    assert counts[0] == counts[1] == counts[2]
