"""What the window asks of a game's picture."""

from typing import Any, NamedTuple, Protocol

from pygame import FRect

from experiment.screen.sounds import Sound
from experiment.session.bout import Billing


class Call(NamedTuple):
    """Words that cross the screen before or after a round."""

    words: str
    sound: Sound


class Scene(Protocol):
    """The picture of one round."""

    name: str
    starting_call: str
    banner: FRect  # where calls hide nothing that the player needs

    def follow(self) -> list[Sound]:
        """Move the animations on by one frame, and return what there is to hear."""

    def draw(self) -> None: ...

    def draw_workings(self) -> None:
        """For a replay: what the rules test, and participants never see."""

    def closing_calls(self) -> list[Call]: ...


class Card(Protocol):
    """How to play, below the text of a page."""

    @property
    def height(self) -> int:
        """It can change with the device in use."""

    def draw(self, top: float) -> None: ...


class Look(Protocol):
    """A game in one window, from round to round."""

    @property
    def card(self) -> Card: ...

    def scene(self, live: Any, billing: Billing, names: tuple[str, str] | None = None) -> Scene:
        """`live` is the game's own kind of round. A replay gives the participant's and the opponent's names."""
