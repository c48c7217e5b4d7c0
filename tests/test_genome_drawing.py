import numpy as np
import pytest
from matplotlib.path import Path

from cgp_lit.cgp.bit_sets import active_nodes
from cgp_lit.cgp.drawing import (
    _add_graph,
    _add_strip,
    _parts,
    _Scene,
    _steps,
    _texts,
    draw_decoding,
    draw_genome,
)
from cgp_lit.cgp.genes import to_integer
from cgp_lit.cgp.grid import Grid
from cgp_lit.programs.diagrams import outline
from cgp_lit.support.style import PAGE_WIDTH

PRIMITIVES = ["add", "sub", "sin", "square"]
GRIDS = [
    Grid(["x"], ["sin"], nodes=1),
    Grid(["x", 1.0], PRIMITIVES, nodes=50),
    Grid(["_a", r"$\b{$", "BBDC4", "d", "e"], PRIMITIVES, nodes=12, rows=3, levels_back=2, outputs=4),
    Grid(["x"], PRIMITIVES, nodes=40, rows=2, outputs=3),
]
WITH_OPTIONS = [
    Grid(["x"], PRIMITIVES, nodes=30, recurrent=0.3),
    Grid(["x"], PRIMITIVES, nodes=12, rows=3, outputs=2, random_constants=(-1e6, 1e6), recurrent=0.3),
]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("grid", GRIDS + WITH_OPTIONS)
def test_the_arrows_spell_the_genome_and_touch_no_other_node(grid, seed):
    genome, scene = grid.random(seed=seed), _Scene()
    _add_graph(scene, _parts(genome, grid), grid)
    rims = [Path(outline(mark, 0.5)) for mark in scene.marks]
    drawn = [[] for _ in rims]
    for arrow in scene.arrows:
        start, (target,) = (
            [n for n, rim in enumerate(rims) if rim.contains_point(arrow.points[end])] for end in (0, -1)
        )
        drawn[target].append(
            (-arrow.points[-1][1], int(arrow.label.text.rstrip("′")) if arrow.label else start[0])
        )
        assert (drawn[target][-1][1] >= target) == bool(arrow.label and "′" in arrow.label.text)
    nodes = genome[: -grid.outputs].reshape(grid.nodes, -1).tolist()
    arities = [primitive.arity for primitive in grid.primitives] + [0]
    expected = [genes[1 : 1 + arities[genes[0]]] for genes in nodes]
    expected += [[gene] for gene in genome[-grid.outputs :]]
    assert [[source for _, source in sorted(each)] for each in drawn[len(grid.terminals) :]] == expected
    along = np.vstack([np.linspace(a.points[:-1], a.points[1:], 20).reshape(-1, 2) for a in scene.arrows])
    assert not any(Path(outline(mark, -0.5)).contains_points(along).any() for mark in scene.marks)


@pytest.mark.parametrize("grid", GRIDS)
def test_the_strip_shows_each_gene_and_greys_those_not_in_use(grid):
    real = grid.random("real", seed=1)
    genome, scene = to_integer(real, grid), _Scene()
    parts, texts = _parts(real, grid), _texts(real, grid)
    np.testing.assert_allclose(np.array(texts, float), [np.floor(100 * real) / 100, genome])
    _add_strip(scene, parts, texts[1:], {0})
    active, width = active_nodes(genome, grid), 1 + grid.arity
    used = [
        len(grid.terminals) + node in active and k <= grid.primitives[genome[node * width]].arity
        for node in range(grid.nodes)
        for k in range(width)
    ]
    assert [cell[1] for cell in scene.cells] == used + [True] * grid.outputs
    assert np.flatnonzero([cell[2] for cell in scene.cells]).tolist() == [0]
    assert len(scene.underlines) == grid.nodes
    assert sorted(address for step in _steps(parts)[1:] for address in step) == active


@pytest.mark.parametrize("encoding", ["integer", "real"])
@pytest.mark.parametrize("grid", GRIDS + WITH_OPTIONS)
def test_every_picture_fits_the_page(grid, encoding):
    genome = grid.random(encoding)
    for picture in (draw_genome(genome, grid), draw_decoding(genome, grid)):
        assert picture.get_figwidth() <= 1.02 * PAGE_WIDTH and picture.png()


def test_bad_input_is_named():
    grid = Grid(["x"], PRIMITIVES, nodes=400)
    with pytest.raises(ValueError, match="graph=False"):
        draw_genome(grid.random(), grid)
    with pytest.raises(ValueError, match="position in marked"):
        draw_genome(grid.random(), grid, graph=False, marked=[grid.genes])
    with pytest.raises(ValueError, match="genes to draw"):
        draw_genome([], Grid(["x"], PRIMITIVES, nodes=10**5))
