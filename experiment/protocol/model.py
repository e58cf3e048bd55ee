"""The sections of protocol.yaml."""

import hashlib
from collections.abc import Mapping
from itertools import takewhile
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Discriminator, Field, PrivateAttr, Tag, ValidationInfo, field_validator

from experiment.errors import closest
from experiment.fight.names import MAX_ENERGY
from experiment.opponents import OwnSettings, with_parameters
from experiment.opponents.own.settings import DATA_FILES, IMPORTS
from experiment.opponents.settings import ANY_CASE
from experiment.protocol.controls import Controls
from experiment.protocol.games import AnyRules, FightRules
from experiment.protocol.languages import ENGLISH, Language, translation_into
from experiment.protocol.orders import cyclic_orders, williams_orders
from experiment.protocol.parts import SALVAGING, Label, Name, Section, Words
from experiment.protocol.questionnaires import Questionnaire
from experiment.protocol.reading import Reading
from experiment.protocol.texts import Texts
from experiment.settings import Settings

ALLOCATED = "allocated"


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
    energy: int = Field(default=MAX_ENERGY, ge=0, le=MAX_ENERGY)  # at the start, so that every move can be tried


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


def _kind_in_any_case(step: object, info: ValidationInfo) -> object:
    if not isinstance(step, dict) or "step" not in step:
        return step
    kind = str(step["step"]).lower()
    return {**step, "step": closest(kind, STEP_KINDS) if info.context == SALVAGING else kind}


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


class Protocol(Section):
    title: Label
    seed: int = Field(ge=0, lt=2**63)
    language: Language = ENGLISH
    game: AnyRules = FightRules()
    display: Display = Display()
    controls: Controls = Controls()
    opponents: dict[Name, dict[str, Any] | None] = {}
    conditions: list[Name] = Field(min_length=2, max_length=12)
    sessions: list[Session] = Field(min_length=1, max_length=100)
    questionnaires: dict[Name, Questionnaire] = {}
    allocation: Allocation = Allocation()
    analysis: Analysis
    pilot: PilotAnswers = PilotAnswers()
    texts: Annotated[Texts, Field(default=None, validate_default=True)]
    # By name, those whose `base` is a file, without their parameters. `parse_protocol` reads them.
    _own_opponents: dict[str, OwnSettings] = PrivateAttr(default_factory=dict)
    _reading: Reading = PrivateAttr(default_factory=Reading.present)

    @field_validator("game", "display", "controls", "opponents", "questionnaires", "allocation", "pilot", mode="before")
    @classmethod
    def _accept_an_emptied_section(cls, section: object) -> object:
        return {} if section is None else section

    @field_validator("texts", mode="before")
    @classmethod
    def _start_from_the_language(cls, own: object, info: ValidationInfo) -> object:
        built_in = translation_into(str(info.data.get("language"))).texts
        return built_in | (own or {}) if isinstance(own, dict | None) else own

    def opponent(self, name: str) -> Settings:
        """A variant starts from its base as this protocol sets it, so the two differ only in what the variant says."""
        parameters = dict(self.opponents.get(name) or {})
        base, built_in = parameters.pop("base", name), self.game.opponents
        if name in self._own_opponents:
            own = self._own_opponents[name]
            ours = {IMPORTS, DATA_FILES} - dict(own.definition.parameters).keys()
            return with_parameters(own, {key: value for key, value in parameters.items() if key not in ours})
        if name not in built_in:
            return with_parameters(self.opponent(base), parameters)
        return with_parameters(built_in[name], self._reading.defaults.get(name, {}) | parameters)

    @property
    def reading(self) -> Reading:
        return self._reading

    def read_with(self, reading: Reading) -> None:
        self._reading = reading
        for questionnaire in vars(self).get("questionnaires", {}).values() if reading.is_first_format else ():
            questionnaire.count_from_one()

    def adopt(self, name: str, opponent: OwnSettings) -> None:
        self._own_opponents[name] = opponent

    @property
    def own_opponents(self) -> Mapping[str, OwnSettings]:
        return self._own_opponents

    @property
    def opponent_sources(self) -> dict[str, str]:
        return {file: text for one in self._own_opponents.values() for file, text in one.sources.items()}

    @property
    def data_files(self) -> dict[str, str]:
        """The digests of the files that own opponents read, if anyone meets them."""
        met = (self._own_opponents[name] for name in self.opponents_met if name in self._own_opponents)
        return {file: digest for one in met for file, digest in one.data_files.items()}

    @property
    def opponent_names(self) -> list[str]:
        return list({**self.game.opponents, **self.opponents})

    @property
    def orders(self) -> list[list[str]]:
        return (williams_orders if self.allocation.orders == "williams" else cyclic_orders)(self.conditions)

    @property
    def measures_skill(self) -> bool:
        """Whether there are games before any session that needs an order. If not, orders are drawn on arrival."""
        return any(one.games_steps for one in takewhile(lambda one: not one.needs_allocation, self.sessions))

    @property
    def grouped_on(self) -> list[str]:
        return self.analysis.group_on or [self.game.skill]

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
        in_practice = [step.against for step in session.steps if isinstance(step, PracticeStep)]
        return sorted({*self.conditions * session.needs_allocation, *in_games, *in_practice} - {ALLOCATED})

    def is_game_measure(self, name: str) -> bool:
        return name in self.game.measures or any(name in asked.factors for asked in self.questionnaires.values())

    def questionnaire_of(self, factor: str) -> Questionnaire:
        return next(asked for asked in self.questionnaires.values() if factor in asked.factors)
