"""Starting and entering actions."""

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.bodies import forward_sign, place_box
from sparlab.games.fight.engine.commands import record_keys, requested_action


@inlined
def refresh_body(fighter: Record, character: Record) -> None:
    place_box(fighter.body, character.moves[fighter.action].body, character.width, fighter.faces_right, 0, 0)


@inlined
def can_start(fighter: Record, character: Record, action: int) -> bool:
    move = character.moves[action]
    if fighter.control:
        return bool(fighter.energy >= -move.start_energy)
    if not fighter.confirmed:
        return False
    current = character.moves[fighter.action]
    return bool(
        current.length - fighter.timer >= current.cancel_frame
        and move.level <= current.cancel_level
        and fighter.energy >= -move.start_energy
    )


@inlined
def enter_by_contact(fighter: Record, character: Record, action: int) -> None:
    """Enter an action. Quirk: the fighter's melee attack lives on, and can land while they reel."""
    move = character.moves[action]
    if action != fighter.action:
        fighter.action = action
        fighter.timer = move.length
        fighter.energy += move.start_energy
        fighter.confirmed = False
        fighter.lands = move.lands
        fighter.attack_due_at = move.length - move.startup
        refresh_body(fighter, character)
    fighter.state = move.state
    fighter.control = move.control
    if move.speed_forward != 0:
        fighter.speed_x = forward_sign(fighter) * move.speed_forward
    fighter.speed_y += move.speed_down


@inlined
def enter(fighter: Record, character: Record, action: int) -> None:
    if action != fighter.action:
        fighter.has_melee = False
    enter_by_contact(fighter, character, action)


@inlined
def obey_keys(fight: Record, side: int, keys: int) -> None:
    fighter, character = fight.fighters[side], fight.characters[side]
    pressed = record_keys(fighter.history, keys, fight.frame)
    if fighter.control or fighter.confirmed:
        action = requested_action(fighter, pressed, fight.frame)
        if can_start(fighter, character, action):
            enter(fighter, character, action)
