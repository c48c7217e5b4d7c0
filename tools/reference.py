"""The API pages, one for each public name, made from the package's docstrings and signatures.

`python tools/reference.py` writes them. They are plain Markdown, so that JupyterLab shows them as the site does.
"""

import doctest
import inspect
import json
import re
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

from numpydoc.docscrape import NumpyDocString, Parameter

import cgp_lit
import cgp_lit.widgets

NBS = Path(__file__).resolve().parents[1] / "nbs"
FOLDER = NBS / "reference/api"

# The headings of the index, by the sub-package that defines a name.
SUBJECTS = {
    "problems": "Problems",
    "evolution": "Running a search",
    "cgp": "Cartesian GP",
    "trees": "Trees",
    "programs": "Programs",
    "lab": "The lab",
    "papers": "The papers",
    "regressor": "The regressor",
    "funds": "Funds",
    "files": "Files",
    "machine": "Random numbers",
    "support": "Figures and settings",
    "widgets": "Widgets",
}

# Classes that a user is handed, and never makes. Their pages show no call.
RECEIVED = {
    *("Benchmark", "Context", "Members", "Operator", "Replication", "Reproduction", "Run"),
    *("Settings", "Snapshot", "Step", "Study", "Suite", "Tuned", "Widget"),
}

# Members that only the package uses, by a class that has them or passes them on. They are left off the pages.
INTERNAL = {
    "Context": "probe parent_size",
    "Operator": "function keeps learn wants",
    "Problem": "row_errors for_run evaluate",
    "Reproduction": "of",
    "Run": "of population_copy curves",
    "Snapshot": "of population_copy",
    "SymbolicRegressor": "set_fit_request set_score_request",
    "Trees": "limits",
    "Widget": "start show draw react frames show_frame place say new_recording align",
    "object": "representation breeding rules phases layout encoding_of code_width",
}

LINE = 44  # the characters of code that fit on a phone


def parameters(thing: object) -> list[inspect.Parameter]:
    return [p for p in inspect.signature(thing).parameters.values() if p.name not in ("self", "cls")]


def is_property(member: object) -> bool:
    return isinstance(member, property | cached_property)


def sections(thing: object) -> NumpyDocString:
    """The docstring, parsed. A malformed one is all summary; tests/test_reference.py says what is wrong with it."""
    text = inspect.getdoc(thing) or ""
    try:
        return NumpyDocString(text)
    except ValueError:
        whole = NumpyDocString("")
        whole["Summary"] = text.splitlines()
        return whole


@dataclass(frozen=True)
class Entry:
    """Something with a page. `title` is `cl.evolve`, `widgets.Race`, or a received class's bare name."""

    title: str
    thing: object

    @property
    def name(self) -> str:
        return self.title.rpartition(".")[2]

    @property
    def file(self) -> str:
        """Some disks take `settings.md` and `Settings.md` for one file, so the function's name is longer."""
        has_twin = self.name.islower() and any(n != self.name == n.lower() for n in entries())
        return f"{self.name}{'-function' * has_twin}.md"

    @property
    def is_received(self) -> bool:
        return self.name in RECEIVED

    @property
    def bases(self) -> list["Entry"]:
        """The classes that this one inherits from, and that have pages of their own."""
        return [e for e in entries().values() if e.thing in getattr(self.thing, "__mro__", ())[1:]]

    @property
    def internal(self) -> set[str]:
        kinds = getattr(self.thing, "__mro__", ())
        return {name for kind in kinds for name in INTERNAL.get(kind.__name__, "").split()}

    @property
    def members(self) -> dict[str, object]:
        """A class's public methods and properties, less those that its bases or its `Attributes` explain."""
        attributes = re.findall(r"\w+", " ".join(item.name for item in sections(self.thing)["Attributes"]))
        elsewhere = {kind for base in self.bases for kind in base.thing.__mro__}
        return {
            name: getattr(self.thing, name)
            for kind in reversed(getattr(self.thing, "__mro__", ()))
            if kind.__module__.startswith("cgp_lit") and kind not in elsewhere
            for name, member in vars(kind).items()
            if (inspect.isroutine(member) or is_property(member))
            and not (name.startswith("_") or name in self.internal)
            and (member.__doc__ or name not in attributes)
        }

    @property
    def chapter(self) -> str:
        """A link to the notebook that defines it, which nbdev names above each cell that it exports."""
        source = inspect.getsource(sys.modules[self.thing.__module__])
        above = re.split(rf"^(?:def|class) {self.name}\b", source, flags=re.MULTILINE)[0]
        return link_to(NBS / re.findall(r"^# %% \S*?nbs/(\S+\.ipynb)", above, re.MULTILINE)[-1])

    @property
    def showcase(self) -> str:
        """A link to the page that opens with this widget."""
        texts = {path: path.read_text(encoding="utf-8") for path in sorted(NBS.glob("widgets/*.ipynb"))}
        importing = [path for path, text in texts.items() if re.search(rf"import {self.name}\b", text)]
        return link_to(
            [path for path in importing if "default_exp" not in texts[path]][-1]
        )  # after the overview


