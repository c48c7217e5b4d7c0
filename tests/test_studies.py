"""Studies and suites: their runs, statistics, tables and tuning."""

import csv
import io
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cgp_lit as cl
from cgp_lit.evolution.population import NO_FATHER
from cgp_lit.lab import statistics

x = np.linspace(-1, 1, 20)
PROBLEMS = {
    "cubic": cl.Regression(x, x**3 + x, tolerance=0.01),
    "quartic": cl.Regression(x, x**4 + x**2, tolerance=0.01),
    "wave": cl.Regression(x, np.sin(4 * x), tolerance=0.01),
}
ARMS = {"=1+4": cl.CGP(20), "50% & <b>|_": cl.CGP(20, crossover="one_point"), "tiny": cl.CGP(1)}


@pytest.fixture(scope="module")
def suite():
    return cl.compare(PROBLEMS, ARMS, runs=12, evaluations=1501, jobs=2)


def test_each_run_is_the_one_that_its_seed_gives_and_budgets_are_equal(suite):
    assert suite.runs.seed.is_unique and (suite.runs.evaluations[~suite.runs.solved] == 1501).all()
    for row in suite.runs.itertuples():
        run = cl.evolve(PROBLEMS[row.problem], ARMS[row.arm], evaluations=1501, seed=row.seed)
        assert (run.cost, run.evaluations) == (row.cost, row.evaluations)
        assert run.program == suite[row.problem].programs(row.arm)[row.run]


def test_arms_with_different_broods_get_equal_evaluations_by_default():
    assert set(cl.compare(PROBLEMS["wave"], ARMS, runs=1).runs.evaluations) == {50 + 48 * 1000}


def exact_friedman(ranks):
    spreads = np.array([np.var(np.sum(rows, axis=0)) for rows in product(*map(permutations, ranks))])
    return np.mean(spreads >= spreads[0] - 1e-9)


def test_the_summary_agrees_with_scipy(suite):
    summary, runs = suite.summary(), suite.runs
    runs = runs.assign(badness=np.where(runs.solved, runs.evaluations - 1e4, runs.cost.round(10)))
    badness = runs.groupby(["problem", "arm"]).badness.apply(list)
    tested = summary.dropna(subset="p").sort_values("p")
    so_far = 0
    for place, ((problem, arm), row) in enumerate(tested.iterrows()):
        u, p = stats.mannwhitneyu(badness[problem, arm], badness[problem, "=1+4"])
        if 0 < u < 144:
            p = max(p, stats.brunnermunzel(badness[problem, arm], badness[problem, "=1+4"]).pvalue)
        so_far = max(so_far, min(1, p * (6 - place)))
        assert (row.chance_worse, row.p, row.p_holm) == pytest.approx((u / 144, p, so_far))
        assert row.chance_worse_low <= row.chance_worse <= row.chance_worse_high
    ranks = suite.ranks()
    assert ranks.loc["tiny", ["mean rank", "worse"]].tolist() == [3, 3]
    assert suite.friedman() == pytest.approx(exact_friedman(ranks[list(PROBLEMS)].to_numpy().T))


def test_friedman_with_ties():
    ranks = stats.rankdata(np.random.default_rng(0).integers(0, 3, (5, 3)), axis=1)
    assert statistics.friedman(ranks) == pytest.approx(exact_friedman(ranks))


def test_effects_agree_with_a_count_made_child_by_child():
    search = cl.CGP(10, cl.Generational(9, tournament=1), "one_point", 0.5, mutation_rate=0.2)
    evolution, counts = search.start(PROBLEMS["wave"]), np.zeros((2, 3), int)
    evolution.advance(0)
    population = evolution.population
    for generation in range(1, 40):
        children = population.order[9:].copy()
        evolution.advance(generation, evolution.evaluations + 3)
        evolution.advance(generation)
        for row, mother, father in zip(children, population.mothers, population.fathers, strict=True):
            best = population.cost[[mother] if father == NO_FATHER else [mother, father]].min()
            counts[int(father != NO_FATHER), 1 + int(np.sign(round(population.cost[row] - best, 12)))] += 1
    assert counts.all() and list(evolution.effects.values()) == counts.tolist()


def test_effects_follow_phases_and_islands():
    phases = cl.Phases(
        {0: cl.CGP(10, cl.Generational(10)), 5: cl.CGP(10, cl.Generational(10), "one_point", 1)}
    )
    study = cl.compare(PROBLEMS["wave"], {"a": cl.Islands(phases, 3, jobs=1)}, runs=2, generations=12)
    expected = {"point mutation": 2 * 3 * 8 * 5, "one_point + point mutation": 2 * 3 * 8 * 7}
    assert study.children().children["a"].to_dict() == expected


@pytest.mark.parametrize("of", ["summary", "runs", "children", "ranks"])
def test_tables_keep_their_shape_and_names_stay_text(suite, of, tmp_path):
    suite.table("csv", of, path=tmp_path / "table.csv")
    table = pd.read_csv(tmp_path / "table.csv")
    assert set(table.arm) == {"'=1+4", "50% & <b>|_", "tiny"}
    markdown = suite.table("markdown", of).replace(r"\|", "").splitlines()
    assert len(markdown) == len(table) + 2 and len({line.count("|") for line in markdown}) == 1
    latex = suite.table("latex", of)
    rows = [line for line in latex.replace(r"\&", "").splitlines() if line.endswith(r"\\")]
    assert latex.isascii() and len(rows) == len(table) + 1 and len({row.count("&") for row in rows}) == 1


def test_csv_keeps_every_digit(suite):
    rows = csv.DictReader(io.StringIO(suite.table("csv", "runs")))
    assert [float(row["cost"]) for row in rows] == suite.runs.cost.tolist()


def test_a_plot_holds_every_problem(suite):
    assert [ax.get_title() for ax in suite.plot().axes] == list(PROBLEMS)


def test_tuning_picks_the_better_setting_on_seeds_of_its_own():
    tuned = cl.tune(
        PROBLEMS, {"a": cl.sweep(cl.CGP(), nodes=[1, 30]), "b": cl.CGP(2)}, runs=8, evaluations=2000
    )
    assert [arms["a"].nodes for arms in tuned.values()] == [30] * 3
    final = cl.compare(PROBLEMS, tuned, runs=8, evaluations=2000)
    assert final.arms == ["a", "b"] and not set(final.runs.seed) & set(tuned.study.runs.seed)


def test_a_suite_stopped_before_its_first_run_still_shows():
    def stop(run, problem):
        raise KeyboardInterrupt

    suite = cl.compare(PROBLEMS, ARMS, runs=2, generations=1, measure=stop)
    assert (
        "Interrupted" in repr(suite) and suite.runs.empty and suite.ranks().empty and suite.children().empty
    )
