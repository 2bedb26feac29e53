import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pygame
import pytest

from engine.app.settings import Settings
from engine.app.sound import Audio, Cue
from engine.app.sound.effects import HARDNESSES, LADDER, effects, impact, score
from engine.app.sound.mixer import Mixer
from engine.app.sound.music import music
from engine.app.sound.servo import PEAK, Servo
from engine.app.sound.soundscape import Soundscape
from engine.app.sound.synth import RATE
from engine.paths import LEVELS
from engine.planning.faults import Fault
from engine.play.level import load_level
from engine.sim.snapshot import ArmState, Event, Happening, Snapshot

CLICK = 0.001  # a step of this size between two samples reads as about a half of it below


def clickiness(wave):
    """The peak above 14 kHz, where no sound has anything of its own and a click has plenty."""
    taps = np.arange(-64, 65)
    high_pass = (np.sinc(taps) - 32000 / RATE * np.sinc(taps * 32000 / RATE)) * np.blackman(len(taps))
    sides = wave.reshape(len(wave), -1).T
    return 3.5 * max(np.abs(np.convolve(side, high_pass)).max() for side in sides)


def pitch(wave):
    return np.abs(np.fft.rfft(wave, 4 * RATE)).argmax() / 4


@pytest.fixture(scope="module")
def level():
    return load_level(LEVELS / "learm" / "first-lift.toml")


def snapshot(tick, turned=0.0, events=(), progress=(0,)):
    arm = ArmState(np.array([turned, 0.0, 0.0, 0.0, 0.0]), 1.0)
    return Snapshot(tick, (arm,), np.zeros((1, 3)), np.array([[1.0, 0, 0, 0]]), tuple(events), progress)


def test_the_click_detector_hears_a_sound_cut_short():
    wave = effects()[Cue.GOLD]
    assert clickiness(wave[: np.abs(wave).argmax()]) > 50 * CLICK


def test_every_effect_is_audible_and_has_no_click_at_either_end_or_within():
    waves = [*effects().values(), *map(score, range(len(LADDER)))]
    waves += [0.3 * impact(semitone, hardness) for semitone in (-17, 0, 17) for hardness in range(HARDNESSES)]
    assert set(effects()) == set(Cue)
    for wave in waves:
        assert 0.05 < np.abs(wave).max() < 0.5
        assert wave[0] == wave[-1] == 0.0
        assert clickiness(wave) < CLICK


def test_a_better_medal_has_a_longer_fanfare():
    lengths = [len(effects()[cue]) for cue in (Cue.FINISH, Cue.BRONZE, Cue.SILVER, Cue.GOLD)]
    assert lengths == sorted(set(lengths))


