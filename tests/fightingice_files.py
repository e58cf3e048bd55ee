"""Writes logs as FightingICE does, from the description of its formats. A round is a list of (P1 HP, P2 HP)."""

import json
import struct

from hypothesis import strategies as st

KEYS = ("key_a", "key_b", "key_c", "key_up", "key_down", "key_left", "key_right")
HP_HEADER, TIME_HEADER, FRAME_BYTES = 24, 8, 40


def replay(rounds, *, characters=(0, 1), keys=(1, 32)):
    full = rounds[0][0]
    in_time_mode = full == (0, 0)
    header = characters if in_time_mode else (-1, full[0], characters[0], -1, full[1], characters[1])
    records = (
        struct.pack(">BBBiiiiB", 1 - side, 48, 1, hp[side], 0, (100, 460)[side] + frame % 300, 335, keys[side])
        for frames in rounds
        for frame, hp in enumerate(frames)
        for side in range(2)
    )
    return struct.pack(f">{len(header)}i", *header) + b"".join(records)


def frame_log(rounds, *, length=3600, empty_first=False, **style):
    def frame(number, hp):
        players = {
            f"P{side + 1}": {"hp": hp[side], **dict.fromkeys(KEYS, True), "projectiles": []} for side in range(2)
        }
        return {"current_frame": number, "remaining_frames": length - number, **players}

    played = [[frame(*one) for one in enumerate(frames)] for frames in rounds]
    log = {"max_hp": {"P1": 400, "P2": 400}, "rounds": [[]] * empty_first + played}
    return json.dumps(log, **{"separators": (",", ":")} | style).encode()


def shown(frames):
    return frames if frames[0] == (0, 0) else [(max(0, p1), max(0, p2)) for p1, p2 in frames]


def points(rounds):
    lines = ("{},{},{},{}\n".format(number, *shown(one)[-1], len(one)) for number, one in enumerate(rounds, 1))
    return "".join(lines).encode()


def results(rounds):
    """Frames, final HP and AHDTG."""
    return [(len(one), one[-1], sum(abs(p1 - p2) for p1, p2 in one) / len(one)) for one in map(shown, rounds)]


def first_frames(rounds, count):
    kept = []
    for frames in rounds:
        kept, count = [*kept, frames[: max(0, count)]], count - len(frames)
    return list(filter(None, kept))


@st.composite
def games(draw, length):
    full = draw(st.sampled_from([(0, 0), (30, 30), (1, 45), (400, 400)]))
    damage = st.sampled_from([0, 0, 0, 0, 5, 12])
    rounds = []
    for _ in range(draw(st.integers(1, 3))):
        frames = [full]
        while len(frames) < length and (full == (0, 0) or min(frames[-1]) > 0):
            frames.append((frames[-1][0] - draw(damage), frames[-1][1] - draw(damage)))
        rounds.append(frames)
    return rounds


def knock_out(lead, frames=10):
    """P1 wins by so much, or P2 if it is negative. The loser loses everything on the last frame."""
    last = (lead, -3) if lead > 0 else (-3, -lead)
    return [(400, 400)] * (frames - 1) + [last]
