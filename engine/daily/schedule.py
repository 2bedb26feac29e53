"""Which kind of level, which recipe and which arm a day has. This needs no kernels."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from ..maths.dice import Dice
from .recipes import KINDS, Kind, Recipe

Item = TypeVar("Item")

_ARMS_A_RECIPE = 3
_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
WEEKDAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"


class Plan(NamedTuple):
    recipe: Recipe
    model: str


def kind_of(day: date) -> Kind:
    return KINDS[day.weekday()]


def plan_for(day: date, fallback: int = 0) -> Plan:
    """A weekday goes through all its recipes before any comes again, and a recipe through all its arms.

    A `fallback` is for when no layout of the last plan could be won: the same recipe with two other arms, and then
    the weekday's other recipes, beginning with the one that is furthest from its own turn.
    """
    week, weekday = divmod(day.toordinal() - 1, len(KINDS))
    recipes, (other_recipe, other_arm) = KINDS[weekday].recipes, divmod(fallback, _ARMS_A_RECIPE)
    recipe = _dealt(recipes, week + (other_recipe and other_recipe + len(recipes) // 2 - 1), weekday)
    stream = len(KINDS) * (1 + recipes.index(recipe)) + weekday
    return Plan(recipe, _dealt(recipe.models, week // len(recipes) + other_arm, stream))


def month_name(day: date) -> str:
    """In English, whatever the computer's language, since it is written in the level."""
    return f"{_MONTHS[day.month - 1]} {day.year}"


def day_name(day: date) -> str:
    return f"{day.day} {month_name(day)}"


def _dealt(items: Sequence[Item], turn: int, stream: int) -> Item:
    """From a pack that is shuffled for each round, and never gives the same twice running if it has three or more."""

    def shuffled(round_: int) -> list[Item]:
        return Dice(round_ << 16 | stream).shuffled(items)

    round_, place = divmod(turn, len(items))
    pack = shuffled(round_)
    if len(items) > 2 and pack[0] == shuffled(round_ - 1)[-1]:
        pack[:2] = pack[1], pack[0]
    return pack[place]
