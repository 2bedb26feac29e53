"""Reading a URDF's joints and colours. Its meshes, inertias and transmissions are passed over, faults and all."""

from collections.abc import Mapping
from math import inf
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ... import files
from ...errors import InputError
from ...maths.vector import length, unit
from ...words import fold, unknown
from ..geometry import from_roll_pitch_yaw
from .robot import LARGEST, Kind, Robot, TreeJoint

_MOST_BYTES = 20_000_000
_MOST_JOINTS = 2000
_KINDS: dict[str, Kind] = {"revolute": "hinge", "continuous": "hinge", "prismatic": "slide"}
_KINDS |= dict.fromkeys(("fixed", "floating", "planar"), "fixed")  # a mobile base is held still
_IS_XACRO = (
    "is a xacro, which can run code. If you trust it, give it a name that ends in .xacro, and run import-arm on it"
)


def read_urdf(path: Path) -> Robot:
    if path.suffix.lower() == ".xacro":
        raise InputError(f"{path}: a xacro can run code, so only the import-arm command expands one")
    return _parse(files.read_bytes(path, _MOST_BYTES), path)


def expand_xacro(path: Path, arguments: Mapping[str, str]) -> Robot:
    """This runs whatever Python the file and its includes hold. Only a command that names the file may call it."""
    import xacro
    from xacrodoc import packages  # which lets xacro find packages without ROS

    files.read_bytes(path, _MOST_BYTES)  # so that a file which cannot be read is refused in the usual words
    packages.walk_up_from(path)
    try:
        document = xacro.process_file(str(path.resolve()), mappings=dict(arguments))
    except Exception as error:  # its expressions can raise anything
        cause = " ".join(str(error).split())
        advice = "; give it with --arg NAME=VALUE" if "Undefined substitution argument" in cause else ""
        raise InputError(f"{path}: cannot be expanded: {cause}{advice}") from None
    return _parse(document.toxml().encode(), path)


def _parse(content: bytes, path: Path) -> Robot:
    try:
        top = ElementTree.fromstring(content.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: {_IS_XACRO if b'<xacro:' in content else f'is not valid XML: {error}'}") from None
    for element in top.iter():
        space, _, element.tag = element.tag.rpartition("}")
        if "xacro" in space and element is not top:
            raise InputError(f"{path}: {_IS_XACRO}")
    if top.tag != "robot":
        raise InputError(f"{path}: is not a URDF: it begins with <{top.tag}>, not <robot>")
    elements, links = top.findall("joint"), {link.get("name", ""): link for link in top.findall("link")}
    if len(elements) > _MOST_JOINTS:
        raise InputError(f"{path}: has {len(elements):,} joints, and the limit is {_MOST_JOINTS:,}")
    joints = []
    for number, element in enumerate(elements, 1):
        name = element.get("name") or f"joint {number}"
        try:
            joints.append(_joint(element, name, links))
        except InputError as error:
            raise InputError(f"{path}: joint {name!r}: {error}") from None
    named = {material.get("name"): colour for material in top.iter("material") if (colour := _colour(material))}
    colours = {
        name: [
            colour
            for each in link.iterfind("visual/material")
            if (colour := _colour(each) or named.get(each.get("name")))
        ]
        for name, link in links.items()
    }
    loose = [element.get("name") for element in elements if element.get("type") in ("floating", "planar")]
    notes = [f"The joint {name!r} is free to float, and is held still." for name in loose]
    return Robot(path, top.get("name", "").strip() or path.stem, joints, colours, notes)


def _joint(element: Element, name: str, links: Mapping[str, Element]) -> TreeJoint:
    def text(tag: str, attribute: str) -> str:
        found = element.find(tag)
        return "" if found is None else found.get(attribute, "")

    def numbers(tag: str, attribute: str, *default: float) -> tuple[float, ...]:
        most = inf if tag == "limit" else LARGEST  # exporters write the largest float for no limit
        return _numbers(text(tag, attribute), f"{tag} {attribute}", default, most)

    written, parent, child = fold(element.get("type", "")), text("parent", "link"), text("child", "link")
    if written not in _KINDS:
        raise InputError(unknown("type", element.get("type", ""), _KINDS))
    for role, link in (("parent", parent), ("child", child)):
        if link not in links and link != "world":
            raise InputError(f"{role}: {unknown('link', link, links)}")
    (x, y, z), (roll, pitch, yaw) = numbers("origin", "xyz", 0, 0, 0), numbers("origin", "rpy", 0, 0, 0)
    joint = TreeJoint(name, _KINDS[written], parent, child, (from_roll_pitch_yaw(roll, pitch, yaw), (x, y, z)))
    if joint.kind == "fixed":
        return joint
    x, y, z = numbers("axis", "xyz", 1, 0, 0)
    if length((x, y, z)) < 1e-9:
        raise InputError("axis: is zero, so it has no direction")
    limits = None
    if written != "continuous" and (text("limit", "lower") or text("limit", "upper")):
        limits = numbers("limit", "lower", 0)[0], numbers("limit", "upper", 0)[0]
        if limits[0] > limits[1]:
            raise InputError(f"limit: lower ({limits[0]:g}) is above upper ({limits[1]:g})")
    speed = abs(numbers("limit", "velocity", 0)[0]) or None
    return joint._replace(axis=unit((x, y, z)), limits=limits, speed=speed, follows=text("mimic", "joint") or None)


def _numbers(text: str, what: str, default: tuple[float, ...], most: float = LARGEST) -> tuple[float, ...]:
    try:
        values = tuple(map(float, text.split() or default))
    except ValueError:
        values = ()
    if len(values) != len(default) or not all(abs(value) < most for value in values):
        wanted = "a number" if len(default) == 1 else f"{len(default)} numbers"
        hint = f"; this {_IS_XACRO}" if "${" in text else "; write decimals with a point" if "," in text else ""
        raise InputError(f"{what}: expected {wanted}, got {text!r:.80}{hint}")
    return values


def _colour(material: Element) -> str | None:
    """As "#rrggbb". None if it has none that can be read: a bad colour is no reason to refuse a robot."""
    for colour in material.iterfind("color"):
        try:
            parts = _numbers(" ".join(colour.get("rgba", "x").split()[:3]), "rgba", (0, 0, 0))
        except InputError:
            return None
        full = 255 if max(parts) <= 1 else 1
        return "#" + "".join(f"{round(min(max(part * full, 0), 255)):02x}" for part in parts)
    return None
