"""An imported arm as TOML, laid out as the shipped files are."""

from typing import Any

import msgspec

from ...toml_text import as_lines, as_value
from ..arm_file import ArmFile
from .robot import Robot

_TABLES = "gripper", "play"
_COMMENTS = {
    "home": "Where IK starts from, and where play begins.",
    "joint": "Each axis and a point on it, with every joint at zero. `width`, `shift` and `colour` shape the links.",
    "gripper": "It extends beyond the tip, and ends at `frame`. Its kind may be jaws, claw or suction.",
}


def as_text(file: ArmFile, robot: Robot, tip: str) -> str:
    fields = _stated(file)
    comments = _COMMENTS | {"tip": f"The link {as_value(tip)}, in the frame of the link {as_value(robot.root)}."}
    lines = ["# In millimetres and degrees. The manual's page on arms explains each field."]
    for name, value in fields.items():
        lines += ["", f"# {comments[name]}"] if name in comments else [""] * (name in _TABLES)
        if name in _TABLES:
            lines += [f"[{name}]", *(f"{key} = {as_value(item)}" for key, item in value.items())]
        elif name == "joint":
            lines += as_lines(name, value)
        else:
            lines.append(f"{name} = {as_value(value)}")
    return "\n".join(lines).encode(errors="replace").decode() + "\n"


def _stated(value: Any) -> Any:
    """Tables as plain data, without the fields that are at their defaults."""
    if not isinstance(value, msgspec.Struct):
        return [_stated(item) for item in value] if isinstance(value, list) else value
    fields = ((field, getattr(value, field.name)) for field in msgspec.structs.fields(value))
    return {field.name: _stated(item) for field, item in fields if item not in (field.default, [], {})}
