"""Small pictures of levels, drawn one at a time in the background so that the menu never waits."""

from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor

import pygame

from ...errors import InputError
from ...play.catalogue import Entry
from ...play.level import build_level
from ...view.camera import framing
from ...view.extent import at_start
from ...view.scene import Scene
from ..shell.screen import Screen
from ..widgets import Area, Ui, sprites, style
from .viewport import blank_picture, pixels_of

_KEPT = 48
_RADIUS = 8  # points

Wanted = tuple[Hashable, tuple[int, int], int]  # what a level looks like; a size and the corners' radius, in pixels


class Thumbnails:
    def __init__(self) -> None:
        self._pictures: dict[Wanted, pygame.Surface | None] = {}  # the most recently used last
        self._worker = ThreadPoolExecutor(1, "thumbnails")
        self._job: tuple[Wanted, Future[pygame.Surface | None]] | None = None

    def get(self, entry: Entry, size: tuple[int, int], radius: int) -> pygame.Surface | None:
        """None until it is ready. Nothing is queued, so what has scrolled past is never drawn."""
        wanted = (entry.key, entry.source.file.palette, entry.source.file.camera), size, radius
        if wanted in self._pictures:
            self._pictures[wanted] = self._pictures.pop(wanted)
        elif self._job is None:
            self._job = wanted, self._worker.submit(_draw, entry, size)
        return self._pictures.get(wanted)

    def collect(self) -> bool:
        """Whether another has become ready."""
        if not (self._job and self._job[1].done()):
            return False
        (wanted, job), self._job = self._job, None
        picture = job.result()
        self._pictures[wanted] = picture and sprites.rounded(picture, *wanted[1:])
        if len(self._pictures) > _KEPT:
            del self._pictures[next(iter(self._pictures))]
        return True


def _draw(entry: Entry, size: tuple[int, int]) -> pygame.Surface | None:
    try:
        level = build_level(entry.source)
    except InputError:
        return None
    picture = blank_picture(size)
    Scene(level).draw(pixels_of(picture), at_start(level), framing(level, size[0] / size[1]).zoomed(1.18))
    return picture


THUMBNAILS = Thumbnails()


class GalleryScreen(Screen):
    """A screen of thumbnails, which is drawn again as each becomes ready."""

    def update(self, seconds: float) -> None:
        if THUMBNAILS.collect():
            self.app.redraw()


def draw_thumbnail(ui: Ui, area: Area, entry: Entry | None) -> bool:
    """False if it has drawn a blank: there is no sound level, or its picture is not ready."""
    picture = entry and not entry.error and THUMBNAILS.get(entry, ui.pixels(area).size, round(_RADIUS * ui.scale))
    if picture:
        ui.sprite(area, picture)
    else:
        ui.box(area, style.PANEL, _RADIUS)
    return bool(picture)


def draw_locked(ui: Ui, area: Area) -> None:
    """Over a thumbnail."""
    ui.box(area, (*style.INK, 165), _RADIUS)
    ui.icon(area, "lock", style.TEXT, 30)
