"""The point file, `.csv`: a line for each round, with its number, both sides' HP and its frames."""

import re
from pathlib import Path

from sparlab.games.fight.fightingice.logs.rounds import Foreign, Log, LoggedRound, Unreadable, damaged

SEPARATOR = r'[\s"]*[,;\t|][\s"]*'
ROUND = re.compile(rf'[\s",;|]*{SEPARATOR.join([r"(-?[0-9]{1,9})"] * 4)}[\s",;|]*')
BLANK = ' \t",;|'
MAX_LINE_CHARACTERS = 200
# No round has ten thousand frames, so a count of this many digits is whole.
WHOLE_COUNT_DIGITS = 4


def read_points(path: Path, data: bytes) -> Log:
    text = data.decode("utf-8-sig", errors="replace")
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip(BLANK)]
    rounds: list[LoggedRound] = []
    for number, line in lines:
        found = ROUND.fullmatch(line) if len(line) <= MAX_LINE_CHARACTERS else None
        if not rounds and not found and _is_heading(line):
            continue
        if not rounds and not (found and int(found[1]) == 1):
            break
        if not found:
            raise damaged(f"line {number}", "it is not four whole numbers")
        counted, p1_hp, p2_hp, frames = map(int, found.groups())
        if counted != len(rounds) + 1 or frames < 1:
            raise damaged(f"line {number}", f"it is not the result of round {len(rounds) + 1}")
        if number == lines[-1][0] and text[-1].isdigit() and len(found[4]) < WHOLE_COUNT_DIGITS:
            raise Unreadable(f"may be cut off within line {number}. If that line is whole, put a line break after it.")
        rounds.append(LoggedRound(frames, (p1_hp, p2_hp), finished=True))
    if not rounds:
        raise Foreign("is not a point file, which has four whole numbers a line. Check that it is from log/point.")
    hp = [value for one in rounds for value in one.hp]
    if min(hp) < 0 < max(hp):
        raise damaged("its HP", "there are values above 0, as in HP mode, and below, as in time mode")
    return Log(path, min(hp) < 0 or (max(hp) == 0 and not path.name.startswith("HPMode")), rounds)


def _is_heading(line: str) -> bool:
    """A title or a header that someone has put above the rounds."""
    first, *others = re.split("[,;\t|]", line.strip(BLANK).lower())
    return first.startswith("round") or (not others and not first.isdigit())
