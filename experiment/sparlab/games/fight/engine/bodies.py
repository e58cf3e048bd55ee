"""Small kernels on the state of a fight."""

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.names import FLOOR, P1, P2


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
