"""Arm files, and the models built from them. Importing this package loads neither numpy nor numba."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .model import Arm


def load_arm(model: str | Path) -> "Arm":
    """A shipped model by its id, or an arm file by its path."""
    from ..errors import InputError
    from .arm_file import read_arm
    from .model import Arm

    file = read_arm(model)
    try:
        return Arm(file)
    except InputError as error:
        raise InputError(f"{model}: {error}") from None
