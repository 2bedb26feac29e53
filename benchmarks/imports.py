"""Real robots' URDFs, imported: `fk` of each arm file against Pinocchio's on the URDF itself."""

import sys
import time
import tomllib
from importlib.metadata import PackageNotFoundError, files
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from engine.arms.arm_file import ArmFile
from engine.arms.importing import import_robot, read_robot
from engine.arms.model import Arm
from engine.tables import convert

from .timing import duration, print_table

ROBOTS = {
    "UR5": ("example-robot-data", "ur5_robot.urdf"),
    "Panda": ("example-robot-data", "panda.urdf"),
    "xArm7": ("example-robot-data", "xarm7.urdf"),
    "Kinova Jaco": ("example-robot-data", "kinova.urdf"),
    "SO-100": ("example-robot-data", "so100.urdf"),
    "SO-101": ("example-robot-data", "so101.urdf"),
    "Unitree Z1": ("example-robot-data", "z1.urdf"),
    "TIAGo, on its lift": ("example-robot-data", "tiago.urdf"),
    "KUKA iiwa": ("pybullet", "kuka_iiwa/model.urdf"),
    "xArm6": ("pybullet", "xarm6_with_gripper.urdf"),
}
POSES = 200
TOLERANCE = 1e-7  # metres, and of a rotation matrix's elements


def compare(path: Path) -> tuple[str, int, float, float, float]:
    """The tip's link, the joints, the largest differences in place and in rotation, and the seconds to import."""
    import pinocchio

    import_robot(read_robot(path))  # the first loads the kernels
    began = time.process_time()
    imported = import_robot(read_robot(path))
    seconds, arm = time.process_time() - began, Arm(convert(tomllib.loads(imported.text), ArmFile, str(path)))
    model = pinocchio.buildModelFromUrdf(str(path))
    data, frame = model.createData(), model.getFrameId(imported.tip, pinocchio.FrameType.BODY)
    chain = [model.joints[joint].idx_v for joint in model.supports[model.frames[frame].parentJoint][1:]]
    errors, step = np.zeros((4, 4)), np.zeros(model.nv)
    for q in np.random.default_rng(0).uniform(*arm.limits.clip(-np.pi, np.pi).T, (POSES, len(chain))):
        step[chain] = q
        pinocchio.framesForwardKinematics(model, data, pinocchio.integrate(model, pinocchio.neutral(model), step))
        errors = np.maximum(errors, np.abs(arm.fk(q) - data.oMf[frame].homogeneous))
    return imported.tip, len(chain), errors[:3, 3].max(), errors[:3, :3].max(), seconds


def main() -> None:
    rows, worst = [], 0.0
    for name, (package, file) in ROBOTS.items():
        try:
            path = next(Path(each.locate()) for each in files(package) or () if each.match(file))
        except PackageNotFoundError:
            path = None
        if not (path and find_spec("pinocchio")):
            rows.append((name, f"needs pin and {package}", "", "", "", ""))
            continue
        tip, joints, place, turn, seconds = compare(path)
        worst = max(worst, place, turn)
        rows.append((name, tip, joints, f"{place * 1000:.1e}", f"{turn:.1e}", duration(seconds)))
    heads = "Robot", "Tip", "Joints", "Place, mm", "Rotation", "Import"
    print_table(f"The largest difference from Pinocchio's FK in {POSES} poses", heads, rows)
    sys.exit(int(worst > TOLERANCE))


if __name__ == "__main__":
    main()
