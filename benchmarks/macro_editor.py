"""How soon the macro editor shows an edit to a program of 200 steps, in CPU time."""

import os
import tempfile
from statistics import median
from time import process_time

from .timing import duration, print_table

STEPS, EDITS = 200, 9
FRAME = 1 / 60


def main() -> None:
    os.environ |= {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "ELBOW_ROOM_HOME": tempfile.mkdtemp()}
    from engine.app import routes
    from engine.app.shell.loop import App
    from engine.macros.step_kinds import Grab, Move, Place
    from engine.play.catalogue import find_level

    app = App((1280, 720))
    routes.open_title(app)
    routes.open_level(app, find_level("first-lift"))
    app.screen.macros.edit()
    preview = app.screen.preview
    round_ = [Grab(), Place(to=(130, -40, 25)), Grab(), Place(to=(120, -90, 25)), Move(to=(140, 0, 120))]
    preview.draft.add(round_ * (STEPS // len(round_)))

    def frames_until(shown) -> list[float]:
        frames: list[float] = []
        while not frames or not shown():
            began = process_time()
            app.frame(FRAME)
            frames.append(process_time() - began)
        return frames

    rows = []
    for row in (STEPS - 1, STEPS // 2 - 1, 4):
        frames_until(lambda: preview.trials.done)
        preview.draft.choose(row)
        waits = []
        for edit in range(EDITS):
            preview.draft.change(Move(to=(141 + edit, 0, 120)))
            waits.append(frames_until(lambda: preview.dry_run is preview.trials.current))
        whole = sum(waits[-1] + frames_until(lambda: preview.trials.done))
        rows.append((row + 1, duration(median(map(sum, waits))), median(map(len, waits)), duration(whole)))
    assert not preview.dry_run.problem
    print_table("The macro editor", ("Step edited", "Until it shows", "Frames", "Until the whole is known"), rows)


if __name__ == "__main__":
    main()
