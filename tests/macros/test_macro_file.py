"""Reading, writing and editing macros."""

import gc
import time
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import do, loop, macro_of, move

from engine.errors import InputError
from engine.macros.draft import Draft
from engine.macros.library import shipped
from engine.macros.macro_file import as_macro, read_macro
from engine.macros.outline import running_order
from engine.macros.step_kinds import Home, Open, Wait
from engine.macros.text import as_text, fields_of, listing_of

SAMPLE = Path(__file__).parents[1] / "fixtures" / "macro-1.toml"


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([do("open"), do("mvoe")], r"steps 2: do: unknown value 'mvoe' \(did you mean 'move'\?\).*loop_start"),
        ([{"to": [1, 2, 3]}], "steps 1: missing the field `do`"),
        ([do("move")], "steps 1: missing the field `to`"),
        ([do("move", to=[1, 2])], "steps 1: to: expected 3 values"),
        ([do("move", to=[1, 2, 3], zone="pad")], "only one of `to` and `zone`"),
        ([move(1, 2, float("nan"))], "not a finite number"),
        ([move(1, 2, 3, secnds=1)], "did you mean 'seconds'"),
        ([move(1, 2, 3, seconds=-1)], "seconds: expected a number >= 0"),
        ([move(1, 2, 3, pointing=[0, 0, 0])], "not a direction"),
        ([do("angles", joints={})], "at least one joint"),
        ([do("grab", block="pink")], "choices are: .*nearest"),
        ([do("open"), do("loop_end")], "step 2: loop_end has no loop_start"),
        ([do("loop_start", count=2), do("open")], "step 1: loop_start has no loop_end"),
        (loop(0, do("open")), "count: expected a whole number >= 1"),
        (loop(100_001, do("open")), "limit of 100,000 steps"),
    ],
)
def test_a_faulty_step_is_refused_by_its_number_and_cause(steps, words):
    with pytest.raises(InputError, match=words):
        macro_of(*steps)
    gc.collect()  # some unions of types crash the schema library here


def test_loops_nest():
    steps = macro_of(*loop(2, do("open"), *loop(3, do("close"))), do("home")).steps
    assert running_order(steps) == [1, 3, 3, 3, 1, 3, 3, 3, 6]


def test_the_limit_on_steps_is_exact_and_needs_no_unrolling():
    assert len(running_order(macro_of(*loop(1000, *loop(100, do("open")))).steps)) == 100_000
    began = time.process_time()
    with pytest.raises(InputError, match="100,000"):
        macro_of(*[do("loop_start", count=10**15)] * 2000, do("open"), *[do("loop_end")] * 2000)
    assert running_order(macro_of(*loop(10**30, *loop(10**30))).steps) == []
    assert time.process_time() - began < 1.0


def test_the_sample_of_format_1_opens_and_is_written_back_as_it_was():
    text = SAMPLE.read_text()
    written = as_text(listing_of(read_macro(SAMPLE), text))
    assert as_macro(tomllib.loads(written)) == read_macro(SAMPLE)
    assert [line.partition("#")[2] for line in written.splitlines()] == [
        line.partition("#")[2] for line in text.splitlines()
    ]


