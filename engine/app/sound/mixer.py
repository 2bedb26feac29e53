"""The sound device. SDL plays whole sounds on its own thread, so a slow frame cannot break one."""

import contextlib
import os
import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from . import music, servo
from .synth import RATE, Wave, pcm, placed

STREAMS = 2  # the arms that can be heard at once
CHANNELS = 24  # for sounds that play once
ROOM = 0.98 - music.PEAK - STREAMS * servo.PEAK  # of full scale: all that those sounds may add up to

_BUFFER = 1024  # samples
_SLICE = 512  # samples for each entry of a sound's outline
_DELAY = 3 * _BUFFER / RATE  # seconds: the longest that a sound may wait to start
_MUSIC_STEP = 1 / 128  # SDL's finest change of volume; one a frame is inaudible


class _Playing(NamedTuple):
    since: float
    outline: Wave  # the highest level still to come, slice by slice

    def level(self, now: float) -> float:
        index = int(max(0.0, now - self.since - _DELAY) * RATE / _SLICE)
        return float(self.outline[min(index, len(self.outline) - 1)])


class Mixer:
    """Raises pygame.error when there is no device."""

    def __init__(self) -> None:
        pygame.mixer.quit()
        with _without_stderr():
            pygame.mixer.init(RATE, -16, 2, _BUFFER, allowedchanges=0)
        pygame.mixer.set_num_channels(1 + STREAMS + CHANNELS)
        self._music, *channels = map(pygame.mixer.Channel, range(1 + STREAMS + CHANNELS))
        self._streams, self._channels = channels[:STREAMS], channels[STREAMS:]
        self._playing: dict[int, _Playing] = {}
        self._idle_with: list[pygame.mixer.Sound | None] = [None] * STREAMS  # what waited on an idle stream

    @property
    def is_open(self) -> bool:
        """Ask before any other call: pygame's channels crash, rather than raise, once the mixer has shut."""
        return pygame.mixer.get_init() is not None

    def play(self, wave: Wave, gain: float, pan: float = 0.0, room: float = ROOM, share: float = 1.0) -> None:
        """Plays a mono wave, made quieter if it would take more than `share` of what is left of `room`.

        So the sum cannot clip. Nothing is ever cut short, since that would click: with no room, it is left out.
        """
        now = time.monotonic()
        self._playing = {i: sound for i, sound in self._playing.items() if self._channels[i].get_busy()}
        free = next((i for i in range(CHANNELS) if i not in self._playing), None)
        peaks = np.maximum.reduceat(np.abs(wave), np.arange(0, len(wave), _SLICE))
        outline = np.maximum.accumulate(peaks[::-1])[::-1]
        gain = min(gain, share * (room - sum(sound.level(now) for sound in self._playing.values())) / float(outline[0]))
        if free is not None and gain * outline[0] > 0.002:
            self._channels[free].play(_sound(wave, pan, gain))
            self._playing[free] = _Playing(now, np.float32(gain) * outline)

    def needs_wave(self, stream: int) -> bool:
        """Whether it can take another wave.

        One that is queued just as the last ends is never started. A channel is also idle for an instant between
        any two waves, so it counts as stuck only if the same wave is still waiting at the next look.
        """
        channel = self._streams[stream]
        waiting = channel.get_queue()
        idle_with = None if channel.get_busy() else waiting
        stuck = idle_with is self._idle_with[stream]
        self._idle_with[stream] = idle_with
        return waiting is None or (idle_with is not None and stuck)

    def feed(self, stream: int, wave: Wave, gain: float, pan: float) -> None:
        """Follows on from the stream's last wave without a gap."""
        channel = self._streams[stream]
        (channel.queue if channel.get_busy() else channel.play)(_sound(wave, pan, gain))

    def loop(self, tune: NDArray[np.int16]) -> None:
        """Starts the music, in silence."""
        sound = pygame.mixer.Sound(buffer=tune.data)
        sound.set_volume(0.0)
        self._music.play(sound, loops=-1)

    def ease_music(self, volume: float) -> None:
        """One step towards `volume`."""
        if sound := self._music.get_sound():
            gap = volume - sound.get_volume()
            if abs(gap) > _MUSIC_STEP / 2:
                sound.set_volume(sound.get_volume() + (_MUSIC_STEP if gap > 0 else -_MUSIC_STEP))

    def close(self) -> None:
        pygame.mixer.quit()


def _sound(wave: Wave, pan: float, gain: float) -> pygame.mixer.Sound:
    return pygame.mixer.Sound(buffer=pcm(placed(wave, pan, gain)).data)


@contextlib.contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA prints a screenful when it finds no card."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            kept = os.dup(2)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, 2)
            os.dup2(nowhere.fileno(), 2)
        yield
