"""`daily`."""

from argparse import Namespace
from datetime import date

import msgspec

from .. import files
from ..daily.schedule import kind_of
from ..play.level_file import LevelFile
from ..saves.dailies import daily_path
from ..tables import convert, parse_table
from .output import answer, check_output


def daily(arguments: Namespace) -> None:
    check_output(arguments)
    day: date = arguments.day or date.today()
    if kept := files.exists(daily_path(day)):
        text = files.read_text(daily_path(day))
    else:
        from ..daily.making import making  # it brings in numba
        from ..planning.scripts import finish

        text = finish(making(day)).text
    file = convert(parse_table(text, str(daily_path(day))), LevelFile, str(daily_path(day)))
    files.save(arguments.output, text.encode())
    facts = {
        "date": day.isoformat(),
        "kind": kind_of(day).name.lower(),
        "name": file.name,
        "file": str(arguments.output),
        "medals": msgspec.to_builtins(file.medals),
        "kept": kept,
    }
    answer(arguments, facts, [f"{arguments.output}: {file.name}{', as you played it' * kept}"])
