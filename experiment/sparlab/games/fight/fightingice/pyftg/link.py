"""One client's connection. Every wait has an end, and every message a largest size."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any

from google.protobuf.message import DecodeError

from sparlab.games.fight.fightingice.pyftg.messages import Role

# A client sends only names and keys.
MAX_MESSAGE_BYTES = 4096
LENGTH_BYTES = 4
STATE_FOLLOWS, ALL_OVER = b"\x01", b"\x00"
PARTING_SECONDS = 1


class LinkError(Exception):
    """A client has gone, is too slow, or sends rubbish."""


class Silence(LinkError):
    """It is still connected."""


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self.client = "A client"  # for messages
        self._socket = connection
        with suppress(OSError):  # macOS refuses this on a connection that has been reset
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)

    def read_role(self, seconds: float) -> Role:
        with self._within(seconds) as due:
            (byte,) = self._read(1, due)
        # Rubbish can begin with the byte for closing, but it goes on.
        if byte not in list(Role) or (byte == Role.CLOSE and not self.has_hung_up(seconds)):
            raise LinkError(f"{self.client} does not speak the socket protocol of pyftg 2.3.")
        return Role(byte)

    def read(self, kind: Any, seconds: float) -> Any:
        with self._within(seconds) as due:
            length = int.from_bytes(self._read(LENGTH_BYTES, due), "little")
            if length > MAX_MESSAGE_BYTES:
                raise LinkError(
                    f"{self.client} announced a message of {length:,} bytes; the limit is {MAX_MESSAGE_BYTES:,}."
                )
            data = self._read(length, due)
        try:
            return kind.FromString(data)
        except (DecodeError, UnicodeError):
            raise LinkError(f"{self.client} sent a message that is not pyftg's.") from None

    def send(self, message: Any, seconds: float, tag: bytes = b"") -> None:
        data = message.SerializeToString()
        with self._within(seconds):
            self._socket.sendall(tag + len(data).to_bytes(LENGTH_BYTES, "little") + data)

    def has_hung_up(self, seconds: float = 0) -> bool:
        """With nothing left unread."""
        try:
            self._socket.settimeout(seconds)
            return not self._socket.recv(1, socket.MSG_PEEK)
        except (BlockingIOError, TimeoutError):
            return False
        except OSError:
            return True

    def end(self, remark: str = "") -> None:
        """pyftg returns once it has the closing byte, and raises without it. The protocol has no other last word."""
        with self._socket, suppress(LinkError), self._within(PARTING_SECONDS) as due:
            self._socket.sendall(ALL_OVER + remark.encode("utf-8"))
            self._socket.shutdown(socket.SHUT_WR)
            # Closing with something unread would reset the connection, and could take that byte with it.
            self._read(MAX_MESSAGE_BYTES, due)

    @contextmanager
    def _within(self, seconds: float) -> Iterator[float]:
        try:
            self._socket.settimeout(seconds)
            yield perf_counter() + seconds
        except TimeoutError:
            raise Silence(f"{self.client} did not answer within {seconds:g} s.") from None
        except OSError:
            raise LinkError(f"{self.client} has disconnected.") from None

    def _read(self, count: int, due: float) -> bytes:
        data = b""
        while len(data) < count:
            if (seconds := due - perf_counter()) <= 0:
                raise TimeoutError
            self._socket.settimeout(seconds)
            if not (more := self._socket.recv(count - len(data))):
                raise ConnectionError
            data += more
        return data
