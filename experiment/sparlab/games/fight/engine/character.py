"""Reading a character folder in FightingICE's format: gSetting.txt and Motion.csv."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from sparlab.errors import InputError
from sparlab.gamekit.records import Record, new_record
from sparlab.games.fight.engine.names import Action, AttackType, State
from sparlab.games.fight.engine.state import BOX, CHARACTER, MAX_PROJECTILES_PER_FIGHTER, MOVE

BUILT_IN_NAME = "Kai"
SETTINGS_FILE = "gSetting.txt"
MOTIONS_FILE = "Motion.csv"
MAX_FILE_BYTES = 1_000_000
MAX_NUMBER = 100_000

# The fields of MOVE are in the order of the file's columns, after the action's name.
MOVE_FIELDS = MOVE.names or ()
BOX_EDGES = BOX.names or ()
MOTION_COLUMNS = 1 + sum(len(BOX_EDGES) if MOVE[field] == BOX else 1 for field in MOVE_FIELDS)


@dataclass(frozen=True, eq=False)
class Character:
    numbers: Record  # a CHARACTER
    settings_text: str
    motions_text: str
    name: str  # of its folder

    @cached_property
    def sprite_height(self) -> int:
        """0 if the file has none, since it does not affect play."""
        with suppress(InputError):
            return _data_lines(self.settings_text, Path(), least_numbers=2)[0].read(1, "height", _whole_number)
        return 0


@dataclass(frozen=True)
class _Line:
    place: str
    cells: list[str]

    def read(self, column: int, meaning: str, parse: Callable[[str], int]) -> int:
        cell = self.cells[column] if column < len(self.cells) else ""
        try:
            return parse(cell)
        except ValueError as expected:
            found = f"is {cell[:40]!r}" if cell else "is empty"
            raise InputError(f"{self.place}, column {column + 1} ({meaning}) {found}. Write {expected}.") from None


def load_character(folder: str | PathLike[str]) -> Character:
    """Read a FightingICE character folder. Pictures and sounds in it are not used."""
    path = Path(folder)
    if not path.is_dir():
        raise InputError(
            f"There is no character folder at {path}. Name the folder that holds {MOTIONS_FILE} and {SETTINGS_FILE}."
        )
    return parse_character(_read(path, SETTINGS_FILE), _read(path, MOTIONS_FILE), folder=path)


@cache
def builtin_character() -> Character:
    return replace(load_character(Path(__file__).with_name("kai")), name=BUILT_IN_NAME)


def character_folders(parent: Path) -> list[Path]:
    """Those directly within it, as in FightingICE's data/characters."""
    return sorted({path.parent for path in parent.glob("*/*") if path.name.lower() == MOTIONS_FILE.lower()})


def parse_character(settings_text: str, motions_text: str, *, folder: Path = Path()) -> Character:
    numbers = new_record(CHARACTER)
    _fill_settings(numbers, settings_text, folder / SETTINGS_FILE)
    for action, line in zip(Action, _action_lines(motions_text, folder / MOTIONS_FILE), strict=True):
        _fill_move(numbers.moves[action], action, line)
    _check_projectile_count(numbers.moves, folder / MOTIONS_FILE)
    return Character(numbers, settings_text, motions_text, folder.resolve().name)


def _read(folder: Path, name: str) -> str:
    # Folders made on Windows spell these names in any letter case.
    spellings = (path for path in sorted(folder.iterdir()) if path.name.lower() == name.lower())
    path = next(spellings, folder / name)
    if not path.is_file():
        raise InputError(f"{folder} has no {name}. Copy it from the character's original folder.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is over {MAX_FILE_BYTES:,} bytes. Check that it is a character's {name}.")
    # All that is read is ASCII, so picture names in another encoding do no harm.
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it again as 'CSV UTF-8' or plain UTF-8 text.")
    return text


def _data_lines(text: str, path: Path, least_numbers: int) -> list[_Line]:
    """The lines that are not blank, without the titles and header above the first with enough numbers."""
    reader = csv.reader(io.StringIO(text), delimiter=max(",;\t|", key=text.count), skipinitialspace=True)
    lines: list[_Line] = []
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            numbers = sum(bool(re.fullmatch(r"[-+]?[\d.]+", cell)) for cell in cells)
            if numbers >= least_numbers or (lines and any(cells)):
                lines.append(_Line(f"{path}, line {reader.line_num}", cells))
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}. Save it again as CSV.") from None
    return lines


