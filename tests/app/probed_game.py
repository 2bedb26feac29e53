"""The game as its command line starts it, but answering Python expressions from stdin between frames.

While `hold_when` is an expression that is true, no game time passes, so a test's timing survives a loaded machine.
"""

import json
import queue
import sys
import threading
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from engine import cli
from engine.app.shell.loop import App

questions = queue.SimpleQueue()
names = {"hold_when": "False", "sys": sys, "turns": 0}
plain_frame = App.frame


def frame(app, seconds):
    names.update(app=app, screen=app.screen, name=type(app.screen).__name__, turns=names["turns"] + 1)
    while not questions.empty():
        try:
            answer = {"value": eval(questions.get(), names)}
        except Exception as error:
            answer = {"error": repr(error)}
        print(json.dumps(answer, default=lambda value: getattr(value, "tolist", value.__repr__)()), flush=True)
    held = names["hold_when"]
    plain_frame(app, seconds if held == "False" else 0.0 if eval(held, names) else min(seconds, 1 / 60))


def listen():
    for line in open(0, closefd=False):  # noqa: SIM115 (sys.stdin's lock would hold up the exit)
        questions.put(line)


if __name__ == "__main__":
    App.frame = frame
    threading.Thread(target=listen, daemon=True).start()
    sys.exit(cli.main())
