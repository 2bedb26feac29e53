"""The Lab's screen: the arm, a bar of panels over it, and the command box under it."""

from math import pi

import pygame

from ...arms.arm_file import shipped_arms
from ...arms.library import FIRST_ARM
from ...arms.plans import Plan
from ...control.actions import Mode
from ...maths.rotation import IDENTITY
from ...maths.vector import ZERO, Vector, load, scale
from ...view.overlay import Overlay, Triad
from ...words import fold, sentence
from ..input import Context, Device, Nav, Shortcut
from ..input.keys import Key
from ..live import prompts
from ..live.live_run import LiveRun
from ..macro_editor import MacroKeys
from ..replays.saving import keep_replay
from ..shell.screen import FULL_RATE, Screen, Shell
from ..viewport.orbit import MANUAL
from ..widgets import Area, Ui, style
from ..widgets.canvas import Hint
from .branches import BranchesPanel
from .cameras import CamerasPanel
from .checks import ChecksPanel
from .command_box import CommandBox
from .drive import DrivePanel
from .flat_view import FlatView
from .follow import FollowPanel
from .framing import Framing
from .ik_steps import StepsPanel
from .lab import Lab
from .matrices import MatricesPanel
from .panel import Panel
from .planning import PlanPanel
from .pointer import Pointer
from .readout import draw_readout
from .tendons import TendonsPanel
from .widgets import AXES, FINE, SIZE, LabUi

PANELS = (
    DrivePanel,
    FollowPanel,
    PlanPanel,
    MatricesPanel,
    StepsPanel,
    ChecksPanel,
    BranchesPanel,
    TendonsPanel,
    CamerasPanel,
)

_MARGIN, _BAR, _TABS, _BESIDE_PANEL = 12, 44, 760, 516  # points
_ARM, _FLAT = "arm", "2D"  # on the bar, beside the panels
_UNDER_MAPS = 96  # points, for the command box and the keys
_BACKING = (*style.INK, 242)
_STILL_AFTER = 0.6  # seconds in which nothing has moved, after which time stops and only events cause a picture
_FAULT_SHOWN = 0.7
_WORLD_AXES = 0.3  # of the reach


