"""The card that always shows where the tool is, and every joint's value."""

from math import ceil, remainder, tau

from ...maths.rotation import to_vector
from ..kit import Area, style
from .lab import Lab
from .widgets import AXES, FINE, LabUi, figure

WIDTH = 316

_LINE = 19
_MOST_ROWS = 4


def draw_readout(ui: LabUi, corner: Area, lab: Lab) -> None:
    """Cuts its place off the top of `corner`."""
    (axes, origin), arm = lab.tool(), lab.arm
    endless = (arm.limits[:, 0] == -float("inf")).tolist()
    values = [remainder(value, tau) if wraps else value for value, wraps in zip(lab.q.tolist(), endless, strict=True)]
    joints = [
        (name, figure(value / unit), style.MUTED)
        for name, value, unit in zip(arm.names, values, arm.units, strict=True)
    ]
    rows = [
        ("mm", [(name, figure(value * 1000), colour) for name, value, colour in zip("xyz", origin, AXES, strict=True)]),
        ("rad", [(f"r{n}", figure(value, ".3f"), c) for n, value, c in zip("xyz", to_vector(axes), AXES, strict=True)]),
    ]
    for row in range(min(ceil(len(joints) / 3), _MOST_ROWS)):
        rows.append(("deg" if lab.unit(3 * row) == "°" else "mm", joints[3 * row : 3 * row + 3]))
    card = ui.panel(corner.cut_top(len(rows) * _LINE + 22, 6).cut_left(WIDTH), style.GLASS, 0).inset(10, 8)
    for number, (unit, cells) in enumerate(rows):
        line = card.cut_top(_LINE, 6 * (number == 1))
        ui.text(line.cut_right(26, 4), unit, 12, style.MUTED, align="right")
        for cell, (name, value, colour) in zip(line.columns(3, 2), cells, strict=False):
            ui.text(cell.cut_left(27, 5), name, FINE, colour, bold=True, align="right")
            ui.text(cell, value, FINE + 1)
