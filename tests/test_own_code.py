"""Users' own operators, primitives and losses: right when they are right, and refused when they are not."""

import importlib
import math
import pickle
import random
import statistics
import time
from contextlib import suppress
from functools import partial

import cloudpickle
import numba
import numpy as np
import pytest
import scipy.special
import sympy
from numpy.random import rand
from sklearn import metrics

import cgp_lit as cl
from cgp_lit.evolution.population import BEST
from cgp_lit.machine.own_code import own_kernel
from cgp_lit.machine.random import stream
from cgp_lit.trees.mutation import create
from cgp_lit.trees.nodes import NODE
from cgp_lit.trees.shapes import is_legal
from cgp_lit.trees.toolkit import is_still_legal, vouch

x = np.linspace(-1, 1, 300)  # more than one block
y = np.sin(3 * x)
PROBLEM = cl.Regression(x, y, constants=[1])


def run_with(operator, **settings):
    return cl.evolve(PROBLEM, cl.CGP(nodes=8, **{operator.kind: operator}, **settings), generations=20)


def test_a_copy_of_a_built_in_crossover_gives_the_same_run():
    @cl.crossover(mirrored=True)
    def cut(child, mother, father, layout, rng):
        start = (1 + cl.below(rng, layout.nodes - 1)) * layout.width
        child[start:] = father[start:]

    built_in = cl.evolve(PROBLEM, cl.CGP(nodes=8, crossover="one_point"), generations=20)
    assert run_with(cut).history.equals(built_in.history)


def writes_mother(child, mother, father, layout, rng):
    mother[0] = 0


def adds_to_father(child, mother, father, layout, rng):
    father += 1


def writes_through_flat(child, mother, father, layout, rng):
    father.flat[0] = 1 - min(father[0], 1)


def returns_child(child, mother, father, layout, rng):
    return father


def renames_child(child, mother, father, layout, rng):
    child = father.copy()  # noqa: F841


def blends_integers(child, mother, father, layout, rng):
    child[0] = (mother[0] + father[0]) / 2


def out_of_range(child, mother, father, layout, rng):
    child[len(child)] = 0


def illegal(child, mother, father, layout, rng):
    child[1] = 5


def raises(child, mother, father, layout, rng):
    if cl.uniform(rng) < 0.01:
        raise KeyError("unlucky")


def coin():
    return rand() < 0.5


def numpy_random_in_a_helper(child, mother, father, layout, rng):
    child[0] = father[0] if coin() else mother[0]


def python_random(child, mother, father, layout, rng):
    child[0] = father[0] if random.random() < 0.5 else mother[0]


def not_compilable(child, mother, father, layout, rng):
    child[0] = statistics.mode(father)


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (writes_mother, ValueError, "changes a parent"),
        (adds_to_father, ValueError, "changes a parent"),
        (writes_through_flat, ValueError, "changes a parent"),
        (returns_child, ValueError, "returns a value"),
        (renames_child, ValueError, "changes nothing"),
        (blends_integers, ValueError, "fractions"),
        (out_of_range, IndexError, "out of bounds"),
        (illegal, ValueError, "illegal child"),
        (raises, KeyError, "unlucky"),
        (numpy_random_in_a_helper, ValueError, "could not be repeated"),
        (python_random, ValueError, "could not be repeated"),
        (not_compilable, ValueError, "cannot be compiled"),
    ],
)
def test_a_faulty_crossover_is_named(function, error, words):
    with pytest.raises(error, match=words) as caught:
        run_with(cl.crossover(function))
    assert function.__name__ in " ".join([str(caught.value), *getattr(caught.value, "__notes__", [])])


def grafts(child, mother, father, layout, rng):
    cl.graft(child, cl.below(rng, mother[0]["size"]), father, cl.below(rng, father[0]["size"]), layout)


def resizes_child(child, mother, father, layout, rng):
    grafts(child, mother, father, layout, rng)
    child[0]["size"] += 1


def resizes_father(child, mother, father, layout, rng):
    father[0]["size"] += 1


def grafts_onto_mother(child, mother, father, layout, rng):
    cl.graft(mother, 0, father, 0, layout)


