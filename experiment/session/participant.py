"""What the runner asks of a participant. Nothing that it passes on names the opponent."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

from experiment.games import Results
from experiment.protocol.questionnaires import Questionnaire
from experiment.session.bout import Bout
from experiment.store import Writer


class Left(Exception):
    """The participant has stopped before the end of the session."""


@dataclass(frozen=True)
class Occasion:
    """When a questionnaire is asked, and the counted rounds of the game that it is about."""

    session: int
    step: int
    rounds: list[Results]


class Answer(NamedTuple):
    value: str | None  # None if the item was declined
    response_ms: int | None  # from the page's appearing to the last change, without pauses


class Participant(Protocol):
    """A person at the screen or a simulated one. Any method may raise Left."""

    def consents(self, title: str, text: str) -> bool: ...

    def read(self, title: str, text: str, *, show_controls: bool = False) -> None: ...

    def answer(self, questionnaire: Questionnaire, occasion: Occasion) -> list[Answer]:
        """One for each item, in their order."""

    def play(self, bout: Bout) -> None:
        """Advance the bout until its round is over."""

    def wait_for_saving(self, writer: Writer) -> None:
        """Return, or raise Left, only once the writer has nothing left to save."""
