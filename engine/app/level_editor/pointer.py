"""The mouse in the scene: selecting, dragging things and their handles, and placing new ones."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pygame

from ...authoring import arranging
from ...authoring.draft import LevelDraft, Selection, Thing
from ...authoring.landing import Landing, grid_step
from ...authoring.table_paths import Table
from ...authoring.things import Layout, bounds, cube_of, vector
from ...maths.vector import UP, Array, Vector, scale
from ...play.level import Level
from ...view.placing import stretch
from ..editing.dragging import Dragger, Hold, Pixel, Ray, nearest, on_plane
from ..sound import Cue
from ..widgets import Area, Ui
from .handles import Edit, Grid, Handle, Outcome, handles_for
from .view import MM, EditorView, in_millimetres

_NEAR = 11  # points from a handle, within which it is taken
_ANGLE_STEP, _FINE = 15.0, Grid(1.0, 1.0)
_FARTHEST = 30  # reaches: a pointer at the horizon would send a thing for miles
_ADDING = pygame.KMOD_SHIFT | pygame.KMOD_CTRL | pygame.KMOD_GUI


@dataclass
class Carry:
    """An edit that is under way. Until it is made, only the first thing's is worked out, and the rest go with that."""

    level: Level
    layout: Layout
    things: Selection
    pull: Callable[[Ray, Grid], Outcome | None]
    edit: Edit | None = None
    readout: str = ""
    rested: float = 0.0  # seconds since that changed
    part: Table | None = None  # the excerpt, if the things are new

    @property
    def table(self) -> Table:
        return self.edit(self.things) if self.edit else self.layout.table

    @property
    def motion(self) -> Array:
        """In mm."""
        first = self.things[:1]
        cube = cube_of(self.edit(first) if self.edit else self.layout.table, first[0], self.level)
        return cube @ np.linalg.inv(self.layout.cubes_of(first)[0])


