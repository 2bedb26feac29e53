"""Sundays: two arms, side by side, neither of which can do it alone."""

from ..layout import Layout
from ..parts import BIN, cubes, plinth, supply, zone

# Arms whose blocks are near enough alike to work together.
_PARTNERS = {"six-axis": ("helyx-twin", "helyx-side"), "helyx-twin": ("six-axis",), "helyx-side": ("six-axis",)}


def _partner(layout: Layout, spacing: float) -> float:
    """Stands a second arm that many reaches to the left. Gives the y at which their reaches meet."""
    model = layout.choose(layout.model, *_PARTNERS.get(layout.model, ()))
    own, other = layout.stations[0].furthest, layout.reach_of(model)
    layout.add_arm(model, round(spacing * (own + other) / 2))
    return layout.stations[1].y * own / (own + other)


def _table(layout: Layout) -> None:
    """Between two arms, where both reach."""
    middle = _partner(layout, 1.3 if layout.is_roomy else 1.5)
    plinth(layout, layout.claim(0.45 * layout.stations[0].furthest, middle, 2.4, 2.4), 0.5)


def hand_over(layout: Layout) -> None:
    layout.describe(("Bucket Brigade", "Pass It On"), "One arm reaches the blocks, and the other the pad.")
    _table(layout)
    order = layout.colours[:3]
    name = zone(layout, "pad", layout.place(2.0, 2.0, 45, arm=1))
    layout.add("goal", kind="stack", zone=name, count=3, order=layout.choose(order, None))
    supply(layout, cubes(*order), -45)


def exchange(layout: Layout) -> None:
    layout.describe(("Fair Trade", "Swap Meet"), "Each arm has what the other needs. Pass them across, or throw.")
    _table(layout)
    for arm, side in enumerate((-1, 1)):
        wanted, held = layout.colours[arm], layout.colours[1 - arm]
        name = zone(layout, f"{wanted} bin", layout.place(BIN, BIN, 15 * side, 0.8, arm=arm), wall=0.9)
        layout.add("goal", kind="pick", zone=name, colour=wanted, count=2 - arm)
        supply(layout, cubes(held) * (1 + arm), 70 * side, arm)


def over_the_fence(layout: Layout) -> None:
    layout.describe(("Across the Border", "Pitcher and Catcher"), "Throw them to the tray, and stack them from there.")
    middle, count = _partner(layout, 2.3), 3 if layout.is_roomy else 2
    plinth(layout, layout.claim(2.5, middle, 7.0, 0.6), layout.choose(1.5, 2.0))
    zone(layout, "tray", layout.place(BIN + 0.6, BIN + 0.6, -50, 0.4, arm=1), wall=0.8)
    layout.add("goal", kind="stack", zone=zone(layout, "pad", layout.place(2.0, 2.0, 35, arm=1)), count=count)
    supply(layout, cubes(*layout.colours[:count]), 0)


def assembly_line(layout: Layout) -> None:
    layout.describe(("Assembly Line", "Down the Line"), "One arm loads the belt, and the other takes them off it.")
    _partner(layout, 2.0)
    loader, packer = layout.stations
    belt = layout.claim(min(loader.furthest, packer.furthest) - 2.5, packer.y / 2, 1.8, packer.y)
    layout.add("solid", at=belt.at(0.35), size=[belt.width, belt.length, 0.7], yaw=90, belt=layout.choose(2.0, 2.5))
    layout.add("solid", at=belt.at(0.7, 0, belt.width / 2 + 0.15), size=[belt.length, 0.3, 1.4])
    name = zone(layout, "crate", layout.place(BIN, BIN, 65, 0.7, arm=1), wall=0.9)
    layout.add("goal", kind="pick", zone=name, count=3)
    supply(layout, cubes(*layout.colours[:3]), -55)
