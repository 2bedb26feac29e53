"""Edits to a level's things, and what they leave in its file."""

import tomllib
from random import Random

import numpy as np
import pytest

from engine import paths
from engine.authoring import arranging, palette
from engine.authoring.draft import LevelDraft
from engine.authoring.landing import Landing
from engine.authoring.reviewing import Attempt, Checked, Ranges, review
from engine.authoring.things import Layout
from engine.errors import InputError
from engine.play.audit import audit
from engine.play.catalogue import arcade_games, find_level, shipped_levels
from engine.toml_text import as_file

BANK = find_level("bank-holiday").path
DOWN = (0.0, 0.0, -1.0)


def layout_of(draft):
    return Layout(draft.table, draft.level)


def drop(draft, name, x, y):
    offer = next(offer for offer in palette.offers() if offer.name == name)
    table, things = arranging.added(draft.table, offer.scaled(draft.level, "blue"))
    level = draft.tried(table)
    shift = Landing(Layout(table, level), things, level, new=True).under((x, y, 5000.0), DOWN, 10)
    draft.edit(arranging.moved(table, things, level, shift), things)
    return draft.table[things[0][0]][things[0][1]]


def test_opening_and_saving_any_shipped_level_changes_no_byte_and_makes_a_copy(home):
    for entry in (*shipped_levels(), *arcade_games()):
        before, copy = entry.path.read_bytes(), LevelDraft.copy_of(entry.path).save()
        assert (copy.parent, copy.read_bytes(), entry.path.read_bytes()) == (home / "levels", before, before)
    shipped = LevelDraft(BANK)
    drop(shipped, "Block", 100, -100)
    assert paths.LEVELS not in shipped.save().parents


@pytest.mark.parametrize(
    "spelt", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n").replace("colour", "Color")]
)
def test_an_edit_changes_only_its_own_numbers_and_undo_brings_every_byte_back(spelt, tmp_path):
    (path := tmp_path / "mine.toml").write_bytes(before := spelt(BANK.read_text(encoding="utf-8")).encode())
    draft = LevelDraft(path)
    draft.edit(arranging.moved(draft.table, [("block", 1)], draft.level, (10, 0, 0)))
    assert draft.save().read_bytes() == before.replace(b"[120, 85, 25]", b"[130, 85, 25]")
    draft.edit(arranging.removed(draft.table, [("solid", 0), ("zone", 0)]))
    assert b"# the board" in draft.save().read_bytes() and not draft.level.goals
    draft.undo(), draft.undo()
    assert draft.save().read_bytes() == before


def test_any_run_of_edits_leaves_a_text_that_says_the_level():
    rng = Random(3)
    for entry in rng.sample([*shipped_levels(), *arcade_games()], 6):
        draft = LevelDraft(entry.path)
        for _ in range(8):
            table, level = draft.table, draft.level
            things = rng.sample(every := layout_of(draft).things[len(table["arm"]) :], min(len(every), 2))
            edits = (
                arranging.moved(table, things, level, (7.5, -3, 0)),
                arranging.turned(table, things, level, (0, 0, 0), 15),
                arranging.mirrored(table, things, level, 1),
                arranging.removed(table, things),
                arranging.added(table, arranging.excerpt(table, things))[0],
            )
            draft.edit(rng.choice(edits))
            assert tomllib.loads(draft.written()) == draft.content.sound


def test_a_dropped_thing_lands_on_what_is_under_it():
    draft = LevelDraft()
    assert drop(draft, "Table", 302, 98)["at"] == [300, 100, 20]
    assert drop(draft, "Pad", 300, 100)["at"] == [300, 100, 40]
    assert drop(draft, "Block", 310, 100)["at"] == [310, 100, 65]
    assert drop(draft, "Block", 320, 100)["at"] == [310, 100, 115]  # centred on the one below
    assert drop(draft, "Block", 380, 100)["at"] == [380, 100, 65]  # its edge is on the table
    assert drop(draft, "Hoop", 300, -300)["at"] == [300, -300, 100]
    drop(draft, "Ramp", 600, 0)
    assert drop(draft, "Block", 600, 0)["at"][2] > 80
    assert not [problem for problem in audit(draft.level).problems if "overlaps" in problem]


