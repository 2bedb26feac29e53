"""Wednesdays: targets out of reach."""

from ..layout import Fields, Layout, Plot
from ..parts import BIN, bin_on_post, cubes, plinth, supply, throwing_twist, zone


def ammunition(layout: Layout, items: list[Fields]) -> None:
    """Things to throw, on the camera's side of the arm, in a view from the side."""
    layout.look_from(-90, 32)
    supply(layout, items, -35, piled=False)


def _spread(layout: Layout, count: int, side: float) -> list[Plot]:
    """Places at several ranges, side by side."""
    shares = layout.dice.shuffled((0.0, 0.5, 1.0))
    return [layout.afar(side, side, shares[n], (side + 1) * (n - (count - 1) / 2)) for n in range(count)]


def target_range(layout: Layout) -> None:
    layout.describe(("Postal Round", "Target Practice", "Near and Far"), "Throw each colour into its own bin.")
    colours = layout.colours[:3]
    for colour, plot, z in zip(colours, _spread(layout, 3, BIN + 0.3), (0.0, 1.0, 2.0), strict=True):
        name = bin_on_post(layout, f"{colour} bin", plot, z * layout.choose(0.0, 1.0))
        layout.add("goal", kind="toss", zone=name, colour=colour)
    ammunition(layout, cubes(*colours))
    throwing_twist(layout, 3)


def hoops(layout: Layout) -> None:
    layout.describe(("Free Throws", "Nothing but Net"), "Sink two balls in each hoop.")
    for name, plot in zip(("low hoop", "high hoop"), _spread(layout, 2, BIN), strict=True):
        z = layout.choose(1.5, 2.0) + (name == "high hoop")
        board = plot.length / 2 + 0.3
        layout.add("solid", at=plot.at(z + 0.8, board), size=[0.2, plot.width, 2.4], bounce=0.1)
        layout.add("solid", at=plot.at((z - 0.4) / 2, board), size=[0.3, 0.3, z - 0.4])
        layout.add("goal", kind="toss", zone=zone(layout, name, plot, z, hoop=True), count=2)
    ammunition(layout, [{"colour": colour, "shape": "ball"} for colour in layout.colours[:2] * 2])
    throwing_twist(layout, 4)


def wagon(layout: Layout) -> None:
    layout.describe(("Mail Train", "Rolling Stock"), "The wagon never stops. Aim where it will be.")
    side, travel, count = BIN + 0.8, layout.choose(4.0, 5.0, 6.0), 3
    track = layout.afar(side, side + travel, layout.choose(0.0, 0.3, 0.6))
    for rail in (-1.2, 1.2):
        layout.add("solid", at=track.at(0.1, rail), size=[0.25, track.width + 1, 0.2])
    moves = {"travel": [0, travel, 0], "period": layout.between(6, 8)}
    layout.add("zone", name="wagon", at=track.at(0.45, 0, -travel / 2), size=[side, side], wall=1.3, **moves)
    layout.add("goal", kind="toss", zone="wagon", count=count)
    ammunition(layout, cubes(*layout.colours[:count]))


def over_the_wall(layout: Layout) -> None:
    layout.describe(("Good Neighbours", "Siege", "Over the Top"), "Lob them over the wall.")
    wall, count = layout.claim(layout.stations[0].furthest + 1.25, 0, 0.4, 7.0), layout.between(3, 4)
    height = plinth(layout, wall, layout.choose(2.0, 2.5, 3.0))
    for along in (-3, -1, 1, 3):
        layout.add("solid", at=wall.at(height + 0.25, 0, along), size=[0.4, 1.0, 0.5])
    yard = layout.claim(wall.x + layout.choose(4.0, 5.0), layout.between(-2, 2), BIN + 0.8, BIN + 0.8)
    layout.add("goal", kind="toss", zone=zone(layout, "yard", yard, wall=1.0), count=count)
    ammunition(layout, cubes(*layout.colours[:count]))
    throwing_twist(layout, count)


def crosswind(layout: Layout) -> None:
    layout.describe(("Crosswind", "Stiff Breeze"), "The fan bends every throw. Heavy blocks drift less.")
    plot = layout.afar(BIN + 1, BIN + 1, layout.choose(0.3, 0.6))
    stream = {"size": 5.0, "reach": 14.0, "push": layout.choose(0.15, 0.25) * layout.gravity}
    layout.add("fan", at=[plot.x - 2.5, 6.0, 3.5], yaw=-90, **stream)
    layout.add("goal", kind="toss", zone=zone(layout, "bin", plot, wall=1.2), count=4)
    light, heavy = layout.colours[:2]
    ammunition(layout, cubes(light) * 2 + [{"colour": heavy, "weight": 2}] * 2)
