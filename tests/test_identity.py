"""A file belongs to one job and one way of breeding, and can be read without either."""

import importlib
import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import stored_jobs

import cgp_lit as cl
from cgp_lit.cgp import search as graphs
from cgp_lit.evolution import job_parts
from cgp_lit.evolution.trials import described_job
from cgp_lit.support.budgets import Budget
from cgp_lit.trees import search as trees

x = np.linspace(-1, 1, 20)
PROBLEM = cl.Regression(x, np.sin(3 * x), constants=[1])
RELEASED = Path(__file__).parent / "version_1"


@pytest.fixture(params=["store", "checkpoint"])
def job(request, tmp_path):
    "Runs a problem and a search with the same file each time. A greater `length` asks for more."

    def run(problem, search, length=2):
        if request.param == "store":
            return cl.compare(problem, {"a": search}, length, 3, jobs=1, store=tmp_path / "file").runs
        return cl.evolve(problem, search, length, checkpoint=tmp_path / "file").history

    run.path = tmp_path / "file"
    return run


@pytest.fixture
def config(tmp_path, monkeypatch):
    "A module of the user's."
    (tmp_path / "config.py").write_text("GENES = 2\ndef error(a, b):\n    return abs(a - b)\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("config")
    del sys.modules["config"]


def test_a_change_in_a_module_is_refused(job, config):
    def make():
        @cl.mutation
        def some(child, layout, rate, rng):
            for _ in range(config.GENES):
                cl.redraw(child, cl.below(rng, len(child)), layout, rng)

        problem = cl.Task(lambda program: config.error(program.function()(2.0), 5), ["x"])
        return problem, cl.CGP(5, mutation=some)

    assert job(*make()).equals(job(*make()))
    config.GENES = 3
    with pytest.raises(ValueError, match=r"config\.GENES is 2 in the file, and 3 now"):
        job(*make())
    config.GENES, config.error = 2, lambda a, b: (a - b) ** 2
    with pytest.raises(ValueError, match=r"config\.error"):
        job(*make())


@pytest.mark.filterwarnings("ignore:The loss")
def test_a_change_in_a_class_is_refused(job):
    class Loss:
        def __call__(self, predicted, actual):
            return float(np.mean(np.abs(predicted - actual)))

    job(cl.Regression(x, x**3, loss=Loss()), cl.CGP(5))
    Loss.__call__ = lambda self, predicted, actual: float(np.mean((predicted - actual) ** 2))
    with pytest.raises(ValueError, match="__call__"):
        job(cl.Regression(x, x**3, loss=Loss()), cl.CGP(5))


def test_a_change_that_no_code_shows_is_caught_by_what_the_functions_do(job, monkeypatch):
    @cl.selection(compiled=False)
    def chosen(members, rng):
        return int(os.environ["PARENT"])

    task = cl.Task(lambda program: program.size * float(os.environ["PRICE"]), ["x"])
    search = cl.CGP(5, cl.Generational(6, selection=chosen))
    for name, words in [("", ""), ("PRICE", "the cost '<lambda>'"), ("PARENT", "the (search|arm 'a')")]:
        for variable in ("PRICE", "PARENT"):
            monkeypatch.setenv(variable, "2" if variable == name else "1")
        if name:
            with pytest.raises(ValueError, match=f"{words} gives other results"):
                job(task, search)
        else:
            job(task, search)


def test_a_cost_that_keeps_a_log_and_a_cache_carries_on(job):
    log, cache = [], {}

    def cost(program):
        log.append(program.size)
        return cache.setdefault(str(program), abs(program.function()(2.0) - 5))

    job(cl.Task(cost, ["x"]), cl.CGP(5))
    assert len(job(cl.Task(cost, ["x"]), cl.CGP(5), 4)) >= 4


class Simulator:
    def __init__(self, steps):
        self.steps, self.seen = steps, {}

    def __call__(self, program):
        self.last = self.seen[str(program)] = min(program.size, 5) if program.size < 9 else -self.steps
        return self.last


def test_an_object_keeps_its_settings_in_the_job_and_its_notes_out(job):
    simulator = Simulator(100)
    cl.evolve(cl.Task(simulator, ["x"]), cl.CGP(30), 50)  # so that the trials find nothing new to note
    for length, own in enumerate([simulator, simulator, Simulator(100)], 2):
        job(cl.Task(own, ["x"]), cl.CGP(5), length)
    with pytest.raises(ValueError, match="steps is 100 in the file, and 1000 now"):
        job(cl.Task(Simulator(1000), ["x"]), cl.CGP(5), 4)


def test_a_cost_that_no_seed_repeats_carries_on(job):
    task = cl.Task(lambda program, seed: program.size + np.random.random(), ["x"], noisy=True)
    assert len(job(task, cl.CGP(5))) < len(job(task, cl.CGP(5), 4))


def test_a_store_knows_what_a_measure_gives_and_lets_watchers_keep_logs(tmp_path):
    log, held_out = [], tmp_path / "held out"

    def measure(run, problem):
        log.append(run.cost)
        return {"error": float(np.loadtxt(held_out)), "when": time.time()}

    def study(runs):
        watch = {"measure": measure, "callback": lambda now: log.append(now.cost)}
        return cl.compare(PROBLEM, {"a": cl.CGP(5)}, runs, 3, jobs=1, store=tmp_path, **watch)

    held_out.write_text("1")
    assert len(study(2).runs) < len(study(3).runs)
    held_out.write_text("2")
    with pytest.raises(ValueError, match="the measured 'error' gives other results"):
        study(3)


def test_a_checkpoint_has_the_runs_last_statistics_and_its_retested_cost(tmp_path):
    task = cl.Task(
        lambda program, seed: program.size + np.random.default_rng(seed).normal(), ["x"], noisy=True
    )
    search = cl.Phases(
        {at: cl.CGP(5, cl.Strategy(8), mutation_rate=rate) for at, rate in [(0, 0.1), (2, 0.3)]}
    )
    own = [("b", lambda now: 2.0), ("a", cl.diversity)]
    for evaluations, order in [(30, own), (61, own[::-1])]:
        run = cl.evolve(
            task, search, evaluations=evaluations, checkpoint=tmp_path / "run", statistics=dict(order)
        )
    read = cl.read_checkpoint(tmp_path / "run")
    assert (run.history.b == 2).all() and read.history.equals(run.history) and read.cost == run.cost


def test_a_setting_that_differs_is_shown_with_both_values_and_one_that_is_spelled_out_is_the_same(job):
    first = job(PROBLEM, cl.CGP())
    assert job(PROBLEM, cl.CGP(100, cl.MuPlusLambda(1, 4), encoding="integer", columns=100)).equals(first)
    with pytest.raises(ValueError, match=r"mutation_rate is 0\.05 in the file, and 0\.1 now"):
        job(PROBLEM, cl.CGP(mutation_rate=0.1))


def test_so_it_is_in_a_released_checkpoint():
    problem, search, _ = stored_jobs.CHECKPOINTS["cgp"]
    with pytest.raises(ValueError, match=r"mutation_rate is 0\.05 in the file, and 0\.1 now"):
        cl.evolve(problem, replace(search, mutation_rate=0.1), checkpoint=RELEASED / "cgp.checkpoint")


def another_default(monkeypatch):
    monkeypatch.setattr(cl.CGP.__dataclass_fields__["mutation_rate"], "default", 0.2)
    return cl.CGP(10, mutation_rate=0.2)


def another_revision(monkeypatch):
    monkeypatch.setitem(job_parts.REVISIONS, ("mutation", "point"), 2)
    return cl.CGP(10)


def another_operator(monkeypatch):
    monkeypatch.setitem(graphs.MUTATIONS, "point", replace(graphs.MUTATIONS["per_gene"], name="point"))
    return cl.CGP(10)


@pytest.mark.parametrize("next_release", [another_default, another_revision, another_operator])
def test_after_the_package_has_changed_a_file_opens_whole_and_takes_no_more(job, next_release, monkeypatch):
    made, stored = job(PROBLEM, cl.CGP(10)), job.path.read_bytes()
    search = next_release(monkeypatch)
    with pytest.warns(UserWarning, match="would breed differently"):
        assert job(PROBLEM, search).equals(made)
    with pytest.raises(ValueError, match="would breed differently"):
        job(PROBLEM, search, 3)
    assert job.path.read_bytes() == stored


def test_inner_names_are_no_part_of_a_file(tmp_path):
    sasc = cl.Trees(cl.Generational(9), cl.SASC(cl.groups({"g": ["x"]})))
    problem = cl.Regression(x, x**3, loss=lambda predicted, actual: (predicted - actual) ** 4)
    first = cl.compare(problem, {"a": sasc}, 2, 2, store=tmp_path)
    for kind in (Budget, type(problem.loss), type(sasc.crossover), type(sasc.crossover.measures[0][0])):
        assert kind.__name__ not in (tmp_path / "study.runs").read_text()
    Budget.__name__ = "Renamed"
    try:
        assert cl.compare(problem, {"a": sasc}, 2, 2, store=tmp_path).runs.equals(first.runs)
    finally:
        Budget.__name__ = "Budget"


def test_a_released_store_of_a_benchmark_whose_functions_were_mended_opens_whole():
    def call(runs, **options):
        return cl.compare(
            cl.named_regression("koza-2", **options), {"a": cl.CGP(5)}, runs, 5, store=RELEASED / "koza.runs"
        )

    with pytest.warns(UserWarning, match="'log' in the file, and 'safe_log' now"):
        assert call(2).runs.equals(
            call(2, primitives=["add", "sub", "mul", "div", "sin", "cos", "exp", "log"]).runs
        )
    with pytest.raises(ValueError, match="mix two algorithms"):
        call(3)


def test_exact_runs_are_read_as_exact(tmp_path):
    study = cl.compare(
        cl.Regression(x, x**4 + x), {"a": cl.CGP(20, mutation_rate=0.1)}, 8, 3000, store=tmp_path
    )
    assert study.runs.solved.any() and cl.read_study(tmp_path).runs.equals(study.runs)


def built_in_searches():
    small = cl.Generational(12)
    yield from ((f"CGP crossover {name}", cl.CGP(12, small, name)) for name in graphs.CROSSOVERS)
    yield from ((f"CGP mutation {name}", cl.CGP(12, mutation=name)) for name in graphs.MUTATIONS)
    yield from ((f"Trees crossover {name}", cl.Trees(small, name)) for name in trees.CROSSOVERS)
    yield from ((f"Trees mutation {name}", cl.Trees(small, None, mutation=name)) for name in trees.MUTATIONS)
    yield from ((kind.__name__, cl.CGP(12, kind(12))) for kind in (cl.Lexicase, cl.NSGA2, cl.AgeFitness))
    yield "Reorder", cl.CGP(12, reorder=True)


def breeding_of(search):
    job = described_job({"search": search}, stored_jobs.FUND, {"sums": search})
    parts = [job["search"], job["search"]["crossover"] or {}, job["search"]["mutation"]]
    return [
        {name: n for part in parts for name, n in part.get("revisions", {}).items()},
        job["_bred"]["sums"][-1],
    ]


@pytest.mark.parametrize(("name", "search"), list(built_in_searches()), ids=lambda value: str(value)[:30])
def test_an_operator_breeds_as_its_revision_did(name, search):
    revisions, total = json.loads((Path(__file__).parent / "revisions.json").read_text())[name]
    advice = "Raise its number in REVISIONS, and then run `python tests/test_identity.py`."
    assert breeding_of(search) == [revisions, pytest.approx(total, rel=1e-9)], advice


@pytest.mark.parametrize("name", stored_jobs.CHECKPOINTS)
def test_a_released_checkpoint_is_read_without_its_job(name):
    expected, run = (
        json.loads((RELEASED / "jobs.json").read_text())[name],
        cl.read_checkpoint(RELEASED / f"{name}.checkpoint"),
    )
    problem, search, evaluations = stored_jobs.CHECKPOINTS[name]
    assert str(run.program) == expected["program"] and run.history.to_dict("list") == expected["history"]
    assert run.evaluations == evaluations and cl.evolve(problem, search, 0, start=run).cost <= run.cost
    assert run.population.cost.tolist() == [
        np.abs(p.predict(problem.X) - problem.y).sum() for p in run.population.program
    ]


def test_a_released_store_is_read_without_its_job():
    expected, study = (
        json.loads((RELEASED / "jobs.json").read_text())["study"],
        cl.read_study(RELEASED / "trees.runs"),
    )
    assert (
        study.runs.to_dict("list") == expected["runs"]
        and list(map(str, study.programs("sasc"))) == expected["sasc"]
    )
    suite = cl.read_study(RELEASED / "study.runs")
    figures = suite.runs[["problem", "arm", "run", "evaluations", "cost"]].to_numpy().tolist()
    assert figures == json.loads((RELEASED / "expected.json").read_text())["runs"] and "blend" in repr(suite)


@cl.primitive
def half(a):
    return a / 2


@cl.survival
def youngest(pool, count, rng):
    return np.argsort(pool.age)[:count]


@pytest.mark.parametrize(
    "search",
    [
        cl.Islands(
            cl.CGP(6, cl.Strategy(5, survival=youngest), rows=2, random_constants=(0, 1), recurrent=0.1), 2, 9
        ),
        cl.Trees(cl.NSGA2(8), "sasc", cl.Schedule({0: 1, 5: 0}), max_size=9, scaling=True),
    ],
    ids=["graphs", "trees"],
)
def test_files_with_own_code_are_read_without_it(search, tmp_path):
    problem, own = cl.Regression(x, np.sin(3 * x), ["add", "mul", half]), {"statistics": {"d": cl.diversity}}
    run = cl.evolve(problem, search, 6, checkpoint=tmp_path / "run", **own)
    read = cl.read_checkpoint(tmp_path / "run", [half])
    assert (read.program, read.cost) == (run.program, run.cost) and read.history.equals(run.history)
    with pytest.raises(ValueError, match="'half' is not built in"):
        cl.read_checkpoint(tmp_path / "run")
    study = cl.compare(problem, {"own": search, "plain": cl.CGP(5)}, 6, evaluations=99, store=tmp_path, **own)
    again = cl.read_study(tmp_path, [half])
    assert (
        again.summary().equals(study.summary())
        and "own" in repr(again)
        and again.programs("own") == study.programs("own")
    )
    assert again.curves("d").equals(study.curves("d")) and cl.read_study(tmp_path).runs.equals(study.runs)


@pytest.mark.parametrize("read", [cl.read_study, cl.read_checkpoint])
@pytest.mark.parametrize(
    "job", ["1", "{}", '{"a": 1}', '{"": {"arms": {"a": {"kind": "CGP"}}}}', '{"kind": "Phases"}']
)
@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_damaged_description_is_named(read, job, version, tmp_path):
    kind = "study" if read is cl.read_study else "checkpoint"
    (tmp_path / "file").write_text(f'{{"format": "cgp_lit {kind}", "version": {version}, "job": {job}}}')
    with pytest.raises(ValueError, match="Cannot read"):
        read(tmp_path / "file")


if __name__ == "__main__":
    pinned = {name: breeding_of(search) for name, search in built_in_searches()}
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(found)}" for name, found in pinned.items())
    (Path(__file__).parent / "revisions.json").write_text(f"{{\n{lines}\n}}\n")
