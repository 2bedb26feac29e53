"""The card that explains what is new to this player in a level. It needs no key, and keeps clear of the arms."""

from itertools import product

import numpy as np

from ...control.actions import Action
from ...maths.pose import apply
from ...saves.explained import explained_file
from ...view.auto_camera import joint_points
from ...view.flat import resampled
from ...words import fold
from ..live.live_run import LiveRun
from ..widgets import Area, Ui, style
from .tips import EXPERT_TIPS, Tip, tips_for

_MOST = 3  # tips at once; the rest follow
_MOST_BLOCKS = 100  # that the card looks out for, in every frame before the start
_READING = 25.0  # letters a second
_LINGER = 4.0  # seconds of play that a card stays for, however long it was up before the clock started
_WIDTH, _PADDING, _BADGE, _TEXT = 300, 12, 22, 15  # points
_NEAR = 20  # points: a thing whose middle is this near the card is partly under it
_GIRTH = 1.2  # blocks: how far an arm's body may stand out from the line through its joints


class TipCard:
    def __init__(self, live: LiveRun, won_before: bool) -> None:
        self._live, self._file = live, explained_file(live.app.storage)
        seen = {fold(title) for title, told in self._file.value.tips.items() if told}
        self._waiting = [tip for tip in tips_for(live.level) if fold(tip.title) not in seen]
        if won_before and not self._waiting:
            self._waiting = [tip for tip in EXPERT_TIPS if fold(tip.title) not in seen][:1]
        self._shown = self._played = 0.0  # seconds that the first few have been up: in all, and with the clock running
        self._remembered = False
        self._count = _MOST  # at once: fewer where that many have found no room
        self._order = [0, 1]  # of the places: right, left and middle, the best first

    def update(self, seconds: float) -> None:
        if not (tips := self._waiting[: self._count]):
            return
        self._shown += seconds
        self._played += seconds * self._live.started
        if not self._remembered and self._shown > sum(len(tip.words) for tip in tips) / _READING:
            self._remembered = True
            self._file.value.tips |= {fold(tip.title): True for tip in tips}
            self._file.save()
        if self._remembered and self._played > _LINGER:
            del self._waiting[: self._count]
            self._shown, self._played, self._remembered = 0.0, 0.0, False

    def draw(self, ui: Ui, room: Area) -> None:
        """At the bottom of `room`, where it hides least. It moves when an arm comes near, or hides if it must."""
        if not (tips := self._waiting[: self._count]):
            return
        keys = {name.lower(): self._keys_for(action) for name, action in Action.__members__.items()}
        texts = [tip.words.format_map(keys) for tip in tips]
        heights = [_BADGE + ui.height(text, _WIDTH - 2 * _PADDING, _TEXT) for text in texts]
        strip = room.copy().cut_bottom(sum(heights) + style.GAP * (len(tips) - 1) + 2 * _PADDING)
        middle, arms = strip.centred(_WIDTH, strip.h), arms_on_screen(ui, self._live)
        places = strip.cut_right(_WIDTH), strip.cut_left(_WIDTH), middle
        if not self._live.started:
            things = _things_on_screen(ui, self._live)
            hidden = [sum(map(place.inset(-_NEAR).collidepoint, things)) for place in places]
            self._order = sorted((0, 1) if hidden[2] else (0, 1, 2), key=hidden.__getitem__)  # play is in the middle
        free = [index for index in self._order if places[index].collidelist(arms) < 0]
        if not free:
            self._shown = self._played = 0.0
            if len(tips) > 1 and not self._remembered:
                self._count = len(tips) - 1
                self.draw(ui, room)
            return
        self._order.sort(key=lambda index: index != free[0])
        if (card := places[free[0]]) is middle:  # so that other words go above it
            room.cut_bottom(card.h)
        if not self._live.started:
            self._point_out(ui, tips, arms)
        ui.box(card, style.GLASS, 14)
        ui.box(card, style.ACCENT, 14, line=2)
        inside = card.inset(_PADDING)
        for number, (tip, text, height) in enumerate(zip(tips, texts, heights, strict=True), 1):
            row = inside.cut_top(height)
            heading = row.cut_top(_BADGE, 0)
            _badge(ui, heading.cut_left(_BADGE), number)
            ui.text(heading.cut_right(40), "NEW", 12, style.ACCENT, bold=True, align="right")
            ui.text(heading, tip.title, bold=True)
            ui.paragraph(row.move(0, 2), text, _TEXT)

    def _keys_for(self, action: Action) -> str:
        """Each player's, where two have keys of their own."""
        labels = (label for seat in self._live.people for label in seat.driver.labels(action))
        return " or ".join(dict.fromkeys(labels))

    def _point_out(self, ui: Ui, tips: list[Tip], arms: list[Area]) -> None:
        """Each tip's number, on a pin over its thing, unless an arm is there."""
        for number, tip in enumerate(tips, 1):
            if tip.at and (seen := ui.project(self._live.viewport.orbit.camera, tip.at))[2] > 0:
                x, y = seen[0], seen[1] - 2 * _BADGE
                if (head := Area(x, y, 0, 0).centred(_BADGE, _BADGE)).collidelist(arms) < 0:
                    ui.box(Area(x - 1, y, 2, 2 * _BADGE), style.INK, 0)
                    _badge(ui, head, number)


def arms_on_screen(ui: Ui, live: LiveRun) -> list[Area]:
    """Squares that cover them."""
    camera = live.viewport.orbit.camera
    focal, squares = camera.lens.focal_length(ui.surface.size) / ui.scale, []
    for rig, state in zip(live.level.stage.rigs, live.run.snapshot.arms, strict=True):
        for x, y, depth in ui.project(camera, resampled(joint_points(rig, state.q), rig.block_size)).tolist():
            if depth > 0:
                side = 2 * _GIRTH * rig.block_size * focal / depth
                squares.append(Area(x - side / 2, y - side / 2, side, side))
    return squares


def _things_on_screen(ui: Ui, live: LiveRun) -> list[list[float]]:
    """The middle and corners of each zone; and as many times, since it is hidden all at once, each block's centre."""
    signs = (0, 0), *product((-1, 1), repeat=2)
    zones = [apply(z.pose, (x * z.half[0], y * z.half[1], 0.0)) for z in live.level.zones for x, y in signs]
    points = np.reshape([*zones, *np.repeat(live.run.snapshot.positions[:_MOST_BLOCKS], len(signs), 0)], (-1, 3))
    seen: list[list[float]] = ui.project(live.viewport.orbit.camera, points)[:, :2].tolist()
    return seen


def _badge(ui: Ui, area: Area, number: int) -> None:
    ui.box(area.inset(-1.5), style.INK, _BADGE)
    ui.box(area, style.ACCENT, _BADGE)
    ui.text(area, str(number), 14, style.INK, bold=True, align="centre")
