"""Feed files to a reader in a process of its own, under caps on memory and time."""

import resource
import subprocess
import sys
import time
from pathlib import Path

import cgp_lit as cl

READERS = {
    ".txt": lambda path: str(cl.parse(path.read_text("latin-1"))),
    ".json": lambda path: str(cl.load(path)),
    ".pla": cl.read_circuit,
    ".plu": cl.read_circuit,
}


def outcomes(folder, files):
    """For each (ending, text): "read", "refused" or "unclear", and the CPU seconds. The first must be sound."""
    paths = []
    for number, (ending, text) in enumerate(files):
        paths.append(folder / f"{number}.{ending}")
        paths[-1].write_bytes(text.encode("latin-1"))
    lines = subprocess.check_output([sys.executable, __file__, *paths], text=True).splitlines()
    return {
        path.name: (line.split()[0], float(line.split()[1])) for path, line in zip(paths, lines, strict=True)
    }


def main(paths):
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
