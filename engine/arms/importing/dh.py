"""A table of Denavit-Hartenberg parameters as a robot.

A standard row is Rz(θ) Tz(d) Tx(a) Rx(α). A modified row, in Craig's convention, is Rx(α) Tx(a) Rz(θ) Tz(d).
"""

import re
from pathlib import Path

from ...errors import InputError
from ...maths.pose import AT_REST, compose
from ...maths.rotation import IDENTITY, about_z, from_vector
from ...maths.vector import ZERO
from ...words import unknown
from ..arm_file import MOST_JOINTS
from .cells import Cell, plain
from .robot import Kind, Robot, TreeJoint
from .sheet import Sheet

_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("r", "revolute", "rotary", "rotational", "hinge", "continuous", "0"), "hinge"),
    **dict.fromkeys(("p", "prismatic", "linear", "slide", "sliding", "1"), "slide"),
    **dict.fromkeys(("f", "fixed"), "fixed"),
}
_FIXED_ROWS = re.compile(r"flange|tool|tcp|tip|ee|end.?effector")
_MODIFIED = re.compile(r"(?<!not )(?<!un)modified|craig|khalil|proximal|(?<![a-z])mdh")


def read_dh(path: Path, modified: bool | None) -> Robot:
    """With `modified` as None, the table is standard unless its headings, its remarks or its file's name say not."""
    sheet = Sheet(path)
    rows = range(len(sheet.rows))
    if not 0 < len(rows) <= 2 * MOST_JOINTS:
        raise InputError(f"{path}: has {len(rows):,} rows under its headings; an arm has 1 to {MOST_JOINTS} joints")
    if modified is None:
        said = " ".join([sheet.remarks, plain(path.stem), plain(sheet.text(0, "convention"))])
        modified = sheet.indexed_before or bool(_MODIFIED.search(said))
        other = "standard" if modified else "modified"
        sheet.notes.append(
            f"It is read as a {'modified' if modified else 'standard'} DH table; --dh {other} overrides that."
        )
    kinds = [_kind(sheet, row) for row in rows]
    values = _values(sheet, kinds)
    joints, onward = [], AT_REST
    for row, kind in zip(rows, kinds, strict=True):
        a, alpha, d, theta, offset = (values[row, name] or 0.0 for name in ("a", "alpha", "d", "theta", "offset"))
        turn = about_z(theta + offset * (kind != "slide")), ZERO
        along_z = IDENTITY, (0.0, 0.0, d + offset * (kind == "slide"))
        along_x = from_vector((alpha, 0.0, 0.0)), (a, 0.0, 0.0)
        if modified:
            origin, onward = compose(along_x, compose(turn, along_z)), AT_REST
        else:  # d is the link's own length, so its joint sits before it
            origin, onward = compose(onward, turn), compose(along_z, along_x)
        sense = (sheet.cell(row, "d" if kind == "slide" else "theta") or Cell()).sense or 1.0
        low, high, speed = (values.get((row, name)) for name in ("min", "max", "speed"))
        if (low is None) != (high is None) or (low or 0.0) > (high or 0.0):
            raise sheet.fault(row, "give both min and max, the lesser first, or neither")
        limits = None if low is None or high is None else (low, high)
        name, links = sheet.text(row, "name") or f"joint {row + 1}", (f"link{row}", f"link{row + 1}")
        joints.append(TreeJoint(name, kind, *links, origin, (0.0, 0.0, sense), limits, abs(speed or 0.0) or None))
    joints.append(TreeJoint("flange", "fixed", joints[-1].child, "flange", onward))
    return Robot(path, path.stem, joints, {}, sheet.notes, tip="flange")


def _kind(sheet: Sheet, row: int) -> Kind:
    varying = [name for name in ("a", "alpha", "d", "theta") if (sheet.cell(row, name) or Cell()).sense]
    written = plain(sheet.text(row, "type"))
    if written and written not in _KINDS:
        raise sheet.fault(row, f"type: {unknown('type', sheet.text(row, 'type'), ('revolute', 'prismatic', 'fixed'))}")
    kind = _KINDS.get(written) or ("hinge" if "theta" in varying else "slide" if "d" in varying else None)
    if not kind:  # where other rows name their variables, one that has none does not move
        named = any((sheet.cell(other, "theta") or Cell()).sense for other in range(len(sheet.rows)))
        kind = "fixed" if named or _FIXED_ROWS.fullmatch(plain(sheet.text(row, "name"))) else "hinge"
    for name in varying:
        if name != {"hinge": "theta", "slide": "d"}.get(kind):
            raise sheet.fault(row, f"{name}: expected a number, got {sheet.text(row, name)!r}")
    return kind


def _values(sheet: Sheet, kinds: list[Kind]) -> dict[tuple[int, str], float | None]:
    """Every cell in SI, by its row and column. A slide's offset, limits and speed are lengths."""
    values: dict[tuple[int, str], float | None] = {}

    def read(places: list[tuple[int, str]], angles: bool, what: str, usual: str = "") -> str:
        found, unit = sheet.measured(places, angles, what, usual)
        values.update(zip(places, found, strict=True))
        return unit

    def cells(names: str, *wanted: Kind) -> list[tuple[int, str]]:
        return [(row, name) for row, kind in enumerate(kinds) for name in names.split() if kind in wanted or not wanted]

    length = read(cells("a d") + cells("offset", "slide"), False, "lengths")
    angle = read(cells("alpha theta") + cells("offset", "hinge", "fixed"), True, "angles")
    read(cells("speed", "hinge"), True, "speeds", read(cells("min max", "hinge"), True, "limits") or angle)
    read(cells("min max speed", "slide"), False, "travels", length)
    return values
