"""What the recipes have in common: blocks to work with, furniture, and twists."""

from collections.abc import Sequence
from typing import Any

from .layout import Fields, Layout, Plot

BIN = 3.2  # blocks: the width of a bin that a throw has a fair chance at
PITCH = 1.75  # between blocks in a row, which leaves room for fingers

_MOON = 0.45  # of the usual gravity


def cubes(*colours: str) -> list[Fields]:
    return [{"colour": colour} for colour in colours]


def height_of(item: Fields) -> float:
    size = item.get("size", 1.0)
    return float(size[2] if isinstance(size, list) else size)


def pile(layout: Layout, items: Sequence[Fields], at: Sequence[float]) -> None:
    """One on another, from the bottom up."""
    x, y, z = at
    for item in items:
        layout.add("block", **{"colour": item["colour"], "at": [x, y, z + height_of(item) / 2], **item})
        z += height_of(item)


def plinth(layout: Layout, plot: Plot, height: float) -> float:
    """Gives the height of its top. With none, there is only the floor."""
    if height:
        layout.add("solid", at=plot.at(height / 2), size=[plot.length, plot.width, height])
    return height


def zone(layout: Layout, name: str, plot: Plot, z: float = 0.0, **fields: Any) -> str:
    """Over the whole plot, less the thickness of any walls. Gives its name."""
    rim = 0.3 * bool(fields.get("wall"))
    layout.add("zone", name=name, at=plot.at(z), size=[plot.length - rim, plot.width - rim], **fields)
    return name


def bin_on_post(layout: Layout, name: str, plot: Plot, z: float, wall: float = 1.1) -> str:
    if z:
        layout.add("solid", at=plot.at(z / 2 - 0.125), size=[0.6, 0.6, z - 0.25])
    return zone(layout, name, plot, z, wall=wall)


def supply(layout: Layout, items: Sequence[Fields], bearing: float, arm: int = 0, piled: bool = True) -> None:
    """Sets out the blocks about that bearing, in one of several ways. Only plain cubes are ever `piled`."""
    plain = all(item.keys() == {"colour"} for item in items)
    small = all(max(_footprint(item)) <= 1.2 for item in items)
    ways = [_scattered, *[_in_rows, _on_a_bench] * (small and layout.is_roomy), *[_in_piles] * (plain and piled)]
    layout.choose(*ways)(layout, layout.dice.shuffled(items), bearing, arm)


def _footprint(item: Fields) -> tuple[float, float]:
    size = item.get("size", 1.0)
    return (size[0], size[1]) if isinstance(size, list) else (size, size)


def _scattered(layout: Layout, items: Sequence[Fields], bearing: float, arm: int) -> None:
    askew = layout.is_roomy and layout.choose(True, False)
    for item in items:
        turned = askew and "size" not in item
        length, width = (side + 0.4 * turned for side in _footprint(item))
        plot = layout.place(length, width, bearing + layout.between(-15, 15), layout.between(2, 8) / 10, arm=arm)
        pile(layout, [item | {"yaw": layout.between(-8, 8) * 5} if turned else item], plot.at())


def _in_rows(layout: Layout, items: Sequence[Fields], bearing: float, arm: int, bench: float = 0.0) -> None:
    rows = 1 if len(items) <= 3 else 2
    across = -(-len(items) // rows)
    plot = layout.place(1.4 + PITCH * (rows - 1), 1.4 + PITCH * (across - 1), bearing, whole=True, arm=arm)
    top = plinth(layout, plot, bench)
    for index, item in enumerate(items):
        row, place = divmod(index, across)
        pile(layout, [item], plot.at(top, PITCH * (row - (rows - 1) / 2), PITCH * (place - (across - 1) / 2)))


def _on_a_bench(layout: Layout, items: Sequence[Fields], bearing: float, arm: int) -> None:
    _in_rows(layout, items, bearing, arm, layout.choose(0.5, 1.0, 1.5))


def _in_piles(layout: Layout, items: Sequence[Fields], bearing: float, arm: int) -> None:
    tall = layout.between(2, 3) if len(items) > 4 else 2
    for first in range(0, len(items), tall):
        pile(layout, items[first : first + tall], layout.place(1.2, 1.2, bearing, arm=arm).at())


def any_view(layout: Layout) -> None:
    """From the front, or from a corner: for a level in which nothing has to be lined up along an axis."""
    layout.look_from(layout.choose(0, -45, 45), 32)


def carrying_twist(layout: Layout, bearing: float = 0.0) -> None:
    """Perhaps something in the way, at that bearing."""
    twist = layout.choose(None, "wall", "vase", "hazard") if layout.is_roomy else None
    if twist == "wall":
        plinth(layout, layout.place(layout.choose(3.0, 4.0), 0.6, bearing, 0.6), layout.choose(2.0, 2.5, 3.0))
    elif twist == "vase":
        plot = layout.place(1.3, 1.3, bearing, 0.6)
        vase = {"colour": layout.colours[-1], "size": [0.9, 0.9, 2.4], "fragile": True, "grabbable": False}
        pile(layout, [vase], plot.at(plinth(layout, plot, 0.6)))
        layout.brief += " Mind the vase."
    elif twist == "hazard":
        zone(layout, "wet paint", layout.place(4.0, 1.5, bearing, 0.6), keep_clear=True)
        layout.brief += " Drop nothing on the wet paint."


def throwing_twist(layout: Layout, throws: int) -> None:
    """Perhaps something that makes that many throws harder, or stranger."""
    twist = layout.choose(None, "moon", "blind", "rationed")
    if twist == "moon":
        layout.settings["world"] = {"gravity": _MOON * layout.gravity}
        layout.brief += " Gravity is low today."
    elif twist == "blind":
        layout.settings["arc"] = 0.75
        layout.brief += " The end of the arc is hidden."
    elif twist == "rationed":
        layout.settings["limits"] = {"throws": throws + 2}
        layout.brief += f" You have {throws + 2} throws."