class Pointer:
    def __init__(self, draft: LevelDraft, view: EditorView, ui: Ui) -> None:
        self.draft, self.view, self.ui = draft, view, ui
        self.snapping = True
        self.carry: Carry | None = None
        self.hovered: Thing | None = None
        self.handle_near: Handle | None = None
        self.band: Area | None = None  # that is being stretched round things to select
        self._dragger = Dragger(self._take)
        self._pixel: Pixel = (-1.0, -1.0)

    @property
    def busy(self) -> bool:
        return bool(self.carry or self._dragger.hold)

    @property
    def grid(self) -> Grid:
        """Alt does the opposite of the setting."""
        snapping = self.snapping != bool(pygame.key.get_mods() & pygame.KMOD_ALT)
        return Grid(grid_step(self.draft.block), _ANGLE_STEP) if snapping else _FINE

    @property
    def over_scene(self) -> bool:
        return self.view.area.collidepoint(self._pixel[0] / self.ui.scale, self._pixel[1] / self.ui.scale)

    def handles(self) -> list[Handle]:
        view, things = self.view, self.draft.cursor
        if not things or self.carry:
            return []
        middle = vector(np.mean(bounds(view.layout.cubes_of(things)), axis=0))
        sight, point = view.camera.lens.forward, view.point_size(middle, self.ui)
        return list(handles_for(view.layout, things, self.draft.level, sight, point))

    def handle(self, event: pygame.Event) -> bool:
        """True if the event was spent on the scene."""
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._pixel = event.pos
            self.ui.point_at(event.pos)
        if self.carry and self.carry.part:
            return self._handle_placing(event, self.carry)
        if self._dragger.handle(event, self.ui, self.view.camera):
            return True
        if event.type == pygame.MOUSEMOTION:
            free = not (self.ui.has_pointer or any(event.buttons))
            self.handle_near = self._handle_at(event.pos) if free else None
            self.hovered = self._thing_at(event.pos) if free and not self.handle_near else None
        return False

    def offer(self, part: Table, on_pointer: bool) -> None:
        """Adds things on clear floor; or puts them on the pointer, until it drops them. Raises InputError."""
        self.cancel()
        table, things = arranging.added(self.draft.table, part)
        if not things:
            self.draft.edit(table)
            return
        level = self.draft.tried(table)
        layout = Layout(table, level)
        landing = Landing(layout, things, level, new=True)
        others = layout.among({kind for kind, _ in layout.things}, but=things)
        shift = landing.somewhere_free(level, self.grid.length, others)
        carry = Carry(level, layout, things, self._mover(layout, things, level, landing), part=part)
        carry.edit = lambda some: arranging.moved(table, some, level, shift)
        self._begin(carry)
        if not on_pointer:
            self._drop()
        elif self.over_scene:
            self._pull(self.view.ray(self._pixel))

    def cancel(self) -> None:
        self.view.scene.carry(None)
        self.carry = self.band = self.hovered = self.handle_near = None
        self.catch_up()

    def catch_up(self) -> None:
        """Shows the draft as it now is."""
        if not self.carry and self.view.layout.table is not self.draft.table:
            self.view.show(self.draft.level, Layout(self.draft.table, self.draft.level))
            self.hovered = self.handle_near = None

    def _handle_placing(self, event: pygame.Event, carry: Carry) -> bool:
        """It drops as the button comes up over the scene, so both a drag from the palette and two clicks work."""
        left = getattr(event, "button", None) == pygame.BUTTON_LEFT
        if event.type == pygame.MOUSEMOTION and self.over_scene:
            self._pull(self.view.ray(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and left and self.over_scene:
            self._pull(self.view.ray(event.pos))
            self._drop()
            if carry.part and pygame.key.get_mods() & pygame.KMOD_SHIFT:
                self.offer(carry.part, on_pointer=True)
        elif event.type == pygame.MOUSEBUTTONDOWN and left and not self.over_scene:
            self.cancel()
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_DELETE, pygame.K_RETURN):
            (self._drop if event.key == pygame.K_RETURN else self.cancel)()
            return True
        return False

    def _handle_at(self, pixel: Pixel) -> Handle | None:
        handles = self.handles()
        index = nearest([scale(handle.at, 1 / MM) for handle in handles], pixel, _NEAR, self.view.camera, self.ui)
        return None if index is None else handles[index]

    def _thing_at(self, pixel: Pixel) -> Thing | None:
        hit = self.view.layout.pick(*self.view.ray(pixel))
        return hit.thing if hit else None

    def _take(self, pixel: Pixel) -> Hold | None:
        draft, layout, thing = self.draft, self.view.layout, self._thing_at(pixel)
        adding = pygame.key.get_mods() & _ADDING
        if handle := self._handle_at(pixel):
            return self._hold(handle.at, Carry(draft.level, layout, draft.cursor, handle.pull), thing)
        if adding or not thing:
            return self._band_from(pixel, thing, draft.cursor if adding else ())
        others = (other for other in draft.cursor if other != thing) if thing in draft.cursor else ()
        draft.cursor = things = (thing, *others)
        landing = Landing(layout, things, draft.level)
        landing.look_past(self.view.ray(pixel)[0])
        pull = self._mover(layout, things, draft.level, landing)
        return self._hold(landing.foot, Carry(draft.level, layout, things, pull), thing)

    def _hold(self, point: Vector, carry: Carry, under: Thing | None) -> Hold:
        def move(ray: Ray) -> None:
            if not self.carry:
                self._begin(carry)
            self._pull(in_millimetres(ray))

        def click() -> None:
            self.draft.cursor = (under,) if under else self.draft.cursor

        return Hold(scale(point, 1 / MM), move, self._drop, click, self.cancel)

    def _mover(
        self, layout: Layout, things: Selection, level: Level, landing: Landing
    ) -> Callable[[Ray, Grid], Outcome | None]:
        def pull(ray: Ray, grid: Grid) -> Outcome | None:
            across, shift = self.view.across, None
            if self.view.is_edge_on:
                if point := on_plane(ray, landing.foot, (float(across), float(1 - across), 0.0)):
                    shift = landing.on_grid(point, grid.length, (across, 2))
            elif landing.follows_surfaces:
                shift = landing.under(*ray, grid.length)
            elif point := on_plane(ray, landing.foot, UP):
                shift = landing.on_grid(point, grid.length)
            if shift is None or max(map(abs, shift)) > _FARTHEST * MM * level.stage.rigs[0].arm.reach:
                return None
            at = arranging.moved(layout.table, things[:1], level, shift)[things[0][0]][things[0][1]]["at"]
            return lambda some: arranging.moved(layout.table, some, level, shift), ",  ".join(f"{v:z.0f}" for v in at)

        return pull

    def _band_from(self, pixel: Pixel, thing: Thing | None, kept: Selection) -> Hold:
        ui, draft, layout = self.ui, self.draft, self.view.layout
        places = self.view.project(layout.cubes[:, :3, 3], ui)

        def stretch_to(_: Ray) -> None:
            low, high = np.sort(np.array((pixel, self._pixel)) / ui.scale, axis=0)
            self.band = Area(*low, *(high - low))
            inside = ((low < places[:, :2]) & (places[:, :2] < high)).all(axis=1) & (places[:, 2] > 0)
            found = (layout.things[row] for row in np.flatnonzero(inside))
            draft.cursor = tuple(dict.fromkeys((*kept, *(one for one in found if one[0] != "arm"))))

        def click() -> None:
            draft.cursor = (*kept, thing) if thing and thing not in kept else tuple(one for one in kept if one != thing)

        return Hold(None, stretch_to, self.cancel, click, self.cancel)

    def _begin(self, carry: Carry) -> None:
        self.carry, self.hovered, self.handle_near = carry, None, None
        self.view.show(carry.level, carry.layout)
        self.view.scene.carry(set(carry.things))
        self._show_motion(carry)

    def _pull(self, ray: Ray) -> None:
        if self.carry and (outcome := self.carry.pull(ray, self.grid)):
            self.carry.rested *= outcome[1] == self.carry.readout
            self.carry.edit, self.carry.readout = outcome
            self._show_motion(self.carry)

    def _show_motion(self, carry: Carry) -> None:
        self.view.scene.motion = stretch(1 / MM) @ carry.motion @ stretch(MM)

    def _drop(self) -> None:
        if self.carry:
            self.draft.edit(self.carry.table, self.carry.things)
            self.view.app.audio.play(Cue.ACCEPT)
        self.cancel()