@pytest.mark.parametrize("some", [slice(1, 3), pytest.param(slice(None), marks=pytest.mark.slow)])
def test_every_offer_drops_soundly_for_every_arm(some):
    for arm in [offer for offer in palette.offers() if offer.group == "Arms"][some]:
        draft = LevelDraft()
        draft.edit(palette.with_arm(draft, 0, arm.part["arm"][0]["model"]))
        for place, offer in enumerate(offer for offer in palette.offers() if offer.group != "Arms"):
            drop(draft, offer.name, 8 * draft.block * (place + 1), 0)
            assert not draft.content.fault


@pytest.mark.parametrize(("name", "count"), [("Row", 4), ("Wall", 12), ("Pyramid", 10)])
def test_a_pattern_is_centred_and_nothing_in_it_overlaps(name, count):
    draft = LevelDraft()
    drop(draft, "Block", 400, 0)
    shifts = arranging.pattern(name, 4, 3, (0, 52, 0), 50)
    draft.edit(*arranging.repeated(draft.table, draft.cursor, draft.level, shifts))
    places = np.array([block["at"] for block in draft.table["block"]])
    assert (len(draft.cursor), places[:, 1].mean(), audit(draft.level).problems) == (count, 0, [])


def test_a_hinge_goes_with_its_block_and_a_pasted_zone_gets_a_name_and_a_goal_of_its_own():
    draft = LevelDraft()
    drop(draft, "Seesaw", 300, 100)
    [seesaw] = arranging.turned(draft.table, draft.cursor, draft.level, (0, 0, 0), 90)["block"]
    assert (seesaw["at"], seesaw["hinge"], seesaw["yaw"]) == (
        [-100, 300, 40],
        {"at": [-100, 300, 40], "axis": [-1, 0, 0]},
        90,
    )
    drop(draft, "Bin", 500, 0)
    copied = as_file(arranging.excerpt(draft.table, draft.cursor))
    draft.edit(*arranging.added(draft.table, arranging.from_text(copied)))
    assert (
        [goal["zone"] for goal in draft.table["goal"]] == [zone.name for zone in draft.level.zones] == ["bin", "bin 2"]
    )
    for text in ("", "hello", "block = 3", "[[zone]]\nwall = 3"):
        with pytest.raises(InputError, match="nothing to paste"):
            arranging.from_text(text)


def examined(draft, thorough):
    return {type(found): found for found in review(draft.table, draft.content.source.arms, thorough)}


def test_findings_name_the_things_at_fault():
    draft = LevelDraft()
    drop(draft, "Block", 120, 0), drop(draft, "Wall", 300, 0), drop(draft, "Plate", 120, 100)
    draft.edit(arranging.moved(draft.table, [("block", 0)], draft.level, (170, 0, 0)))
    assert examined(draft, False)[Checked].remarks[0][1:] == (True, (("block", 0), ("solid", 0)))
    draft.undo()
    assert [remark[1:] for remark in examined(draft, False)[Checked].remarks] == [(False, (("plate", 0),))]


@pytest.mark.slow
def test_the_autopilot_wins_inside_the_throwing_range_and_not_far_beyond_it():
    draft = LevelDraft()
    draft.edit(palette.with_arm(draft, 0, "six-axis"))
    drop(draft, "Block", 420, 200)
    ends = examined(draft, True)[Ranges].outlines[0]
    ahead = 1000 * ends[len(ends) // 2][0]
    drop(draft, "Bin", 0.8 * ahead, 0)
    attempt = examined(draft, True)[Attempt]
    assert attempt.won_at and abs(1000 * attempt.carried[0][1][-1][0] - 0.8 * ahead) < 150
    draft.edit(arranging.moved(draft.table, draft.cursor, draft.level, (ahead, 0, 0)))
    attempt = examined(draft, True).get(Attempt)
    assert not attempt or attempt.refusal


def test_a_drag_in_a_draft_that_breaks_a_rule_is_reviewed_as_that_fault():
    draft = LevelDraft(BANK)
    table = draft.table | {"zone": [draft.table["zone"][0] | {"hoop": True, "chute": True}]}
    (checked,) = review(table, draft.content.source.arms, thorough=False)
    assert ["only one of" in remark.words for remark in checked.remarks] == [True]
