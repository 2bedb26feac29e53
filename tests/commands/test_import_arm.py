"""`import-arm`: the source's kinematics are kept, and the arm can play."""

from functools import cache
from math import pi
from xml.etree import ElementTree

import numpy as np
import pytest
from sample_runs import PLAIN_LEVELS, ROOT

from engine.arms import load_arm
from engine.arms.importing import import_robot, read_robot
from engine.arms.model import Arm
from engine.bots import solve
from engine.bots.key_presser import CLEAN
from engine.bots.trials import play_by_keys
from engine.errors import InputError
from engine.play.audit import audit
from engine.play.catalogue import find_level
from engine.play.level import build_level
from engine.play.variants import with_arm
from engine.view.camera import framing

ROBOTS = ROOT / "tests/fixtures/robots"
HOBBY = (ROBOTS / "hobby.urdf").read_text(encoding="utf-8")
TABLE = "a,alpha,d,theta\n0,90,200,0\n300.5,0,0,90\n250,-90,10,0\n"


@pytest.fixture
def imported(game, tmp_path):
    """Imports a fixture by its name, or a text under that name. Gives the answer, and the arm if there is one."""

    def run(name, text=None, *options):
        source, output = ROBOTS / name if text is None else tmp_path / name, tmp_path / "arm.toml"
        if text is not None:
            source.write_bytes(text.encode())
        ran = game("import-arm", source, "-o", output, "--force", "--json", *options)
        return ran, load_arm(output) if ran.status == 0 else None

    return run


def moved(axis, turn=0.0, shift=0.0):
    axis, pose = np.array(axis, float), np.eye(4)
    skew = np.cross(np.eye(3), axis)
    pose[:3, :3], pose[:3, 3] = np.eye(3) + np.sin(turn) * skew + (1 - np.cos(turn)) * skew @ skew, shift * axis
    return pose


def urdf_fk(name, link, q):
    joints, pose, q = ElementTree.parse(ROBOTS / name).findall("joint"), np.eye(4), list(q)
    while joint := next(([j] for j in joints if j.find("child").get("link") == link), None):
        [joint] = joint
        xyz, rpy = (np.array(joint.find("origin").get(key, "0 0 0").split(), float) for key in ("xyz", "rpy"))
        origin = moved((0, 0, 1), rpy[2]) @ moved((0, 1, 0), rpy[1]) @ moved((1, 0, 0), rpy[0])
        origin[:3, 3] = xyz
        if joint.get("type") != "fixed":
            axis, slides = joint.find("axis").get("xyz").split(), joint.get("type") == "prismatic"
            origin = origin @ moved(axis, **{"shift" if slides else "turn": q.pop()})
        pose, link = origin @ pose, joint.find("parent").get("link")
    return pose


def dh_fk(rows, q, modified=False):
    pose = np.eye(4)
    for (a, alpha, d, theta), value in zip(rows, q, strict=True):
        along_x, along_z = moved((1, 0, 0), alpha, a), moved((0, 0, 1), theta + value, d)
        pose = pose @ (along_x @ along_z if modified else along_z @ along_x)
    return pose


def poses(count):
    return np.random.default_rng(0).uniform(-2, 2, (5, count))


@pytest.mark.parametrize(
    ("name", "options", "tip", "joints"),
    [
        ("hobby.urdf", [], "palm", ["pan", "lift", "elbow", "flex", "roll"]),
        ("hobby.urdf", ["--tip", "Wrist"], "wrist", ["pan", "lift", "elbow", "flex"]),
        ("scara.urdf", [], "hand", ["shoulder", "elbow", "quill", "roll"]),
    ],
)
def test_it_finds_the_arm_among_fingers_and_cameras_and_keeps_its_fk(imported, name, options, tip, joints):
    ran, arm = imported(name, None, *options)
    assert (ran.json["tip"], arm.labels) == (tip, joints)
    for q in poses(len(joints)):
        assert arm.fk(q) == pytest.approx(urdf_fk(name, tip, q), abs=1e-7)


def test_limits_speeds_colours_and_the_closed_form_come_through(imported, game, tmp_path):
    ran, arm = imported("hobby.urdf")
    assert arm.limits[:, 1] == pytest.approx([1.92, 1.75, 1.69, 1.66, np.inf])
    assert arm.speeds == pytest.approx([5, 4, 5, 5, 5], abs=1e-4)
    assert [joint.colour for joint in arm.file.joint] == ["#ffd11f"] * 4 + ["#0066ff"]
    assert (arm.file.paints["dark"], arm.closed_form, "no speed" in ran.json["notes"][0]) == ("#1a1a1a", True, True)
    assert arm.pointing(arm.home) == pytest.approx(arm.down, abs=1e-3)
    assert game("check", tmp_path / "arm.toml").status == 0


