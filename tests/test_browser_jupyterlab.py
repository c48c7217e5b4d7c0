"""The book as it is read in JupyterLab: its links open their targets, and Run All carries on past a failed check."""

import shutil

import nbformat
import pytest
from browsing import BROWSERS, Lab, chromium, jupyter_lab, required
from chapters import NBS, name_of, pages
from links import anchor_of, anchors, follow, links_of
from playwright.sync_api import expect
from tags import tag

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("reading")]
ODD_HEADINGS = ["Why ρ is low", "What `cl.evolve` returns", "The (μ + λ) *strategy*, and Koza's: why?"]
PATIENCE = 10_000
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
    odd = [f"[{n}]({file}#{anchor_of(h)})" for n, h in enumerate(ODD_HEADINGS) for file in ("", "odd.ipynb")]
    save(folder / "odd.ipynb", prose(" ".join(odd[::2])), *(prose(f"{GAP}\n\n## {h}") for h in ODD_HEADINGS))
    save(folder / "to_odd.ipynb", prose(" ".join(odd[1::2])))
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


# Each kind of link, as a test of the page that it is on, its target and its anchor.
KINDS = {
    "another notebook at an anchor": lambda here, to, anchor: (
        here != to and here.suffix == to.suffix == ".ipynb" and anchor
    ),
    "an API page": lambda here, to, anchor: here.suffix == ".ipynb" and to.parent.name == "api",
    "the same page": lambda here, to, anchor: here == to and here.suffix == ".ipynb" and anchor,
    "the contents to a notebook": lambda here, to, anchor: (
        here.name == "contents.md" and to.suffix == ".ipynb"
    ),
    "the glossary to an anchor": lambda here, to, anchor: (
        here.name == "glossary.md" and to.suffix == ".ipynb" and anchor
    ),
    "an API page to a member of another": lambda here, to, anchor: (
        here != to and here.parent == to.parent and to.parent.name == "api" and anchor
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_link_of_the_book_opens_its_target(page, kind):
    here, link = next((p, link) for p in pages() for link in links_of(p) if KINDS[kind](p, *follow(link, p)))
    target, anchor = follow(link, here)
    open_alone(page, name_of(here))
    click_link(page, link, name_of(target), anchor)
    expect_heading(page, name_of(target), anchor or anchors(target)[0])


@pytest.mark.parametrize("start", ["odd.ipynb", "to_odd.ipynb"])
@pytest.mark.parametrize("number", range(len(ODD_HEADINGS)))
def test_our_anchors_are_jupyterlabs(page, start, number):
    open_alone(page, start)
    anchor = anchor_of(ODD_HEADINGS[number])
    click_link(page, f"{'odd.ipynb' * (start != 'odd.ipynb')}#{anchor}", "odd.ipynb", anchor)
    expect_heading(page, "odd.ipynb", anchor)


def test_run_all_carries_on_past_a_failed_check(page):
    open_alone(page, "edited.ipynb")
    page.wait_for_function(
        "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(front(page)).to_contain_text("AssertionError: One should be more.")
    expect(front(page)).to_contain_text("carried on")
