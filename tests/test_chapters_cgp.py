"""A reader edits the blend in its chapter and runs all. The whole page must follow the edit."""

import json

import nbformat
import numpy as np
import pytest
from book import ROOT, execute

pytestmark = pytest.mark.xdist_group("edited_blend")

PAPERS_SHARE, HALF_WAY = "share = r if 0 <= r <= 1 else uniform(rng)", "share = 0.5"
SETUP = """
from IPython import get_ipython

shown = []
get_ipython().events.register("post_run_cell", lambda cell: shown.append(cell.result))
"""
REPORT = """
import json

from cgp_lit.support.style import Picture

[widget] = [thing for thing in shown if isinstance(thing, Blend)]
[landing, staircase] = [p for p in shown if isinstance(p, Picture) and "400 children" in p.alt]
raced = study.column("blend at 75%", "generations").tolist()


def race(crossover):
    arm = {"blend at 75%": search(crossover=crossover, crossover_rate=0.75)}
    again = cl.compare(sextic, arm, runs=len(raced), generations=500, seed=0, progress=False)
    return again.column("blend at 75%", "generations").tolist()


from cgp_lit.cgp.crossover import blend as packaged

print(json.dumps({
    "middle": ((mother + father) / 2).tolist(),
    "landing": landing.axes[0].lines[0].get_xydata().tolist(),
    "shares": staircase.axes[0].lines[0].get_xdata().tolist(),
    "widget": widget.child.tolist(),
    "formula": str(cl.to_program((mother + father) / 2, grid)),
    "raced": raced,
    "half way": race(packaged(r=0.5)),
    "unedited": race(packaged),
}))
"""


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    "The code cells after Run All, which carries on only past the cells that are tagged as checks."
    notebook = nbformat.read(ROOT / "nbs/cgp/04_crossover.ipynb", as_version=4)
    [definition] = [cell for cell in notebook.cells if "def blend(" in cell.source]
    assert PAPERS_SHARE in definition.source
    definition.source = definition.source.replace(PAPERS_SHARE, HALF_WAY)
    notebook.cells = [nbformat.v4.new_code_cell(SETUP), *notebook.cells, nbformat.v4.new_code_cell(REPORT)]
    nbformat.write(notebook, path := tmp_path_factory.mktemp("chapter") / "edited.ipynb")
    return [cell for cell in execute(path, carry_on=True, CGP_LIT_STILLS="1").cells if "outputs" in cell]


@pytest.fixture(scope="module")
def page(cells):
    return json.loads(next(output.text for output in cells[-1].outputs if output.get("name") == "stdout"))


def test_the_pictures_show_the_edit(page):
    assert np.shape(page["landing"]) == (400, 2)
    assert np.allclose(page["landing"], [page["middle"][0], page["middle"][2]])
    assert np.allclose(page["shares"], np.full(400, 0.5))


def test_the_widget_shows_the_edit(cells, page):
    [cell] = [cell for cell in cells if "crossover=blend)" in cell.source and "Blend(" in cell.source]
    assert np.allclose(page["widget"], page["middle"])
    assert page["formula"] in "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)


def test_the_race_runs_the_edit_and_not_the_packages_blend(page):
    assert page["raced"] == page["half way"] != page["unedited"]


def test_just_the_checks_of_the_share_fail_and_say_what_they_checked(cells):
    errors = [output for cell in cells for output in cell.outputs if output.output_type == "error"]
    assert [f"{error.ename}: {error.evalue}" for error in errors] == [
        "AssertionError: With r = 0.4, the child should lie 0.4 of the way from the mother to the father.",
        "AssertionError: The children should be spread evenly from the mother to the father.",
    ]
