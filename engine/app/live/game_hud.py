"""What is written over a game for points, in play or in a replay. All of it is read from a Snapshot."""

from math import ceil, cos, tau

from ...play.arcade.medals import medal_scores
from ...play.arcade.scoreboard import Scoreboard, Standing, scoreboard
from ...play.level import Level
from ...play.medals import Medal
from ...sim.snapshot import Snapshot
from ...sim.stage import Block
from ...view.theme import BLOCK_COLOURS
from ..widgets import Area, Ui, style
from .hud import block_symbol, draw_chip, draw_digits

_WIDTH = 244  # points, of the cards at the side
_HURRY = 10.0  # seconds left, below which the clock is red and shows tenths
_MOST_ORDERS, _MOST_PIPS = 6, 6
_PIECE = 26  # points: the side of a plain block, as the next piece
_CALM = 0.05  # of a full gust


def draw_game(ui: Ui, top: Area, corner: Area, level: Level, snapshot: Snapshot, best: int = 0) -> None:
    """The clock is cut off `top`, and the rest off the top of `corner`. `best` is the score to beat."""
    board = scoreboard(level, snapshot)
    draw_time_left(ui, top, level, board)
    for side, standing in enumerate(board.sides):
        draw_score(ui, corner, level, standing, best, f"Side {side + 1}" if len(board.sides) > 1 else level.file.name)
    draw_orders(ui, corner, level, board)
    if len({(block.box.half, _peculiarity(block)) for block in level.stage.fed_blocks}) > 1 or _has_orders(level):
        draw_next(ui, corner, level, board)  # unless any is as good as another
    draw_banner(ui, board)


def draw_time_left(ui: Ui, top: Area, level: Level, board: Scoreboard) -> None:
    """With the wind under it, while there is any."""
    game, left = level.file.game, board.time_left
    assert game
    hurry, card = left < _HURRY, top.cut_top(70, 6).centred(150, 70)
    beat = 0.5 + 0.5 * cos(tau * left) if hurry and left > 0 else 0.0  # it flashes as each second goes
    ui.box(card, style.GLASS, 14)
    if hurry:
        ui.box(card, style.BAD, 14, line=2 + round(3 * beat))
    inside = card.inset(16, 10)
    colour = style.BAD if hurry else style.GOOD
    ui.progress(inside.cut_bottom(6, 2), left / (game.full or game.clock), colour)
    words = f"{ceil(10 * left) / 10:.1f}" if hurry else str(ceil(left))
    draw_digits(ui, inside, words, 42, style.BAD if hurry else style.TEXT)
    if abs(board.wind) > _CALM:
        draw_chip(ui, top, f"Wind {'•' * ceil(3 * abs(board.wind))}", style.COOL)


def draw_score(ui: Ui, corner: Area, level: Level, standing: Standing, best: int = 0, title: str = "") -> None:
    """One side's score, multiplier, streak, lives and next medal."""
    game, medals = level.file.game, medal_scores(level.file)
    assert game
    has_streaks, has_lives = game.multiplier > 1, standing.lives is not None
    card = corner.cut_top(84 + 26 * (bool(medals) + has_streaks + has_lives), 6).cut_left(min(_WIDTH, corner.w))
    ui.box(card, style.GLASS, 14)
    inside = card.inset(16, 10)
    heading, row = inside.cut_top(20, 0), inside.cut_top(44, 0)
    if best:
        words, colour = ("New best!", style.GOOD) if standing.score > best else (f"Best {best:,}", style.MUTED)
        ui.text(heading.cut_right(ui.width(words, style.SMALL, True)), words, style.SMALL, colour, bold=True)
    ui.text(heading, title, style.SMALL, style.MUTED, bold=True)
    if has_streaks:
        badge, raised = row.cut_right(54, 4).centred(54, 36), standing.multiplier > 1
        heat = style.mix(style.ACCENT, style.BAD, max(standing.multiplier - 2, 0) / max(game.multiplier - 2, 1))
        ui.box(badge, heat if raised else style.RAISED)
        ui.text(badge, f"×{standing.multiplier}", 23, style.INK if raised else style.FAINT, bold=True, align="centre")
    points = f"{standing.score:,}"
    ui.text(row, points, 36 if len(points) < 8 else 26, bold=True)
    if medals:
        _draw_next_medal(ui, inside.cut_top(26, 0), medals, standing.score)
    if has_streaks:
        at_most = standing.multiplier == game.multiplier
        steps = game.streak if at_most else standing.streak % game.streak
        _draw_pips(ui, inside.cut_top(26, 0), f"Streak {standing.streak}", steps, game.streak, style.ACCENT)
    if standing.lives is not None:
        _draw_pips(ui, inside.cut_top(26, 0), f"Lives {standing.lives}", standing.lives, game.lives or 0, style.BAD)


