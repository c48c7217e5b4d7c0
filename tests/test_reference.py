"""The docstrings are the manual: they keep up with the code, their examples run, and the pages show them."""

import ast
import doctest
import inspect
import pydoc
import re
import warnings

import numpy as np
import pytest
import reference
from IPython.core.interactiveshell import InteractiveShell
from numpydoc.docscrape import NumpyDocString
from reference import NBS, Entry, entries, is_property, parameters, sections

import cgp_lit as cl
from cgp_lit.cgp import search as cgp
from cgp_lit.problems.losses import LOSSES
from cgp_lit.problems.named_circuits import FAMILIES
from cgp_lit.problems.named_regressions import BENCHMARKS
from cgp_lit.programs.primitives import GATES, PRIMITIVES
from cgp_lit.programs.source import LANGUAGES
from cgp_lit.regressor.estimator import USUAL_PRIMITIVES
from cgp_lit.trees import search as trees
from cgp_lit.trees.more_measures import MEASURES
from cgp_lit.widgets.menus import METHODS

each_name = pytest.mark.parametrize("entry", entries().values(), ids=entries())


def by_name(items):
    "The items of a section, under each name that they list."
    return {name: item for item in items for name in re.findall(r"\w+", item.name)}


def words_of(item):
    return " ".join([item.type, *item.desc])


def is_same(text, value):
    "Does `text` spell this default? A list may stand for a tuple, and a call for the object that it makes."
    try:
        stated = eval(text, vars(cl) | {"cl": cl})
    except Exception:
        return False
    stated = tuple(stated) if isinstance(stated, list) and isinstance(value, tuple) else stated
    return stated == value and isinstance(stated, bool) == isinstance(value, bool)


def default_fault(parameter, item):
    found = re.search(r"\bdefault:? (.*?)( \([a-z ]+\))?$", item.type)  # a remark in brackets may follow
    stated = found[1].strip("`") if found else None
    if parameter.default is parameter.empty:
        return stated and not item.name.startswith("*") and "has no default, but one is stated"
    if parameter.name == "function" and item.type.endswith("optional"):  # what a decorator is put above
        return None
    if parameter.default in (
        None,
        "",
    ):  # the real default stands in its place, or the text says what None does
        words = re.search(r"None|[Ww]ithout|in place of|The same", " ".join(item.desc))
        is_told = stated and (stated != "None" or found[2] or words)
        return not is_told and "does not say what its default, None, comes to"
    if (parameter.default, stated) == ((), "none"):
        return None
    if stated is None:
        return "has a default that is not stated"
    if not is_literal(repr(parameter.default)) or reference.written(parameter).endswith("=..."):
        return is_different(stated, parameter.default) and f"has another default than {stated}"
    return not is_same(stated, parameter.default) and f"has the default {parameter.default!r}, not {stated}"


def is_literal(text):
    try:
        ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return False
    return True


def is_different(text, value):
    "An object or a long text may be described in words. If it is given as a call or in quotes, it must be right."
    is_quoted = is_literal(text) or re.fullmatch(r"cl\.\w+\(.*\)", text)
    return is_quoted and not is_same(text, value)


def argument_faults(thing):
    documented = by_name(sections(thing)["Parameters"] + sections(thing)["Other Parameters"])
    for parameter in parameters(thing):
        if (item := documented.pop(parameter.name, None)) is None or not item.desc:
            yield f"{parameter.name} is not explained"
        elif not item.type and not item.name.startswith("*"):
            yield f"{parameter.name} has no type or legal values"
        elif fault := default_fault(parameter, item):
            yield f"{parameter.name} {fault}"
    yield from (f"{name} is not an argument" for name in documented)


def form_faults(thing):
    if not (text := inspect.getdoc(thing)):
        return ["there is no docstring"]
    try:
        with warnings.catch_warnings(action="error"):
            NumpyDocString(text)
    except (ValueError, UserWarning) as error:
        return [f"it is not numpydoc: {str(error)[:80]}"]
    return ["it has a Markdown link"] * bool(re.search(r"\]\(\S+\.(ipynb|md)", text))


def attribute_faults(entry):
    "A received class explains each of its fields, and no class explains what its source never mentions."
    documented = by_name(sections(entry.thing)["Attributes"] + sections(entry.thing)["Parameters"])
    fields = inspect.get_annotations(entry.thing) if entry.is_received else {}
    known = {*documented, *entry.internal, *entry.members}
    yield from (f"{name} is not explained" for name in fields if name[0] != "_" and name not in known)
    ours = [kind for kind in entry.thing.__mro__ if kind.__module__.startswith(("cgp_lit", __name__))]
    mentioned = {
        getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "arg", None)
        for kind in ours
        for node in ast.walk(ast.parse(inspect.getsource(inspect.getmodule(kind))))
    }
    yield from (f"{name} is not an attribute" for name in documented if name not in mentioned)


