"""Random constants, recurrence, the size penalty and starts, against a plain interpreter of genomes."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cgp_lit as cl
from cgp_lit.cgp.constants import constant_at, decimals_in, step_of
from cgp_lit.cgp.every_node import lower_nodes
from cgp_lit.cgp.genes import real_range
from cgp_lit.cgp.lowering import lower
from cgp_lit.cgp.search import CROSSOVERS, MUTATIONS
from cgp_lit.cgp.starts import encode
from cgp_lit.programs.evaluator import OUTPUT, as_columns, machine_for, run_code
from cgp_lit.programs.primitives import BUILT_IN
from cgp_lit.programs.program import Node, Previous, Program

PLAIN = {"add": lambda a, b: a + b, "sub": lambda a, b: a - b, "min": min, "neg": lambda a: -a}
ARITHMETIC = ["add", "sub", "mul", "div"]
X = np.random.default_rng(0).normal(size=(6, 2))
# Operators that need a context are in test_cgp_meta_control.py.
BLIND = [op for op in (*CROSSOVERS.values(), *MUTATIONS.values()) if "context" not in op.wants]
quick = settings(max_examples=100, deadline=None, derandomize=True, database=None)
seeds, encodings = st.integers(0, 2**32), st.sampled_from(["integer", "real"])


@st.composite
def grids(draw, columns=(1, 2, 5, 9, 70)):
    outputs, rows, columns = draw(st.integers(1, 3)), draw(st.integers(1, 3)), draw(st.sampled_from(columns))
    levels_back, hold = draw(st.none() | st.integers(1, columns)), draw(st.booleans())
    constants, recurrent = draw(st.sampled_from([None, (-2, 2)])), draw(st.sampled_from([0, 0.3, 1]))
    hold &= outputs <= rows * columns
    return cl.Grid(
        ["x", "y", 1.0], PLAIN, rows * columns, outputs, rows, levels_back, hold, constants, recurrent
    )


def read_plainly(genome, grid):
    """Each node's function (a name or a number) with its sources, and the outputs. The wiring must be legal."""
    genes, nodes = cl.to_integer(genome, grid).tolist(), []
    for node in range(grid.nodes):
        function, *rest = genes[node * grid.width : (node + 1) * grid.width]
        for source in rest[:2]:
            back = node // grid.rows - (source - 3) // grid.rows
            loop = grid.recurrent and node <= source - 3 < grid.nodes
            assert 0 <= source < 3 or 0 < back <= grid.levels_back or loop
        if function == len(PLAIN):
            nodes.append(((rest[-1] - 200_000) / 10**5, []))
        else:
            nodes.append((grid.primitives[function].name, rest[: grid.primitives[function].arity]))
    return nodes, genes[-grid.outputs :]


def run_plainly(genome, grid):
    """The value at each address in each row of X, and the outputs' addresses."""
    (nodes, outputs), values, rows = read_plainly(genome, grid), [0.0] * (3 + grid.nodes), []
    for row in X:
        values[:3] = *row, 1.0
        for address, (what, sources) in enumerate(nodes, 3):
            values[address] = PLAIN[what](*(values[source] for source in sources)) if sources else what
        rows.append(list(values))
    return np.array(rows), outputs


def results(genome, grid):
    values, outputs = run_plainly(genome, grid)
    return values[:, outputs]


@quick
@given(grids(), encodings, seeds)
def test_a_genome_decodes_as_the_plain_interpreter_reads_it(grid, encoding, seed):
    genome = grid.random(encoding, seed)
    program, (nodes, outputs) = cl.to_program(genome, grid), read_plainly(genome, grid)
    assert np.array_equal(program.predict(X).reshape(len(X), -1), results(genome, grid))
    used = set(outputs)
    while more := {source for at in used if at >= 3 for source in nodes[at - 3][1]} - used:
        used |= more
    active = sorted(address for address in used if address >= 3)
    assert cl.active_nodes(genome, grid) == active == (cl.active(genome, grid.layout()) + 3).tolist()
    code, layout = np.zeros((grid.nodes + 3, 3), np.int64), grid.layout()._replace(size_penalty=0.5)
    assert lower(genome, layout, code) == (len(active), program.size, len(used) / 2)
    assert np.array_equal(cl.to_integer(cl.to_real(genome, grid), grid), cl.to_integer(genome, grid))


@quick
@given(grids(), encodings, seeds)
def test_every_node_is_lowered(grid, encoding, seed):
    genome, layout, n = grid.random(encoding, seed), grid.layout(), grid.nodes
    code, slots, values = np.zeros((2 * n + 3, 3), np.int64), np.zeros(n, np.int64), np.zeros((len(X), n))
    lower(genome, layout, code)  # it leaves its own slots behind
    assert lower_nodes(genome, layout, code, slots) == (n, n)
    code[n : 2 * n, 0], code[n : 2 * n, 1] = OUTPUT, slots
    run_code(code[: 2 * n], machine_for(as_columns(X, [1.0]), grid.primitives, n, grid.recurrent > 0), values)
    assert np.array_equal(values, run_plainly(genome, grid)[0][:, 3:])