def link_to(notebook: Path) -> str:
    title = json.loads(notebook.read_bytes())["cells"][0]["source"][0].lstrip("#").strip()
    return f"[{title}](../../{notebook.relative_to(NBS).as_posix()})"


def package_class(name: str) -> type:
    """The package's class of this name, whichever module it is in."""
    root = Path(cgp_lit.__file__).parent
    definition = re.compile(rf"^class {name}\b".encode(), re.MULTILINE)
    [path] = [path for path in root.rglob("*.py") if definition.search(path.read_bytes())]
    return getattr(import_module(".".join(path.relative_to(root.parent).with_suffix("").parts)), name)


@cache
def entries() -> dict[str, Entry]:
    """Every public name, widget and received class, by its bare name, in alphabetical order."""
    public = [*cgp_lit.__all__, *cgp_lit._ON_DEMAND]
    found = [Entry(f"cl.{name}", getattr(cgp_lit, name)) for name in public]
    found += [Entry(f"widgets.{name}", getattr(cgp_lit.widgets, name)) for name in cgp_lit.widgets.__all__]
    found += [Entry(name, package_class(name)) for name in RECEIVED - {entry.name for entry in found}]
    return {entry.name: entry for entry in sorted(found, key=lambda entry: (entry.name.lower(), entry.name))}


def written(parameter: inspect.Parameter) -> str:
    """A parameter as in a call. A default too long or too odd to type is left to the list of parameters."""
    text = str(parameter.replace(annotation=parameter.empty))
    return text if len(text) <= LINE and "<" not in text else f"{parameter.name}=..."


def signature(name: str, thing: object) -> str:
    parts = [written(parameter) for parameter in parameters(thing)]
    kinds = [parameter.kind for parameter in parameters(thing)]
    if inspect.Parameter.KEYWORD_ONLY in kinds and inspect.Parameter.VAR_POSITIONAL not in kinds:
        parts.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
    line = f"{name}({', '.join(parts)})"
    return line if len(line) <= LINE else "\n".join([f"{name}(", *(f"    {part}," for part in parts), ")"])


def fenced(code: str) -> str:
    return f"```python\n{code.rstrip()}\n```"


def escaped(text: str) -> str:
    """Text in which no sign is markup."""
    return re.sub(r"([\\*<\[\]$^~@]|(?<!\w)_)", r"\\\1", text)


def indented(text: str) -> str:
    """Text that goes on inside an item of a list."""
    return re.sub(r"\n(?=.)", "\n  ", text)


def as_code(text: str) -> str:
    """A link if `text` is a public name, a call or a member, and else code. JupyterLab would not colour both."""
    match = re.fullmatch(r"@?(cl\.|widgets\.)?(\w+)(?:\.(\w+))?(?:\(.*\))?", text)
    prefix, name, member = match.groups() if match else (None, None, None)
    # A bare `loss` or `measure` may well be an argument, so a function needs its `cl.`.
    if name not in entries() or (name.islower() and not prefix):
        return f"`{text}`"
    entry = entries()[name]
    if member and not inspect.isclass(entry.thing):
        return f"`{text}`"
    return f"[{escaped(text)}]({entry.file}{f'#{member}' * (member in entry.members)})"


def inline(text: str) -> str:
    """Plain text, in which what has backticks is code, and so is a word in quotes."""
    pieces = re.split(r"""(`+[^`]+`+|"[\w.,-]+")""", text)
    pieces[::2] = map(escaped, pieces[::2])
    pieces[1::2] = [as_code(" ".join(piece.strip("`").split())) for piece in pieces[1::2]]
    return "".join(pieces)


def paragraph(text: str) -> str:
    if text.startswith("  "):
        return fenced(inspect.cleandoc("\n" + text))
    lead, *items = [" ".join(part.split()) for part in re.split(r"(?m)^ *[-*] ", text)]
    listed = "\n".join(f"- {inline(item)}" for item in items)
    return f"{inline(lead)}\n\n{listed}".strip()


