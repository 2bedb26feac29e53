import ctypes
import math
from itertools import pairwise

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.app.input import Context, Controls, Device, Nav, Shortcut
from engine.app.input.bindings import CONTROLS
from engine.app.input.keys import Key
from engine.app.shell import desktop
from engine.control.actions import NOTHING, Action, Input, Mode
from engine.errors import InputError


@pytest.fixture
def controls(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")
    pygame.display.init()
    pygame.display.set_mode((80, 60))
    controls = Controls({})
    controls.enter(Context.PLAY)
    yield controls
    pygame.key.set_repeat()


def key_event(kind, name, mod=0):
    return pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}"), key=0, mod=mod)


def down(controls, name, mod=0):
    return controls.handle(key_event(pygame.KEYDOWN, name, mod))


def up(controls, name):
    return controls.handle(key_event(pygame.KEYUP, name))


def tap(controls, name, mod=0):
    return down(controls, name, mod) + up(controls, name)


def held(controls, ticks):
    return [controls.tick(0.0).held for _ in range(ticks)]


def test_a_held_key_acts_on_every_tick_until_its_release(controls):
    down(controls, "W")
    down(controls, "SPACE")
    assert controls.tick(1.5) == Input(Action.FORWARD | Action.GRIP, 1.5)
    up(controls, "SPACE")
    assert held(controls, 2) == [Action.FORWARD] * 2
    up(controls, "W")
    assert held(controls, 1) == [NOTHING]


def test_a_press_shorter_than_a_frame_is_not_lost(controls):
    tap(controls, "SPACE")
    assert controls.active
    assert held(controls, 2) == [Action.GRIP, NOTHING]
    assert not controls.active


def test_two_presses_in_one_frame_are_two(controls):
    tap(controls, "SPACE")
    down(controls, "SPACE")
    assert held(controls, 4) == [Action.GRIP, NOTHING, Action.GRIP, Action.GRIP]


def test_every_press_counts_once_however_ticks_fall_among_the_events(controls):
    @given(st.lists(st.sampled_from(["SPACE", "W", "tick"]), max_size=40))
    def check(script):
        keys, presses, ticks = set(), [], [NOTHING]
        for step in script + sorted({key for key in ("SPACE", "W") if script.count(key) % 2}):
            if step == "tick":
                ticks += held(controls, 1)
            else:
                (up if step in keys else down)(controls, step)
                keys ^= {step}
                presses += keys & {step}
        ticks += held(controls, 45)
        for key, action in (("SPACE", Action.GRIP), ("W", Action.FORWARD)):
            assert sum(action in now & ~before for before, now in pairwise(ticks)) == presses.count(key)
        assert ticks[-1] == NOTHING

    check()


def test_either_shift_is_fine_movement_and_neither_starts_the_clock(controls):
    down(controls, "LSHIFT", pygame.KMOD_LSHIFT)
    down(controls, "RSHIFT", pygame.KMOD_SHIFT)
    up(controls, "LSHIFT")
    assert not controls.active
    down(controls, "A", pygame.KMOD_RSHIFT)
    assert held(controls, 1) == [Action.FINE | Action.LEFT]


def test_shortcuts_are_named_and_do_not_move_the_arm(controls):
    assert tap(controls, "BACKSPACE") == [Shortcut.RESTART]
    assert tap(controls, "V", pygame.KMOD_LSHIFT) == [Shortcut.CAMERA]
    assert tap(controls, "L") == []
    assert tap(controls, "L", pygame.KMOD_RSHIFT) == [Shortcut.LOCK_VIEW]
    assert [tap(controls, digit)[0].slot for digit in "1234"] == [0, 1, 2, 3]
    assert not controls.active


def test_alt_tab_does_not_change_the_mode_unless_alt_has_a_job(controls):
    tap(controls, "TAB", pygame.KMOD_LALT)
    assert not controls.active
    controls.bindings.bind(Action.FINE, Key.named("lalt"))
    tap(controls, "TAB", pygame.KMOD_LALT)
    assert held(controls, 1) == [Action.MODE]


