"""Choosing how many pixels the 3D picture has, so that a large window or a slow computer keeps its frame rate."""

from statistics import median

_SHARES = 1.0, 0.75, 0.5, 0.375, 0.25  # of the window's width and height
_FEWEST_ROWS = 400
_TOO_SLOW, _ROOM_TO_SPARE = 0.013, 0.009  # seconds for one picture
_SLOW_SCALING = 0.007  # seconds, past which a plainer and quicker scaling fills the window
_SAMPLES = 20


class Resolution:
    def __init__(self) -> None:
        self.fixed = False
        self.smooth = True
        self._step = 0
        self._window = 0, 0
        self._costs: list[tuple[float, float]] = []

    def size(self, window: tuple[int, int]) -> tuple[int, int]:
        if window != self._window:
            self._window, self._step, self._costs, self.smooth = window, 0, [], True
        share = _SHARES[self._step]
        return max(round(window[0] * share), 1), max(round(window[1] * share), 1)

    def record(self, drawing: float, scaling: float) -> None:
        """The seconds that a picture took. Medians decide, so that one hiccup changes nothing."""
        self._costs.append((drawing, scaling))
        if len(self._costs) < _SAMPLES:
            return
        drawing, scaling = map(median, zip(*self._costs, strict=True))
        step, self._costs = self._step, []
        if step and self.smooth and scaling > _SLOW_SCALING:
            self.smooth = False
        elif step and drawing * (_SHARES[step - 1] / _SHARES[step]) ** 2 + scaling * (step > 1) < _ROOM_TO_SPARE:
            self._step -= 1
        elif drawing + scaling > _TOO_SLOW and drawing > scaling and not self.fixed and step + 1 < len(_SHARES):
            self._step += self._window[1] * _SHARES[step + 1] >= _FEWEST_ROWS
