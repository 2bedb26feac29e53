"""`par`: a level's par is set from the best known programs, which are kept beside it. A puzzle's proof is made too."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from .. import bots, files
from ..bots.tuning import Climb, Known, first_guesses, known
from ..errors import InputError, Refusal
from ..macros.cases import Examination
from ..macros.macro_file import Macro, read_macro
from ..macros.text import as_text, listing_of
from ..play.catalogue import Entry, find_level, shipped_levels
from ..play.level import Level, build_level
from ..play.measures import MEASURES, Measure, Measures, measure_text, par_seconds, puzzle_fields
from ..play.medals import medals_by_par
from ..play.puzzle_file import Par
from ..saves.replays.recorder import replay_of
from ..saves.replays.replay import read_replay
from ..sim.clock import seconds
from .level_edits import write_beside
from .output import DONE, NO, answer, complain

_MOST_STARTS = 2  # of the quickest first guesses, that are climbed from

Row = dict[str, Any]


def par(arguments: Namespace) -> int:
    entries = list(dict.fromkeys(map(find_level, arguments.levels))) or shipped_levels()
    if arguments.adopt and len(entries) != 1:
        raise InputError("--adopt: name the one level that the program is for")
    for entry in entries:
        if entry.is_challenge or not entry.source.file.goal:
            raise InputError(f"{entry.id}: only a level with a goal has a par, and not its challenge")
    rows = []
    for entry in entries:
        rows.append(row := set_par(entry, not arguments.dry_run, arguments.adopt, arguments.search))
        if not arguments.json:
            print(par_line(row), flush=True)
    answer(arguments, rows, [])
    return DONE if all(row["par"] for row in rows) else NO


def set_par(entry: Entry, write: bool, offered: Sequence[Path] = (), tries: int | None = None) -> Row:
    """With `tries`, it searches for better programs too."""
    level = build_level(entry.source, str(entry.path))
    measures = MEASURES if level.file.puzzle else MEASURES[:1]
    stored = dict.fromkeys(filter(None, map(entry.program, measures)))
    programs = [found for path in (*stored, *offered) if (found := _tried(level, path, needed=path in offered))]
    if not level.file.puzzle and (tries is not None or not programs):
        programs += [Climb(level, start, "time").shape() for start in _starts(entry, level)[:_MOST_STARTS]]
    if not programs:
        return {"id": entry.id, "par": None, "medals": None, "programs": {}}
    best = _best(programs, measures)
    if tries:
        nudged = [Climb(level, start, name).nudge(tries, sum(start.measures)) for name, start in best.items()]
        best = _best(programs + nudged, measures)
    fields = _fields(best)
    if write:
        _write(entry, best, fields)
    scores = {name: one.measures._asdict() | {"time": seconds(one.measures.time)} for name, one in best.items()}
    stated = msgspec.to_builtins({"medals": medals_by_par(fields["par"].seconds)} | fields)
    return {"id": entry.id, **stated, "programs": scores}


def _fields(best: dict[Measure, Known]) -> dict[str, Any]:
    """Of the level's file."""
    if "steps" not in best:
        return {"par": Par(par_seconds(best["time"].measures.time))}
    return puzzle_fields(Measures(*(getattr(best[name].measures, name) for name in MEASURES)))


def par_line(row: Row) -> str:
    cells = (
        f"for {name}: {one['time']:.2f} s, {one['steps']} steps, {measure_text('travel', one['travel'])}"
        for name, one in row["programs"].items()
    )
    return f"{row['id']:<28}{';  '.join(cells) or 'no known program wins; give one to `par --adopt`'}"


def _best(programs: list[Known], measures: Sequence[Measure]) -> dict[Measure, Known]:
    return {name: min(programs, key=lambda program: program.measures.rank(name)) for name in measures}


def _tried(level: Level, path: Path, needed: bool) -> Known | None:
    macro = read_macro(path)
    try:
        found = known(level, macro)
    except InputError as error:
        found = str(error)
    if isinstance(found, Known):
        return found
    if needed:
        raise Refusal(f"{path}: it does not win: {found}")
    complain(f"{path}: it no longer wins: {found}", DONE)
    return None


def _starts(entry: Entry, level: Level) -> list[Known]:
    """Quickest first."""
    found = (known(level, macro) for macro in _guesses(entry, level))
    by_time = {one.measures.time: one for one in found if isinstance(one, Known)}
    return [by_time[time] for time in sorted(by_time)]


def _guesses(entry: Entry, level: Level) -> Iterator[Macro]:
    """From the modelled player's route and its proof; or with no route, from the autopilot's run too."""
    proof = read_replay(entry.proof) if entry.proof else None
    runs = [proof.commands] if proof and proof.summary.key == entry.key else []
    if files.exists(route := entry.beside(".macro")):
        yield Macro(format=1, name=entry.name, steps=read_macro(route).steps)
    elif (run := bots.solve(level)[0]).won_at is not None:
        runs.append(run.commands)
    for steps in first_guesses(level, runs):
        yield Macro(format=1, name=entry.name, steps=steps)


def _write(entry: Entry, best: dict[Measure, Known], fields: dict[str, Any]) -> None:
    """A measure has a file of its own only if the quickest program is not its best too."""
    contents: dict[str, bytes | None] = {}
    for name, program in best.items():
        macro = replace(program.macro, name=f"{entry.name:.150}, for {name}")
        own = name == "time" or program is not best["time"]
        contents[f".{name}.macro"] = as_text(listing_of(macro)).encode() if own else None
    if entry.source.file.puzzle:
        level = build_level(entry.source._replace(file=replace(entry.source.file, **fields)))
        quickest = Examination(level, best["time"].macro).advance()
        contents[".replay"] = replay_of(quickest.first.run, [quickest.macro]).to_bytes()
    write_beside(entry, msgspec.to_builtins(fields), contents)