def test_two_arms_are_listed_as_choices(imported):
    twin = ElementTree.fromstring(HOBBY)
    for element in twin.iter():
        for key in {"name", "link"} & element.attrib.keys():
            element.set(key, element.get(key) + "2" * (element.get(key) != "table"))
    both = HOBBY.replace("</robot>", "".join(ElementTree.tostring(part, "unicode") for part in twin) + "</robot>")
    refusal = imported("twins.urdf", both)[0].refusal()
    assert all(words in refusal for words in ("--tip", "palm (5 joints)", "palm2 (5 joints)"))
    assert imported("twins.urdf", both, "--tip", "palm2")[0].status == 0


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("</robot>", "", "is not valid XML"),
        ('<parent link="upper"/>', '<parent link="uper"/>', "joint 'elbow': parent: unknown link 'uper' (did you"),
        ('xyz="0.135 -0.005 0"', 'xyz="0,135 -0,005 0"', "write decimals with a point"),
        ('xyz="0.135 -0.005 0"', 'xyz="135000 0 0"', "in the right unit"),
        ('xyz="0.135 -0.005 0"', 'xyz="0.135 0 0" rpy="1e308 0 0"', "origin rpy: expected 3 numbers"),
        ('lower="-1.75"', 'lower="2"', "lower (2) is above upper"),
        ('<axis xyz="0 0 -1"/>', '<axis xyz="0 0 0"/>', "has no direction"),
        ('<parent link="table"/>', '<parent link="palm"/>', "loop"),
        ('<child link="mast"/>', '<child link="upper"/>', "a link has one parent"),
        ('<limit lower="-1.69"', '<mimic joint="lift"/><limit lower="-1.69"', "'elbow' mimics 'lift'"),
    ],
)
def test_a_bad_urdf_is_refused_with_its_cause(imported, tmp_path, old, new, cause):
    assert cause in imported("bad.urdf", HOBBY.replace(old, new))[0].refusal()
    assert not (tmp_path / "arm.toml").exists()


def test_only_the_command_expands_a_xacro_and_only_one_that_is_named_so(imported, tmp_path):
    top = '<robot name="hobby" xmlns:xacro="http://www.ros.org/wiki/xacro">'
    (tmp_path / "package.xml").write_text("<package><name>my_robot</name></package>")
    (tmp_path / "sizes.xacro").write_text(f'{top}<xacro:property name="fore" value="$(arg fore)"/></robot>')
    includes = '<xacro:include filename="sizes.xacro"/><xacro:include filename="$(find my_robot)/sizes.xacro"/>'
    text = HOBBY.replace('<robot name="hobby">', top + includes).replace("0.135", "${fore / 1000}")
    assert "--arg" in imported("hobby.urdf.xacro", text)[0].refusal()
    arm = imported("hobby.urdf.xacro", text, "--arg", "fore:=135")[1]
    assert arm.fk(arm.home) == pytest.approx(urdf_fk("hobby.urdf", "palm", arm.home), abs=1e-7)
    assert "can run code" in imported("disguised.urdf", text)[0].refusal()
    with pytest.raises(InputError, match="can run code"):
        read_robot(tmp_path / "hobby.urdf.xacro")


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace("\n", "\n-,,–,---\n", 1),
        "joint,a,alpha,d,theta\n,cm,deg,cm,deg\n1,0,90,20,0\n2,30.05,0,0,90\n3,25,-90,1,0\nTotal,55.05,0,21,90\n",
        "\ufeffsep=;\r\nMy arm;;;\r\n\r\n A ;ALPHA;D;Theta\r\n0;90;200;0\r\n300,5;0;0;90\r\n250;−90;10;0\r\n;;;\r\n",
        "i\tθ_i\td_i [m]\ta_i [m]\tα_i\n1\tθ1\t0.2\t0\tπ/2\n2\tθ2 + pi/2\t0\t.3005\t0\n3\tθ₃\t1e-2\t0.25\t-pi/2\n",
        'Link,a_cm,alpha_rad,d,offset (°)\nA,0,1.5707963268,200 mm,0\nB,"30,05",0,0,90\nC,25,-90°,1cm,\n',
    ],
)
def test_a_table_reads_alike_however_a_spreadsheet_saved_it(imported, text):
    arm, rows = imported("table.csv", text)[1], [(0, pi / 2, 0.2, 0), (0.3005, 0, 0, pi / 2), (0.25, -pi / 2, 0.01, 0)]
    for q in poses(3):
        assert arm.fk(q) == pytest.approx(dh_fk(rows, q), abs=1e-7)


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("t.csv", TABLE, ["--dh", "modified"]),
        ("t.csv", "# Modified DH\n" + TABLE, []),
        ("t.csv", TABLE.replace("a,alpha", "a_{i-1},alpha_i-1"), []),
        ("arm_mdh.csv", TABLE, []),
    ],
)
def test_a_table_may_be_modified(imported, name, text, options):
    rows = [(0, pi / 2, 0.2, 0), (0.3005, 0, 0, pi / 2), (0.25, -pi / 2, 0.01, 0)]
    assert imported(name, text, *options)[1].fk([1, 2, 3]) == pytest.approx(dh_fk(rows, [1, 2, 3], True), abs=1e-7)