def test_losing_focus_clears_input_and_pauses(controls):
    down(controls, "W")
    tap(controls, "SPACE")
    controls.handle(pygame.Event(pygame.CONTROLLERAXISMOTION, instance_id=9, axis=0, value=30000))
    assert controls.handle(pygame.Event(pygame.WINDOWFOCUSLOST)) == [Shortcut.PAUSE]
    assert controls.tick(0.0) == Input()
    down(controls, "W")
    assert held(controls, 1) == [Action.FORWARD]


def test_a_key_still_held_from_a_menu_does_not_act_in_the_level(controls):
    pygame.key.set_repeat(200, 30)
    controls.enter(Context.MENU)
    assert down(controls, "RETURN") == [Nav.ACCEPT]
    controls.enter(Context.PLAY)
    down(controls, "RETURN")  # a repeat
    assert not controls.active
    up(controls, "RETURN")
    down(controls, "RETURN")
    assert held(controls, 1) == [Action.THROW]


def test_a_held_direction_repeats_in_menus_and_accept_does_not(controls):
    controls.enter(Context.MENU)
    assert down(controls, "S") == [Nav.DOWN]
    frames = [controls.update(1 / 60) for _ in range(60)]
    assert not any(frames[:18])
    assert 7 <= frames.count([Nav.DOWN]) <= 10
    assert controls.update(5.0) == [Nav.DOWN]
    up(controls, "S")
    assert controls.update(5.0) == []
    assert down(controls, "SPACE") + controls.update(5.0) == [Nav.ACCEPT]


def test_letters_belong_to_a_text_box(controls):
    controls.enter(Context.TYPING)
    controls.bindings.bind(Shortcut.HELP, Key.named("h"))
    signals = [s for key in ("W", "H", "SPACE", "LEFT", "BACKSPACE", "F11", "ESCAPE") for s in tap(controls, key)]
    assert signals == [Shortcut.FULL_SCREEN, Nav.BACK]


def test_a_key_event_with_no_position_still_works(controls):
    controls.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_d))
    assert held(controls, 1) == [Action.RIGHT]


def test_everything_has_a_key_of_its_own_and_a_label(controls):
    assert set(CONTROLS) == {*Action, *Shortcut}
    assert not any(controls.bindings.clashes(meaning) for meaning in CONTROLS)
    assert all(controls.label(meaning) for meaning in (*CONTROLS, *Nav))
    assert controls.labels(Action.FORWARD, Action.UP, Shortcut.LOCK_VIEW, Nav.BACK) == ["W", "Up", "Shift+L", "Esc"]


def test_a_rebound_key_takes_over_and_a_clash_is_reported_on_both_sides(controls):
    controls.bindings.bind(Action.GRIP, Key.named("j"))
    tap(controls, "SPACE")
    assert not controls.active
    tap(controls, "J")
    assert (held(controls, 1), controls.label(Action.GRIP)) == ([Action.GRIP], "J")
    controls.bindings.bind(Shortcut.RESTART, Key.named("j"))
    assert controls.bindings.clashes(Action.GRIP) == [Shortcut.RESTART]
    assert controls.bindings.clashes(Shortcut.RESTART) == [Action.GRIP]
    with pytest.raises(InputError):
        controls.bindings.bind(Action.GRIP, Key(261))  # a media key


def test_no_rebinding_takes_the_menu_keys_away(controls):
    controls.bindings.bind(Action.FORWARD, Key.named("return"))
    controls.bindings.bind(Shortcut.HELP, Key.named("escape"))
    controls.enter(Context.MENU)
    assert tap(controls, "RETURN") + tap(controls, "ESCAPE") == [Nav.ACCEPT, Nav.BACK]