def test_the_music_is_quiet_and_loops_without_a_seam():
    loop = music()
    assert len(loop) >= 45 * RATE
    assert np.abs(loop).max() < 0.25
    seam = np.concatenate([loop[-RATE:], loop[:RATE]]) * np.hanning(2 * RATE)[:, None]
    assert clickiness(seam) < CLICK
    loudness = loop[: len(loop) // (RATE // 4) * (RATE // 4)].reshape(-1, RATE // 2).std(axis=1)
    assert loudness.min() > 0.001


def hum(servo, speeds):
    return [wave for speed in speeds if (wave := servo.run(speed, 0.03)) is not None]


def test_a_servo_rises_with_speed_and_a_larger_arm_is_deeper():
    def steady(reach, speed):
        return np.concatenate(hum(Servo(reach, soft=False), [speed] * 20)[10:])

    assert pitch(steady(0.35, 300)) > 1.3 * pitch(steady(0.35, 40))
    assert steady(0.35, 300).std() > 1.5 * steady(0.35, 40).std()
    assert pitch(steady(2.0, 100)) < 0.5 * pitch(steady(0.35, 100))


@pytest.mark.parametrize(("reach", "soft"), [(0.1, False), (0.6, True), (3.0, False)])
def test_a_servo_never_clicks_even_when_a_stretch_comes_late(reach, soft):
    servo = Servo(reach, soft)
    stretches = hum(servo, [*np.random.default_rng(1).choice([0, 30, 5000], 60), *[0] * 10])
    assert servo.run(0.0, 0.03) is None
    assert max(np.abs(stretch).max() for stretch in stretches) <= PEAK
    assert clickiness(np.concatenate(stretches)) < CLICK
    assert max(map(clickiness, stretches)) < 4 * CLICK


def test_an_impact_is_louder_with_force_and_comes_from_its_side_of_the_screen(level):
    def shot(speed, y, yaw):
        return next(Soundscape(level).shots(Event(Happening.IMPACT, (0.1, y, 0.0), 0, speed), yaw))

    assert shot(1.2, 0.0, 0.0).gain > 2 * shot(0.2, 0.0, 0.0).gain > 0
    # Seen from +x, +y is on the right.
    assert shot(1.0, 0.3, 0.0).pan > 0.3 > -0.3 > shot(1.0, -0.3, 0.0).pan
    assert shot(1.0, 0.3, np.pi).pan < -0.3


def test_each_block_that_scores_is_higher_than_the_last(level):
    scape, pitches = Soundscape(level), []
    for count in range(1, 7):
        scape.observe(snapshot(count, events=[Event(Happening.SCORE, (0, 0, 0))], progress=(count,)))
        pitches += [pitch(shot.wave) for event in scape.take_events() for shot in scape.shots(event, 0.0)]
    assert len(pitches) == 6
    assert all(higher > lower for lower, higher in pairwise(pitches))


def test_every_happening_sounds_and_only_a_fast_release_whooshes(level):
    def waves(kind, speed):
        return [id(shot.wave) for shot in Soundscape(level).shots(Event(kind, (0, 0, 0), 0, speed), 0.0)]

    assert all(waves(kind, 0.5) for kind in Happening)
    assert id(effects()[Cue.FLICK]) in waves(Happening.RELEASE, 1.2)
    assert id(effects()[Cue.FLICK]) not in waves(Happening.RELEASE, 0.05)


@pytest.mark.parametrize(
    ("name", "cue"),
    [("air-mail", Cue.FLICK), ("roundabout", Cue.SLING), ("dead-weight", Cue.HEAVE), ("first-curl", Cue.WHIP)],
)
def test_each_family_lets_a_throw_go_with_its_own_sound(name, cue):
    scape = Soundscape(load_level(next(LEVELS.glob(f"*/{name}.toml"))))
    assert any(shot.wave is effects()[cue] for shot in scape.shots(Event(Happening.RELEASE, (0, 0, 0), 0, 9.0), 0.0))


def wait_until_ready(audio):
    deadline = time.monotonic() + 30
    while not audio.ready:
        assert time.monotonic() < deadline
        audio.update()
        time.sleep(0.002)


@pytest.fixture
def record(tmp_path, monkeypatch, level):
    """Plays frames through SDL's real mixer, and returns what it sent to the speakers."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(tmp_path / "speakers.raw"))

    def record(settings, frames, each_frame):
        audio = Audio(settings)
        wait_until_ready(audio)
        audio.begin(level)
        for frame in range(frames):
            each_frame(audio, frame)
            audio.update()
            time.sleep(1 / 60)
        audio.close()
        speakers = np.fromfile(tmp_path / "speakers.raw", np.int16).reshape(-1, 2) / 32768
        speakers[-2000:] *= np.linspace(1, 0, 2000)[:, None]  # the recording's own end is not a click
        return speakers

    return record


def test_two_hundred_blocks_landing_in_a_fanfare_neither_clip_nor_click(record):
    random = np.random.default_rng(2)

    def avalanche(audio, frame):
        hits = [Event(Happening.IMPACT, tuple(random.uniform(-0.3, 0.3, 3)), i, 3.0) for i in range(200)]
        others = [Event(kind, (0, 0, 0), 0, 2.0) for kind in Happening if frame % 10 == 0]
        audio.observe(snapshot(2 * frame, 0.1 * frame, hits + others))
        for cue in Cue if frame == 45 else ():
            audio.play(cue)

    speakers = record(Settings(effects_volume=1.0, music_volume=1.0), 70, avalanche)
    assert 0.25 < np.abs(speakers).max() < 0.98
    assert clickiness(speakers) < 5 * CLICK


def test_a_moving_arm_hums_and_falls_silent_when_the_game_pauses(record):
    def move_then_pause(audio, frame):
        if frame < 20:
            audio.observe(snapshot(2 * frame, 0.05 * frame))

    speakers = record(Settings(music_volume=0.0), 70, move_then_pause)
    assert np.abs(speakers).max() > 0.01
    assert not speakers[-RATE // 10 :].any()


def test_a_motor_wave_stranded_on_an_idle_channel_does_not_silence_it_for_good():
    class Stranded:
        """As pygame leaves a channel when a sound is queued just as the last one ends."""

        def __init__(self):
            self.waiting, self.playing = object(), None

        def get_queue(self):
            return self.waiting

        def get_busy(self):
            return self.playing is not None

        def play(self, sound):
            self.waiting, self.playing = None, sound

    mixer = Mixer()
    mixer._streams[0] = channel = Stranded()
    assert [mixer.needs_wave(0), mixer.needs_wave(0)] == [False, True]  # at first it may only be between two waves
    mixer.feed(0, np.zeros(100, np.float32), 1.0, 0.0)
    mixer.close()
    assert channel.get_busy()


def test_effects_and_music_have_their_own_volumes(record):
    def bump(audio, frame):
        audio.fault(Fault(1, "elbow would hit the desk"))

    assert not record(Settings(effects_volume=0.0, music_volume=0.0), 10, bump).any()
    assert record(Settings(effects_volume=0.0, music_volume=1.0), 20, bump).any()
    one_bump = record(Settings(effects_volume=1.0, music_volume=0.0), 30, bump)
    assert 0 < np.ptp(np.flatnonzero(one_bump[:, 0])) <= len(effects()[Cue.LIMIT])


def play_a_little(audio, level):
    audio.begin(level)
    for tick in range(5):
        audio.observe(snapshot(tick, 0.1 * tick, [Event(Happening.GRAB, (0, 0, 0), 0)]))
        audio.play(Cue.GOLD)
        audio.update()


def test_with_no_sound_device_it_plays_in_silence(monkeypatch, capfd, level):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    audio = Audio(Settings())
    play_a_little(audio, level)
    assert not audio.ready
    assert capfd.readouterr().err == ""


def test_when_the_device_vanishes_it_carries_on_in_silence(level):
    audio = Audio(Settings())
    wait_until_ready(audio)
    pygame.mixer.quit()
    play_a_little(audio, level)
    assert not audio.ready


def test_the_first_frame_waits_for_neither_the_device_nor_the_compiler():
    start = """
import sys, pygame
from engine.app.input import Controls
from engine.app.settings import settings_file
from engine.saves.storage import Storage
from engine.app.sound import Audio
Audio(settings_file(Storage()).value).update()
assert not pygame.mixer.get_init() and "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", start], cwd=Path(__file__).parents[2], check=True)
