"""A page of the book as the Markdown that Quarto reads. Notebooks are shown with their stored outputs."""

import ast
import base64
import html
import re
from functools import cache
from pathlib import Path

import yaml
from chapters import opening, read, relative, source
from links import FENCED, HEADING, anchors, follow, rewritten, slug
from sidebar import is_next_link
from tags import syntax

DIRECTIVE = re.compile(r"^#\| *([\w-]+):? *(.*)\n?", re.MULTILINE)
EQUATION = re.compile(rf"{FENCED}|`[^`\n]*`|\$\$(?P<tex>(?s:.+?))\$\$", re.MULTILINE)


@cache
def heading_ids(path: Path) -> list[str]:
    """The site's id for each heading of a page. Quarto's scripts need ids that are CSS names."""
    ids = ["title-block-header"]
    for anchor in anchors(path)[1:]:
        name = re.sub(r"^(?![^\W\d])", "section-", slug(anchor))
        ids.append(f"{name}-{len(ids)}" if name in ids else name)
    return ids


def site_link(link: str, page: Path) -> str:
    """The site's form of a link that was written for JupyterLab."""
    target, anchor = follow(link, page)
    if target.suffix not in (".ipynb", ".md") or not target.is_file():
        return link
    if anchor in anchors(target):
        anchor = heading_ids(target)[anchors(target).index(anchor)]
    return relative(target.with_suffix(".html"), page) * (link[0] != "#") + f"#{anchor}" * bool(anchor)


def in_pieces(equation: re.Match) -> str:
    r"""Browsers do not break a line of maths. Formulas with \qquad between them become pieces that can wrap."""
    if not equation["tex"]:
        return equation[0]
    pieces = re.split(r"\\qquad\b", equation["tex"])
    pairs = [("{", "}"), (r"\left", r"\right"), (r"\begin", r"\end")]
    if any(not piece.strip() or piece.count(a) != piece.count(b) for piece in pieces for a, b in pairs):
        pieces = [equation["tex"]]
    return "[" + "".join(f"[$${piece.strip()}$$]{{.equation}}" for piece in pieces) + "]{.equations}"


def is_import(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):  # such as `if TYPE_CHECKING:`
        return all(map(is_import, statement.body + statement.orelse))
    return isinstance(statement, ast.Import | ast.ImportFrom)


def fenced(text: str, kind: str) -> str:
    return f"``````{kind}\n{text}\n``````"


def boxed(classes: str, *blocks: str) -> str:
    return "\n\n".join([f"::: {{{classes}}}", *blocks, ":::"])


class StagedPage:
    """A page's `markdown`, the `html` outputs that are put in after Quarto has run, and its `pictures` by file name."""

    def __init__(self, path: Path) -> None:
        self.path, self.html, self.pictures = path, list[str](), dict[str, bytes]()
        self.ids = iter(heading_ids(path)[1:])
        page = read(path)
        title, question, rest = opening(page)
        header = yaml.safe_dump(
            {"title": title} | ({"description": self.translated(question)} if question else {})
        )
        blocks = [f"---\n{header}---", self.prose(rest)]
        for cell in page["cells"][1:]:
            if cell["cell_type"] == "code":
                blocks.append(self.code(cell))
            elif cell["cell_type"] == "markdown" and not is_next_link(cell):
                blocks.append(self.prose(source(cell)))
        self.markdown = "\n\n".join(blocks) + "\n"

    def translated(self, text: str) -> str:
        return EQUATION.sub(in_pieces, rewritten(text, lambda link: site_link(link, self.path)))

    def prose(self, text: str) -> str:
        def with_id(match: re.Match) -> str:
            return f"\n{match[0]} {{#{next(self.ids)}}}" if match["heading"] else match[0]

        return self.translated(HEADING.sub(with_id, text.removeprefix("#| export\n")))

    def code(self, cell: dict) -> str:
        """nbdev would hide an exported cell behind its signature. Here the source is the lesson, so it stays."""
        options, code = dict(DIRECTIVE.findall(source(cell))), DIRECTIVE.sub("", source(cell)).strip("\n")
        if module := options.get("default_exp"):
            name = f"cgp_lit.{module}".removesuffix(".__init__")
            return f"[The cells with a blue edge are the source of `{name}`.]{{.module-note}}"
        if "hide" in options or not code:
            return ""
        statements, shown = syntax(cell).body, [fenced(code, "python")] * (options.get("echo") != "false")
        is_long_import = len(statements) > 2 and all(map(is_import, statements))
        if options.get("code-fold") == "true" or (
            is_long_import and self.path.parent.name not in ("guides", "nbs")
        ):
            summary = options.get("code-summary", "Imports" if is_long_import else "Code").strip('"')
            shown = [f'<details class="code-fold"><summary>{summary}</summary>', *shown, "</details>"]
        outputs = [boxed(".cell-output", self.output(output)) for output in cell["outputs"]]
        return boxed(".cell" + " .exported" * ("export" in options), *shown, *outputs)

    def output(self, output: dict) -> str:
        data = output.get("data") or {"text/plain": output.get("text") or "\n".join(output["traceback"])}
        shown = {kind: "".join(value) for kind, value in data.items()}
        if markup := shown.get("text/html") or shown.get("image/svg+xml"):
            self.html.append(markup)
            return fenced(f"<!--output {len(self.html) - 1}-->", "{=html}")
        if "image/png" in shown:
            look = output.get("metadata", {}).get("image/png", {})
            file = f"{self.path.stem}_pictures/{len(self.pictures)}.png"
            self.pictures[file] = base64.b64decode(shown["image/png"])
            alt = html.escape(look.get("alt", ""))
            self.html.append(f'<img src="{file}" alt="{alt}" width="{look.get("width", "")}">')
            return fenced(f"<!--output {len(self.html) - 1}-->", "{=html}")
        if text := shown.get("text/markdown") or shown.get("text/latex"):
            return self.translated(text)
        return fenced(re.sub(r"\x1b\[[\d;]*m", "", shown["text/plain"]).rstrip("\n"), "")

    def with_outputs(self, page: str) -> str:
        return re.sub(r"<!--output (\d+)-->", lambda match: self.html[int(match[1])], page)
