import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import cgp_lit as cl
from cgp_lit.trees.crossover import subtree
from cgp_lit.trees.meta_control import ssac
from cgp_lit.trees.nodes import subtree_at
from cgp_lit.trees.steps import sample_points

MARKET = cl.synthetic_market()
FUND = cl.tracking_problem(MARKET, cl.fund_returns(MARKET))
X = np.random.default_rng(0).uniform(1, 2, (300, 70))
MIXED = cl.Regression(X, X[:, 0] * X[:, 69], ["add", "mul", "neg", "min", "sqrt"], constants=[2])


def members(run):
    return run.population.genomes[run.population.order[: run.rules.members]]


def height(program):
    heights = []
    for _, arguments in program.nodes:
        heights.append(1 + max((heights[a] for a in arguments), default=0))
    return heights[-1]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(
    st.sampled_from(["subtree", "ssac", "samc", "sasc", "ssc", "improved"]),
    st.sampled_from(["subtree", "point"]),
    st.integers(1, 40),
    st.integers(1, 7),
    st.integers(0, 99),
)
def test_every_child_keeps_the_limits_and_has_the_cost_of_its_program(crossover, mutation, size, tall, seed):
    limits = {"max_size": size, "max_height": tall, "random_constants": (-1, 1), "height_penalty": 0.01}
    search = cl.Trees(cl.Generational(12), crossover, 0.7, mutation, mutate_crossed=seed % 2, **limits)
    run, shape = search.start(MIXED, seed), search.shape(MIXED)
    for generation in (0, 1, 2, 8):
        run.advance(generation)
        for row in run.population.order[:12]:
            program = shape.program(shape.checked(run.population.genomes[row]))
            cost = np.nan_to_num(np.mean((program.predict(X) - MIXED.y) ** 2), nan=np.inf, posinf=np.inf)
            assert program.size <= size and height(program) <= tall
            assert run.population.cost[row] == pytest.approx(cost)
            assert run.population.fitness[row] == pytest.approx(cost + 0.01 * 2 ** (height(program) - 1))


@pytest.mark.parametrize("crossover", ["subtree", "ssac", "samc", "sasc", "ssc"])
def test_a_child_is_its_mother_with_one_subtree_of_its_father(crossover):
    search = cl.Trees(crossover=crossover)
    mother = cl.Tree("mean(min(A1, A2), max(B1, mean(B2, B3)))", np.linspace(0.1, 0.9, 9))
    father = cl.Tree("max(min(C1, A2), C2)", np.linspace(0.2, 0.6, 5))
    for seed in range(20):
        child, given, taken, *_ = cl.cross_trees(FUND, search, mother, father, seed)
        labels = [
            [str(t.program.nodes[-1 - p].what) for p in range(len(t.rho))] for t in (mother, father, child)
        ]
        cut, graft = mother.nodes["size"][taken], slice(given, given + father.nodes["size"][given])
        assert labels[2] == labels[0][:taken] + labels[1][graft] + labels[0][taken + cut :]
        carried = np.concatenate([mother.rho[:taken], father.rho[graft], mother.rho[taken + cut :]])
        unchanged = (child.nodes["size"] == 1) & (np.arange(len(carried)) != taken) | (
            crossover in ("subtree", "ssc")
        )
        assert np.array_equal(child.rho[unchanged], carried[unchanged])


