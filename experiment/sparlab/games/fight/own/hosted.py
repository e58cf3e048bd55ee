"""The player for a researcher's evaluation function or class, which `host` runs in another process."""

import atexit
import sys
import threading
from dataclasses import replace
from time import perf_counter

from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.own.guest import CLOSING_SECONDS, STALL_SECONDS, Guest
from sparlab.games.fight.own.launcher import HOST
from sparlab.games.fight.own.process import PREPARING_SECONDS, OpponentProcess
from sparlab.games.fight.own.settings import OwnSettings

MAX_IDLE_HOSTS = 12


class _IdleHosts:
    """A host takes seconds to start, and a game of a match a fraction of one. So hosts are used again."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._hosts: list[OpponentProcess] = []
        atexit.register(self._keep_newest, 0)

    def take(self, settings: OwnSettings) -> OpponentProcess:
        # Opponents of the same files can take turns in one process.
        program = replace(settings.code, name="", reference=settings.code.file, definition=None)
        with self._lock:
            fitting = (one for one in self._hosts if one.code == program and one.exit_code is None)
            if host := next(fitting, None):
                self._hosts.remove(host)
        if host:
            try:
                host.reset_files()
                return host
            except OSError:  # on Windows, a file that the last game has left open
                host.close()
        return OpponentProcess(sys.executable, program, HOST)

    def put_back(self, host: OpponentProcess) -> None:
        with self._lock:
            self._hosts.append(host)
        self._keep_newest(MAX_IDLE_HOSTS)

    def _keep_newest(self, count: int) -> None:
        with self._lock:
            while len(self._hosts) > count:
                self._hosts.pop(0).close()


_IDLE_HOSTS = _IdleHosts()


class HostedPlayer(Guest):
    def __init__(self, side: int, settings: OwnSettings) -> None:
        super().__init__(side, settings, _IDLE_HOSTS.take(settings))
        self._earlier: Round | None = None
        self._frames_sent = 0

    def _prepare(self, live: Round, seed: int) -> None:
        if self._earlier:
            self._child.send(("next_round", self._unsent_keys(self._earlier), live.setup, seed))
        else:
            self._child.send(("first_round", self._settings, self.side, live.setup, seed))
        self._earlier, self._frames_sent, self._waits_for_control = live, 0, False
        self._reply(PREPARING_SECONDS)

    def _ask(self) -> int:
        if self._waits_for_control and not self._live.has_control[self.side]:
            return 0
        seconds_left = self.deadline - perf_counter()
        self._child.send(("answer", self._unsent_keys(self._live), seconds_left))
        keys, self.playouts, self._waits_for_control = self._reply(STALL_SECONDS)
        return int(keys)

    def _end_game(self) -> None:
        self._child.send(("end_game", self._unsent_keys(self._live)))
        self._reply(CLOSING_SECONDS)

    def _let_go(self, *, ended_well: bool) -> None:
        # With a file still open, as `logging` keeps one, the next game would write to this game's.
        copy = self._child.copy
        if ended_well and not (copy and copy.has_changed and self._child.has_open(copy.folder)):
            _IDLE_HOSTS.put_back(self._child)
        else:
            self._child.close()

    def _unsent_keys(self, live: Round) -> list[list[int]]:
        keys: list[list[int]] = live.log["keys"][self._frames_sent :].tolist()
        self._frames_sent = live.frames_played
        return keys
