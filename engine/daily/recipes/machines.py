"""Saturdays: belts, dispensers, lifts and springs."""

from math import sqrt

from ..layout import Fields, Layout, Plot
from ..parts import BIN, cubes, plinth, supply, zone

_BELT_TOP, _BELT_WIDTH = 0.7, 1.8  # blocks


def _belt(layout: Layout, first: float, last: float, speed: float) -> Plot:
    """It runs across the front of the arm, from one y to another."""
    station = layout.stations[0]
    plot = layout.claim(station.furthest - 2.0, (first + last) / 2, _BELT_WIDTH, last - first)
    layout.add("solid", at=plot.at(_BELT_TOP / 2), size=[plot.width, plot.length, _BELT_TOP], yaw=90, belt=speed)
    return plot


def _feed(layout: Layout, items: list[Fields]) -> None:
    """A dispenser over the start of a belt. What rides off the far end is out of reach, and comes round again."""
    half = 0.9 * layout.stations[0].furthest
    belt = _belt(layout, -half + 1.5, half, layout.choose(0.7, 0.9, 1.1))
    hopper = belt.at(_BELT_TOP + 0.9, 0, 1 - belt.width / 2)
    layout.add("dispenser", at=hopper, blocks=items, every=layout.choose(2.5, 3.0))


def inspection(layout: Layout) -> None:
    wanted, others = layout.colours[: layout.between(1, 2)], layout.colours[2:4]
    layout.describe(("Quality Control", "Night Sort"), f"Take only the {' and the '.join(wanted)} ones off the belt.")
    each = 4 // len(wanted)
    _feed(layout, layout.dice.shuffled(cubes(*wanted) * each + cubes(*others)))
    for colour, bearing in zip(wanted, (85, -85), strict=False):
        name = zone(layout, f"{colour} crate", layout.place(BIN, BIN, bearing), wall=0.9)
        layout.add("goal", kind="pick", zone=name, colour=colour, count=each)


def palletiser(layout: Layout) -> None:
    layout.describe(("Palletiser", "Just in Time"), "Stack what the belt brings, in the order shown.")
    order = layout.colours[:4]
    _feed(layout, cubes(*layout.choose(order, [order[1], order[0], *order[2:]], [*order[:2], order[3], order[2]])))
    plot = layout.place(2.2, 2.2, layout.choose(80, -80))
    name = zone(layout, "pallet", plot, plinth(layout, plot, layout.choose(0.0, 0.5)))
    layout.add("goal", kind="stack", zone=name, order=order)


def dispatch(layout: Layout) -> None:
    layout.describe(("Dispatch", "Check-In"), "The hold is out of reach. Let the belt take them, or throw.")
    count, end = layout.between(4, 5), layout.stations[0].furthest + 2
    belt = _belt(layout, 0.0, end, layout.choose(2.0, 2.5, 3.0))
    hold = Plot(belt.x, belt.y + belt.width / 2 + 1.5, 3.0, 3.0)
    layout.add("goal", kind="toss", zone=zone(layout, "hold", hold, wall=0.45, chute=True), count=count)
    supply(layout, cubes(*layout.colours[:count]), -50)


def ferries(layout: Layout) -> None:
    layout.describe(("Paternoster", "Ferry Crossing"), "Load the lift and the ferry as each comes by.")
    up, along = layout.colours[:2]
    shaft, lane = layout.place(BIN, BIN, 75), layout.place(BIN, BIN + 3, 0, 0.8)
    zone(layout, "lift", shaft, 0.3, wall=0.8, travel=[0, 0, layout.choose(1.5, 2.0)], period=layout.between(4, 5))
    ferry = Plot(lane.x, lane.y - 1.5, BIN, BIN)
    zone(layout, "ferry", ferry, 0.3, wall=0.8, travel=[0, 3, 0], period=layout.between(5, 6))
    for name, colour in (("lift", up), ("ferry", along)):
        layout.add("goal", kind="pick", zone=name, colour=colour, count=2)
    supply(layout, cubes(up, along) * 2, -65)


def springboard(layout: Layout) -> None:
    layout.describe(("Air Freight", "Special Drop"), "The spring sends parcels into the tray. Sort them as they land.")
    colours, tray = layout.colours[:2], layout.place(4.0, 4.0, -30, 0.3)
    zone(layout, "tray", tray, wall=0.5)
    rise, drop, span = 4.0, 2.0, 4.5  # blocks: of the bounce, of the fall on to the spring, and from there to the tray
    pad = layout.claim(tray.x, tray.y - span, 2.0, 2.0)
    flight, fall = 2 * sqrt(2 * rise / layout.gravity), sqrt(2 * drop / layout.gravity)  # seconds
    speed = (span - 1.0) / flight
    layout.add("solid", at=pad.at(0.2), size=[2.0, 2.0, 0.4], launch=sqrt(2 * rise * layout.gravity))
    parcels = layout.dice.shuffled(cubes(*colours) * 2)
    layout.add("dispenser", at=pad.at(0.9 + drop, 0, -speed * fall), blocks=parcels, velocity=[0, speed, 0], every=3)
    for colour, bearing in zip(colours, (25, 75), strict=True):
        name = zone(layout, f"{colour} crate", layout.place(2.8, 2.8, bearing, 0.7), wall=0.9)
        layout.add("goal", kind="pick", zone=name, colour=colour, count=2)
