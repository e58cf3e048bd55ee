"""Which keys and gamepad buttons play the game. They are named by their place, whatever is printed on them."""

from collections.abc import Callable, Sequence
from string import ascii_uppercase, digits
from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from sparlab.errors import suggest
from sparlab.gamekit.keys import Key
from sparlab.gamekit.sections import Section

# As on a US keyboard. Enter and Esc are kept for turning pages and pausing.
KEY_NAMES = (
    *("Up", "Down", "Left", "Right", "Space"),
    *ascii_uppercase,
    *digits,
    *("Comma", "Period", "Slash", "Semicolon", "Apostrophe", "LeftBracket", "RightBracket", "Minus", "Equals"),
    *(f"Keypad{digit}" for digit in digits),
)
# As on an Xbox gamepad: A is the lowest of the four, B the right, X the left. Start pauses.
BUTTON_NAMES = ("A", "B", "X", "Y", "LB", "RB", "LT", "RT")

GAME_KEYS = {
    "up": Key.UP,
    "down": Key.DOWN,
    "left": Key.LEFT,
    "right": Key.RIGHT,
    "light": Key.A,
    "heavy": Key.B,
    "ultimate": Key.C,
}


def _one_or_more_of(known: Sequence[str], what: str) -> Callable[[object], list[str]]:
    spellings = {name.lower(): name for name in known}

    def read(given: object) -> list[str]:
        if given is None or given == []:
            raise ValueError(f"Name at least one {what}, or remove the line to keep the default")
        names = [str(name) for name in (given if isinstance(given, list) else [given])]
        for name in names:
            if name.lower() not in spellings:
                raise ValueError(f"There is no {what} named {name!r}. {suggest(name, known)}")
        return [spellings[name.lower()] for name in names]

    return read


Keys = Annotated[list[str], BeforeValidator(_one_or_more_of(KEY_NAMES, "key"))]
Buttons = Annotated[list[str], BeforeValidator(_one_or_more_of(BUTTON_NAMES, "button"))]


class Bindings(Section):
    @property
    def game_keys(self) -> dict[str, Key]:
        return {name: GAME_KEYS[job] for job, names in self for name in names}

    def first_for(self, key: Key) -> str:
        return next(name for name, bound in self.game_keys.items() if bound == key)

    @model_validator(mode="after")
    def _refuse_two_jobs(self) -> Self:
        jobs: dict[str, str] = {}
        for job, names in self:
            for name in names:
                if jobs.setdefault(name, job) != job:
                    first, second = (
                        f"'{one}'" if one in self.model_fields_set else f"'{one}' (by default)"
                        for one in (jobs[name], job)
                    )
                    raise ValueError(f"{name} is bound to both {first} and {second}. Give one of them another")
        return self


class KeyboardBindings(Bindings):
    up: Keys = ["Up"]  #: jump, or walk up the field
    down: Keys = ["Down"]  #: crouch, or walk down the field
    left: Keys = ["Left"]  #: move left
    right: Keys = ["Right"]  #: move right
    light: Keys = ["Z"]  #: FightingICE's A
    heavy: Keys = ["X"]  #: its B
    ultimate: Keys = ["C"]  #: its C


class GamepadBindings(Bindings):
    """The direction pad and the left stick both move."""

    light: Buttons = ["A"]  #: as that key does
    heavy: Buttons = ["B"]  #: as that key does
    ultimate: Buttons = ["X"]  #: as that key does


class Controls(Section):
    keyboard: KeyboardBindings = KeyboardBindings()
    gamepad: GamepadBindings = GamepadBindings()
    allow_gamepad: bool = True  #: with `false`, gamepads do nothing
