"""A simulated participant. Their answers follow from what happened in their games, plus noise."""

from itertools import accumulate
from random import Random

from sparlab.gamekit.seeds import derive_seed
from sparlab.pilot.population import Dropout, draw_player
from sparlab.protocol.questionnaires import Item, Questionnaire
from sparlab.session.bout import Bout
from sparlab.session.participant import Left
from sparlab.session.tasks import Answer, Occasion
from sparlab.store import StoreError, Writer
from sparlab.study.design import Design

# In units of half the scale.
LENIENCY_SD = 0.2
MOOD_SD = 0.2
OPINION_SD = 0.4  # on an item that follows nothing
ITEM_NOISE_SD = 0.22

DECLINING_SHARE = 0.1  # of the items that may be declined
READING_MS = (1500, 6000)  # for an item
FREE_TEXT = "(simulated)"

SAVING_PATIENCE_SECONDS = 120


class SimulatedParticipant:
    def __init__(self, design: Design, seed: int, dropout: Dropout | None = None) -> None:
        self._protocol, self._game = design.protocol, design.game
        self._seed = seed
        self._dropout = dropout
        random = Random(derive_seed(seed, "traits"))
        self._player = draw_player(random)
        self._leniency = random.gauss(0, LENIENCY_SD)

    def consents(self, title: str, text: str) -> bool:
        return True

    def read(self, title: str, text: str, *, show_controls: bool = False) -> None:
        """Reading changes nothing in a simulated participant."""

    def answer(self, questionnaire: Questionnaire, occasion: Occasion) -> list[Answer]:
        if self._has_given_up(occasion.session, occasion.step):
            raise Left
        random = Random(derive_seed(self._seed, "answers", occasion.session, occasion.step))
        felt = self._game.impressions(occasion.rounds) if occasion.rounds else {}
        felt["skill"] = 2 * self._player.skill - 1
        follows = self._protocol.pilot.factors
        agreement = {
            item.id: felt.get(follows.get(item.id, ""), random.gauss(0, OPINION_SD)) for item in questionnaire.items
        }
        for name, factor in questionnaire.factors.items():
            agreement |= dict.fromkeys(factor.items, felt.get(follows.get(name, ""), 0) + random.gauss(0, MOOD_SD))
        values = [
            self._value(item, list(questionnaire.points(item)), agreement[item.id], random)
            for item in questionnaire.items
        ]
        return list(map(Answer, values, accumulate(random.randint(*READING_MS) for _ in values)))

    def play(self, bout: Bout) -> None:
        billing, live = bout.billing, bout.live
        keys = live.stand_in(
            self._player, derive_seed(self._seed, "play", billing.session, billing.step, billing.round)
        )
        while not live.over:
            if self._has_given_up(billing.session, billing.step, billing.round, live.frames_played):
                raise Left
            bout.advance(keys())
            bout.save_if_due()

    def wait_for_saving(self, writer: Writer) -> None:
        if not writer.wait(SAVING_PATIENCE_SECONDS):
            raise StoreError(f"{writer.problem} Then run the same command again to go on.")

    def _has_given_up(self, session: int, step: int, round_number: int = 0, frame: int = 0) -> bool:
        return self._dropout is not None and (session, step, round_number, frame) >= self._dropout

    def _value(self, item: Item, points: list[int], agreement: float, random: Random) -> str | None:
        if not item.required and random.random() < DECLINING_SHARE:
            return None
        match item.type:
            case "likert":
                return str(self._point(item, points, agreement, random))
            case "choice":
                return random.choice(item.options)
            case "number":
                return item.spell(self._number(item, random))
            case "text":
                return FREE_TEXT[: item.max_length]

    def _point(self, item: Item, points: list[int], agreement: float, random: Random) -> int:
        level = agreement + self._leniency + random.gauss(0, ITEM_NOISE_SD)
        position = (1 - level if item.reverse else 1 + level) / 2
        return sorted(points)[min(len(points), max(1, round(1 + position * (len(points) - 1)))) - 1]

    def _number(self, item: Item, random: Random) -> float:
        if usual := self._protocol.pilot.numbers.get(item.id):
            return min(item.max, max(item.min, random.gauss(usual.mean, usual.sd)))
        return random.uniform(item.min, item.max)
