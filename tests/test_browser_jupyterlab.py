"""The book as it is read in JupyterLab: its links open their targets, and Run All carries on past a failed check."""

import shutil
from fnmatch import fnmatchcase

import nbformat
import pytest
from browsing import BROWSERS, Lab, chromium, jupyter_lab, required
from chapters import NBS, name_of
from links import anchor_of, anchors, fault, follow, links_of
from playwright.sync_api import expect
from sidebar import sidebars
from tags import tag

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("reading")]
ODD_HEADING = "What `cl.evolve` returns (and *why*), or Koza's: 1 + 2?"
PATIENCE = 120_000  # milliseconds
GAP = "\n\n".join(["A line."] * 40)


def save(path, *cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=list(cells), metadata=kernel), path)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """JupyterLab on a copy of the book, with a few made-up notebooks beside it."""
    required(*BROWSERS)
    shutil.copytree(NBS, folder := tmp_path_factory.mktemp("book"), dirs_exist_ok=True)
    prose, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    anchor = anchor_of(ODD_HEADING)
    save(folder / "odd.ipynb", prose(f"[Down](#{anchor})"), *[prose(GAP)] * 3, prose(f"## {ODD_HEADING}"))
    save(folder / "to_odd.ipynb", prose(f"[There](odd.ipynb#{anchor})"))
    save(folder / "edited.ipynb", code("assert 1 > 2, 'One should be more.'"), code("print('carried', 'on')"))
    tag([folder / "edited.ipynb"])
    with jupyter_lab(folder) as url, chromium(viewport={"width": 1400, "height": 800}) as page:
        Lab(page, url)
        page.set_default_timeout(PATIENCE)
        yield page


def front(page):
    """The document that is in front."""
    return page.locator(".jp-MainAreaWidget.jp-Document:not(.lm-mod-hidden)")


def open_alone(page, path):
    script = """async ([path, factory]) => {
        for (const widget of [...jupyterapp.shell.widgets("main")]) {
            widget.context?.sessionContext.shutdown();
            widget.dispose();
        }
        await (await jupyterapp.commands.execute("docmanager:open", {path, factory})).revealed;
    }"""
    page.evaluate(script, [path, "Markdown Preview" if path.endswith(".md") else "Notebook"])


def click_link(page, link, path, anchor):
    """Scroll to a link and click it, once JupyterLab has pointed it at its file."""
    script = """([written, path, anchor]) => {
        const {content, node} = jupyterapp.shell.currentWidget;
        const cell = content.widgets?.findIndex(cell => cell.model.sharedModel.getSource().includes(`(${written})`));
        if (cell >= 0) content.scrollToItem(cell);
        const leadsThere = a => written[0] == "#" || a.pathname.endsWith(`/files/${path}`);
        const links = [...node.querySelectorAll("a:not(.jp-InternalAnchorLink)")];
        return links.find(a => decodeURIComponent(a.hash.slice(1)) == anchor && leadsThere(a) && a.checkVisibility());
    }"""
    page.wait_for_function(script, arg=[link, path, anchor], polling=300).as_element().click()


def expect_heading(page, path, anchor):
    page.wait_for_function("path => jupyterapp.shell.currentWidget?.context.path == path", arg=path)
    expect(front(page).locator(f'[data-jupyter-id="{anchor}"]').first).to_be_in_viewport(timeout=PATIENCE)


def first_link(start, end):
    """The book's first sound link whose page matches the pattern `start`, and which itself matches `end`."""
    for here in (page.path for sidebar in sidebars() for page in sidebar.pages()):
        for link in links_of(here) if fnmatchcase(name_of(here), start) else []:
            if fnmatchcase(link, end) and not fault(link, here, NBS):
                return here, link
    pytest.fail(f"No page like {start} has a link like {end}.")


@pytest.mark.parametrize(
    ("start", "end"),
    [
        pytest.param("*.ipynb", "*.ipynb#*", id="another notebook, at an anchor"),
        pytest.param("*.ipynb", "*/api/*.md", id="an API page"),
        pytest.param("contents.md", "cgp/*.ipynb", id="from the contents"),
        pytest.param("*/glossary.md", "*.ipynb#*", id="from the glossary, to an anchor"),
        pytest.param("*/api/evolve.md", "Run.md", id="from one API page to another"),
    ],
)
def test_a_link_of_the_book_opens_its_target(page, start, end):
    here, link = first_link(start, end)
    target, anchor = follow(link, here)
    open_alone(page, name_of(here))
    click_link(page, link, name_of(target), anchor)
    expect_heading(page, name_of(target), anchor or anchors(target)[0])


@pytest.mark.parametrize(("start", "file"), [("odd.ipynb", ""), ("to_odd.ipynb", "odd.ipynb")])
def test_an_anchor_with_code_and_punctuation_works_on_the_same_page_and_from_another(page, start, file):
    anchor = anchor_of(ODD_HEADING)
    open_alone(page, start)
    click_link(page, f"{file}#{anchor}", "odd.ipynb", anchor)
    expect_heading(page, "odd.ipynb", anchor)


def test_run_all_carries_on_past_a_failed_check(page):
    open_alone(page, "edited.ipynb")
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(front(page)).to_contain_text("AssertionError: One should be more.")
    expect(front(page)).to_contain_text("carried on")
