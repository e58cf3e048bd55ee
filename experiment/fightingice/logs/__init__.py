"""Reading what FightingICE leaves behind: replays, frame logs and point files."""

from experiment.fightingice.logs.files import Findings, read_log, read_logs
from experiment.fightingice.logs.rounds import Log, LoggedRound

__all__ = ["Findings", "Log", "LoggedRound", "read_log", "read_logs"]
