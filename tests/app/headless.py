"""A player for tests with no display: it posts events to the real loop, and reads what the screen says."""

from contextlib import closing, contextmanager

import pygame

from engine.app import routes
from engine.app.shell.loop import App

LEVEL = """\
format = 1
name = "{name}"
brief = "Left, grab, right, let go."
medals = {{ gold = 0.5, silver = 8, bronze = 25 }}
camera = {{ yaw = 0 }}
arm = [{{ model = "learm" }}]
block = [{{ colour = "red", at = [130, -50, 25] }}]
zone = [{{ name = "pad", at = [130, 110, 0], size = [200, 180] }}]
goal = [{{ kind = "pick", zone = "pad" }}]
"""


def write_level(path, name="Trial"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(LEVEL.format(name=name), encoding="utf-8")
    return path


@contextmanager
def player_at_title(size=(800, 600)):
    with closing(App(size)) as app:
        app.audio.close()
        routes.open_title(app)
        pygame.event.clear()
        player = Player(app)
        player.wait()
        yield player


class Player:
    def __init__(self, app):
        self.app = app

    @property
    def screen(self):
        return self.app.screen

    @property
    def at(self):
        return type(self.screen).__name__.removesuffix("Screen")

    @property
    def reads(self):
        return " ".join(self.screen.ui.written)

    @property
    def run(self):
        return self.screen.live.run

    def wait(self, frames=2, seconds=1 / 60):
        for _ in range(frames):
            if self.app.screens:
                self.app.frame(seconds)

    def until(self, condition, seconds=1 / 30, most=600):
        """Time passes unseen, which is quicker, and then the screen is drawn."""
        self.app.window.hidden = True
        for _ in range(most):
            if condition():
                break
            self.app.frame(seconds)
        self.app.window.hidden = False
        assert condition(), f"never came true, at {self.at}: {self.reads}"
        self.app.redraw()
        self.wait(1, 0.0)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    def send(self, *kinds, **fields):
        for kind in kinds:
            self.post(kind, **fields)
        self.wait(len(kinds) + 1)

    def key(self, kind, name):
        self.post(kind, scancode=getattr(pygame, f"KSCAN_{name}"), key=getattr(pygame, f"K_{name}", 0), mod=0)

    def press(self, names):
        for name in names.split():
            self.key(pygame.KEYDOWN, name)
            self.key(pygame.KEYUP, name)
            self.wait()

    def hold(self, name, condition):
        self.key(pygame.KEYDOWN, name)
        self.until(condition, 1 / 60)
        self.key(pygame.KEYUP, name)

    def buttons(self, names):
        for name in names.split():
            button = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
            self.send(pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP, instance_id=0, button=button)

    def click(self, place):
        self.send(pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pos=place, button=1)

    def choose(self, label):
        """Clicks where the screen has written `label`."""
        ui, places = self.screen.ui, []
        text = ui.text
        ui.text = lambda area, words, *more, **named: (
            words == label and places.append(ui.pixels(area).center),
            text(area, words, *more, **named),
        )[1]
        self.app.redraw()
        self.wait(1)
        del ui.text
        assert places, f"no {label!r} in: {self.reads}"
        self.click(places[-1])

    def drop(self, path):
        self.send(pygame.DROPFILE, file=str(path))

    def win(self, dawdle=0, ends_at="Results"):
        """The trial level, by keys. It ends on the results, once they have slid in."""
        live = self.screen.live
        self.hold("A", lambda: live.command_source.controller.at[1] < -0.04)
        self.until(lambda: live.run.tick > 40 + dawdle)
        self.press("SPACE")
        self.until(lambda: not live.command_source.busy)
        self.hold("D", lambda: live.command_source.controller.at[1] > 0.06)
        self.wait(4, 0.05)
        self.press("SPACE")
        self.until(lambda: self.at == ends_at)
        self.wait(5, 0.1)