class VirtualPad:
    """A pad that SDL itself simulates, so that its events come through the real mapping."""

    def __init__(self, controls):
        self.sdl = desktop.sdl()
        self.sdl.SDL_JoystickFromInstanceID.restype = ctypes.c_void_p
        self.controls = controls
        pygame.event.clear()
        self.index = self.sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)
        self.signals()
        instance = self.sdl.SDL_JoystickGetDeviceInstanceID(self.index)
        self.joystick = ctypes.c_void_p(self.sdl.SDL_JoystickFromInstanceID(instance))
        assert self.joystick, "the game did not open the pad"

    def signals(self):
        return [signal for event in pygame.event.get() for signal in self.controls.handle(event)]

    def button(self, name, pressed=True):
        self.sdl.SDL_JoystickSetVirtualButton(self.joystick, getattr(pygame, f"CONTROLLER_BUTTON_{name}"), pressed)
        return self.signals()

    def axis(self, name, share):
        share = 2 * share - 1 if "TRIGGER" in name else share
        code = getattr(pygame, f"CONTROLLER_AXIS_{name}")
        self.sdl.SDL_JoystickSetVirtualAxis(self.joystick, code, round(32767 * share))
        return self.signals()

    def unplug(self):
        self.sdl.SDL_JoystickDetachVirtual(self.index)
        return self.signals()


@pytest.fixture
def pad(controls):
    pad = VirtualPad(controls)
    yield pad
    pad.unplug()


def test_a_stick_is_analogue_past_a_round_dead_zone(controls, pad):
    pad.axis("LEFTX", 0.12)
    pad.axis("LEFTY", -0.12)
    assert not controls.active
    assert controls.device is Device.KEYBOARD
    speeds = []
    for share in (0.2, 0.4, 0.6, 1.0):
        pad.axis("LEFTX", share)
        pad.axis("LEFTY", -share)
        right, forward, _ = controls.tick(0.0).stick
        assert right == pytest.approx(forward)
        speeds.append(math.hypot(right, forward))
    assert 0 < speeds[0] < 0.1 < speeds[1] < speeds[2] < speeds[3] == pytest.approx(1.0)


def test_the_right_stick_looks_and_does_not_start_the_clock(controls, pad):
    pad.axis("RIGHTY", -1.0)
    assert controls.look == pytest.approx((0.0, 1.0))
    assert not controls.active


def test_triggers_lift_in_tip_mode_and_turn_j3_in_joint_mode(controls, pad):
    pad.axis("TRIGGERRIGHT", 1.0)
    assert controls.tick(0.0) == Input(NOTHING, 0.0, (0.0, 0.0, pytest.approx(1.0)))
    pad.axis("TRIGGERRIGHT", 0.0)
    controls.mode = Mode.JOINT
    pad.axis("TRIGGERRIGHT", 1.0)
    assert controls.tick(0.0) == Input(Action.J3_UP)


def test_pads_come_and_go_mid_run(controls):
    down(controls, "W")
    for _ in range(2):
        pad = VirtualPad(controls)
        pad.button("X")
        pad.axis("LEFTX", 1.0)
        assert controls.tick(0.0) == Input(Action.FORWARD | Action.THROW, 0.0, (pytest.approx(1.0), 0.0, 0.0))
        assert pad.unplug() == [Shortcut.PAUSE]
        assert controls.tick(0.0) == Input(Action.FORWARD)
    assert VirtualPad(controls).unplug() == []
    assert controls.handle(pygame.Event(pygame.CONTROLLERDEVICEADDED, device_index=7)) == []


def test_a_stick_held_from_a_menu_must_return_to_the_centre(controls, pad):
    controls.enter(Context.MENU)
    assert [s for share in (0.7, 0.55, 0.9) for s in pad.axis("LEFTY", share)] == [Nav.DOWN]
    assert controls.update(0.4) == [Nav.DOWN]
    assert pad.button("A") == [Nav.ACCEPT]
    controls.enter(Context.PLAY)
    pad.axis("LEFTY", 0.8)
    assert not controls.active
    pad.axis("LEFTY", 0.0)
    pad.axis("LEFTY", 0.8)
    assert controls.tick(0.0).stick[1] < -0.5


def test_prompts_follow_the_device_last_used(controls, pad):
    wanted = Action.FORWARD, Action.LEFT, Action.BACK, Action.RIGHT, Action.GRIP
    pad.button("A")
    assert controls.labels(*wanted) == ["Left stick", "A"]
    tap(controls, "W")
    assert controls.labels(*wanted) == ["W", "A", "S", "D", "Space"]
