"""The records that hold a character and a fight, and the geometry of their boxes."""

import numpy as np

from sparlab.gamekit.records import record

MAX_PROJECTILES_PER_FIGHTER = 1000
TRAIL_LENGTH = 4

BOX = record(left=np.int32, right=np.int32, top=np.int32, bottom=np.int32)

MOVE = record(
    length=np.int32,
    speed_forward=np.int32,
    speed_down=np.int32,
    body=BOX,
    state=np.int32,
    attack=BOX,
    projectile_speed_forward=np.int32,
    projectile_speed_down=np.int32,
    startup=np.int32,
    active=np.int32,
    hit_damage=np.int32,
    guard_damage=np.int32,
    start_energy=np.int32,
    hit_energy=np.int32,
    guard_energy=np.int32,
    defender_energy=np.int32,
    impact_away=np.int32,
    impact_down=np.int32,
    guard_stun=np.int32,
    attack_type=np.int32,
    knocks_down=np.bool_,
    cancel_frame=np.int32,
    cancel_level=np.int32,
    level=np.int32,
    control=np.bool_,
    lands=np.bool_,
)

CHARACTER = record(width=np.int32, pivot=np.int32, start_offsets=(np.int32, 2), moves=(MOVE, 56))

ATTACK = record(
    box=BOX,  # in stage coordinates
    speed_x=np.int32,
    speed_y=np.int32,
    age=np.int32,
    owner=np.uint8,
    action=np.uint8,
)

# All that commands need of the last 30 frames of keys. See commands.py.
HISTORY = record(
    keys=np.int32,
    direction=np.int32,
    trail=np.int32,
    run_last_frames=(np.int32, TRAIL_LENGTH),
    neutral_gaps=np.int32,
)

FIGHTER = record(
    hp=np.int32,
    energy=np.int32,
    x=np.int32,
    y=np.int32,
    speed_x=np.int32,
    speed_y=np.int32,
    timer=np.int32,
    state=np.int32,
    action=np.uint8,
    faces_right=np.bool_,
    control=np.bool_,
    confirmed=np.bool_,
    has_melee=np.bool_,
    # These three repeat what action and facing imply, because every frame needs them.
    lands=np.bool_,
    attack_due_at=np.int32,
    body=BOX,  # relative to x and y
    combo=np.int32,
    last_contact_frame=np.int32,
    attacks=np.int32,
    attacks_connected=np.int32,
    melee=ATTACK,
    history=HISTORY,
)

FIGHT = record(
    frame=np.int32,  # the next one to be played
    frame_limit=np.int32,
    projectile_count=np.int32,
    fighters=(FIGHTER, 2),
    characters=(CHARACTER, 2),
    projectiles=(ATTACK, 2 * MAX_PROJECTILES_PER_FIGHTER),
)