def examples_of(thing):
    return doctest.DocTestParser().get_examples(inspect.getdoc(thing) or "")


def faults(entry):
    "All that is wrong with the docstrings on one page, short of running their examples."
    found = form_faults(entry.thing) + ["there is no example"] * (not examples_of(entry.thing))
    found += [] if entry.is_received else argument_faults(entry.thing)
    found += attribute_faults(entry) if inspect.isclass(entry.thing) else []
    shown = "".join(e.source for thing in (entry.thing, *entry.members.values()) for e in examples_of(thing))
    for name, member in entry.members.items():
        own = form_faults(member)
        if not is_property(member):
            own += [*argument_faults(member), *["there is no example"] * (f".{name}(" not in shown)]
        found += [f"{name}: {fault}" for fault in own]
    return found


def failed_examples(thing):
    "The report of the examples that fail, when they are run as a user would paste them."
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(thing) or "", {}, "the docstring", None, None)
    test.globs, report = {"__name__": "__main__", "cl": cl, "np": np}, []
    doctest.DocTestRunner(verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE).run(
        test, out=report.append
    )
    return "".join(report)


@each_name
def test_the_docstrings_agree_with_the_code(entry):
    assert not (found := faults(entry)), "\n".join(found)


@each_name
def test_the_examples_run(entry, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert not (report := "".join(map(failed_examples, [entry.thing, *entry.members.values()]))), report


@pytest.fixture(scope="module")
def shell():
    return InteractiveShell(user_ns={"cl": cl, "widgets": cl.widgets})


@each_name
def test_help_and_shift_tab_show_the_docstring(entry, shell):
    shell.user_ns[entry.name] = entry.thing  # a received class has no other name
    helped = pydoc.render_doc(entry.thing, renderer=pydoc.plaintext)
    inspected = shell.object_inspect_text(entry.title)
    for text in (helped, inspected):
        assert all(line.strip() in text for line in inspect.getdoc(entry.thing).splitlines())
    call = re.search(r"(?is)signature:(.*?)docstring:", re.sub(r"\x1b\[[\d;]*m", "", inspected))
    assert entry.is_received or all(parameter.name in call[1] for parameter in parameters(entry.thing))


def test_the_package_has_help_that_names_real_things_and_runs(capsys):
    names = set(re.findall(r"\bcl\.(\w+)", cl.__doc__))
    assert "evolve" in names and names <= set(entries())
    script = "\n".join(re.findall(r"^    (.*)", cl.__doc__, re.MULTILINE))
    exec(script, made := {})
    assert made["run"].solved and capsys.readouterr().out == f"{made['run'].program}\n"


def listed_choices(thing, argument):
    "The names in quotes or backticks in an argument's text, with a range such as “koza-1” to “koza-3” filled in."
    words = " ".join(words_of(by_name(sections(thing)["Parameters"])[argument]).split())
    ranges = re.findall(r'"(\w+)-(\d+)" to "\1-(\d+)"', words)
    filled = {f"{name}-{n}" for name, first, last in ranges for n in range(int(first), int(last) + 1)}
    return filled | set(re.findall(r'(?<=["`])[\w-]+(?=["`])', words))


@pytest.mark.parametrize(
    ("thing", "argument", "choices"),
    [
        (cl.CGP, "crossover", cgp.CROSSOVERS),
        (cl.CGP, "mutation", cgp.MUTATIONS),
        (cl.Trees, "crossover", trees.CROSSOVERS),
        (cl.Trees, "mutation", trees.MUTATIONS),
        (cl.SASC, "measures", MEASURES),
        (cl.Regression, "primitives", PRIMITIVES),
        (cl.Regression, "loss", LOSSES),
        (cl.Circuit, "primitives", GATES),
        (cl.named_circuit, "name", FAMILIES),
        (cl.named_regression, "name", BENCHMARKS),
        (cl.Program.source, "language", LANGUAGES),
        (cl.SymbolicRegressor, "primitives", USUAL_PRIMITIVES),
        (cl.widgets.LiveRun, "method", METHODS.values()),
    ],
)
def test_every_named_choice_is_listed(thing, argument, choices):
    assert choices and set(choices) - listed_choices(thing, argument) == set()


@pytest.mark.parametrize(
    "search", [cl.CGP(), cl.CGP(crossover="blend"), cl.Trees(), cl.Trees(crossover=None, mutation="point")]
)
def test_what_none_comes_to_is_the_value_in_effect(search):
    documented = by_name(sections(type(search))["Parameters"])
    in_words = ("columns", "levels_back", "max_height")  # they follow from the size
    left_open = [p.name for p in parameters(type(search)) if p.default is None and p.name not in in_words]
    values = {name: search.resolved()[name] for name in left_open if getattr(search, name) is None}
    plain = {name: value for name, value in values.items() if isinstance(value, int | float | str)}
    assert plain
    for name, value in plain.items():
        stated = re.findall(r'"\w+"|\d+(?:\.\d+)?', documented[name].type.partition("default")[2])
        assert value in map(ast.literal_eval, stated), name


def test_only_members_that_exist_are_called_internal():
    kinds = [entry.thing for entry in entries().values() if inspect.isclass(entry.thing)]
    for owner, names in reference.INTERNAL.items():
        heirs = [kind for kind in kinds if owner in [base.__name__ for base in kind.__mro__]]
        members = {name for kind in heirs for name in [*dir(kind), *inspect.get_annotations(kind)]}
        assert set(names.split()) - members == set(), owner


class Sample:
    """A class whose docstring is right, and is spoilt in the tests below.

    Parameters
    ----------
    size : int
        How many, each costing $5 * <n>, as for `cl.evolve` and `Program.draw`.
    rate : float, default 0.5
        How often.
    limit : int or None, default None
        None is no limit.

    Attributes
    ----------
    total : float
        Their product.

    Examples
    --------
    >>> 4 * 0.5
    2.0
    """

    def __init__(self, size, rate=0.5, limit=None):
        self.total = size * rate


def spoilt(monkeypatch, old, new):
    assert faults(Entry("cl.Sample", Sample)) == [] and old in Sample.__doc__
    monkeypatch.setattr(Sample, "__doc__", Sample.__doc__.replace(old, new))
    return Entry("cl.Sample", Sample)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("size :", "count :", "size is not explained"),
        ("size :", "count :", "count is not an argument"),
        ("size : int", "size", "size has no type"),
        ("size : int", "size : int, default 3", "size has no default"),
        ("default 0.5", "default 0.25", "rate has the default 0.5, not 0.25"),
        (", default 0.5", "", "rate has a default that is not stated"),
        ("None is no limit", "The limit", "limit does not say what its default"),
        ("total :", "grand_total :", "grand_total is not an attribute"),
        (">>> ", "", "there is no example"),
        ("Attributes", "Propertees", "it is not numpydoc"),
        ("How often", "[How often](a.md)", "it has a Markdown link"),
    ],
)
def test_a_spoilt_docstring_is_noticed(monkeypatch, old, new, fault):
    assert any(found.startswith(fault) for found in faults(spoilt(monkeypatch, old, new)))