junk = st.recursive(
    st.one_of(st.integers(), st.floats(), st.booleans(), st.text(max_size=5), st.sampled_from(["red", "goal", "any"])),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
FIELDS = "do to by block zone stack pointing yaw release seconds arm joints count over_blocks".split()  # noqa: SIM905


@settings(max_examples=300)
@given(st.integers(0, 15), st.sampled_from(FIELDS), junk)
def test_any_damage_to_a_step_is_refused_or_survives_a_save(index, field, value):
    table = tomllib.loads(SAMPLE.read_text())
    table["steps"][index][field] = value
    try:
        macro = as_macro(table)
    except InputError as error:
        assert str(error).startswith("macro: step")
    else:
        assert as_macro(tomllib.loads(as_text(listing_of(macro)))) == macro


@settings(max_examples=200)
@given(st.integers(0, 900), st.integers(0, 12), st.text("#\"'{}[],=\n\\ a1", max_size=4))
def test_any_damage_to_the_text_is_refused_or_keeps_its_comments(tmp_path_factory, at, cut, noise):
    path, text = tmp_path_factory.getbasetemp() / "damaged.toml", SAMPLE.read_text()
    path.write_text(text := text[:at] + noise + text[at + cut :])
    try:
        draft = Draft(path)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        written = as_text(draft.listing)
        assert as_macro(tomllib.loads(written)) == read_macro(path)
        assert written.count("#") == text.count("#")


HAND_WRITTEN = {
    "tables": """# one
format = 1  # two
name = "No # comment, {here}"
# three
[[steps]]  # four
do = "angles"  # five
joints = { J1 = 4 }

# six
[[steps]]
do = 'open'
# seven
""",
    "list": """# one
format = 1  # two
steps = [  # three
  { do = "move", to = [1,  # four
     2, 3] }, { do = "open" },  # five
  # six
]
name = '''No # comment, {here}'''  # seven
""",
}


@pytest.mark.parametrize("layout", HAND_WRITTEN)
def test_saving_over_a_hand_written_file_loses_no_comment(tmp_path, layout):
    path = tmp_path / "mine.toml"
    path.write_text(HAND_WRITTEN[layout], newline="\r\n")
    draft = Draft(path)
    draft.shift(-1)
    draft.cursor = 1
    draft.delete()
    draft.add([Home()])
    assert draft.save() == path
    assert [step.do for step in read_macro(path).steps] == ["open", "home"]
    assert read_macro(path).name == "No # comment, {here}"
    for word in ("one", "two", "three", "four", "five", "six", "seven"):
        assert path.read_text().count(f"# {word}\n") == 1


def test_a_comment_moves_with_its_step():
    draft = Draft(SAMPLE)
    draft.cursor = 1
    draft.shift(1)
    assert 'seconds = 0.6 },  # over the block\n  { do = "close"' in as_text(draft.listing)


def test_a_save_never_replaces_a_gesture_a_namesake_or_someone_elses_change(home):
    wave = shipped()["wave"][0]
    before, drafts = wave.read_bytes(), [Draft(wave), Draft(name="Wave")]
    for draft in drafts:
        draft.add([Open()])
    first, second = (draft.save() for draft in drafts)
    second.write_text(theirs := second.read_text() + "# theirs\n")
    drafts[1].add([Home()])
    assert len({first, second, drafts[1].save()}) == 3
    assert (wave.read_bytes(), second.read_text(), first.parent) == (before, theirs, home / "macros")


@pytest.mark.parametrize("name", ['say "hi"\\', "../../up", "Zoë 🤖", "a\x7fb\tc", "<b>CON</b>"])
def test_any_name_is_saved_in_the_macro_folder_and_read_back(home, name):
    draft = Draft()
    draft.rename(name)
    assert draft.save().parent == home / "macros"
    assert read_macro(draft.path).name == name


EDITS = {
    "add": lambda draft: draft.add([Wait(seconds=len(draft.rows))]),
    "delete": Draft.delete,
    "loop": Draft.loop,
    "up": lambda draft: draft.shift(-1),
    "down": lambda draft: draft.shift(1),
    "retime": lambda draft: draft.retime(0.25),
}


@given(st.lists(st.tuples(st.sampled_from(list(EDITS)), st.integers(0, 40)), max_size=14))
def test_any_edits_leave_a_sound_macro_and_can_be_undone_and_redone(edits):
    draft = Draft(SAMPLE)
    first = draft.listing
    for edit, row in edits:
        draft.cursor = row % (len(draft.rows) + 1) - 1
        EDITS[edit](draft)
        assert macro_of(*map(fields_of, draft.listing.steps)).steps == draft.listing.steps
    last = draft.listing
    while draft.can_undo:
        draft.undo()
    assert (draft.listing, draft.unsaved) == (first, False)
    while draft.can_redo:
        draft.redo()
    assert draft.listing == last
