"""An arm's motion as rows of a CSV file, in millimetres and degrees, at a chosen rate."""

import csv
import io
from itertools import chain
from math import ceil
from pathlib import Path

import numpy as np

from .. import files
from ..errors import InputError
from ..maths.pose import AT_REST, Pose, compose, pose_of
from ..maths.rotation import to_quaternion
from ..maths.vector import Array
from . import inputs
from .model import Arm
from .plans import Plan

RATES = 0.01, 10_000.0  # rows a second

_MOST_ROWS = 5_000_000
_ON_TIME = 1e-9  # rows


def row_times(start: float, end: float, rate: float) -> Array:
    """Evenly spaced seconds, from `start` to the first that is at or after `end`. Raises InputError."""
    rate = inputs.number(rate, "rate", *RATES)
    count = ceil((end - start) * rate - _ON_TIME) + 1
    if count > _MOST_ROWS:
        raise InputError(f"rate: {rate:g} a second makes {count:,} rows, and the limit is {_MOST_ROWS:,}")
    return start + np.arange(count) / rate


class PoseColumns:
    """One arm's columns, in two parts: its joints and its tip's place; then the tip's orientation and its motors."""

    def __init__(self, arm: Arm, base: Pose = AT_REST) -> None:
        self._arm, self._base, self._turn = arm, base, np.array([1.0, 0.0, 0.0, 0.0])
        joints = [f"{name}_{'deg' if sign == '°' else 'mm'}" for name, sign in zip(arm.names, arm.symbols, strict=True)]
        motors = [f"{name}_deg" for name in arm.transmission.names[len(arm.file.joint) :]] if arm.file.segment else []
        self.headings = [*joints, *(f"tip_{axis}_mm" for axis in "xyz")], [*(f"tip_q{k}" for k in "wxyz"), *motors]

    def row(self, q: Array) -> tuple[list[float], list[float]]:
        """Of the two quaternions for a rotation, this takes the one nearer the last row's, so that plots are smooth."""
        arm = self._arm
        axes, tip = compose(self._base, pose_of(arm.fk(q)))
        turn = np.array(to_quaternion(axes))
        self._turn = turn * np.copysign(1.0, turn @ self._turn)
        motors = np.degrees(arm.motor_angles(q)[len(arm.file.joint) :]) if arm.file.segment else np.empty(0)
        return cells(q / arm.units, 3) + cells(np.multiply(tip, 1000), 2), cells(self._turn, 6) + cells(motors, 3)


def cells(values: Array, decimals: int) -> list[float]:
    return (np.round(values, decimals) + 0.0).ravel().tolist()  # adding zero drops the sign of -0.0


def plan_table(arm: Arm, plan: Plan, rate: float = 100.0, base: Pose = AT_REST) -> str:
    times, text = row_times(0.0, plan.duration, rate), io.StringIO()
    table, columns = csv.writer(text), PoseColumns(arm, base)
    table.writerow(["time_s", *chain(*columns.headings)])
    for time, q in zip(cells(times, 6), plan.at(times), strict=True):
        table.writerow([time, *chain(*columns.row(q))])
    return text.getvalue()


def export_plan(arm: Arm, plan: Plan, path: str | Path, rate: float = 100.0) -> None:
    """Writes `rate` rows for each second of the plan, with the tip in the base frame. Raises InputError."""
    content = plan_table(arm, plan, rate).encode()
    files.save(Path(path), content)
