"""Starts, callbacks, statistics, scaling, and the history of a long run."""

import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import cgp_lit as cl
from cgp_lit.evolution import history, islands

x = np.linspace(-1, 1, 30)
y = np.sin(3 * x)
PROBLEM = cl.Regression(x, y, constants=[1])
SEARCHES = {
    "integer": cl.CGP(30),
    "real": cl.CGP(30, cl.Generational(12), "blend"),
    "trees": cl.Trees(cl.Generational(12), max_size=25),
    "islands": cl.Islands(cl.CGP(30, cl.MuPlusLambda(2, 4)), 3, 8, 3),
}
each_search = pytest.mark.parametrize("search", SEARCHES.values(), ids=SEARCHES)
GOOD = "(x + x + x) * (1 - x**2)"


def mse(program):
    return np.mean((program.predict(x) - y) ** 2)


@each_search
@pytest.mark.parametrize(
    "start", [GOOD, cl.parse(GOOD), ["x", cl.Tree(GOOD)][1:], pd.Series([GOOD])], ids=type
)
def test_a_run_starts_from_a_formula(search, start):
    run = cl.evolve(PROBLEM, search, 0, start=start)
    assert (
        run.cost == pytest.approx(mse(cl.parse(GOOD)))
        and cl.evolve(PROBLEM, search, 20, start=start).cost <= run.cost
    )


@each_search
@pytest.mark.parametrize("source", SEARCHES.values(), ids=SEARCHES)
def test_a_run_starts_from_a_run_in_any_encoding(search, source):
    before = cl.evolve(PROBLEM, source, 5, start=GOOD)
    after = cl.evolve(PROBLEM, search, 0, seed=1, start=before)
    assert after.cost <= before.cost
    if search is source and not isinstance(search, cl.Islands):
        costs = before.population.cost.tolist()  # a best that has left the population takes the last place
        assert after.population.cost.tolist() in (costs, [before.cost, *costs[:-1]])


def test_a_scale_goes_into_a_start_or_is_found_again():
    problem, scaled = cl.Regression(x, 100 + 37 * x * x), cl.CGP(10, cl.Generational(20), scaling=True)
    run = cl.evolve(problem, scaled, 50)
    assert run.cost < 1e-20 and cl.evolve(problem, cl.Trees(), 0, start=run).cost < 1e-20
    assert all(
        cl.evolve(problem, scaled, 0, start=start).cost == run.cost for start in (run.program, run.front)
    )
    with pytest.raises(ValueError, match="needs constants"):
        cl.evolve(problem, cl.CGP(30), 0, start=run)
    assert (
        cl.SymbolicRegressor(search=scaled, evaluations=300, random_state=0)
        .fit(x[:, None], y)
        .score(x[:, None], y)
        > 0.9
    )


def test_tuning_gives_an_arms_start_to_each_of_its_candidates():
    arms = {"seeded": cl.sweep(cl.CGP(30), mutation_rate=[0.1, 0.2]), "fresh": cl.CGP(30)}
    runs = cl.tune(PROBLEM, arms, 2, generations=0, start={"seeded": GOOD}).study.runs
    assert np.isclose(runs.cost, mse(cl.parse(GOOD))).tolist() == [True] * 4 + [False] * 2


def test_genomes_start_a_search_in_the_other_encoding():
    grid = SEARCHES["real"].grid(PROBLEM)
    genomes = np.array([grid.random("integer", seed) for seed in range(12)])
    members = cl.evolve(PROBLEM, SEARCHES["real"], 0, start=genomes).population
    assert sorted(members.program.map(str)) == sorted(str(cl.to_program(g, grid)) for g in genomes)
    real = grid.random("real")
    assert cl.evolve(PROBLEM, SEARCHES["integer"], 0, start=real.tolist()).program == cl.to_program(
        real, grid
    )


@pytest.mark.parametrize(
    ("search", "start", "words"),
    [
        (cl.CGP(2), GOOD, "needs nodes=5"),
        (cl.CGP(), "2.5 * x", r"constants=\[2.5\]"),
        (cl.CGP(), "sin(x)", "'sin'"),
        (cl.CGP(), "z", "'z'"),
        (cl.CGP(), "t = x + previous(t); t", "recurrent"),
        (cl.CGP(), ["x", "x * x"], "that many members"),
        (cl.CGP(), [1, 2, 3], "301 numbers"),
        (cl.CGP(), 7, "start must be"),
        (cl.Trees(max_size=5), GOOD, "max_size=11"),
        (cl.Trees(max_height=2), GOOD, "max_height=4"),
        (cl.Trees(), "t = x + previous(t); t", "recurrent"),
        (cl.Trees(), [0, 0, 0, 1], "to_program"),
    ],
)
def test_a_start_that_does_not_fit_says_what_it_needs(search, start, words):
    with pytest.raises(ValueError, match=words):
        cl.evolve(PROBLEM, search, 0, start=start)


@each_search
def test_a_callback_sees_each_generation_changes_nothing_and_can_stop(search):
    seen, plain = [], cl.evolve(PROBLEM, search, 15)
    run = cl.evolve(PROBLEM, search, 100, callback=lambda now: seen.append(now) or now.generations == 15)
    assert run.history.equals(plain.history) and not run.interrupted
    assert [[now.generations, now.evaluations, now.cost] for now in seen] == plain.history.iloc[
        :, :3
    ].to_numpy().tolist()
    assert all(mse(now.program) == pytest.approx(now.cost) for now in seen)
    assert [now.population["size"].mean() for now in seen] == pytest.approx(plain.history.mean_size.tolist())


