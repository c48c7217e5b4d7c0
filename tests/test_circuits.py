import os
import pickle
import shutil
import subprocess
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
import sympy

import cgp_lit as cl
from cgp_lit.evolution.scoring import workspace_for
from cgp_lit.machine.kernels import kernel
from cgp_lit.programs.primitives import GATES, PRIMITIVES, Primitive
from cgp_lit.programs.program import Node, Program

TRUTH = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "xor": lambda a, b: a != b,
    "xnor": lambda a, b: a == b,
    "andn": lambda a, b: a and not b,
    "not": lambda a: not a,
    "mux": lambda s, a, b: b if s else a,
}
MAJORITY = Primitive("majority", 3, kernel(lambda a, b, c: 1.0 * (a + b + c >= 2)))


def random_circuit(rng, gates, inputs, size=25, outputs=3):
    nodes = [*map(Node, inputs), Node(0.0), Node(1.0)]
    for _ in range(size):
        gate = gates[rng.integers(len(gates))]
        nodes.append(Node(gate, tuple(rng.integers(0, len(nodes), gate.arity).tolist())))
    return Program(inputs, nodes, range(len(nodes) - outputs, len(nodes)))


def every_row(inputs):
    return np.array(list(product((0, 1), repeat=inputs)))


def run_source(program, X):
    exec(program.source("python"), module := {})
    return module["predict"](X)


@pytest.mark.parametrize("name", GATES)
def test_a_gate_is_the_same_in_every_form(name):
    X, inputs = every_row(GATES[name].arity), list("abc"[: GATES[name].arity])
    program, truth = cl.parse(f"{name}({', '.join(inputs)})"), [TRUTH[name](*row) for row in X]
    assert program.predict(X).tolist() == run_source(program, X).tolist() == truth
    symbols = sympy.symbols(inputs)
    assert [bool(program.sympy().subs(zip(symbols, map(bool, row), strict=True))) for row in X] == truth


def random_table(rows, inputs, outputs):
    "Rows of a random truth table with don't-cares. Some may repeat."
    rng = np.random.default_rng(rows)
    X, table = rng.integers(0, 2, (rows, inputs)), rng.choice([0, 1, np.nan], (2**inputs, outputs))
    return X, table[X @ 2 ** np.arange(inputs)]


@pytest.mark.parametrize("rows", [1, 7, 63, 64, 65, 200, 64 * 256 + 70])
@pytest.mark.parametrize("gates", [["and", "not", "xnor", "nor", "max"], list(GATES)], ids=["two", "three"])
def test_the_cost_is_the_wrong_bits_that_matter(rows, gates):
    X, y = random_table(rows, 11, 4)
    problem = cl.Circuit(X, y, gates, constants=[0, 1])
    for seed, nodes in enumerate([1, 5, 60]):
        run = cl.evolve(problem, cl.CGP(nodes=nodes), generations=20, seed=seed)
        wrong = (run_source(run.program, X) != y) & ~np.isnan(y)
        assert run.cost == wrong.sum() and run.solved == (run.cost == 0)
        assert np.array_equal(problem.wrong_rows(run.program), np.flatnonzero(wrong.any(axis=1)))


class TheLongWay(cl.CGP):
    def representation(self, problem):
        return replace(super().representation(problem), shortcut=None)


@pytest.mark.parametrize(
    ("rows", "gates"), [(40, ["and", "not", "xnor", "nor"]), (200, list(GATES)), (9, ["not"])]
)
def test_the_short_cut_changes_nothing_but_the_speed(rows, gates):
    problem = cl.Circuit(*random_table(rows, 7, 5), gates, [1])
    assert cl.CGP().representation(problem).shortcut
    variants = [{"nodes": 1}, {"mutation_rate": 0.01}, {"mutation_rate": 1}, {"rows": 4, "levels_back": 2}]
    variants += [{"mutation": "single", "reorder": True}, {"strategy": cl.MuPlusLambda(1, 7, drift=False)}]
    for seed, settings in enumerate(variants * (len(gates) > 1) or variants[:2]):
        for wrap in (
            lambda search: search,
            lambda search: cl.Islands(search, 3, 200, migrate_every=7, jobs=1),
        ):
            quick, slow = (
                cl.evolve(problem, wrap(kind(**settings)), 300, seed) for kind in (cl.CGP, TheLongWay)
            )
            assert np.array_equal(quick.log, slow.log) and np.array_equal(quick.genome, slow.genome)


