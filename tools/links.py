"""Links between pages, as JupyterLab follows them."""

import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from chapters import NBS, cells, name_of, pages, read, source, write

# In these patterns, code matches first and fills no named group, so that nothing inside it is found.
FENCED = r"^ *(?P<fence>```+)(?s:.*?)^ *(?P=fence)"
HEADING = re.compile(rf"{FENCED}|^#{{1,6}} +(?P<heading>.+)", re.MULTILINE)
LINK = re.compile(
    rf"""{FENCED}|`[^`\n]*`|(?:(?<=\]\()|(?<=href=")|(?<=src="))(?P<link>(?:[^\s()"]|\([^\s()]*\))+)""",
    re.MULTILINE,
)
PLAIN_ANCHOR = re.compile(r"[\w;,/?:@&+$.!~*'()-]*", re.ASCII)  # what a browser does not encode


def anchor_of(heading: str) -> str:
    """JupyterLab's anchor: the heading's text as it is shown, with hyphens for spaces."""
    text = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", heading.strip())
    return re.sub(r"`([^`]*)`|\\(\W)|\*", lambda match: match[1] or match[2] or "", text).replace(" ", "-")


def slug(anchor: str) -> str:
    """An anchor in lower case, with no punctuation."""
    return re.sub(r"-+", "-", re.sub(r"[^\w-]", "", anchor.lower())).strip("-")


def prose(path: Path) -> list[str]:
    return [source(cell) for cell in cells(read(path), "markdown")]


@cache
def anchors(path: Path) -> list[str]:
    """The anchors of a page's headings, in order."""
    found = [match["heading"] for text in prose(path) for match in HEADING.finditer(text)]
    return [anchor_of(heading) for heading in found if heading]


def rewritten(text: str, change: Callable[[str], str]) -> str:
    """Markdown, with `change` applied to each link that does not leave the book."""

    def replace(match: re.Match) -> str:
        return change(match[0]) if match["link"] and not re.match(r"\w+:", match[0]) else match[0]

    return LINK.sub(replace, text)


def follow(link: str, page: Path) -> tuple[Path, str]:
    """The file and the anchor that a link on `page` leads to."""
    file, _, anchor = link.partition("#")
    return Path(os.path.normpath(page.parent / unquote(file))) if file else page, unquote(anchor)


def fault(link: str, page: Path, folder: Path) -> str:
    target, anchor = follow(link, page)
    if not target.is_relative_to(folder):
        return f"JupyterLab shows nothing outside {folder.name}/"
    if not target.is_file():
        return "no such file"
    if anchor and not (target.suffix in (".ipynb", ".md") and anchor in anchors(target)):
        return "no such heading"
    if not PLAIN_ANCHOR.fullmatch(link.partition("#")[2]):
        return "JupyterLab finds no anchor with =, % or a letter beyond ASCII; reword the heading, or link to the page"
    return ""


def links_of(page: Path) -> list[str]:
    """A page's links within the book, with those in its stored outputs."""
    shown = [output.get("data", {}) for cell in cells(read(page), "code") for output in cell["outputs"]]
    found = []
    for text in prose(page) + ["".join(data.get("text/markdown", "")) for data in shown]:
        rewritten(text, lambda link: found.append(link) or link)
    return found


def broken(folder: Path = NBS) -> list[str]:
    """Each link that JupyterLab can not follow, and why."""
    faults = [(page, link, fault(link, page, folder)) for page in pages(folder) for link in links_of(page)]
    return [f"{name_of(page, folder)}: {link}: {why}" for page, link, why in faults if why]


def mended(link: str, page: Path) -> str:
    """`link`, or a better one if its anchor differs from a heading's only in case and punctuation."""
    target, anchor = follow(link, page)
    known = anchors(target) if anchor and target.suffix in (".ipynb", ".md") and target.is_file() else []
    like = [other for other in known if slug(other) == slug(anchor)]
    if anchor in known or not like:
        return link
    return link.partition("#")[0] + "#" + like[0]


def mend(folder: Path = NBS) -> None:
    for path in pages(folder):
        page = read(path)
        for cell in cells(page, "markdown"):
            text = rewritten(source(cell), lambda link, path=path: mended(link, path))
            cell["source"] = text.splitlines(keepends=True) if text != source(cell) else cell["source"]
        write(path, page)


def links(fix: bool = False) -> None:
    """List the links that JupyterLab can not follow."""
    if fix:
        mend()
    if faults := broken():
        sys.exit("\n".join(faults))
