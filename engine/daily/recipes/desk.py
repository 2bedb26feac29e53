"""The desk arm's days. It works in an upright plane, so its levels are shelves seen from the side."""

from ..layout import Layout, Plot
from ..parts import cubes, pile, zone

_DEEP = 1.4  # blocks: its links pass beside a shelf that is no deeper
_FLOOR = 7.75  # the one x at which it reaches the floor
_PITCH = 1.35
_LOBBING = {"throw_share": 1.5, "bounce": 0.1}  # its own throw is too weak to leave the desk


def _table(layout: Layout, x: float, top: float, length: float) -> Plot:
    layout.look_from(-80, 24)
    layout.add("solid", at=[x, 0, top - 0.1], size=[length, _DEEP, 0.2])
    for end in (-1, 1):
        layout.add("solid", at=[x + end * (length / 2 - 0.3), 0, top / 2 - 0.1], size=[0.25, 1.0, top - 0.2])
    return Plot(x, 0, length, _DEEP)


def _stocked_table(layout: Layout, x: float, colours: list[str], across: int, lowest: float = 4.5) -> None:
    top = lowest + layout.choose(0.0, 0.25)
    table = _table(layout, x, top, _PITCH * across + 0.1)
    for place in range(across):
        pile(layout, cubes(*colours[place::across]), table.at(top, _PITCH * (place - (across - 1) / 2)))


def _basket(layout: Layout, name: str, x: float, z: float, length: float) -> str:
    if z:
        layout.add("solid", at=[x, 0, z / 2 - 0.1], size=[0.4, 0.8, z - 0.2])
    return zone(layout, name, Plot(x, 0, length + 0.3, 2.0), z, wall=1.1)


def shelving(layout: Layout) -> None:
    layout.describe(("In and Out", "Desk Tidy"), "One colour goes in the basket behind. Throw the other in the bin.")
    kept, waste = layout.colours[:2]
    _stocked_table(layout, 6.25, layout.dice.shuffled([kept, waste] * 2), 3, 3.25)
    layout.settings["world"] = _LOBBING
    layout.add("goal", kind="pick", zone=_basket(layout, "basket", -1.9, 5.45, 3.6), colour=kept, count=2)
    name = _basket(layout, "bin", layout.choose(11.0, 12.0), layout.choose(0.0, 1.5), 3.0)
    layout.add("goal", kind="toss", zone=name, colour=waste, count=2)


def restacking(layout: Layout) -> None:
    layout.describe(("Paperwork", "Filing"), "Stack them on the floor, in the order shown.")
    order = layout.colours[: layout.between(3, 4)]
    _stocked_table(layout, 4.25, layout.dice.shuffled(order), 3)
    layout.add("goal", kind="stack", zone=zone(layout, "pad", Plot(_FLOOR, 0, 1.6, 1.6)), order=order)


def lobbing(layout: Layout) -> None:
    layout.describe(("Waste Paper", "Office Olympics"), "Lob each colour into its own box.")
    colours, heights = layout.colours[:3], layout.choose((0, 1.75, 3.5), (0, 0, 0), (2.0, 0, 2.0), (0, 2.5, 1.0))
    _stocked_table(layout, 5.15, layout.dice.shuffled(colours), 3)
    layout.settings["world"] = _LOBBING
    for index, (colour, z) in enumerate(zip(colours, heights, strict=True)):
        name = _basket(layout, f"{colour} box", 9.7 + 2.6 * index, z, 2.2)
        layout.add("goal", kind="toss", zone=name, colour=colour)
