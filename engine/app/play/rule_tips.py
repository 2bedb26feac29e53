"""A line for each goal and each way to fail that a level has."""

from collections.abc import Iterator

from ...maths.vector import Vector
from ...play.arcade.rows import target_tables
from ...play.game_file import BasketTable, TowerTable
from ...play.level import Level

_FORBIDDEN = {
    "larger-on-smaller": ("Small on large", "Never put a block on a smaller one."),
    "carrying-two": ("One at a time", "Never carry a block that has another on top."),
    "touching-others": ("Touch nothing else", "Never touch a block that no goal wants, even with another block."),
}
_LIMITS = {
    "seconds": ("Time limit", "The run fails when the time under the clock runs out."),
    "grabs": ("Few grabs", "Each grab uses one up. The last can still win."),
    "throws": ("Few throws", "Each throw uses one up. The last can still win."),
}


def rule_tips(level: Level) -> Iterator[tuple[str, str, Vector | None]]:
    """The fields of a Tip."""
    for goal in level.goals:
        at = level.zones[goal.zone].pose[1]
        if goal.explanation:
            yield goal.verb, goal.explanation, at
        elif goal.parts:
            yield "In order", "Stack the colours as the outlines show them, from the floor up.", at
        elif goal.height:
            yield "Height", "Build one tower up to the pane, with any blocks.", at
    if len({goal.stage for goal in level.goals}) > 1:
        yield "Stages", "Meet the goals in turn. One that is met stays met.", None
    for zone in level.zones:
        if zone.hoop and not level.file.game:
            yield "Hoop", "Each block counts once, as it falls through from above.", zone.pose[1]
        elif zone.keep_clear:
            yield "Keep clear", "The run fails if a block lands on the red stripes.", zone.pose[1]
    yield from _game_tips(level)
    yield from ((*_FORBIDDEN[rule], None) for rule in level.file.forbid)
    yield from ((*tip, None) for name, tip in _LIMITS.items() if getattr(level.file.limits, name) is not None)


def _game_tips(level: Level) -> Iterator[tuple[str, str, Vector | None]]:
    for zone, table in zip(level.zones, target_tables(level), strict=True):
        if isinstance(table, TowerTable):
            yield "Neat", "When its outline turns green, {grip} sets a piece on the middle of the last.", zone.pose[1]
        elif isinstance(table, BasketTable) and table.orders:
            words = "Hold {throw} and aim at the bin of a block's colour, before its ring runs out."
            yield "Orders", words, zone.pose[1]
        elif isinstance(table, BasketTable) and table.rest:
            yield "Lit hoops", "Hold {throw} and aim at a lit one. Each shuts for a moment after a score.", zone.pose[1]
