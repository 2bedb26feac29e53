import csv
import io

import numpy as np
import pytest
from PIL import Image, ImageSequence
from sample_runs import DROP, waving, won_replay, write
from staging import level_of

from engine.view.export import export, framing_of_run
from engine.view.gif import GifWriter
from engine.view.picture import picture


def pixels(image):
    return np.asarray(image.convert("RGB"), int)


def test_a_png_is_the_picture_of_that_moment(game, replay, tmp_path):
    assert game("export", replay, "-o", tmp_path / "a.PNG", "--at", 1.5, "--size", "161X91").status == 0
    true = won_replay()
    with Image.open(tmp_path / "a.PNG") as image:
        assert np.array_equal(pixels(image), pixels(picture(true.level, true.snapshot(180), (161, 91))))


def test_a_gif_plays_at_real_speed_and_ends_on_the_last_picture(tmp_path):
    replay = waving(level_of(DROP.partition("[[goal]]")[0]), 240).replay()
    progress = list(export(replay, tmp_path / "a.gif", size=(160, 90)))
    assert (progress == sorted(progress), progress[-1], len(progress) > 50) == (True, 1, True)
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)]
        assert gif.info["loop"] == 0
    assert sum(duration for _, duration in frames[:-1]) == 2000
    last = picture(replay.level, replay.snapshot(240), (160, 90), framing_of_run(replay, 160 / 90))
    assert np.abs(frames[-1][0] - pixels(last)).mean() < 2.5


def test_a_gif_keeps_a_lobbed_block_in_the_picture():
    replay = waving(level_of(DROP.replace("[200, 0, 0]", "[0, 0, 2100]")), 130).replay()
    path = np.array([snapshot.positions[1] for snapshot in replay.snapshots()])
    seen = framing_of_run(replay, 16 / 9).project(path, (640, 360))[:, :2]
    assert ((seen > 0) & (seen < (640, 360))).all()


def test_frames_that_store_only_changes_leave_no_trace_of_earlier_ones():
    colours = np.array([(0, 0, 0), (252, 252, 252), (200, 40, 40)], np.uint8)
    images = [Image.fromarray(colours[np.random.default_rng(seed).integers(3, size=(9, 14))]) for seed in (1, 2, 2, 3)]
    file = io.BytesIO()
    writer = GifWriter(file, images)
    for image in images:
        writer.add(image, 40)
    writer.finish()
    for frame, image in zip(ImageSequence.Iterator(Image.open(file)), images, strict=True):
        assert np.array_equal(pixels(frame), pixels(image))


def test_a_cancelled_export_leaves_the_old_file(tmp_path):
    steps = export(won_replay(), write(tmp_path / "out" / "a.gif", "old"), size=(32, 18))
    next(steps)
    steps.close()
    assert [path.read_text() for path in (tmp_path / "out").iterdir()] == ["old"]


def test_a_csv_has_time_joints_tip_and_blocks(game, replay, tmp_path):
    assert game("export", replay, "-o", tmp_path / "a.csv").status == 0
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert (float(rows[0]["time_s"]), float(rows[-1]["time_s"])) == (0, round(301 / 120, 4))
    assert [float(row["block1_red_z_mm"]) for row in (rows[0], rows[-1])] == pytest.approx([120, 25], abs=0.5)
    rig, row = won_replay().level.stage.rigs[0], rows[77]
    tip = rig.arm.fk(np.radians([float(row[f"J{number}_deg"]) for number in range(1, 6)]))[:3, 3] + rig.base[1]
    assert [float(row[f"tip_{axis}_mm"]) for axis in "xyz"] == pytest.approx(tip * 1000, abs=0.05)


def test_no_text_from_a_level_reaches_a_csv(tmp_path):
    text = (
        DROP.replace('"Drop"', '"=1+1"').replace('"pad"', '"@SUM(A1)"')
        + '[[arm]]\nmodel = "helyx-side"\nat = [900, 0, 400]'
    )
    list(export(waving(level_of(text), 4).replay(), tmp_path / "a.csv"))
    headings, *rows = csv.reader((tmp_path / "a.csv").read_text().splitlines())
    assert all(heading.isidentifier() for heading in headings)
    assert {"arm1_J1_deg", "arm2_Dx1_mm"} <= set(headings)
    assert np.array(rows, float).shape == (3, len(headings))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("a.mp4", ".png, .gif, .csv"),
        ("a.png --at 9", "from 0 to 2.51 s"),
        ("a.gif --size 7680x7680", "too large"),
        ("a.toml", "holds no program"),
    ],
)
def test_a_bad_request_writes_nothing(words, said, game, replay, tmp_path):
    name, *rest = words.split()
    assert said in game("export", replay, "-o", tmp_path / name, *rest).refusal()
    assert list(tmp_path.iterdir()) == [replay]


def test_a_table_has_the_rate_that_is_asked_for_and_the_tips_orientation(game, replay, tmp_path):
    assert game("export", replay, "-o", tmp_path / "stored.csv").status == 0
    assert game("export", replay, "-o", tmp_path / "even.csv", "--rate", 250).status == 0
    stored, even = (np.genfromtxt(tmp_path / f"{name}.csv", delimiter=",", names=True) for name in ("stored", "even"))
    assert np.diff(even["time_s"]) == pytest.approx(0.004)
    assert 0 <= even["time_s"][-1] - stored["time_s"][-1] + 1e-4 < 0.0041
    for column in ("J2_deg", "tip_qy", "block1_red_z_mm"):
        assert even[column] == pytest.approx(np.interp(even["time_s"], stored["time_s"], stored[column]), abs=0.1)
    assert abs(even["tip_qy"][0]) == pytest.approx(1, abs=1e-3)  # the gripper points down
    assert "rate" in game("export", replay, "-o", tmp_path / "none.csv", "--rate", 0).refusal()
