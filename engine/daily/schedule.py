"""Which kind of level, which recipe and which arm a day has. This needs no kernels."""

from datetime import date
from typing import NamedTuple

from ..maths.dice import Dice
from .recipes import KINDS, Kind, Recipe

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
    """A weekday takes its recipes in turn, and a recipe its arms.

    A `fallback` is for when no layout of the last plan could be won: the same recipe with two other arms, and then
    the weekday's other recipes, beginning with the one that is furthest from its own turn.
    """
    week, weekday = divmod(day.toordinal() - 1, len(KINDS))
    recipes, (other_recipe, other_arm) = KINDS[weekday].recipes, divmod(fallback, _ARMS_A_RECIPE)
    index = (week + (other_recipe and other_recipe + len(recipes) // 2 - 1)) % len(recipes)
    models = Dice(len(KINDS) * index + weekday).shuffled(recipes[index].models)  # so that a week's arms differ
    return Plan(recipes[index], models[(week // len(recipes) + other_arm) % len(models)])


def month_name(day: date) -> str:
    """In English, whatever the computer's language, since it is written in the level."""
    return f"{_MONTHS[day.month - 1]} {day.year}"


def day_name(day: date) -> str:
    return f"{day.day} {month_name(day)}"
