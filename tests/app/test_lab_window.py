"""The Lab in a real window, with real keys and a real mouse."""

import pytest
from app.real_window import real_game

TIP = "[1000 * value for value in screen.lab.tool()[1]]"


@pytest.mark.slow
def test_typed_moves_and_a_dragged_target_move_the_arm():
    with real_game("lab", "six-axis") as game:

        def run(line):
            game.xdotool("type", "--delay", 2, line)
            game.wait_for(f"screen.box.text == {line!r}")
            game.press("Return")
            game.wait_for("screen.box.text == '' and not screen.lab.moving")

        def pixel(point):
            return game.ask(f"screen.live.viewport.orbit.camera.project({point}, app.window.surface.size)")[:2]

        def move_to(point, *then):
            game.xdotool("mousemove", "--window", game.window, *map(round, pixel(point)), *then)
            game.settle()

        game.wait_for("name == 'LabScreen'")
        game.press("slash")
        game.wait_for("screen.ui.editing")
        run("J, 400, -100, 250, 0, 1.571, 0, 0.5")
        assert game.ask(TIP) == pytest.approx([400, -100, 250], abs=0.1)
        run("l,400,50,250,0,1.571,0,400,2000,")
        assert game.ask(TIP) == pytest.approx([400, 50, 250], abs=0.1)
        game.press("Escape")

        game.click(*pixel((0.45, -0.25, 0.0)))
        game.wait_for("screen.lab.target_placed")
        move_to("screen.lab.foot()", "mousedown", 1)
        move_to((0.5, 0.15, 0.0))
        move_to((0.5, 0.15, 0.0), "mouseup", 1)
        game.wait_for("not screen.lab.moving")
        assert game.ask(TIP) == pytest.approx([500, 150, 90], abs=8)
