"""The player's settings. There is one live object, which everything reads as it needs to."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ..arms.outfits import Id, Outfit
from ..macros.library import slot_name
from ..paths import home
from ..saves.shared_file import SharedFile
from ..saves.storage import Storage
from ..words import fold
from .input.bindings import Bindings
from .input.buttons import Buttons
from .input.meanings import MACROS

SMOOTHING = 0.01, 0.30
PRACTICE_SPEEDS = 0.25, 0.9

Ghost = Literal["best", "proof", "none"]
GHOSTS: dict[Ghost, str] = {"best": "Your best", "proof": "The proof", "none": "None"}
Volume = Annotated[float, Meta(ge=0, le=1)]
Sitter = Literal["keyboard", "pad", "easy", "medium", "hard"]  # who takes a seat: a person, or a bot of that strength
Pixels = Annotated[int, Meta(ge=1, le=32768)]


class Settings(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1] = 1
    effects_volume: Volume = 0.9
    music_volume: Volume = 0.6
    reduced_motion: bool = False
    larger_text: bool = False
    practice: bool = False
    practice_speed: Annotated[float, Meta(ge=PRACTICE_SPEEDS[0], le=PRACTICE_SPEEDS[1])] = 0.5
    steady_aim: bool = True  # in practice
    camera: str = ""  # the name of a camera mode; empty for the level's own view
    camera_smoothing: Annotated[float, Meta(ge=SMOOTHING[0], le=SMOOTHING[1])] = 0.06  # of the way, each 1/30 s
    ghost: Ghost = "best"
    paint: Id = ""
    hat: Id = ""
    full_screen: bool = False
    window_size: tuple[Pixels, Pixels] = (1280, 720)
    # Each is a shipped macro's id, a path from the player's folder, a full path, or empty.
    macro_slots: Annotated[list[str], Meta(min_length=len(MACROS), max_length=len(MACROS))] = msgspec.field(
        default_factory=lambda: [""] * len(MACROS)
    )
    keys: dict[str, str] = {}  # read and changed through Bindings
    keys_1: dict[str, str] = {}  # likewise, for each of two players at one keyboard
    keys_2: dict[str, str] = {}
    buttons: dict[str, str] = {}  # read and changed through Buttons
    seat_1: Sitter = "keyboard"
    seat_2: Sitter = "keyboard"

    def __post_init__(self) -> None:
        self.keys, self.keys_1, self.keys_2, self.buttons = (
            {fold(name): key for name, key in table.items()} for table in (self.keys, *self.shared_keys, self.buttons)
        )
        for view in (Bindings(self.keys), Bindings(self.keys_1, 0), Bindings(self.keys_2, 1), Buttons(self.buttons)):
            view.check()
        self.macro_slots = list(map(slot_name, self.macro_slots))

    @property
    def shared_keys(self) -> tuple[dict[str, str], dict[str, str]]:
        return self.keys_1, self.keys_2

    @property
    def sitters(self) -> tuple[Sitter, Sitter]:
        return self.seat_1, self.seat_2

    @property
    def outfit(self) -> Outfit:
        return Outfit(self.paint, self.hat)

    @property
    def time_scale(self) -> float:
        """Seconds of play for each real second."""
        return self.practice_speed if self.practice else 1.0


def settings_file(storage: Storage) -> SharedFile[Settings]:
    return SharedFile(storage, home() / "settings.toml", Settings, "your settings")
