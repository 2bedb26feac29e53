"""The palette: a picture of each thing that can be dropped into a level."""

from collections.abc import Callable
from itertools import groupby
from math import radians

import msgspec
import numpy as np
import pygame

from ...arms.arm_file import read_arm
from ...authoring.palette import Offer, offers
from ...authoring.table_paths import Table
from ...authoring.things import Layout
from ...maths.vector import ZERO
from ...play.level import build_level
from ...play.level_file import LevelFile, LevelSource
from ...raster.renderer import Renderer
from ...raster.setting import Setting
from ...view.camera import Camera
from ...view.extent import arm_points
from ...view.layout import instances_of
from ...view.placing import corners_of
from ...view.theme import BLOCK_COLOURS
from ..lab.widgets import LabUi
from ..viewport.viewport import blank_picture, pixels_of
from ..widgets import Area, sprites, style
from .form import swatches

TILE = 62  # points wide

_LIST, _HEIGHT, _HEADING, _GAP = "palette", 60, 20, 4
_FLOOR = style.rgb(style.mix(style.PANEL, style.MUTED, 0.28))
_PLAIN = Setting(mat_colour=_FLOOR, line_colour=_FLOOR, tile_colour=_FLOOR, other_tile_colour=_FLOOR)


class PalettePanel:
    def __init__(self, take: Callable[[Offer, bool], None]) -> None:
        """`take` is given an offer, and whether it was chosen by the mouse."""
        self._take, self.offers, self._renderer = take, offers(), Renderer()
        self.colour = next(iter(BLOCK_COLOURS))  # of new blocks
        self.help = ""
        self.waiting = False  # some pictures are still to be drawn
        self._pictures: dict[tuple[str, str, tuple[int, int]], pygame.Surface] = {}

    def draw(self, ui: LabUi, panel: Area) -> None:
        self.help, self.waiting = "", False
        self.colour = swatches(ui, panel.cut_top(28, 4), list(BLOCK_COLOURS), self.colour, ("colours", 0, 0)) or "red"
        groups = [(name, list(members)) for name, members in groupby(self.offers, lambda offer: offer.group)]
        across = {name: int(panel.w // TILE) - ("arm" in members[0].part) for name, members in groups}  # long names
        height = sum(_HEADING + -(-len(members) // across[name]) * (_HEIGHT + _GAP) for name, members in groups)
        with ui.scrolling(panel, _LIST, height) as sheet:
            for name, members in groups:
                ui.text(sheet.cut_top(_HEADING, 0), name, 13, style.MUTED, bold=True)
                for first in range(0, len(members), across[name]):
                    tiles = sheet.cut_top(_HEIGHT, _GAP).columns(across[name], _GAP)
                    for offer, tile in zip(members[first:], tiles, strict=False):
                        self._draw_tile(ui, tile, offer, panel)

    def _draw_tile(self, ui: LabUi, tile: Area, offer: Offer, panel: Area) -> None:
        touch, pending = ui.touch(tile, (_LIST, self.offers.index(offer), 0))[1], ui.focus.pending
        if touch.focused and ui.focus.stepped:
            ui.scrolls[_LIST] += max(tile.bottom - panel.bottom, 0) + min(tile.y - _HEADING - panel.y, 0)
        if tile.colliderect(panel):
            ui.box(tile, style.ACCENT if touch.focused else style.RAISED, 9)
            picture = tile.inset(2)
            caption = picture.cut_bottom(16, 0)
            if sprite := self._picture(ui, offer, ui.pixels(picture).size):
                ui.sprite(picture, sprite)
            ui.text(caption.inflate(3, 0), offer.name, 11, style.INK if touch.focused else style.TEXT, align="centre")
        if touch.focused:
            self.help = f"{offer.name}. {offer.about}"
        if (touch.held and pending.pressed) or (touch.chosen and not pending.released):
            self._take(offer, pending.pressed)

    def _picture(self, ui: LabUi, offer: Offer, size: tuple[int, int]) -> pygame.Surface | None:
        """One new one in a frame."""
        wanted = str(offer.part), self.colour if {"block", "dispenser"} & set(offer.part) else "", size
        if wanted not in self._pictures and ui.painted:
            if not self.waiting:
                self._pictures[wanted] = sprites.rounded(self._rendered(offer, size), size, round(7 * ui.scale))
            self.waiting = True
        return self._pictures.get(wanted)

    def _rendered(self, offer: Offer, size: tuple[int, int]) -> pygame.Surface:
        table: Table = {"format": 1, "name": offer.name, "arm": [{"model": "learm"}]} | offer.coloured(self.colour)
        level = build_level(LevelSource(msgspec.convert(table, LevelFile), (read_arm(table["arm"][0]["model"]),)))
        layout = Layout(table, level)
        shown = [thing for thing in layout.things if thing[0] in offer.part]
        points = arm_points(level.stage.rigs[0]) if "arm" in offer.part else corners_of(layout.cubes_of(shown)) / 1000
        camera = Camera(ZERO, radians(-58), radians(26), 1.0).fitted(points, size[0] / size[1]).zoomed(1.12)
        picture = blank_picture((2 * size[0], 2 * size[1]))
        setting = _PLAIN._replace(radius=2 * np.abs(points).max(), backdrop_top=_FLOOR, backdrop_bottom=_FLOOR)
        self._renderer.draw(pixels_of(picture), camera.lens, instances_of(level, lambda *t: t in shown), setting)
        return picture
