"""The player for a pyftg AI in a file. sparlab starts the real client, which connects over a port of its own."""

import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from sparlab.games.fight.engine.names import P1
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.fightingice.pyftg.link import Link, LinkError, Silence
from sparlab.games.fight.fightingice.pyftg.messages import Greeting
from sparlab.games.fight.fightingice.pyftg.remote import NO_SOUND, Patience, RemotePlayer
from sparlab.games.fight.own.guest import CLOSING_SECONDS, STALL_SECONDS, Guest
from sparlab.games.fight.own.launcher import PYFTG
from sparlab.games.fight.own.process import PREPARING_SECONDS, OpponentProcess, pyftg_python, stalled
from sparlab.games.fight.own.settings import OwnSettings

CONNECTING_SECONDS = 10
# It is not told who it meets.
OTHER_PLAYER = "Player"


@cache  # once is enough
def _warn_of_silence(reference: str) -> None:
    print(f"{reference} says that it is blind, but {NO_SOUND}.", file=sys.stderr, flush=True)


class PyftgPlayer(Guest):
    def __init__(self, side: int, settings: OwnSettings) -> None:
        super().__init__(side, settings, OpponentProcess(pyftg_python(), settings.code, PYFTG))
        self._resources = ExitStack()
        self._listener = self._resources.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._resources.callback(self._child.close)
        # It loads its files in the meantime.
        self._child.send((settings.name, settings.arguments, side == P1, self._listener.getsockname()[1]))

    def _prepare(self, live: Round, seed: int) -> None:
        with self._in_words(PREPARING_SECONDS):
            if self._round_number == 1:
                self._remote = self._connect(live, seed)
            self._remote.start_round(live, seed)

    def _ask(self) -> int:
        with self._in_words(STALL_SECONDS):
            return self._remote.keys()

    def _end_game(self) -> None:
        with self._in_words(STALL_SECONDS):
            self._remote.end_game()
        self._link.end()
        self._reply(CLOSING_SECONDS)
        self._child.wait(CLOSING_SECONDS)  # for Python to write out the files that it has left open

    def _let_go(self, *, ended_well: bool) -> None:
        self._resources.close()

    def _connect(self, live: Round, seed: int) -> RemotePlayer:
        self._reply(PREPARING_SECONDS)
        self._child.send(seed)
        self._reply(PREPARING_SECONDS)
        self._listener.settimeout(CONNECTING_SECONDS)
        try:
            self._link = Link(self._resources.enter_context(self._listener.accept()[0]))
        except TimeoutError:
            raise self._failed("did not connect. Let programs on this PC reach each other at 127.0.0.1.") from None
        self._listener.close()
        self._link.read_role(CONNECTING_SECONDS)
        greeting = self._link.read(Greeting, CONNECTING_SECONDS)
        if greeting.is_blind:
            _warn_of_silence(self._settings.kind)
        players = [greeting.player_name if side == self.side else OTHER_PLAYER for side in range(2)]
        characters = [live.setup.p1.name, live.setup.p2.name]
        return RemotePlayer(self.side, self._link, characters, players, Patience(STALL_SECONDS, PREPARING_SECONDS))

    @contextmanager
    def _in_words(self, seconds: float) -> Iterator[None]:
        try:
            yield
        except Silence:
            raise stalled(self._settings.kind, seconds) from None
        except LinkError as error:
            self._reply(CONNECTING_SECONDS)  # which raises what it raised
            raise self._failed(f"has stopped playing. {error}") from None
