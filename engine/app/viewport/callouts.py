"""The words that praise a feat, over the place where it was done."""

from ...play.feats import FeatEvent
from ...view.camera import Camera
from ...view.effects import FEAT_COLOURS
from ..widgets import Area, Ui, style

_SHOWN, _POP, _STAGGER = 1.5, 0.18, 0.16  # seconds: in all, to grow, and between two that come together
_SIZE, _HEIGHT, _LIFT, _RISE = 24, 40, 104, 14  # points
_SIZES = 4  # that it grows through; each is text to be shaped
_CLEAR = 16, 74  # points kept from the window's sides, and from its top and bottom
_MOST = 4


class Callouts:
    """Their clock is the frames', so that they outlast the cut to a win's slow motion."""

    def __init__(self) -> None:
        self._showing: list[tuple[float, int, FeatEvent]] = []  # the age, and the line of a stack

    def add(self, feats: list[FeatEvent]) -> None:
        self._showing = [*self._showing, *((-_STAGGER * line, line, feat) for line, feat in enumerate(feats))][-_MOST:]

    def clear(self) -> None:
        self._showing = []

    def update(self, seconds: float) -> None:
        self._showing = [(age + seconds, line, feat) for age, line, feat in self._showing if age + seconds < _SHOWN]

    def draw(self, ui: Ui, camera: Camera, moving: bool) -> None:
        """Without `moving`, each only appears and goes."""
        for age, line, feat in self._showing:
            x, y, depth = ui.project(camera, feat.at).tolist()
            grown = style.ease(min(age, _SHOWN - age) / _POP) if moving else 1.0
            share = round(grown * _SIZES) / _SIZES
            if depth > 0 and share:
                words, size = f"{feat.feat.value}!", _SIZE * share
                lift = _LIFT + _RISE * style.ease(age / _SHOWN) * moving
                place = Area(x, y - lift, 0, 0).centred(ui.width(words, _SIZE, True) + 30, _HEIGHT)
                place.clamp_ip(ui.area.inset(*_CLEAR))
                place.y += line * (_HEIGHT + 5) * (-1 if place.y > _CLEAR[1] + 2 * _HEIGHT else 1)
                card = place.centred(place.w * share, place.h * share)
                ui.box(card.inflate(6, 6), style.INK, card.h)
                ui.box(card, style.from_rgb(FEAT_COLOURS[feat.feat]), card.h)
                ui.text(card, words, size, style.INK, bold=True, align="centre")
