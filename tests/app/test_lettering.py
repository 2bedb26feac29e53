"""Text in every script: its fonts, its shapes, its order and its room."""

import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import paths
from engine.app.menus.guide import PAGES
from engine.app.widgets import bidi, fonts, lettering

FACE, WHITE = lettering.Face(32), (255, 255, 255)


def shapes(text):
    """The glyphs, from the left."""
    glyphs = [glyph.codepoint for run in lettering._shaped(text, False, False) for glyph in run.glyphs.glyph_infos]
    if not all(glyphs):
        pytest.skip("this computer has no font for the script")
    return glyphs


def ink(text, face=FACE):
    return pygame.surfarray.array_alpha(lettering.render(text, face, WHITE))


@given(st.text(st.characters(), max_size=60), st.integers(40, 300))
def test_any_text_is_fitted_or_wrapped_within_its_room(text, room):
    face = lettering.Face(16)
    for line in (lettering.fit(text, face, room), *lettering.wrap(text, face, room)):
        assert lettering.render(line, face, WHITE).width <= room or len(line) == 1
    assert "".join("".join(lettering.wrap(text, face, room)).split()) == "".join(text.split())


def test_the_games_own_words_need_no_font_from_the_computer():
    files = *paths.ENGINE.rglob("*.py"), *paths.LEVELS.rglob("*.toml"), *(paths.DOCS / page for page in PAGES.values())
    used = {letter for file in files for letter in file.read_text(encoding="utf-8") if letter.isprintable()}
    packaged = [fonts.font_for("", False, mono) for mono in (False, True)]
    assert [letter for letter in used if not any(font.get_nominal_glyph(ord(letter)) for font in packaged)] == []


def test_bold_is_heavier_and_a_running_clock_keeps_its_width():
    assert ink("Elbow", FACE._replace(bold=True)).sum() > 1.3 * ink("Elbow").sum()
    assert lettering.width("1:11.11", FACE) == lettering.width("0:48.97", FACE)


@pytest.mark.parametrize(
    ("consonant", "vowel"), [("क", "ि"), ("ক", "ি"), ("க", "ெ")], ids=["Hindi", "Bengali", "Tamil"]
)
def test_a_vowel_sign_that_is_typed_after_its_consonant_is_drawn_before_it(consonant, vowel):
    assert shapes(f"Level {consonant}{vowel}")[-1] == shapes(consonant)[0]


def test_arabic_letters_join():
    assert shapes("ببب") != 3 * shapes("ب")
    assert lettering.width("ببب", FACE) < 2.5 * lettering.width("ب", FACE)


@pytest.mark.parametrize("word", ["المرحلة", "שלב"], ids=["Arabic", "Hebrew"])
def test_a_number_after_a_right_to_left_word_stands_on_its_left_and_reads_forwards(word):
    assert shapes(f"{word} 12") == shapes("12") + shapes(" ") + shapes(word)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("ab אב 12 גד cd", "ab דג 12 בא cd"),
        ("אב ab 1.5, גד!", "!דג ,ab 1.5 בא"),
        ("a אב (2).b", "a )2( בא.b"),
        ("م ١٢", "١٢ م"),
    ],
)
def test_mixed_directions_are_shown_in_unicodes_order(typed, shown):
    """Shaping then turns the brackets round."""
    pieces = bidi.from_the_left(list(zip(bidi.levels(typed), typed, strict=True)))
    assert "".join(letter for _, letter in pieces) == shown


@pytest.mark.parametrize("name", ["ปิ๊ง น้ำ", "கூடு", "ক্ষুঁ", "أَجْرٍ", "日本語", "한국어", "Ệ"])
def test_marks_and_tails_are_not_cut_off(name):
    shapes(name)
    rows = ink(name).any(axis=0)
    assert rows.any() and not rows[0] and not rows[-1]


def test_a_letter_is_never_parted_from_its_vowel_sign():
    assert all(line.startswith("क") for room in range(40, 90, 7) for line in lettering.wrap("का" * 9, FACE, room))


def test_a_long_path_is_broken_between_its_folders():
    assert lettering.wrap("in C:\\users\\someone/replays", FACE, 190) == ("in", "C:\\users\\", "someone/", "replays")


def test_no_text_needs_no_ellipsis_even_with_no_room():
    assert lettering.fit("", FACE, -3) == ""