def prose(lines: list[str]) -> str:
    """Paragraphs, lists and doctests."""
    blocks = []
    for block in re.split(r"\n\s*\n", "\n".join(lines)):
        words, prompt, example = block.partition(">>> ")
        example = re.sub(r" *# doctest:.*", "", example).replace(doctest.BLANKLINE_MARKER, "")
        blocks += [paragraph(words.strip("\n"))] * bool(words.strip())
        blocks += [fenced(prompt + example)] * bool(prompt)
    return "\n\n".join(blocks)


def type_line(text: str) -> str:
    """What follows the colon in numpydoc. Strings and the package's classes are set as code."""
    classes = "|".join(name for name in entries() if not name.islower())
    pattern = rf"""`[^`]*`|("[^"]*"|'[^']*'|\b(?:cl\.)?(?:{classes})\b(?:\([^()]*\))?)"""
    return inline(re.sub(pattern, lambda match: f"`{match[1]}`" if match[1] else match[0], text))


def list_item(parameter: Parameter) -> str:
    head = [f"**`{parameter.name}`**"] * bool(parameter.name) + [type_line(parameter.type)]
    lines = [": ".join(filter(None, head)), prose(parameter.desc)]
    return "- " + indented(
        ("\n\n" if lines[1].startswith(("- ", "```")) else "<br>\n").join(filter(None, lines))
    )


def docstring(thing: object, heading: str, call: str = "") -> list[str]:
    """The blocks of one docstring. `heading` is the pattern of a section's title."""
    doc = sections(thing)
    blocks = [prose(doc["Summary"]), call and fenced(call), prose(doc["Extended Summary"])]
    for title in ("Parameters", "Other Parameters", "Attributes", "Returns", "Yields", "Raises"):
        if doc[title]:
            blocks += [heading.format(title), "\n\n".join(map(list_item, doc[title]))]
    for title in ("Warnings", "Notes", "References", "Examples"):
        if doc[title]:
            blocks += [heading.format(title), prose(doc[title])]
    if doc["See Also"]:
        blocks += [heading.format("See also"), "\n".join(map(related, doc["See Also"]))]
    return [block for block in blocks if block]


def related(item: tuple[list[tuple[str, str]], list[str]]) -> str:
    names = ", ".join(as_code(name) for name, _ in item[0])
    return f"- {names}: {inline(' '.join(item[1]))}".removesuffix(": ")


def page(entry: Entry) -> str:
    call = "" if entry.is_received else signature(entry.title.removeprefix("widgets."), entry.thing)
    if entry.title.startswith("widgets."):
        call = f"from cgp_lit.widgets import {entry.name}\n\n{call}"
    summary, *rest = docstring(entry.thing, "## {}", call) or [""]
    where = f"Explained in the chapter {entry.chapter}. See also [all names](index.md)."
    if entry.title.startswith("widgets."):
        where = f"Try it in {entry.showcase}. Its code is in {entry.chapter}. See also [all names](index.md)."
    blocks = [f"# {entry.title}", summary, where, *rest]
    if entry.members or entry.bases:
        blocks.append("## Methods and properties")
    blocks += [f"It has those of {as_code(base.name)}." for base in entry.bases]
    for name, member in entry.members.items():
        call = "" if is_property(member) else signature(f"{entry.name}.{name}", member)
        blocks += [f"### {name}", *docstring(member, "**{}**", call)]
    return "\n\n".join(blocks) + "\n"


def index() -> str:
    groups: dict[str, list[str]] = {subject: [] for subject in SUBJECTS.values()}
    for entry in entries().values():
        folder = entry.thing.__module__.split(".")[1]
        summary = inline(" ".join(sections(entry.thing)["Summary"]))
        line = f"- [{entry.title}]({entry.file}): {summary}"
        groups.setdefault(SUBJECTS.get(folder, folder.capitalize()), []).append(line)
    blocks = [
        "# API",
        "Every public name has a page, with the text that Shift-Tab and `help` show. The examples begin with:",
        fenced("import numpy as np\nimport cgp_lit as cl"),
        "A name with no prefix is a class that you receive, and do not make. A bad argument raises a `ValueError` "
        "that names it. The [limits](../limits.md) have a page of their own.",
    ]
    blocks += [f"## {subject}\n\n" + "\n".join(lines) for subject, lines in groups.items() if lines]
    return "\n\n".join(blocks) + "\n"


def pages() -> dict[str, str]:
    """Each page's Markdown, by the name of its file."""
    return {"index.md": index()} | {entry.file: page(entry) for entry in entries().values()}


def write(folder: Path = FOLDER) -> None:
    """Write the pages, and remove those of names that are gone."""
    made = pages()
    folder.mkdir(exist_ok=True)
    for stray in [path for path in folder.glob("*.md") if path.name not in made]:
        stray.unlink()
    for name, text in made.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write()
