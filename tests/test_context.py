"""Operators that see their parents, pay for looking, keep notes and learn."""

from dataclasses import replace

import numpy as np
import pytest

import cgp_lit as cl

x = np.linspace(-1, 1, 300)  # more than one block
PROBLEM = cl.Regression(x, np.sin(3 * x), constants=[1])
GRAPHS, TREES = cl.CGP(8, cl.Generational(10), mutation_rate=0.2), cl.Trees(cl.Generational(10), max_size=15)
each_search = pytest.mark.parametrize("search", [GRAPHS, TREES], ids=["graphs", "trees"])


LEAVES = np.array([np.mean((leaf - PROBLEM.y) ** 2) for leaf in (x, 1)])


def hears(child, layout, context):
    context.memory["better"] += context.cost < min(context.mother_cost, context.father_cost)
    context.memory["wrong"] += context.memo["generation"] != context.generation


@cl.crossover(memo={"generation": -1}, memory={"better": 0, "wrong": 0, "looks": 0}, learn=hears)
def looks(child, mother, father, layout, rng, context):
    context.memory["wrong"] += context.memo["generation"] != -1
    context.memo["generation"] = context.generation
    for _ in range(cl.below(rng, 3)):
        context.memory["looks"] += 1
        errors = ((cl.node_outputs(father, layout, context) - context.target) ** 2).sum(axis=1) / len(
            context.target
        )
        is_leaf = (
            min(np.abs(LEAVES - context.father_cost)) < 1e-9
        )  # a CGP output may read one, which is no node
        context.memory["wrong"] += not is_leaf and np.nanmin(np.abs(errors - context.father_cost)) > 1e-9
    child[:] = father


@each_search
def test_an_operator_sees_the_truth_and_pays_for_it(search):
    seen, search = [], replace(search, crossover=looks, mutate_crossed=True)
    run = cl.evolve(PROBLEM, search, 30, callback=lambda now: seen.append(now.memory))
    assert seen[-1]["wrong"] == 0 and run.evaluations == 10 + 8 * 30 + seen[-1]["looks"] > 400
    study = cl.compare(PROBLEM, {"a": search}, 1, 30, statistics={"better": lambda now: now.memory["better"]})
    effects = study.children().loc["a"].filter(like="looks", axis=0).iloc[0]
    assert study.runs.better[0] == pytest.approx(effects.children * effects.better)


@pytest.mark.parametrize("recurrent", [0, 0.3])
def test_node_outputs_are_those_of_each_nodes_program(recurrent):
    @cl.mutation
    def reports(child, layout, rate, rng, context, node=0, expected=0.0):
        if abs(cl.node_outputs(child, layout, context)[node].sum() - expected) > 1e-6 * (1 + abs(expected)):
            raise ValueError("another sum")

    problem = cl.Regression(x, x, ["add", "sub", "tanh"], constants=[1])
    search = cl.CGP(6, recurrent=recurrent, random_constants=(-1, 1))
    grid = search.grid(problem)
    genome = grid.random(seed=3)
    for node in range(6):
        expected = cl.to_program([*genome[:-1], 2 + node], grid).predict(x).sum()
        reports(node=node, expected=expected).mutate(genome, search, problem=problem)
    with pytest.raises(ValueError, match="another sum"):
        reports(expected=0.123).mutate(genome, search, problem=problem)


SOLVABLE = cl.Regression(x[::10], x[::10] ** 3 - x[::10], constants=[1], tolerance=1e-9)


@pytest.mark.parametrize("problem", [PROBLEM, SOLVABLE], ids=["open", "solvable"])
@pytest.mark.parametrize("plan", [None, {}, {"migrate_every": 3, "merge_at": 14}])
@pytest.mark.parametrize(
    "search", [replace(GRAPHS, crossover=looks), replace(TREES, crossover="ssc")], ids=["own", "ssc"]
)
def test_a_budget_is_met_exactly_however_the_run_is_cut(search, plan, problem, tmp_path):
    search = search if plan is None else cl.Islands(search, 3, **plan)
    for seed in range(4):
        whole = cl.evolve(problem, search, evaluations=3000, seed=seed)
        sliced = search.start(problem, seed)
        while not sliced.reached(2**62, 3000):
            wanted = min(sliced.evaluations + 211, 3000)
            sliced.advance(evaluations=wanted)
            assert sliced.evaluations == wanted or sliced.solved
            state, sliced = sliced.state(), search.start(problem, seed)
            sliced.restore(state)
        assert sliced.log.tolist() == whole.log.tolist() and sliced.program == whole.program
        assert (
            whole.history.evaluations.is_monotonic_increasing
            and whole.history.evaluations.iloc[-1] == whole.evaluations
        )


