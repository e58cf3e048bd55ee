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
    enter_key: Label = "Enter"
    start_button: Label = "Start"
    continue_hint: Label = "Press {enter} to continue"
    continue_button: Label = "Continue"
    scroll_hint: Label = "There is more below: press ↓ or scroll"
    agree: Label = "I agree to take part"
    decline: Label = "I do not agree"
    consent_hint: Label = "Click a button, or choose with ← → and press {enter}"
    declined_title: Label = "Thank you"
    declined: Label = "You will not take part, and nothing about you has been kept. Please tell the researcher."
    questionnaire_hint: Label = "Click, or answer with the number keys. ↑ ↓ move between questions."
    gamepad_questionnaire_hint: Label = "Answer with ← →. ↑ ↓ move between questions."
    confirm_button: Label = "Confirm ({enter})"
    unanswered: Label = "Please answer the marked question."
    number_range: Label = "Type a whole number from {min} to {max}."
    practice: Label = "Practice"
    practice_ready: Label = "Practice does not count. Try every move before the clock runs down from {duration}."
    game: Label = "Game {number} of {total}"
    game_ready: Label = "Get ready. You start on the left, in blue, with a white headband."
    round: Label = "Round {number}"
    fight: Label = "Fight!"
    you: Label = "You"
    opponent: Label = "Opponent"
    energy: Label = "Energy"
    guard: Label = "Guard"
    throw: Label = "Throw"
    knock_down: Label = "Knock-down"
    ultimate: Label = "Ultimate"
    combo: Label = "{number} hits"
    knock_out: Label = "K.O."
    time_up: Label = "Time"
    won: Label = "You win the round"
    lost: Label = "You lose the round"
    drawn: Label = "Draw"
    paused: Label = "Paused"
    paused_hint: Label = "Press {enter} to go on, or Ctrl+Q to leave."
    gamepad_lost: Label = "The gamepad has been disconnected. Connect it again, or use the keyboard."
    saving_title: Label = "Waiting to save"
    saving: Label = "Please call the researcher. The session goes on as soon as saving works again."
    controls_directions: Label = "Move"
    controls_pause: Label = "Pause"
    moves_facing: Label = "Arrows are directions, for a fighter who faces right."
    moves_cost: Label = "Energy needed. Hits fill the energy bar."
    move_walk: Label = "Walk"
    move_dash: Label = "Dash"
    move_back_step: Label = "Step back"
    move_jump: Label = "Jump"
    move_crouch: Label = "Crouch"
    move_guard: Label = "Guard (hold)"
    move_low_guard: Label = "Low guard (hold)"
    move_light: Label = "Light attack"
    move_heavy: Label = "Heavy attack"
    move_low: Label = "Low attack"
    move_forward: Label = "Forward attack"
    move_low_forward: Label = "Rising hit / sweep"
    move_air: Label = "Attack in the air"
    move_projectile: Label = "Projectile"
    move_uppercut: Label = "Uppercut"
    move_leap: Label = "Leap"
    move_rush: Label = "Rush"
    move_special: Label = "Special attack"
