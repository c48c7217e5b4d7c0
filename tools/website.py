"""Build the site from the notebooks' stored outputs. Nothing is executed, and nothing needs the network."""

import ast
import base64
import html
import os
import re
import shutil
from pathlib import Path

import yaml
from fastcore.nbio import mk_cell, write_nb
from nbdev.frontmatter import FrontmatterProc
from nbdev.process import NBProcessor, Processor
from nbdev.processors import hide_, strip_ansi
from nbdev.quarto_render import render_quarto

ROOT = Path(__file__).resolve().parents[1]
NBS, STAGE, SITE = ROOT / "nbs", ROOT / "_proc/.site", ROOT / "_docs"


def is_import(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):  # such as `if TYPE_CHECKING:`
        return all(map(is_import, statement.body + statement.orelse))
    return isinstance(statement, ast.Import | ast.ImportFrom)


class ShowSource(Processor):
    """nbdev would hide exported cells behind their signatures. Here the source is the lesson, so it stays."""

    def cell(self, cell):
        if cell.cell_type != "code" or not cell.source:
            return
        if module := cell.directives_.get("default_exp"):
            name = f"cgp_lit.{module}".removesuffix(".__init__")
            note = f"[The cells with a blue edge are the source of `{name}`.]{{.module-note}}"
            cell.clear()
            cell.update(mk_cell(note, "markdown"))
            return
        options = ["#| classes: exported"] * ("export" in cell.directives_)
        statements = cell.parsed_() or []
        if all(map(is_import, statements)) and (
            self.nb.path_.parent.name not in ("guides", "nbs") and len(statements) > 2
        ):
            options += ["#| code-fold: true", "#| code-summary: Imports"]
        cell.source = "\n".join([*options, cell.source])


class PlainOutputs(Processor):
    """Pictures get their alt text. HTML goes in as it is: as an output, it would make Quarto load scripts from a CDN."""

    def cell(self, cell):
        for number, output in enumerate(cell.get("outputs", [])):
            data = output.get("data", {})
            if "text/html" in data:
                markup = "".join(data["text/html"])
            elif "image/png" in data:
                look = output.get("metadata", {}).get("image/png", {})
                path = self.nb.path_.relative_to(NBS)
                source = f"{path.stem}_pictures/{cell.idx_}-{number}.png"
                (file := STAGE / path.parent / source).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(base64.b64decode("".join(data["image/png"])))
                markup = f'<img src="{source}" alt="{html.escape(look.get("alt", ""))}" width="{look.get("width", "")}">'
            else:
                continue
            output["data"], output["metadata"] = {"text/markdown": f"``````{{=html}}\n{markup}\n``````"}, {}


def stage_notebook(path: Path) -> None:
    steps = [FrontmatterProc, strip_ansi, hide_, PlainOutputs, ShowSource]
    processor = NBProcessor(path, steps, rm_directives="quarto")
    processor.nb.path_ = path
    processor.process()
    for cell in processor.nb.cells:
        if cell.cell_type == "raw":  # nbdev drops a page's number from its address, and two could then clash
            cell.source = re.sub(r"output-file: .*\n", "", cell.source)
    write_nb(processor.nb, STAGE / path.relative_to(NBS))


def filled_sidebar(entries: list[dict], pages: list[Path]) -> list[dict]:
    """Each page goes in the first section with a pattern that fits it, or else in one named after its folder."""
    left, filled = [page for page in pages if page.name != "index.ipynb"], []
    folders = [
        {"section": f.capitalize(), "contents": [f"{f}/*"]}
        for f in sorted({p.parent.name for p in left})
        if f
    ]
    for entry in entries + folders:
        if "section" in entry:
            found = [page for pattern in entry["contents"] for page in left if page.match(pattern)]
            left = [page for page in left if page not in found]
            entry = entry | {"contents": [page.as_posix() for page in found]}
        if entry.get("contents") != []:
            filled.append(entry)
    return filled


def stage() -> None:
    """Lay out what Quarto reads."""
    shutil.rmtree(STAGE, ignore_errors=True)
    shutil.copytree(NBS, STAGE, ignore=shutil.ignore_patterns(".*", "_*", "*.yml", "results"))
    pages = sorted(path.relative_to(STAGE) for path in STAGE.rglob("*") if path.suffix in (".ipynb", ".md"))
    for page in pages:
        if page.suffix == ".ipynb":
            stage_notebook(NBS / page)
    config = yaml.safe_load((ROOT / "_quarto.yml").read_text(encoding="utf-8"))
    sidebar = config["website"]["sidebar"]
    sidebar["contents"] = filled_sidebar(sidebar["contents"], pages)
    config["project"]["render"] = [page.as_posix() for page in pages]
    (STAGE / "_quarto.yml").write_text(yaml.safe_dump(config), encoding="utf-8")


def replace_in(path: Path, *changes: tuple[str, str]) -> None:
    text = path.read_text(encoding="utf-8")
    for old, new in changes:
        text = text.replace(old, new)
    path.write_text(text, encoding="utf-8")


LOAD_INDEX = """await new Promise((resolve, reject) => document.head.append(Object.assign(
  document.createElement("script"),
  {src: offsetURL("search.js"), onload: () => resolve(Response.json(window.searchIndex)), onerror: reject})))"""


def work_without_a_server() -> None:
    """A browser gives a page from the disk no modules and no `fetch`, so Quarto's scripts must do without them."""
    scripts = SITE / "site_libs/quarto-html"
    replace_in(scripts / "tabsets/tabsets.js", ("export function init()", "function initTabsets()"))
    replace_in(
        scripts / "quarto.js",
        ('import * as tabsets from "./tabsets/tabsets.js";', ""),
        ("tabsets.init()", 'document.addEventListener("DOMContentLoaded", () => initTabsets())'),
    )
    for page in SITE.rglob("*.html"):
        replace_in(page, ('.js" type="module">', '.js" defer>'))
    index = SITE / "search.json"
    (SITE / "search.js").write_bytes(b"window.searchIndex = " + index.read_bytes())
    index.unlink()
    replace_in(
        SITE / "site_libs/quarto-search/quarto-search.js",
        ('window.location.protocol === "file:" && !shownWarning', "false"),
        ('await fetch(offsetURL("search.json"))', LOAD_INDEX),
    )


def build(only: list[Path]) -> None:
    """Render every page, or `only` some of them."""
    stage()
    if only:
        config = yaml.safe_load((STAGE / "_quarto.yml").read_text(encoding="utf-8"))
        config["project"]["render"] = [path.resolve().relative_to(NBS).as_posix() for path in only]
        (STAGE / "_quarto.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    shutil.rmtree(SITE, ignore_errors=True)
    render_quarto(STAGE, SITE, n_workers=min(os.cpu_count() or 1, 4, len(only) // 4 if only else 4))
    work_without_a_server()
    print(f"Open {SITE / 'index.html'}")