def grafts_past_the_end(child, mother, father, layout, rng):
    cl.graft(child, mother[0]["size"], father, 0, layout)


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (resizes_child, ValueError, "illegal child"),
        (resizes_father, ValueError, "changes a parent"),
        (grafts_onto_mother, ValueError, "changes a parent"),
        (grafts_past_the_end, IndexError, "does not have"),
    ],
)
def test_a_faulty_crossover_of_trees_is_stopped(function, error, words):
    with pytest.raises(error, match=words):
        cl.evolve(PROBLEM, cl.Trees(cl.Generational(20), cl.crossover(function)), 5)


def test_a_tree_that_is_vouched_for_is_legal():
    shape, rng = cl.Trees(max_size=15, max_height=5).shape(PROBLEM), np.random.default_rng(0)
    layout, (child, donor), verdicts = shape.layout(), np.zeros((2, 15), NODE), []
    for seed in range(3000):
        create(child, layout, stream(seed))
        create(donor, layout, stream(-seed - 1))
        vouch(child, layout)
        for _ in range(3):
            if rng.random() < 0.3:
                field = rng.choice(["what", "size", "height", "rho"])
                (child, donor)[rng.integers(2)][field][rng.integers(8)] = rng.integers(-2, 7)
            with suppress(ValueError, IndexError):
                cl.graft(child, rng.integers(6), donor, rng.integers(6), layout)
        verdicts.append(is_legal(child, layout))
        assert is_still_legal(child, layout) == verdicts[-1]
    assert 0.2 < np.mean(verdicts) < 0.9


def test_a_mutation_that_makes_nan_stops_a_study_with_its_name():
    @cl.mutation(encodings="real")
    def spoil(child, layout, rate, rng):
        child *= np.nan

    with pytest.raises(ValueError, match="'spoil' made an illegal child"):
        cl.compare(PROBLEM, {"a": cl.CGP(nodes=8, mutation=spoil)}, runs=4, generations=5, jobs=2)


def test_an_undecorated_function_is_told_what_it_lacks():
    with pytest.raises(ValueError, match=r"@cl\.crossover"):
        cl.CGP(crossover=illegal)


def test_outside_names_keep_the_values_of_the_definition():
    made = []
    for k in (1.0, 2.0):
        made.append(cl.primitive(lambda a: a + k, name="shift"))  # noqa: B023
    assert [cl.parse("shift(x)", primitives=[p]).predict([0])[0] for p in made] == [1, 2]


@cl.primitive(symbolic=lambda a, b, c: sympy.Piecewise((b, a > 0), (sympy.Max(c, -2), True)))
def pick(a, b, c):
    return b if a > 0 else max(c, -2.0)


@cl.primitive
def softplus(a):
    return math.log1p(math.exp(a))


def test_own_primitives_agree_in_the_search_and_in_every_export(tmp_path):
    target = np.where(x > 0, np.log1p(np.exp(x)), x)
    problem = cl.Regression(x, target, primitives=["add", pick, softplus], tolerance=1e-12)
    study = cl.compare(problem, {"a": cl.CGP(nodes=20)}, runs=3, generations=20_000, jobs=1)
    program = study.programs("a")[0]
    assert study.runs.solved[0] and {pick, softplus} <= set(program.primitives)
    exec(program.source("python"), source := {})
    symbolic = sympy.lambdify(sympy.Symbol("x"), program.sympy())
    program.save(path := tmp_path / "model.json")
    for found in (
        program.predict(x),
        source["predict"](x, {"softplus": softplus}),
        symbolic(x),
        cl.parse(str(program), primitives=[pick, softplus]).predict(x),
        cl.load(path, primitives=[pick, softplus]).predict(x),
    ):
        np.testing.assert_allclose(found, target, atol=1e-12)
    with pytest.raises(ValueError, match="'softplus' is not built in"):
        cl.load(path, primitives=[pick])


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda: 1.0, "number of parameters"),
        (lambda a, b=2: a, "without defaults"),
        (lambda a: a if a > 0 else None, "one real number"),
        (lambda a: a * 1j, "one real number"),
        (lambda a: a + np.random.rand(), "could not be repeated"),
        (np.sin, "def or lambda"),
    ],
)
def test_a_faulty_primitive_is_refused_at_once(function, words):
    with pytest.raises(ValueError, match=words):
        cl.primitive(function, name="f")


