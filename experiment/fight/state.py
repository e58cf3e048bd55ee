"""The records that hold a character and a fight, and the geometry of their boxes."""

import numpy as np

from experiment.compiled import Record, inlined, record
from experiment.fight.names import FLOOR, P1, P2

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


@inlined
def copy_fight(source: Record, target: Record) -> None:
    """Copy all that changes in play, between fights of the same characters."""
    target.frame = source.frame
    target.frame_limit = source.frame_limit
    target.projectile_count = source.projectile_count
    for side in range(2):
        target.fighters[side] = source.fighters[side]
    for index in range(source.projectile_count):
        target.projectiles[index] = source.projectiles[index]


@inlined
def halve(number: int) -> int:
    """Half, rounded toward zero as the game does."""
    return (number + (number < 0)) >> 1


@inlined
def forward_sign(fighter: Record) -> int:
    return 1 if fighter.faces_right else -1


@inlined
def place_box(target: Record, box: Record, width: int, faces_right: bool, x: int, y: int) -> None:
    """Put a box of the character file, which faces right, on a sprite whose corner is at (x, y)."""
    target.left = x + (box.left if faces_right else width - box.right)
    target.right = x + (box.right if faces_right else width - box.left)
    target.top = y + box.top
    target.bottom = y + box.bottom


@inlined
def centre(fighter: Record) -> int:
    return halve(2 * fighter.x + fighter.body.left + fighter.body.right)


@inlined
def distance_between(fight: Record) -> int:
    """In pixels across, between the centres of the fighters' bodies."""
    return abs(centre(fight.fighters[P1]) - centre(fight.fighters[P2]))


@inlined
def on_floor(fighter: Record) -> bool:
    return bool(fighter.y + fighter.body.bottom >= FLOOR)


@inlined
def touches_body(box: Record, x: int, y: int, fighter: Record) -> bool:
    """Whether a box, shifted by (x, y), overlaps the fighter. Touching edges count."""
    body = fighter.body
    return bool(
        x + box.left <= fighter.x + body.right
        and x + box.right >= fighter.x + body.left
        and y + box.top <= fighter.y + body.bottom
        and y + box.bottom >= fighter.y + body.top
    )
