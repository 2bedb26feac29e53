import time

import numpy as np
import pytest
import tomlkit
from sample_runs import FIXTURES, write

from engine import paths
from engine.arms.arm_file import shipped_arms

NEAR, BESIDE, FAR = [120, -80, 25], [160, 0, 25], [700, 0, 25]


def block(at, colour="red", **more):
    return {"colour": colour, "at": at, **more}


def zone(at, name="pad", **more):
    return {"name": name, "at": at, "size": [70, 70], **more}


def goal(kind="pick", zone="pad", **more):
    return {"kind": kind, "zone": zone, **more}


@pytest.fixture
def check(game, tmp_path):
    def checked(model="learm", **changes):
        level = {"format": 1, "name": "Test", "arm": [{"model": model}]}
        level |= {"block": [block(NEAR)], "zone": [zone([120, 85, 0])], "goal": [goal()]} | changes
        ran = game("check", write(tmp_path / "level.toml", tomlkit.dumps(level)), "--json")
        [report] = ran.json
        assert (ran.status, report["ok"]) == ((1, False) if report["problems"] else (0, True)), ran
        return " | ".join(report["problems"]), " | ".join(report["warnings"])

    return checked


TWO_PADS = [zone([120, 85, 0]), zone([0, 150, 0], "other")]


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"block": [block(NEAR), block([130, -70, 25], "blue")]}, "block 1 (red) overlaps block 2 (blue)"),
        ({"solid": [{"at": [120, -80, 10], "size": 40}]}, "block 1 (red) overlaps solid 1"),
        ({"block": [block(NEAR), block([20, 0, 25])]}, "block 2 (red) overlaps the stand of arm 1"),
        ({"zone": [zone([120, -45, 0], wall=40)]}, "overlaps the bin 'pad'"),
        ({"block": [block([120, -80, 0])]}, "25 mm under the floor"),
        ({"block": [block(FAR)]}, "block 1 (red) at [700, 0, 25] is out of reach"),
        ({"block": [block([330, 0, 25])]}, "is out of reach"),
        ({"zone": [zone([70_000, 0, 0])]}, "zone 'pad' at [70000, 0, 0] is out of reach"),
        ({"zone": [zone([120, 85, 200])]}, "zone 'pad' at [120, 85, 200] is 200 mm up in the air"),
        ({"zone": [zone([90_000, 0, 0], wall=50)], "goal": [goal("toss")]}, "beyond any throw"),
        ({"zone": [zone([120, 85, -100])]}, "under the floor"),
        ({"zone": [zone([120, 85, 0], wall=30, size=[30, 90])]}, "narrower"),
        ({"goal": [goal(count=2)]}, "goal 1 cannot be met: that takes 2 blocks, and the level has 1"),
        ({"goal": [goal(colour="blue")]}, "1 blue block, and the level has 0"),
        ({"zone": TWO_PADS, "goal": [goal(), goal(zone="other")]}, "the goals together cannot be met"),
        ({"block": [block([150, -80, 40], size=80)]}, "80 mm wide"),
    ],
)
def test_a_fault_is_named(changes, said, check):
    assert said in check(**changes)[0]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"block": [block(NEAR), block([120, -30, 25]), block([120, -80, 75])]},  # touching
        {"block": [block([120, -80, 25], yaw=45), block([160, -40, 25], yaw=45)]},  # only their bounding boxes meet
        {"block": [block([120, -80, 900])]},  # it falls within reach
        {"zone": [zone([500, 0, 0], wall=40)], "goal": [goal("toss")]},
        {"zone": [zone([700, 85, 0], travel=[-600, 0, 0])]},
        {"zone": [zone([400, 0, 0], size=[500, 100])]},  # its near end will do
        {"goal": [goal(), goal("stack")]},  # one block serves both
        {"block": [block([330, 0, 10], size=[380, 40, 20])]},  # its near end will do
        {"zone": [zone([120, 85, 60])], "solid": [{"at": [120, 85, 30], "size": 60}]},
    ],
)
def test_a_sound_level_passes_without_a_word(changes, check):
    assert check(**changes) == ("", "")


