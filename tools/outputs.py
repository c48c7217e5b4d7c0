"""Do a notebook's stored outputs agree with those of a rerun?"""

import base64
import copy
import io
import math
import re
from collections.abc import Iterator

import numpy as np
from chapters import cells, source, tags_of
from PIL import Image
from tags import VARIES, set_tag

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
EMBEDDED_PICTURE = re.compile(r"data:image/(?:png|webp|jpeg|gif);base64,([\w+/=]+)")
NUMBER = re.compile(r"(?<![\w.])(\d+\.\d+(?:e[-+]?\d+)?|\d+e[-+]?\d+)")
INCIDENTAL = re.compile(
    r"""
    \ at\ 0x[0-9a-f]+                         # an address in memory
    | T_[0-9a-f]{5}                           # pandas' random name for a styled table
    | (?<![^\s'"(>=])(?:/[\w.-]+){2,}         # an absolute path
    | \([\w-]+\),\ \d+\ cores?,\ Python\ \S+  # the machine, as a report names it
    """,
    re.VERBOSE,
)
# The regressor and the replicator fit by OpenBLAS, and their searches make much of its rounding.
LINEAR_ALGEBRA = re.compile(r"SymbolicRegressor|replicate|\b(regressor|funds|cli)\.|[\"']fit |linalg|polyfit")
# Pictures agree if few pixels differ by more than a shade: fewer than make up a digit.
SHADE, STRAY_PIXELS = 32, 8


def is_transient(output: dict) -> bool:
    """Is this a notice or a progress bar, which are not stored?"""
    return output.get("name") == "stderr" or WIDGET_VIEW in output.get("data", {})


def parts(cell: dict) -> list[tuple[str, str]]:
    """All that a cell shows, each with its kind."""
    found = []
    for output in cell.get("outputs", []):
        if not is_transient(output):
            data = output.get("data") or {output["output_type"]: output.get("text", "")}
            found += [(kind, "".join(value)) for kind, value in sorted(data.items())]
            if "image/png" in data:
                found.append(("alt text", output["metadata"].get("image/png", {}).get("alt", "")))
    return found


def same_picture(stored: str, fresh: str) -> bool:
    if stored == fresh:
        return True
    old, new = (
        np.asarray(Image.open(io.BytesIO(base64.b64decode(b))).convert("RGBA"), int) for b in (stored, fresh)
    )
    return old.shape == new.shape and (abs(old - new).max(axis=2) > SHADE).sum() <= STRAY_PIXELS


def text_difference(stored: str, fresh: str) -> str:
    """Where two texts first differ by more than rounding, if they do."""
    old, new = (NUMBER.split(INCIDENTAL.sub("", text).rstrip()) for text in (stored, fresh))
    for at in range(1, min(len(old), len(new)), 2):  # the odd pieces are numbers
        if math.isclose(float(old[at]), float(new[at]), rel_tol=1e-9, abs_tol=1e-14):
            new[at] = old[at]
    stored, fresh = "".join(old), "".join(new)
    if stored == fresh:
        return ""
    at = next(at for at in range(len(stored) + 1) if stored[at : at + 1] != fresh[at : at + 1])
    around = slice(max(at - 40, 0), at + 40)
    return f"{stored[around]!r} is stored, and the rerun has {fresh[around]!r}"


def differences(kind: str, stored: str, fresh: str) -> Iterator[str]:
    if kind in ("image/png", "image/jpeg"):
        yield "" if same_picture(stored, fresh) else "the picture differs"
        return
    yield text_difference(*(EMBEDDED_PICTURE.sub("(picture)", text) for text in (stored, fresh)))
    for number, pair in enumerate(zip(*map(EMBEDDED_PICTURE.findall, (stored, fresh)), strict=False)):
        yield "" if same_picture(*pair) else f"picture {number} in it differs"


def contradiction(stored: dict, fresh: dict, exact: bool) -> str:
    """The first way in which a rerun of a cell contradicts its stored outputs, if there is one."""
    old, new = parts(stored), parts(fresh)
    exact = exact and VARIES not in tags_of(stored)
    kinds = [[kind for kind, _ in found] for found in (old, new)]
    if set(kinds[0]) != set(kinds[1]) or (exact and kinds[0] != kinds[1]):
        return f"{kinds[0]} are stored, and the rerun has {kinds[1]}"
    for (kind, before), (_, after) in zip(old, new, strict=True) if exact else []:
        if found := next(filter(None, differences(kind, before, after)), ""):
            return f"{kind}: {found}"
    return ""


def without_linear_algebra(stored: dict) -> dict:
    """The notebook, with every cell from the first that solves linear equations taken to vary."""
    stored, has_begun = copy.deepcopy(stored), False
    for cell in cells(stored, "code"):
        has_begun |= bool(LINEAR_ALGEBRA.search(source(cell)))
        if has_begun:
            set_tag(cell, VARIES, True)
    return stored


def contradictions(stored: dict, fresh: dict, exact: bool = True) -> dict[int, str]:
    """What a rerun contradicts, by the number of the cell. Unless `exact`, only the kinds of output are compared."""
    found = {}
    for number, (old, new) in enumerate(zip(stored["cells"], fresh["cells"], strict=True)):
        if why := contradiction(old, new, exact):
            found[number] = f"`{source(old).strip().splitlines()[-1][:60]}`: {why}"
    return found
