"""From logs, and a table that says whose they are, to a table for `sparlab analyze`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from statistics import fmean

import pandas as pd

from sparlab.games.fight.engine.names import P1, P2
from sparlab.games.fight.fightingice.logs.files import game_and_kind
from sparlab.games.fight.fightingice.logs.rounds import Log
from sparlab_analysis.advice import action, option
from sparlab_analysis.errors import TableError
from sparlab_analysis.formatting import counted
from sparlab_analysis.outside.files import read_sheet
from sparlab_analysis.outside.numbers import NumberReader
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.people import identify
from sparlab_analysis.outside.questions import Unsettled
from sparlab_analysis.outside.rows import without_hidden_rows
from sparlab_analysis.outside.sheet import Row, Sheet, choices, folded, key_of, quoted, text_of

SIDES = {"p1": P1, "1": P1, "p2": P2, "2": P2}
PLAYERS = re.compile(r"[a-z]+mode_(.*)_[\d.-]+")
FOLDERS_BY_KIND = ("replay", "point")
LABELS = ("order", "skill_group")


@dataclass(frozen=True)
class _Game:
    row: Row
    participant: str
    condition: str
    log: Log
    side: int

    @property
    def leads(self) -> list[int]:
        return [one.hp[self.side] - one.hp[1 - self.side] for one in self.log.rounds if one.finished]

    @property
    def ahdtg(self) -> float | None:
        gaps = [one.ahdtg for one in self.log.rounds if one.finished and one.ahdtg is not None]
        return fmean(gaps) if gaps else None


@dataclass(frozen=True)
class Scores:
    table: pd.DataFrame  # a row for each game
    has_repeats: bool  # of a participant and condition
    remarks: list[str]


def score_games(logs: list[Log], path: Path, options: Options, skill_from: str | None = None) -> Scores:
    """Only finished rounds count. Games against `skill_from` give each participant's skill, and are no condition."""
    try:
        sheet = without_hidden_rows(read_sheet(path, options), options)
    except Unsettled as stop:
        raise TableError(
            f"{stop} Add {option('hidden_rows', 'skip')} to leave them out, or {option('hidden_rows', 'use')}."
        ) from None
    columns = _Columns.of(sheet, options)
    listed = list(_games(sheet, columns, logs))
    games = [one for one in listed if one.leads]
    if len({one.log.in_time_mode for one in games}) > 1:
        rows = [next(one.row.number for one in games if one.log.in_time_mode == mode) for mode in (False, True)]
        raise TableError(
            f"{sheet.name}: row {rows[0]} is a game in HP mode and row {rows[1]} one in time mode, and their scores "
            f"cannot be compared. Make a table for each mode."
        )
    if skill_from and key_of(skill_from) not in {key_of(one.condition) for one in games}:
        met = [one.condition for one in games]
        raise TableError(
            f"{option('skill_from')}: no finished round is against {quoted(skill_from)}. {choices(skill_from, met)}"
        )
    skill_leads, compared = defaultdict[str, list[int]](list), []
    for game in games:
        if skill_from and key_of(game.condition) == key_of(skill_from):
            skill_leads[game.participant] += game.leads
        else:
            compared.append(game)
    if not compared:
        raise TableError(f"{sheet.name} has no game of a condition with a finished round. Add the rows of such games.")

    scores: dict[str, list[object]] = {
        "participant": [one.participant for one in compared],
        "condition": [one.condition for one in compared],
        "skill": [fmean(leads) if (leads := skill_leads[one.participant]) else None for one in compared],
        "ahdtg": [one.ahdtg for one in compared],
        "hp_difference": [fmean(one.leads) for one in compared],
    }
    scores = {name: values for name, values in scores.items() if any(one is not None for one in values)}
    scores |= _carried_over(sheet, columns, [one.row for one in compared], set(scores), options)
    cells = {(one.participant, key_of(one.condition)) for one in compared}
    table = pd.DataFrame(scores).assign(file=[one.log.path.name for one in compared])
    remarks = list(_remarks(listed, logs))
    if skill_from and (lacking := [name for name, leads in skill_leads.items() if not leads]):
        remarks.append(f"No finished round against {skill_from}, and so no skill: {', '.join(lacking)}.")
    return Scores(table, len(cells) < len(compared), remarks)


@dataclass(frozen=True)
class _Columns:
    file: int
    participant: int
    condition: int
    side: int | None

    @classmethod
    def of(cls, sheet: Sheet, options: Options) -> "_Columns":
        file, condition = sheet.find(None, "file", "file_name", "filename"), sheet.find(None, "condition", "opponent")
        if file is None or condition is None:
            name = "file" if file is None else "condition"
            raise TableError(f"{sheet.name} has no column {name!r}. It needs 'file', 'participant' and 'condition'.")
        return cls(file, sheet.only(sheet.keys.index(key_of(options.participant))), condition, sheet.find(None, "side"))