@pytest.mark.parametrize(
    "changes",
    [
        {"block": [block(NEAR), block(FAR, "blue")]},  # a spare
        {"block": [block([700, 0, 45])], "solid": [{"at": [450, 0, 10], "size": [700, 80, 20], "belt": -50}]},
        {"block": [block(FAR)], "solid": [{"at": [760, 0, 25], "size": 40, "travel": [-550, 0, 0]}]},
        {"block": [block(FAR, velocity=[-1500, 0, 0])]},
        {
            "block": [block(NEAR), block([400, 0, 225], "blue")],
            "solid": [{"at": [400, 0, 100], "size": [40, 40, 200]}],
            "goal": [goal(colour="blue")],
        },
        {"zone": [zone([500, 0, 0], wall=40)]},
        {"zone": [zone([450, 0, 0])]},  # a throw may land on it
        {"block": [block(NEAR), block([400, 0, 25], "blue")], "goal": [goal("toss", colour="blue", knocked=True)]},
        {"block": [block(FAR)], "goal": []},
    ],
)
def test_what_play_might_get_round_is_only_a_warning(changes, check):
    problems, warnings = check(**changes)
    assert problems == ""
    assert "out of reach" in warnings


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"block": [block([120, 85, z]) for z in (25, 75)], "goal": [goal("stack", count=2)]}, "already won at the"),
        ({"block": [block([120, 85, 300])], "goal": [goal("toss", knocked=True)]}, "already won in"),
        ({"arm": [{"model": "learm"}, {"model": "learm", "at": [240, 0, 200], "yaw": 180}]}, "arm 1 overlaps arm 2"),
        ({"solid": [{"at": [120, 0, 170], "size": [100, 30, 200]}]}, "arm 1 overlaps a solid"),
        (
            {"block": [block(NEAR), block([0, 150, 5], size=10, weight=0.1), block([900, 0, 50], size=100, weight=20)]},
            "block 3 (red) is 200,000 times as heavy as block 2 (red)",
        ),
        ({"zone": [zone([120, 85, 60])], "block": [block(NEAR), block(BESIDE)]}, "60 mm up in the air"),
    ],
)
def test_a_doubt_is_named_and_is_only_a_warning(changes, said, check):
    problems, warnings = check(**changes)
    assert problems == ""
    assert said in warnings


def test_a_stale_proof_is_named(check, game, tmp_path):
    check()
    assert game("solve", tmp_path / "level.toml", "-o", tmp_path / "level.replay").status == 0
    assert check(name="Renamed") == ("", "")
    assert "level.replay is stale: the level has changed" in check(block=[block(BESIDE)])[1]
    assert "too slow for gold" in check(medals={"gold": 0.1, "silver": 50, "bronze": 60})[1]
    write(tmp_path / "level.replay", "")
    assert "stale: is empty" in check()[1]


