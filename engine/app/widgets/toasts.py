"""Short notices that show over any screen for a few seconds."""

from . import style
from .canvas import Canvas

_MOST = 2
_WIDEST = 620  # points


class Toasts:
    def __init__(self) -> None:
        self.showing: dict[str, tuple[float, bool]] = {}  # by text: the seconds left, and whether it is bad news

    def add(self, text: str, bad: bool) -> None:
        reading_time = min(1.5 + len(text) / (16 if bad else 30), 14.0)
        self.showing = dict([*self.showing.items(), (text, (reading_time, bad))][-_MOST:])

    def update(self, seconds: float) -> bool:
        """Whether any has gone."""
        before = len(self.showing)
        self.showing = {text: (left - seconds, bad) for text, (left, bad) in self.showing.items() if left > seconds}
        return len(self.showing) != before

    def draw(self, canvas: Canvas, margin: float) -> None:
        """Upwards from `margin` above the bottom."""
        room = canvas.area.inset(style.MARGIN, margin)
        for text, (_, bad) in reversed(self.showing.items()):
            width = min(canvas.width(text, 15) + 2, _WIDEST)
            height = min(canvas.height(text, width, 15), 130)
            card = room.cut_bottom(height + 22).centred(width + 56, height + 22)
            canvas.box(card, style.TEXT)
            inside = card.inset(14, 11)
            badge = inside.cut_left(20).centred(20, 20)
            canvas.box(badge, style.BAD if bad else style.GOOD, 10)
            canvas.icon(badge, "warning" if bad else "tick", style.INK, 12)
            canvas.paragraph(inside, text, 15, style.INK)
