"""Thursdays: shapes to fill in. Each is built across the view."""

from ..layout import Fields, Layout
from ..parts import carrying_twist, plinth, supply, zone

_STEP = 1.15  # blocks between two that stand side by side, as in a named shape
_PLANK = 0.5  # thick


def _build(layout: Layout, parts: list[Fields], depth: float = 1.0) -> None:
    """A site for these parts, whose `at` is from its middle, and the blocks that they take."""
    width = 2 * max(abs(part["at"][1]) for part in parts) + 1.8
    plot = layout.place(depth + 0.8, width, 35, 0.5, whole=True)
    name = zone(layout, "site", plot, plinth(layout, plot, layout.choose(0.0, 0.0, 0.5)))
    layout.add("goal", kind="build", zone=name, parts=[{"size": 1.0} | part for part in parts])
    supply(layout, [{name: value for name, value in part.items() if name != "at"} for part in parts], -55)


def _cube(colour: str, across: float, storey: float, along: float = 0.0) -> Fields:
    return {"colour": colour, "at": [along * _STEP, across * _STEP, storey + 0.5]}


def _plank(colour: str, across: float, z: float, length: float) -> Fields:
    return {"colour": colour, "at": [0, across * _STEP, z + _PLANK / 2], "size": [1.0, length, _PLANK]}


def pyramid(layout: Layout) -> None:
    layout.describe(("Pharaoh's Orders", "Pyramid Scheme"), "Fill each outline with its colour, from the floor up.")
    by_rows, colours = layout.choose(True, False), layout.colours
    places = [(row, place) for row in range(3) for place in range(3 - row)]
    _build(layout, [_cube(colours[row if by_rows else place], place - (2 - row) / 2, row) for row, place in places])
    carrying_twist(layout, -10)


def spans(layout: Layout) -> None:
    stone, timber, crown = layout.colours[:3]
    if layout.choose(True, False):
        layout.describe(("Triumphal Arch", "City Gate"), "Raise two piers, lay the lintel, and crown it.")
        piers = [_cube(stone, side, storey) for side in (-0.9, 0.9) for storey in (0, 1)]
        _build(layout, [*piers, _plank(timber, 0, 2, 3.2), _cube(crown, 0, 2 + _PLANK)])
    else:
        layout.describe(("Viaduct", "Footbridge"), "Stand three piers, and lay a plank across each gap.")
        piers = [_cube(stone, side, 0) for side in (-1.9, 0, 1.9)]
        _build(layout, [*piers, _plank(timber, -1.05, 1, 2.3), _plank(crown, 1.05, 1, 2.3)])


def skyline(layout: Layout) -> None:
    layout.describe(("Skyline", "Podium", "Battlements"), "Fill each outline with its colour, from the floor up.")
    heights = layout.choose((1, 2, 3), (2, 3, 1), (2, 1, 2), (1, 3, 1), (2, 1, 1, 2), (1, 2, 2, 1), (3, 1, 2))
    by_storey, middle = layout.choose(True, False), (len(heights) - 1) / 2
    places = [(column, storey) for column, height in enumerate(heights) for storey in range(height)]
    _build(layout, [_cube(layout.colours[s if by_storey else c % 3], 1.2 * (c - middle), s) for c, s in places])
    carrying_twist(layout, -10)


def mosaic(layout: Layout) -> None:
    layout.describe(("Crazy Paving", "Mosaic"), "Lay the pattern: each colour in its own outline.")
    rows = layout.choose(("aba", "bab"), ("abc", "cba"), ("a.a", "bcb"), (".a.", "bcb", ".a."), ("ab.", ".cb", "..a"))
    parts = [
        _cube(layout.colours["abc".index(mark)], 1.3 * (place - 1), 0, 1.3 * (row - (len(rows) - 1) / 2))
        for row, marks in enumerate(rows)
        for place, mark in enumerate(marks)
        if mark != "."
    ]
    _build(layout, parts, 1.5 * len(rows) - 0.5)


def balance(layout: Layout) -> None:
    layout.describe(("Balancing Act", "Tea Tray"), "A table on two legs, and a load on top. Build it true.")
    leg, top, load, crown = layout.colours[:4]
    table = [_cube(leg, -0.9, 0), _cube(leg, 0.9, 0), _plank(top, 0, 1, 3.4)]
    pair = [_cube(load, side, 1 + _PLANK) for side in (-0.7, 0.7)]
    _build(layout, table + pair + [_plank(crown, 0, 2 + _PLANK, 2.6)] * layout.between(0, 1))
