"""From keys and gamepads to the key mask of each frame."""

import pygame
import pytest
from devices import Gamepad, key, open_window, tap
from hypothesis import given
from hypothesis import strategies as st
from studies import edited

from sparlab.desktop.inputs import Inputs, Signal
from sparlab.errors import InputError
from sparlab.games.fight import Key
from sparlab.protocol.controls import Controls
from sparlab.protocol.loading import bundled_protocol_text, parse_protocol


def masks(window, *frames):
    """For each frame, the events that come before it."""
    taken = []
    for events in frames:
        for event in events:
            pygame.event.post(event)
        window.presses()
        taken.append(window.inputs.take())
    return taken


def test_a_tap_within_a_frame_counts_once_and_a_held_key_stays(window):
    assert masks(window, [key("LEFT"), *tap("X")], [], []) == [Key.LEFT | Key.B, Key.LEFT, Key.LEFT]


def test_a_gap_within_a_frame_counts_too(window):
    assert masks(window, [key("Z")], [key("Z", pygame.KEYUP), key("Z")], [], []) == [Key.A, 0, Key.A, Key.A]


def test_presses_during_a_stall_are_not_played_out_afterwards(window):
    assert masks(window, tap("Z") * 20, [], [], [], []) == [Key.A, 0, 0, 0, 0]


@given(st.lists(st.integers(0, 3), min_size=1, max_size=40))
def test_no_press_is_lost_at_any_speed_that_a_finger_reaches(gaps):
    """Between a press and its release pass `gap` frames, and until the next press enough to make two frames."""
    inputs, taken = Inputs(Controls(allow_gamepad=False)), [0]
    for gap in gaps:
        for event, frames in zip(tap("Z"), (gap, max(0, 2 - gap)), strict=True):
            inputs.notice(event)
            taken += [inputs.take() for _ in range(frames)]
    taken += [inputs.take() for _ in range(4)]
    assert "".join(map(str, taken)).count("01") == len(gaps)
    assert taken[-1] == 0


def test_bindings_go_by_place_and_replace_the_default(headless):
    with open_window(keyboard={"up": "w", "light": ["J", "keypad1"]}) as window:
        french_w = key("W", letter=pygame.K_z)
        assert masks(window, [key("UP"), key("Z")], [french_w], [key("KP_1")]) == [0, Key.UP, Key.UP | Key.A]
        assert masks(window, [key("J"), key("KP_1", pygame.KEYUP)]) == [Key.UP | Key.A]


@pytest.mark.parametrize(
    ("controls", "message"),
    [
        ({"keyboard": {"light": "Spase"}}, r"line \d+ \(controls.keyboard.light\).*Did you mean 'Space'"),
        ({"keyboard": {"light": "Escape"}}, "no key named 'Escape'"),
        ({"keyboard": {"light": "X"}}, r"X is bound to both 'light' and 'heavy' \(by default\)"),
        ({"keyboard": {"light": []}}, "Name at least one key"),
        ({"keyboard": {"ligth": "Q"}}, "Did you mean 'light'"),
        ({"gamepad": {"heavy": "Triangle"}}, "no button named 'Triangle'. Use one of: A, B, X, Y"),
    ],
)
def test_a_wrong_binding_is_refused(controls, message):
    with pytest.raises(InputError, match=message):
        parse_protocol(edited(bundled_protocol_text("ishihara2018"), lambda one: one.update(controls=controls)))


def test_a_gamepad_works_whenever_it_is_plugged_in_and_lets_go_when_it_is_lost(window):
    for _ in range(2):
        gamepad = Gamepad()
        assert masks(window, []) == [0]
        gamepad.set("DPAD_DOWN", 1)
        gamepad.move("LEFTX", 0.9)
        gamepad.tap("B")
        assert masks(window, [], []) == [Key.DOWN | Key.RIGHT | Key.B, Key.DOWN | Key.RIGHT]
        assert window.inputs.on_gamepad
        gamepad.unplug()
        assert Signal.GAMEPAD_LOST in [press.signal for press in window.presses()]
        assert masks(window, [], [key("Z")], [key("Z", pygame.KEYUP)]) == [0, Key.A, 0]


def test_a_trembling_stick_is_one_press(window):
    gamepad, taken = Gamepad(), masks(window, [])
    for travel in (0.2, 0.44, 0.46, 0.43, 0.47, 0.4, 0.1, -1):
        gamepad.move("LEFTX", travel)
        taken += masks(window, [])
    assert taken == [0, 0, 0, *[Key.RIGHT] * 4, 0, Key.LEFT]


def test_gamepad_buttons_and_triggers_can_be_bound_or_the_gamepad_shut_out(headless):
    with open_window(gamepad={"light": "y", "ultimate": "RT"}) as window:
        gamepad = Gamepad()
        masks(window, [])
        gamepad.move("TRIGGERRIGHT", -1)
        gamepad.tap("A")
        assert masks(window, []) == [0]
        gamepad.tap("Y")
        gamepad.move("TRIGGERRIGHT", 1)
        assert masks(window, []) == [Key.A | Key.C]
    with open_window(allow_gamepad=False) as window:
        pygame.event.post(pygame.Event(pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_A))
        assert masks(window, []) == [0]