@cl.mutation(encodings="integer", notes={"function": -1})
def labels(child, layout, rate, rng, context):
    for node in range(layout.nodes):
        if context.notes[node]["function"] not in (-1.0, float(child[node * layout.width])):
            raise ValueError("a note has left its node")
        if cl.uniform(rng) < rate:
            cl.redraw(child, node * layout.width, layout, rng)
        context.notes[node]["function"] = child[node * layout.width]


@pytest.mark.parametrize(
    "settings", [{"crossover": "node_uniform"}, {"reorder": True}, {"strategy": cl.AgeFitness(10)}]
)
def test_notes_stay_with_the_nodes_of_a_graph(settings):
    search = cl.Islands(replace(GRAPHS, mutation=labels, **settings), 2, 15, 4)
    members = cl.evolve(PROBLEM, search, 25).population.query("lineage_age > 0 and age < 25")
    labelled = [
        np.array_equal(notes["function"], genome[:-1:3])
        for notes, genome in zip(members.notes, members.genome, strict=True)
        if notes["function"][0] >= 0
    ]
    assert len(labelled) > 10 and all(labelled)


@cl.mutation(encodings="tree", notes={"was": -5})
def tags(child, layout, rate, rng, context):
    for point in range(child[0]["size"]):
        if child[point]["was"] not in (-5.0, float(child[point]["what"])):
            raise ValueError("a note has left its node")
        context.notes[point]["was"] = child[point]["what"]


def test_notes_travel_with_subtrees_through_sasc_and_into_another_run():
    sizes = cl.measure(of="nodes")(
        lambda a, b: min(len(a), len(b)) / max(a[0]["size"], b[0]["size"]) * (a[-1]["size"] == 1)
    )
    tagged = replace(TREES, crossover=cl.SASC(sizes), mutation=tags, mutate_crossed=True)
    run = cl.evolve(PROBLEM, cl.Phases({0: tagged, 10: TREES, 14: tagged}), 20)
    members = run.population.query("age == 0")
    assert all(
        np.array_equal(n["was"], g["what"][: len(n)])
        for n, g in zip(members.notes, members.genome, strict=True)
    )
    assert np.array_equal(cl.Tree.of(cl.evolve(PROBLEM, TREES, 0, start=run)).rho, cl.Tree.of(run).rho)


def spoils(child, layout, context):
    child[0]["what"] = (child[0]["what"] + 1) % 2


def blind(child, layout, rate, rng):
    pass


def peeks(child, layout, rate, rng, context):
    cl.node_outputs(child, layout, context)


def peeks_at_half(child, layout, rate, rng, context):
    cl.node_outputs(child[:5], layout, context)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda: cl.evolve(
                PROBLEM, replace(TREES, crossover=None, mutation=cl.mutation(blind, learn=spoils))
            ),
            "'spoils'",
        ),
        (
            lambda: cl.evolve(PROBLEM, replace(TREES, mutation=cl.mutation(blind, notes={"size": 0}))),
            "'size'",
        ),
        (
            lambda: cl.evolve(
                PROBLEM, replace(GRAPHS, crossover=looks, mutation=cl.mutation(blind, memory={"looks": 1}))
            ),
            "first values",
        ),
        (
            lambda: cl.evolve(cl.Task(lambda p: 0, ["x"]), replace(GRAPHS, mutation=cl.mutation(peeks))),
            "table of rows",
        ),
        (lambda: cl.evolve(PROBLEM, replace(GRAPHS, mutation=cl.mutation(peeks_at_half))), "illegal genome"),
        (lambda: cl.mutation(peeks).mutate(GRAPHS.grid(PROBLEM).random(), GRAPHS.grid(PROBLEM)), "problem="),
        (lambda: cl.mutation(lambda child, layout, rate, rng, ctx: None), "rng, context"),
        (lambda: cl.mutation(blind, notes=["merit"]), "notes must be"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()
