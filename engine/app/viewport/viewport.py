"""A level's 3D picture in the window, with the mouse and the right stick on its camera."""

import ctypes
from functools import lru_cache
from time import perf_counter

import numpy as np
import pygame

from ...arms.rig import Rig
from ...maths.vector import Vector
from ...play.feats import Feat, FeatJudge
from ...play.level import Level
from ...sim.snapshot import Snapshot
from ...view.auto_camera import joint_points
from ...view.extent import arm_points
from ...view.overlay import Overlay
from ...view.scene import Scene
from ..input import Shortcut
from ..shell.screen import Shell
from ..sound import Cue
from ..widgets import Ui
from .callouts import Callouts
from .orbit import Orbit
from .popups import Popups

_DRAG = 3.6  # radians for a drag as long as the window is high
_LONGEST_GLIDE = 10.0  # seconds
_STICK = 2.0  # radians a second
_WHEEL = 1.12
_CLICK = 5  # pixels that the mouse may slip during a click
_MASKS = 0xFF0000, 0xFF00, 0xFF  # of the renderer's red, green and blue. It leaves the fourth byte zero


class Viewport:
    def __init__(self, app: Shell, level: Level, view: str = "") -> None:
        self.app = app
        self.scene = Scene(level, effects=not app.settings.reduced_motion)
        self.orbit = Orbit(level, view)
        self._judge, self._callouts, self._popups = FeatJudge(level), Callouts(), Popups()
        self._arc: np.ndarray | None = None  # of the throw being aimed, as last drawn
        self.scene_seconds = 0.0  # of the last picture
        self._track(level.stage.rigs[0], level.stage.rigs[0].start)
        self._button: int | None = None  # the one that is dragging
        self._dragged = 0.0  # pixels, since it went down
        self._spare = blank_picture((1, 1))

    def begin(self) -> None:
        """For a new run."""
        self._track(self._rig, self._rig.start)
        self.orbit.begin()
        self._callouts.clear()
        self.cut()

    def cut(self, audible: bool = True) -> None:
        """For a jump to another moment: what was under way at the last one is forgotten."""
        self._judge, self._arc = FeatJudge(self.scene.level), None
        self.scene.effects.clear()
        self._popups.clear()
        if audible:
            self.app.audio.begin(self.scene.level)

    def observe(self, snapshot: Snapshot, audible: bool = True) -> None:
        """Starts the effects, the sounds and the praise of what has just happened."""
        self.scene.effects.observe(snapshot)
        if self.scene.level.file.game:
            self._popups.add(snapshot.events)
        feats = self._judge.observe(snapshot)
        if feats:
            self.scene.effects.flourish(feats)
            self._callouts.add(feats)
        if audible:
            self.app.audio.observe(snapshot)
            if feats and (feats[0].feat is Feat.CATCH or not self.scene.level.file.game):  # a game's others are events
                self.app.audio.play(Cue[feats[0].feat.name])

    def handle(self, event: pygame.Event, ui: Ui) -> tuple[Vector, Vector] | None:
        """Orbits and zooms, unless the mouse is on a widget. For a click, returns the ray through it."""
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= pygame.BUTTON_RIGHT and not ui.has_pointer:
            self._button, self._dragged = event.button, 0.0
        elif event.type == pygame.MOUSEMOTION and self._button and any(event.buttons):
            self._dragged += abs(event.rel[0]) + abs(event.rel[1])
            turn = _DRAG / self.app.window.native.size[1]
            if self._dragged > _CLICK:
                self.orbit.turn(-event.rel[0] * turn, event.rel[1] * turn)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == self._button:
            self._button = None
            if self._dragged <= _CLICK and event.button == pygame.BUTTON_LEFT:
                return self.orbit.camera.ray(event.pos, self.app.window.surface.size)
        elif event.type == pygame.MOUSEWHEEL and not ui.has_pointer:
            self.orbit.zoom(_WHEEL ** min(max(event.y, -10), 10))
        return None

    def shortcut(self, which: Shortcut) -> None:
        orbit = self.orbit
        if which is Shortcut.LOCK_VIEW:
            orbit.locked = not orbit.locked
        elif which is Shortcut.CAMERA and orbit.locked:
            self.app.toast(f"The view is locked. {self.app.controls.label(Shortcut.LOCK_VIEW)} frees it.")
        elif which is Shortcut.CAMERA:
            orbit.next_view()

    def settle(self) -> None:
        """Ends any glide of the camera, for a screen that is not drawn in every frame."""
        self.update(_LONGEST_GLIDE)

    def update(self, seconds: float) -> None:
        app, (width, height) = self.app, self.app.window.surface.size
        if any(look := app.controls.look):
            self.orbit.turn(-look[0] * _STICK * seconds, -look[1] * _STICK * seconds)
        if seconds and self.orbit.following:
            self.orbit.follow(self._joints, seconds, app.settings.camera_smoothing)
        elif seconds:
            self.orbit.make_room(self._joints + _casing(self._rig))
        if seconds:
            self.orbit.show_arc(self._arc, seconds)
            self._callouts.update(seconds)
            self._popups.update(seconds)
        self.orbit.update(seconds, width / height, glide=not app.settings.reduced_motion)
        self.scene.effects.enabled = not app.settings.reduced_motion
        app.audio.look_from(self.orbit.camera.yaw)

    def draw(self, ui: Ui, snapshot: Snapshot, overlay: Overlay | None = None) -> None:
        """Fills the window. Where it can, the renderer writes straight into the window's own pixels."""
        self.update(0.0)  # the window may have been resized while this screen stood still
        if not ui.painted:
            return
        guides = overlay.guides if overlay else None
        arm, self._arc = (guides.arm, guides.arc) if guides else (0, None)
        self._track(self.scene.level.stage.rigs[arm], snapshot.arms[arm].q)
        window, began = ui.surface, perf_counter()
        size = self.app.resolution.size(window.size)
        alike = window.get_masks()[:3] == _MASKS and window.get_pitch() == 4 * window.width
        alpha = window.get_masks()[3] if alike else 0  # a window on macOS has an alpha channel
        target = window if alike and size == window.size else self._spare_of(size, alpha)
        pixels = pixels_of(target)
        self.scene.draw(pixels, snapshot, self.orbit.camera, overlay)
        if alpha:
            pixels |= np.uint32(alpha)
        self.scene_seconds = perf_counter() - began
        if target is not window:
            scale = pygame.transform.smoothscale if self.app.resolution.smooth else pygame.transform.scale
            if alike:
                scale(target, window.size, window)
            else:
                window.blit(target if size == window.size else scale(target, window.size))
        self.app.resolution.record(self.scene_seconds, perf_counter() - began - self.scene_seconds)
        self._callouts.draw(ui, self.orbit.camera, moving=self.scene.effects.enabled)
        self._popups.draw(ui, self.orbit.camera, moving=self.scene.effects.enabled)

    def _track(self, rig: Rig, q: np.ndarray) -> None:
        """Notes the joints of the arm being driven, for the camera to follow."""
        self._rig, self._joints = rig, joint_points(rig, q)

    def _spare_of(self, size: tuple[int, int], alpha: int) -> pygame.Surface:
        if (self._spare.size, self._spare.get_masks()[3]) != (size, alpha):
            self._spare = blank_picture(size, alpha)
        return self._spare


@lru_cache(maxsize=16)
def _casing(rig: Rig) -> np.ndarray:
    """The offset from an arm's highest joint to the top of its housing."""
    height = arm_points(rig)[:, 2].max() - joint_points(rig, rig.start)[:, 2].max()
    return np.array((0.0, 0.0, min(height, 1.5 * rig.block_size)))


def blank_picture(size: tuple[int, int], alpha: int = 0) -> pygame.Surface:
    """A surface that the renderer can draw on. `alpha` is the mask of its alpha channel, if it is to have one."""
    return pygame.Surface(size, pygame.SRCALPHA if alpha else 0, 32, (*_MASKS, alpha))


def pixels_of(surface: pygame.Surface) -> np.ndarray:
    """(height, width). Unlike `surfarray`, it holds no lock that a renderer's idle thread could keep alive."""
    memory = (ctypes.c_uint32 * (surface.width * surface.height)).from_address(surface._pixels_address)
    return np.ctypeslib.as_array(memory).reshape(surface.height, surface.width)
