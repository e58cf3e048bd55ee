"""The field's own words for participants. texts.toml has their translations."""

from sparlab.gamekit.sections import Label
from sparlab.gamekit.texts import Texts


class FieldTexts(Texts):
    crossing: Label = "Crossing {number} of {total}"
    go: Label = "Go!"
    level: Label = "Lv {number}"
    monsters: Label = "Monsters"
    arrived: Label = "Safely across"
    move_strike: Label = "Strike"
    field_goal: Label = "Reach the lanterns on the right."
    monster_loiters: Label = "Has not seen you"
    monster_stares: Label = "Watches you"
    monster_attacks: Label = "Attacks"
    monster_waits: Label = "Has lost you"
    monster_returns: Label = "Goes home"
