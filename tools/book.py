"""The notebook workflow in one place. Run `python tools/book.py --help`."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import arithmetic
import nbformat
import sidebar
import website
from chapters import NBS, ROOT, notebooks
from links import links
from nbclient import NotebookClient
from outputs import is_transient
from tags import tag

PACKAGE = ROOT / "cgp_lit"
PATH = os.pathsep.join([str(Path(sys.executable).parent), str(ROOT / ".tools/bin"), os.environ["PATH"]])


def sh(*command: str | Path) -> None:
    """Run a tool of this environment, and stop if it fails."""
    program = shutil.which(command[0], path=PATH)
    if program is None:
        sys.exit(f"{command[0]} is not installed; see CONTRIBUTING.md.")
    environment = os.environ | {"PATH": PATH, "PYTHONUTF8": "1"}  # nbdev opens some files with no encoding
    if subprocess.run([program, *command[1:]], cwd=ROOT, env=environment).returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")


def execute(path: Path, carry_on: bool = False, **environment: str) -> nbformat.NotebookNode:
    """Run a notebook in a fresh kernel, and return it with its outputs.

    Any error is raised. With `carry_on`, a failed check becomes its cell's output, as it does in Run All.
    """
    notebook = nbformat.read(path, as_version=4)
    options = {"timeout": 1800, "record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    client = NotebookClient(
        notebook, resources={"metadata": {"path": path.parent}}, force_raise_errors=not carry_on, **options
    )
    # The kernel's own log is dropped.
    return client.execute(stderr=subprocess.DEVNULL, env=os.environ | environment)


def rerun(path: Path) -> nbformat.NotebookNode:
    """Run a notebook in the way that its stored outputs are made: with widgets as stills."""
    return execute(
        path, CGP_LIT_STILLS="1", **({} if os.environ.get("CGP_LIT_REMAKE") else arithmetic.NOTEBOOK)
    )


def store_outputs(path: Path) -> str:
    """Run a notebook and save it. Returns what went wrong, if anything did."""
    try:
        notebook = rerun(path)
    except Exception as error:
        return f"{path} failed:\n{error}"
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not is_transient(output)]
    nbformat.write(notebook, path)
    sh("nbdev-clean", "--fname", path.resolve())
    return ""


def refresh(paths: list[Path]) -> None:
    """Store fresh outputs, with widgets as stills, and without progress bars and notices."""
    arithmetic.pin()
    if reasons := arithmetic.obstacles():
        print(f"The tests may contradict these outputs on another machine: {'; '.join(reasons)}.")
    at_once = 1 if os.environ.get("CGP_LIT_REMAKE") else 2  # a measurement needs the machine to itself
    with ThreadPoolExecutor(at_once) as pool:
        failures = [failure for failure in pool.map(store_outputs, paths or notebooks()) if failure]
    if failures:
        sys.exit(
            "\n\n".join([*failures, f"Notebooks that failed, and keep their old outputs: {len(failures)}."])
        )


def generated() -> dict[Path, str]:
    """What an export writes, as text, so that Windows' line endings make no difference."""
    paths = [*PACKAGE.rglob("*.py"), *NBS.glob("reference/api/*.md"), sidebar.CONTENTS, ROOT / "README.md"]
    return {path: path.read_text(encoding="utf-8") for path in paths}


def export() -> None:
    """Write the package, the API pages, the contents and the README. Old modules go first, so no orphan survives."""
    sh("quarto", "check", "versions", "--quiet")  # nbdev would try to install it with sudo
    for module in PACKAGE.rglob("*.py"):
        module.unlink()
    sh("nbdev-export")
    sh("python", ROOT / "tools/reference.py")  # in a new process, which imports what has just been exported
    sidebar.write_contents()
    shutil.rmtree(ROOT / "index_files", ignore_errors=True)
    sh("nbdev-readme")
    # The notebook's links start from nbs/, and the README lies above it.
    readme = (ROOT / "README.md").read_text(encoding="utf-8").replace("data-fig-alt=", "alt=")
    readme = sidebar.NEXT.sub("", readme).rstrip() + "\n"
    (ROOT / "README.md").write_text(re.sub(r"\]\((?!http|#|index_files)", "](nbs/", readme), encoding="utf-8")


def lint() -> None:
    sh("ruff", "format", "--check", "--quiet")
    sh("ruff", "check", "--quiet")
    sh("mypy")
    sh("lint-imports", "--no-logo")


def check() -> None:
    """Lint, then fail if an export changes anything."""
    lint()
    before = generated()
    export()
    after = generated()
    stale = [str(path.relative_to(ROOT)) for path in before | after if before.get(path) != after.get(path)]
    if stale:
        sys.exit(f"Out of step with the notebooks (now rewritten): {', '.join(stale)}")


def prepare() -> None:
    """Format, tag, clean, export and lint: the step before a commit."""
    sh("ruff", "check", "--quiet", "--select", "I", "--fix-only", "nbs", "tests", "tools")
    sh("ruff", "format", "--quiet")
    tag([])
    sidebar.write_next_links()
    sh("nbdev-clean")
    export()
    lint()


def docs(paths: list[Path]) -> None:
    """Build the site in _docs from the stored outputs, or bring it up to date."""
    sh("quarto", "check", "versions", "--quiet")
    os.environ["PATH"] = PATH
    website.build(paths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for command in (prepare, check, docs, refresh, tag, links):
        subparser = commands.add_parser(command.__name__, help=command.__doc__)
        subparser.set_defaults(command=command)
        if command in (docs, refresh, tag):
            subparser.add_argument("paths", nargs="*", type=Path, help="notebooks (default: all)")
        if command is links:
            subparser.add_argument(
                "--fix", action="store_true", help="first mend the case and punctuation of anchors"
            )
    arguments = vars(parser.parse_args())
    arguments.pop("command")(**arguments)


if __name__ == "__main__":
    main()