def test_a_tower_too_tall_to_build_is_named(check):
    blocks = [
        block([60 * (index % 3) + 70, -60 * (index // 3 % 2) - 60, 25 + 50 * (index // 6)]) for index in range(18)
    ]
    assert "top of a tower of 18" in check(block=blocks, goal=[goal("stack", count=18)])[1]


def test_a_planar_arm_reaches_only_its_plane(check):
    beside = {"block": [block([300, 200, 25])], "zone": [zone([300, -200, 0])]}
    assert check("desk", **beside)[0].count("out of reach") == 2


@pytest.mark.slow
def test_large_sandboxes_pass_and_a_heap_fails_quickly(check):
    chance = np.random.default_rng(3)
    tower = [block([400 + chance.uniform(-2, 2), 0, 25 + 50 * index], yaw=chance.uniform(-5, 5)) for index in range(20)]
    field = [block([200 + 72 * (i % 45), 72 * (i // 45), 25], yaw=chance.uniform(0, 90)) for i in range(2000)]
    check()
    start = time.process_time()
    assert check(block=tower, goal=[])[0] == check(block=field, goal=[])[0] == ""
    assert check(block=[block(NEAR)] * 2000)[0].endswith("and there are more")
    posts = [{"at": [-200 - 72 * (i % 45), 72 * (i // 45), 25], "size": 50} for i in range(2000)]
    assert check(block=[block(NEAR), *field[1:]], solid=posts)[0] == ""
    assert time.process_time() - start < 5


def test_kinds_are_told_apart_by_content_not_by_name(game, tmp_path, replay):
    arm = write(tmp_path / "level.txt", (FIXTURES / "arm-1.toml").read_bytes())
    shipped = [paths.ASSETS / "arms" / f"{model}.toml" for model in shipped_arms()]
    ran = game("check", FIXTURES / "level-1.toml", arm, replay, *shipped, "--json")
    assert ran.status == 0, ran
    assert [report["kind"] for report in ran.json] == ["level", "arm", "replay", *["arm"] * len(shipped)]
    assert "is not a level" in game("check", write(tmp_path / "other.toml", "colour = 1")).refusal()


def test_a_file_that_cannot_be_read_does_not_hide_the_others(game, tmp_path):
    ran = game("check", tmp_path / "missing.toml", FIXTURES / "level-1.toml", "--json")
    assert [report["ok"] for report in ran.json] == [False, True]
    assert ran.json[0]["problems"] == [ran.refusal()]


def test_run_takes_a_level_that_check_finds_fault_with(check, game, tmp_path):
    assert check(block=[block(NEAR), block([130, -70, 25])], goal=[])[0]
    assert game("run", tmp_path / "level.toml", "--seconds", 0.1).status == 0


def test_dispensed_blocks_count_towards_what_a_goal_needs(check):
    source = {"at": [120, -80, 100], "blocks": [{"colour": "red"}], "count": 2}
    assert check(block=[], dispenser=[source], goal=[goal(count=2)]) == ("", "")
    assert "the level has 2" in check(block=[], dispenser=[source], goal=[goal(count=3)])[0]
    assert "dispenser 1 is jammed" in check(dispenser=[source | {"at": [160, 0, 5]}])[0]
    assert check(dispenser=[source | {"at": [700, 0, 100]}])[1].count("from dispenser 1") == 1


def test_a_plate_must_lie_on_a_surface_and_work_something(check):
    plate, gate = {"name": "go", "at": [160, 0, 0], "size": [60, 60]}, {"at": [0, 300, 50], "size": 50, "plate": "go"}
    assert check(plate=[plate], solid=[gate | {"travel": [0, 0, 99]}]) == ("", "")
    assert "works nothing" in check(plate=[plate])[1]
    assert "up in the air" in check(plate=[plate | {"at": [160, 0, 40]}])[1]
    assert "under the floor" in check(plate=[plate | {"at": [160, 0, -40]}])[1]


def test_balls_clash_as_spheres_and_a_hinged_block_may_overlap_its_mount(check):
    def balls(apart):
        return [block(NEAR, shape="ball", pitch=45), block([120 + apart, -80 + apart, 25], shape="ball")]

    assert check(block=balls(38))[0] == "" and "overlaps" in check(block=balls(30))[0]
    plank, mount = block([0, 300, 40], size=[200, 30, 10]), [{"at": [0, 300, 20], "size": 40}]
    assert "overlaps solid 1" in check(block=[block(NEAR), plank], solid=mount)[0]
    hinge = {"at": [0, 300, 40], "axis": [0, 1, 0]}
    assert check(block=[block(NEAR), plank | {"hinge": hinge}], solid=mount) == ("", "")


def test_a_goal_cannot_be_met_with_blocks_that_no_gripper_takes(check):
    assert "only 0 can be used" in check(block=[block(NEAR, grabbable=False)])[0]


def test_a_fan_or_a_spring_pad_makes_a_far_zone_only_doubtful(check):
    far, fan = [zone([90_000, 0, 0])], {"at": [200, 0, 30], "size": 99, "reach": 9000, "push": 30_000}
    assert "beyond any throw" in check(zone=far)[0] and check(zone=far, fan=[fan])[0] == ""


@pytest.mark.parametrize(
    ("model", "problem"), [("Six-Axis", ""), ("mine.toml", ""), ("lost.toml", "cannot be read"), ("six", "unknown arm")]
)
def test_a_game_may_offer_any_arm_that_can_be_read(game, tmp_path, model, problem):
    write(tmp_path / "mine.toml", (paths.ASSETS / "arms" / "six-axis.toml").read_text(encoding="utf-8"))
    text = (paths.LEVELS / "arcade" / "hoops.toml").read_text(encoding="utf-8")
    level = write(tmp_path / "level.toml", text.replace("arms = [", f'arms = ["{model}", '))
    [report] = game("check", level, "--json").json
    assert report["ok"] == (not problem) and problem in " ".join(report["problems"])
