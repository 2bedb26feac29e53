"""Programs that sense and decide: conditions, waiting, routines, counters, tracks, and loops that never end."""

import numpy as np
import pytest
from programs import Played, do, loop, macro_of, move
from staging import level_of

from engine.errors import InputError
from engine.macros.macro_file import as_macro
from engine.macros.outline import Outline
from engine.macros.program import ProgramRun
from engine.macros.text import as_text, listing_of
from engine.play.catalogue import find_level
from engine.play.level import build_level
from engine.tables import parse_table

END = do("end")
YARD = """block = [
  { colour = "red", at = [400, -200, 30], weight = 4 },
  { colour = "blue", at = [400, 0, 40], size = 80 }, { colour = "red", at = [400, 0, 100], size = 40 },
  { colour = "green", at = [400, 200, 30], shape = "ball" },
]
zone = [{ name = "a", at = [400, -200, 0], size = [99, 99] }, { name = "b", at = [400, 0, 0], size = [99, 99] },
        { name = "c", at = [400, 200, 0], size = [99, 99] }, { name = "d", at = [300, 350, 0], size = [99, 99] }]
"""
TWO_ARMS = 'arm = [{ model = "learm" }, { model = "learm", at = [0, 600, 0] }]\n'


def asks(kind, word, negated=False, **fields):
    return do(kind, **{"not" if negated else "is": word}, **fields)


def until(word, **fields):
    return {"is": word, **fields}


def ran(steps, text="", model="six-axis"):
    program = ProgramRun(level_of(text, model), macro_of(*steps))
    program.finish()
    return program


def numbers(program, kind):
    """Of the steps of one kind, as they ran."""
    steps = program.sequencer.macro.steps
    return [visit.address + 1 for visit in program.sequencer.visits if steps[visit.address].do == kind]


def truths(questions, before=(), text=YARD):
    steps = [*before]
    for number, question in enumerate(questions):
        steps += [question, do("count", counter=f"q{number}"), END]
    program = ran(steps, text)
    assert program.refusal is None
    return [bool(program.sequencer.senses.counters[f"q{number}"]) for number in range(len(questions))]


def test_a_program_sees_what_lies_at_a_spot():
    so = [("a", "red"), ("a", "heavy"), ("a", "box"), ("a", "something"), ("b", "Red "), ("b", "small"), ("b", 2)]
    so += [("c", "ball"), ("c", "light"), ("d", "nothing"), ("d", 0), ([410, 190, 30], "green")]
    not_so = [("a", "blue"), ("a", "large"), ("a", "small"), ("b", "blue"), ("c", "box"), ("d", "light"), ("a", 2)]
    questions = [asks("if", word, negated, at=at) for negated in (False, True) for at, word in so + not_so]
    expected = [True] * len(so) + [False] * len(not_so)
    assert truths(questions) == expected + [not truth for truth in expected]


def test_blocks_and_amounts_are_compared_with_others_and_with_numbers():
    so = [("a", "larger", "b"), ("b", "smaller", 41), ("a", "heavier", "c"), ("c", "lighter", 2)]
    so += [("a", "matching", "b"), ("b", "more", "a"), ("a", "equal", "c"), ("d", "fewer", 1)]
    not_so = [("a", "larger", "c"), ("a", "smaller", "c"), ("b", "smaller", 40), ("a", "larger", "d")]
    questions = [asks("if", word, at=at, than=than) for at, word, than in so + not_so]
    assert truths(questions) == [True] * len(so) + [False] * len(not_so)


def test_a_program_feels_what_it_holds():
    questions = [asks("if", "small"), asks("if", "larger", at="b"), asks("if", "blue", at="b"), asks("if", "nothing")]
    assert truths(questions) == [False, False, False, True]
    assert truths(questions, [do("grab", at="b")]) == [True, True, True, False]