def test_a_wrong_example_is_noticed(monkeypatch):
    assert failed_examples(Sample) == ""
    assert "Expected:\n    3.0" in failed_examples(spoilt(monkeypatch, "2.0", "3.0").thing)


def test_a_method_without_its_docstring_is_noticed(monkeypatch):
    monkeypatch.setattr(cl.Program.save, "__doc__", "Save it.")
    assert faults(entries()["Program"]) == ["save: path is not explained", "save: there is no example"]


def test_text_stays_text_and_names_become_links():
    text = "\n".join(reference.docstring(Sample, "## {}"))
    assert r"\$5 \* \<n>" in text and "```python\n>>> 4 * 0.5\n2.0\n```" in text
    assert "[cl.evolve](evolve.md)" in text and "[Program.draw](Program.md#draw)" in text
    assert reference.as_code("loss") == "`loss`" and reference.as_code("cl.loss") == "[cl.loss](loss.md)"


@pytest.fixture(scope="module")
def pages():
    return reference.pages()


def test_every_name_has_a_page_of_its_own_with_its_arguments(pages):
    assert len({name.lower() for name in pages}) == len(entries()) + 1
    for entry in entries().values():
        page = pages[entry.file]
        assert page.startswith(f"# {entry.title}\n") and f"]({entry.file}): " in pages["index.md"]
        listed = re.findall(r"\w+", " ".join(re.findall(r"^- \*\*`(.*?)`", page, re.MULTILINE)))
        assert entry.is_received or {p.name for p in parameters(entry.thing)} <= set(listed), entry.title


def test_the_pages_links_lead_somewhere(pages):
    links = {link for page in pages.values() for link in re.findall(r"(?<!\\)\]\(([^)#]+)#?(\w*)\)", page)}
    assert len(links) > len(pages)
    for target, anchor in links:
        assert target in pages or (reference.FOLDER / target).is_file(), target
        assert not anchor or f"\n### {anchor}\n" in pages[target], (target, anchor)


def test_writing_removes_strays(pages, tmp_path):
    (tmp_path / "gone.md").write_text("# cl.gone", encoding="utf-8")
    reference.write(tmp_path)
    assert {path.name: path.read_text(encoding="utf-8") for path in tmp_path.iterdir()} == pages


def test_the_glossary_is_in_order():
    text = (NBS / "reference/glossary.md").read_text(encoding="utf-8")
    terms = re.findall(r"^### (.+)", text, re.MULTILINE) or re.findall(r"^(.+)\n: ", text, re.MULTILINE)
    assert terms and terms == sorted(terms, key=str.lower)