def test_a_loss_of_one_row_is_averaged_and_never_rewards_nan():
    misses = cl.loss(lambda predicted, actual: 1.0 if abs(predicted - actual) > 0.1 else 0.0)
    run = cl.evolve(cl.Regression(x, y, ["add", "mul", "sqrt"], loss=misses), cl.CGP(nodes=8), 200)
    assert np.isfinite(run.program.predict(x)).all()
    assert run.cost == pytest.approx(np.mean(np.abs(run.program.predict(x) - y) > 0.1))


def test_a_loss_of_all_rows_sees_them_in_the_shape_of_y_and_cannot_spoil_them():
    def weighted(predicted, actual):
        actual -= predicted
        return np.sqrt(np.mean(actual[:, 0] ** 2)) + 3 * np.abs(actual[:, 1]).max()

    both = np.column_stack([y, x * x])
    run = cl.evolve(cl.Regression(x, both, loss=weighted), cl.CGP(nodes=8), 200)
    assert run.cost == pytest.approx(weighted(run.program.predict(x), both.copy()))


def test_a_loss_that_cannot_be_compiled_says_so_and_runs_on_the_same_loop():
    calls = []

    def in_python(predicted, actual):
        calls.append(1)
        if len(calls) > 5000:
            raise ZeroDivisionError("enough")
        return statistics.median(np.abs(predicted - actual).tolist())

    with pytest.warns(UserWarning, match="'in_python' cannot be compiled(.|\n)*more slowly"):
        slow = cl.Regression(x, y, loss=cl.loss(in_python))
    quick = cl.Regression(x, y, loss=lambda predicted, actual: np.median(np.abs(predicted - actual)))
    arms = {"a": cl.CGP(nodes=8)}
    studies = [cl.compare(problem, arms, runs=4, generations=50, jobs=2) for problem in (slow, quick)]
    assert studies[0].runs.equals(studies[1].runs)
    with pytest.raises(ZeroDivisionError, match="enough"):
        cl.evolve(slow, arms["a"], generations=10**6)


def told(caught):
    return " ".join([str(caught.value), *getattr(caught.value, "__notes__", [])])


# Slips that would crash the interpreter, or spoil a run in silence.


@numba.njit(cache=False)
def poke(genes, gene):
    genes[gene] = 0


POKES = (poke,)


def pokes_past_the_end(child, layout, rate, rng):
    POKES[0](child, len(child) + 1)


def writes_flat_past_the_end(child, layout, rate, rng):
    child.flat[10**12] = 0


def never_ends(child, layout, rate, rng):
    if rate >= 0:
        never_ends(child, layout, rate, rng)


def ping(n):
    return 0 if n == 0 else 1 + pong(n - 1)


def pong(n):
    return 0 if n == 0 else 1 + ping(n - 1)


def recurses_mutually(child, layout, rate, rng):
    child[0] = ping(-1) % 2


def allocates_too_much(child, layout, rate, rng):
    child[0] = np.empty(2**57 + len(child), np.int32).sum()


def draws_from_the_child(child, layout, rate, rng):
    child[0] = cl.below(child, 2)


def draws_from_a_seed(child, layout, rate, rng):
    child[0] = cl.uniform(np.ones(1, np.uint64)) < 0.5


def draws_from_no_nodes(child, layout, rate, rng):
    nodes = cl.active(child, layout)[:0]
    child[nodes[cl.below(rng, len(nodes))]] = 0


def asks_for_outputs_wrongly(child, layout, rate, rng, context):
    cl.node_outputs(child, rng, context)


def spoils_the_ranges(child, layout, rate, rng):
    layout.choices.flat[0] = 99


def redraws_and_spoils(child, layout, rate, rng):
    cl.redraw(child, 0, layout, rng)
    child[-1] = 10**6


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (pokes_past_the_end, IndexError, "out of bounds"),
        (writes_flat_past_the_end, IndexError, "out of bounds"),
        (never_ends, RecursionError, "too deep"),
        (recurses_mutually, RecursionError, "too deep"),
        (allocates_too_much, MemoryError, "lloc"),
        (draws_from_the_child, ValueError, "need the rng"),
        (draws_from_a_seed, ValueError, "need the rng"),
        (draws_from_no_nodes, IndexError, "out of bounds"),
        (asks_for_outputs_wrongly, ValueError, "and its layout"),
        (spoils_the_ranges, ValueError, "readonly"),
        (redraws_and_spoils, ValueError, "illegal child"),
    ],
)
@pytest.mark.filterwarnings("ignore:First-class function")
def test_a_faulty_mutation_is_named(function, error, words):
    with pytest.raises(error, match=words) as caught:
        run_with(cl.mutation(function))
    assert function.__name__ in told(caught)


