"""`check`. A file that cannot be read is bad input; one that reads but cannot work gets a negative answer."""

import os
import re
from argparse import Namespace
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from .. import files
from ..arms import load_arm
from ..arms.arm_file import arm_path, shipped_arms
from ..arms.library import listed
from ..arms.looks import look_problems
from ..arms.rig import place_arm
from ..authoring.checking import audit_in_full
from ..errors import InputError
from ..macros.macro_file import read_macro
from ..macros.step_kinds import Angles
from ..play.audit import MOST_SHOWN, Findings, audit
from ..play.catalogue import level_files, pack_in, user_folder
from ..play.fingerprint import level_key
from ..play.level import Level, load_level
from ..play.level_file import LevelFile
from ..play.pack_file import is_inside, is_pack_file, leads_outside, read_pack
from ..saves.replays.proofs import doubt_about
from ..saves.replays.replay import read_replay
from ..saves.replays.replay_file import is_replay, read_summary
from ..tables import read_table, read_toml
from ..words import fold
from .output import BAD_INPUT, DONE, NO, answer, complain

# The key or table that a line begins with. Parsing a large file twice would double the wait.
_KEY = re.compile(r"""^[ \t\["']*+([^\W\d]\w{0,30}+)[ \t"']*+[=\].]""", re.MULTILINE)


def _check_level(path: Path) -> Findings:
    level = load_level(path)
    findings = audit_in_full(level, lambda level, which: _check_with_proof(level, path.with_suffix(f"{which}.replay")))
    for model in level.file.game.arms if level.file.game else ():
        if Path(model).suffix and (error := listed(str(arm_path(model, path.parent))).error):
            findings.problems.append(f"game: arms: {error}")
    return findings


def _check_with_proof(level: Level, proof: Path) -> Findings:
    findings = audit(level)
    if files.exists(proof) and (doubt := _doubt_about(proof, level)):
        findings.warnings.append(f"its proof {proof.name} is stale: {doubt}; make it again with `prove --force`")
    return findings


def _doubt_about(proof: Path, level: Level) -> str:
    """From what the proof says of itself. Only `verify` plays it."""
    try:
        summary = read_summary(proof)
    except InputError as error:
        return str(error).removeprefix(f"{proof}: ")
    return doubt_about(summary, level.file, level_key(level.source))


def _check_pack_file(path: Path) -> Findings:
    ids = {fold(entry.id) for entry in pack_in(path.parent).levels}
    missing = (id for id in read_pack(path.parent).levels if fold(id) not in ids)
    return Findings([f"levels: there is no level {id!r:.80}" for id in islice(missing, MOST_SHOWN)], [])


def _check_arm(path: Path) -> Findings:
    file = load_arm(path.absolute() if not path.suffix else path).file
    place_arm(file)
    return Findings(look_problems(file), [])


def _check_macro(path: Path) -> Findings:
    """Which joints there are depends on the level, so a strange name is only a warning."""
    macro, known = read_macro(path), {"claw", "gripper"}
    for arm in map(load_arm, macro.arms or shipped_arms()):
        known |= {*map(fold, arm.names + arm.labels), f"j{len(arm.file.joint) + bool(arm.file.gripper.servo)}"}
    warnings = (
        f"step {number}: no shipped arm that it is for has the joint {name!r:.80}"
        for number, step in enumerate(macro.steps, 1)
        if isinstance(step, Angles)
        for name in (*step.joints, *step.by)
        if fold(name) not in known
    )
    return Findings([], list(islice(warnings, MOST_SHOWN)))


def _check_replay(path: Path) -> Findings:
    read_replay(path).level  # noqa: B018
    return Findings([], [])


class _Kind(NamedTuple):
    signs: set[str]  # keys that mark this kind of file
    check: Callable[[Path], Findings]


_KINDS = {
    "level": _Kind({"arm", "block", "solid", "zone", "goal", "medals", "brief", "world"}, _check_level),
    "macro": _Kind({"steps"}, _check_macro),
    "arm": _Kind({"joint", "segment", "gripper", "tip", "play", "mount", "stand"}, _check_arm),
    "pack": _Kind(set(), _check_pack_file),
}


class _Report(NamedTuple):
    file: str
    kind: str | None
    findings: Findings
    status: int


def check(arguments: Namespace) -> int:
    reports = [report for path in arguments.files for report in _reports(path)]
    data = [{"file": r.file, "kind": r.kind, "ok": r.status == DONE, **r.findings._asdict()} for r in reports]
    answer(arguments, data, (line for report in reports for line in _lines(report)))
    return max(report.status for report in reports)


def _reports(path: Path) -> list[_Report]:
    """Of a file; or of each file of a pack, which must lean on nothing beyond its folder."""
    if not os.path.isdir(path):  # noqa: PTH112 (it is false for a name that the system refuses)
        return [_report(path)]
    if not level_files(path):
        raise InputError(f"{path}: is a folder with no levels in it")
    own = is_inside(path, user_folder())  # the player's own levels share the arms of their folder
    found = [*files.toml_files(path), *sorted(files.listing(path, "*.macro"))]
    return [_report(file, user_folder() if own else path) for file in found]


def _refuse_if_beyond(path: Path, kind: str | None, pack: Path) -> None:
    if not is_inside(path, pack):
        raise InputError(f"{path}: is a link to a file outside the pack")
    for number, arm in enumerate(read_toml(path, LevelFile).arm if kind == "level" else (), 1):
        if leads_outside(arm.model, path.parent, pack):
            raise InputError(f"{path}: arm {number}: model: {arm.model!r:.200} is outside the pack")


def _report(path: Path, pack: Path | None = None) -> _Report:
    kind = None
    try:
        if pack:
            _refuse_if_beyond(path, _kind_of(path) if is_inside(path, pack) else None, pack)
        kind = _kind_of(path)
        findings = _check_replay(path) if kind == "replay" else _KINDS[kind].check(path)
    except InputError as error:
        return _Report(str(path), kind, Findings([str(error)], []), complain(error, BAD_INPUT))
    return _Report(str(path), kind, findings, NO if findings.problems else DONE)


def _kind_of(path: Path) -> str:
    """By content. A plural or a slip in a key still counts, so that the reader can then name it."""
    if path.suffix.lower() == ".replay" or is_replay(path):
        return "replay"
    if is_pack_file(path):
        return "pack"
    keys = [fold(key) for key in islice(dict.fromkeys(_KEY.findall(files.read_text(path))), 100)]
    if "steps" in keys and not {"puzzle", "par"} & set(keys):  # its `arms` would count towards a level
        return "macro"
    scores = {
        name: sum(bool(get_close_matches(key, kind.signs, 1, 0.75)) for key in keys) for name, kind in _KINDS.items()
    }
    if not any(scores.values()):
        read_table(path)  # a fault in its TOML is the better answer
        raise InputError(
            f"{path}: is not a level (which has [[arm]]), a macro (steps) or an arm ([[joint]] or [[segment]])"
        )
    return max(scores, key=lambda name: scores[name])


def _lines(report: _Report) -> Iterator[str]:
    if report.status != BAD_INPUT:  # that has gone to stderr
        yield from (f"{report.file}: {problem}" for problem in report.findings.problems)
    yield from (f"{report.file}: warning: {warning}" for warning in report.findings.warnings)
    if report.status == DONE:
        yield f"{report.file}: ok ({report.kind})"
