"""`prove`: the modelled player plays levels, and their medals and proofs are made again from its runs."""

import os
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import msgspec

from .. import files, paths
from ..bots.trials import Trial, Trials, medals_from, trials_for, typical, won
from ..bots.warm_up import warm_up
from ..errors import InputError, Refusal
from ..files import writing
from ..macros.macro_file import read_macro
from ..play.catalogue import Entry, entry_at, find_level, shipped_levels
from ..play.level import build_level
from ..play.level_file import Medals
from ..saves.replays.recorder import recorded
from ..toml_text import edited
from ..view.camera import direction
from .output import DONE, NO, answer

_COLUMNS = "{:<20}{:>12}{:>12}{:>15}{:>14}{:>9}   {}"

Row = dict[str, Any]


def prove(arguments: Namespace) -> int:
    entries = list(dict.fromkeys(map(find_level, arguments.levels))) or shipped_levels()
    for entry in entries:
        _check(entry, replaces=not (arguments.dry_run or arguments.force))
    rows = []
    if not arguments.json:
        print(
            _COLUMNS.format(
                "level", "careful", "clean", "best, carried", "best, thrown", "missed", "gold silver bronze"
            )
        )
    for row in _rows([entry.path for entry in entries], arguments.tries, not arguments.dry_run):
        rows.append(row)
        if not arguments.json:
            print(_line(row), flush=True)
    answer(arguments, rows, [])
    return DONE if all(row["medals"] for row in rows) else NO


def _check(entry: Entry, replaces: bool) -> None:
    file = entry.source.file
    if not file.goal:
        raise InputError(f"{entry.path}: it has no goal, so there is nothing to prove")
    if replaces and (file.medals or entry.proof) and paths.LEVELS.resolve() not in entry.path.resolve().parents:
        raise InputError(f"{entry.path}: it has medals or a proof already; add --force to replace them, or --dry-run")


def _rows(levels: list[Path], tries: int, write: bool) -> Iterator[Row]:
    work, workers = partial(_prove_level, tries=tries, write=write), min(len(levels), os.cpu_count() or 1)
    if workers == 1:
        yield from map(work, levels)
        return
    warm_up()  # once, rather than in every process
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        yield from pool.map(work, levels)
    finally:
        pool.shutdown(cancel_futures=True)


def _prove_level(path: Path, tries: int, write: bool) -> Row:
    entry = entry_at(path)
    level, macro = build_level(entry.source, str(path)), path.with_suffix(".macro")
    try:
        trials = trials_for(level, direction(level)[0], tries, read_macro(macro) if files.exists(macro) else None)
    except Refusal as refusal:
        raise Refusal(f"{macro}: {refusal}") from None
    medals = medals_from(trials)
    if write and medals and trials.best:
        _write(entry, medals, trials.best)
    row: Row = {"id": entry.id, "medals": msgspec.to_builtins(medals)}
    row |= {way: _summary(runs) for way, runs in zip(Trials._fields, trials, strict=True)}
    return row | {"refusal": next((trial.refusal for runs in trials for trial in runs if trial.refusal), None)}


def _summary(runs: list[Trial]) -> Row:
    best = min((trial.seconds for trial in won(runs)), default=None)
    missed = [bool(throw.missed) for trial in runs for throw in trial.throws]
    row = {"runs": len(runs), "won": len(won(runs)), "median": typical(runs), "best": best}
    return row | {"throws": len(missed), "missed": sum(missed)}


def _write(entry: Entry, medals: Medals, best: Trial) -> None:
    """A replay holds its level, so the proof is played again with the new medals."""
    path, source = entry.path, entry.source._replace(file=msgspec.structs.replace(entry.source.file, medals=medals))
    proof = recorded(build_level(source), best.run.commands).replay().to_bytes()
    before = files.read_bytes(path, files.TOML_LIMIT)
    _refuse_if_edited(entry, before)
    after = edited(before, {"medals": msgspec.to_builtins(medals)}, inline=True)
    _refuse_if_edited(entry, before)  # the edit of a large file takes a while
    with writing(path):
        files.write_atomically(path.with_suffix(".replay"), proof)
        files.write_atomically(path, after)


def _refuse_if_edited(entry: Entry, content: bytes) -> None:
    now = entry_at(entry.path)
    if now.error or now.source != entry.source or files.read_bytes(entry.path, files.TOML_LIMIT) != content:
        raise Refusal(f"{entry.path}: it or its arm was edited while it was being proved, so nothing is written")


def _line(row: Row) -> str:
    def cell(way: str, time: str) -> str:
        runs = row[way]
        return (
            f"{f'{runs[time]:.1f}' if runs['won'] else '-'} {runs['won']:>2}/{runs['runs']:<2}" if runs["runs"] else ""
        )

    cells = cell("careful", "median"), cell("clean", "median"), cell("carrying", "best"), cell("throwing", "best")
    medals = "{gold:4g} {silver:6g} {bronze:6g}".format(**row["medals"]) if row["medals"] else "no run won"
    missed, throws = (sum(row[way][count] for way in Trials._fields) for count in ("missed", "throws"))
    return _COLUMNS.format(row["id"], *cells, f"{missed}/{throws}" if throws else "", medals) + (
        f"\n    one run {row['refusal']}" if row["refusal"] else ""
    )
