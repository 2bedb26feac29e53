"""The seven kinds of daily level, one for each day of the week, and the recipes that each is made by."""

from collections.abc import Callable
from typing import NamedTuple

from ..layout import Layout
from . import building, demolition, desk, machines, relays, sorting, stacking, throwing


class Recipe(NamedTuple):
    lay_out: Callable[[Layout], None]
    models: tuple[str, ...]  # the arms that it suits


class Kind(NamedTuple):
    name: str
    about: str
    recipes: tuple[Recipe, ...]


_RIGID = "six-axis", "long-reach"
_TRUE = *_RIGID, "helyx-hanging"  # they come straight down, as close work needs
_ROOMY = *_RIGID, "helyx-side", "helyx-twin"
_ANY = *_ROOMY, "learm"
_THROWERS = *_ANY, "helyx-hanging"  # whose gantry looks best from the side

# From Monday to Sunday.
KINDS = (
    Kind(
        "Sort",
        "Each block has its place.",
        (
            Recipe(sorting.by_colour, _ROOMY),
            Recipe(sorting.swap, _ANY),
            Recipe(sorting.buried, _ANY),
            Recipe(sorting.weeding, _ROOMY),
            Recipe(sorting.fine_china, _ROOMY),
            Recipe(desk.shelving, ("desk",)),
        ),
    ),
    Kind(
        "Stack",
        "A tower to raise.",
        (
            Recipe(stacking.in_order, _ANY),
            Recipe(stacking.odd_pieces, _ROOMY),
            Recipe(stacking.twin_towers, _ANY),
            Recipe(stacking.on_the_move, _ROOMY),
            Recipe(stacking.tiers, ("six-axis", "helyx-side", "helyx-hanging", "helyx-twin")),
            Recipe(desk.restacking, ("desk",)),
        ),
    ),
    Kind(
        "Throw",
        "Targets out of reach.",
        (
            Recipe(throwing.target_range, _THROWERS),
            Recipe(throwing.hoops, _THROWERS),
            Recipe(throwing.wagon, _THROWERS),
            Recipe(throwing.over_the_wall, _THROWERS),
            Recipe(throwing.crosswind, _THROWERS),
            Recipe(desk.lobbing, ("desk",)),
        ),
    ),
    Kind(
        "Build",
        "A shape to fill in.",
        (
            Recipe(building.pyramid, _TRUE),
            Recipe(building.spans, _TRUE),
            Recipe(building.skyline, _ROOMY),
            Recipe(building.mosaic, _ROOMY),
            Recipe(building.balance, _TRUE),
        ),
    ),
    Kind(
        "Topple",
        "Things to knock down.",
        (
            Recipe(demolition.skittles, _THROWERS),
            Recipe(demolition.towers, _THROWERS),
            Recipe(demolition.gallery, _THROWERS),
            Recipe(demolition.dominoes, _THROWERS),
            Recipe(demolition.henge, _THROWERS),
        ),
    ),
    Kind(
        "Machines",
        "Belts, lifts and springs.",
        (
            Recipe(machines.inspection, _ROOMY),
            Recipe(machines.palletiser, _ROOMY),
            Recipe(machines.dispatch, _ROOMY),
            Recipe(machines.ferries, _ROOMY),
            Recipe(machines.springboard, _ROOMY),
        ),
    ),
    Kind(
        "Relay",
        "Two arms, and neither can do it alone.",
        (
            Recipe(relays.hand_over, _ANY),
            Recipe(relays.exchange, _ROOMY),
            Recipe(relays.over_the_fence, _ANY),
            Recipe(relays.assembly_line, _ROOMY),
        ),
    ),
)
