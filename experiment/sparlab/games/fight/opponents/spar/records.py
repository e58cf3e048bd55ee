"""What Spar's kernels know besides the fight and the model of the player."""

import numpy as np

from sparlab.gamekit.records import record
from sparlab.games.fight.opponents.chance import STREAM
from sparlab.games.fight.opponents.choices import BASIC_ATTACKS

# The settings of these names. Costs are in HP.
STYLE = record(
    damage_reward=np.float64,
    miss_cost=np.float64,
    jump_cost=np.float64,
    change_cost=np.float64,
    stillness_cost=np.float64,
    passivity_cost=np.float64,
    distance_cost=np.float64,
    playout_frames=np.int64,
    hold_frames=np.int64,
    guess_tries=np.int64,
    follows_up=np.int64,
)

SPAR = record(
    style=STYLE,
    side=np.int64,
    stream=STREAM,  # for what the player does
    reaches=(np.int64, len(BASIC_ATTACKS)),
    # Of the decision in hand: its Mood, and its facing in the first guess.
    aim=np.float64,
    last_choice=np.int64,
    seconds_still=np.float64,
    seconds_passive=np.float64,
    faces_right=np.int64,
)
