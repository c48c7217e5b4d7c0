"""The same arithmetic on every processor, so that a rerun can be held to the stored outputs.

A seeded run depends on the order in which numbers are summed, and that depends on the width of the processor's
vectors. Here numba and NumPy keep to AVX2. Nothing here imports them, since they read these settings when they are
first imported. OpenBLAS is left to pick its own routines, since some machines need particular ones.
"""

import os
import platform
import tomllib
from importlib.metadata import version

from chapters import ROOT
from llvmlite.binding import get_host_cpu_features

PINNED = {
    "NUMBA_CPU_NAME": "x86-64-v3",
    "NUMBA_CPU_FEATURES": "",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}
AVX2 = "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"
# Each of these asks for the machine as it is, or for other code.
OVERRULING = "CGP_LIT_REMAKE", "NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT", "NPY_ENABLE_CPU_FEATURES"

# What the stored outputs are made with. The C library computes exp, log and sin; uv.lock gives the libraries' versions.
PYTHON, C_LIBRARY, BLAS_ROUTINES = "3.11", "glibc 2.36", "Haswell"
LIBRARIES = "ipython llvmlite matplotlib numba numpy pandas pillow scikit-learn scipy sympy"

# What else a notebook's outputs could take from the machine.
NOTEBOOK = {
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MATPLOTLIBRC": os.devnull,
    "COLUMNS": "80",
}


def obstacles() -> list[str]:
    """Why the arithmetic here can not be that of the stored outputs. A setting that is already made is respected."""
    found = [f"{name} is set" for name in OVERRULING if os.environ.get(name)]
    found += [
        f"{name} is {os.environ[name]}"
        for name, value in PINNED.items()
        if os.environ.get(name, value) != value
    ]
    if platform.machine() != "x86_64" or not all(map(get_host_cpu_features().get, AVX2)):
        found.append("the processor is not an x86-64 with AVX2")
    if ".".join(platform.python_version_tuple()[:2]) != PYTHON:
        found.append(f"Python is not {PYTHON}")
    if " ".join(platform.libc_ver()) != C_LIBRARY:
        found.append(f"the C library is not {C_LIBRARY}")
    lock = tomllib.loads((ROOT / "uv.lock").read_text(encoding="utf-8"))
    locked = {(package["name"], package.get("version")) for package in lock["package"]}
    return found + [
        f"{name} is not as in uv.lock" for name in LIBRARIES.split() if (name, version(name)) not in locked
    ]


def pin() -> None:
    """Pin the arithmetic of this process and those that it starts, unless something stands in the way."""
    if not obstacles():
        os.environ.update(PINNED)
