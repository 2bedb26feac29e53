"""A level on another seed, or with another arm. Each is a new LevelSource, so a replay holds it like any other."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from .. import files
from ..arms.arm_file import ArmFile, read_arm
from ..errors import InputError
from .level_file import LevelSource
from .level_tables import MOST_SEED


class Variant(NamedTuple):
    """Each None leaves the level as its file has it."""

    seed: int | None = None
    arm: str | None = None  # a shipped arm's id, or the path of an arm file

    def of(self, source: LevelSource) -> LevelSource:
        """Raises InputError."""
        if self.arm is not None:
            source = with_arm(source, read_arm(self.arm), files.stem(Path(self.arm)))
        return source if self.seed is None else with_seed(source, self.seed)


def with_seed(source: LevelSource, seed: int) -> LevelSource:
    if not 0 <= seed <= MOST_SEED:
        raise InputError(f"seed: {seed} is not from 0 to {MOST_SEED}")
    file = source.file
    if file.puzzle and seed != file.seed:  # another case may have more blocks or fewer, so its times are not these
        file = replace(file, medals=None, par=None)
    return source._replace(file=replace(file, seed=seed)).dealt()


def with_arm(source: LevelSource, arm: ArmFile, name: str) -> LevelSource:
    """The level with `arm` in the place of each of its own, and scaled to suit it. `name` is the arm's `model`."""
    if all(own == arm for own in source.arms):
        return source
    from .scaling import scaled_to  # it brings in numba, which listing levels does without

    return scaled_to(source, arm, name)
