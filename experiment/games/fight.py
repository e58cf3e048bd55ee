"""The fighting game, as a study meets it. The participant is P1."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import repeat
from statistics import fmean

from experiment.errors import OpponentFailure
from experiment.fight import P1, P2, Character, Player, Round, Setup, builtin_character
from experiment.games.fight_account import ACCOUNT, FRAME_COLUMNS
from experiment.games.interface import Frame, Game, LiveRound, Results, RoundPlan, StartRound
from experiment.opponents import SimulatedPlayerSettings, new_player
from experiment.protocol.games import GameRules
from experiment.settings import Settings
from experiment.store.frames import OPPONENT_KEYS, PARTICIPANT_KEYS


class FightRound(LiveRound):
    def __init__(self, setup: Setup, opponent: Player, seed: int) -> None:
        self.round = Round(setup)
        self._opponent = opponent
        self._opponent_keys: int | None = None
        self._playouts: list[int] = []  # the opponent's, for each frame
        opponent.start_round(self.round, seed)

    def think(self, deadline: float = math.inf) -> None:
        self._opponent.deadline = deadline
        self._opponent_keys = self._opponent.keys()

    def advance(self, keys: int) -> None:
        played = self.round
        played.advance(keys, self._opponent.keys() if self._opponent_keys is None else self._opponent_keys)
        self._playouts.append(self._opponent.playouts)
        self._opponent_keys, self.frames_played, self.over = None, played.frames_played, played.over

    def frames_from(self, first: int) -> list[Frame]:
        log = self.round.log[first:]
        columns = (*log["hp"].T.tolist(), *log["keys"].T.tolist(), self._playouts[first:])
        return list(zip(range(first, self.frames_played), *columns, repeat(None), strict=False))

    def results(self) -> Results:
        played = self.round
        return {
            "frames": played.frames_played,
            "participant_hp": played.hp(P1),
            "opponent_hp": played.hp(P2),
            "ahdtg": played.ahdtg(),
            "opponent_attacks": played.attacks(P2),
            "opponent_misses": played.misses(P2),
        }

    def stand_in(self, traits: SimulatedPlayerSettings, seed: int) -> Callable[[], int]:
        player = new_player(traits, P1)
        player.start_round(self.round, seed)
        return player.keys


class _AsStored(Player):
    def __init__(self, frames: list[Frame]) -> None:
        super().__init__(P2)
        self._frames = iter(frames)

    def keys(self) -> int:
        return int(next(self._frames)[OPPONENT_KEYS] or 0)


class Fight(Game):
    account = ACCOUNT
    character: Character

    def __init__(self, rules: GameRules, character: Character | None) -> None:
        super().__init__(rules, character or builtin_character())

    def setup(self, plan: RoundPlan) -> Setup:
        energy = plan.practice.energy if plan.practice else 0
        return Setup(self.character, self.character, self.rules.max_hp, plan.frame_limit(self.rules), energy)

    @contextmanager
    def rounds_against(
        self, opponent: Settings, earlier: Sequence[tuple[RoundPlan, list[Frame]]] = ()
    ) -> Iterator[StartRound]:
        with new_player(opponent, P2) as player:
            # Let it learn again what it had learnt. If it fails, it says so again in the round to come.
            with suppress(OpponentFailure):
                for plan, frames in earlier:
                    shown = Round(self.setup(plan))
                    player.start_round(shown, plan.seed)
                    for frame in frames:
                        player.keys()
                        shown.advance(frame[PARTICIPANT_KEYS], frame[OPPONENT_KEYS])
            yield lambda plan: FightRound(self.setup(plan), player, plan.seed)

    def replay(self, opponent: Settings, plan: RoundPlan, frames: list[Frame]) -> LiveRound:
        return FightRound(self.setup(plan), _AsStored(frames), plan.seed)

    def frame_columns(self) -> dict[str, str]:
        return FRAME_COLUMNS

    def impressions(self, rounds: Sequence[Results]) -> dict[str, float]:
        """The weights are invented."""
        max_hp = self.rules.max_hp
        deficit = fmean(one["opponent_hp"] - one["participant_hp"] for one in rounds) / max_hp
        closeness = math.exp(-5 * fmean(one["ahdtg"] for one in rounds) / max_hp)
        action = 1 - fmean(one["participant_hp"] + one["opponent_hp"] for one in rounds) / (2 * max_hp)
        attacks = sum(one["opponent_attacks"] for one in rounds)
        accuracy = 1 - sum(one["opponent_misses"] for one in rounds) / attacks if attacks else 0
        return {
            "enjoyment": 0.7 * closeness + 0.6 * action - 0.3 * deficit - 0.5,
            "difficulty": math.tanh(1.5 * deficit) + 0.6 * (action - 0.6),
            "believability": 1.8 * accuracy - 0.7,
        }

    def method(self, opponents: Mapping[str, Settings], devices: str) -> Iterator[str]:
        from experiment.games.fight_method import describe  # slow to import, and of no use to a session

        return describe(self.rules, opponents, devices)
