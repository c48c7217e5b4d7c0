"""The book's pages as files: finding them, reading them and writing them."""

import json
import os
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NBS = ROOT / "nbs"


def pages(folder: Path = NBS) -> list[Path]:
    """Every notebook and Markdown page of the book."""
    found = [*folder.rglob("*.ipynb"), *folder.rglob("*.md")]
    return sorted(path for path in found if not re.search(r"(^|/)[._]", name_of(path, folder)))


def notebooks() -> list[Path]:
    """Every notebook of the book."""
    return [path for path in pages() if path.suffix == ".ipynb"]


def name_of(path: Path, folder: Path = NBS) -> str:
    return path.relative_to(folder).as_posix()


def read(path: Path) -> dict:
    """A notebook's JSON. A Markdown page comes as a notebook of one cell."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        return json.loads(text)
    return {"cells": [{"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}]}


def write(path: Path, page: dict) -> None:
    """The reverse of `read`. A file that would not change is left alone, since JupyterLab may have it open."""
    if page == read(path):
        return
    if path.suffix == ".ipynb":
        text = json.dumps(page, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
    else:
        text = source(page["cells"][0])
    path.write_text(text, encoding="utf-8", newline="\n")


def cells(page: dict, kind: str) -> list[dict]:
    return [cell for cell in page["cells"] if cell["cell_type"] == kind]


def source(cell: dict) -> str:
    return "".join(cell["source"])


def tags_of(cell: dict) -> list[str]:
    return cell["metadata"].get("tags", [])


def opening(page: dict) -> tuple[str, str, str]:
    """A page's title, the question that is quoted under it (if any), and the rest of its first cell."""
    match = re.match(r"# (.+)\n*(?:> (.+))?", source(page["cells"][0]))
    if match is None:
        raise ValueError(f"A page must start with '# Its title', not {source(page['cells'][0])[:60]!r}.")
    return match[1].strip(), match[2] or "", match.string[match.end() :]


def relative(target: Path, page: Path) -> str:
    """How `page` links to `target`."""
    return Path(os.path.relpath(target, page.parent)).as_posix()
