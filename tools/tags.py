"""The tags of code cells, which follow from their code."""

import ast
import re
from pathlib import Path

from chapters import cells, notebooks, read, source, tags_of, write
from IPython.core.inputtransformer2 import TransformerManager

CHECK = "raises-exception"  # Run All carries on if such a cell fails
VARIES = "varies"  # a rerun need only give the same kinds of output
READS_THE_MACHINE = re.compile(
    r"perf_counter|process_time|time\.(monotonic|time)\(|timeit|^%+time|max_time=|processor_name\(|cpu_count\(",
    re.MULTILINE,
)


def syntax(cell: dict) -> ast.Module:
    return ast.parse(TransformerManager().transform_cell(source(cell)))


def is_exported(cell: dict) -> bool:
    return bool(re.search(r"^#\| *export", source(cell), re.MULTILINE))


def ends_in_assertion(statements: list[ast.stmt]) -> bool:
    match statements[-1:]:
        case [ast.Assert()]:
            return True
        case [ast.Expr(ast.Call(function))]:
            return bool(re.fullmatch(r"test_fail|np\.testing\.assert_\w+", ast.unparse(function)))
        case [ast.For(body=body) | ast.While(body=body) | ast.With(body=body) | ast.If(body=body)]:
            return ends_in_assertion(body)
    return False


def set_tag(cell: dict, tag: str, is_on: bool) -> None:
    tags = set(tags_of(cell)) - {tag} | ({tag} if is_on else set())
    cell["metadata"].pop("tags", None)
    if tags:
        cell["metadata"]["tags"] = sorted(tags)


def tagged(path: Path) -> dict:
    """A notebook with the tags that it should have. `varies` can also be set by hand, so it is never taken off."""
    notebook = read(path)
    for cell in cells(notebook, "code"):
        set_tag(cell, CHECK, not is_exported(cell) and ends_in_assertion(syntax(cell).body))
        if cell["outputs"] and READS_THE_MACHINE.search(source(cell)):
            set_tag(cell, VARIES, True)
    return notebook


def tag(paths: list[Path]) -> None:
    """Bring the tags of cells into step with their code."""
    for path in paths or notebooks():
        write(path, tagged(path))