def test_a_table_may_have_slides_reversed_joints_and_a_flange(imported):
    table = "a,alpha,d,theta,min,max\n300,0,400,q1,-120,120\n200,180,0,-q2,,\n0,0,d3+20,0,0,250\n0,0,30,0,,\n"
    arm = imported("scara.csv", table)[1]
    assert arm.limits == pytest.approx(np.array([[-2 * pi / 3, 2 * pi / 3], [-np.inf, np.inf], [0, 0.25]]))
    assert arm.fk([0, pi / 2, 0.1])[:3, 3] == pytest.approx([0.3, -0.2, 0.25])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("alpha", "beta", "no row has the headings"),
        ("300.5", "L2", "line 3: a: expected a number"),
        ("300.5", "abs(3)", "line 3: a: expected a number"),
        ("300.5", "300,5", "line 3: has 5 cells"),
        ("250", '"1,250"', "could be read in two ways"),
        ("250", "(250)", "negative number"),
        ("250", "250°", "is not a length"),
        ("theta", "d", "two columns"),
        ("-90", "-1e308", "line 4: alpha: expected a number"),
    ],
)
def test_a_bad_table_is_refused_with_its_line_and_cause(imported, old, new, cause):
    assert cause in imported("bad.csv", TABLE.replace(old, new))[0].refusal()


def test_it_writes_over_nothing_unless_told_to(game, tmp_path):
    (tmp_path / "mine.toml").write_text("mine")
    assert "already exists" in game("import-arm", ROBOTS / "ur5.csv", "-o", tmp_path / "mine.toml").refusal()
    assert (tmp_path / "mine.toml").read_text() == "mine"


@cache
def arm_file(name):
    return import_robot(read_robot(ROBOTS / name)).file


def test_a_pandas_reach_is_its_published_855_mm():
    assert Arm(arm_file("panda.csv")).reach == pytest.approx(0.855, abs=0.004)


@pytest.mark.parametrize("level", ["first-lift", PLAIN_LEVELS / "tower.toml", "air-mail"])
@pytest.mark.parametrize("name", ["ur5.csv", "panda.csv", "hobby.urdf", "scara.urdf"])
@pytest.mark.slow
def test_it_wins_a_pick_a_stack_and_a_toss_by_the_autopilot_and_by_keys(name, level):
    scaled = build_level(with_arm(find_level(level).source, arm_file(name), name))
    assert audit(scaled).problems == []
    assert solve(scaled)[1] is None
    assert play_by_keys(scaled, framing(scaled, 16 / 9).yaw, CLEAN, 0).run.won_at is not None


@pytest.mark.parametrize(
    "table",
    [
        "a,alpha,d,theta\n0,90,150,0\n200,0,0,0\n200,0,0,0\n",
        "type,a,alpha,d,theta,min,max\nR,0,0,100,0,-160,160\nP,0,-90,0,0,50,400\nP,0,0,0,0,150,500\n",
    ],
    ids=["no wrist", "cylindrical"],
)
def test_a_textbook_arm_of_three_joints_can_play_at_once(imported, game, tmp_path, table):
    imported("textbook.csv", table)
    assert game("solve", "first-lift", "--arm", tmp_path / "arm.toml").status == 0


def test_no_arm_is_written_that_could_not_be_read(imported, tmp_path):
    far = (ROBOTS / "scara.urdf").read_text().replace('xyz="0 0 0.3"', 'xyz="3000 0 0.3"')
    assert "cannot be made an arm: joint 1: at" in imported("far.urdf", far)[0].refusal()
    assert not (tmp_path / "arm.toml").exists()
