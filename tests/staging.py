"""Levels written in place as Python tables."""

import tomli_w
from keyboard import level_of


def level_from(**tables):
    """It has a LeArm, unless `arm` says otherwise."""
    return level_of(tomli_w.dumps(tables))
