"""The card that always shows where the tool is, and every joint's value."""

from math import ceil, isfinite, remainder, tau

from ...maths.rotation import to_vector
from ..widgets import Area, style
from .lab import Lab
from .widgets import AXES, FINE, LabUi, figure

_LINE, _CELL, _UNITS = 19, 78, 50  # points
_MOST_JOINTS = 12


def draw_readout(ui: LabUi, area: Area, lab: Lab) -> None:
    """Cuts its place off the top of `area`."""
    (axes, origin), arm = lab.tool(), lab.arm
    cells = [
        (name, figure(value * 1000), colour, "mm") for name, value, colour in zip("xyz", origin, AXES, strict=True)
    ]
    for name, value, colour in zip("xyz", to_vector(axes), AXES, strict=True):
        cells.append((f"r{name}", figure(value, ".3f"), colour, "rad"))
    for index, value in enumerate(lab.q.tolist()[:_MOST_JOINTS]):
        shown = (value if isfinite(arm.limits[index, 0]) else remainder(value, tau)) / arm.units[index]
        cells.append((arm.names[index], figure(shown), style.MUTED, "deg" if arm.symbols[index] == "°" else "mm"))
    across = 6 if area.w >= 6 * _CELL + _UNITS + 20 else 3
    strip = area.cut_top(ceil(len(cells) / across) * _LINE + 12, 6)
    card = ui.panel(strip.cut_left(across * _CELL + _UNITS + 20), style.GLASS, 0).inset(10, 6)
    for first in range(0, len(cells), across):
        line, row = card.cut_top(_LINE, 0), cells[first : first + across]
        units = ", ".join(dict.fromkeys(cell[3] for cell in row))
        ui.text(line.cut_right(_UNITS + 2, 0), units, 12, style.MUTED, align="right")
        for name, text, colour, _ in row:
            cell = line.cut_left(_CELL, 0)
            ui.text(cell.cut_left(27 if len(name) > 2 else 18, 5), name, FINE, colour, bold=True, align="right")
            ui.text(cell, text, FINE + 1)
