import tomllib
from random import Random

import pytest

from engine.errors import InputError
from engine.tables import parse_table
from engine.toml_text import edited, patched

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


AWKWARD = """\
# The top.
format = 1   # beside
"name" = 'Odd # one'
brief = \"\"\"
[[not]] a = header\"\"\"
camera.yaw = -90.0
world = {bounce=0.5,friction = 1e-1}
zone = [
  # first
  { name = "a", at = [1,2,3] },  # beside a
  # second
  { name = "b", at = [ 4, 5, 6 ] }  # beside b
]
goal = [{ kind = "pick" }, { kind = "toss", order = ["red", "red"] }]

[[block]]  # one
at = [120, +0, 2_5]

  [block.hinge]
  axis = [0, 1, 0]

# between
[[solid]]
size = 5

[[block]]
at = [1, 2, 3] # two

[limits]
grabs = 3"""


def mutated(value, rng):
    """A copy with one change somewhere in it, sharing all else."""
    fresh = rng.choice([7, 2.5, 'é"', [1, 2], {"x": 1}, [{"y": [1]}, {"y": [2]}]])
    if isinstance(value, dict) and value and rng.random() < 0.95:
        key, roll = rng.choice(list(value)), rng.random()
        if roll < 0.15:
            return {other: item for other, item in value.items() if other != key}
        return value | ({f"new {rng.randrange(9)}": fresh} if roll < 0.3 else {key: mutated(value[key], rng)})
    if isinstance(value, list) and value:
        index, roll = rng.randrange(len(value) + 1), rng.random()
        if roll < 0.3 or index == len(value):
            return [*value[:index], {"z": 1} if isinstance(value[0], dict) else 9, *value[index:]]
        return [*value[:index], *([] if roll < 0.55 else [mutated(value[index], rng)]), *value[index + 1 :]]
    return fresh


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_run_of_patches_says_what_was_asked_and_keeps_the_comments_at_the_margin(newline):
    for seed in range(150):
        rng, text, table = Random(seed), AWKWARD.replace("\n", newline), tomllib.loads(AWKWARD)
        for _ in range(6):
            after = mutated(table, rng)
            text, table = patched(text, table, after if isinstance(after, dict) else table), after
            if not isinstance(after, dict):
                break
            assert tomllib.loads(text) == table, (seed, text)
            assert text.count("\n") == text.count(newline) and "# The top." in text


def test_a_patch_touches_only_what_differs():
    old = tomllib.loads(AWKWARD)
    first, second = old["block"]
    assert patched(AWKWARD, old, tomllib.loads(AWKWARD)) == AWKWARD
    moved = old | {"block": [first | {"at": [130, 0, 25]}, second]}
    assert patched(AWKWARD, old, moved) == AWKWARD.replace("[120,", "[130,")
    fewer = patched(AWKWARD, old, old | {"block": [first], "zone": old["zone"][1:]})
    gone = "\n[[block]]\nat = [1, 2, 3] # two\n", '{ name = "a", at = [1,2,3] },  # beside a\n  '
    assert fewer == AWKWARD.replace(gone[0], "").replace(gone[1], "")
    more = patched(AWKWARD, old, old | {"zone": [*old["zone"], {"name": "c"}]})
    assert more == AWKWARD.replace("}  # beside b\n", '},  # beside b\n  { name = "c" }\n')
