"""The order of a frame. Live play and look-ahead both go through here."""

from sparlab.gamekit.kernels import inlined, kernel
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.actions import obey_keys, refresh_body
from sparlab.games.fight.engine.attacks import age_attacks
from sparlab.games.fight.engine.commands import forget_keys
from sparlab.games.fight.engine.contacts import resolve_contacts
from sparlab.games.fight.engine.movement import advance_fighter, keep_on_stage, push_apart
from sparlab.games.fight.engine.names import P1, P2, Action

START_X = (100, 460)
START_Y = 335


@kernel
def take_places(fight: Record, max_hp: int) -> None:
    """Set up a fight that is all zeros but for its characters."""
    for side in range(2):
        fighter, character = fight.fighters[side], fight.characters[side]
        move = character.moves[Action.NEUTRAL.value]
        fighter.hp = max_hp
        fighter.x = START_X[side] + character.start_offsets[side]
        fighter.y = START_Y
        fighter.faces_right = side == P1
        fighter.timer = 1
        fighter.lands = move.lands
        fighter.attack_due_at = move.length - move.startup
        refresh_body(fighter, character)
        forget_keys(fighter.history)


@inlined
def is_over(fight: Record) -> bool:
    return bool(fight.fighters[P1].hp <= 0 or fight.fighters[P2].hp <= 0 or fight.frame >= fight.frame_limit)


@inlined
def finish_frame(fight: Record) -> None:
    """All of a frame that follows the commands."""
    resolve_contacts(fight)
    age_attacks(fight)
    advance_fighter(fight, P1)
    advance_fighter(fight, P2)
    push_apart(fight.fighters[P1], fight.fighters[P2])
    keep_on_stage(fight.fighters[P1])
    keep_on_stage(fight.fighters[P2])
    fight.frame += 1


@kernel
def play_frame(fight: Record, p1_keys: int, p2_keys: int) -> None:
    obey_keys(fight, P1, p1_keys)
    obey_keys(fight, P2, p2_keys)
    finish_frame(fight)