@pytest.mark.parametrize("seed", range(4))
def test_sasc_weights_match_numpy_on_evolved_trees_and_the_points_follow_them(seed):
    search = cl.Trees(cl.Generational(60), cl.SASC({"jaccard": 1, "correlation": 3}), max_size=31)
    run, shape, rng = search.start(FUND, seed), search.shape(FUND), np.random.default_rng(seed)
    run.advance(15)
    father, mother = (
        subtree_at(genome.copy(), 0) for genome in sorted(members(run), key=lambda g: g["size"][0])[-2:]
    )
    for tree in (father, mother):
        tree["rho"] = rng.uniform(0.001, 0.3, len(tree))
    his, hers = ([shape.program(subtree_at(t, p)) for p in range(len(t))] for t in (father, mother))
    use_rho = bool(seed % 2)

    def known(a):
        return any(
            b.size <= a.size and np.allclose(a.predict(MARKET), b.predict(MARKET), 0, 1e-12) for b in hers
        )

    def fit(a, b):
        ours, theirs = set(a.used_inputs), set(b.used_inputs)
        return len(ours & theirs) / len(ours | theirs) / 4 + 0.75 * abs(
            np.corrcoef(a.predict(MARKET), b.predict(MARKET))[0, 1]
        )

    delta = np.where([known(a) for a in his], 0.001, father["rho"])
    lam = 0.01 + 0.99 * np.array([fit(his[1], b) for b in hers]) * (mother["rho"] if use_rho else 1)
    search = cl.Trees(crossover=cl.SASC({"jaccard": 1, "correlation": 3}, use_rho=use_rho))
    parents = cl.Tree(hers[0], mother["rho"]), cl.Tree(his[0], father["rho"])
    step = cl.cross_trees(FUND, search, *parents, father_point=1)
    assert np.allclose(step.father_weights, delta) and np.allclose(step.mother_weights, lam)

    given, cut = sample_points(FUND, search, *parents, 6000, seed)
    usual = int(delta.argmax())
    for points, expected in [
        (given, delta),
        (cut[given == usual], cl.cross_trees(FUND, search, *parents, father_point=usual).mother_weights),
    ]:
        drawn = np.bincount(points, minlength=len(expected))
        assert stats.chisquare(drawn, len(points) * expected / expected.sum()).pvalue > 1e-4


def test_an_operator_with_a_built_in_name_reports_its_own_chances():
    @cl.crossover(encodings="tree")
    def sasc(child, mother, father, layout, rng):
        cl.graft(child, 2, father, 0 if cl.uniform(rng) < 0.8 else 1, layout)

    step = cl.cross_trees(FUND, cl.Trees(crossover=sasc), cl.Tree("min(A1, A2)"), cl.Tree("max(B1, B2)"))
    assert step.father_point in (0, 1) and step.mother_point == 2
    assert step.father_weights == pytest.approx([0.8, 0.2, 0], abs=0.04)
    assert step.mother_weights.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("crossover", "his", "hers"),
    [
        ("subtree", [1, 1, 1], [1, 1, 1]),
        (subtree(inner=0.5), [2, 0.5, 0.5], [2, 0.5, 0.5]),
        (ssac(guided=False), [1, 1, 1], [1, 1, 1]),
        ("samc", [0.5, 0.25, 0.125], [0.1, 0.1, 0.1]),
        ("improved", [5, 3, 2], [1, 0, 0]),
    ],
)
def test_each_built_in_crossover_carries_its_weights(crossover, his, hers):
    mother, father = cl.Tree("min(A1, A2)", 0.1), cl.Tree("max(B1, B2)", [0.5, 0.25, 0.125])
    step = cl.cross_trees(FUND, cl.Trees(crossover=crossover), mother, father, father_point=0)
    assert step.father_weights == pytest.approx(his) and step.mother_weights == pytest.approx(hers)


def test_sasc_without_its_heuristics_draws_as_ssac_does():
    mother, father = cl.Tree("min(A1, A2)", [0.5, 0.1, 0.2]), cl.Tree("max(A1, B1)", [0.3, 0.6, 0.1])
    search = cl.Trees(crossover=cl.SASC(innovation=False, compatibility=False))
    step = cl.cross_trees(FUND, search, mother, father)
    assert np.array_equal(step.father_weights, father.rho) and np.array_equal(step.mother_weights, mother.rho)


def test_inputs_past_the_64th_count_as_atoms():
    mother, father = cl.Tree("x69 + x5", 0.5), cl.Tree("x69")
    step = cl.cross_trees(MIXED, cl.Trees(crossover="sasc"), mother, father)
    assert step.mother_weights == pytest.approx([0.505, 0.505, 0.01])


