"""`prove`: the modelled player plays levels, and their medals and proofs are made again from its runs."""

import os
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import msgspec

from .. import files, paths
from ..bots.key_route import read_routes, routes_text
from ..bots.proving import Proven, proving
from ..bots.trials import Trial, Trials, typical, won
from ..bots.warm_up import warm_up
from ..errors import InputError, Refusal
from ..macros.macro_file import read_macro
from ..planning.scripts import finish
from ..play.catalogue import EASY_RUN, Entry, find_level, shipped_levels, with_challenges
from ..play.level import build_level
from ..saves.replays.recorder import recorded
from ..view.camera import direction
from .level_edits import write_beside
from .output import DONE, NO, answer
from .par import par_line, set_par

_MEDALS = "{platinum:8.2f} {gold:5g} {silver:6g} {bronze:6g}"
_COLUMNS = "{:<28}{:>12}{:>12}{:>15}{:>14}{:>9}   {}"

Row = dict[str, Any]


def prove(arguments: Namespace) -> int:
    named = list(dict.fromkeys(map(find_level, arguments.levels)))
    entries = list(dict.fromkeys(with_challenges(named or shipped_levels())))
    for entry in entries:
        _check(entry, replaces=not (arguments.dry_run or arguments.force))
    rows = []
    if not arguments.json:
        headings = "careful", "clean", "best, carried", "best, thrown", "missed", "platinum  gold silver bronze"
        print(_COLUMNS.format("level", *headings))
    work = partial(_prove_file, tries=arguments.tries, search=arguments.search, write=not arguments.dry_run)
    for row in _rows(work, entries):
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


def _rows(work: Callable[[list[Entry]], list[Row]], entries: list[Entry]) -> Iterator[Row]:
    """A level and its challenge share a file, so one process does both."""
    by_file: dict[Path, list[Entry]] = {}
    for entry in entries:
        by_file.setdefault(entry.path, []).append(entry.afresh())
    if (workers := min(len(by_file), os.cpu_count() or 1)) == 1:
        yield from chain.from_iterable(map(work, by_file.values()))
        return
    warm_up()  # once, rather than in every process
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    try:
        yield from chain.from_iterable(pool.map(work, by_file.values()))
    finally:
        pool.shutdown(cancel_futures=True)


def _prove_file(entries: list[Entry], tries: int, search: float | None, write: bool) -> list[Row]:
    """The challenge first, since the level's proof holds the whole file."""
    in_order = sorted(entries, key=lambda entry: not entry.is_challenge)
    return [_prove_level(entry.afresh(), tries, search, write) for entry in in_order][::-1]


def _prove_level(entry: Entry, tries: int, search: float | None, write: bool) -> Row:
    if entry.source.file.puzzle:  # no keys play it, so its programs are its proof
        return set_par(entry, write) | {way: _summary([]) for way in Trials._fields} | {"refusal": None}
    level = build_level(entry.source, str(entry.path))
    macro_path, routes_path = entry.beside(".macro"), entry.beside(".route")
    macro = read_macro(macro_path) if files.exists(macro_path) else None
    stored = read_routes(routes_path) if files.exists(routes_path) else None
    try:
        proven = finish(proving(level, direction(level)[0], macro, tries, stored, search))
    except Refusal as refusal:
        raise Refusal(f"{macro_path}: {refusal}") from None
    if write and proven.medals:
        _write(entry, proven)
    row: Row = {"id": entry.id, "medals": msgspec.to_builtins(proven.medals)}
    row |= {way: _summary(runs) for way, runs in zip(Trials._fields, proven.trials, strict=True)}
    lost = (runs for runs in proven.trials if not won(runs))
    return row | {"refusal": next((trial.refusal for runs in lost for trial in runs if trial.refusal), None)}


def _summary(runs: list[Trial]) -> Row:
    best = min((trial.seconds for trial in won(runs)), default=None)
    missed = [bool(throw.missed) for trial in runs for throw in trial.throws]
    row = {"runs": len(runs), "won": len(won(runs)), "median": typical(runs), "best": best}
    return row | {"throws": len(missed), "missed": sum(missed)}


def _write(entry: Entry, proven: Proven) -> None:
    """A replay holds its level, so the runs are played again with the new medals."""
    medals = {"medals": msgspec.to_builtins(proven.medals)}
    level = build_level(entry.source._replace(file=msgspec.structs.replace(entry.source.file, medals=proven.medals)))
    contents = {".route": routes_text(proven.routes).encode()} if proven.routes else {}
    for suffix, trial in ((".replay", proven.best), (EASY_RUN, proven.trials.easy)):
        if trial:
            contents[suffix] = recorded(level, trial.run.commands).replay().to_bytes()
    write_beside(entry, {"challenge": medals} if entry.is_challenge else medals, {EASY_RUN: None, **contents})


def _line(row: Row) -> str:
    if "par" in row:
        return par_line(row)

    def cell(way: str, time: str) -> str:
        runs = row[way]
        shown = f"{runs[time]:.1f}" if runs["won"] else "-"
        return f"{shown} {runs['won']:>2}/{runs['runs']:<2}" if runs["runs"] else ""

    cells = cell("careful", "median"), cell("clean", "median"), cell("carrying", "best"), cell("throwing", "best")
    medals = _MEDALS.format(**row["medals"]) if row["medals"] else "no run won"
    missed, throws = (sum(row[way][count] for way in Trials._fields) for count in ("missed", "throws"))
    line = _COLUMNS.format(row["id"], *cells, f"{missed}/{throws}" if throws else "", medals)
    return f"{line}\n    one run {row['refusal']}" if row["refusal"] else line
