"""The forms, without a window: every field of the schema can be reached, filled in and explained."""

import tomllib
from typing import Annotated, Literal

import msgspec
import pytest
from msgspec import Meta, inspect

from engine.authoring import filling
from engine.authoring.draft import LevelDraft
from engine.authoring.field_help import help_for
from engine.authoring.schema import Shape, children, fits, options_of, row_at, rows_under, sample
from engine.authoring.table_paths import value_at, with_value
from engine.play.catalogue import find_level
from engine.play.level_file import LevelFile
from engine.tables import Table, describe


def fields_in(kind, path=()):
    """The path of names to every field below a type, found without the editor's help."""
    for option in options_of(kind):
        for field in getattr(option, "fields", ()):
            yield (*path, field.name)
            yield from fields_in(field.type, (*path, field.name))
        inner = (getattr(option, name, None) for name in ("item_type", "value_type"))
        for member in (*filter(None, inner), *getattr(option, "item_types", ())):
            yield from fields_in(member, path)


def walk(draft, table, row):
    """Fills in each row below one in each way that it can be written, as the form's buttons do."""
    for child in children(row):
        for option in child.options:
            value = filling.first_value(draft, child, option)
            assert fits(option, value), child.place
            filled = with_value(table, child.place, value)
            yield child, filled
            yield from walk(draft, filled, child._replace(options=(option,), value=value))


def test_every_field_of_a_level_has_a_row_a_first_value_of_its_type_and_help():
    draft, reached = LevelDraft(find_level("first-lift").path), set()
    for row, table in walk(draft, draft.table, row_at(draft.table, ())):
        reached.add(tuple(step for step in row.place if isinstance(step, str)))
        assert help_for(row.place), f"the manual has no line for {row.place}"
        try:
            msgspec.convert(table, LevelFile)
        except msgspec.ValidationError as error:  # a rule between fields may be broken, but never a type or a range
            assert "Expected" not in str(error) and "Object " not in str(error), (row.place, error)
        draft.edit(table)
        assert draft.content.fault or tomllib.loads(draft.written()) == table
    assert set(fields_in(describe(LevelFile))) - reached == {("format",)}


class Bell(Table, tag="bell", tag_field="kind"):
    pitch: Annotated[float, Meta(gt=0, lt=1)]


class Horn(Table, tag="horn", tag_field="kind"):
    notes: Annotated[list[Literal["c", "d"]], Meta(min_length=2)]


class Unforeseen(Table):
    sound: Bell | Horn
    pair: tuple[str, bool]
    either: int | str | None = None
    by_name: dict[str, list[Bell]] = {}
    inner: "Bell | None" = None


def test_a_schema_that_the_editor_has_never_seen_gets_a_form():
    table = sample(describe(Unforeseen), "top", 50)
    for row in children(row_at(table, (), Unforeseen)):
        for option in row.options:
            table = with_value(table, row.place, sample(option, row.name, 50))
            msgspec.convert(table, Unforeseen)
    shapes = {row.place: row.shape for row in rows_under(row_at(table, (), Unforeseen))}
    assert (shapes["sound", "notes", 1], shapes["pair", 1], shapes["either",]) == (Shape.CHOICE, Shape.FLAG, Shape.TEXT)
    assert isinstance(row_at(table, ("by_name", "by_name", 0, "pitch"), Unforeseen).type, inspect.FloatType)


def fill(draft, place, value):
    draft.edit(filling.filled_in(draft, draft.table, row_at(draft.table, place), value))
    return value_at(draft.table, place[:-1])


@pytest.fixture
def draft():
    return LevelDraft(find_level("bank-holiday").path)


def test_fields_that_do_not_go_with_a_new_value_give_way(draft):
    assert fill(draft, ("goal", 0, "order"), ["red", "blue"])["kind"] == "stack"
    assert fill(draft, ("goal", 0, "kind"), "build").keys() == {"kind", "zone", "shape"}
    fill(draft, ("zone", 0, "name"), "Zoë's")
    assert (draft.table["goal"][0]["zone"], draft.content.fault) == ("Zoë's", "")


def test_an_edit_that_breaks_a_rule_waits_to_be_mended_and_never_reaches_the_file(draft):
    before = draft.written()
    fill(draft, ("medals", "silver"), 500)
    assert ("must not fall" in draft.content.fault, draft.written()) == (True, before)
    fill(draft, ("medals", "bronze"), 600)
    assert (draft.content.fault, tomllib.loads(draft.written())["medals"]["silver"]) == ("", 500)
