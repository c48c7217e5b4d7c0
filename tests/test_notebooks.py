"""Every notebook runs, and what it shows is what is stored."""

import base64
import copy
import io
import subprocess
import sys
import warnings

import arithmetic
import nbformat
import pytest
from book import ROOT, execute, rerun
from chapters import name_of, notebooks, read
from nbclient.exceptions import CellExecutionError
from outputs import contradictions, without_linear_algebra
from PIL import Image, ImageDraw
from tags import tag
from threadpoolctl import threadpool_info

from cgp_lit.support.settings import Settings, settings

OBSTACLES = arithmetic.obstacles() + ["settings.ini has been changed"] * (
    settings(ROOT) != Settings(results=ROOT / "results")
)
SAME_BLAS = {pool["architecture"] for pool in threadpool_info() if pool["internal_api"] == "openblas"} == {
    arithmetic.BLAS_ROUTINES
}


def check(path, exact):
    stored, fresh = read(path) if SAME_BLAS else without_linear_algebra(read(path)), rerun(path)
    printed = [output.get("text", "") for cell in fresh.cells for output in cell.get("outputs", [])]
    assert [text for text in printed if "Warning:" in text] == []
    if found := contradictions(stored, fresh, exact):
        again = contradictions(stored, rerun(path), exact)  # a busy machine may have upset the first run
        lines = [f"cell {number}, {why}" for number, why in found.items() if number in again]
        advice = f"Run `python tools/book.py refresh {path}`, or tag as `varies` a cell that can not repeat."
        assert not lines, "\n".join(["A rerun contradicts the stored outputs.", *lines, advice])
        warnings.warn(f"{path.name} does not always show the same: {found}", stacklevel=1)


@pytest.mark.parametrize("path", notebooks(), ids=name_of)
def test_a_rerun_shows_what_is_stored(path):
    if OBSTACLES:
        warnings.warn(f"Only the kinds of output are compared: {'; '.join(OBSTACLES)}.", stacklevel=1)
    check(path, exact=not OBSTACLES)


@pytest.mark.skipif(bool(arithmetic.obstacles()), reason="the arithmetic can not be pinned here")
def test_the_libraries_keep_to_avx2():
    script = """import numba, numpy
print(numba.config.CPU_NAME, numpy._core._multiarray_umath.__cpu_features__["X86_V4"])"""
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", script], capture_output=True, encoding="utf-8"
    )
    assert (done.stdout.split(), done.stderr) == (["x86-64-v3", "False"], "")


@pytest.mark.parametrize("name", ["NUMBA_CPU_NAME", "NUMBA_BOUNDSCHECK", "CGP_LIT_REMAKE"])
def test_a_setting_of_the_users_is_respected(name, monkeypatch):
    monkeypatch.setattr(arithmetic.os, "environ", {name: "1"})
    arithmetic.pin()
    assert arithmetic.os.environ == {name: "1"} and name in arithmetic.obstacles()[0]


def notebook_of(*cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    return nbformat.v4.new_notebook(cells=list(cells), metadata=kernel)


def test_a_stale_output_fails(tmp_path):
    stale = nbformat.v4.new_code_cell("print(6 * 7)", outputs=[nbformat.v4.new_output("stream", text="41\n")])
    nbformat.write(notebook_of(stale), path := tmp_path / "stale.ipynb")
    with pytest.raises(AssertionError, match="'41' is stored, and the rerun has '42'"):
        check(path, exact=True)


def test_a_failed_check_is_raised_unless_we_carry_on(tmp_path):
    cells = map(nbformat.v4.new_code_cell, ["assert 1 > 2, 'One should be more.'", "print('on')"])
    nbformat.write(notebook_of(*cells), path := tmp_path / "edited.ipynb")
    tag([path])
    with pytest.raises(CellExecutionError, match="One should be more"):
        execute(path)
    failed, after = (cell.outputs[0] for cell in execute(path, carry_on=True).cells)
    assert (failed.evalue, after.text) == ("One should be more.", "on\n")


def picture(text, kind="png", ink="black"):
    image = Image.new("RGB", (600, 400), "white")
    ImageDraw.Draw(image).text((20, 20), text, ink, font_size=16)
    image.save(file := io.BytesIO(), kind, lossless=True)
    return base64.b64encode(file.getvalue()).decode()


def showing(cost="0.25", drawn="0.25", frame="0.25", alt="A cost.", ink="black", where="/tmp/a1/run.json"):
    """A notebook with an output of every kind."""
    frames = ", ".join(f'"data:image/webp;base64,{picture(text, "webp")}"' for text in ("first", frame))
    new = nbformat.v4.new_output
    outputs = [
        new("stream", text=f"Saved in {where}"),
        new("display_data", {"text/html": f"<td>{cost}</td><script>play({frames})</script>"}),
        new("display_data", {"image/png": picture(drawn, ink=ink)}, metadata={"image/png": {"alt": alt}}),
    ]
    return notebook_of(nbformat.v4.new_code_cell("show()", outputs=outputs))


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"cost": "0.2501"}, "0.2501"),
        ({"drawn": "0.21"}, "the picture differs"),
        ({"frame": "0.21"}, "picture 1 in it differs"),
        ({"alt": "A price."}, "alt text"),
        ({"where": "memory"}, "memory"),
    ],
)
def test_each_kind_of_contradiction_is_noticed_unless_the_cell_varies(change, complaint):
    stored, fresh = showing(), showing(**change)
    assert complaint in contradictions(stored, fresh)[0]
    assert contradictions(stored, fresh, exact=False) == {}
    stored.cells[0].metadata.tags = ["varies"]
    assert contradictions(stored, fresh) == {}


def test_rounding_and_paths_are_no_contradiction():
    assert (
        contradictions(showing(), showing("0.25000000000000006", ink="#080808", where="/var/b2/run.json"))
        == {}
    )


def test_other_blas_routines_excuse_only_what_follows_a_fit():
    def printing(text):
        shown = [nbformat.v4.new_output("stream", text=text)]
        sources = "cl.evolve(problem, search)", "model = cl.SymbolicRegressor()", "model.program_"
        return notebook_of(*(nbformat.v4.new_code_cell(source, outputs=shown) for source in sources))

    assert list(contradictions(printing("1"), printing("2"))) == [0, 1, 2]
    assert list(contradictions(without_linear_algebra(printing("1")), printing("2"))) == [0]


def test_an_output_that_comes_or_goes_is_always_noticed():
    fewer = copy.deepcopy(full := showing())
    fewer.cells[0].outputs.pop()
    assert contradictions(full, fewer, exact=False) and contradictions(fewer, full, exact=False)
