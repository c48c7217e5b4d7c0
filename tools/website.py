"""Build the site from the notebooks' stored outputs. Nothing is executed, and nothing needs the network."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from chapters import NBS, ROOT, name_of, pages, relative
from links import follow, links_of
from navigation import sidebar_of, trail, with_navigation
from sidebar import Section, configuration, sidebars
from staging import StagedPage

TOOLS, SITE = ROOT / "tools", ROOT / "_docs"
PAGES_PER_WORKER = 20  # at least, since Quarto takes as long to start as to render so many

LOAD_INDEX = """await new Promise((resolve, reject) => document.head.append(Object.assign(
  document.createElement("script"),
  {src: offsetURL("search.js"), onload: () => resolve(Response.json(window.searchIndex)), onerror: reject})))"""
INDEX_START = "window.searchIndex = "

# A browser gives a page from the disk no modules and no `fetch`, so Quarto's scripts must do without them.
SCRIPT_CHANGES = {
    "quarto-html/tabsets/tabsets.js": {"export function init()": "function initTabsets()"},
    "quarto-html/quarto.js": {
        'import * as tabsets from "./tabsets/tabsets.js";': "",
        "tabsets.init()": 'document.addEventListener("DOMContentLoaded", () => initTabsets())',
    },
    "quarto-search/quarto-search.js": {
        'window.location.protocol === "file:" && !shownWarning': "false",
        'await fetch(offsetURL("search.json"))': LOAD_INDEX,
        "resultsRaw.map(": "namesFirst(query, resultsRaw).map(",  # in site.js
    },
}
PAGE_CHANGES = {
    '.js" type="module">': '.js" defer>',
    "return window.location.protocol === 'file:';": "return false;",  # so that the chosen theme is kept
}


def address(path: Path) -> str:
    return name_of(path.with_suffix(".html"))


def changed(text: str, changes: dict[str, str]) -> str:
    for old, new in changes.items():
        text = text.replace(old, new)
    return text


def quarto_settings() -> str:
    """What Quarto is told. Its sidebar is only a place, which `with_navigation` fills."""
    settings = configuration()
    first = settings["website"]["sidebar"][0]
    settings["website"]["sidebar"] = {
        "style": first["style"],
        "contents": [{"text": "Home", "href": "index.html"}],
    }
    return re.sub(r"(href: \S+)\.(ipynb|md)\b", r"\1.html", yaml.safe_dump(settings))


def stamps(staged: list[StagedPage]) -> dict[StagedPage, str]:
    """For each page, a last line that changes with anything that Quarto's part of it is made from."""
    shared = [
        quarto_settings(),
        *(path.read_bytes() for path in [*sorted(NBS.glob("*.scss")), Path(__file__)]),
    ]
    sources = {page: repr([shared, page.markdown, page.html, page.pictures]) for page in staged}
    return {page: f"<!--{hashlib.sha256(text.encode()).hexdigest()}-->" for page, text in sources.items()}


def run_quarto(staged: list[StagedPage], folder: Path) -> Path:
    """Render some pages as a project of their own in `folder`, and say where the result is."""
    for page in staged:
        (file := folder / name_of(page.path.with_suffix(".md"))).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(page.markdown, encoding="utf-8")
    for theme in NBS.glob("*.scss"):
        shutil.copy(theme, folder)
    (folder / "_quarto.yml").write_text(quarto_settings(), encoding="utf-8")
    done = subprocess.run(
        [shutil.which("quarto"), "render"], cwd=folder, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(f"Quarto failed:\n{done.stderr[-3000:]}")
    return folder / configuration()["project"]["output-dir"]


def save(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def publish(page: StagedPage, rendered: Path, site: Path, stamp: str) -> None:
    """Put a page that Quarto has rendered into the site, with its outputs and the files that it links to."""
    text = changed((rendered / address(page.path)).read_text(encoding="utf-8"), PAGE_CHANGES)
    script = f'<script src="{relative(NBS / "site.js", page.path)}" defer></script>'
    target = site / address(page.path)
    save(target, page.with_outputs(text.replace("</head>", f"{script}</head>", 1)) + stamp)
    for name, picture in page.pictures.items():
        save(target.parent / name, picture)
    for file, _ in (follow(link, page.path) for link in links_of(page.path)):
        if file.suffix not in (".ipynb", ".md") and file.is_file() and file.is_relative_to(NBS):
            save(site / name_of(file), file.read_bytes())


def render(stale: dict[StagedPage, str], site: Path) -> list[dict]:
    """Render and publish these pages, and return their entries for the search."""
    staged, entries = list(stale), []
    workers = min(os.cpu_count() or 1, 4, 1 + len(staged) // PAGES_PER_WORKER, len(staged))
    batches = [staged[number::workers] for number in range(workers)]
    with TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folders = [Path(name, str(number)) for number in range(workers)]
        for batch, rendered in zip(batches, pool.map(run_quarto, batches, folders), strict=True):
            for file, changes in SCRIPT_CHANGES.items():
                script = rendered / "site_libs" / file
                save(script, changed(script.read_text(encoding="utf-8"), changes))
            shutil.copytree(rendered / "site_libs", site / "site_libs", dirs_exist_ok=True)
            for page in batch:
                publish(page, rendered, site, stale[page])
            entries += json.loads((rendered / "search.json").read_bytes())
    return entries


def write_search(fresh: list[dict], site: Path, menus: list[Section]) -> None:
    """The search's index: the `fresh` entries, and the old ones of the other pages."""
    file, paths = site / "search.js", {address(path): path for path in pages()}
    old = json.loads(file.read_text(encoding="utf-8").removeprefix(INDEX_START)) if file.exists() else []
    by_page = dict[str, list[dict]]()
    for entries in (old, fresh):
        found = dict[str, list[dict]]()
        for entry in entries:
            found.setdefault(entry["href"].partition("#")[0], []).append(entry)
        by_page |= found
    index = []
    for name, path in paths.items():
        crumbs = [group.title for group in trail(sidebar_of(path, menus), path)]
        index += [entry | {"crumbs": crumbs} for entry in by_page.get(name, [])]
    save(file, INDEX_START + json.dumps(index))


def build(only: list[Path], site: Path = SITE) -> None:
    """Render the pages that have changed, or those among `only`. The rest of the site stays."""
    every, menus = pages(), sidebars()
    if strangers := [str(path) for path in only if path.resolve() not in every]:
        raise SystemExit(f"Not a page of the book: {', '.join(strangers)}")
    stale = {}
    for page, stamp in stamps([StagedPage(path.resolve()) for path in only or every]).items():
        file = site / address(page.path)
        if not (file.exists() and file.read_bytes().endswith(stamp.encode())):
            stale[page] = stamp
    print(f"Pages to render: {len(stale)}", flush=True)
    write_search(render(stale, site), site, menus)
    save(site / "site.js", (TOOLS / "site.js").read_bytes())
    sources = {site / address(path): path for path in every}
    for file in list(site.rglob("*.html")):
        if file in sources:
            save(file, with_navigation(file.read_text(encoding="utf-8"), sources[file], menus))
        else:
            file.unlink()
    print(f"Open {site / address(only[0].resolve() if only else NBS / 'index.ipynb')}")
