"""The book keeps to its own rules. Nothing here runs a notebook."""

import ast
import json
from collections import Counter

import links
import nbformat
import pytest
import sidebar
from chapters import cells, name_of, notebooks, pages, read, source, tags_of
from staging import StagedPage
from tags import syntax, tag, tagged

PREPARE = "Run `python tools/book.py prepare`."


def lessons():
    """The chapters of parts 2 to 4, less the reports on the papers."""
    parts = sidebar.sidebars()[0].entries[1 : sidebar.COURSE]
    return [page.path for part in parts for page in part.pages() if page.path.parent.name != "papers"]


def test_every_link_works_in_jupyterlab():
    assert links.broken() == [], (
        "`python tools/book.py links --fix` mends the case of anchors, and lists the rest."
    )


def test_every_assertion_says_what_it_checks():
    bare = [
        f"{name_of(path)}: {ast.unparse(node)[:80]}"
        for path in notebooks()
        for cell in cells(read(path), "code")
        for node in ast.walk(syntax(cell))
        if isinstance(node, ast.Assert) and node.msg is None
    ]
    assert bare == []


def test_tags_are_in_step():
    assert [name_of(path) for path in notebooks() if tagged(path) != read(path)] == [], PREPARE


def test_next_links_and_the_contents_follow_the_sidebar():
    after = sidebar.following()
    stale = [
        name_of(path) for path in notebooks() if sidebar.with_next_link(path, after.get(path)) != read(path)
    ]
    assert stale == [], PREPARE
    assert sidebar.CONTENTS.read_text(encoding="utf-8") == sidebar.contents(), PREPARE


def test_every_page_is_in_a_sidebar_once():
    times = Counter(page.path for menu in sidebar.sidebars() for page in menu.pages())
    assert {name_of(path): times[path] for path in pages() if times[path] != 1} == {}, "See _quarto.yml."


@pytest.mark.parametrize("path", lessons(), ids=name_of)
def test_a_lesson_has_a_picture_and_folded_answers(path):
    notebook = read(path)
    assert "image/png" in json.dumps([cell["outputs"] for cell in cells(notebook, "code")])
    assert any("<details>" in source(cell) for cell in cells(notebook, "markdown"))


def save(path, *parts):
    nbformat.write(nbformat.v4.new_notebook(cells=list(parts)), path)
    return path


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        ("x = 1\nassert x", ["raises-exception"]),
        ("for x in y:\n    with x:\n        assert x", ["raises-exception"]),
        ("assert x\nx", []),
        ("def f():\n    assert x", []),
        ("#| export\nassert x", []),
        ("print(time.perf_counter())", ["varies"]),
    ],
)
def test_a_cell_is_tagged_by_its_code(code, tags, tmp_path):
    shown = [nbformat.v4.new_output("stream", text="1")]
    cell = nbformat.v4.new_code_cell(
        code, outputs=shown, metadata={"tags": ["raises-exception"] * (not tags)}
    )
    tag([path := save(tmp_path / "page.ipynb", cell)])
    assert tags_of(read(path)["cells"][0]) == tags


@pytest.fixture
def page(tmp_path):
    """A page with good and bad links, beside the notebook that they lead to."""
    text = "# Target\n\n## Active nodes\n\n## What is `w` (ever)?\n\n## Why ρ\n\n```sh\n# A comment\n```"
    save(tmp_path / "target.ipynb", nbformat.v4.new_markdown_cell(text))
    (path := tmp_path / "page.md").write_text(
        "# Page\n\n## Up here\n\n[a](target.ipynb#Active-nodes) [b](target.ipynb#What-is-w-(ever)?) [c](#Up-here)\n"
        "[d](https://example.org) `[e](code.md)`\n"
        "[f](target.ipynb#active-nodes) [g](target.ipynb#A-comment) [h](gone.md) [i](../README.md) [j](target.ipynb#Why-ρ)\n",
        encoding="utf-8",
    )
    return path


def test_broken_links_are_listed_and_old_anchors_mended(page):
    def bad():
        return [fault.split(": ")[1] for fault in links.broken(page.parent)]

    beyond_mending = ["target.ipynb#A-comment", "gone.md", "../README.md", "target.ipynb#Why-ρ"]
    assert bad() == ["target.ipynb#active-nodes", *beyond_mending]
    links.mend(page.parent)
    assert bad() == beyond_mending


def test_the_site_translates_links(page):
    staged = StagedPage(page).markdown
    assert "[a](target.html#active-nodes) [b](target.html#what-is-w-ever) [c](#up-here)" in staged
    assert "## Up here {#up-here}" in staged and "[d](https://example.org) `[e](code.md)`" in staged


def test_a_pattern_leaves_the_pages_that_are_named(page):
    settings = [{"title": "Book", "contents": ["*", {"section": "Last", "contents": ["page.md"]}]}]
    [book] = sidebar.sidebars(settings, page.parent)
    assert [found.title for found in book.pages()] == ["Target", "Page"]
    with pytest.raises(ValueError, match=r"names gone\.md"):
        sidebar.sidebars([{"title": "Book", "contents": ["gone.md"]}], page.parent)
