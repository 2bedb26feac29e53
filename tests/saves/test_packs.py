import io
import json
import shutil
import stat
import struct
import sys
import unicodedata
import zipfile
from random import Random

import pytest
from sample_runs import SHORT_GAME

from engine import paths
from engine.arms.arm_file import read_arm
from engine.authoring.draft import LevelDraft
from engine.cli import main
from engine.errors import InputError
from engine.play.catalogue import Entry, find_level, next_level, pack_in, user_sets
from engine.saves import archives, packs
from engine.saves.replays.replay_file import read_summary

FIRST = paths.LEVELS / "learm" / "first-lift.toml"
GAME = (paths.LEVELS / "arcade" / "hoops.toml").read_bytes()
ARM = (paths.ASSETS / "arms" / "learm.toml").read_bytes()


def level(model="learm", name="One"):
    return f'format = 1\r\nname = "{name}"  # kept\r\narm = [{{ model = {json.dumps(model)} }}]\r\n'.encode()


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def archive(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as made:
        for name, content in members.items():
            made.writestr(name, content)
    return buffer.getvalue()


def everything_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_each_folder_is_a_set_in_the_order_of_its_pack_file(home):
    for place in ("loose", "b/one", "b/two", "b/three", "a/pack", "b/arms/mine"):
        write(home / "levels" / f"{place}.toml", level())
    write(home / "levels/b/pack.toml", b'format = 1\nname = "Best"\nauthor = "Me"\nlevels = ["Two", "one"]')
    found = [(s.name, [entry.id for entry in s.levels]) for s in user_sets()]
    assert found == [("Your levels", ["loose"]), ("a", ["pack"]), ("Best", ["two", "one", "three"])]
    assert (user_sets()[2].about, next_level(find_level("two")).id) == ("By Me", "one")


def test_a_pack_takes_its_arms_and_proofs_to_another_player_and_overwrites_nothing(home, tmp_path, monkeypatch):
    folder = home / "levels" / "Mine"
    write(home / "levels/arms/own.toml", ARM)
    name = "car.toml" if sys.platform == "win32" else "con.toml"  # which only Windows cannot have
    write(folder / name, level("../arms/own.toml"))
    for suffix in (".toml", ".replay"):
        shutil.copy(FIRST.with_suffix(suffix), folder)
    file, keys = packs.export(pack_in(folder)), [entry.key for entry in pack_in(folder).levels]

    monkeypatch.setenv("ELBOW_ROOM_HOME", str(other := tmp_path / "other"))
    theirs = write(other / "levels/MINE/first-lift.toml", level())
    installed = packs.install(file)
    assert (installed.folder.name, theirs.read_bytes()) == ("Mine 2", level())
    assert [entry.key for entry in installed.levels] == keys
    own_arm, first = installed.levels
    assert (own_arm.path.read_bytes(), first.path.read_bytes()) == (level("arms/own.toml"), FIRST.read_bytes())
    assert read_summary(first.proof).key == first.key
    assert packs.install(file).folder == installed.folder
    write(first.path, level())
    assert (packs.install(file).folder.name, first.path.read_bytes()) == ("Mine 3", level())


def test_a_folder_zipped_by_a_file_manager_installs(home, tmp_path):
    members = {"Zoë/": b"", "Zoë/a.b.toml": level(), "Zoë/read me.exe": b"x", "__MACOSX/Zoë/._a.toml": b"x"}
    installed = packs.install(write(tmp_path / "Zoë.zip", archive(members)))
    assert (installed.name, {path.name for path in installed.folder.iterdir()}) == ("Zoë", {"a.b.toml", "pack.toml"})


def link():
    entry = zipfile.ZipInfo("link.toml")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return archive({"one.toml": level(), entry: b"../../settings.toml"})


def claiming_to_be_small():
    content = bytearray(archive({"one.toml": level() + b"#" * 3_000_000}))
    struct.pack_into("<I", content, content.index(b"PK\x01\x02") + 24, len(level()))
    return bytes(content)


def claiming_to_be_few():
    content = bytearray(archive({f"{number}.toml": b"" for number in range(archives.MOST_FILES + 1)}))
    struct.pack_into("<HH", content, content.rindex(b"PK\x05\x06") + 8, 1, 1)
    return bytes(content)


@pytest.mark.parametrize(
    ("members", "words"),
    [
        *(
            ({name: level()}, "outside")
            for name in ("../a.toml", "b/../../a.toml", "..\\a.toml", "/a.toml", "C:a.toml")
        ),
        *(({"a.toml": level(m)}, "outside") for m in ("../../arms/own.toml", "..\\..\\arms\\own.toml", "C:/own.toml")),
        *(({name: level()}, "refuse") for name in ("NUL.toml", "com1.a.toml", "a?.toml", "a" * 300 + ".toml")),
        ({"a.toml": GAME.replace(b"arms = [", b'arms = ["../../arms/own.toml", ')}, "game: arms: .* outside"),
        ({"a.toml": level(), "A.toml": level()}, "letter case"),
        ({"a.toml": level(), "deep/a.toml": level("../../../arms/own.toml")}, "in a folder"),
        ({"pack.toml": level("../../arms/own.toml")}, "is a level"),
        ({"a.toml": b"format = 1"}, "a.toml: missing"),
        ({"a.txt": b""}, "no levels"),
        (lambda: archive({"a.toml": level(str(paths.home() / "levels/arms/own.toml"))}), "outside"),
        (lambda: archive({"a.toml": level(), "a.replay": bytes(archives.MOST_BYTES)}), "limit is 50 MB"),
        (lambda: archive({"a.toml": level()}, zipfile.ZIP_BZIP2), "compressed"),
        (link, "link"),
        (claiming_to_be_small, "damaged"),
        (claiming_to_be_few, "limit is 2,000"),
    ],
)
def test_a_bad_pack_is_refused_and_leaves_nothing(members, words, home, tmp_path):
    write(home / "levels/arms/own.toml", ARM)
    file = write(tmp_path / "bad.elbowpack", members() if callable(members) else archive(members))
    before = everything_in(tmp_path)
    with pytest.raises(InputError, match=words):
        packs.install(file)
    assert (everything_in(tmp_path), [path.name for path in (home / "levels").iterdir()]) == (before, ["arms"])


def test_damage_anywhere_in_a_pack_is_a_plain_error(tmp_path):
    whole, rng, refused = archive({"one.toml": level(), "pack.toml": b"format = 1"}), Random(1), 0
    for _ in range(200):
        content = bytearray(whole)
        content[rng.randrange(len(whole))] = rng.randrange(256)
        try:
            assert set(archives.unzipped(write(tmp_path / "a.zip", content)).values()) <= {level(), b"format = 1"}
        except InputError:
            refused += 1
    assert refused > 50


def test_only_a_folder_with_a_pack_file_is_kept_from_the_players_arms(home):
    write(home / "levels/arms/own.toml", ARM)
    path = write(home / "levels/theirs/one.toml", level("../arms/own.toml"))
    assert not Entry(path).error
    write(path.with_name("pack.toml"), b"format = 1")
    assert "outside the pack" in Entry(path).error


def test_check_pack_and_install_take_a_folder(tmp_path, capsys):
    folder = write(tmp_path / "set/one.toml", level()).parent
    write(folder / "pack.toml", b'format = 1\nlevels = ["one", "gone"]')
    assert main(["check", str(folder), "--json"]) == 1
    assert [(row["kind"], row["ok"]) for row in json.loads(capsys.readouterr().out)] == [
        ("level", True),
        ("pack", False),
    ]
    (folder / "pack.toml").unlink()
    assert main(["pack", str(folder), "-o", file := str(tmp_path / "a.elbowpack")]) == main(["install", file]) == 0
    assert find_level("set/one").name == "One"
    write(tmp_path / "own.toml", ARM)
    write(folder / "two.toml", level("../own.toml"))
    assert main(["check", str(folder)]) == 2
    assert "outside the pack" in capsys.readouterr().err


def test_a_game_takes_the_other_arms_that_it_offers(home):
    write(home / "levels/arms/own.toml", ARM)
    write(home / "levels/Mine/short.toml", SHORT_GAME.replace('"long-reach"', '"desk", "../arms/own.toml"').encode())
    (game,) = packs.install(packs.export(pack_in(home / "levels/Mine"))).levels
    assert game.source.file.game.arms == ["desk", "arms/own.toml"]
    assert (game.path.parent / "arms/own.toml").read_bytes() == ARM


@pytest.mark.parametrize(("encoding", "form"), [("utf-8", "NFD"), ("utf-8", "NFC"), ("cp850", "NFC")])
def test_accents_survive_the_zips_of_macos_linux_and_windows_which_name_no_encoding(encoding, form, tmp_path):
    stored = unicodedata.normalize(form, "café").encode(encoding)
    blank = "#" * len(stored)
    members = {f"A/{blank}.toml": level("Arms/café.toml"), f"A/Arms/{blank}.toml": ARM, "A/b.toml": level()}
    members["A/Pack.toml.txt"] = 'format = 1\nname = "Thé"\nlevels = ["Café"]'.encode("utf-8-sig")
    content = archive(members).replace(f"{blank}.toml".encode(), stored + b".toml")
    installed = packs.install(write(tmp_path / "a.zip", content))
    assert (installed.name, [(e.id, e.error) for e in installed.levels]) == ("Thé", [("café", None), ("b", None)])


@pytest.mark.parametrize("name", ["Pack.toml", "PACK.TOML", "pack.toml.txt"])
def test_a_pack_file_counts_in_any_letter_case_and_as_notepad_names_it(name, home):
    write(home / "levels/arms/own.toml", ARM)
    write(home / "levels/theirs/one.toml", level("../arms/own.toml"))
    write(home / "levels/theirs" / name, b'format = 1\nname = "Best"')
    pack = user_sets()[1]
    assert (pack.name, ["outside the pack" in entry.error for entry in pack.levels]) == ("Best", [True])


def test_a_level_in_a_folder_called_arms_is_listed_unless_that_is_a_packs(home, tmp_path):
    write(home / "levels/school/Arms/own.toml", ARM)
    write(home / "levels/school/Arms/lesson.toml", level("own.toml"))
    members = {"one.toml": level(), "arms/stray.toml": level("../../school/Arms/own.toml")}
    packs.install(write(tmp_path / "theirs.zip", archive(members)))
    assert [entry.id for pack in user_sets() for entry in pack.levels] == ["lesson", "one"]


def test_a_remix_of_a_packs_game_keeps_the_other_arms_that_it_offers(tmp_path):
    members = {"short.toml": SHORT_GAME.replace('"long-reach"', '"arms/own.toml"'), "arms/own.toml": ARM}
    (game,) = packs.install(write(tmp_path / "theirs.zip", archive(members))).levels
    remix = Entry(LevelDraft.copy_of(game.path).save())
    assert [read_arm(model, remix.path.parent).name for model in remix.source.file.game.arms] == ["LeArm"]
