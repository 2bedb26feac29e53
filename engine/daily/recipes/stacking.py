"""Tuesdays: towers."""

from ..layout import Layout
from ..parts import any_view, carrying_twist, cubes, height_of, pile, plinth, supply, zone


def _site(layout: Layout, name: str, bearing: float, side: float = 2.0) -> str:
    plot = layout.place(side, side, bearing, 0.4)
    return zone(layout, name, plot, plinth(layout, plot, layout.choose(0.0, 0.0, 0.5) if layout.is_roomy else 0.0))


def in_order(layout: Layout) -> None:
    layout.describe(("Totem Pole", "Layer Cake", "Pecking Order"), "Stack them in the order shown, from the floor up.")
    order = layout.colours[: layout.between(4, 5) if layout.is_roomy else 4]
    layout.add("goal", kind="stack", zone=_site(layout, "pad", 50), order=order)
    supply(layout, cubes(*order), -50)
    carrying_twist(layout)
    any_view(layout)


def odd_pieces(layout: Layout) -> None:
    layout.describe(("Odds and Ends", "Tall Order"), "Reach the line. Choose well: you do not need every piece.")
    sizes = [[1.0, 1.0, 1.5], [1.2, 1.2, 0.5], [0.8, 0.8, 1.25], [1.0, 1.0, 1.0], [1.0, 2.0, 0.5], [0.7, 0.7, 0.75]]
    items = [{"colour": colour, "size": size} for colour, size in zip(layout.colours, sizes, strict=True)]
    tallest = sorted(map(height_of, items))[-4:]  # in quarters of a block, which add up exactly
    layout.add("goal", kind="stack", zone=_site(layout, "pad", 55, 2.4), height=sum(tallest) - layout.choose(0.1, 0.35))
    supply(layout, items, -40)
    carrying_twist(layout, 20)
    any_view(layout)


def twin_towers(layout: Layout) -> None:
    layout.describe(("Bookends", "Gateposts", "Two of a Kind"), "Build a tower of each colour.")
    colours, each = layout.colours[:2], 3 if layout.is_roomy else 2
    for colour, bearing in zip(colours, (-75, 75), strict=True):
        layout.add("goal", kind="stack", zone=_site(layout, f"{colour} pad", bearing), colour=colour, count=each)
    supply(layout, cubes(*colours) * each, 0)


def on_the_move(layout: Layout) -> None:
    layout.describe(("Moving Target", "Sea Legs"), "Build on the raft. It is slowest where it turns round.")
    count, travel = layout.between(3, 4), layout.choose(2.0, 3.0)
    track = layout.place(2.4, 2.4 + travel, 30, 0.5)
    raft = {"at": track.at(0.3, 0, -travel / 2), "size": [2.4, 2.4], "travel": [0, travel, 0]}
    layout.add("zone", name="raft", **raft, period=layout.between(6, 8))
    layout.add("goal", kind="stack", zone="raft", count=count)
    supply(layout, cubes(*layout.colours[:count]), -55)


def tiers(layout: Layout) -> None:
    layout.describe(("Wedding Cake", "Pagoda"), "The cake is upside down, or worse. Stack it with the widest lowest.")
    order = layout.colours[: layout.between(4, 5)]
    items = [{"colour": c, "size": [2.2 - 0.3 * tier, 2.2 - 0.3 * tier, 0.6]} for tier, c in enumerate(order)]
    layout.add("goal", kind="stack", zone=_site(layout, "plate", 55, 2.8), order=order)
    mixed = layout.dice.shuffled(items)
    for heap, bearing in ((mixed[:2], -65), (mixed[2:], -20)):
        pile(layout, heap, layout.place(2.4, 2.4, bearing).at())
    any_view(layout)
