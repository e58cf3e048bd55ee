"""A player whose keys come from a pyftg client, in step with the game."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sparlab.gamekit.keys import Key
from sparlab.games.fight.engine.names import MAX_ENERGY, P1, P2
from sparlab.games.fight.engine.player import SNAPSHOT_DELAY_FRAMES, Player
from sparlab.games.fight.engine.round import Round
from sparlab.games.fight.fightingice.pyftg.frames import EMPTY_FRAME, frame_data
from sparlab.games.fight.fightingice.pyftg.link import STATE_FOLLOWS, Link
from sparlab.games.fight.fightingice.pyftg.messages import Keys, PlayerState, Stage

NO_SOUND = "sparlab sends no sound or screen data"


@dataclass(frozen=True)
class Patience:
    """In seconds. An AI may load or train between rounds."""

    for_a_frame: float
    between_rounds: float


class RemotePlayer(Player):
    """Any method may raise LinkError."""

    def __init__(
        self, side: int, link: Link, characters: Sequence[str], players: Sequence[str], patience: Patience
    ) -> None:
        super().__init__(side)
        self._link, self._patience = link, patience
        self._names = {"character_names": characters, "ai_names": players}
        self._round_number = 0

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        if error_type is None:
            self.end_game()

    def end_game(self) -> None:
        if self._round_number and self._live.over:
            self._close_round(Stage.GAME_END)

    def start_round(self, live: Round, seed: int) -> None:
        if self._round_number:
            self._close_round(Stage.ROUND_END)
        else:
            limits = {"max_hps": [live.setup.max_hp] * 2, "max_energies": [MAX_ENERGY] * 2}
            self._send(Stage.INITIALIZE, game_data=limits | self._names)
        self._live, self._round_number = live, self._round_number + 1
        self._delayed = deque([EMPTY_FRAME] * SNAPSHOT_DELAY_FRAMES)
        # No key changes how frame 0 looks. Showing it early lets the AI get ready before the clock runs.
        opening = Round(live.setup)
        opening.advance(0, 0)
        self._first_keys = self._answer_to(opening, self._patience.between_rounds)

    def keys(self) -> int:
        if (played := self._live.frames_played) < 2:
            return self._first_keys if played else 0
        return self._answer_to(self._live, self._patience.for_a_frame)

    def _answer_to(self, shown: Round, seconds: float) -> int:
        present = frame_data(shown, self._round_number)
        self._delayed.append(present)
        frames = {"frame_data": self._delayed.popleft(), "non_delay_frame_data": present}
        self._send(Stage.PROCESSING, is_control=shown.has_control[self.side], **frames)
        answer = self._link.read(Keys, seconds)
        return sum(key for key in Key if getattr(answer, key.name))

    def _close_round(self, stage: Stage) -> None:
        live = self._live
        self._answer_to(live, self._patience.for_a_frame)  # it sees the last frame too
        result = {"remaining_hps": [live.hp(P1), live.hp(P2)], "elapsed_frame": live.frames_played}
        self._send(stage, round_result=result | {"current_round": self._round_number})

    def _send(self, stage: Stage, **fields: Any) -> None:
        self._link.send(PlayerState(state_flag=stage, **fields), self._patience.for_a_frame, STATE_FOLLOWS)
