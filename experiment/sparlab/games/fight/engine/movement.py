"""How fighters move, turn, push each other and meet the walls."""

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.actions import enter, refresh_body
from sparlab.games.fight.engine.attacks import launch_attack
from sparlab.games.fight.engine.bodies import centre, forward_sign, halve, on_floor, touches_body
from sparlab.games.fight.engine.names import FLOOR, MAX_ENERGY, STAGE_WIDTH, Action, State

SEPARATION_PIXELS = 2


@inlined
def _move(fighter: Record) -> None:
    fighter.x += fighter.speed_x
    fighter.y += fighter.speed_y
    if on_floor(fighter):
        fighter.speed_x -= int(fighter.speed_x > 0) - int(fighter.speed_x < 0)
        fighter.speed_y = 0
    elif fighter.y + fighter.body.top <= 0:
        fighter.speed_y = 1
    else:
        fighter.speed_y += 1


@inlined
def _action_after_timer(fighter: Record) -> int:
    if fighter.action == Action.CHANGE_DOWN:
        return Action.DOWN.value
    if fighter.action == Action.DOWN:
        return Action.RISE.value
    if fighter.state == State.AIR or not on_floor(fighter):
        return Action.AIR.value
    return Action.CROUCH.value if fighter.state == State.CROUCH else Action.STAND.value


@inlined
def _face(fighter: Record, character: Record, other: Record) -> None:
    faces_right = centre(fighter) < centre(other)
    if faces_right != fighter.faces_right:
        fighter.faces_right = faces_right
        fighter.x += forward_sign(fighter) * (character.width - 2 * character.pivot)
        refresh_body(fighter, character)


@inlined
def advance_fighter(fight: Record, side: int) -> None:
    fighter, character = fight.fighters[side], fight.characters[side]
    _move(fighter)
    fighter.energy = min(fighter.energy, MAX_ENERGY)
    if on_floor(fighter):
        if fighter.lands:
            enter(fighter, character, Action.LANDING.value)
            fighter.speed_y = 0
        fighter.y = FLOOR - fighter.body.bottom
    fighter.timer -= 1
    if fighter.timer <= 0:
        enter(fighter, character, _action_after_timer(fighter))
    if fighter.timer == fighter.attack_due_at:
        launch_attack(fight, side)
    if fighter.control:
        _face(fighter, character, fight.fighters[1 - side])


@inlined
def push_apart(p1: Record, p2: Record) -> None:
    if not touches_body(p1.body, p1.x, p1.y, p2):
        return
    if abs(p1.speed_x) > abs(p2.speed_x):
        p2.x += p1.speed_x - p2.speed_x
    elif abs(p1.speed_x) < abs(p2.speed_x):
        p1.x += p2.speed_x - p1.speed_x
    else:
        p1.x += p2.speed_x
        p2.x += p1.speed_x

    if touches_body(p1.body, p1.x, p1.y, p2):
        gap = centre(p2) - centre(p1)
        toward_p2 = forward_sign(p1) if gap == 0 else (1 if gap > 0 else -1)
        p1.x -= SEPARATION_PIXELS * toward_p2
        p2.x += SEPARATION_PIXELS * toward_p2


@inlined
def keep_on_stage(fighter: Record) -> None:
    if fighter.x + fighter.body.right > STAGE_WIDTH:
        fighter.x = STAGE_WIDTH - fighter.body.right
    elif fighter.x + fighter.body.left < 0:
        fighter.x = -fighter.body.left
    else:
        return
    if fighter.action == Action.DOWN:
        fighter.speed_x = -halve(fighter.speed_x)
