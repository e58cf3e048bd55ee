"""Hits, guards, throws and combos."""

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.actions import enter_by_contact
from sparlab.games.fight.engine.bodies import centre, halve, touches_body
from sparlab.games.fight.engine.names import P1, P2, Action, AttackType, State

COMBO_WINDOW_FRAMES = 30
COMBO_BONUS_FROM = 4
COMBO_BONUS_POOL = 20
NOT_GUARDED = -1


@inlined
def _guard_recovery(action: int, attack_type: int) -> int:
    """The action that a defender enters on stopping the attack, or NOT_GUARDED."""
    if Action.STAND_GUARD_RECOV <= action <= Action.AIR_GUARD_RECOV:
        return action
    # Quirk: an air guard recovers standing.
    if action in (Action.STAND_GUARD.value, Action.AIR_GUARD.value):
        if attack_type in (AttackType.HIGH.value, AttackType.MIDDLE.value):
            return Action.STAND_GUARD_RECOV.value
    elif action == Action.CROUCH_GUARD and attack_type in (AttackType.HIGH.value, AttackType.LOW.value):
        return Action.CROUCH_GUARD_RECOV.value
    return NOT_GUARDED


@inlined
def _hit_recovery(defender: Record, move: Record) -> int:
    if move.knocks_down:
        return Action.CHANGE_DOWN.value
    if defender.state == State.AIR:
        return Action.AIR_RECOV.value
    return Action.CROUCH_RECOV.value if defender.state == State.CROUCH else Action.STAND_RECOV.value


@inlined
def _apply_contact(fight: Record, side: int, move: Record) -> None:
    attacker, defender = fight.fighters[side], fight.fighters[1 - side]
    defending_character = fight.characters[1 - side]
    away = 1 if centre(attacker) <= centre(defender) else -1
    attacker.combo += 1
    attacker.last_contact_frame = fight.frame
    attacker.attacks_connected += move.attack_type != AttackType.NONE
    bonus = COMBO_BONUS_POOL // attacker.combo if attacker.combo >= COMBO_BONUS_FROM else 0

    guard_recovery = _guard_recovery(int(defender.action), move.attack_type)
    if guard_recovery != NOT_GUARDED:
        enter_by_contact(defender, defending_character, guard_recovery)
        defender.speed_x = away * halve(move.impact_away)
        defender.timer = move.guard_stun
        defender.hp -= move.guard_damage + bonus
        defender.energy += move.defender_energy
        attacker.energy += move.guard_energy
        return

    if move.attack_type == AttackType.THROW:
        if defender.state == State.AIR:
            return
        enter_by_contact(defender, defending_character, Action.THROW_SUFFER.value)
        if attacker.action != Action.THROW_SUFFER:
            enter_by_contact(attacker, fight.characters[side], Action.THROW_HIT.value)
    else:
        defender.speed_x = away * move.impact_away
        defender.speed_y = move.impact_down
        enter_by_contact(defender, defending_character, _hit_recovery(defender, move))
    defender.hp -= move.hit_damage + bonus
    defender.energy += move.defender_energy
    attacker.energy += move.hit_energy


@inlined
def _connects(fight: Record, side: int, attack: Record) -> bool:
    """Test one attack, and apply it if it makes contact."""
    defender = fight.fighters[1 - side]
    if not touches_body(attack.box, 0, 0, defender) or defender.state == State.DOWN:
        return False
    _apply_contact(fight, side, fight.characters[side].moves[attack.action])
    return True


@inlined
def _settle(fighter: Record, melee_connected: bool, frame: int) -> None:
    if melee_connected:
        fighter.has_melee = False
        fighter.confirmed = True
    if frame - fighter.last_contact_frame > COMBO_WINDOW_FRAMES:
        fighter.combo = 0


@inlined
def _resolve_projectiles(fight: Record) -> None:
    kept = 0
    for index in range(fight.projectile_count):
        projectile = fight.projectiles[index]
        if not _connects(fight, int(projectile.owner), projectile):
            if kept != index:
                fight.projectiles[kept] = projectile
            kept += 1
    fight.projectile_count = kept


@inlined
def resolve_contacts(fight: Record) -> None:
    if fight.projectile_count:
        _resolve_projectiles(fight)
    p1, p2 = fight.fighters[P1], fight.fighters[P2]
    p1_connected = p1.has_melee and _connects(fight, P1, p1.melee)
    p2_connected = p2.has_melee and _connects(fight, P2, p2.melee)
    # Only now, or P2's hit would take away the confirmation that P1 has just earned.
    _settle(p1, p1_connected, fight.frame)
    _settle(p2, p2_connected, fight.frame)
