"""The player for a researcher's evaluation function or class, which `host` runs in another process."""

import atexit
import sys
import threading
from time import perf_counter

from experiment.fight import Round
from experiment.opponents.own.guest import (
    CLOSING_SECONDS,
    PREPARING_SECONDS,
    STALL_SECONDS,
    Guest,
    program_of,
    start_process,
)
from experiment.opponents.own.settings import OwnSettings
from experiment.processes import Child

MAX_IDLE_HOSTS = 12


class _IdleHosts:
    """A host takes seconds to start, and a game of a match a fraction of one. So hosts are used again."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._hosts: list[tuple[object, Child]] = []
        atexit.register(self._keep_newest, 0)

    def take(self, settings: OwnSettings) -> Child:
        with self._lock:
            for index, (program, host) in enumerate(self._hosts):
                if program == program_of(settings) and host.exit_code is None:
                    return self._hosts.pop(index)[1]
        return start_process(sys.executable, settings)

    def put_back(self, settings: OwnSettings, host: Child) -> None:
        with self._lock:
            self._hosts.append((program_of(settings), host))
        self._keep_newest(MAX_IDLE_HOSTS)

    def _keep_newest(self, count: int) -> None:
        with self._lock:
            while len(self._hosts) > count:
                self._hosts.pop(0)[1].close()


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
        if ended_well:
            _IDLE_HOSTS.put_back(self._settings, self._child)
        else:
            self._child.close()

    def _unsent_keys(self, live: Round) -> list[list[int]]:
        keys: list[list[int]] = live.log["keys"][self._frames_sent :].tolist()
        self._frames_sent = live.frames_played
        return keys
