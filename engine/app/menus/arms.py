"""The arms: the player's own and the shipped ones, to choose from. A robot dropped on the window is imported here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ... import files
from ...arms import library, load_arm
from ...arms.arm_file import ArmFile
from ...arms.importing import Ambiguous, import_robot, read_robot
from ...arms.importing.robot import Robot
from ...arms.library import Listed
from ...play.catalogue import Entry
from ...play.level_file import LevelFile, LevelSource
from ...play.level_tables import ArmTable, CameraTable
from ...words import counted
from ..shell.loading import once_ready
from ..shell.screen import Screen, Shell
from ..shell.warming import Stage
from ..sound import Cue
from ..viewport.thumbnails import GalleryScreen, draw_thumbnail
from ..widgets import Area, Ui, style

_ACROSS, _GAP = 4, 10
_PEEK = 0.92  # of the height of two rows, to show that there are more
_PORTRAIT = CameraTable(-58, 18, 1.15)
_OWN = Listed("", None)
_HOW_TO_ADD = "To add yours, drop a URDF or a DH table (CSV) here"

Choose = Callable[[str | None], None]


class ArmsScreen(GalleryScreen):
    """With no `choose`, it is the Workshop's page, which leads to the Lab and the levels."""

    guide_page = "Robots"

    def __init__(self, app: Shell, choose: Choose | None = None, current: str | None = None, own: bool = False) -> None:
        """With `own`, the first choice is None: each level's own arm."""
        super().__init__(app)
        self._choose, self._current, self._own = choose, current, own
        self._notes: dict[str, str] = {}  # what the import assumed, by model
        self.show(current)

    def show(self, model: str | None, notes: str = "") -> None:
        """Lists the arms afresh, with the focus on one."""
        self.arms = [*[_OWN] * self._own, *library.yours(), *library.shipped()]
        if model and model not in (arm.model for arm in self.arms):
            self.arms.insert(self._own, library.listed(model))
        self._portraits = {arm.model: _portrait(arm.model, arm.file) for arm in self.arms if arm.file}
        self.arm = next((arm for arm in self.arms if arm.model == model), self.arms[0])
        self.ui.focus.key, self.ui.focus.stepped = ("arms", *divmod(self.arms.index(self.arm), _ACROSS)), True
        self._notes[self.arm.model] = notes

    def draw(self, ui: Ui) -> None:
        body = self.page("Choose an arm" if self._choose else "Your arms", note=_HOW_TO_ADD)
        tools, details = Area(body.x, body.bottom + 12, body.w, 32), body.cut_bottom(86, 8)
        for arm, card, _ in ui.grid(body, "arms", self.arms, _ACROSS, (body.h - _GAP) / 2 * _PEEK, _GAP):
            touch = ui.touch(card)[1]
            self.arm = arm if touch.focused else self.arm
            if card.colliderect(body):
                self._draw_card(ui, card, arm, touch.focused)
            if touch.chosen:
                self._use(arm, self._chosen if self._choose else partial(self.app.open, "lab"))
        self._draw_details(ui, details, self.arm)
        if not self._choose:
            words = f"Play the levels with {self.arm.name:.24}"
            if ui.button(tools.cut_right(ui.width(words, 15, True) + 56), words, icon="play", size=15, key="play"):
                self._use(self.arm, self._play)

    def _use(self, arm: Listed, action: Choose) -> None:
        if arm.error:
            self.app.audio.play(Cue.DENY)
        else:
            action(arm.model or None)

    def _chosen(self, model: str | None) -> None:
        assert self._choose
        self._choose(model)
        self.app.pop()

    def _play(self, model: str | None) -> None:
        self.app.arm = model
        self.app.open("levels")

    def _draw_card(self, ui: Ui, card: Area, arm: Listed, focused: bool) -> None:
        ui.box(card, style.ACCENT if focused else style.LIT if arm is self.arm else style.RAISED, 12)
        picture, ink = card.inset(4), style.INK if focused else style.TEXT
        caption = picture.cut_bottom(32, 0).inset(8, 0).move(0, 2)
        draw_thumbnail(ui, picture, self._portraits.get(arm.model))
        if not arm.file:
            ui.icon(picture, "warning" if arm.error else "flag", style.BAD if arm.error else style.MUTED, 36)
        if self._choose and arm.model == (self._current or ""):
            ui.icon(caption.cut_right(16), "tick", ink)
        ui.text(caption, "Each level's own" if arm is _OWN else arm.name, 16, ink, bold=True)

    def _draw_details(self, ui: Ui, area: Area, arm: Listed) -> None:
        if not arm.file:
            words = arm.error or "The arm that each level was made for. Only it earns medals."
            ui.paragraph(area, words, 15, style.BAD if arm.error else style.TEXT)
            return
        file, line = arm.file, area.cut_top(24, 0)
        slides = sum(joint.slides for joint in file.joint)
        parts = {"hinge": len(file.joint) - slides, "slide": slides, "soft segment": len(file.segment)}
        build = ", ".join([*(counted(count, part) for part, count in parts.items() if count), file.gripper.kind])
        line.cut_left(ui.text(line, build, 15, bold=True), 16)
        ui.text(line, arm.model * bool(Path(arm.model).suffix), 14, style.COOL, align="right")
        ui.paragraph(area, f"{file.about} {self._notes.get(arm.model, '')}", 14, style.MUTED)


