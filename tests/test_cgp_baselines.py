import numpy as np
import pytest
from scipy import stats

import cgp_lit as cl
from cgp_lit.cgp.later_crossovers import block, discrete, gene_blend, node_uniform, subgraph
from cgp_lit.cgp.more_mutations import single
from cgp_lit.cgp.reorder import reorder
from cgp_lit.cgp.search import CROSSOVERS
from cgp_lit.evolution.loop import begin
from cgp_lit.machine.random import stream

PRIMITIVES = ["add", "sub", "neg", "mul"]
GRIDS = [
    cl.Grid(["x", 1.0], PRIMITIVES, nodes=70, outputs=3),
    cl.Grid(["x", "y", "z"], PRIMITIVES, nodes=24, outputs=2, rows=3, levels_back=2),
    cl.Grid(["x"], PRIMITIVES, nodes=2),
]


def families(encodings=("integer", "real")):
    """Parents with random outputs too, so that some have no active node."""
    rng = np.random.default_rng(0)
    for grid in GRIDS:
        for encoding in encodings:
            for seed in range(60):
                parents = [rng.random(grid.genes) for _ in range(2)]
                yield grid, *(p if encoding == "real" else cl.to_integer(p, grid) for p in parents), seed


def nodes_of(genome, grid):
    return genome[: -grid.outputs].reshape(grid.nodes, -1)


def active(genome, grid):
    return [address - len(grid.terminals) for address in cl.active_nodes(genome, grid)]


def test_node_uniform_deals_each_node_to_one_twin():
    taken = []
    for grid, mother, father, seed in families():
        child, twin = (
            node_uniform.cross(mother, father, grid, seed),
            node_uniform.cross(father, mother, grid, seed),
        )
        hers, his = ((nodes_of(child, grid) == nodes_of(p, grid)).all(axis=1) for p in (mother, father))
        assert (hers | his).all() and np.array_equal(child + twin, mother + father)
        assert np.array_equal(child[-grid.outputs :], mother[-grid.outputs :])
        taken += list(his[hers != his])
    assert abs(np.mean(taken) - 0.5) < 0.03


def test_gene_blend_gives_each_gene_its_own_uniform_share():
    grid, mother, father, _ = next(families(["real"]))
    shares = (gene_blend.cross(mother, father, grid) - mother) / (father - mother)
    assert shares.min() >= 0 and shares.max() <= 1 and stats.kstest(shares, "uniform").pvalue > 0.001


@pytest.mark.parametrize(("operator", "most"), [(block, 2), (block(size=5), 5), (discrete, 70)], ids=str)
def test_functions_are_exchanged_between_active_nodes_and_the_wiring_stays(operator, most):
    changes = []
    for grid, mother, father, seed in families():
        child, twin = operator.cross(mother, father, grid, seed), operator.cross(father, mother, grid, seed)
        changed = np.flatnonzero(child != mother)
        assert set(changed) <= {3 * node for node in active(mother, grid)}
        assert set(child[changed]) <= {father[3 * node] for node in active(father, grid)}
        assert sorted([*child, *twin]) == sorted([*mother, *father])
        changes.append(len(changed))
    assert min(most, 5) <= max(changes) <= most


def test_discrete_pairs_active_nodes_by_rank():
    for grid, mother, father, seed in families(["real"]):
        child, pairs = (
            discrete.cross(mother, father, grid, seed),
            zip(active(mother, grid), active(father, grid), strict=False),
        )
        for hers, his in list(pairs)[:-1]:
            assert child[3 * hers] in (mother[3 * hers], father[3 * his])


def joins_at(cut, child, front, back, grid):
    inputs, later = len(grid.terminals), [node for node in active(back, grid) if node > cut]
    sources = [*(node for node in active(front, grid) if node <= cut), *later]
    legal, first = {*range(inputs), *(inputs + node for node in sources)}, later and 3 * later[0] + 1
    rewired = [3 * node + k for node in later for k in (1, 2)] + list(range(3 * grid.nodes, grid.genes))
    wanted, free = np.append(front[: 3 * cut + 3], back[3 * cut + 3 :]), np.zeros(grid.genes, bool)
    if later and inputs + cut in grid.legal_values(first):
        wanted[first] = inputs + cut
    free[rewired] = [value not in legal for value in wanted[rewired]]
    return np.array_equal(child[~free], wanted[~free]) and set(child[free]) <= legal


def test_subgraph_joins_active_parts_and_redraws_only_what_is_not_legal():
    for grid, *parents, seed in families():
        mother, father, child = (
            cl.to_integer(g, grid) for g in (*parents, subgraph.cross(*parents, grid, seed))
        )
        if not (active(mother, grid) and active(father, grid)):
            assert np.array_equal(child, mother)
            continue
        assert set(active(child, grid)) <= {*active(mother, grid), *active(father, grid)}
        orders = [(mother, father), (father, mother)]
        assert any(joins_at(cut, child, *order, grid) for order in orders for cut in active(order[0], grid))


def test_single_changes_exactly_one_active_gene():
    for grid, parent, _, seed in families():
        changed = cl.to_integer(single.mutate(parent, grid, seed=seed), grid) != cl.to_integer(parent, grid)
        assert nodes_of(changed, grid)[active(parent, grid)].sum() + changed[-grid.outputs :].sum() == 1


def test_single_draws_every_other_value_equally_often():
    grid = GRIDS[1]
    parent = grid.random()
    parent[-2:] = 0  # no node is active, so an output must change
    outputs = np.array([single.mutate(parent, grid, seed=seed)[-2:].max() for seed in range(1500)])
    assert stats.chisquare(np.bincount(outputs)[1:]).pvalue > 0.001 and outputs.max() == 26


