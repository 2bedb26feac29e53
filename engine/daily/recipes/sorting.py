"""Mondays: each block has its place."""

from ..layout import Fields, Layout
from ..parts import BIN, PITCH, any_view, bin_on_post, carrying_twist, cubes, pile, plinth, supply, zone

_ODDITIES: tuple[Fields, ...] = {}, {"shape": "ball"}, {"weight": 4}  # of one colour


def by_colour(layout: Layout) -> None:
    colours = layout.colours[: layout.between(2, 3)]
    layout.describe(("Sorting Office", "Laundry Day", "Pigeonholes"), "Each colour has its bin. Carry, or throw.")
    load, odd = (colours * 3)[:5], layout.choose(*_ODDITIES)
    for colour, bearing in zip(colours, (75, 38, 2), strict=False):
        plot = layout.place(BIN, BIN, bearing, 0.9)
        name = bin_on_post(layout, f"{colour} bin", plot, layout.choose(0.0, 0.0, 1.0))
        layout.add("goal", kind="pick", zone=name, colour=colour, count=load.count(colour))
    supply(layout, [{"colour": colour} | (odd if colour == colours[1] else {}) for colour in load], -55)
    any_view(layout)


def swap(layout: Layout) -> None:
    layout.describe(("Change Ends", "Musical Chairs", "Wrong Address"), "Each tray holds the other's blocks.")
    each, (one, other) = layout.between(2, 3) if layout.is_roomy else 2, layout.colours[:2]
    for colour, wrong, bearing in ((one, other, -55), (other, one, 55)):
        tray = (2.2, 0.4 + PITCH * each, bearing) if layout.is_roomy else (3.6, 2.0, 1.4 * bearing)
        plot = layout.place(*tray)
        top = plinth(layout, plot, layout.choose(0.0, 0.5, 1.5) if layout.is_roomy else 0.0)
        for index in range(each):
            along = PITCH * (index - (each - 1) / 2)
            pile(layout, cubes(wrong), plot.at(top, 0, along) if layout.is_roomy else plot.at(top, along))
        layout.add("goal", kind="pick", zone=zone(layout, f"{colour} tray", plot, top), colour=colour, count=each)
    carrying_twist(layout)


def buried(layout: Layout) -> None:
    layout.describe(("Buried Treasure", "Gold Rush", "The Dig"), "Dig out the yellow blocks. The rest can go anywhere.")
    rubble = [colour for colour in layout.colours if colour not in ("yellow", "orange")][:2]
    depths = layout.choose((1, 2, 0), (1, 1, 1), (2, 1)) if layout.is_roomy else (1, 1)
    name = zone(layout, "vault", layout.place(2.6, 2.6, 70, 0.7), wall=0.8, chute=True)
    for index, depth in enumerate(layout.dice.shuffled(depths)):
        cover = [layout.choose(*rubble) for _ in range(depth)]
        footing = [layout.choose(*rubble)] * (layout.is_roomy and depth < 2)
        pile(layout, cubes(*footing, "yellow", *cover), layout.place(1.2, 1.2, 32 * index - 65).at())
    layout.add("goal", kind="pick", zone=name, colour="yellow", count=len(depths))
    any_view(layout)


def weeding(layout: Layout) -> None:
    layout.describe(("Weeding", "Bull in a China Shop"), "Get the green blocks off the bed, and break no vase.")
    rows, across = layout.choose((2, 4), (2, 3))
    plot = layout.place(PITCH * rows, PITCH * across, layout.choose(-20, 0, 20), whole=True)
    top, flowers = plinth(layout, plot, layout.choose(0.0, 0.5)), [c for c in layout.colours if c != "green"]
    weeds = across + 1
    for index, is_weed in enumerate(layout.dice.shuffled([True] * weeds + [False] * (rows * across - weeds))):
        row, place = divmod(index, across)
        vase = {"colour": flowers[place], "size": [0.7, 0.7, layout.choose(1.4, 1.8)], "fragile": True}
        at = plot.at(top, PITCH * (row - (rows - 1) / 2), PITCH * (place - (across - 1) / 2))
        pile(layout, cubes("green") if is_weed else [vase | {"grabbable": False}], at)
    layout.add("goal", kind="clear", zone=zone(layout, "bed", plot, top), colour="green")


def fine_china(layout: Layout) -> None:
    layout.describe(("Moving Day", "Handle with Care"), "Set the china on the shelf gently. The rest can be thrown.")
    china, junk = layout.colours[:2]
    shelf = layout.place(2.0, 4.0, 65, whole=True)
    name = zone(layout, "shelf", shelf, plinth(layout, shelf, layout.choose(1.0, 1.5, 2.0)))
    layout.add("goal", kind="pick", zone=name, colour=china, count=2)
    count = layout.between(2, 3)
    name = zone(layout, "skip", layout.place(BIN, BIN, 10, 1.0), wall=1.1)
    layout.add("goal", kind="pick", zone=name, colour=junk, count=count)
    supply(layout, [{"colour": china, "fragile": True}] * 2 + cubes(junk) * count, -55)
    any_view(layout)
