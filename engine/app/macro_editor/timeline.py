"""The transport: run, step and speed, and a scrubber with a lane of steps for each arm."""

from ...play.medals import clock_text
from ...sim.clock import ticks
from ..input import Nav
from ..widgets import Area, Ui, style
from .preview import MacroPreview, State
from .steps import track_colour

HEIGHT = 48  # points

_NOTCH = ticks(0.1)  # that Left and Right move it by, at the least
_SCRUB = "scrub"


def draw_transport(ui: Ui, bar: Area, preview: MacroPreview, keys: dict[str, list[str]]) -> None:
    """`keys` has the labels for "run", "step" and "speed"."""
    running, wide = preview.state is State.RUNNING, bar.w > 620
    for key, label, act in (
        ("run", "Pause" if running else "Run", preview.run_or_pause),
        ("step", "Step", preview.step),
        ("speed", f"{preview.speed:g}×", preview.next_speed),
    ):
        cell = bar.cut_left(98 if wide else 62, 4)
        if ui.button(cell, label, keys=keys[key] * wide, size=14, key=key):
            act()
    won = preview.dry_run.won_at
    shown = preview.tick if won is None else min(preview.tick, won)
    ui.text(bar.cut_right(58, 4), clock_text(shown), 15, style.GOOD if shown == won else style.TEXT, align="right")
    _draw_scrubber(ui, bar, preview)


def _draw_scrubber(ui: Ui, area: Area, preview: MacroPreview) -> None:
    touch, end, track = ui.touch(area, _SCRUB)[1], max(preview.end, 1), area.inset(8, 6)
    ui.box(area, style.RAISED)
    if touch.focused:
        ui.box(area, style.ACCENT, line=2)
    by = ui.focus.take(_SCRUB, Nav.RIGHT) - ui.focus.take(_SCRUB, Nav.LEFT)
    if touch.held:
        preview.seek(round((ui.focus.pointer[0] - track.x) / track.w * end))
    elif by:
        preview.seek(preview.tick + by * max(_NOTCH, end // 100))
    elif touch.chosen:
        preview.run_or_pause()

    dry_run, arms = preview.dry_run, len(preview.dry_run.level.stage.rigs)
    lane, reached = track.h / arms, [-1.0] * arms
    for span in dry_run.spans:
        left, right = (track.x + track.w * tick / end for tick in (span.start, span.stop))
        chosen = span.address == preview.draft.cursor
        if chosen or right - reached[span.arm] >= 3:  # finer passes run together
            left = left if chosen else max(min(left, right - 3), reached[span.arm], track.x)
            colour = style.ACCENT if chosen else track_colour(span.arm)
            ui.box(Area(left, track.y + lane * span.arm, max(right - left - 1, 2), lane - 1), colour, 0)
            reached[span.arm] = right
    ui.box(Area(track.x + track.w * min(preview.tick / end, 1) - 1.5, area.y + 1, 3, area.h - 2), style.TEXT, 1)
