"""Reading what FightingICE leaves behind: replays, frame logs and point files."""

from sparlab.games.fight.fightingice.logs.files import Findings, read_log, read_logs
from sparlab.games.fight.fightingice.logs.rounds import Log, LoggedRound

__all__ = ["Findings", "Log", "LoggedRound", "read_log", "read_logs"]
