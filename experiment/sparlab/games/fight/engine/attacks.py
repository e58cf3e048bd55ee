"""The life of melee attacks and projectiles, until they make contact."""

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record
from sparlab.games.fight.engine.bodies import forward_sign, place_box
from sparlab.games.fight.engine.names import P1, P2, AttackType


@inlined
def _place_attack(attack: Record, fighter: Record, character: Record) -> None:
    box = character.moves[attack.action].attack
    place_box(attack.box, box, character.width, fighter.faces_right, fighter.x, fighter.y)


@inlined
def launch_attack(fight: Record, side: int) -> None:
    """Make the current action's attack appear. Quirk: an action without one makes a harmless phantom."""
    fighter, character = fight.fighters[side], fight.characters[side]
    move = character.moves[fighter.action]
    # Quirk: the speeds are summed, so 4 and -4 make a melee attack.
    if move.projectile_speed_forward + move.projectile_speed_down != 0:
        attack = fight.projectiles[fight.projectile_count]
        fight.projectile_count += 1
        attack.speed_x = forward_sign(fighter) * move.projectile_speed_forward
        attack.speed_y = move.projectile_speed_down
    else:
        attack = fighter.melee
        fighter.has_melee = True
    attack.owner = side
    attack.action = fighter.action
    attack.age = 0
    _place_attack(attack, fighter, character)
    fighter.attacks += move.attack_type != AttackType.NONE


@inlined
def _age_melee(fighter: Record, character: Record) -> None:
    if fighter.has_melee:
        fighter.melee.age += 1
        fighter.has_melee = fighter.melee.age <= character.moves[fighter.melee.action].active
        _place_attack(fighter.melee, fighter, character)


@inlined
def _age_projectiles(fight: Record) -> None:
    kept = 0
    for index in range(fight.projectile_count):
        projectile = fight.projectiles[index]
        projectile.age += 1
        if projectile.age <= fight.characters[projectile.owner].moves[projectile.action].active:
            projectile.box.left += projectile.speed_x
            projectile.box.right += projectile.speed_x
            projectile.box.top += projectile.speed_y
            projectile.box.bottom += projectile.speed_y
            if kept != index:
                fight.projectiles[kept] = projectile
            kept += 1
    fight.projectile_count = kept


@inlined
def age_attacks(fight: Record) -> None:
    if fight.projectile_count:
        _age_projectiles(fight)
    _age_melee(fight.fighters[P1], fight.characters[P1])
    _age_melee(fight.fighters[P2], fight.characters[P2])
