"""The points and the seconds that a game gives and takes, rising from the place where it happened."""

from collections.abc import Iterable
from typing import NamedTuple

from ...maths.vector import Vector
from ...sim.snapshot import Event, Happening
from ...view.camera import Camera
from ..widgets import Area, Ui, style

_SHOWN, _POP = 1.3, 0.12  # seconds: in all, and to grow or shrink
_RISE, _LINE = 46, 30  # points
_SIZES = 3  # that one grows through; each is text to be shaped
_CLEAR = 16, 90  # points kept from the window's sides, and from its top and bottom
_MOST = 12
# The words, their colour and size, and their line, counting down.
_LOOKS = {
    Happening.SCORE: ("+{:,.0f}", style.ACCENT, 36, 0),
    Happening.TIME_GAINED: ("+{:.1f} s", style.GOOD, 21, 1),
    Happening.TIME_LOST: ("–{:.1f} s", style.BAD, 21, 1),
    Happening.FUMBLE: ("Missed", style.BAD, 26, 0),
    Happening.BREAK: ("Broken", style.BAD, 26, -1),
    Happening.EXPIRE: ("Too late", style.BAD, 26, 0),
}


class _Popup(NamedTuple):
    age: float
    kind: Happening
    words: str
    at: Vector


class Popups:
    def __init__(self) -> None:
        self._showing: list[_Popup] = []

    def add(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.kind in _LOOKS:
                words = _LOOKS[event.kind][0].format(abs(event.speed)).replace(".0 ", " ")
                self._showing = [*self._showing, _Popup(0.0, event.kind, words, event.at)][-_MOST:]

    def clear(self) -> None:
        self._showing = []

    def update(self, seconds: float) -> None:
        self._showing = [each._replace(age=each.age + seconds) for each in self._showing if each.age + seconds < _SHOWN]

    def draw(self, ui: Ui, camera: Camera, moving: bool) -> None:
        """Without `moving`, each only appears and goes."""
        for age, kind, words, at in self._showing:
            _, colour, size, line = _LOOKS[kind]
            x, y, depth = ui.project(camera, at).tolist()
            grown = style.ease(min(age, _SHOWN - age) / _POP) if moving else 1.0
            if depth > 0 and (share := round(grown * _SIZES) / _SIZES):
                place = Area(x, y - _RISE * style.ease(age / _SHOWN) * moving, 0, 0)
                place = place.centred(ui.width(words, size, True) + 8, _LINE).clamp(ui.area.inset(*_CLEAR))
                ui.outlined(place.move(0, line * _LINE), words, size * share, colour)