class WhichArmScreen(Screen):
    """Asks which of a robot's several arms to import."""

    guide_page = ArmsScreen.guide_page

    def __init__(self, app: Shell, robot: Robot, tips: dict[str, int]) -> None:
        super().__init__(app)
        self._robot, self._tips = robot, list(tips.items())

    def draw(self, ui: Ui) -> None:
        body = self.page("Which arm?", note=self._robot.source.name, width=720)
        ui.text(body.cut_top(30), "This robot has several. Choose the link that yours ends at.", colour=style.MUTED)
        for index, row in ui.rows(body, "tips", len(self._tips)):
            link, joints = self._tips[index]
            if ui.button(row, link, note=counted(joints, "joint"), align="left"):
                self.app.replace(importing(self.app, self._robot, link))


def open_robot(app: Shell, path: Path) -> None:
    """Takes a URDF, a DH table or an arm file that is dropped on the window. Raises InputError."""
    make: Callable[[], Screen]
    if library.is_arm_file(path):
        load_arm(path)
        make = partial(keeping, app, files.stem(path), files.read_bytes(path, files.TOML_LIMIT))
    else:
        make = partial(importing, app, read_robot(path))
    if (screen := once_ready(app, Stage.PLAY, make)) not in app.screens:
        app.push(screen)


def importing(app: Shell, robot: Robot, tip: str | None = None) -> Screen:
    """Adds the robot's arm to the player's, and gives the screen that shows it; or else one that asks which arm."""
    try:
        imported = import_robot(robot, tip)
    except Ambiguous as several:
        return WhichArmScreen(app, robot, several.tips)
    name = " ".join(filter(None, (robot.source.stem, tip)))
    return keeping(app, name, imported.text.encode(), " ".join([f"It ends at {imported.tip}.", *imported.notes]))


def keeping(app: Shell, name: str, content: bytes, notes: str = "") -> Screen:
    """Adds an arm file to the player's, and gives the screen that shows it, which may be open already."""
    with files.writing(library.arms_folder()):
        path = library.keep(name, content)
    screen = app.screen if isinstance(app.screen, ArmsScreen) else ArmsScreen(app)
    screen.show(str(path), notes)
    app.toast(f"{path.name} is among your arms")
    return screen


def _portrait(model: str, arm: ArmFile) -> Entry:
    level = LevelFile(format=1, name=arm.name, camera=_PORTRAIT, arm=[ArmTable(model)])
    return Entry(Path(model), held=LevelSource(level, (arm,)))
