"""The protobuf messages. Their field names and numbers are those of pyftg 2.3, by Team FightingICE."""

from enum import IntEnum
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory


class Role(IntEnum):
    """The byte with which a client opens a connection."""

    PLAYER = 1
    RUN_GAMES = 2
    SOUND_GENERATOR = 3
    SPECTATOR = 4
    CLOSE = 5


class Stage(IntEnum):
    INITIALIZE = 1
    PROCESSING = 3
    ROUND_END = 4
    GAME_END = 5


SUCCESS, FAILED = 0, 1

# Fields are numbered from 1 in this order. They are int32 unless a type follows the colon; * repeats.
# On the wire an enum is an int32, and a nested message is its bytes.
FIELDS = {
    "HitArea": "left right top bottom",
    "Attack": """
        setting_hit_area:HitArea setting_speed_x setting_speed_y current_hit_area:HitArea current_frame
        player_number:bool speed_x speed_y start_up active hit_damage guard_damage start_add_energy hit_add_energy
        guard_add_energy give_energy impact_x impact_y give_guard_recov attack_type down_prop:bool is_projectile:bool
        is_live:bool empty_flag:bool identifier:string""",
    "Fighter": """
        player_number:bool hp energy x y left right top bottom speed_x speed_y state action front:bool control:bool
        attack_data:Attack remaining_frame hit_confirm:bool graphic_size_x graphic_size_y graphic_adjust_x hit_count
        last_hit_frame *projectile_attack:Attack""",
    "Frame": """
        *character_data:Fighter current_frame_number current_round *projectile_data:Attack empty_flag:bool
        *front:bool""",
    "Game": "*max_hps *max_energies *character_names:string *ai_names:string",
    "RoundResult": "current_round *remaining_hps elapsed_frame",
    "PlayerState": """
        state_flag is_control:bool frame_data:bytes non_delay_frame_data:bytes screen_data:bytes audio_data:bytes
        game_data:Game round_result:RoundResult""",
    "Keys": "A:bool B:bool C:bool UP:bool RIGHT:bool DOWN:bool LEFT:bool",
    "Greeting": "player_number:bool player_name:string is_blind:bool",
    "RunRequest": "character_1:string character_2:string player_1:string player_2:string game_number",
    "RunResponse": "status_code response_message:string",
}


def _message_classes() -> dict[str, Any]:
    """Built here, because generated code would tie sparlab to a version of protobuf."""
    kinds = descriptor_pb2.FieldDescriptorProto
    scalars = {"": kinds.TYPE_INT32, "bool": kinds.TYPE_BOOL, "string": kinds.TYPE_STRING, "bytes": kinds.TYPE_BYTES}
    file = descriptor_pb2.FileDescriptorProto(name="pyftg.proto", syntax="proto3")
    for name, fields in FIELDS.items():
        message = file.message_type.add(name=name)
        for number, field in enumerate(fields.split(), 1):
            field_name, _, kind = field.removeprefix("*").partition(":")
            message.field.add(
                name=field_name,
                number=number,
                label=kinds.LABEL_REPEATED if field.startswith("*") else kinds.LABEL_OPTIONAL,
                type=scalars.get(kind, kinds.TYPE_MESSAGE),
                type_name=None if kind in scalars else f".{kind}",
            )
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())


_CLASSES = _message_classes()
Frame, PlayerState, Keys, Greeting, RunRequest, RunResponse = (
    _CLASSES[name] for name in ("Frame", "PlayerState", "Keys", "Greeting", "RunRequest", "RunResponse")
)
