"""The fighting game in reports and exports."""

from experiment.games.account import KEYS, PARTICIPANT_HP, PARTICIPANT_KEYS, Account, Count, Wording

HP = {
    "participant_hp": PARTICIPANT_HP,
    "opponent_hp": "The opponent's HP after the frame, or at the end of the round. Never below 0.",
}
FRAME_COLUMNS = HP | {
    "participant_keys": PARTICIPANT_KEYS,
    "opponent_keys": f"The opponent's keys on the frame, {KEYS}.",
    "opponent_playouts": "The playouts of the opponent's decision that ended on this frame; 0 if none did.",
}
ACCOUNT = Account(
    noun="opponent",
    results={
        **HP,
        "ahdtg": "The absolute HP difference, averaged over the round's frames.",
        "opponent_attacks": "The attacks that the opponent threw.",
        "opponent_misses": "Those of them that made no contact.",
    },
    measures={
        "ahdtg": Wording(
            "AHDTG",
            "The average HP difference throughout the game (Ishihara et al., 2018): the absolute difference in HP, "
            "averaged over the frames of each round and then over the rounds. Lower means a more even fight.",
        )
    },
    standing=lambda own, other: own - other,
    skill=Wording("HP difference", "the mean HP difference at the end of a round, participant minus opponent"),
    course=Wording(
        "HP, participant − opponent", "HP difference over the time of a round; above 0, the participant leads."
    ),
    counts={
        "opponent_win_rate": Count(
            "Rounds won by the opponent",
            lambda rounds: (rounds.opponent_hp - rounds.participant_hp).clip(-1, 1) / 2 + 0.5,
            is_share=True,
        ),
        "opponent_attacks": Count("Opponent’s attacks in a round", lambda rounds: rounds.opponent_attacks),
        "opponent_miss_rate": Count(
            "Opponent’s attacks that missed",
            lambda rounds: rounds.opponent_misses,
            is_share=True,
            out_of="opponent_attacks",
        ),
        "opponent_damage": Count(
            "Opponent’s damage dealt in a round", lambda rounds: rounds.max_hp - rounds.participant_hp
        ),
    },
    about_counts="A drawn round counts as half a win. An attack misses if it makes no contact, "
    "so a guarded one is no miss. Damage is in HP.",
)