@pytest.mark.parametrize(("spot", "taken"), [("a", 2), ("c", 4), ("d", 6)])
def test_only_the_first_branch_that_holds_is_taken(spot, taken):
    steps = [asks("if", "red", at=spot), do("open"), asks("else", "something", at=spot), do("open")]
    assert numbers(ran([*steps, do("else"), do("open"), END], YARD), "open") == [taken]


def test_a_loop_repeats_until_a_spot_is_empty_and_a_counter_spaces_the_blocks():
    each = do("grab", at="b"), do("place", to=[300, -450, 40], per={"n": [100, 0, 0]}), do("count")
    played = Played([do("loop_start", until=until("nothing", at="b")), *each, do("loop_end")], YARD, "six-axis")
    assert played.refusal is None
    assert played.blocks[[2, 1], :2] == pytest.approx(np.array([[300, -450], [400, -450]]), abs=3)


def test_taking_from_an_empty_spot_says_so():
    assert ran([do("grab", at="d")], YARD).refusal == "step 1 (grab): nothing lies at the d"


def test_waiting_ends_when_the_block_comes_or_the_time_is_up():
    text = 'dispenser = [{ at = [400, 0, 31], blocks = [{ colour = "red" }], delay = 12 }]'
    arrives = until("red", at=[400, 0, 30])
    assert Played([do("wait", until=arrives)], text, "six-axis").seconds == pytest.approx(12, abs=0.03)
    assert Played([do("wait", until=arrives, seconds=0.5)], text, "six-axis").seconds == 0.5


def test_a_gate_blocks_a_spot():
    text = "solid = [{ at = [600, 0, 200], size = [20, 100, 100], travel = [0, 100, 0], period = 2 }]"
    played = Played([do("wait", until={"at": [600, 0, 0], "not": "blocked"})], text, "six-axis")
    assert played.seconds == pytest.approx(0.5, abs=0.02)


def test_routines_call_themselves_and_come_back():
    down = do("count", by=-1), do("call", name="Twice"), do("open"), do("call", name="twice"), do("count")
    routine = do("routine", name="twice"), asks("if", "more", counter="n", than=0), *down, END, END
    program = ran([*routine, do("count", to="b"), do("count"), do("call", name="twice"), do("close")], YARD)
    assert (len(numbers(program, "open")), numbers(program, "close"), program.refusal) == (7, [13], None)


def swing(degrees, seconds):
    return do("angles", joints={"J1": degrees}, seconds=seconds)


def test_tracks_run_at_once_meet_and_are_waited_for():
    first = do("track", arm=1), swing(30, 0.5), do("meet"), swing(0, 1), END
    second = do("track", arm=2), swing(30, 1), do("meet"), swing(-30, 0.5), do("meet"), END
    program = ran([*first, *second, swing(10, 0.5)], TWO_ARMS)
    visits = [visit for visit in program.sequencer.visits if visit.address + 1 in numbers(program, "angles")]
    assert visits == [(0, 0, 1), (0, 1, 6), (120, 0, 3), (120, 1, 8), (240, 0, 11)]
    assert np.degrees([arm.q[0] for arm in program.run.sim.arms]) == pytest.approx([10, -30], abs=0.01)


def test_a_track_that_fails_is_named_and_stops_the_others():
    steps = [do("track", arm=1), swing(60, 2), END, do("track", arm=2), swing(9, 1), move(900, 0, 0), END]
    program = ran(steps, TWO_ARMS)
    assert (program.refusal[:14], program.sequencer.index) == ("step 6 (move):", 5)
    assert np.degrees(program.run.sim.arms[0].q[0]) == pytest.approx(30, abs=1)


def test_two_tracks_do_not_go_for_the_same_block():
    text = """arm = [{ model = "six-axis" }, { model = "six-axis", at = [0, 900, 0] }]
block = [{ colour = "red", at = [400, 430, 30] }, { colour = "red", at = [-100, 1350, 30] }]"""
    program = ran([do("track", arm=1), do("grab"), END, do("track", arm=2), do("grab"), END], text)
    assert (program.refusal, [arm.holding for arm in program.run.sim.arms]) == (None, [0, 1])


