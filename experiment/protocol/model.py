"""The sections of protocol.yaml."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from experiment.fight.names import MAX_ENERGY
from experiment.opponents import BUILT_IN, Settings, with_parameters
from experiment.opponents.settings import ANY_CASE
from experiment.protocol.controls import Controls
from experiment.protocol.parts import Label, Name, Section, Words
from experiment.protocol.texts import Texts

ALLOCATED = "allocated"
AHDTG = "ahdtg"
HP_DIFFERENCE = "hp_difference"


class GameRules(Section):
    character: str | None = None
    rounds: int = Field(default=3, ge=1, le=99)
    round_seconds: float = Field(default=60, ge=1, le=3600)
    max_hp: int = Field(default=400, ge=1, le=1_000_000)


class Display(Section):
    fullscreen: bool = False
    sound: bool = True
    font: str | None = None


class Item(Section):
    id: Name
    text: Words
    type: Annotated[Literal["likert", "number"], ANY_CASE] = "likert"
    reverse: bool = False
    min: int = Field(default=0, ge=0, le=999_999_999)
    max: int = Field(default=999, ge=0, le=999_999_999)


class Factor(Section):
    label: Label
    items: list[Name] = Field(min_length=1)
    ideal: float | None = None


class Questionnaire(Section):
    title: Label
    scale: list[Label] = Field(default=[], max_length=9)
    items: list[Item] = Field(min_length=1, max_length=500)
    factors: dict[Name, Factor] = {}


class ConsentStep(Section):
    step: Literal["consent"]
    title: Label
    text: Words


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
    energy: int = Field(default=MAX_ENERGY, ge=0, le=MAX_ENERGY)  # at the start, so that every move can be tried


class GamesStep(Section):
    step: Literal["games"]
    against: list[Name] = Field(min_length=1, max_length=200)
    questionnaire: Name | None = None

    @field_validator("against", mode="before")
    @classmethod
    def _accept_one_name(cls, against: object) -> object:
        return [against] if isinstance(against, str) else against


Step = ConsentStep | InstructionsStep | QuestionnaireStep | PracticeStep | GamesStep


def _kind_in_any_case(step: object) -> object:
    return {**step, "step": str(step["step"]).lower()} if isinstance(step, dict) and "step" in step else step


class Session(Section):
    name: Label
    steps: list[Annotated[Step, Field(discriminator="step"), BeforeValidator(_kind_in_any_case)]] = Field(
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


class Analysis(Section):
    skill_groups: list[Label] = Field(min_length=1, max_length=10)
    measures: list[Name] = Field(min_length=1)


class PilotNumber(Section):
    mean: float
    sd: float = Field(ge=0)


class PilotAnswers(Section):
    factors: dict[Name, Annotated[Literal["enjoyment", "difficulty", "believability"], ANY_CASE]] = {}
    numbers: dict[Name, PilotNumber] = {}


class Protocol(Section):
    title: Label
    seed: int = Field(ge=0, lt=2**63)
    game: GameRules = GameRules()
    display: Display = Display()
    controls: Controls = Controls()
    opponents: dict[Name, dict[str, Any] | None] = {}
    conditions: list[Name] = Field(min_length=2, max_length=12)
    sessions: list[Session] = Field(min_length=1, max_length=100)
    questionnaires: dict[Name, Questionnaire] = {}
    allocation: Allocation = Allocation()
    analysis: Analysis
    pilot: PilotAnswers = PilotAnswers()
    texts: Texts = Texts()

    @field_validator(
        "game", "display", "controls", "opponents", "questionnaires", "allocation", "pilot", "texts", mode="before"
    )
    @classmethod
    def _accept_an_emptied_section(cls, section: object) -> object:
        return {} if section is None else section

    def opponent(self, name: str) -> Settings:
        parameters = dict(self.opponents.get(name) or {})
        return with_parameters(BUILT_IN[parameters.pop("base", name)], parameters)

    @property
    def opponent_names(self) -> list[str]:
        return list(BUILT_IN | self.opponents)

    @property
    def orders(self) -> list[list[str]]:
        """The rows of the cyclic Latin square of the conditions."""
        return [self.conditions[first:] + self.conditions[:first] for first in range(len(self.conditions))]

    def questionnaire_of(self, factor: str) -> Questionnaire:
        return next(asked for asked in self.questionnaires.values() if factor in asked.factors)
