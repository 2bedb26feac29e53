"""The hints while driving: only the keys that matter now, the mode, and why the arm has stopped."""

from collections.abc import Container

from ...arms.tolerances import ALIGNED
from ...control.actions import JOINT_KEYS, Action, Mode
from ...control.joint_keys import joint_pages
from ...maths.vector import DOWN, dot
from ...play.goal import Destination
from ...sim.snapshot import NO_BLOCK
from ...words import sentence
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from .live_run import LiveRun
from .seat import Seat

MOVE = Action.FORWARD, Action.LEFT, Action.BACK, Action.RIGHT
_OBLONG = 1.5  # a block's longest side over its shortest, beyond which it matters how it is turned
_PAIRS = [sorted(pair) for pair in JOINT_KEYS]  # as they lie on the keyboard


def driving_hints(live: LiveRun, seat: Seat | None = None) -> list[Hint]:
    """The most needed first."""
    seat = seat or live.seats[0]
    command_source, labels, level = seat.command_source, seat.driver.labels, live.level
    if command_source.aiming:
        upright = live.level.stage.rigs[command_source.active].upright_plane
        aim = labels(Action.LEFT, Action.RIGHT) if upright else labels(*MOVE)
        arc, cancel = labels(Action.UP, Action.DOWN), labels(Action.GRIP)
        return [(aim, "Aim"), (labels(Action.THROW), "Release to throw"), (arc, "Arc"), (cancel, "Cancel")]
    holding = live.run.snapshot.arms[command_source.active].holding != NO_BLOCK
    rig, ways = level.stage.rigs[command_source.active], {goal.destination(()) for goal in level.goals}
    grip = labels(Action.GRIP), "Set down" if holding else "Grab"
    if command_source.mode is Mode.JOINT:
        pages, names = joint_pages(rig), rig.arm.names
        page, others = pages[command_source.segment], pages[(command_source.segment + 1) % len(pages)]
        joints = [(labels(*pair), names[index]) for index, pair in zip(page, _PAIRS, strict=False)]
        more = " to ".join(dict.fromkeys((names[others[0]], names[others[-1]])))
        return [grip, *[(labels(Action.UP, Action.DOWN), f"Switch to {more}")] * (others != page), *joints]
    if command_source.mode is Mode.TENDON:
        motors = [(labels(*pair), f"Motor {number}") for number, pair in enumerate(_PAIRS[:3], 1)]
        return [grip, (labels(Action.UP, Action.DOWN), "Segment"), *motors]
    hints: list[Hint] = [(labels(*MOVE), "Move"), grip]
    if command_source.mode is Mode.TOOL:
        hints = [(labels(Action.FORWARD, Action.BACK), "In, out"), (labels(Action.LEFT, Action.RIGHT), "Across"), grip]
    elif rig.upright_plane:
        across, height = labels(Action.LEFT, Action.RIGHT), labels(Action.FORWARD, Action.BACK)
        hints = hints if across == height else [(across, "Across"), (height, "Height"), grip]  # one stick does both
    if holding:
        hints.append((labels(Action.THROW), "Hold to throw"))
    if len(command_source.arms) > 1:
        hints.append((labels(Action.SWITCH), "Next arm"))
    if not rig.plane and command_source.mode is Mode.TIP and (level.stage.solids or ways != {Destination()}):
        hints.append((labels(Action.UP, Action.DOWN), "Height"))
    controller = command_source.controller
    halves = controller.sim.block(controller.arm.holding).box.half if holding else (1.0,)
    oblong, tilted = max(halves) > _OBLONG * min(halves), rig.can_tilt and dot(controller.axes[2], DOWN) < ALIGNED
    reaches_in = rig.can_lean and level.stage.solids and not level.file.game and (oblong or not holding)
    if reaches_in or tilted or any(goal.upright for goal in level.goals) or command_source.mode is Mode.TOOL:
        hints.append((labels(Action.TILT_OUT, Action.TILT_IN), "Tilt"))
    if rig.can_twist and (oblong or (holding and any(way.layers > 1 for way in ways)) or not (ways or level.file.game)):
        hints.append((labels(Action.TWIST_LEFT, Action.TWIST_RIGHT), "Twist"))
    if rig.can_lean and tilted and oblong:
        hints.append((labels(Action.LEAN_LEFT, Action.LEAN_RIGHT), "Lean"))
    return hints


def lit_hint(live: LiveRun, seat: Seat, on_target: bool) -> str:
    """That of the key that would do some good now."""
    if on_target:
        return "Release to throw" if seat.command_source.aiming else "Set down"
    if seat.guides.target != NO_BLOCK:
        return "Grab"
    return "Hold to throw" if {goal.destination(()).thrown for goal in live.level.goals} == {True} else ""


def draw_driving_hints(ui: Ui, area: Area, live: LiveRun, on_target: bool) -> None:
    """Cut off the bottom of `area`."""
    ui.hints(
        area.cut_bottom(42, 8), driving_hints(live), "centre", style.GLASS, lit_hint(live, live.seats[0], on_target)
    )


def status_hints(live: LiveRun) -> list[Hint]:
    """The mode and the arm being driven, each with the key that changes it."""
    command_source, labels, arms = live.command_source, live.app.controls.labels, live.level.source.arms
    segment = f", segment {command_source.segment + 1}" if command_source.mode is Mode.TENDON else ""
    hints: list[Hint] = [(labels(Action.MODE), f"Mode: {command_source.mode.value}{segment}")]
    if len(arms) > 1:
        hints.append((labels(Action.SWITCH), f"Arm {command_source.active + 1} of {len(arms)}"))
    return hints


def draw_fault(ui: Ui, area: Area, reason: str, colour: style.Colour = style.BAD) -> None:
    """Why the arm has stopped, or a move came to nothing, in the middle of the bottom of `area`."""
    text = sentence(reason)
    width = min(ui.width(text, bold=True) + 2, area.w - 70, 720)
    height = min(len(ui.lines(text, width, bold=True)), 4) * style.BODY * style.LEADING
    card = area.cut_bottom(height + 12).centred(width + 52, height + 12)
    ui.box(card, colour, 12)
    inside = card.inset(14, 6)
    ui.icon(inside.cut_left(16), "warning", style.INK)
    ui.paragraph(inside, text, colour=style.INK, bold=True)


def draw_stacked(ui: Ui, corner: Area, hints: list[Hint], clickable: Container[str] = ()) -> str:
    """A card of hints, one above another, at the right, cut off the top of `corner`. Returns the one clicked."""
    keys, words = max(ui.keycaps_width(keys) for keys, _ in hints), max(ui.width(words, 15) for _, words in hints)
    card = corner.cut_top(32 * len(hints) + 16, 6).cut_right(min(keys + words + 34, corner.w))
    ui.box(card, style.GLASS, 14)
    inside, clicked = card.inset(13, 8), ""
    for labels, text in hints:
        row = inside.cut_top(32, 0)
        touch = ui.touch(row, text)[1] if text in clickable else None
        if touch and touch.focused:
            ui.box(row.inset(-6, 1), style.LIT, 8)
        clicked = text if touch and touch.chosen else clicked
        ui.keycaps(row.cut_right(ui.keycaps_width(labels) - 3), labels, style.MUTED)
        ui.text(row, text, 15)
    return clicked