def test_trees_evolve_a_circuit_of_one_output():
    problem = cl.named_circuit("multiplexer", 2, primitives=["and", "or", "not", "mux"])
    run = cl.evolve(problem, cl.Trees(), generations=300)
    assert run.solved and len(problem.wrong_rows(run.program)) == 0
    with pytest.raises(ValueError, match="random_constants"):
        cl.evolve(problem, cl.Trees(random_constants=(0, 1)))


def test_code_with_constants_is_scored_too():
    program = cl.parse("or(and(a, 1), and(b, 0))")
    problem = cl.Circuit(every_row(2), [0, 0, 1, 1], program.primitives, names=["a", "b"])
    assert problem.score(
        program.code, 5, workspace_for(problem, cl.CGP(5).representation(problem)).machine, problem.target
    ) == (0, True)


def number(problem, table, names, letter):
    columns = [k for k, name in enumerate(names) if name.rstrip("0123456789") == letter]
    return table.reshape(len(problem.X), -1)[:, columns].astype(int) @ (1 << np.arange(len(columns)))


@pytest.mark.parametrize("bits", [1, 2, 3])
def test_the_named_circuits_do_their_arithmetic(bits):
    def ports(name):
        problem = cl.named_circuit(name, bits)
        assert len(np.unique(problem.X, axis=0)) == 2 ** len(problem.inputs)
        found = {k: number(problem, problem.X, problem.inputs, k) for k in "abcd"}
        return problem, found | {k: number(problem, problem.y, problem.output_names, k) for k in "spy"}

    _, n = ports("adder")
    assert np.array_equal(n["s"], n["a"] + n["b"] + n["c"])
    _, n = ports("multiplier")
    assert np.array_equal(n["p"], n["a"] * n["b"])
    _, n = ports("decoder")
    assert np.array_equal(n["y"], 2 ** n["a"])
    problem, n = ports("comparator")
    assert np.array_equal(problem.y, np.eye(3)[1 + np.sign(n["a"] - n["b"])])
    problem, n = ports("multiplexer")
    assert np.array_equal(problem.y, problem.X[np.arange(len(problem.X)), bits + n["a"]])
    problem, _ = ports("parity")
    assert np.array_equal(problem.y, 1 - problem.X.sum(axis=1) % 2)


@pytest.mark.parametrize(
    ("name", "bits"),
    [
        ("parity", 21),
        ("parity", 10**9),
        ("multiplier", 10),
        ("multiplexer", 20),
        ("decoder", 13),
        ("decoder", 20),
    ],
)
def test_a_named_circuit_past_the_limit_is_refused(name, bits):
    with pytest.raises(ValueError, match="too large"):
        cl.named_circuit(name, bits)


