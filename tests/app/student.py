"""A player in the Lab, for its tests."""

import numpy as np
import pygame
import pytest

from engine.arms.arm_file import shipped_arms

QUICK = "desk", "long-reach", "helyx-side"
EVERY_ARM = [pytest.param(model, marks=[pytest.mark.slow] * (model not in QUICK)) for model in shipped_arms()]


class Student:
    def __init__(self, player):
        player.choose("Workshop")
        player.choose("Lab")
        self.player, self.screen, self.app = player, player.screen, player.app

    def __getattr__(self, name):
        return getattr(self.player, name)

    @property
    def lab(self):
        return self.screen.lab

    @property
    def tip(self):
        """In mm."""
        return np.array(self.lab.tool()[1]) * 1000

    def opens(self, model, panel=""):
        if model != self.lab.model:
            self.screen.choose_arm(model)
        self.screen.open_panel(panel)
        self.app.redraw()
        self.wait(2)
        return self.screen.panel

    def rest(self):
        self.wait(1)
        self.until(lambda: not self.screen.live.command_source.busy and not self.screen.panel.update(0.0))
        self.until(lambda: self.screen.frame_rate == 0)

    def place(self, key, across=0.5, down=0.5):
        area = self.screen.ui.pixels(self.screen.ui.focus.places[key])
        return area.x + across * area.w, area.y + down * area.h

    def pixel(self, point):
        return tuple(self.screen.live.viewport.orbit.camera.project(point, self.app.window.surface.size)[:2])

    def drag(self, start, end):
        self.send(pygame.MOUSEMOTION, pos=start, rel=(0, 0), buttons=(0, 0, 0))
        self.send(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        self.send(pygame.MOUSEMOTION, pos=end, rel=tuple(np.subtract(end, start)), buttons=(1, 0, 0))
        self.send(pygame.MOUSEBUTTONUP, pos=end, button=1)

    def types(self, text, into="command"):
        if not self.screen.ui.editing:
            self.click(self.place(into))
        self.screen.ui.editing.selected = True
        self.post(pygame.TEXTINPUT, text=text)
        self.press("RETURN")