def test_helpers_from_another_module_are_checked_and_frozen(tmp_path, monkeypatch):
    source = "import numba\nBEYOND = 0\n@numba.njit\ndef poke(genes, gene): genes[gene] = 0\n"
    (tmp_path / "my_helpers.py").write_text(source + "def last(genes): return len(genes) - 1")
    monkeypatch.syspath_prepend(tmp_path)
    helpers = importlib.import_module("my_helpers")

    def pokes(child, layout, rate, rng):
        helpers.poke(child, helpers.last(child) + helpers.BEYOND)

    sound = cl.mutation(pokes)
    helpers.BEYOND = 1
    faulty = cl.mutation(pokes)
    assert run_with(sound).generations == 20
    sent = cloudpickle.dumps(faulty)
    del faulty  # or numba would hand back the same kernel
    with pytest.raises(IndexError):
        run_with(pickle.loads(sent))


def test_a_helper_keeps_the_types_that_it_declares():
    cut = numba.njit("int64(float64)")(lambda a: a)
    assert cl.primitive(lambda a: cut(a), name="cut")(2.5) == 2


def test_a_recursion_that_ends_works_and_one_that_does_not_is_named():
    @cl.primitive
    def count(a):
        return 0.0 if a == 0 else 1 + count(a - 1)

    def even(a):
        return 1.0 if a == 0 else odd(a - 1)

    def odd(a):
        return 0.0 if a == 0 else even(a - 1)

    assert count(5000) == 5000 and [cl.primitive(even)(n) for n in (6, 7)] == [1, 0]
    with pytest.raises(RecursionError, match="'count'"):
        cl.compare(cl.Regression(x, y, ["add", count]), {"a": cl.CGP(8)}, 4, 20, jobs=2)
    assert count(3) == 3 == own_kernel(ping)(3)


def test_the_layout_and_the_target_cannot_be_spoilt():
    def tidy(child, layout, rate, rng, context):
        cl.node_outputs(child, layout, context)
        cl.redraw(child, cl.below(rng, len(child)), layout, rng)

    def messy(child, layout, rate, rng, context):
        tidy(child, layout, rate, rng, context)
        layout.slots[:], layout.live[:], layout.cached_active[:], layout.counters[:] = 10**9, -1, 10**9, 10**9
        np.ascontiguousarray(context.target).sort()

    assert run_with(cl.mutation(messy)).history.equals(run_with(cl.mutation(tidy)).history)
    assert np.array_equal(PROBLEM.y, y)


def copies_a_note_upward(child, layout, rate, rng, context):
    context.mother_notes[0]["merit"] += 1


def learns_on_the_father(child, layout, context):
    context.father_notes[0] = context.notes[1]


def sorts_her_genes(child, mother, father, layout, rng):
    np.ascontiguousarray(mother).sort()


@pytest.mark.parametrize(
    "search",
    [
        lambda: cl.CGP(8, mutation=cl.mutation(copies_a_note_upward, notes={"merit": 0})),
        lambda: cl.CGP(8, crossover=cl.crossover(sorts_her_genes)),
        lambda: cl.Trees(crossover=cl.crossover(grafts, notes={"merit": 0}, learn=learns_on_the_father)),
    ],
)
def test_a_changed_parent_ends_the_run_for_good(search):
    run = search().start(PROBLEM)
    with pytest.raises(ValueError, match="changes a parent"):
        run.advance(5)
    with pytest.raises(ValueError, match="cannot go on"):
        run.advance(5)


def test_a_measure_may_not_write_to_its_nodes():
    @cl.measure(of="nodes")
    def scribbles(a, b):
        b[0]["size"] = 30_000
        return 0.5

    with pytest.raises(ValueError, match="'scribbles' changes the nodes"):
        cl.evolve(PROBLEM, cl.Trees(crossover=cl.SASC(scribbles)), 5)


