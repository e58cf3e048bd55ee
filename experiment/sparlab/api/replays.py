"""Choosing stored rounds to play back."""

from dataclasses import dataclass
from typing import Any

from sparlab import api
from sparlab.api.opening import Station
from sparlab.errors import InputError
from sparlab.gamekit.summaries import Summarised
from sparlab.session.playback import StoredRound, stored_rounds
from sparlab.study.enrolment import find_participant
from sparlab_analysis.advice import option


@dataclass(frozen=True, repr=False)
class Replays(Summarised):
    rounds: list[StoredRound]
    simulated: bool
    sound: bool

    @property
    def summary(self) -> Any:
        """A row for each round, with its `difference` from what is stored, if any."""
        rows = [(one.name, one.row.opponent, one.row.status, one.score(), one.difference) for one in self.rounds]
        table = api.tables.DataFrame(rows, columns=["round", "opponent", "status", "score", "difference"])
        return table.assign(simulated=self.simulated)

    def watch(self) -> None:
        api.playing.watch(self.rounds, simulated=self.simulated, sound=self.sound)


def replay(station: Station, typed_id: str, wanted: dict[str, int | None], *, practice: bool) -> Replays:
    study = station.as_agreed()
    participant, flag = find_participant(study, typed_id).participant, option("practice")
    if practice and wanted["game"] is not None:
        raise InputError(f"Practice has no game number. Leave out {option('game')} or {flag}.")
    rounds = [one for one in stored_rounds(study.database, participant) if one.billing.in_practice == practice]
    if not rounds:
        cure = f"Leave out {flag} for games." if practice else f"Add {flag} for practice rounds."
        raise InputError(f"{participant} has no stored rounds of {'practice' if practice else 'a game'}. {cure}")
    for column, number in wanted.items():
        stored = sorted({getattr(one.row, column) for one in rounds})
        if number is not None and number not in stored:
            choices, asked = ", ".join(map(str, stored)), option(column, number)
            raise InputError(f"{participant} has no stored round with {asked}. Choose from: {choices}.")
        rounds = [one for one in rounds if number in (None, getattr(one.row, column))]
    return Replays(rounds, study.simulated, study.protocol.display.sound)
