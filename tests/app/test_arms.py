"""Your own robot in the window, and the Lab's panels for a lecture."""

import numpy as np
import pytest
from app.student import Student
from sample_runs import ROOT

from engine import paths
from engine.arms import library
from engine.play.catalogue import find_level

ROBOTS = ROOT / "tests/fixtures/robots"


def test_a_dropped_robot_joins_your_arms_once_and_never_replaces_your_own_work(newcomer):
    newcomer.drop(ROBOTS / "hobby.urdf")
    newcomer.drop(ROBOTS / "hobby.urdf")
    [arm] = library.yours()
    assert (newcomer.at, arm.name, "5 hinges" in newcomer.reads) == ("Arms", "hobby", True)
    mine = library.arms_folder() / "hobby.toml"
    mine.write_text(edited := mine.read_text(encoding="utf-8") + "# mine\n", encoding="utf-8")
    newcomer.drop(ROBOTS / "hobby.urdf")
    assert (len(library.yours()), mine.read_text(encoding="utf-8")) == (2, edited)
    newcomer.press("RETURN")
    assert (newcomer.at, newcomer.screen.lab.model) == ("Lab", str(library.arms_folder() / "hobby 2.toml"))


@pytest.mark.parametrize("name", ["sly.xacro", "sly.urdf"])
def test_a_dropped_xacro_is_never_expanded(newcomer, tmp_path, name):
    (tmp_path / name).write_text('<robot xmlns:xacro="http://www.ros.org/wiki/xacro"><xacro:arg name="a"/></robot>')
    said, newcomer.app.toast = [], lambda text, bad=False: said.append(text)
    newcomer.drop(tmp_path / name)
    assert (newcomer.at, library.yours(), "can run code" in said[0]) == ("Title", [], True)


def test_the_level_menu_plays_with_the_chosen_arm_and_ranks_it_apart(newcomer):
    newcomer.drop(ROBOTS / "scara.urdf")
    newcomer.choose("Play the levels with bench scara")
    entry = newcomer.screen.entry
    newcomer.press("RETURN")
    assert [arm.name for arm in newcomer.run.level.source.arms] == ["bench scara"]
    assert entry.key != find_level("first-lift").key
    newcomer.app.pop()
    newcomer.wait()
    newcomer.choose("Arm: bench scara")
    newcomer.choose("Each level's own")
    newcomer.choose("First Lift")
    assert [arm.name for arm in newcomer.run.level.source.arms] == ["LeArm"]


def test_the_lab_chooses_an_arm_and_joint_mode_names_the_seventh_joint(newcomer):
    newcomer.drop(ROBOTS / "panda.csv")
    newcomer.press("ESCAPE")
    student = Student(newcomer)
    student.choose("LeArm")
    student.choose("panda")
    student.press("TAB")
    assert "Switch to J7" in student.reads
    student.press("UP")
    assert "Switch to J1 to J6" in student.reads


def test_the_desk_arms_triangle_is_worked_in_numbers(student):
    panel = student.opens("desk", "IK")
    student.lab.aim_at((0.12, 0, 0.11))
    panel.retarget()
    student.app.redraw()
    student.wait()
    for words in ("130.0 mm", "22.62°", "0.1429", "±81.79°", "shoulder 80.42°", "shoulder 144.82°", "outside its band"):
        assert words in student.reads


def test_each_damped_step_shows_its_error_and_the_arm_can_go_where_they_end(student):
    panel = student.opens("scara", "IK")
    student.click(student.place("Step"))
    errors = panel.steps.errors
    assert (f"{1000 * errors[1]:.3f}" in student.reads, f"{1000 * errors[2]:.3f}" in student.reads) == (True, False)
    student.click(student.place("All"))
    student.click(student.place("go"))
    student.rest()
    assert student.lab.error < 2e-4


def test_the_matrices_are_the_arms_own(student):
    panel = student.opens("long-reach", "Matrices")
    assert all(words in student.reads for words in ("1238.6", "593.4", "1.239", "−0.837"))
    student.click(student.place("frame", 0.95))
    assert ("Pose of J1" in student.reads, len(panel.overlay().triads)) == (True, 1)


def test_the_2d_view_drags_the_target_and_a_plan_exports_at_its_rate(student):
    student.opens("long-reach")
    student.click(student.place("2D"))
    student.drag(student.place(("view", False)), student.place(("view", False), 0.62, 0.3))
    student.rest()
    assert student.lab.error < 1e-3 < student.lab.target[1]
    student.opens("long-reach", "Plan")
    student.screen.ui.scrolls["panel"] = 1e3
    student.wait()
    student.types("50", into="rate")
    student.click(student.place("export"))
    [path] = (paths.home() / "exports").glob("*.csv")
    assert np.genfromtxt(path, delimiter=",", names=True)["time_s"] == pytest.approx(np.arange(101) / 50)
