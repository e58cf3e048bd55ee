"""Parts of the screen, without a display."""

from itertools import count

import numpy as np
import pygame
import pytest

from experiment.fight import P2, Action, Key, Setup, builtin_character, load_character
from experiment.opponents import BUILT_IN, new_player
from experiment.protocol import bundled_protocol_text, parse_protocol
from experiment.screen.form import ask_questionnaire
from experiment.screen.keyboard import Keyboard
from experiment.screen.lettering import Lettering
from experiment.screen.pacing import Pacer
from experiment.screen.pages import ask_consent, show_page
from experiment.screen.scene import Scene
from experiment.screen.stage import paint_stage
from experiment.screen.window import Window
from experiment.session.bout import Billing, Bout

pytestmark = pytest.mark.filterwarnings("ignore:no fast renderer")

PROTOCOL = parse_protocol(bundled_protocol_text("ishihara2018"))
EXPERIENCE = PROTOCOL.questionnaires["game_experience"]


class StillWaiting(Exception):
    pass


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    seconds = count()
    monkeypatch.setattr("experiment.screen.sheet.monotonic", lambda: next(seconds))
    with Window(Lettering(), PROTOCOL.texts) as opened:
        yield opened


def key(name, kind=pygame.KEYDOWN, letter=0):
    return pygame.Event(kind, scancode=getattr(pygame, f"KSCAN_{name}"), key=letter, mod=0)


def click(x, y):
    return pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=pygame.BUTTON_LEFT)


def feed(window, *inputs):
    waiting = [key(one) if isinstance(one, str) else one for one in inputs]

    def page_events():
        if not waiting:
            raise StillWaiting
        return [waiting.pop(0)]

    window.page_events = page_events
    return window


def test_answers_can_be_changed_until_confirmed(window):
    feed(window, *"12", "9", "KP_3", *"4514", "TAB", click(1050, 140), "RETURN")
    assert list(ask_questionnaire(window, EXPERIENCE).values()) == [5, 2, 3, 4, 5, 1]


def test_an_unanswered_item_cannot_be_confirmed(window):
    with pytest.raises(StillWaiting):
        ask_questionnaire(feed(window, *"12345", "RETURN"), EXPERIENCE)
    answers = ask_questionnaire(feed(window, "TAB", *"22222", "RETURN", "5", "RETURN"), EXPERIENCE)
    assert list(answers.values()) == [5, 2, 2, 2, 2, 2]


def test_arrows_answer_only_once_the_mashing_has_stopped(window, monkeypatch):
    arrows = ["RIGHT", "RIGHT", "DOWN"] * 6
    monkeypatch.setattr("experiment.screen.form.monotonic", lambda: 0)
    with pytest.raises(StillWaiting):
        ask_questionnaire(feed(window, *arrows, "RETURN"), EXPERIENCE)
    seconds = count()
    monkeypatch.setattr("experiment.screen.form.monotonic", lambda: next(seconds))
    assert set(ask_questionnaire(feed(window, *arrows, "RETURN"), EXPERIENCE).values()) == {2}


def test_a_number_with_a_digit_too_many_is_not_cut_short(window):
    with pytest.raises(StillWaiting):
        ask_questionnaire(feed(window, *"234", "RETURN"), PROTOCOL.questionnaires["about_you"])


def test_long_consent_cannot_be_given_before_its_end_has_shown(window):
    text = "A paragraph.\n" * 60
    with pytest.raises(StillWaiting):
        ask_consent(feed(window, "RIGHT", "RETURN"), "Consent", text)
    assert ask_consent(feed(window, *["PAGEDOWN"] * 8, "RIGHT", "RETURN"), "Consent", text)


def test_a_double_press_neither_consents_nor_skips_a_page(window, monkeypatch):
    agree = click(1100, 678)
    assert ask_consent(feed(window, agree), "Consent", "Text")
    monkeypatch.setattr("experiment.screen.sheet.monotonic", lambda: 0)
    with pytest.raises(StillWaiting):
        ask_consent(feed(window, agree), "Consent", "Text")
    with pytest.raises(StillWaiting):
        show_page(feed(window, "RETURN"), "Debriefing", "Text")


def test_a_tap_within_a_frame_counts_once_and_a_held_key_stays():
    keyboard = Keyboard()
    for event in (key("LEFT"), key("X"), key("X", pygame.KEYUP)):
        keyboard.notice(event)
    assert [keyboard.take(), keyboard.take()] == [Key.LEFT | Key.B, Key.LEFT]


def test_the_key_marked_z_works_on_a_german_keyboard():
    keyboard = Keyboard()
    keyboard.notice(key("Y", letter=pygame.K_z))
    assert keyboard.take() == Key.A


def test_frames_keep_time_without_drift_and_never_race_after_a_stall():
    clock = {"now": 0.0}

    def oversleep(seconds):
        clock["now"] += seconds + 0.001

    pacer = Pacer(lambda: clock["now"], oversleep)
    assert not any(pacer.wait() for _ in range(3600))
    assert clock["now"] == pytest.approx(60, abs=0.002)
    clock["now"] += 2
    assert pacer.wait()
    resumed = clock["now"]
    assert not pacer.wait()
    assert clock["now"] - resumed >= 1 / 60


@pytest.mark.parametrize("text", ["Some words to wrap. " * 20, "これは、長い文章です。" * 20, "x" * 300])
def test_wrapping_keeps_every_character_within_the_width(text):
    lettering = Lettering()
    lines = lettering.wrap(text, 20, 300)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(lettering.render(line, 20, (0, 0, 0), False).width for line in lines) <= 300
    assert not any(line[0] in "、。" for line in lines)


def assert_every_action_is_drawn(window, character):
    bout = Bout(Setup(character, character), new_player(BUILT_IN["idle"], P2), 0, Billing(1, 3))
    stage = paint_stage()
    scene, fighter = Scene(window, bout, stage), bout.live.fight.fighters[P2]
    area = pygame.Rect(640, 200, 600, 480)
    empty = pygame.surfarray.array2d(stage.subsurface(area))
    for action in Action:
        move = character.numbers.moves[action]
        for frames_in in (0, move.startup, move.length - 1):
            fighter.action, fighter.timer = action, move.length - frames_in
            scene.draw()
        assert np.count_nonzero(pygame.surfarray.array2d(window.canvas.subsurface(area)) != empty) > 5000, action.name


def test_every_action_of_kai_is_drawn(window):
    assert_every_action_is_drawn(window, builtin_character())


@pytest.mark.parametrize("name", ["ZEN", "GARNET", "LUD"])
def test_every_action_of_other_characters_is_drawn(window, shared, name):
    assert_every_action_is_drawn(window, load_character(shared / "fightingice" / "characters" / name))