# The winner's cost is worked out again.

CIRCUIT = cl.named_circuit("multiplier", 2)
WILD = cl.Regression(x, y, ["add", "sub", "mul", "div", "exp", "log", "sin", "pow"], "sse", constants=[1])
BIAS = cl.Regression(x, y + 1e8, loss=lambda predicted, actual: predicted - actual + 1e8)
SEARCHES = [
    (WILD, cl.CGP(30, random_constants=(-5, 5), size_penalty=0.01)),
    (WILD, cl.CGP(10, recurrent=0.3)),
    (WILD, cl.Trees(cl.Generational(20), random_constants=(-5, 5), height_penalty=0.01)),
    (cl.Regression(x, np.column_stack([3 * x * x + 1, x / 7])), cl.CGP(10, scaling=True)),
    (BIAS, cl.CGP(10)),
    (CIRCUIT, cl.CGP(30)),
    (WILD, cl.Islands(cl.CGP(10), 3, merge_at=5, migrate_every=2)),
    (cl.Task(lambda program: program.function()(2.0) % 1, ["x"]), cl.CGP(10)),
    (cl.Task(lambda p: (p.function()(2.0) % 1, p.size), ["x"], costs=["a", "b"], compiled=True), cl.CGP(10)),
]


@pytest.mark.parametrize(("problem", "search"), SEARCHES)
def test_a_right_cost_passes_and_a_wrong_one_does_not(problem, search):
    for budget in (1, 100):
        assert len(cl.compare(problem, {"a": search}, 50, evaluations=budget, jobs=1).runs) == 50
    run = search.start(problem)
    run.advance(10)
    run.population.cost[BEST] += 1 + abs(run.cost) / 1000
    with pytest.raises(RuntimeError, match="The best program had the cost"):
        cl.Run.of(run)


def test_a_random_cost_that_is_not_declared_is_caught():
    task = cl.Task(lambda program: random.random(), ["x"])
    with pytest.raises(RuntimeError, match=r"noisy=True") as caught:
        cl.evolve(task, cl.CGP(10), 10)
    assert caught.value.run.evaluations == 41
    with pytest.raises(RuntimeError, match=r"noisy=True"):
        cl.compare(task, {"a": cl.CGP(10)}, 2, 10, jobs=1)


# Losses mean what they say.

in_python = pytest.mark.filterwarnings("ignore:The loss")


def assert_minimises(loss, truth):
    run = cl.evolve(cl.Regression(x, y + 2, loss=loss, constants=[1]), cl.CGP(nodes=8), 10)
    assert run.cost == pytest.approx(truth(run.program.predict(x), y + 2))
    assert cl.loss(loss).cost(x + 3, y + 2) == pytest.approx(truth(x + 3, y + 2))


@in_python
def test_python_functions_keep_the_values_of_the_definition_and_their_lists():
    losses, tasks, calls, count = {}, {}, [], 0
    for q in (0.1, 0.9):

        def scaled(value):
            return q * value  # noqa: B023

        def loss(predicted, actual):
            nonlocal count
            count += 1
            calls.append(1)
            return scaled(statistics.fmean(later(predicted - actual)))

        losses[q], tasks[q] = cl.loss(loss), cl.Task(lambda program: scaled(1.0), ["x"])
    later = abs
    for q in (0.9, 0.1):
        assert_minimises(losses[q], lambda p, a, q=q: q * np.abs(p - a).mean())
    assert [task.cost_of("x") for task in tasks.values()] == [0.1, 0.9]
    assert count == len(calls) > 0


def test_a_cost_may_keep_a_global_and_use_a_name_that_is_defined_later():
    source = """
def reset():
    global state
    state += 1
def cost(program):
    reset()
    return state + later
state = 0
"""
    exec(compile(source, __file__, "exec"), names := {"__name__": "notebook"})
    task = cl.Task(names["cost"], ["x"])
    names["later"] = 10
    assert [task.cost_of("x"), task.cost_of("x"), names["state"]] == [11, 12, 2]


