"""What a player is shown and told in a game."""

from app.test_coaching import pass_time

from engine.app.play.coach import on_target
from engine.play.catalogue import find_level


def with_a_block(player, game):
    """The hand begins beside the end of the belt."""
    player.drop(find_level(game).path)
    live = player.screen.live
    player.hold("A", lambda: live.guides.target >= 0 or live.command_source.controller.at[1] < -0.17)
    player.until(lambda: live.guides.target >= 0)
    player.press("SPACE")
    player.until(lambda: live.command_source.controller.arm.hold and not live.command_source.busy)
    pass_time(player, 60)
    return live


def test_the_outline_is_green_only_where_a_piece_would_be_neat(driver):
    live = with_a_block(driver, "sky-high")
    seen = []
    driver.hold("D", lambda: seen.append((live.guides.footprint[1][1], on_target(live))) or seen[-1][0] > 0.2)
    green = [y for y, lit in seen if lit]
    assert green and 0.11 < min(green) <= max(green) < 0.15


def test_a_tapped_throw_that_misses_is_explained(driver):
    driver.drop(find_level("hoops").path)
    live = driver.screen.live
    driver.press("UP")
    driver.until(lambda: live.guides.target >= 0)
    pass_time(driver, 60)
    driver.press("SPACE")
    driver.until(lambda: live.command_source.controller.arm.hold and not live.command_source.busy)
    driver.hold("RETURN", lambda: live.command_source.aiming)
    driver.until(lambda: driver.run.data.game.sides[0]["missed"])
    assert "steer the arc" in driver.reads


def test_a_patient_throw_that_was_never_steered_is_explained(driver):
    driver.drop(find_level("hoops").path)
    live = driver.screen.live
    driver.press("SPACE")
    driver.until(lambda: live.guides.target >= 0 and live.run.tick > 240)
    driver.press("SPACE")
    driver.until(lambda: live.command_source.controller.arm.hold and not live.command_source.busy)
    driver.hold("RETURN", lambda: live.guides.aim and not live.guides.unsteady)
    pass_time(driver, 300)
    assert "steer the arc with W A S D" in driver.reads
