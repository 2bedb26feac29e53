"""Makes the example run beside each one-player game afresh: `python -m docs.arcade`. "Show me" plays it."""

from engine import files
from engine.bots.arcade import playing
from engine.bots.key_presser import EXPERT
from engine.planning.scripts import finish
from engine.play.catalogue import arcade_games
from engine.play.level import build_level
from engine.saves.replays.recorder import recorded
from engine.sim.clock import ticks
from engine.view.camera import direction

SHOWN = ticks(40)  # a whole run would be ten times as large


def main() -> None:
    for entry in (entry for entry in arcade_games() if entry.source.file.players == 1):
        level = build_level(entry.source)
        run = finish(playing(level, EXPERT, direction(level)[0]))
        files.write_atomically(entry.beside(".replay"), recorded(level, run.commands[:SHOWN]).replay().to_bytes())


if __name__ == "__main__":
    main()
