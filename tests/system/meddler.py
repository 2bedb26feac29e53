"""A restless player, who presses, clicks, types and unplugs things at random."""

import pygame

MOVES = ["W", "A", "S", "D", "UP", "DOWN", "LEFT", "RIGHT"]
DRIVING = [*MOVES * 3, *["SPACE"] * 6, *["RETURN"] * 3, *"QERFTGZXCHB", "TAB", "LSHIFT"]
EVERY_KEY = [
    *DRIVING,
    *"VOPMKLIUNY1234",
    "COMMA",
    "PERIOD",
    "DELETE",
    "SLASH",
    "HOME",
    "END",
    "PAGEDOWN",
    "BACKSPACE",
    "F1",
    "F11",
    "ESCAPE",
]
TEXTS = [
    *[
        "0",
        "25",
        "-40",
        "0.5",
        "1e9",
        "-1e308",
        "nan",
        "1,5",
        "",
        " ",
        "Zoë 積木 🦾",
        "<b>&amp;",
        "../up",
        "con",
        "9" * 300,
    ],
    *["MoveJ(150, 0, 100, 0, 3.14, 0, 1)", "MoveL(400, 90, 300, 0, 3.14, 0, 100, 500)", "MoveL(0,0,0,0,0,0,1e-9,1e-9)"],
]


class Meddler:
    def __init__(self, player, chance):
        self.player, self.app, self.chance = player, player.app, chance
        self.held = set()
        self.errand = iter(())  # yields once for each frame that it needs

    def drive(self):
        """Only what moves an arm, with a taste for picking blocks up."""
        self.chance.choices((lambda: self.key(DRIVING), self.stick, self.fetch), (20, 1, 0.8))[0]()

    def meddle(self):
        deeds = {
            self.key: 30,
            self.widget: 22,
            self.click: 5,
            self.drag: 6,
            self.haul: 3,
            self.wheel: 3,
            self.button: 6,
            self.stick: 4,
            self.plug: 1,
            self.focus: 1,
            self.resize: 0.5,
            self.type: 40 * bool(self.player.screen.ui.editing),
        }
        self.chance.choices(list(deeds), deeds.values())[0]()

    def let_go(self):
        for name in sorted(self.held):
            self.player.key(pygame.KEYUP, name)
        self.held.clear()
        self.player.post(pygame.MOUSEBUTTONUP, pos=(0, 0), button=1)
        for axis in range(pygame.CONTROLLER_AXIS_MAX):
            self.player.post(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=axis, value=0)
        for button in range(15):
            self.player.post(pygame.CONTROLLERBUTTONUP, instance_id=0, button=button)

    def key(self, names=EVERY_KEY):
        name = self.chance.choice(sorted(self.held) if self.chance.random() < len(self.held) / 3 else names)
        kind, code = pygame.KEYUP if name in self.held else pygame.KEYDOWN, getattr(pygame, f"KSCAN_{name}")
        symbol = getattr(pygame, f"K_{name}", None) or getattr(pygame, f"K_{name.lower()}")
        mod = pygame.KMOD_LSHIFT * ("LSHIFT" in self.held) | pygame.KMOD_LCTRL * (self.chance.random() < 0.05)
        self.player.post(kind, scancode=code, key=symbol, mod=mod, unicode="/" if name == "SLASH" else "")
        self.held ^= {name}

    def fetch(self):
        """Random keys seldom find a block, so this sends the tool over one, as a click would, and grabs."""
        live = live_run_of(self.player.screen)
        if live and len(live.run.sim.blocks) and not live.command_source.controller.arm.hold:
            self.errand = self._fetching(live.command_source, live.run.sim)

    def _fetching(self, command_source, sim):
        self.let_go()
        yield True
        x, y, z = sim.position(self.chance.randrange(len(sim.blocks)))
        for deed in (
            lambda: self.player.press("H"),
            lambda: command_source.go_to((x, y, z + 1.5 * sim.size)),
            lambda: self.player.press("SPACE"),
        ):
            deed()
            yield from (True for _ in range(25) if command_source.busy)

    def widget(self):
        ui = self.player.screen.ui
        if ui.focus.places:
            area = self.chance.choice(list(ui.focus.places.values()))
            self.click(((area.x + area.w * self.chance.random()) * ui.scale, area.centery * ui.scale))

    def click(self, place=None):
        place, button = place or self._anywhere(), self.chance.choice((1, 1, 1, 1, 1, 1, 2, 3))
        self.player.post(pygame.MOUSEMOTION, pos=place, rel=(1, 1), buttons=(0, 0, 0))
        self.player.post(pygame.MOUSEBUTTONDOWN, pos=place, button=button)
        if self.chance.random() < 0.9:
            self.player.post(pygame.MOUSEBUTTONUP, pos=place, button=button)

    def drag(self):
        rel = self.chance.randint(-200, 200), self.chance.randint(-200, 200)
        self.player.post(pygame.MOUSEMOTION, pos=self._anywhere(), rel=rel, buttons=(1, 0, 0))

    def haul(self):
        """A whole drag near the middle of the window, where an editor shows the things that can be moved."""
        self.errand = self._hauling()

    def _hauling(self):
        place = [round(side * self.chance.uniform(0.25, 0.65)) for side in self.app.window.surface.size]
        self.player.post(pygame.MOUSEMOTION, pos=tuple(place), rel=(1, 1), buttons=(0, 0, 0))
        self.player.post(pygame.MOUSEBUTTONDOWN, pos=tuple(place), button=1)
        for _ in range(3):
            yield True
            rel = self.chance.randint(-60, 60), self.chance.randint(-60, 60)
            place = [at + step for at, step in zip(place, rel, strict=True)]
            self.player.post(pygame.MOUSEMOTION, pos=tuple(place), rel=rel, buttons=(1, 0, 0))
        self.player.post(pygame.MOUSEBUTTONUP, pos=tuple(place), button=1)

    def wheel(self):
        self.player.post(pygame.MOUSEWHEEL, x=0, y=self.chance.randint(-9, 9))

    def type(self):
        self.player.post(pygame.TEXTINPUT, text=self.chance.choice(TEXTS))
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            self.player.key(kind, "RETURN")

    def button(self):
        button = self.chance.randrange(21)
        for kind in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP)[: self.chance.choice((1, 2, 2, 2))]:
            self.player.post(kind, instance_id=0, button=button % 15 if button < 20 else button)

    def stick(self):
        value = self.chance.choice((0, 0, 0, -32768, 32767, self.chance.randint(-32768, 32767)))
        self.player.post(pygame.CONTROLLERAXISMOTION, instance_id=0, axis=self.chance.randrange(6), value=value)

    def plug(self):
        self.player.post(pygame.CONTROLLERDEVICEREMOVED, instance_id=0)
        self.player.post(pygame.CONTROLLERDEVICEADDED, device_index=99)

    def focus(self):
        away, back = self.chance.choice(
            ((pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED), (pygame.WINDOWMINIMIZED, pygame.WINDOWRESTORED))
        )
        self.player.send(away)
        self.player.post(back)

    def resize(self):
        self.app.window.native.size = self.chance.randint(800, 1100), self.chance.randint(600, 800)

    def _anywhere(self):
        """A drag may leave the window."""
        return tuple(self.chance.randint(-20, side + 20) for side in self.app.window.surface.size)


def live_run_of(screen):
    return getattr(getattr(screen, "preview", screen), "live", None)
