"""Every number of the monster field. A protocol sets them by these names; monster.py has the states that use them.

The paper gives the three seconds and the 4 to 10 monsters. All else is our choice.
Lengths are in pixels, and speeds in pixels a second.
"""

from typing import Annotated, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from sparlab.gamekit.settings import Settings
from sparlab.games.field.engine.fuzzy import Factors, FuzzyInput, FuzzyInputOfRange, Peaks

MAX_MONSTERS = 30

Pixels = Annotated[int, Field(ge=1, le=2000)]
Speed = Annotated[int, Field(ge=0, le=3000)]
Seconds = Annotated[float, Field(ge=0, le=600)]
Duration = Annotated[float, Field(ge=0.02, le=600)]  # at least a frame
Points = Annotated[int, Field(ge=0, le=1_000_000)]
Level = Annotated[int, Field(ge=1, le=99)]


class Judgement(NamedTuple):
    """What a controller makes of the moment: factors on the nominal delay and range."""

    delay: float
    range: float


class MonsterSettings(Settings):
    """The nominal numbers, which all controllers share."""

    # Loiter
    home_radius: int = Field(default=40, ge=0, le=500)  #: how far it strolls
    loiter_speed: Speed = 60  #: of a stroll
    rest_seconds: Seconds = 1  #: between strolls, at most
    # Boundary 1
    range: Pixels = 170  #: within which it notices the player
    delay_seconds: Duration = 0.35  #: in range, before it attacks
    # Attack
    max_range: Pixels = 260  #: at the start of an attack
    min_range: Pixels = 120  #: that an attack's range shrinks to
    shrink_seconds: Duration = 2  #: from the one to the other
    chase_speed: Speed = 340  #: a little under the player's
    bite_reach: Pixels = 75  #: a bite starts within this, and hits if the player is still within it
    wind_up_seconds: Duration = 0.15  #: before a bite lands
    wind_up_speed: Speed = 170  #: meanwhile
    recovery_seconds: Seconds = 0.5  #: standing after a bite
    bite_damage: int = Field(default=8, ge=1, le=1_000_000)  #: at the player's level
    damage_per_level: Points = 1  #: more for each level above the player's, less for each below, down to 1
    # Boundary 2
    wait_seconds: Seconds = 1  #: after the player has got out of range
    # Return
    return_speed: int = Field(default=160, ge=1, le=3000)  #: on the way home
    # When struck
    hp: int = Field(default=30, ge=1, le=1_000_000)  #: at 0 it is defeated
    stagger_seconds: Seconds = 0.2  #: a strike stops a bite, and holds it this long

    @model_validator(mode="after")
    def _require_ranges_in_order(self) -> Self:
        for smaller, larger in (("bite_reach", "min_range"), ("min_range", "range"), ("range", "max_range")):
            if (one := getattr(self, smaller)) > (other := getattr(self, larger)):
                raise ValueError(f"'{smaller}' is {one}, above '{larger}' at {other}. Change one of them")
        return self

    def judge(self, distance: float, time_in_range: float, level_difference: int) -> Judgement:
        """The distance is a share of the range, and the time is counted in nominal delays."""
        return Judgement(1, 1)


class FsmSettings(MonsterSettings):
    description = "a finite state machine, which kept to the nominal range and delay"


class IdleMonsterSettings(MonsterSettings):
    description = "a controller whose monsters attack only when struck"

    def judge(self, distance: float, time_in_range: float, level_difference: int) -> Judgement:
        return Judgement(float("inf"), 1)


class Distance(FuzzyInput):
    """Near, middling and far, as shares of the range."""

    peaks: Peaks = (0.2, 0.5, 0.8)
    delay: Factors = (0.5, 1, 3)

    @field_validator("peaks")
    @classmethod
    def _require_shares(cls, peaks: Peaks) -> Peaks:
        if not all(0 <= peak <= 1 for peak in peaks):
            raise ValueError("These peaks are shares of the range, not pixels. Give numbers from 0 to 1")
        return peaks


class TimeInRange(FuzzyInputOfRange):
    """Just come, a while and long, in nominal delays."""

    peaks: Peaks = (0, 1, 4)
    delay: Factors = (3, 1, 0.5)
    range: Factors = (1, 1, 1.25)


class LevelDifference(FuzzyInputOfRange):
    """The monster is weaker, equal or stronger. The paper's aim is to spare whoever strays among stronger ones."""

    peaks: Peaks = (-4, 0, 4)
    delay: Factors = (0.7, 1, 1.3)
    range: Factors = (1.15, 1, 0.85)


class FusmSettings(MonsterSettings):
    """The middle set of each input has factors of 1, so in the middle of all three it does what the FSM does."""

    description = (
        "a fuzzy state machine, after Kim and Kim (2015): each input’s triangular sets gave a factor, as a mean "
        "weighted by membership, and the product of the factors scaled the nominal delay and range"
    )

    distance: Distance = Distance()  #: as a share of the range: near, middling, far
    time_in_range: TimeInRange = TimeInRange()  #: in nominal delays: just come, a while, long
    level_difference: LevelDifference = LevelDifference()  #: the monster's minus the player's: weaker, equal, stronger

    def judge(self, distance: float, time_in_range: float, level_difference: int) -> Judgement:
        time, level = self.time_in_range, self.level_difference
        return Judgement(
            self.distance.on_delay(distance) * time.on_delay(time_in_range) * level.on_delay(level_difference),
            time.on_range(time_in_range) * level.on_range(level_difference),
        )


CONTROLLERS: dict[str, type[MonsterSettings]] = {"idle": IdleMonsterSettings, "FSM": FsmSettings, "FuSM": FusmSettings}


class FieldSettings(Settings):
    """The crossing and the player."""

    #: For each crossing in turn, and then from the start again.
    monster_counts: tuple[Annotated[int, Field(ge=1, le=MAX_MONSTERS)], ...] = Field(
        default=(4, 5, 6, 7, 8, 9, 10), min_length=1, max_length=99
    )
    #: Each monster's level is drawn from these.
    monster_levels: tuple[Level, ...] = Field(default=(1, 2, 3, 4, 5, 6, 7, 8, 9), min_length=1, max_length=99)
    player_level: Level = 5  #: which theirs are compared with
    crossing_seconds: float = Field(default=3, ge=1, le=600)  #: straight across, which sets the player's speed
    max_hp: int = Field(default=100, ge=1, le=1_000_000)  #: the player's at the start of a crossing
    strike_reach: Pixels = 100  #: a strike hits the nearest monster within this
    strike_seconds: Duration = 0.3  #: the player stands meanwhile
    strike_damage: Points = 10  #: in HP
    monster: MonsterSettings = MonsterSettings()

    @field_validator("monster_counts", "monster_levels", mode="before")
    @classmethod
    def _accept_one_number(cls, numbers: object) -> object:
        return [numbers] if isinstance(numbers, int) else numbers

    def monsters_in(self, crossing_number: int) -> int:
        return self.monster_counts[(crossing_number - 1) % len(self.monster_counts)]

    @property
    def controllers(self) -> dict[str, MonsterSettings]:
        return {name: kind(**self.monster.model_dump()) for name, kind in CONTROLLERS.items()}
