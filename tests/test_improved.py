"""The improved crossover and its labels, against plain definitions."""

import numpy as np
import pytest
from scipy import stats

import cgp_lit as cl
from cgp_lit.machine.random import stream
from cgp_lit.trees.heights import height_after
from cgp_lit.trees.improved import improved, reward
from cgp_lit.trees.labels import labelled
from cgp_lit.trees.mutation import create
from cgp_lit.trees.nodes import subtree_at
from cgp_lit.trees.splicing import splice

X = np.random.default_rng(0).uniform(1, 2, (30, 5))
PROBLEM = cl.Regression(X, X[:, 0] * X[:, 1] + X[:, 2], ["add", "mul", "neg", "min"], names=list("ABCDE"))
SHAPE = cl.Trees(max_size=200, initial_heights=(1, 5)).shape(PROBLEM)


def random_trees(count, seed):
    rng = stream(seed)
    for _ in range(count):
        tree = SHAPE.checked("A")
        create(tree, SHAPE.layout(), rng)
        yield tree


def test_the_foreseen_height_is_that_of_the_spliced_child():
    layout = SHAPE.layout()
    for mother, father in zip(random_trees(60, 0), random_trees(60, 1), strict=True):
        for point in range(mother[0]["size"]):
            child, graft = mother.copy(), subtree_at(father, 0)
            assert splice(child, point, graft, layout)
            assert height_after(mother, point, graft, layout) == child[0]["height"]


def test_a_child_is_as_high_as_its_mother_and_is_no_copy_of_her():
    search = cl.Trees(crossover=improved(renewal=0), max_size=200)
    crossed = 0
    for seed, parents in enumerate(zip(random_trees(60, 2), random_trees(60, 3), strict=True)):
        mother, father = (cl.Tree(SHAPE.program(tree)) for tree in parents)
        step = cl.cross_trees(PROBLEM, search, mother, father, seed)
        assert step.child.nodes["height"][0] == mother.nodes["height"][0]
        assert (step.child.program == mother.program) == (step.mother_point is None)
        if step.mother_point is not None:
            crossed += 1
            assert step.mother_weights[step.mother_point] == 1
            assert str(step.child.subtree(step.mother_point)) == str(father.subtree(step.father_point))
    assert crossed > 50


def test_rho_steers_giving_and_not_cutting():
    rho = np.array([0.001, 0.9, 0.001])
    father = cl.Tree("A + B", rho)
    mother = cl.Tree("min(min(C, D), min(E, C))", [0.001] * 2 + [0.9] + [0.001] * 4)
    search = cl.Trees(crossover=improved(renewal=0))
    steps = [cl.cross_trees(PROBLEM, search, mother, father, seed) for seed in range(600)]
    leaves = [step for step in steps if step.father_point > 0]
    given, weights = np.bincount([step.father_point for step in leaves])[1:], 1 + 8 * rho[1:]
    assert stats.chisquare(given, len(leaves) * weights / weights.sum()).pvalue > 0.001
    assert stats.chisquare(np.bincount([step.mother_point for step in leaves])[1:]).pvalue > 0.001


def test_renewal_brings_in_what_neither_parent_has():
    def inputs(renewal):
        children = [improved(renewal=renewal).cross("A + B", "B * A", SHAPE, seed) for seed in range(60)]
        return {name for child in children for name in SHAPE.program(child).used_inputs}

    assert inputs(0) == set("AB") and inputs(1) == set("ABCDE")


def test_a_reward_leaves_the_blocks_inside_an_operation_alone():
    tree = SHAPE.checked("min((A + B) + (C * D + E), A)")[:11]
    tree["rho"] = 0.3
    reward(tree, tree, 3, SHAPE.layout())  # at A, in the sum
    inner = tree["rho"][tree["size"] > 1]  # min, the sum's three additions, the product
    assert inner == pytest.approx([0.3, (0.3 + 0.999) / 2, 0.001, 0.001, 0.3])


def test_the_best_tree_has_the_mark_that_it_earned():
    search = cl.Trees(cl.Generational(50), "improved", crossover_rate=1.0, initial_heights=(4, 4))
    runs = [[cl.evolve(PROBLEM, search, g, seed=seed) for g in (0, 1)] for seed in range(8)]
    bettered = [after for before, after in runs if after.cost < before.cost]
    assert bettered and all(cl.Tree.of(run).rho.max() == 0.5 for run in bettered)


@pytest.mark.parametrize("crossover", [improved, labelled], ids=["improved", "labelled"])
def test_it_costs_one_evaluation_a_child_and_survives_a_mutation_on_top(crossover):
    spent = []
    for chosen in ("subtree", crossover):
        search = cl.Trees(cl.Generational(40), chosen, mutate_crossed=True, max_size=15)
        run = cl.evolve(PROBLEM, search, 30)
        spent.append(run.evaluations)
        assert run.cost == pytest.approx(np.mean((run.program.predict(X) - PROBLEM.y) ** 2))
    assert spent[0] == spent[1]