@pytest.mark.parametrize(
    ("inputs", "outputs", "options", "message"),
    [
        (np.broadcast_to(0, (2**33, 33)), np.broadcast_to(0, 2**33), {}, "too large"),
        ([[0], [2]], [0, 1], {}, "inputs has 2 in column 'x', row 1"),
        ([[0], [np.nan]], [0, 1], {}, "only an output may be a don't-care"),
        ([[0], [1]], [0, -1], {}, "outputs has -1"),
        ([[0], [1]], [0, "one"], {}, "'one'"),
        ([[0, 1], [1]], [0, 1], {}, "inputs"),
        ([[0], [1]], [0], {}, "2 rows but outputs has 1"),
        ([], [], {}, "shape"),
        (3, 1, {}, "shape"),
        ([0, 1], [0, 1], {"primitives": ["add"]}, "'add' is not a gate"),
        ([0, 1], [0, 1], {"constants": [0.5]}, "constant"),
        ([0, 1], [0, 1], {"output_names": ["a", "b"]}, "output_names"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(inputs, outputs, options, message):
    with pytest.raises(ValueError, match=message):
        cl.Circuit(inputs, outputs, **options)


def test_every_way_to_write_a_dont_care_is_the_same():
    X = pd.DataFrame({"p": [False, True, True], "q": ["0", "0", "1"]})
    masked = np.ma.array([0, 1, 7], mask=[0, 0, 1])
    for y in ([0, 1, None], [0, 1, "-"], ["0", "1", "-"], masked, pd.array([0, 1, pd.NA], "Int64")):
        np.testing.assert_array_equal(cl.Circuit(X, y).y, [0, 1, np.nan])
    assert cl.Circuit(X, pd.DataFrame({"out": [0, 1, 1]})).output_names == ("out",)


def test_a_solved_circuit_is_a_program_like_any_other(tmp_path):
    problem = cl.named_circuit("adder", 2)
    run = cl.evolve(problem, cl.CGP(nodes=200, mutation="single"), evaluations=2_000_000, seed=0)
    program = run.program
    assert run.solved and len(problem.wrong_rows(program)) == 0
    program.save(tmp_path / "adder.json")
    assert cl.load(tmp_path / "adder.json") == program == pickle.loads(pickle.dumps(program))
    assert np.array_equal(cl.parse(str(program), program.inputs).predict(problem.X), problem.y)
    assert np.array_equal(run_source(program, problem.X), problem.y)
    function = sympy.lambdify(sympy.symbols(program.inputs), program.sympy())
    assert np.array_equal(np.transpose(function(*problem.X.T)), problem.y)
    assert program.latex() and problem.draw(program).png()
    with pytest.raises(ValueError, match="but the table has"):
        problem.wrong_rows(cl.parse("and(a0, b0)"))


def test_a_circuit_too_deep_to_write_out_still_reaches_sympy():
    gates, nodes = [GATES[name] for name in ("nand", "xor", "nor", "or", "xnor")], [*map(Node, "abc")]
    for i in range(90):
        nodes.append(Node(gates[i % 5], (i + 2, i - i % 2)))
    program, X, symbols = Program(list("abc"), nodes, [92]), every_row(3), sympy.symbols("a b c")
    expression = program.sympy()
    found = [bool(expression.subs(zip(symbols, map(bool, row), strict=True))) for row in X]
    assert found == program.predict(X).tolist()


@pytest.fixture
def simulate(tmp_path):
    if not shutil.which("iverilog"):
        assert os.environ.get("CI") != "true", "Icarus Verilog must be installed in CI."
        pytest.skip("Icarus Verilog (iverilog) is not installed.")

    def simulated(module, X, outputs):
        inputs = X.shape[1]
        ports = ", ".join([*(f"i[{k}]" for k in range(inputs)), *(f"o[{k}]" for k in range(outputs))])
        rows = "".join(
            f'i = {inputs}\'b{"".join(map(str, row))}; #1 $display("%b", o);\n' for row in X.astype(int)
        )
        wires = f"reg [0:{inputs - 1}] i; wire [0:{outputs - 1}] o;"
        bench = f"module Bench; {wires} Circuit circuit({ports}); initial begin\n{rows}end endmodule\n"
        (tmp_path / "bench.v").write_text(module + bench, "utf-8")
        subprocess.run(["iverilog", "-g2012", "-o", "bench", "bench.v"], cwd=tmp_path, check=True)
        shown = subprocess.run(["vvp", "bench"], cwd=tmp_path, check=True, capture_output=True, text=True)
        return np.array([list(map(int, line)) for line in shown.stdout.split()])

    return simulated


@pytest.mark.parametrize(("name", "bits"), [("multiplier", 2), ("comparator", 2), ("multiplexer", 2)])
def test_the_verilog_of_an_evolved_circuit_gives_its_table(simulate, name, bits):
    problem = cl.named_circuit(name, bits)
    run = cl.evolve(problem, cl.CGP(nodes=200, mutation="single"), evaluations=2_000_000, seed=1)
    for module in (problem.verilog(run.program), run.program.source("verilog")):
        assert np.array_equal(
            simulate(module, problem.X, problem.outputs), problem.y.reshape(len(problem.X), -1)
        )


def test_verilog_holds_any_gate_and_any_name(simulate):
    rng, names = np.random.default_rng(0), ["wire", "A[0]", "a b", "a`b", "y0", "w9", "µ", "1); //\n", ""]
    X, gates = every_row(len(names)), [*GATES.values(), PRIMITIVES["pow"], MAJORITY]
    for _ in range(5):
        program = random_circuit(rng, gates, names, size=40, outputs=12)
        assert np.array_equal(simulate(program.source("verilog"), X, 12), program.predict(X))