class LabScreen(Screen):
    ui: LabUi
    guide_page = "Lab"

    def __init__(self, app: Shell, model: str | None = None) -> None:
        super().__init__(app)
        self.ui, self.context = LabUi(), Context.PLAY
        model = fold(model) if model and fold(model) in shipped_arms() else model or FIRST_ARM
        self.flat = False  # the 2D view is in place of the 3D picture
        self.box = CommandBox(self._start)
        self._unfocused = False
        self._begin(model)
        self.lab.say("Click the floor to send the tool there, or open a panel above.")

    def _begin(self, model: str) -> None:
        self.lab = Lab(self.app, model)
        self.live: LiveRun = self.lab.live
        self.macros, self.pointer = MacroKeys(self), Pointer(self.lab)
        self._flat_view = FlatView(self.lab)
        self._framing = Framing(self.live.viewport.orbit, self.lab.rig)
        self.lab.play_macro = self.macros.run
        self.kinds = {kind.title: kind for kind in PANELS if kind.suits(self.lab)}
        self.panel = Panel(self.lab)
        self._panels: dict[str, Panel] = {}
        self._height = self._still = 0.0  # of the panel's contents; and seconds

    def choose_arm(self, model: str) -> None:
        title, macros = self.panel.title, self.macros
        self._begin(model)
        macros.close()
        self._face_the_maps()
        self.open_panel(title if title in self.kinds or not title else DrivePanel.title)
        self.lab.say(self.lab.arm.file.about)
        self._cover()
        self.live.viewport.orbit.update(0.0, self.ui.area.w / self.ui.area.h, glide=False)

    def open_panel(self, title: str) -> None:
        """With no title, closes the one that is open."""
        if self.lab.following:
            self.live.command_source.stop()
        if not self._target_shown:
            self.lab.aim_at(self.lab.tool()[1])
        self.lab.target_placed = False
        if title not in self._panels:
            self._panels[title] = self.kinds.get(title, Panel)(self.lab)
        self.panel, self._still, self.ui.scrolls["panel"] = self._panels[title], 0.0, 0.0
        self.lab.notice_left = 0.0
        self._framing.forget()
        self.panel.open()

    def restart(self) -> None:
        self.lab.restart()
        self._framing.forget()
        self.panel.open()

    def enter(self) -> None:
        self.live.resume()
        self._still = 0.0

    def close(self) -> None:
        self.macros.close()

    def back(self) -> None:
        self.context = Context.PLAY

    def handle(self, event: pygame.Event) -> bool:
        self._unfocused = event.type == pygame.WINDOWFOCUSLOST
        if event.type == pygame.MOUSEBUTTONDOWN:  # a touch comes with no motion before it
            self.ui.point_at(event.pos)
        slash = event.type == pygame.KEYDOWN and getattr(event, "unicode", "") == "/"
        if slash and not self.ui.editing and not self.app.controls.bindings.meanings(Key.of(event)):
            self.box.begin(self.ui)
            return True
        if not self.flat and self.pointer.handle(event, self.ui, self._target_shown):
            self.panel.retarget()
        return False

    def shortcut(self, which: Shortcut) -> None:
        self._still = 0.0
        if which is Shortcut.PAUSE:
            self._pause()
        elif which is Shortcut.RESTART:
            self.restart()
        elif which is Shortcut.SPAWN:
            self.lab.spawn()
        elif not self.macros.shortcut(which):
            self.live.shortcut(which)

    def update(self, seconds: float) -> None:
        live, lab, orbit = self.live, self.lab, self.live.viewport.orbit
        before = live.run.snapshot.arms[0], orbit.camera.eye
        live.update(seconds)
        lab.update(seconds)
        self.macros.update()
        if fault := live.guides.fault:
            lab.say(sentence(fault.reason), bad=True, sound=False, seconds=_FAULT_SHOWN)
        arm = live.run.snapshot.arms[0]
        moved = arm.opening != before[0].opening or bool((arm.q != before[0].q).any())
        driven = moved or self.app.controls.active or live.command_source.busy or not live.run.settled
        turned = (
            max(abs(a - b) for a, b in zip(orbit.camera.eye, before[1], strict=True)) > 0.01 * lab.arm.reach * seconds
        )
        self._still = 0.0 if self.panel.update(seconds) or driven or turned else self._still + seconds
        live.started = self._still < _STILL_AFTER
        self.frame_rate = FULL_RATE if live.started else 0.0

    def draw(self, _: Ui) -> None:
        ui, lab = self.ui, self.lab
        if ui.editing and (pending := ui.focus.pending).nav:  # it is for the text, whatever the mouse is over
            ui.focus.key, pending.moved = ui.editing.key, False
            pending.nav = None if pending.nav in (Nav.NEXT, Nav.PREVIOUS) else pending.nav
        self._cover()
        lab.overlay = self.panel.overlay()
        labels = self.panel.labels()
        if self.flat:
            ui.surface.fill(style.PANEL)
            if not self._target_shown:  # so that the side map turns with the arm
                lab.aim_at(lab.tool()[1])
        else:
            self.live.draw(ui, self._overlay())
            self._draw_labels(ui, labels)
        if not (self.pointer.dragging or (lab.following and lab.target_placed)):  # the floor must not slide about
            highest = max(map(load, lab.in_world(lab.arm.skeleton(lab.q))), key=lambda point: point[2])
            self._framing.show(
                [highest, lab.tool()[1], *[lab.target] * self._target_shown, *(point for point, _ in labels)]
            )
        area = ui.area.inset(_MARGIN)
        chosen = self._draw_bar(ui, area.cut_top(_BAR))
        if self.panel.title:
            self._draw_panel(ui, area.cut_right(self._panel_width))
        self._draw_surround(ui, area, labels)
        if ui.mistyped:
            lab.say(f"{ui.mistyped!r} is not a number", bad=True)
            ui.mistyped = ""
        if chosen == _ARM:
            self.app.open("arms", self.choose_arm, lab.model)
        elif chosen == _FLAT:
            self.flat = not self.flat
            self._face_the_maps()
        elif chosen:
            self.open_panel("" if chosen == self.panel.title else chosen)

    @property
    def _target_shown(self) -> bool:
        return self.panel.keeps_target or self.lab.target_placed or self.pointer.dragging

    @property
    def _panel_width(self) -> float:
        return max(min(self.panel.width, self.ui.area.w - _BESIDE_PANEL), Panel.width)

    def _pause(self) -> None:
        """Nothing is at stake here, so turning to another window does not bring up the menu."""
        self.live.resume()
        if not self._unfocused:
            self.context = Context.MENU if self.context is Context.PLAY else Context.PLAY
            self.ui.focus.key = "resume"

    def _start(self, plan: Plan) -> None:
        """Makes a typed move, which the Plan panel shows if it is open."""
        if isinstance(self.panel, PlanPanel):
            self.panel.show(plan)
        else:
            self.lab.play(plan)
            self.lab.aim_at(self.lab.tool(plan.end)[1])
            self.panel.refresh()

    def _face_the_maps(self) -> None:
        """The keys go by the camera, so in the 2D view it looks the way that the top map does."""
        if self.flat:
            orbit = self.live.viewport.orbit
            orbit.choose(MANUAL, (-pi / 2, orbit.camera.pitch))

    def _cover(self) -> None:
        self.live.viewport.orbit.covered = -(self._panel_width + _MARGIN) / self.ui.area.w if self.panel.title else 0.0

    def _overlay(self) -> Overlay:
        lab, reach = self.lab, self.lab.arm.reach
        panel, target = lab.overlay, self.pointer.overlay() if self._target_shown else Overlay()
        return panel._replace(
            lines=[*panel.lines, *target.lines],
            markers=[*panel.markers, *target.markers],
            triads=[*panel.triads, Triad((IDENTITY, ZERO), _WORLD_AXES * reach), Triad(lab.tool(), 0.1 * reach)],
        )

    def _draw_labels(self, ui: LabUi, labels: list[tuple[Vector, str]]) -> None:
        camera, length = self.live.viewport.orbit.camera, _WORLD_AXES * self.lab.arm.reach
        ends = [(scale(axis, length), name) for axis, name in zip(IDENTITY, "xyz", strict=True)]
        for index, (point, text) in enumerate(ends + labels):
            x, y, depth = ui.project(camera, point).tolist()
            if depth > 0:
                ui.chip((x, y), text, AXES[index] if index < 3 else style.TEXT)

    def _draw_bar(self, ui: LabUi, bar: Area) -> str:
        """Returns what was chosen, if anything was."""
        left, chosen = ui.panel(bar.cut_left(260), _BACKING, 6), ""
        if ui.click(arrow := left.cut_left(32, 6)):
            self.app.pop()
        ui.icon(arrow, "left")
        if ui.button(left, self.lab.arm.file.name, icon="swap", size=SIZE + 1, key=_ARM):
            chosen = _ARM
        tabs = ui.panel(bar.cut_right(min(bar.w, _TABS)), _BACKING, 6)
        widths = {title: ui.width(title, SIZE, bold=True) for title in (*self.kinds, _FLAT)}
        stretch = (tabs.w + 4 - 14 * len(widths)) / sum(widths.values())
        for title, width in widths.items():
            selected = self.flat if title == _FLAT else title == self.panel.title
            if ui.button(tabs.cut_left(width * stretch + 10, 4), title, size=SIZE, selected=selected, key=title):
                chosen = title
        return chosen

    def _draw_panel(self, ui: LabUi, column: Area) -> None:
        """The panel is as tall as its contents were in the last frame, and scrolls in a shorter window."""
        inside = ui.panel(column.cut_top(min(self._height + 24, column.h)), _BACKING, 12)
        with ui.scrolling(inside, "panel", self._height) as sheet:
            top, sheet.h = sheet.y, 1e5
            ui.paragraph(sheet.cut_top(ui.height(self.panel.about, sheet.w, FINE + 1)), self.panel.about, FINE + 1)
            self.panel.draw(ui, sheet)
        if abs(sheet.y - top - self._height) > 0.5:
            self._height = sheet.y - top
            self.app.redraw()

    def _draw_surround(self, ui: LabUi, area: Area, labels: list[tuple[Vector, str]]) -> None:
        lab = self.lab
        draw_readout(ui, area, lab)
        if self.flat and self._flat_view.draw(ui, Area(area.x, area.y, area.w, area.h - _UNDER_MAPS), labels):
            lab.target_placed = True
            self.panel.retarget()
        self.macros.draw(ui, area)
        bottom = area.centred(min(area.w, 880), area.h)
        self.box.draw(ui, lab, bottom, steady=self.context is Context.MENU)  # a button must not move under a click
        if self.context is Context.MENU:
            self._draw_menu(ui, bottom)
        elif not ui.editing:
            ui.hints(bottom.cut_bottom(38, 6).inset(12, 0), self._hints(), "centre", style.GLASS)
        if lab.notice_left and lab.notice:
            ui.notice(bottom, lab.notice, lab.notice_is_bad)

    def _hints(self) -> list[Hint]:
        """The key prompts, most needed first: a mode or a camera that is not the usual one comes before all else."""
        live, labels, orbit = self.live, self.app.controls.labels, self.live.viewport.orbit
        driving, mode = prompts.driving_hints(live), prompts.status_hints(live)[:1]
        view: Hint = (labels(Shortcut.LOCK_VIEW), "Locked") if orbit.locked else (labels(Shortcut.CAMERA), orbit.view)
        unusual = [view] * (orbit.locked or orbit.following) + mode * (live.command_source.mode is not Mode.TIP)
        own: list[Hint] = [(labels(Shortcut.SPAWN), "Block"), (labels(Shortcut.HELP), "Guide")]
        own *= self.app.controls.device is not Device.PAD  # its B is another button, and the menu has both
        if unusual:
            return [*unusual, *driving, *own]
        return [*driving[:3], *own, (labels(Shortcut.CAMERA), "Camera"), *mode, *driving[3:]]

    def _draw_menu(self, ui: LabUi, area: Area) -> None:
        """While the Lab's menu is open, the arrows and a pad move through the panel's widgets too."""
        app = self.app
        entries = {
            "Resume": self.back,
            "New block": self.lab.spawn,
            "Reset the Lab": self.restart,
            "Save a replay": lambda: keep_replay(app, self.live.replay()),
            "Settings": lambda: app.open("settings"),
            "Guide": lambda: app.open("guide", self.guide_page),
            "Leave the Lab": app.pop,
        }
        card = ui.panel(area.cut_bottom(len(entries) * 38 + 46).centred(300, len(entries) * 38 + 46), _BACKING, 12)
        for name, act in entries.items():
            if ui.button(card.cut_top(34, 4), name, size=SIZE + 1, key="resume" if act == self.back else name):
                act()
        ui.text(card.move(0, 2), "The arrows reach the panels too.", FINE, style.MUTED, align="centre")