def test_a_callback_sees_the_generation_that_solves_the_problem():
    seen, problem = [], cl.Regression(x, x**3, tolerance=1e-9)
    run = cl.evolve(
        problem, SEARCHES["real"], callback=lambda now: seen.append((now.generations, now.solved))
    )
    assert run.solved and seen == [(g, g == run.generations) for g in range(run.generations + 1)]


@each_search
def test_statistics_survive_a_checkpoint(search, tmp_path):
    own = {"statistics": {"diversity": cl.diversity, "largest": lambda now: now.population["size"].max()}}
    for evaluations in (5, 57, 200):
        run = cl.evolve(PROBLEM, search, evaluations=evaluations, checkpoint=tmp_path / "run", **own)
    assert run.history.equals(cl.evolve(PROBLEM, search, evaluations=200, **own).history)
    assert run.history.notna().all(axis=None)
    assert run.history.diversity.iloc[-1] == run.population.cost.nunique() / len(run.population)


def test_a_study_thins_its_curves_and_keeps_their_ends():
    own = {"size": lambda now: 0}
    with pytest.raises(ValueError, match="built-in column"):
        cl.compare(PROBLEM, SEARCHES, statistics=own)
    study = cl.compare(PROBLEM, {"a": cl.CGP(5)}, 1, 3001, statistics={"now": lambda now: now.generations})
    curve = study.curves("now")
    assert (
        curve.generation.tolist() == curve.value.tolist() == [*range(0, 3001, 16), 3001]
        and study.runs.now[0] == 3001
    )


@pytest.mark.parametrize(
    "own",
    [
        {"callback": lambda now: 1 / (3 - now.generations) > 9},
        {"statistics": {"s": lambda now: "low" if now.generations > 2 else 0}},
    ],
)
def test_a_watcher_that_fails_is_named_and_the_best_survives(own):
    with pytest.raises((ZeroDivisionError, ValueError), match=r"callback '<lambda>'|statistic 's'") as caught:
        cl.evolve(PROBLEM, SEARCHES["trees"], **own)
    assert caught.value.run.program == cl.evolve(PROBLEM, SEARCHES["trees"], 3).program


@pytest.mark.parametrize("search", [cl.CGP(30), cl.Islands(cl.CGP(30), 2, 2500, 100)], ids=["one", "islands"])
def test_a_thinned_history_keeps_every_improvement(search, monkeypatch, tmp_path):
    full = cl.evolve(PROBLEM, search, 5000).history
    for module in (history, islands):
        monkeypatch.setattr(module, "MOST_RECORDS", 64)
    thin = cl.evolve(PROBLEM, search, 5000).history
    improved = full[full.best_cost.diff() != 0]
    assert set(improved.generation) | {5000} <= set(thin.generation) and len(thin) < 128 + 3 * len(improved)
    columns = ["generation", "evaluations", "best_cost"]
    assert thin[columns].equals(full.loc[thin.generation, columns].reset_index(drop=True))
    for generations in (50, 777, 2501, 5000):
        resumed = cl.evolve(PROBLEM, search, generations, checkpoint=tmp_path / "run")
    assert resumed.history.equals(thin)


def test_two_million_generations_leave_a_small_history_and_checkpoint(tmp_path):
    run = cl.evolve(
        cl.Regression(x[:4], y[:4]), cl.CGP(3), 2_000_000, checkpoint=tmp_path / "run", progress=False
    )
    assert len(run.history) < 2**17 and (tmp_path / "run").stat().st_size < 6e6


@pytest.mark.parametrize("loss", ["mse", "sae"])
@pytest.mark.parametrize(
    "search", [cl.CGP(10, cl.Lexicase(10), recurrent=0.1), SEARCHES["trees"]], ids=["graphs", "trees"]
)
def test_scaled_programs_are_least_squares_fits_with_their_true_cost(search, loss):
    X = np.random.default_rng(0).uniform(1, 2, (300, 2))
    answers = (
        1e6
        + 1e-2
        * np.column_stack([X[:, 0] ** 2 / X[:, 1], np.sin(X[:, 1])])[:, : 1 + isinstance(search, cl.CGP)]
    )
    run = cl.evolve(cl.Regression(X, answers, loss=loss), replace(search, scaling=True), 30)
    for cost, size, program in (
        pickle.loads(pickle.dumps(run)).population.query("cost < inf").iloc[:, :3].to_numpy()
    ):
        errors = program.predict(X).reshape(300, -1) - answers
        assert (
            cost == pytest.approx(np.mean(errors**2) if loss == "mse" else np.abs(errors).sum())
            and size == program.size
        )
    best = run.program.predict(X).reshape(300, -1)[:, 0] - 1e6
    assert np.polyfit(best, answers[:, 0] - 1e6, 1) == pytest.approx([1, 0], abs=1e-5)
    again = cl.evolve(cl.Regression(X, answers, loss=loss), replace(search, scaling=True), 0, start=run)
    assert again.cost == run.cost and (
        isinstance(search, cl.CGP) or len(cl.Tree.of(run).rho) == run.program.size
    )


def test_the_front_is_a_dataframe_that_draws_itself():
    front = cl.evolve(PROBLEM, cl.Trees(cl.NSGA2(30), max_size=15), 20).front
    assert isinstance(front, pd.DataFrame) and list(front) == ["cost", "size", "program"]
    assert np.array_equal(front.plot().axes[0].lines[0].get_xydata(), front[["size", "cost"]])
    hopeless = cl.evolve(cl.Task(lambda program: np.nan, ["x"]), cl.CGP(3), 2)
    assert hopeless.front.empty and hopeless.cost == np.inf
