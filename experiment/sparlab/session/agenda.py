"""A session's steps as one participant meets them: each game and each questionnaire on its own."""

from dataclasses import dataclass

from sparlab.protocol.model import (
    ALLOCATED,
    ConsentStep,
    GamesStep,
    InstructionsStep,
    PracticeStep,
    QuestionnaireStep,
    Session,
)


@dataclass(frozen=True)
class ListedGame:
    opponent: str
    cycle: int | None  # of a condition: the session's first, second or later pass through them all
    number: int
    step_number: int

    @property
    def is_condition(self) -> bool:
        return self.cycle is not None


Activity = ConsentStep | InstructionsStep | QuestionnaireStep | PracticeStep | ListedGame


@dataclass(frozen=True)
class Entry:
    number: int
    activity: Activity
    game: ListedGame | None = None  # that is played, or that the questionnaire is about

    @property
    def kind(self) -> str:
        return "game" if isinstance(self.activity, ListedGame) else self.activity.step

    @property
    def opponent(self) -> str | None:
        if isinstance(self.activity, PracticeStep):
            return self.activity.against
        return self.game.opponent if self.game else None


def agenda_of(session: Session, order: list[str]) -> list[Entry]:
    if session.needs_allocation and not order:
        raise ValueError(f"{session.name} needs an order of conditions.")
    entries: list[Entry] = []
    games = cycles = 0
    for step in session.steps:
        if not isinstance(step, GamesStep):
            entries.append(Entry(len(entries) + 1, step))
            continue
        for listed in step.against:
            cycles += listed == ALLOCATED
            for opponent in order if listed == ALLOCATED else [listed]:
                games += 1
                game = ListedGame(
                    opponent, cycles if listed == ALLOCATED else None, games, step_number=len(entries) + 1
                )
                entries.append(Entry(game.step_number, game, game))
                if step.questionnaire:
                    asking = QuestionnaireStep(step="questionnaire", questionnaire=step.questionnaire)
                    entries.append(Entry(len(entries) + 1, asking, game))
    return entries