def _games(sheet: Sheet, columns: _Columns, logs: list[Log]) -> Iterator[_Game]:
    by_game = defaultdict(list)
    for log in logs:
        by_game[folded(_name_of(log))].append(log)
    first_rows: dict[Path, Row] = {}
    for participant, row in zip(identify(sheet, columns.participant), sheet.rows, strict=True):
        log = _log_in(sheet, row, columns.file, by_game)
        if (earlier := first_rows.setdefault(_place_of(log), row)) is not row:
            raise sheet.mistake(row, columns.file, f"row {earlier.number} has this game too. List each game once.")
        if not key_of(row.cells[columns.condition]):
            raise sheet.mistake(row, columns.condition, "it is empty. Fill it in, or delete the row.")
        side = _side_at_the_keyboard(log) or P1
        if columns.side is not None and (word := key_of(row.cells[columns.side])):
            if word not in SIDES:
                raise sheet.mistake(row, columns.side, f"{quoted(word)} is no side. Write P1 or P2.")
            side = SIDES[word]
        yield _Game(row, participant, text_of(row.cells[columns.condition]), log, side)


def _name_of(log: Log) -> str:
    return game_and_kind(log.path.name)[0]


def _side_at_the_keyboard(log: Log) -> int | None:
    """If the file's name tells. The two players' names may hold underscores themselves."""
    found = PLAYERS.fullmatch(folded(_name_of(log)))
    words = found[1].split("_") if found else [""]
    sides = [side for side, word in ((P1, words[0]), (P2, words[-1])) if word == "keyboard"]
    return sides[0] if len(sides) == 1 else None


def _place_of(log: Log) -> Path:
    """The same for all files of one game, though FightingICE puts them in two folders."""
    return Path(*(part for part in log.path.absolute().parent.parts if part not in FOLDERS_BY_KIND), _name_of(log))


def _log_in(sheet: Sheet, row: Row, column: int, by_game: dict[str, list[Log]]) -> Log:
    """Of the game that the cell names, the file that tells most. Folders in the cell only tell namesakes apart."""
    typed = PurePosixPath(folded(row.cells[column]).replace("\\", "/"))
    if not (found := by_game.get(game_and_kind(typed.name)[0])):
        cure = f"Check the name, and give its folder to {action('read_logs')} too."
        raise sheet.mistake(row, column, f"none of the logs is called {text_of(row.cells[column])[:200]!r}. {cure}")
    places = set(map(_place_of, found))
    if len(places) > 1:
        folders = tuple(part for part in typed.parent.parts if part not in FOLDERS_BY_KIND)
        places = {one for one in places if tuple(map(folded, one.parts))[-1 - len(folders) : -1] == folders}
    if len(places) != 1:
        where = " and ".join(sorted({str(one.path.parent) for one in found})[:2])
        raise sheet.mistake(row, column, f"there are logs of this name in {where}. Put the folder before the name.")
    its_files = [one for one in found if _place_of(one) in places]
    best = max(its_files, key=lambda log: (len(_finished(log)), log.has_frames))
    for other in its_files:
        if _finished(other) != _finished(best)[: len(_finished(other))]:
            cure = "One is damaged or from another game: move that one away."
            raise sheet.mistake(row, column, f"{best.path} and {other.path} have different results. {cure}")
    return best


def _finished(log: Log) -> list[tuple[int, tuple[int, int]]]:
    return [(one.frames, one.hp) for one in log.rounds if one.finished]


def _carried_over(
    sheet: Sheet, columns: _Columns, rows: list[Row], taken: set[str], options: Options
) -> dict[str, list[object]]:
    """The table's other columns. Numbers are respelt, or the file would have two decimal marks."""
    others = [column for column, key in enumerate(sheet.keys) if key and column not in vars(columns).values()]
    numbers = NumberReader(sheet, others, options)

    def respelt(row: Row, column: int) -> object:
        """What is doubtful stays as it is, for `sparlab analyze` to ask about."""
        with suppress(TableError):
            if sheet.keys[column] not in LABELS:
                (value,) = numbers.read_all([(row, column)])
                return int(value) if value.is_integer() else value
        return text_of(row.cells[column])

    carried: dict[str, list[object]] = {}
    for column in map(sheet.only, others):
        name = sheet.header[column]
        if sheet.keys[column] in taken:
            raise TableError(
                f"{sheet.name} has a column {quoted(name)}, which comes from the logs. Rename or delete it."
            )
        carried[name] = [respelt(row, column) for row in rows]
    return carried


def _remarks(games: list[_Game], logs: list[Log]) -> Iterator[str]:
    usual, conditions = max(len(one.leads) for one in games), dict.fromkeys(one.condition for one in games)
    for game in games:
        whose = f"Row {game.row.number} ({game.participant}, {game.condition})"
        if not game.leads:
            yield f"{whose} has no finished round, and is left out."
        elif len(game.leads) < usual:
            yield f"{whose} is scored on {counted(len(game.leads), 'finished round')}; other games have {usual}."
        if game.leads and not game.log.has_frames:
            yield f"{whose} is whole only in its point file, and so has no AHDTG."
        name = folded(_name_of(game.log))
        if _side_at_the_keyboard(game.log) == 1 - game.side:
            yield f"{whose} has the participant as P{game.side + 1}, and its file has 'Keyboard' as the other side."
        named = [one for one in conditions if f"_{folded(one)}_" in name]
        if named and key_of(game.condition) not in map(key_of, named):
            yield f"{whose} is a file whose name has the condition {named[0]}. Check that row."
    if unlisted := set(map(_place_of, logs)) - {_place_of(one.log) for one in games}:
        yield f"Not in the table, and left out: {counted(len(unlisted), 'game')}, such as {min(unlisted).name}."
