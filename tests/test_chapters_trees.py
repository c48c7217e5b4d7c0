"""A reader edits a heuristic in the SASC chapter and runs all: the page must show the change."""

import re

import nbformat
import pytest
from book import ROOT, execute, is_transient

CHAPTER = ROOT / "nbs/trees/05_sasc.ipynb"
# The chapter's last exercise. The new δ is above ρ, which is the ceiling of the package's sampler.
LAST_LINE = 'return float(father[point]["rho"])'
EDITED_LINE = 'return father[point]["rho"] * father[point]["size"]'
NEW_DELTAS = "deltas = np.array([0.1 * 7, 0.001, 0.001, 0.001, 0.3 * 3, 0.001, 0.1])"


def cell_with(notebook, text):
    [cell] = [cell for cell in notebook.cells if cell.cell_type == "code" and text in cell.source]
    return cell


def shown(notebook, text, kind="text/plain"):
    "What the cell that contains `text` shows."
    outputs = [output for output in cell_with(notebook, text).outputs if not is_transient(output)]
    return "".join(output.get("text") or output.get("data", {}).get(kind, "") for output in outputs)


@pytest.fixture(scope="module")
def stored():
    return nbformat.read(CHAPTER, as_version=4)


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    notebook, path = nbformat.read(CHAPTER, as_version=4), tmp_path_factory.mktemp("edited") / CHAPTER.name
    cell = cell_with(notebook, LAST_LINE)
    cell.source = cell.source.replace(LAST_LINE, EDITED_LINE)
    drawing = cell_with(notebook, "deltas, lambdas =").source.split("\n\n")[-1]
    notebook.cells.append(nbformat.v4.new_code_cell(f"{NEW_DELTAS}\n{drawing}"))  # as it ought to look
    nbformat.write(notebook, path)
    return execute(path, carry_on=True, CGP_LIT_STILLS="1")


def test_the_edit_is_the_one_that_the_chapter_suggests(stored):
    assert any(EDITED_LINE in cell.source for cell in stored.cells if cell.cell_type == "markdown")


def test_the_checks_that_fail_say_what_they_checked(edited):
    outputs = [output for cell in edited.cells for output in cell.get("outputs", [])]
    assert [(output.ename, output.evalue) for output in outputs if output.output_type == "error"] == [
        ("AssertionError", "δ should be ρ, or 0.001 where the mother holds the subtree."),
        ("AssertionError", "The package should pick as this page does."),
    ]


def test_the_picture_shows_the_new_weights(edited, stored):
    picture = shown(edited, "deltas, lambdas =", "image/png")
    assert picture and picture == shown(edited, NEW_DELTAS, "image/png")
    assert picture.strip() != shown(stored, "deltas, lambdas =", "image/png").strip()


def test_the_widget_shows_the_new_chance(edited, stored):
    def first_chance(notebook):
        return re.search(r"gives max\(C, D\)[^%]* ([\d.]+)%", shown(notebook, "SASCStep(", "text/html"))[1]

    assert (first_chance(stored), first_chance(edited)) == ("59.5", "52.8")  # 0.3 / 0.504 and 0.9 / 1.704


def test_the_points_follow_weights_that_are_above_the_samplers_ceiling(edited):
    rows = dict(re.findall(r"(\S.*?) *\[(.*)\]", shown(edited, "for name, (his, _) in")))
    ours, theirs = ([float(share) for share in rows[name].split()] for name in ("this page", "the package"))
    assert ours == pytest.approx([0.411, 0, 0, 0, 0.528, 0, 0.059], abs=0.025)
    assert theirs == pytest.approx([0.198, 0, 0, 0, 0.595, 0, 0.198], abs=0.025)


def test_only_the_pages_arm_of_the_race_changes(edited, stored):
    before, after = (shown(notebook, "cl.compare(").splitlines() for notebook in (stored, edited))
    changed = [old for old, new in zip(before, after, strict=True) if old.split() != new.split()]
    assert [line.startswith("SASC, this page") for line in changed] == [True]