def draw_orders(ui: Ui, corner: Area, level: Level, board: Scoreboard) -> None:
    """In the order of their bins, so that a line stays where the eye last found it."""
    if not (orders := board.orders[:_MOST_ORDERS]):
        return
    card = corner.cut_top(28 * len(orders) + 16, 6).cut_left(min(_WIDTH, corner.w))
    ui.box(card, style.GLASS, 14)
    inside = card.inset(16, 8)
    for order in orders:
        row, colour = inside.cut_top(28, 0), style.from_rgb(BLOCK_COLOURS[order.colour])
        urgent = order.share_left < 0.25
        ui.box(pip := row.cut_left(20).centred(20, 20), colour, 5)
        ui.icon(pip, block_symbol(order.colour), style.TEXT, 12)
        ui.text(row.cut_left(72, 4), level.zones[order.zone].name, 15)
        ink = style.BAD if urgent else style.MUTED
        ui.text(row.cut_right(24, 6), str(ceil(order.seconds_left)), 15, ink, bold=True, align="right")
        ui.progress(row.centred(row.w, 6), order.share_left, style.BAD if urgent else colour)


def draw_next(ui: Ui, corner: Area, level: Level, board: Scoreboard, feeder: int = 0) -> None:
    """The piece that a feeder will bring next, from the side and to scale."""
    if feeder >= len(board.next_blocks) or not (block := board.next_blocks[feeder]):
        return
    words = _peculiarity(block)
    card = corner.cut_top(52, 6).cut_left(146 + (ui.width(words, 15) + 4) * bool(words))
    ui.box(card, style.GLASS, 14)
    inside = card.inset(16, 6)
    ui.text(inside.cut_left(42), "Next", 15, style.MUTED, bold=True)
    frame, (x, y, z) = inside.cut_left(64), block.box.half
    scale = min(2 * _PIECE / level.stage.rigs[0].block_size, frame.w / max(x, y), frame.h / z)
    piece = frame.centred(scale * max(x, y), scale * z)
    ui.box(piece, style.from_rgb(BLOCK_COLOURS[block.colour]), piece.h if block.ball else 3)
    ui.icon(piece, block_symbol(block.colour), style.TEXT, 0.6 * min(piece.w, piece.h))
    ui.text(inside.inflate(12, 0).move(6, 0), words, 15)


def draw_banner(ui: Ui, board: Scoreboard) -> None:
    """The buzzer's, under the clock."""
    if board.buzzer and not board.over:
        words = f"Last shot!  {board.last_shot:.1f}" if board.last_shot else "Time!"
        ui.outlined(Area(0, 120, ui.area.w, 60), words, 46, style.ACCENT)


def _draw_next_medal(ui: Ui, row: Area, medals: dict[Medal, int], score: int) -> None:
    name = next((name for name in reversed(medals) if score < medals[name]), next(iter(medals)))
    since = max((least for least in medals.values() if least < medals[name]), default=0)
    words = f"{medals[name]:,}"
    ui.text(row.cut_right(ui.width(words, style.SMALL, True), 5), words, style.SMALL, style.MEDALS[name], bold=True)
    ui.medal(row.cut_right(18), name, 18)
    ui.progress(row.centred(row.w, 6), (score - since) / (medals[name] - since), style.MEDALS[name])


def _draw_pips(ui: Ui, row: Area, words: str, lit: int, count: int, colour: style.Colour) -> None:
    for index in reversed(range(count if count <= _MOST_PIPS else 0)):
        ui.box(row.cut_right(14, 5).centred(14, 14), colour if index < lit else style.LIT, 7)
    ui.text(row, words, 15)


def _peculiarity(block: Block) -> str:
    return "Fragile" if block.fragile else "Heavy" if block.weight > 1 else "Ball" if block.ball else ""


def _has_orders(level: Level) -> bool:
    return any(basket.orders for basket in level.file.basket)
