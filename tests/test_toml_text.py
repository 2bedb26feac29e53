import tomllib

import pytest

from engine.errors import InputError
from engine.tables import parse_table
from engine.toml_text import edited

MEDALS = {"gold": 2.0, "silver": 3.5, "bronze": 9.0}
TAIL = '\n[[arm]]  # kept\nmodel = "learm"\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "head",
    [
        "\ufeffFormat = 1  # kept",
        "  format = 1  # kept\n  Medals = { Gold = 7, silver = 8, bronze = 9 }",
        "format = 1  # kept\n[medals]\ngold = 7\nsilver = 8\nbronze = 9",
        'format = 1  # kept\nmedals.gold = 7\nbrief = """\nmedals = { }"""\nmedals.silver = 8\n"medals".bronze = 9',
    ],
)
def test_medals_are_set_however_a_level_is_written(head, newline):
    before = (head + TAIL).replace("\n", newline)
    after = edited(before.encode(), {"medals": MEDALS}, inline=True).decode()
    assert after.startswith(head.partition("\n")[0])
    assert after.endswith(TAIL.replace("\n", newline))
    assert not {"\r", "\n"} & set(after.replace(newline, ""))
    table = tomllib.loads(after.removeprefix("\ufeff").replace(newline, "\n"))
    [medals] = (value for key, value in table.items() if key.lower() == "medals")
    assert {name.lower(): time for name, time in medals.items()} == MEDALS


@pytest.mark.parametrize(
    "form", ['brief = "{}"', "brief = '{}'", 'brief = """\n"{}"""', "brief = '''\n{}'''", "a = 1 #{}"]
)
def test_many_full_stops_are_a_fault_only_in_a_key(form):
    text = form.format("Go. " * 45)
    assert parse_table(text, "level") == tomllib.loads(text)
    with pytest.raises(InputError, match="dotted parts"):
        parse_table(text + "\nb = { c = '#', " + '"d".' * 45 + "e = 1 }", "level")
