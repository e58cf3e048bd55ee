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
    fullscreen: bool = False  #: otherwise a window that can be resized
    sound: bool = True  #: `false` mutes the game
    font: str | None = None  #: a .ttf, .otf or .ttc file in the study folder, or an installed font's name


class ConsentStep(Section):
    step: Literal["consent"]
    title: Label = ""  #: heads the page
    text: Words = ""  #: the wording that they agree to
    version: Label = ""  #: stored with each consent; by default, a digest of the wording
    on_paper: bool = False  #: a signed form takes the page's place; it needs `version`

    @property
    def recorded_version(self) -> str:
        """Wording that has no version of its own is known by its digest."""
        return self.version or "text-" + hashlib.sha256(f"{self.title}\n{self.text}".encode()).hexdigest()[:8]


class InstructionsStep(Section):
    step: Literal["instructions"]
    title: Label  #: heads the page
    text: Words  #: what they read
    show_controls: bool = False  #: adds the controls, and the moves or the monsters' states


class QuestionnaireStep(Section):
    step: Literal["questionnaire"]
    questionnaire: Name  #: one of `questionnaires`


class PracticeStep(Section):
    step: Literal["practice"]
    against: Name = "idle"  #: an opponent
    seconds: float = Field(ge=1, le=3600)  #: if a round ends sooner, a new one starts for the time left
    game: dict[str, Any] = Field(default={}, alias="<game>")


class GamesStep(Section):
    step: Literal["games"]
    against: list[Name] = Field(min_length=1, max_length=200)  #: an opponent for each game; `allocated` is their order
    questionnaire: Name | None = None  #: follows each game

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
    name: Label  #: such as Day 1
    min_gap_hours: float = Field(default=0, ge=0, le=100_000)  #: since the end of the session before
    steps: list[Annotated[Step, Discriminator(_tag), BeforeValidator(_kind_in_any_case)]] = Field(
        min_length=1, max_length=500
    )  #: in order

    @property
    def games_steps(self) -> list[GamesStep]:
        return [step for step in self.steps if isinstance(step, GamesStep)]

    @property
    def needs_allocation(self) -> bool:
        return any(ALLOCATED in step.against for step in self.games_steps)


class Allocation(Section):
    skill_session: int = Field(default=1, ge=1)  #: the one whose games measure skill, before any allocated game
    check: list[Name] = []  #: factors from that session on which the order groups must be alike
    orders: Annotated[Literal["cyclic", "williams"], ANY_CASE] = "cyclic"  #: the kind of Latin square


class Analysis(Section):
    skill_groups: list[Label] = Field(default=[], max_length=10)  #: their names, from low to high
    group_on: list[Name] = Field(default=[], min_length=1, max_length=12)  #: what they are formed on; by default, skill
    measures: list[Name] = Field(min_length=1)  #: the game's own, and factors that are asked after the allocated games
    family: Annotated[Literal["skill_groups", "everyone", "both"], ANY_CASE] = "skill_groups"  #: the declared tests
    plots: Annotated[Literal["points", "violins"], ANY_CASE] = "points"  #: each person's scores, or their density
    bands: dict[Name, Annotated[list[float], Field(min_length=1, max_length=50)]] = {}  #: edges to count an item by


class PilotNumber(Section):
    mean: float  #: of the answers
    sd: float = Field(ge=0)  #: their standard deviation


class PilotAnswers(Section):
    #: What each factor or single Likert item follows in a pilot.
    factors: dict[Name, Annotated[Literal["enjoyment", "difficulty", "believability", "skill"], ANY_CASE]] = {}
    numbers: dict[Name, PilotNumber] = {}  #: by number item


class Sections(Section):
    """All but `game`, which is the game's to read."""

    title: Label  #: heads the report
    seed: int = Field(ge=0, lt=2**63)  #: the source of the orders and of the opponents' chance
    language: Language = ENGLISH  #: of sparlab's own words to participants
    display: Display = Display()
    controls: Controls = Controls()
    opponents: dict[Name, dict[str, Any] | None] = {}  #: parameters, by opponent
    conditions: list[Name] = Field(min_length=2, max_length=12)  #: the opponents under comparison
    sessions: list[Session] = Field(min_length=1, max_length=100)  #: in order
    questionnaires: dict[Name, Questionnaire] = {}  #: by name
    allocation: Allocation = Allocation()
    analysis: Analysis
    pilot: PilotAnswers = PilotAnswers()
    texts: dict[str, Words] = {}  #: replaces any of sparlab's own words, by name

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
