"""The one palette, type scale and spacing of every screen. Sizes are in points."""

Colour = tuple[int, ...]  # red, green, blue and perhaps alpha, each 0..255

INK = (17, 21, 36)
PANEL = (38, 48, 82)
GLASS = (*INK, 218)  # a panel over the 3D picture
SHEET = (20, 25, 43)  # a menu over it
WALL = (30, 40, 72), (19, 24, 44)  # behind a page, from its top to its bottom
RAISED = (255, 255, 255, 24)
LIT = (255, 255, 255, 52)
TEXT = (245, 247, 253)
MUTED = (167, 177, 204)
FAINT = (112, 122, 152)
ACCENT = (255, 198, 66)
GOOD = (104, 222, 152)
BAD = (255, 122, 112)
COOL = (118, 192, 255)
MEDALS = {"platinum": (150, 240, 235), "gold": (255, 200, 56), "silver": (205, 215, 230), "bronze": (222, 142, 84)}

SMALL, BODY, LARGE, HEADING, HUGE = 14, 17, 21, 32, 52
LEADING = 1.42  # from one line to the next, in type sizes

GAP, MARGIN, ROW, RADIUS = 8, 28, 44, 10

_LEAST_POINTS = 1000, 720
_LARGER_TEXT = 1.2


def pixels_per_point(size: tuple[int, int], larger_text: bool) -> float:
    """Whatever the window, a screen has at least 830 by 600 points to lay itself out in."""
    return min(size[0] / _LEAST_POINTS[0], size[1] / _LEAST_POINTS[1]) * (_LARGER_TEXT if larger_text else 1.0)


def mix(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(first, second, strict=False))


def rgb(colour: Colour) -> tuple[float, float, float]:
    """As the 3D picture takes it, from 0 to 1."""
    return colour[0] / 255, colour[1] / 255, colour[2] / 255


def from_rgb(colour: tuple[float, ...]) -> Colour:
    return tuple(round(255 * part) for part in colour)


def ease(share: float) -> float:
    """From 0 to 1, quickly at first."""
    return 1.0 - (1.0 - min(max(share, 0.0), 1.0)) ** 3