@pytest.mark.parametrize("operator", BLIND, ids=lambda op: op.name)
@pytest.mark.parametrize("recurrent", [0.3, 1])
def test_every_operator_makes_legal_children(operator, recurrent):
    grid = cl.Grid(["x", "y", 1.0], PLAIN, 12, 2, 2, 2, True, (-2, 2), recurrent)
    for encoding in operator.encodings:
        for seed in range(40):
            mother, father = grid.random(encoding, seed), grid.random(encoding, 100 + seed)
            if operator.kind == "crossover":
                child = operator.cross(mother, father, grid, seed)
            else:
                child = operator.mutate(mother, grid, 0.3, seed)
            assert read_plainly(child, grid)[1] == [13, 14]
            if operator.name == "subgraph":
                inherited = {*cl.active_nodes(mother, grid), *cl.active_nodes(father, grid)}
                assert set(cl.active_nodes(child, grid)) <= inherited
            if operator.name == "single":
                changed = np.flatnonzero(cl.to_integer(child, grid) != cl.to_integer(mother, grid))
                assert np.isin(changed // 4 + 3, cl.active_nodes(mother, grid)).sum() == 1


@cl.mutation
def anew(child, layout, rate, rng):
    for gene in range(len(child)):
        cl.redraw(child, gene, layout, rng)


@pytest.mark.parametrize("encoding", ["integer", "real"])
def test_new_and_mutated_connections_are_recurrent_with_the_given_chance(encoding):
    grid = cl.Grid(["x"], ["add"], 8, rows=2, levels_back=1, random_constants=(0, 1), recurrent=0.2)
    parent, gene = grid.random(encoding), 5 * 4 + 1
    chances = {0: 0.8 / 3, 3: 0.8 / 3, 4: 0.8 / 3, 6: 0.2 / 3, 7: 0.2 / 3, 8: 0.2 / 3}
    assert grid.legal_values(gene).tolist() == list(chances)
    assert np.allclose([np.ptp(real_range(grid, gene, value)) for value in chances], list(chances.values()))
    for genomes in (
        [grid.random(encoding, seed) for seed in range(600)],
        [MUTATIONS["point"].mutate(parent, grid, 1, seed) for seed in range(600)],
        [anew.mutate(parent, grid, 1, seed) for seed in range(600)],
    ):
        seen, counts = np.unique(
            [cl.to_integer(genome, grid)[gene] for genome in genomes], return_counts=True
        )
        assert list(seen) == list(chances)
        assert stats.chisquare(counts, 600 * np.array(list(chances.values()))).pvalue > 1e-4


def test_a_connection_may_not_read_an_earlier_node_of_its_own_column():
    grid = cl.Grid(["x"], ["neg"], 2, rows=2, recurrent=0.5)
    assert cl.active_nodes([0, 2, 0, 2, 1], grid) == [1, 2]
    with pytest.raises(ValueError, match=r"Gene 3 .* one of \[0 2\]"):
        grid.checked([0, 2, 0, 1, 1])


@pytest.mark.parametrize(
    "limits", [(-10, 10), (0.1, 0.3), (0, 3e9), (1e9, 1e9 + 1), (-1e-9, 0), (-1e300, 1e300)]
)
def test_constants_fill_their_range_and_can_be_found_again(limits):
    decimals = decimals_in(limits)
    assert 10**5 <= decimals.steps <= 2_000_001
    ends = [constant_at(decimals, step) for step in (0, decimals.steps - 1)]
    assert np.allclose(ends, limits, rtol=1e-15, atol=0)
    for step in np.random.default_rng(0).integers(decimals.steps, size=50).tolist():
        assert step_of(decimals, constant_at(decimals, step)) == step
        assert limits[1] > 1e22 or Fraction(repr(constant_at(decimals, step))) * 10**15 % 1 == 0


def test_the_blend_blends_constants():
    grid = cl.Grid(["x"], ["add"], 1, hold_outputs=True, random_constants=(-10, 10))
    parents = [encode(cl.parse(text), 0, grid, "real") for text in ("2.5", "9.81")]
    assert str(cl.to_program(CROSSOVERS["blend"](r=0.5).cross(*parents, grid), grid)) == "6.155"


@quick
@given(grids(), encodings, seeds)
def test_what_came_from_a_grid_fits_it_again(grid, encoding, seed):
    original = grid.random(seed=seed)
    original = original if grid.hold_outputs else MUTATIONS["point"].mutate(original, grid, 0.5, seed)
    genome = encode(cl.to_program(original, grid), seed + 1, grid, encoding)
    assert grid.encoding_of(genome) == encoding and np.array_equal(
        results(genome, grid), results(original, grid)
    )
    converted = encode(original.tolist(), 0, grid, encoding)
    assert grid.encoding_of(converted) == encoding and np.array_equal(
        cl.to_integer(converted, grid), original
    )


@st.composite
def programs(draw, outputs, recurrent):
    count, nodes = draw(st.integers(3, 12)), [Node("y"), Node("x"), Node(1.0)]
    while len(nodes) < count:
        if recurrent and draw(st.booleans()):
            nodes.append(Node(Previous(draw(st.integers(0, count - 1)))))
        else:
            primitive = BUILT_IN[draw(st.sampled_from(list(PLAIN)))]
            nodes.append(
                Node(primitive, tuple(draw(st.integers(0, len(nodes) - 1)) for _ in range(primitive.arity)))
            )
    return Program(["x", "y"], nodes, [count - 1 - draw(st.integers(0, count - 1)) for _ in range(outputs)])


@settings(quick, max_examples=400)
@given(grids(columns=(1, 2, 5, 9)), st.data())
def test_a_start_fits_once_it_is_given_what_it_needs(grid, data):
    program = data.draw(programs(grid.outputs, grid.recurrent > 0))
    try:
        genome = encode(program, 0, grid)
    except ValueError as error:
        needs = [
            word.rstrip(".,").split("=")
            for word in str(error).split()
            if word.startswith(("nodes=", "levels"))
        ]
        shape = {
            "nodes": grid.nodes,
            "levels_back": grid.levels_back if grid.levels_back < grid.columns else None,
        }
        shape |= {name: int(number) for name, number in needs}
        same = {name: getattr(grid, name) for name in ("outputs", "rows", "hold_outputs", "recurrent")}
        grid = cl.Grid(grid.terminals, PLAIN, **shape, **same)
        genome = encode(program, 0, grid)
    assert np.array_equal(results(genome, grid), program.predict(X).reshape(len(X), -1))
    assert (
        not grid.hold_outputs
        or genome[-grid.outputs :].tolist() == list(range(3 + grid.nodes))[-grid.outputs :]
    )


def test_a_start_is_spread_out_among_genes_that_depend_on_the_seed():
    grid = cl.Grid(["x"], ARITHMETIC, 100)
    one, again, other = (encode(cl.parse("(x * x + x) * x - x"), seed, grid) for seed in (1, 1, 2))
    assert cl.active_nodes(one, grid) == cl.active_nodes(other, grid) == [21, 41, 61, 81]
    assert np.array_equal(one, again) and np.mean(one != other) > 0.5


def test_a_tree_is_merged_to_fit():
    add, mul = BUILT_IN["add"], BUILT_IN["mul"]
    tree = Program(
        ["x"], [Node("x"), Node(add, (0, 0)), Node("x"), Node(add, (2, 2)), Node(mul, (1, 3))], [4]
    )
    assert encode(tree, 0, cl.Grid(["x"], ["add", "mul"], 2)).tolist() == [0, 0, 0, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        (cl.parse("x * x + x - x * x * x"), {"nodes": 2}, "needs nodes=4"),
        (cl.parse("x * x + x - x"), {"nodes": 4, "rows": 2}, "needs nodes=6"),
        (cl.parse("(x + x) * (x - x)"), {"levels_back": 1}, "needs levels_back=2"),
        (cl.parse("sin(x) + z"), {}, "needs the input 'z', and needs the primitive 'sin'"),
        (cl.parse("2.5 * x"), {}, r"needs constants=\[2.5\]"),
        (cl.parse("2.5 * x + 0.5"), {"random_constants": (0, 1)}, r"needs constants=\[2.5\]"),
        (cl.parse("0.123456789 * x"), {"random_constants": (0, 1)}, r"needs constants=\[0.123456789\]"),
        (cl.parse("x"), {"outputs": 2}, "number of outputs is 1, not 2"),
        (Program(["x"], [Node("x"), Node(Previous(0))], [1]), {}, "needs recurrent="),
        ([0, 0, 0], {}, "31 numbers"),
    ],
)
def test_a_start_that_does_not_fit_says_what_it_needs(start, options, message):
    with pytest.raises(ValueError, match=message):
        encode(start, 0, cl.Grid(["x"], ARITHMETIC, **{"nodes": 10} | options))


def test_a_size_penalty_shrinks_circuits_without_the_short_cut():
    problem, search = cl.named_circuit("multiplier", 3), cl.CGP(100, size_penalty=2)
    assert search.representation(problem).shortcut is None
    small, usual = (cl.evolve(problem, one, 1000) for one in (search, replace(search, size_penalty=0)))
    assert small.program.size < usual.program.size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size_penalty": -1}, "size_penalty"),
        ({"size_penalty": np.nan}, "size_penalty"),
        ({"recurrent": 1.5}, "recurrent"),
        ({"recurrent": 0.1, "reorder": True}, "recurrent"),
        *[
            ({"random_constants": bad}, "random_constants")
            for bad in (5, "ab", (1, 1), (2, 1), (0, np.inf), (1, 2, 3))
        ],
        ({"random_constants": (0, 1)}, "do not suit a circuit"),
        ({"recurrent": 0.1}, "does not suit a circuit"),
    ],
)
def test_bad_settings_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        cl.CGP(**options).representation(cl.named_circuit("parity", 3))
