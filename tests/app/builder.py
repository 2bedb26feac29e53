"""A headless player in the level editor, who points at places in the scene."""

from itertools import islice

import numpy as np
import pygame
from app.headless import Player

from engine.authoring.reviewing import Checked


class InlineWorker:
    """Stands in for the editor's other process, and gets only as far as `check`."""

    def __init__(self):
        self._results = []

    def start(self, tag, job, *arguments):
        self._results = [(tag, found) for found in islice(job(*arguments), 1) if isinstance(found, Checked)]

    def results(self):
        results, self._results = self._results, []
        return results

    def close(self):
        pass


class Builder(Player):
    @property
    def table(self):
        return self.screen.draft.table

    def pixel(self, *millimetres):
        return tuple(self.screen.view.camera.project(np.divide(millimetres, 1000), self.app.window.surface.size)[:2])

    def handle(self, name, index=0):
        return [handle.at for handle in self.screen.pointer.handles() if handle.name == name][index]

    def tile(self, name):
        ui, names = self.screen.ui, [offer.name for offer in self.screen.palette.offers]
        return ui.pixels(ui.focus.places["palette", names.index(name), 0]).center

    def move(self, pixel, held=False):
        self.send(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(held, 0, 0))

    def drag(self, start, end, let_go=True):
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        self.move(end, held=True)
        if let_go:
            self.send(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def place(self, name, *millimetres):
        self.drag(self.tile(name), self.pixel(*millimetres))

    def tap(self, name, mod=0):
        key = getattr(pygame, f"K_{name.lower()}", None) or getattr(pygame, f"K_{name}")
        self.send(pygame.KEYDOWN, pygame.KEYUP, scancode=getattr(pygame, f"KSCAN_{name}"), key=key, mod=mod)

    def command(self, name):
        self.tap(name, pygame.KMOD_LCTRL)

    def type(self, *texts):
        """Into the box that is open, and on by Tab."""
        for index, text in enumerate(texts):
            self.send(pygame.TEXTINPUT, text=str(text))
            self.tap("RETURN" if index == len(texts) - 1 else "TAB")
