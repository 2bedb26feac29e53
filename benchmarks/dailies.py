"""Whether a year's daily levels are won, and how long they take to make: `python -m benchmarks.dailies [FIRST] [DAYS]`.

Each level is read back from its file and solved afresh, so this does not rest on the generator's own word.
"""

import argparse
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from PIL import Image

from engine.bots import solve
from engine.daily.making import making
from engine.planning.scripts import finish
from engine.play.level import Level, load_level
from engine.view.extent import at_start
from engine.view.picture import picture

from .timing import duration, print_table

UNSEEN = date(2029, 1, 1)  # the recipes were tuned on days of 2026
WEEKS, TILE = 4, (500, 300)  # of the contact sheet


def contact_sheet(levels: list[Level]) -> Image.Image:
    """A column for each week."""
    sheet = Image.new("RGB", (WEEKS * TILE[0], 7 * TILE[1]))
    for index, level in enumerate(levels):
        sheet.paste(picture(level, at_start(level), TILE), (index // 7 * TILE[0], index % 7 * TILE[1]))
    return sheet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=date.fromisoformat, nargs="?", default=UNSEEN)
    parser.add_argument("days", type=int, nargs="?", default=365)
    parser.add_argument("--sheet", type=Path, help="save a picture of the first 28")
    arguments = parser.parse_args()
    finish(making(arguments.first - timedelta(1)))  # so that no kernel is compiled or loaded on the clock
    seconds, losses, levels, arms, at_once = [], [], [], Counter[str](), 0
    with TemporaryDirectory() as folder:
        for day in (arguments.first + timedelta(n) for n in range(arguments.days)):
            start = time.process_time()
            made = finish(making(day))
            seconds.append(time.process_time() - start)
            (path := Path(folder, "daily.toml")).write_text(made.text, encoding="utf-8")
            level = load_level(path)
            if refusal := solve(level)[1]:
                losses.append(f"- {day}: {refusal}")
            arms[level.file.arm[0].model] += 1
            at_once += made.layouts == 1
            levels += [level] * (len(levels) < 7 * WEEKS)
    times = median(seconds), quantiles(seconds, n=20)[-1], max(seconds)
    row = f"{len(seconds) - len(losses)} of {len(seconds)}", str(at_once), *map(duration, times)
    print_table("Daily levels", ["Won", "At the first layout", "Median CPU time", "19 in 20", "Longest"], [row])
    print("", ", ".join(f"{model} {count}" for model, count in arms.most_common()), *losses, sep="\n")
    if arguments.sheet:
        contact_sheet(levels).save(arguments.sheet)


if __name__ == "__main__":
    main()
