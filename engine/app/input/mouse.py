"""Thinning out a frame's mouse events, so that no flood of them can hold the keys up."""

from collections.abc import Iterable

import pygame

MOST_CLICKS = 8  # in one frame, as each costs a layout of the widgets. No hand is that quick

_WHEEL_BUTTONS = pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN  # pygame's copies of each MOUSEWHEEL event


def thinned(events: Iterable[pygame.Event]) -> list[pygame.Event]:
    """The events in order, with each run of motions as one, and without the wheel's buttons or surplus clicks."""
    kept: list[pygame.Event] = []
    clicks = 0
    dropped = set(_WHEEL_BUTTONS)
    for event in events:
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            if event.type == pygame.MOUSEBUTTONDOWN and event.button not in dropped:
                clicks += 1
                if clicks > MOST_CLICKS:
                    dropped.add(event.button)
            if event.button in dropped:
                continue
        elif event.type == pygame.MOUSEMOTION and kept and kept[-1].type == pygame.MOUSEMOTION:
            x, y = kept.pop().rel
            event.rel = event.rel[0] + x, event.rel[1] + y
        kept.append(event)
    return kept
