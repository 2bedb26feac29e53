"""All that the window needs of sound. With no device, every call does nothing."""

import math
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np
import pygame
from numpy.typing import NDArray

from .effects import Cue, effects
from .mixer import ROOM, STREAMS, Mixer
from .music import music
from .soundscape import OneShot, Soundscape
from .synth import pcm
from .toys import toy_waves

if TYPE_CHECKING:
    from ...planning.faults import Fault
    from ...play.level import Level
    from ...sim.snapshot import Snapshot
    from ..settings import Settings

_IMPACT_ROOM = 0.6 * ROOM  # an avalanche leaves the rest for goals and fanfares
_IMPACT_SHARE = 0.7  # of the room that is left, so that the next impact is heard too
_STALE = 0.1  # seconds without a snapshot, after which the arms count as stopped
_BUMP_REST = 0.35  # seconds without a fault before another one bumps
_STRETCHES = 0.03, 0.12  # seconds of motor sound made at a time: longer when frames are slow


class Audio:
    def __init__(self, settings: "Settings") -> None:
        self._settings = settings
        self._mixer: Mixer | None = None
        self._effects: Future[object] | None = None
        self._music: Future[NDArray[np.int16]] | None = None
        self._soundscape: Soundscape | None = None
        self._cues: list[Cue] = []
        self._yaw = 0.0
        self._frames = 0
        self._updated = self._observed = self._faulted = -math.inf

    def begin(self, level: "Level") -> None:
        self._soundscape = Soundscape(level)

    def observe(self, snapshot: "Snapshot") -> None:
        if self._soundscape:
            self._soundscape.observe(snapshot)
            self._observed = time.monotonic()

    def look_from(self, yaw: float) -> None:
        self._yaw = yaw

    def fault(self, fault: "Fault | None") -> None:
        """Plays a bump as a fault begins: only once for an arm that slides along a limit."""
        if fault is not None:
            now = time.monotonic()
            if now - self._faulted > _BUMP_REST:
                self.play(Cue.LIMIT)
            self._faulted = now

    def play(self, cue: Cue) -> None:
        if cue not in self._cues:
            self._cues.append(cue)

    def update(self) -> None:
        """Sounds all that has been asked for since the last frame."""
        self._frames += 1
        try:
            if self._frames == 2:  # the first picture does not wait for the device
                self._open()
            self._sound()
        except pygame.error:
            self.close()

    def finish_loading(self) -> None:
        """Waits for the sounds that are made in the background, as a benchmark must before it starts."""
        while self._frames < 2:
            self.update()
        if self._music:
            self._music.result()
        self.update()

    def close(self) -> None:
        if self._mixer:
            self._mixer.close()
        self._mixer = None

    @property
    def ready(self) -> bool:
        """Whether there is a device, and the effects and the music have been made."""
        return self._mixer is not None and self._mixer.is_open and self._music is None

    def _open(self) -> None:
        self._mixer = Mixer()
        # numpy lets go of the interpreter while it works, so frames go on meanwhile.
        composer = ThreadPoolExecutor(1, "composer")
        composer.submit(toy_waves)
        self._effects = composer.submit(effects)
        self._music = composer.submit(lambda: pcm(music()))
        composer.shutdown(wait=False)

    def _sound(self) -> None:
        scape, mixer = self._soundscape, self._mixer
        cues, self._cues = self._cues, []
        events = scape.take_events() if scape else []
        if mixer is None or not mixer.is_open or self._effects is None or not self._effects.done():
            return
        if self._music and self._music.done():
            mixer.loop(self._music.result())
            self._music = None
        mixer.ease_music(_gain(self._settings.music_volume))
        volume = _gain(self._settings.effects_volume)
        shots = [OneShot(effects()[cue]) for cue in cues]
        if scape:
            shots += [shot for event in events for shot in scape.shots(event, self._yaw)]
            shots += scape.take_grains(self._yaw)
            self._run_servos(mixer, scape, volume)
        for shot in shots:
            limits = (_IMPACT_ROOM, _IMPACT_SHARE) if shot.is_impact else (ROOM, 1.0)
            mixer.play(shot.wave, volume * shot.gain, shot.pan, *limits)

    def _run_servos(self, mixer: Mixer, scape: Soundscape, volume: float) -> None:
        now = time.monotonic()
        stretch = min(max(2.0 * (now - self._updated), _STRETCHES[0]), _STRETCHES[1])
        self._updated = now
        for stream in range(min(STREAMS, len(scape.servos))):
            if mixer.needs_wave(stream):
                # With more arms than streams, each voice speaks for several.
                speed = max(scape.speeds[stream::STREAMS]) if now - self._observed < _STALE else 0.0
                wave = scape.servos[stream].run(speed, stretch)
                if wave is not None:
                    mixer.feed(stream, wave, volume, scape.arm_pan(stream, self._yaw))


def _gain(volume: float) -> float:
    """From a slider to an amplitude, so that half way sounds about half as loud."""
    return float(volume**1.5)
