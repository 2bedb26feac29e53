"""Fridays: things to knock down, out of reach, and in several places so that one throw is not enough."""

from ..layout import Fields, Layout, Plot
from ..parts import pile, plinth, supply, zone

_LIGHT = 0.2  # the weight of a target, so that a good hit is enough


def _target(colour: str, *size: float) -> Fields:
    return {"colour": colour, "size": list(size), "weight": _LIGHT, "grabbable": False}


def _numbered(name: str) -> tuple[str, ...]:
    return tuple(f"{name} {number}" for number in (1, 2, 3))


def _sites(layout: Layout, names: tuple[str, ...], length: float, width: float) -> list[tuple[Plot, float]]:
    """Stands side by side, each with a goal and a height; and something to throw at them."""
    sites, shares = [], layout.choose((0.5, 0.25, 0.0), (0.2, 0.2, 0.2), (0.6, 0.0, 0.0))  # none hides another
    for index, (name, share) in enumerate(zip(names, shares, strict=False)):
        plot = layout.afar(length, width, share, (width + 1.2) * (index - (len(names) - 1) / 2))
        sites.append((plot, plinth(layout, plot, layout.choose(0.75, 1.25, 1.75))))
        layout.add("goal", kind="topple", zone=zone(layout, name, *sites[-1]))
    shot = {"colour": layout.colours[-1], **layout.choose({}, {"shape": "ball"})}
    supply(layout, [shot] * (len(names) + 1), -35, piled=False)
    layout.look_from(-120, 30)
    return sites


def skittles(layout: Layout) -> None:
    layout.describe(("Skittle Alley", "Split Decision"), "Knock down every skittle on all three decks.")
    for (plot, top), colour in zip(_sites(layout, _numbered("deck"), 1.5, 1.8), layout.colours, strict=False):
        for along, across in ((-0.35, 0.0), (0.35, -0.3), (0.35, 0.3)):
            pile(layout, [_target(colour, 0.45, 0.45, 2.0)], plot.at(top, along, across))


def towers(layout: Layout) -> None:
    layout.describe(("Chimney Stacks", "Timber!"), "Bring down all three chimneys.")
    for (plot, top), colour in zip(_sites(layout, ("mill", "kiln", "forge"), 1.2, 1.2), layout.colours, strict=False):
        storeys = [_target(colour, 0.8, 0.8, 0.8) for _ in range(layout.between(1, 3))]
        pile(layout, [_target(colour, 0.55, 0.55, 1.8), *storeys], plot.at(top))


def gallery(layout: Layout) -> None:
    layout.describe(("Tin Can Alley", "Fairground"), "Knock every can off the shelves.")
    for (plot, top), colour in zip(_sites(layout, _numbered("shelf"), 0.8, 2.2), layout.colours, strict=False):
        for across, storey in ((-0.35, 0), (0.35, 0), (0.0, 1)):
            pile(layout, [_target(colour, 0.5, 0.6, 1.1)], plot.at(top + 1.1 * storey, 0, across))


def dominoes(layout: Layout) -> None:
    layout.describe(("Domino Effect", "Chain Reaction"), "Tip the first of each row, and the rest will follow.")
    for plot, top in _sites(layout, _numbered("row"), 4.0, 1.6):
        for place in range(4):
            pile(layout, [_target(layout.colours[place], 0.25, 1.2, 2.0)], plot.at(top, 0.95 * (place - 1.5)))


def henge(layout: Layout) -> None:
    layout.describe(("Ancient Ruins", "Condemned"), "Bring down the three gateways, piers and all.")
    stone, lintel = layout.colours[:2]
    for plot, top in _sites(layout, _numbered("gate"), 1.0, 2.2):
        tall = layout.choose(1.8, 2.4)
        for side in (-0.5, 0.5):
            pile(layout, [_target(stone, 0.45, 0.6, tall)], plot.at(top, 0, side))
        pile(layout, [_target(lintel, 0.7, 2.0, 0.4)], plot.at(top + tall))
