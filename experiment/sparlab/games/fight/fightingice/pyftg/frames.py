"""A fight, as pyftg's frame data."""

from typing import Any

from sparlab.gamekit.records import Record
from sparlab.games.fight import P1, P2, Character, Round
from sparlab.games.fight.engine.state import ATTACK
from sparlab.games.fight.fightingice.pyftg.messages import Frame

PROJECTILE_SLOTS = 3
NO_ATTACK = {"empty_flag": True}
EMPTY_FRAME: bytes = Frame(
    current_frame_number=-1, current_round=-1, empty_flag=True, front=[False, False]
).SerializeToString()

# pyftg's name -> ours.
MOVE_FIELDS = {
    "setting_speed_x": "projectile_speed_forward",
    "setting_speed_y": "projectile_speed_down",
    "start_up": "startup",
    "active": "active",
    "hit_damage": "hit_damage",
    "guard_damage": "guard_damage",
    "start_add_energy": "start_energy",
    "hit_add_energy": "hit_energy",
    "guard_add_energy": "guard_energy",
    "give_energy": "defender_energy",
    "impact_x": "impact_away",
    "impact_y": "impact_down",
    "give_guard_recov": "guard_stun",
    "attack_type": "attack_type",
    "down_prop": "knocks_down",
}
FIGHTER_FIELDS = {
    **{name: name for name in ("hp", "energy", "speed_x", "speed_y", "state", "action", "control")},
    "front": "faces_right",
    "remaining_frame": "timer",
    "hit_confirm": "confirmed",
    "hit_count": "combo",
    "last_hit_frame": "last_contact_frame",
}

Fields = dict[str, Any]


def frame_data(live: Round, round_number: int) -> bytes:
    """The state after the last frame played."""
    characters, frame, fight = (live.setup.p1, live.setup.p2), live.frames_played - 1, live.fight
    in_flight = map(_fields, fight["projectiles"][: fight["projectile_count"]])
    projectiles = [_attack(one, characters[one["owner"]], frame, is_projectile=True) for one in in_flight]
    fighters = [_fighter(_fields(fight["fighters"][side]), side, characters[side], frame) for side in (P1, P2)]
    for fighter in fighters:
        own = [one for one in projectiles if one["player_number"] == fighter["player_number"]]
        fighter["projectile_attack"] = [*own, *[NO_ATTACK] * PROJECTILE_SLOTS][:PROJECTILE_SLOTS]
    message = Frame(
        character_data=fighters,
        current_frame_number=frame,
        current_round=round_number,
        projectile_data=projectiles,
        front=[one["front"] for one in fighters],
    )
    return bytes(message.SerializeToString())


def _fields(record: Record) -> Fields:
    """As Python's own numbers. A record within it becomes a tuple."""
    return dict(zip(record.dtype.names, record.item(), strict=True))


def _area(box: tuple[int, ...], x: int = 0, y: int = 0) -> Fields:
    left, right, top, bottom = box
    return {"left": x + left, "right": x + right, "top": y + top, "bottom": y + bottom}


def _fighter(fighter: Fields, side: int, character: Character, frame: int) -> Fields:
    body = _area(fighter["body"], fighter["x"], fighter["y"])
    melee = dict(zip(ATTACK.names or (), fighter["melee"], strict=True))
    # FightingICE's own logs leave out the phantom attacks of harmless actions.
    is_attacking = fighter["has_melee"] and character.numbers["moves"]["attack_type"][melee["action"]]
    return {
        **{theirs: fighter[ours] for theirs, ours in FIGHTER_FIELDS.items()},
        **body,
        "player_number": side == P1,
        "x": int((body["left"] + body["right"]) / 2),
        "y": int((body["top"] + body["bottom"]) / 2),
        "attack_data": _attack(melee, character, frame, is_projectile=False) if is_attacking else NO_ATTACK,
        "graphic_size_x": int(character.numbers["width"]),
        "graphic_size_y": character.sprite_height,
        "graphic_adjust_x": int(character.numbers["pivot"]),
    }


def _attack(attack: Fields, character: Character, frame: int, *, is_projectile: bool) -> Fields:
    move = _fields(character.numbers["moves"][attack["action"]])
    return {
        **{theirs: move[ours] for theirs, ours in MOVE_FIELDS.items()},
        "setting_hit_area": _area(move["attack"]),
        "current_hit_area": _area(attack["box"]),
        "current_frame": attack["age"],
        "player_number": attack["owner"] == P1,
        "speed_x": attack["speed_x"],
        "speed_y": attack["speed_y"],
        "is_projectile": is_projectile,
        "is_live": True,
        "identifier": f"P{attack['owner'] + 1}-{frame - attack['age']}",
    }
