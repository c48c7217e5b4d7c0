import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cgp_lit as cl
from cgp_lit.cgp.search import CROSSOVERS, MUTATIONS

NUMPY = {"add": np.add, "neg": np.negative, "min": np.minimum, "sin": np.sin}
# Operators that need a context are in test_cgp_meta_control.py.
BLIND = [op for op in (*CROSSOVERS.values(), *MUTATIONS.values()) if "context" not in op.wants]
quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 2**32)


@st.composite
def grids(draw):
    inputs, outputs, rows, columns = (draw(st.integers(1, most)) for most in (4, 3, 3, 6))
    primitives = draw(st.lists(st.sampled_from(list(NUMPY)), min_size=1, unique=True))
    levels_back = draw(st.none() | st.integers(1, columns))
    return cl.Grid([f"x{i}" for i in range(inputs)], primitives, rows * columns, outputs, rows, levels_back)


def nodes_and_outputs(genome, grid):
    genes = cl.to_integer(genome, grid) if genome.dtype.kind == "f" else genome
    return genes[: -grid.outputs].reshape(grid.nodes, -1), genes[-grid.outputs :]


def assert_legal(genome, grid):
    """Each node reads only inputs and the columns within reach on its left, so there is no cycle."""
    (nodes, outputs), inputs = nodes_and_outputs(genome, grid), len(grid.terminals)
    for number, (function, *sources) in enumerate(nodes):
        assert 0 <= function < len(grid.primitives)
        for source in sources:
            back = number // grid.rows - (source - inputs) // grid.rows
            assert 0 <= source < inputs or 0 < back <= grid.levels_back
    assert all(0 <= output < inputs + grid.nodes for output in outputs)


@quick
@given(grids(), st.data())
def test_any_real_genome_decodes_to_a_legal_graph_that_numpy_agrees_with(grid, data):
    genes = st.sampled_from([0.0, 1.0, np.nextafter(1, 0)]) | st.floats(0, 1)
    genome = np.array(data.draw(st.lists(genes, min_size=grid.genes, max_size=grid.genes)))
    assert_legal(genome, grid)
    X = np.random.default_rng(0).normal(size=(7, len(grid.terminals)))
    (nodes, outputs), values = nodes_and_outputs(genome, grid), list(X.T)
    for function, *sources in nodes:
        primitive = grid.primitives[function]
        values.append(NUMPY[primitive.name](*(values[source] for source in sources[: primitive.arity])))
    expected = np.column_stack([values[output] for output in outputs])
    assert np.allclose(cl.to_program(genome, grid).predict(X).reshape(expected.shape), expected)
    integers = cl.to_integer(genome, grid)
    assert (cl.to_integer(cl.to_real(integers, grid), grid) == integers).all()


@pytest.mark.parametrize("operator", BLIND, ids=lambda op: op.name)
@quick
@given(grids(), seeds)
def test_an_operator_makes_a_legal_child_and_leaves_its_parents_alone(operator, grid, seed):
    parents = [grid.random(operator.encodings[0], seed + k) for k in range(2)]
    before = np.array(parents)
    if operator.kind == "crossover":
        assert_legal(operator.cross(*parents, grid, seed), grid)
    else:
        assert_legal(operator.mutate(parents[0], grid, 0.3, seed), grid)
    assert (before == parents).all()


@pytest.mark.parametrize("encoding", ["integer", "real"])
def test_mutation_reaches_every_gene_and_every_legal_value_equally(encoding):
    grid = cl.Grid(["x", "y"], NUMPY, nodes=8, rows=2, levels_back=2)
    parent = grid.random(encoding, 0)

    def mutants(rate):
        return np.array([MUTATIONS["point"].mutate(parent, grid, rate, seed) for seed in range(1500)])

    values = np.array([np.append(*nodes_and_outputs(child, grid)) for child in mutants(1)])
    for gene in range(grid.genes):
        seen, counts = np.unique(values[:, gene], return_counts=True)
        assert list(seen) == list(grid.legal_values(gene)) and stats.chisquare(counts).pvalue > 1e-4
    if encoding == "real":  # where every redraw shows
        assert stats.chisquare((mutants(0.2) != parent).sum(axis=0)).pvalue > 1e-4


@quick
@given(grids(), seeds)
def test_a_blend_lies_on_the_line_between_its_parents(grid, seed):
    mother, father = (grid.random("real", seed + k) for k in range(2))
    child = CROSSOVERS["blend"].cross(mother, father, grid, seed)
    share = (child[0] - mother[0]) / (father[0] - mother[0])
    assert np.allclose(child, (1 - share) * mother + share * father) and 0 <= share <= 1
