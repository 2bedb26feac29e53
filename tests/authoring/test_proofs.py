import shutil

import pytest

from engine import paths
from engine.authoring import arranging
from engine.authoring.draft import LevelDraft
from engine.authoring.proofs import Proofs
from engine.cli import main
from engine.errors import Refusal
from engine.planning.scripts import finish
from engine.play.catalogue import Entry, find_level


def saved(proofs):
    path = proofs.draft.save()
    proofs.write()
    return Entry(path)


@pytest.mark.slow
def test_a_puzzle_keeps_its_supplies_and_is_proven_again_by_its_program(capsys):
    original = find_level("clocking-in")
    proofs = Proofs(draft := LevelDraft.copy_of(original.path))
    assert (draft.content.key, proofs.doubt) == (original.key, "")
    draft.edit(arranging.moved(draft.table, [("zone", 1)], draft.level, (0, 30, 0)))
    assert "changed" in proofs.doubt
    finish(proofs.proving())
    entry = saved(proofs)
    assert entry.source.file.par != original.source.file.par and entry.program() and not proofs.doubt
    assert main(["check", str(entry.path)]) == main(["verify", str(entry.proof)]) == 0
    assert "warning" not in capsys.readouterr().out
    draft.edit(arranging.moved(draft.table, [("zone", 1)], draft.level, (0, 3000, 0)))
    with pytest.raises(Refusal, match="write a program"):
        finish(proofs.proving())


def test_a_stale_proof_is_not_put_beside_a_copy():
    proofs = Proofs(draft := LevelDraft.copy_of(find_level("first-lift").path))
    draft.edit(arranging.moved(draft.table, [("block", 0)], draft.level, (10, 0, 0)))
    assert saved(proofs).proof is None


def test_a_copy_from_a_pack_brings_its_arm(home):
    (pack := home / "levels" / "theirs").mkdir(parents=True)
    shutil.copy(paths.ASSETS / "arms" / "learm.toml", pack / "odd.toml")
    (pack / "one.toml").write_text('format = 1\nname = "One"\narm = [{ model = "odd.toml" }]  # theirs\n')
    copy = LevelDraft.copy_of(pack / "one.toml").save()
    shutil.rmtree(pack)
    assert not Entry(copy).error and copy.read_text().endswith('"arms/odd.toml" }]  # theirs\n')


@pytest.mark.slow
def test_the_medals_are_set_for_a_level_and_its_challenge(capsys):
    proofs = Proofs(draft := LevelDraft.copy_of(find_level("first-lift").path))
    table = {name: value for name, value in draft.table.items() if name != "medals"}
    draft.edit(table | {"challenge": {"name": "Once", "limits": {"grabs": 1}}, "world": {"bounce": 0.1}})
    finish(proofs.proving())
    entry = saved(proofs)
    assert entry.source.file.medals and entry.challenge.source.file.medals and entry.challenge.proof
    assert main(["check", str(entry.path)]) == 0 and "warning" not in capsys.readouterr().out
