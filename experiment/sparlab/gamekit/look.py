"""A game's picture: what a front end asks of it, and gives to it."""

from typing import Any, NamedTuple, Protocol, TypeVar

from sparlab.gamekit.canvas import Canvas
from sparlab.gamekit.geometry import Rect
from sparlab.gamekit.keys import Key
from sparlab.gamekit.rounds import Billing
from sparlab.gamekit.sounds import Sound
from sparlab.gamekit.texts import Texts

OwnTexts = TypeVar("OwnTexts", bound=Texts, covariant=True)


class Screen(Protocol[OwnTexts]):
    """What a game may ask of the window or page that shows it."""

    @property
    def canvas(self) -> Canvas:
        """It is a new one after a change of size."""

    @property
    def texts(self) -> OwnTexts: ...

    @property
    def on_gamepad(self) -> bool: ...

    def label_of(self, key: Key) -> str:
        """Of what presses a game key on the device in use."""


class Call(NamedTuple):
    """Words that cross the screen before or after a round."""

    words: str
    sound: Sound


class Scene(Protocol):
    """The picture of one round."""

    name: str
    starting_call: str
    banner: Rect  # where calls hide nothing that the player needs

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
    """A game on one screen, from round to round."""

    @property
    def card(self) -> Card: ...

    def scene(self, live: Any, billing: Billing, names: tuple[str, str] | None = None) -> Scene:
        """`live` is the game's own kind of round. A replay gives the participant's and the opponent's names."""