def test_single_ends_where_no_active_gene_can_change():
    grid = cl.Grid(["x"], ["neg"], nodes=3, rows=3, hold_outputs=True)
    assert np.array_equal(single.mutate(grid.random(), grid), grid.random())


@pytest.mark.parametrize("name", ["node_uniform", "gene_blend", "block", "discrete", "subgraph"])
def test_each_crossover_runs_in_the_loop(name):
    problem = cl.named_circuit("parity", 3)
    search = cl.CGP(nodes=50, crossover=name, mutation="single")
    run = cl.evolve(problem, search, generations=5000)
    assert run.solved and not len(problem.wrong_rows(run.program))
    assert (run.genome.dtype == float) == (CROSSOVERS[name].encodings == ("real",))


def test_reorder_keeps_the_function_and_every_node():
    X = np.random.default_rng(0).normal(size=(20, 2))
    for grid, genome, _, seed in families(["integer"]):
        if grid.rows == 1:
            moved, inputs = genome.copy(), X[:, :1]
            reorder(moved, grid.layout(), stream(seed))
            assert np.array_equal(*(cl.to_program(g, grid).predict(inputs) for g in (genome, moved)))
            assert sorted(nodes_of(moved, grid)[:, 0]) == sorted(nodes_of(genome, grid)[:, 0])


def test_reorder_places_a_random_ready_node_at_each_step():
    grid, rng, orders = cl.Grid(["x"], ["neg", "abs", "sin"], nodes=3), stream(0), []
    for _ in range(4000):
        genome = np.array([0, 0, 1, 0, 2, 1, 3], np.int32)  # only the third node reads another, the first
        reorder(genome, grid.layout(), rng)
        orders.append("".join(map(str, genome[:6:2])))
    names, counts = np.unique(orders, return_counts=True)
    assert list(names) == ["012", "021", "102"] and stats.chisquare(counts, [1000, 1000, 2000]).pvalue > 0.001


@pytest.mark.parametrize("reordered", [False, True])
@pytest.mark.parametrize("bits", [3, 5], ids=["short cut", "remembered"])
def test_a_child_with_its_parents_active_genes_is_not_computed(reordered, bits):
    problem, search = (
        cl.named_circuit("multiplier", bits),
        cl.CGP(300, mutation_rate=0.002, reorder=reordered),
    )
    run, grid, changed = search.start(problem), search.grid(problem), 1
    for generation in range(1, 200):
        run.advance(generation)
        genomes, mother = run.population.genomes, run.population.mothers[0]
        programs = [cl.to_program(genome, grid) for genome in genomes[:5]]
        assert run.population.cost[:5].tolist() == [
            np.sum(p.predict(problem.X) != problem.y) for p in programs
        ]
        changed += sum(program != programs[mother] for program in programs)
    assert 0.9 * changed < run.computed <= changed + 2 < 0.6 * run.evaluations  # a few costs may be forgotten


@pytest.mark.parametrize(
    "settings",
    [{"reorder": True}, {"strategy": cl.Lexicase(21), "crossover": "subgraph"}],
    ids=["reorder", "lexicase"],
)
def test_a_run_resumes_exactly_from_its_state(settings):
    problem, search = cl.named_circuit("multiplier", 3), cl.CGP(nodes=40, mutation="single", **settings)
    whole, first, second = (search.start(problem, seed=1) for _ in range(3))
    whole.advance(40)
    first.advance(evaluations=63)
    second.restore(first.state())
    second.advance(40)
    for name, array in whole.state().items():
        assert np.array_equal(array, second.state()[name]), name


@pytest.mark.parametrize(
    "settings", [{"crossover": "blend"}, {"rows": 2}, {"levels_back": 5}, {"hold_outputs": True}]
)
def test_reorder_is_refused_where_nodes_can_not_move(settings):
    with pytest.raises(ValueError, match=r"'reorder' .* does not suit"):
        cl.CGP(reorder=True, **settings)


def test_a_run_does_not_depend_on_what_its_working_memory_held():
    problem, search = cl.named_circuit("multiplier", 2), cl.CGP(nodes=2000, mutation_rate=0.01)
    run = search.start(problem, seed=1)
    run.advance(3)
    first = run.population.genomes.copy()
    begin(run, 1)
    run.advance(3)
    assert np.array_equal(run.population.genomes, first)


def test_an_operator_that_does_not_suit_is_refused_by_name():
    with pytest.raises(ValueError, match="'gene_blend' works on real genomes"):
        cl.CGP(crossover="gene_blend", encoding="integer")
    with pytest.raises(ValueError, match="'single' is a mutation"):
        cl.CGP(crossover=single)
    with pytest.raises(ValueError, match="size of a block"):
        block(size=0).cross(GRIDS[2].random(), GRIDS[2].random(), GRIDS[2])


@pytest.mark.parametrize("inputs", [1, 63, 64, 65, 130])
@pytest.mark.parametrize("nodes", [1, 62, 63, 64, 300])
def test_the_sweep_finds_the_active_nodes_across_words(inputs, nodes):
    grid = cl.Grid([f"x{k}" for k in range(inputs)], ["add", "neg"], nodes, outputs=3, levels_back=70)
    for seed in range(5):
        genome = grid.random(seed=seed)
        used, waiting = set(), genome[-3:].tolist()
        while waiting:
            if (address := waiting.pop()) >= inputs and address not in used:
                function, *sources = genome[3 * (address - inputs) :][:3].tolist()
                waiting += sources[: 2 - function]
            used.add(address)
        assert cl.active_nodes(genome, grid) == sorted(address for address in used if address >= inputs)
        assert cl.to_program(genome, grid).size == len(used)
