"""The grip's path in the scene, and the waypoints on it, which the mouse can drag."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ...arms.geometry import metres
from ...errors import InputError
from ...macros.dry_run import DryRun, Span
from ...macros.step_kinds import Throw
from ...maths.vector import UP, ZERO, Vector, add, add_scaled, scale, sub
from ...view.overlay import Marker, Overlay, Polyline
from ..editing.dragging import Dragger, Hold, Pixel, Ray, along_line, nearest, on_plane, snapped
from ..widgets import Ui, style
from .fields import Aiming, Scope, changed
from .preview import MacroPreview, State

_MOST_PASSES = 40  # that are drawn: those nearest in time to the moment on show
_STRIDE = 3  # ticks between a trail's points
_GRASP = 16  # points from a waypoint at which the mouse takes it
_STEM = 1.2  # blocks from the chosen waypoint up to its handle for height
_SNAP = 0.1  # blocks


class Waypoints:
    def __init__(self, preview: MacroPreview, ui: Ui, choose: Callable[[int], None]) -> None:
        self._preview, self._ui, self._choose = preview, ui, choose
        self.dragger = Dragger(self._take)
        self._dragged: Vector | None = None  # where the mouse has put the chosen one
        self._trails: dict[Span, np.ndarray] = {}
        self._trails_of: DryRun | None = None

    def overlay(self) -> Overlay:
        """The chosen step's part of the path is bold."""
        preview, lines, markers = self._preview, list[Polyline](), list[Marker]()
        cursor = -1 if preview.state is State.RECORDING else preview.draft.cursor
        for span in self._spans():
            chosen, trail = span.address == cursor, self._trail(span)
            shade = style.BAD if span.address == preview.dry_run.failed_step else style.ACCENT if chosen else style.COOL
            if len(trail) > 1:
                lines.append(Polyline(trail, style.rgb(shade), 5.0 if chosen else 2.5, on_top=chosen))
        for row, point in self._handles().items():
            colour = style.rgb(style.ACCENT if row == cursor else style.COOL)
            markers.append(Marker(point, colour, 10.0 if row == cursor else 6.0, on_top=True))
            if row == cursor:
                stem = np.array([(*point[:2], 0.0), top := self._over(point)])
                lines.append(Polyline(stem, style.rgb(style.TEXT), 2.0, dashed=True, on_top=True))
                markers.append(Marker(top, style.rgb(style.TEXT), 6.0, on_top=True))
        return Overlay(lines=lines, markers=markers)

    def _spans(self) -> list[Span]:
        tick, dry_run = self._preview.tick, self._preview.dry_run
        first = max(sum(span.start < tick for span in dry_run.spans) - _MOST_PASSES // 2, 0)
        return dry_run.spans[first : first + _MOST_PASSES]

    def _trail(self, span: Span) -> np.ndarray:
        """Only its end, if the grip stays where it is."""
        if self._trails_of is not (dry_run := self._preview.dry_run):
            self._trails, self._trails_of = {}, dry_run
        if span not in self._trails:
            moments = [*dry_run.moments[span.start : span.stop : _STRIDE], dry_run.moments[span.stop]]
            points = np.array([moment.grips[span.arm] for moment in moments])
            self._trails[span] = points if np.ptp(points, axis=0).max() > 1e-4 else points[-1:]
        return self._trails[span]

    def _handles(self) -> dict[int, Vector]:
        """By row: the point that a step names, or else where its first pass ends."""
        preview, draft, handles = self._preview, self._preview.draft, dict[int, Vector]()
        if preview.state in (State.RUNNING, State.RECORDING):
            return handles
        for row in {draft.cursor, *(span.address for span in self._spans())}:
            step, span = draft.rows[row].step if 0 <= row < len(draft.rows) else None, preview.dry_run.first_pass(row)
            if isinstance(step, Aiming) and isinstance(step.to, tuple):
                handles[row] = metres(add(step.to, step.by or ZERO))
            elif isinstance(step, Aiming) and span and not isinstance(step, Throw):
                handles[row] = preview.dry_run.moments[span.stop].grips[span.arm]
        return handles | ({draft.cursor: self._dragged} if self._dragged else {})

    def _over(self, point: Vector) -> Vector:
        return add_scaled(point, UP, _STEM * self._preview.live.level.stage.rigs[0].block_size)

    def _take(self, pixel: Pixel) -> Hold | None:
        preview, handles = self._preview, self._handles()
        cursor = preview.draft.cursor
        grips = [(row, point, False) for row, point in sorted(handles.items(), key=lambda item: item[0] != cursor)]
        grips += [(cursor, self._over(handles[cursor]), True)] if cursor in handles else []
        found = nearest([point for _, point, _ in grips], pixel, _GRASP, preview.live.viewport.orbit.camera, self._ui)
        if found is None:
            return None
        row, held, upright = grips[found]
        self._choose(row)
        step, edit, scope = preview.draft.step, object(), Scope(preview.live.level, ())
        assert isinstance(step, Aiming)

        def move(ray: Ray) -> None:
            rise = along_line(ray, held, UP)
            there = (None if rise is None else add_scaled(held, UP, rise)) if upright else on_plane(ray, held)
            if there:
                x, y, z = (snapped(1000 * part, max(round(_SNAP * scope.block), 1)) for part in sub(there, held))
                with suppress(InputError):  # it has been dragged beyond what a file can hold
                    if scope.allows(moved := _moved(step, (x, y, z))):
                        preview.draft.change(moved, edit)
                        self._dragged = add(handles[row], scale((x, y, z), 0.001))

        def drop() -> None:
            self._dragged = None

        def cancel() -> None:
            preview.draft.change(step, edit)
            drop()

        return Hold(held, move, drop, cancel=cancel)


def _moved(step: Aiming, by: Vector) -> Aiming:
    """Its point; or if it names a thing, its offset from that. Raises InputError."""
    name, start = ("to", step.to) if isinstance(step.to, tuple) else ("by", step.by or ZERO)
    return changed(step, {name: [int(part) if float(part).is_integer() else part for part in add(start, by)]})