FOR_EVER = do("loop_start")
TO_AND_FRO = do("grab", at="a"), do("place", zone="d"), do("grab", at="d"), do("place", zone="a")


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([do("open"), FOR_EVER, END], "step 2 (loop_start): it would repeat for ever"),
        ([FOR_EVER, *TO_AND_FRO, END], "step 1 (loop_start): it would repeat for ever"),
        ([do("wait", until=until("something", at="d"))], "step 1 (wait): it would wait for ever"),
        ([FOR_EVER, do("count"), END], "step 2 (count): the counter n would reach 1,001"),
        ([do("routine", name="r"), do("call", name="r"), END, do("call", name="r")], "step 2 (call): it would go on"),
        (loop(9000, asks("if", "red"), END, asks("if", "red"), END), "step 2 (if): it would go on for ever"),
    ],
)
def test_a_program_that_would_never_end_is_stopped_with_the_step_named(steps, words):
    program = ran(steps, YARD)
    assert program.refusal.startswith(words)
    assert program.run.tick < 30 * 120


def test_a_track_may_wait_long_for_another_but_not_for_one_that_waits_for_it():
    waits = do("track", arm=1), do("wait", until=until(1, counter="n")), END, do("track", arm=2)
    assert ran([*waits, do("wait", seconds=12), do("count"), END], TWO_ARMS).refusal is None
    assert "step 2 (wait): it would wait" in ran([*waits, do("meet"), do("count"), END], TWO_ARMS).refusal


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([asks("if", "red")], "step 1: if has no end"),
        ([END], "step 1: end has no if"),
        ([*loop(2, do("else"))], "step 2: else stands in the loop_start of step 1"),
        ([asks("if", "red"), do("else"), do("else"), END], "step 3: else follows the else"),
        ([asks("if", "rde"), END], "did you mean 'red'"),
        ([do("if", at="a"), END], "missing the field `is`"),
        ([asks("if", "larger"), END], "missing the field `than`"),
        ([asks("if", 2), END], "not said of the held block"),
        ([asks("if", 2, counter="m"), END], "step 1: unknown counter 'm'"),
        ([do("call", name="fetch")], "step 1: name: unknown routine 'fetch'"),
        ([*loop(2, do("routine", name="r"), END)], "step 2: a routine cannot stand inside"),
        ([do("track", arm=1), do("open", arm=2), END], "step 2: arm: this track moves only arm 1"),
        ([do("track", arm=1), END] * 2, "step 3: arm: arm 1 already has"),
        ([do("track", arm=2), END], "step 1: arm: there is no arm 2"),
        ([asks("if", "red"), asks("else", "red", at="e"), END], "step 2: unknown zone 'e'"),
    ],
)
def test_a_program_that_makes_no_sense_does_not_start(steps, words):
    with pytest.raises(InputError, match=words):
        ran(steps, YARD)


def test_a_program_is_written_out_nested_and_reads_back_the_same():
    waits = do("wait", until={"at": [1, 2, 3], "not": "nothing"})
    macro = macro_of(FOR_EVER, asks("if", "heavy", True), waits, do("else"), do("count", by=-1), END, do("loop_end"))
    text = as_text(listing_of(macro))
    assert as_macro(parse_table(text, "")) == macro
    assert '\n      { do = "wait", until = { at = [1, 2, 3], not = "nothing" } },\n    { do = "else" },' in text
    outline = Outline(macro.steps)
    assert (outline.span(3), list(outline.around(4)), outline.frames[5]) == (range(1, 6), [1, 0], [1, 3, 5])


def test_a_grab_at_a_spot_on_a_belt_is_quicker_at_its_fastest_than_at_its_usual_pace():
    level, wait = build_level(find_level("clocking-in").source), do("wait", until={"at": "inbox", "is": "something"})

    def won_at(**pace):
        return (
            ProgramRun(level, macro_of(wait, do("grab", at="inbox", **pace), do("place", at="bench"))).finish().won_at
        )

    assert won_at(seconds=0) < won_at(seconds=0.5) < won_at()
