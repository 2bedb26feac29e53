"""A condition, as a macro's file has it: a question about the held block, a spot or a counter."""

from typing import Annotated

from msgspec import Meta, field
from msgspec.structs import force_setattr

from ..arms.arm_file import Name, Number, Triple
from ..play.traits import TRAITS
from ..sim.colours import COLOURS
from ..tables import Table
from ..words import fold, unknown

MOST_COUNT = 1000  # either way from zero, so that a loop which only counts comes to an end

Amount = Annotated[int, Meta(ge=-MOST_COUNT, le=MOST_COUNT)]
Spot = str | Triple  # a zone or a plate, or a point. With a bounded Name in this union, msgspec would crash

ABOUT_A_BLOCK = "nothing", "something", *COLOURS, *TRAITS
BLOCK_COMPARISONS = "larger", "smaller", "heavier", "lighter", "matching"
NUMBER_COMPARISONS = "more", "fewer", "equal"
WORDS = *ABOUT_A_BLOCK, *BLOCK_COMPARISONS, *NUMBER_COMPARISONS, "blocked"


class Condition(Table):
    """It is about the held block, unless it has `at` or `counter`."""

    at: Spot | None = None
    per: dict[str, Triple] = {}  # by a counter's name: the spot is this much further for each one that it stands at
    counter: Name | None = None
    is_: Amount | str | None = field(default=None, name="is")
    not_: Amount | str | None = field(default=None, name="not")
    than: Number | Name | None = None  # mm, a weight or an amount; or a zone, or for a counter another counter

    @property
    def word(self) -> int | str | None:
        return self.not_ if self.is_ is None else self.is_

    def __post_init__(self) -> None:
        for one, other in (("at", "counter"), ("is_", "not_")):
            if getattr(self, one) is not None and getattr(self, other) is not None:
                raise ValueError(f"give only one of `{one.rstrip('_')}` and `{other.rstrip('_')}`")
        if self.per and not self.at:
            raise ValueError("per: goes only with `at`")
        if (word := self.word) is None:
            raise ValueError('missing the field `is`, such as is = "red"; or give `not`')
        key = "not" if self.is_ is None else "is"
        if isinstance(word, str):
            choices = NUMBER_COMPARISONS if self.counter else WORDS
            if fold(word) not in choices:
                raise ValueError(f"{key}: {unknown('value', word, choices)}, or a number")
            force_setattr(self, f"{key}_", word := fold(word))
        if not (self.at or self.counter) and word not in (*ABOUT_A_BLOCK, *BLOCK_COMPARISONS):
            raise ValueError(f"{key}: {word!r} is not said of the held block; give `at` or `counter`")
        self._check_than(word)

    def _check_than(self, word: int | str) -> None:
        if self.than is not None and word not in (*BLOCK_COMPARISONS, *NUMBER_COMPARISONS):
            raise ValueError(f"than: goes only with {', '.join((*BLOCK_COMPARISONS, *NUMBER_COMPARISONS))}")
        if self.than is None and (word in NUMBER_COMPARISONS or (word in BLOCK_COMPARISONS and not self.at)):
            raise ValueError(f"missing the field `than`, which says what {word!r} compares it with")
        if word == "matching" and not isinstance(self.than, str | None):
            raise ValueError("than: a block matches the colour of another, so name a zone")
