"""The order of the book, which _quarto.yml sets, and what follows from it: the contents and each "Next" link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import yaml
from chapters import NBS, ROOT, name_of, notebooks, opening, pages, read, relative, source, write

CONTENTS = NBS / "contents.md"
NEXT = re.compile(r"^Next: \[.+\]\(\S+\)$", re.MULTILINE)
COURSE = 4  # the parts that are read in order


@dataclass(frozen=True)
class Page:
    title: str
    path: Path


@dataclass(frozen=True)
class Section:
    title: str
    entries: list["Page | Section"]

    def pages(self) -> Iterator[Page]:
        for entry in self.entries:
            yield from entry.pages() if isinstance(entry, Section) else [entry]

    def holds(self, path: Path) -> bool:
        return any(page.path == path for page in self.pages())


def configuration() -> dict:
    return yaml.safe_load((ROOT / "_quarto.yml").read_text(encoding="utf-8"))


def named(entries: list) -> Iterator[str]:
    """The names and patterns in a list from _quarto.yml."""
    for entry in entries:
        if isinstance(entry, str):
            yield entry
        else:
            yield from named(entry.get("contents") or [entry["href"]])


def sidebars(settings: list[dict] | None = None, folder: Path = NBS) -> list[Section]:
    """Each sidebar, the book's first. A pattern takes the pages that nothing names and no earlier pattern took."""
    settings = settings or configuration()["website"]["sidebar"]
    every = sorted((name_of(path, folder) for path in pages(folder)), key=str.lower)
    taken = set(named(settings))

    def page(name: str, title: str = "") -> Page:
        if name not in every:
            raise ValueError(f"The sidebar in _quarto.yml names {name}, which is not a page of the book.")
        return Page(title or opening(read(folder / name))[0], folder / name)

    def filled(entries: list) -> Iterator[Page | Section]:
        for entry in entries:
            if isinstance(entry, dict) and "href" in entry:
                yield page(entry["href"], entry["text"])
            elif isinstance(entry, dict):
                if inside := list(filled(entry["contents"])):
                    yield Section(entry.get("section") or entry["title"], inside)
            elif "*" in entry:
                found = [name for name in every if fnmatchcase(name, entry) and name not in taken]
                taken.update(found)
                yield from map(page, found)
            else:
                yield page(entry)

    return list(filled(settings))


def listed(section: Section, level: int) -> list[str]:
    """A section of the contents, as blocks of Markdown."""
    blocks, items = [f"{'#' * level} {section.title}"], []
    for entry in section.entries:
        if isinstance(entry, Page) and entry.path != CONTENTS:
            question = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", opening(read(entry.path))[1])  # less its links
            items.append(f"- [{entry.title}]({name_of(entry.path)}){f': {question}' * bool(question)}")
    blocks += ["\n".join(items)] * bool(items)
    for entry in section.entries:
        blocks += listed(entry, level + 1) if isinstance(entry, Section) else []
    return blocks


def contents() -> str:
    """The table of contents, as Markdown. The API has an index of its own."""
    book, widgets, api = sidebars()
    blocks = [
        "# Contents",
        "> What is in the book, and in which order do I read it?",
        f"Read parts 1 to {COURSE} in order: each of their pages ends with a link to the next. "
        "In the other parts, pick the questions that you need.",
    ]
    for part in [*book.entries, widgets, Section(api.title, api.entries[:1])]:
        blocks += listed(part, 2)
    return "\n\n".join(blocks) + "\n"


def write_contents() -> None:
    CONTENTS.write_text(contents(), encoding="utf-8", newline="\n")


def is_next_link(cell: dict) -> bool:
    return cell["cell_type"] == "markdown" and bool(NEXT.fullmatch(source(cell)))


def following() -> dict[Path, Page]:
    """The page after each page of the parts that are read in order."""
    book = sidebars()[0]
    course = Section("", book.entries[:COURSE]).pages()
    return {page.path: after for page, after in zip(course, list(book.pages())[1:], strict=False)}


def with_next_link(path: Path, after: Page | None) -> dict:
    """A notebook that ends with a link to the page `after` it, or else has no such link."""
    notebook = read(path)
    notebook["cells"] = [cell for cell in notebook["cells"] if not is_next_link(cell)]
    if after:
        link = f"Next: [{after.title}]({relative(after.path, path)})"
        notebook["cells"].append(
            {"cell_type": "markdown", "id": "next-page", "metadata": {}, "source": [link]}
        )
    return notebook


def write_next_links() -> None:
    after = following()
    for path in notebooks():
        write(path, with_next_link(path, after.get(path)))
