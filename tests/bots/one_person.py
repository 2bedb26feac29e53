"""One expert who plays both roles of a pair level, changing arm whenever the one in hand can be left to itself."""

from engine.bots.key_presser import EXPERT
from engine.bots.pairs import seat_bots
from engine.control.actions import Input
from engine.sim.clock import ticks

LONGEST = ticks(60)


def play_alone(level, yaw, seed, route):
    """Changing arm costs nothing, and a role that is only waiting or watching goes on meanwhile."""
    bots, hand = seat_bots(level, yaw, [EXPERT] * 2, seed, route), 0
    run, put_off = bots[0].run, [None, None]  # the keys that each role is waiting to press
    while not run.result and run.tick < LONGEST:
        wanted = [keys or bot.tick() for keys, bot in zip(put_off, bots, strict=True)]
        if not wanted[hand].held and wanted[1 - hand].held:
            hand = 1 - hand
        for seat, bot in enumerate(bots):
            put_off[seat] = wanted[seat] if seat != hand and wanted[seat].held else None
            command = bot.player.command_source.command(wanted[seat] if seat == hand else Input())
        run.step(command)
    return run