def test_a_chain_2000_deep_runs_prints_saves_and_is_crossed(tmp_path):
    search = cl.Trees(cl.Generational(4, 1), "sasc", initial_heights=(2000, 2000), max_size=2500)
    problem = cl.Regression(X[:, 0], X[:, 0], ["neg"])
    run = search.start(problem, 1)
    run.advance(0)
    program = search.shape(problem).program(max(members(run), key=lambda genome: genome["size"][0]))
    assert program.size == 2000 and np.array_equal(program.predict(X[:, 0]), -X[:, 0])
    program.save(tmp_path / "deep.json")
    assert cl.load(tmp_path / "deep.json") == program
    assert np.array_equal(cl.parse(str(program)).predict(X[:, 0]), -X[:, 0])
    assert len(cl.Tree(program).rho) == 2000
    run.advance(5)
    assert run.cost == 0


def test_min_and_max_survive_every_export(tmp_path):
    import sympy

    program = cl.evolve(FUND, cl.Trees(max_size=21), 30).program
    expected, names, space = program.predict(MARKET), list(program.used_inputs), {}
    assert {"min", "max"} & {p.name for p in program.primitives}
    program.save(tmp_path / "lime.json")
    exec(program.source("python"), space)
    symbolic = sympy.lambdify(sympy.symbols(names), program.sympy(), "math")
    for values in (
        cl.load(tmp_path / "lime.json").predict(MARKET),
        cl.parse(str(program)).predict(MARKET),
        space["predict"](MARKET),
        [symbolic(*row) for row in MARKET[names].to_numpy()],
    ):
        assert np.allclose(values, expected, rtol=1e-12)


@pytest.mark.parametrize(
    "make, words",
    [
        (lambda: cl.Trees(max_size=0), "max_size"),
        (lambda: cl.Trees(max_size=10**6), "30,000"),
        (lambda: cl.Trees(initial_heights=(5, 2)), "initial_heights"),
        (lambda: cl.Trees(random_constants=3), "random_constants"),
        (lambda: cl.Trees(height_penalty=-1), "height_penalty"),
        (lambda: cl.Trees(crossover_rate=1.5), "crossover_rate"),
        (lambda: cl.Trees(crossover=None, crossover_rate=0.5), "needs a crossover"),
        (lambda: cl.CGP(crossover=cl.SASC()), "'sasc' works on tree"),
        (lambda: cl.SASC("atoms"), "shared_atom, jaccard, correlation"),
        (lambda: cl.SASC({"jaccard": -1}), "weight of jaccard"),
        (lambda: cl.SASC({}), "measure"),
        (lambda: cl.SASC(["jaccard"]), "measure"),
        (lambda: cl.evolve(cl.Regression(X, X[:, :2]), cl.Trees()), "one output"),
        (lambda: cl.evolve(FUND, cl.Trees(cl.Generational(10**9))), "memory"),
        (lambda: cl.Tree("A + B", rho=[0.1, 0.2]), "3 nodes"),
        (lambda: cl.fund_returns(MARKET, "min(A1, PETR4)"), "PETR4"),
    ],
)
def test_bad_settings_are_named(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def run_with(function, **options):
    market = cl.synthetic_market(20)
    search = cl.Trees(cl.Generational(20), cl.SASC(cl.measure(of="atoms")(function), use_rho=False))
    return cl.compare(cl.tracking_problem(market, cl.fund_returns(market)), {"own": search}, 2, 5, **options)


def count(flags):
    return flags.sum()


def test_an_own_measure_may_call_helpers_and_a_store_knows_it(tmp_path):
    def shared(a, b):
        return count(a & b) > 0

    first = run_with(shared, store=tmp_path / "store")
    assert first.runs.equals(run_with(lambda a, b: (a & b).any()).runs)
    with pytest.raises(ValueError, match="store"):
        run_with(lambda a, b: 0.5, store=tmp_path / "store")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda a, b: 2.0, "from 0 to 1"),
        (lambda a, b: a, "one real number"),
        (lambda a, b: a.no_such_thing, "cannot be compiled"),
        (lambda a, b: np.random.random(), "could not be repeated"),
        (lambda a, b: a[1000] * 1.0, "out of bounds"),
    ],
)
def test_a_faulty_measure_is_named(function, words):
    with pytest.raises((ValueError, IndexError), match=f"(?s)(?=.*measure '<lambda>').*{words}"):
        run_with(function)
