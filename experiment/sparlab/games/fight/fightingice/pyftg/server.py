"""Accepting pyftg's connections. Each has a thread, and one request is played at a time."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from itertools import count

from sparlab.errors import InputError, suggest
from sparlab.gamekit.seeds import derive_seed
from sparlab.games.fight.engine.names import P1, P2
from sparlab.games.fight.fightingice.pyftg.link import Link, LinkError
from sparlab.games.fight.fightingice.pyftg.lobby import Lobby, Seated
from sparlab.games.fight.fightingice.pyftg.messages import FAILED, SUCCESS, Greeting, Role, RunRequest, RunResponse
from sparlab.games.fight.fightingice.pyftg.remote import NO_SOUND
from sparlab.games.fight.fightingice.pyftg.series import House, NewPlayer, Series
from sparlab_analysis.advice import option
from sparlab_analysis.formatting import counted

GREETING_SECONDS = 5
MAX_CONNECTIONS = 100
# Windows does not let Ctrl+C end a wait for a connection.
POLL_SECONDS = 0.2
MAX_SHOWN_CHARACTERS = 80


def _quoted(name: str) -> str:
    """A client's text must not steer the terminal."""
    return repr(name[:MAX_SHOWN_CHARACTERS])


class Server:
    def __init__(self, house: House, host: str, port: int, say: Callable[[str], object]) -> None:
        self._house, self._say = house, say
        self._lobby = Lobby()
        self._room = threading.Semaphore(MAX_CONNECTIONS)
        self._asked_to_close = threading.Event()
        self._requests = count(1)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._listener = socket.create_server((host, port), family=family, backlog=MAX_CONNECTIONS)
        except (OSError, TypeError) as error:
            raise InputError(
                f"Cannot listen on {host}, port {port} ({error}). Close the FightingICE or sparlab that uses this "
                f"port, or choose another {option('port')} or {option('host')}."
            ) from None

    @property
    def address(self) -> tuple[str, int]:
        host, port, *_ = self._listener.getsockname()
        return host, port

    def serve(self) -> None:
        """Until a client asks it to close, and no game is running."""
        self._listener.settimeout(POLL_SECONDS)
        with self._listener:
            while not (self._asked_to_close.is_set() and self._lobby.book(())):
                with suppress(TimeoutError, ConnectionError):
                    connection, _ = self._listener.accept()
                    if self._room.acquire(blocking=False):
                        threading.Thread(
                            target=copy_context().run, args=[self._attend, connection], daemon=True
                        ).start()
                    else:
                        connection.close()
        for waiting in self._lobby.close():
            waiting.link.end()

    def _attend(self, connection: socket.socket) -> None:
        try:
            self._answer(Link(connection))
        except LinkError as error:
            connection.close()
            self._say(f"Dropped a connection. {error}")
        finally:
            self._room.release()

    def _answer(self, link: Link) -> None:
        match link.read_role(GREETING_SECONDS):
            case Role.PLAYER:
                self._seat(link)
            case Role.RUN_GAMES:
                self._run(link, Series.requested(self._house, link.read(RunRequest, GREETING_SECONDS)))
            case Role.CLOSE:
                self._say("A client has asked the server to close.")
                self._asked_to_close.set()
                link.end()
            case role:
                refusal = f"Refused a {role.name.lower().replace('_', ' ')}: {NO_SOUND}, and takes only players."
                self._say(refusal)
                link.end(refusal)

    def _seat(self, link: Link) -> None:
        greeting = link.read(Greeting, GREETING_SECONDS)
        side, player = P1 if greeting.player_number else P2, Seated(link, greeting.player_name)
        link.client = f"P{side + 1}, {_quoted(player.name)},"
        blind = f" It says that it is blind, but {NO_SOUND}." if greeting.is_blind else ""
        self._say(f"{_quoted(player.name)} has connected as P{side + 1}.{blind}")
        if leaving := self._lobby.seat(side, player):
            cause = "that seat is not open" if leaving is player else "the newcomer takes its seat"
            self._say(f"Sent {_quoted(leaving.name)} away: {cause}.")
            leaving.link.end()

    def _run(self, link: Link, series: Series) -> None:
        try:
            own = series.own_players()
            if not self._lobby.book(series.clients_sides):
                raise InputError("The server is busy with another request. Wait, or start another on another port.")
        except InputError as error:
            self._lobby.refuse(series.clients_sides)
            self._say(f"Refused a request. {error}")
            link.send(RunResponse(status_code=FAILED, response_message=str(error)), GREETING_SECONDS)
            link.end()
            return
        seated, failure = dict[int, Seated](), ""
        try:
            terms = [self._terms(series, side) for side in (P1, P2)]
            self._say("\n  ".join([f"A request for {counted(series.games, 'game')}.", *terms]))
            response = RunResponse(status_code=SUCCESS, response_message=" ".join([*terms, f"{NO_SOUND}."]))
            link.send(response, GREETING_SECONDS)
            seated = self._lobby.take_players(self._house.patience_seconds, link.has_hung_up)
            failure = self._play(link, series, own, seated)
        finally:
            # First, since a client may ask again as soon as it hears or reads of the end.
            self._lobby.release()
            if failure:
                self._say(failure)
            for ended in [*(one.link for one in seated.values()), link]:
                ended.end()

    def _terms(self, series: Series, side: int) -> str:
        whose, character = "a client's" if side in series.clients_sides else "sparlab's", series.characters[side]
        origin = self._house.character(character).origin
        return (
            f"P{side + 1} is {whose} {_quoted(series.players[side])}; the character {_quoted(character)} is {origin}."
        )

    def _play(self, link: Link, series: Series, own: dict[int, NewPlayer], seated: dict[int, Seated]) -> str:
        """Return why it gave up, if it did."""
        if absent := [side for side in series.clients_sides if side not in seated]:
            name = series.players[absent[0]][:MAX_SHOWN_CHARACTERS]
            return (
                f"Given up: no client connected {name!r} as P{absent[0] + 1}, and sparlab has no opponent of that "
                f"name. {suggest(name, self._house.opponent_names)}"
            )
        seed = derive_seed(self._house.seed, "serve", next(self._requests))
        try:
            for game, number, live in series.play(own, seated, seed):
                result = f"HP {live.hp(P1)} to {live.hp(P2)}, {live.frames_played} frames, AHDTG {live.ahdtg():.2f}"
                idle = (f" P{side + 1} pressed no key." for side in seated if not live.log["keys"][:, side].any())
                self._say(f"Game {game}, round {number}: {result}.{''.join(idle)}")
                if not seated and link.has_hung_up():
                    raise LinkError("The client has disconnected.")
        except (LinkError, InputError) as error:
            return f"Given up in mid-game. {error}"
        return ""