@in_python
@pytest.mark.parametrize(
    "metric",
    [
        metrics.mean_absolute_percentage_error,
        partial(metrics.mean_pinball_loss, alpha=0.9),
        lambda y_true, y_pred: np.mean(np.abs(y_pred / y_true - 1)),
    ],
)
def test_a_metric_gets_its_arguments_in_its_own_order(metric):
    assert_minimises(metric, lambda predicted, actual: metric(actual, predicted))


def pinball(predicted, actual):
    return np.max(np.array([0.9 * (actual - predicted), 0.1 * (predicted - actual)]))


def test_a_loss_that_works_both_ways_is_read_as_declared():
    def each(p, a):
        return np.maximum(0.9 * (a - p), 0.1 * (p - a))

    assert_minimises(cl.loss(pinball, mean=False), lambda p, a: each(p, a).sum())
    assert_minimises(cl.loss(pinball, rows="one"), lambda p, a: each(p, a).mean())
    assert cl.loss(pinball, rows="all").cost(x, y) == each(x, y).max()
    with pytest.raises(ValueError, match="rows='one'"):
        cl.Regression(x, y, loss=pinball)
    with pytest.raises(ValueError, match="Choose from"):
        cl.loss(pinball, rows="each")


@pytest.mark.parametrize(
    "function",
    [
        lambda p, a: np.max(np.abs(p - a)),
        lambda p, a: np.sqrt(np.mean((np.asarray(p) - a) ** 2)),
        lambda p, a: np.sum(np.where(p > a, p - a, 3 * (a - p))),
        lambda p, a: np.sum(x * x * (p - a) ** 2),
        lambda p, a: np.ptp(np.percentile(p - a, [25, 75])),
    ],
)
def test_an_ordinary_loss_of_all_rows_needs_no_declaring(function):
    assert cl.loss(function).cost(x, y) == function(x, y)


def test_a_python_loss_that_draws_is_refused():
    rng = np.random.default_rng(0)
    for function in (
        lambda p, a: abs(p - a) * rng.random(),
        lambda p, a: rng.choice(np.abs(p - a), 9).mean(),
    ):
        with pytest.raises(ValueError, match=r"cl\.Task\(noisy=True\)"):
            cl.Regression(x, y, loss=function)


@pytest.mark.parametrize(
    ("function", "symbolic", "truth"),
    [
        (lambda a: math.erf(a), sympy.erf, scipy.special.erf),
        (lambda a: math.erfc(a) / 2, lambda a: sympy.erfc(a) / 2, lambda a: scipy.special.erfc(a) / 2),
        (lambda a: math.gamma(a), sympy.gamma, scipy.special.gamma),
        (lambda a: math.lgamma(a), sympy.loggamma, scipy.special.gammaln),
        (lambda a: math.atan(a), sympy.atan, np.arctan),
        (lambda a: 1 / math.cosh(a), sympy.sech, lambda a: 1 / np.cosh(a)),
    ],
)
def test_special_functions_agree_in_every_export(function, symbolic, truth, tmp_path):
    special = cl.primitive(function, name="special", symbolic=symbolic)
    program, points = cl.parse("special(2 * x)", primitives=[special]), np.array([0.2, 1.3])
    program.save(path := tmp_path / "model.json")
    exec(program.source(), source := {})
    assert program.sympy() == symbolic(2 * sympy.Symbol("x"))
    for predict in (source["predict"], cl.load(path, primitives=[special]).predict):
        np.testing.assert_allclose(predict(points), truth(2 * points))


def test_a_form_that_scipy_computes_otherwise_is_left_out_of_the_source():
    factorial = cl.primitive(lambda a: math.gamma(a + 1), name="f", symbolic=sympy.factorial)
    program = cl.parse("f(x)", primitives=[factorial])
    exec(program.source(), source := {})
    assert source["predict"]([-0.5], {"f": factorial}) == pytest.approx(math.sqrt(math.pi))
    assert program.sympy() == sympy.factorial(sympy.Symbol("x"))
    with pytest.raises(ValueError, match="its symbolic form gives"):
        cl.primitive(lambda a: math.erfc(a), name="f", symbolic=sympy.erf)


def test_a_python_cost_may_make_c_code_import_a_module():
    def cost(program):
        date = time.strptime("2001", "%Y")  # imports its parser at every call
        return float(program.size + date.tm_year)

    assert cl.evolve(cl.Task(cost, ["x"], ["add"]), cl.CGP(5), 5).cost < 2010
