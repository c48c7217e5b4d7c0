"""The API page, written from the package itself, so that it has every public name and argument."""

import inspect
import re
import sys
from functools import cached_property
from pathlib import Path
from types import ModuleType

import yaml

import cgp_lit
import cgp_lit.widgets

NBS = Path(__file__).resolve().parents[1] / "nbs"
WORDS = yaml.safe_load((NBS / "reference/arguments.yml").read_text(encoding="utf-8"))
PARTS = {
    "problems": "Problems",
    "evolution": "Running a search",
    "cgp": "Cartesian GP",
    "trees": "Trees",
    "core": "Programs and tools",
    "experiments": "Experiments",
    "models": "Models",
    "widgets": "Widgets",
}


def public_names() -> dict[str, object]:
    """Everything public, under the name that a user writes."""
    names = {f"cl.{name}": getattr(cgp_lit, name) for name in [*cgp_lit.__all__, *cgp_lit._ON_DEMAND]}
    return names | {f"widgets.{name}": getattr(cgp_lit.widgets, name) for name in cgp_lit.widgets.__all__}


def module_of(thing: object) -> ModuleType:
    return thing if inspect.ismodule(thing) else sys.modules[getattr(thing, "function", thing).__module__]


def chapter_of(thing: object) -> str:
    """A link to the notebook that defines `thing`."""
    path = re.search(r"File to edit: \S*?nbs/(\S+\.ipynb)", inspect.getsource(module_of(thing)))[1]
    title = re.search(r'"# (.*?)(\\n)?",?\n', (NBS / path).read_text(encoding="utf-8"))[1]
    return f"[{title}](../{path})"


def parameters(thing: object) -> list[inspect.Parameter]:
    return [p for p in inspect.signature(thing).parameters.values() if p.name not in ("self", "cls")]


def written(parameter: inspect.Parameter) -> str:
    """A parameter as in a call, with no annotation and no memory address."""
    text = str(parameter.replace(annotation=parameter.empty))
    return re.sub(r"<function (\S+) at \w+>", r"\1", text).replace("<factory>", "...")


def signature(name: str, thing: object) -> str:
    parts = [written(parameter) for parameter in parameters(thing)]
    kinds = [parameter.kind for parameter in parameters(thing)]
    if inspect.Parameter.KEYWORD_ONLY in kinds and inspect.Parameter.VAR_POSITIONAL not in kinds:
        parts.insert(kinds.index(inspect.Parameter.KEYWORD_ONLY), "*")
    return f"{name}({', '.join(parts)})"


def meaning(owner: str, name: str) -> str:
    """What an argument or attribute means: for this owner, or else wherever that name is used."""
    words = WORDS.get(owner, {}).get(name) or WORDS["anywhere"].get(name)
    if words is None:
        print(f"nbs/reference/arguments.yml does not explain {name} of {owner}.", file=sys.stderr)
    return words or ""


def table(heading: str, widths: tuple[int, int], rows: list[tuple[str, str]]) -> list[str]:
    body = [f"| `{left}` | {' '.join(right.split())} |" for left, right in rows]
    return ["", f"| {heading} | Meaning |", f"|{'-' * widths[0]}|{'-' * widths[1]}|", *body, ""] * bool(rows)


def members(kind: type) -> dict[str, object]:
    """The public methods and properties that the package gives a class."""
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("cgp_lit")]
    found = {name: member for base in ours for name, member in vars(base).items() if name[0] != "_"}
    return {
        name: getattr(kind, name)
        for name, member in found.items()
        if (inspect.isroutine(member) or isinstance(member, property | cached_property))
        and name not in WORDS["internal"]
    }


def member_row(owner: str, name: str, member: object) -> tuple[str, str]:
    words = inspect.getdoc(member) or meaning(owner, name)
    if isinstance(member, property | cached_property):
        return name, words
    explained = WORDS.get(f"{owner}.{name}", {})
    return signature(name, member), " ".join(
        [words, *(f"`{key}`: {text}" for key, text in explained.items())]
    )


def entry(name: str, thing: object) -> list[str]:
    short = name.split(".")[1]
    lines = [f"### {short} {{#{name}}}", ""]
    if inspect.isclass(thing) or inspect.isroutine(thing):
        is_result = short in WORDS["results"]
        call = signature(name.removeprefix("widgets."), thing)
        lines += [] if is_result else ["```{.python .code-overflow-wrap}", call, "```", ""]
        lines += [inspect.getdoc(thing), "", f"Explained in {chapter_of(thing)}."]
        rows = [(p.name if is_result else written(p), meaning(short, p.name)) for p in parameters(thing)]
        lines += table("Attribute" if is_result else "Argument", (30, 70), rows)
    else:
        lines += [f"`{name}` is `{thing!r}`. Explained in {chapter_of(thing)}.", ""]
    if inspect.isclass(thing):
        lines += table("Member", (40, 60), [member_row(short, *member) for member in members(thing).items()])
    return lines


def api_page() -> str:
    """The page, as Markdown."""
    lines = ["---", "title: API", "description: Every public name, with its arguments.", "---", ""]
    lines += [
        "```python",
        "import cgp_lit as cl",
        f"from cgp_lit.widgets import {', '.join(cgp_lit.widgets.__all__)}",
        "```",
    ]
    parts: dict[str, list[str]] = {part: [] for part in PARTS}
    for name, thing in sorted(public_names().items(), key=lambda item: item[0].lower()):
        parts.setdefault(module_of(thing).__name__.split(".")[1], []).extend(["", *entry(name, thing)])
    for part, entries in parts.items():
        lines += ["", f"## {PARTS.get(part, part)}", *entries] * bool(entries)
    return "\n".join(lines) + "\n"
