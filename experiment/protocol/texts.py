"""The words that sparlab itself shows to participants. A protocol's `texts` section replaces any of them."""

import math
import re

from experiment.fight import FRAMES_PER_SECOND
from experiment.protocol.parts import Label, Section

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(text: str, **values: object) -> str:
    """Put values in for placeholders such as {number}. Any other braces stay as they are."""
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)


def minutes_and_seconds(frames: int) -> str:
    minutes, seconds = divmod(math.ceil(frames / FRAMES_PER_SECOND), 60)
    return f"{minutes}:{seconds:02}"


class Texts(Section):
    continue_hint: Label = "Press Enter to continue"
    continue_button: Label = "Continue"
    scroll_hint: Label = "There is more below: press ↓ or scroll"
    agree: Label = "I agree to take part"
    decline: Label = "I do not agree"
    consent_hint: Label = "Click a button, or choose with ← → and press Enter"
    declined_title: Label = "Thank you"
    declined: Label = "You will not take part, and nothing about you has been kept. Please tell the researcher."
    questionnaire_hint: Label = "Click, or answer with the number keys. ↑ ↓ move between questions."
    confirm_button: Label = "Confirm (Enter)"
    unanswered: Label = "Please answer the marked question."
    number_range: Label = "Type a whole number from {min} to {max}."
    practice: Label = "Practice"
    practice_ready: Label = "Try out the controls until the clock runs down from {duration}. Practice does not count."
    game: Label = "Game {number} of {total}"
    game_ready: Label = "Put your hands on the keys. You start on the left, in blue."
    round: Label = "Round {number}"
    fight: Label = "Fight!"
    you: Label = "You"
    opponent: Label = "Opponent"
    energy: Label = "Energy"
    won: Label = "You win the round"
    lost: Label = "You lose the round"
    drawn: Label = "Draw"
    paused: Label = "Paused"
    paused_hint: Label = "Press Enter to go on, or Ctrl+Q to leave."
    saving_title: Label = "Waiting to save"
    saving: Label = "Please call the researcher. The session goes on as soon as saving works again."
    controls_walk: Label = "Walk toward the opponent (twice: dash)"
    controls_guard: Label = "Hold away to guard (twice: step back)"
    controls_jump: Label = "Jump"
    controls_crouch: Label = "Crouch"
    controls_light: Label = "Light attack"
    controls_heavy: Label = "Heavy attack"
    controls_facing: Label = "While facing right. Special moves may use energy."
    controls_throw: Label = "Throw"
    controls_projectile: Label = "Projectile"
    controls_uppercut: Label = "Uppercut"
    controls_rush: Label = "Leap or slide"
    controls_ultimate: Label = "Ultimate ({energy} energy)"