def _fill_settings(numbers: Record, text: str, path: Path) -> None:
    lines = _data_lines(text, path, least_numbers=2)
    if len(lines) < 2:
        raise InputError(
            f"{path} needs two lines of numbers. Write 'width,height', then 'pivot,0,P1 offset,P2 offset'."
        )
    numbers.width = lines[0].read(0, "width", _whole_number)
    numbers.pivot = lines[1].read(0, "pivot", _whole_number)
    for side in range(2):
        numbers.start_offsets[side] = lines[1].read(2 + side, f"start offset as P{side + 1}", _whole_number)


def _action_lines(text: str, path: Path) -> list[_Line]:
    lines = _data_lines(text, path, least_numbers=10)
    # Rows are read by position and may be named freely, but another action's name means a slip.
    for action, line in zip(Action, lines, strict=False):
        name = line.cells[0].upper()
        if name != action.name and name in Action.__members__:
            raise InputError(
                f"{line.place} is {name}, where {action.name} belongs. "
                f"Give all {len(Action)} actions once, in FightingICE's order."
            )
    if len(lines) != len(Action):
        raise InputError(
            f"{path} has {len(lines)} rows of actions. It needs {len(Action)}, "
            f"from NEUTRAL to STAND_D_DF_FC, with nothing below them."
        )
    return lines


def _fill_move(move: Record, action: Action, line: _Line) -> None:
    if len(line.cells) < MOTION_COLUMNS:
        raise InputError(
            f"{line.place} ({action.name}) has {len(line.cells)} columns. "
            f"Fill in all {MOTION_COLUMNS}, up to the landing flag."
        )
    columns = iter(range(1, MOTION_COLUMNS))
    for field in MOVE_FIELDS:
        meaning = f"{action.name}, {field.replace('_', ' ')}"
        if MOVE[field] == BOX:
            for edge in BOX_EDGES:
                move[field][edge] = line.read(next(columns), f"{meaning} box {edge}", _whole_number)
        else:
            special = {"state": _state, "attack_type": _attack_type}
            parse = _flag if MOVE[field] == np.bool_ else special.get(field, _whole_number)
            move[field] = line.read(next(columns), meaning, parse)


def _whole_number(cell: str) -> int:
    if not (whole := re.fullmatch(r"([-+]?\d{1,9})(\.0{0,2})?", cell)) or abs(int(whole[1])) > MAX_NUMBER:
        raise ValueError(f"a whole number from -{MAX_NUMBER} to {MAX_NUMBER}")
    return int(whole[1])


def _flag(cell: str) -> int:
    if cell.upper() not in ("TRUE", "FALSE"):
        raise ValueError("TRUE or FALSE")
    return cell.upper() == "TRUE"


def _state(cell: str) -> int:
    if cell.upper() not in State.__members__:
        raise ValueError("STAND, CROUCH, AIR or DOWN")
    return State[cell.upper()]


def _attack_type(cell: str) -> int:
    if (number := _whole_number(cell)) not in list(AttackType):
        raise ValueError("0 (none), 1 (high), 2 (middle), 3 (low) or 4 (throw)")
    return number


def _check_projectile_count(moves: np.ndarray, path: Path) -> None:
    """Kernels do not check bounds, so refuse a character that could overfill the projectile pool."""
    fires = moves["projectile_speed_forward"] + moves["projectile_speed_down"] != 0
    if not fires.any():
        return
    # Two launches are a start-up apart, unless guard stun winds the timer back.
    rewinds = fires[Action.STAND_GUARD_RECOV : Action.AIR_GUARD_RECOV + 1].any()
    frames_between = 1 if rewinds else max(1, moves["startup"][fires].min())
    if moves["active"][fires].max() // frames_between + 2 > MAX_PROJECTILES_PER_FIGHTER:
        raise InputError(
            f"{path}: this character could have over {MAX_PROJECTILES_PER_FIGHTER} projectiles in flight. "
            f"Give its projectiles fewer active frames or a longer start-up."
        )
