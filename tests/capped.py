"""Feed files to a reader in a process of its own, under caps on memory and time."""

import subprocess
import sys
import time
from pathlib import Path

import pytest

import cgp_lit as cl

READERS = {
    ".txt": lambda path: str(cl.parse(path.read_text("latin-1"))),
    ".json": lambda path: str(cl.load(path)),
    ".pla": cl.read_circuit,
    ".plu": cl.read_circuit,
}


def assert_read_or_refused(folder, files):
    """Each (ending, text) is read, or refused in a few clear words, within 1 GB and 5 s. The first must be sound."""
    if sys.platform != "linux":
        pytest.skip("caps memory as Linux does")
    paths = []
    for number, (ending, text) in enumerate(files):
        paths.append(folder / f"{number}.{ending}")
        paths[-1].write_bytes(text.encode("latin-1"))
    lines = subprocess.check_output([sys.executable, __file__, *paths], text=True).splitlines()
    found = {path.name: line.split() for path, line in zip(paths, lines, strict=True)}
    bad = {name: each for name, each in found.items() if each[0] == "unclear" or float(each[1]) > 5}
    assert not bad, bad
    assert {outcome for outcome, _ in found.values()} == {"read", "refused"}


def main(paths):
    import resource

    READERS[paths[0].suffix](paths[0])  # loads the libraries, so that the caps are on reading alone
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 120,) * 2)
    for path in paths:
        start, outcome = time.process_time(), "read"
        try:
            READERS[path.suffix](path)
        except ValueError as error:
            outcome = "refused" if type(error) is ValueError and 15 < len(str(error)) < 6000 else "unclear"
        print(outcome, time.process_time() - start)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
