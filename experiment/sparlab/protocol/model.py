"""The sections of protocol.yaml."""

import hashlib
from itertools import takewhile
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, Tag, field_validator

from sparlab.gamekit.declaration import Account
from sparlab.gamekit.sections import ANY_CASE, Label, Name, Section, Words
from sparlab.protocol.controls import Controls
from sparlab.protocol.languages import ENGLISH, Language
from sparlab.protocol.orders import cyclic_orders, williams_orders
from sparlab.protocol.questionnaires import Questionnaire
from sparlab.protocol.reading import Reading

ALLOCATED = "allocated"
# Under this key, loading sets aside the settings of a practice step that are the game's own.
OF_THE_GAME = "<game>"


class Display(Section):
    fullscreen: bool = False
    sound: bool = True
    font: str | None = None


class ConsentStep(Section):
    step: Literal["consent"]
    title: Label = ""
    text: Words = ""
    version: Label = ""
    on_paper: bool = False

    @property
    def recorded_version(self) -> str:
        """Wording that has no version of its own is known by its digest."""
        return self.version or "text-" + hashlib.sha256(f"{self.title}\n{self.text}".encode()).hexdigest()[:8]


class InstructionsStep(Section):
    step: Literal["instructions"]
    title: Label
    text: Words
    show_controls: bool = False


class QuestionnaireStep(Section):
    step: Literal["questionnaire"]
    questionnaire: Name


class PracticeStep(Section):
    step: Literal["practice"]
    against: Name = "idle"
    seconds: float = Field(ge=1, le=3600)
    game: dict[str, Any] = Field(default={}, alias="<game>")


class GamesStep(Section):
    step: Literal["games"]
    against: list[Name] = Field(min_length=1, max_length=200)
    questionnaire: Name | None = None

    @field_validator("against", mode="before")
    @classmethod
    def _accept_one_name(cls, against: object) -> object:
        return [against] if isinstance(against, str) else against


Step = (
    Annotated[ConsentStep, Tag("<consent>")]
    | Annotated[InstructionsStep, Tag("<instructions>")]
    | Annotated[QuestionnaireStep, Tag("<questionnaire>")]
    | Annotated[PracticeStep, Tag("<practice>")]
    | Annotated[GamesStep, Tag("<games>")]
)
STEP_KINDS = ("consent", "instructions", "questionnaire", "practice", "games")


def _kind_in_any_case(step: object) -> object:
    if not isinstance(step, dict) or "step" not in step:
        return step
    return {**step, "step": str(step["step"]).lower()}


def _tag(step: Any) -> str:
    return f"<{step.get('step') if isinstance(step, dict) else getattr(step, 'step', None)}>"


class Session(Section):
    name: Label
    min_gap_hours: float = Field(default=0, ge=0, le=100_000)  # since the end of the session before
    steps: list[Annotated[Step, Discriminator(_tag), BeforeValidator(_kind_in_any_case)]] = Field(
        min_length=1, max_length=500
    )

    @property
    def games_steps(self) -> list[GamesStep]:
        return [step for step in self.steps if isinstance(step, GamesStep)]

    @property
    def needs_allocation(self) -> bool:
        return any(ALLOCATED in step.against for step in self.games_steps)


class Allocation(Section):
    skill_session: int = Field(default=1, ge=1)
    check: list[Name] = []
    orders: Annotated[Literal["cyclic", "williams"], ANY_CASE] = "cyclic"


class Analysis(Section):
    skill_groups: list[Label] = Field(default=[], max_length=10)
    group_on: list[Name] = Field(default=[], min_length=1, max_length=12)  # by default, skill
    measures: list[Name] = Field(min_length=1)
    family: Annotated[Literal["skill_groups", "everyone", "both"], ANY_CASE] = "skill_groups"
    plots: Annotated[Literal["points", "violins"], ANY_CASE] = "points"
    bands: dict[Name, Annotated[list[float], Field(min_length=1, max_length=50)]] = {}


class PilotNumber(Section):
    mean: float
    sd: float = Field(ge=0)


class PilotAnswers(Section):
    factors: dict[Name, Annotated[Literal["enjoyment", "difficulty", "believability", "skill"], ANY_CASE]] = {}
    numbers: dict[Name, PilotNumber] = {}


class Sections(Section):
    """All but `game`, which is the game's to read."""

    title: Label
    seed: int = Field(ge=0, lt=2**63)
    language: Language = ENGLISH
    display: Display = Display()
    controls: Controls = Controls()
    opponents: dict[Name, dict[str, Any] | None] = {}
    conditions: list[Name] = Field(min_length=2, max_length=12)
    sessions: list[Session] = Field(min_length=1, max_length=100)
    questionnaires: dict[Name, Questionnaire] = {}
    allocation: Allocation = Allocation()
    analysis: Analysis
    pilot: PilotAnswers = PilotAnswers()
    texts: dict[str, Words] = {}  # only those that it replaces

    @field_validator(
        "display", "controls", "opponents", "questionnaires", "allocation", "pilot", "texts", mode="before"
    )
    @classmethod
    def _accept_an_emptied_section(cls, section: object) -> object:
        return {} if section is None else section

    @property
    def orders(self) -> list[list[str]]:
        return (williams_orders if self.allocation.orders == "williams" else cyclic_orders)(self.conditions)

    @property
    def measures_skill(self) -> bool:
        """Whether there are games before any session that needs an order. If not, orders are drawn on arrival."""
        return any(one.games_steps for one in takewhile(lambda one: not one.needs_allocation, self.sessions))

    @property
    def opponents_met(self) -> list[str]:
        return sorted({*self.conditions, *(name for one in self.sessions for name in self.opponents_in(one))})

    @property
    def opponents_never_met(self) -> list[str]:
        """Those that are set under `opponents` to no effect."""
        bases = {(entry or {}).get("base") for entry in self.opponents.values()}
        return [name for name in self.opponents if name not in {*self.opponents_met, *bases}]

    def opponents_in(self, session: Session) -> list[str]:
        in_games = [name for step in session.games_steps for name in step.against]
        conditions = self.conditions if session.needs_allocation else []
        in_practice = [step.against for step in session.steps if isinstance(step, PracticeStep)]
        return sorted({*conditions, *in_games, *in_practice} - {ALLOCATED})

    def questionnaire_of(self, factor: str) -> Questionnaire:
        return next(asked for asked in self.questionnaires.values() if factor in asked.factors)


class Declaration(Account, frozen=True):
    """All that reports, exports and comparisons need of a protocol's game."""

    name: str
    rounds: int
    round_seconds: float
    rules: dict[str, Any]  # as they play, so that writing out a default is no change
    practice: dict[str, Any]  # the defaults of a practice step
    built_in: list[str]
    opponents: dict[str, dict[str, Any]]  # as they play, for those that are met
    texts: dict[str, str]
    method: list[str]
    idle: str  # what that opponent is
    folder_setting: str | None
    folder: str | None  # that the setting names
    fingerprint: str


class Protocol(Sections):
    game: Declaration
    reading: Reading

    @property
    def opponent_names(self) -> list[str]:
        return list(dict.fromkeys([*self.game.built_in, *self.opponents]))

    @property
    def grouped_on(self) -> list[str]:
        return self.analysis.group_on or [self.game.skill]

    def is_game_measure(self, name: str) -> bool:
        return name in self.game.measures or any(name in asked.factors for asked in self.questionnaires.values())
