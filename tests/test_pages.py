"""Pages and questionnaires, without a display."""

import pygame
import pytest
from devices import Gamepad, StillWaiting, click, feed, key, open_window
from hypothesis import example, given
from hypothesis import strategies as st

from sparlab.desktop.forms import form
from sparlab.desktop.lettering import Lettering
from sparlab.desktop.pages import ask_consent, show_page
from sparlab.desktop.window import Window
from sparlab.gamekit.texts import Texts
from sparlab.protocol.controls import Controls
from sparlab.protocol.loading import bundled_protocol_text, parse_protocol
from sparlab.protocol.model import Display
from sparlab.session.participant import Left

PROTOCOL = parse_protocol(bundled_protocol_text("ishihara2018"))
EXPERIENCE = PROTOCOL.questionnaires["game_experience"]


pytestmark = pytest.mark.usefixtures("pages_settle_at_once")


def ask_questionnaire(window, questionnaire):
    answers = form.ask_questionnaire(window, questionnaire)
    return {item.id: int(answer.value) for item, answer in zip(questionnaire.items, answers, strict=True)}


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
    monkeypatch.setattr("sparlab.desktop.inputs.perf_counter", lambda: 0)
    window.inputs.take()  # the last frame of a fight
    with pytest.raises(StillWaiting):
        ask_questionnaire(feed(window, *arrows, "RETURN"), EXPERIENCE)
    monkeypatch.setattr("sparlab.desktop.inputs.perf_counter", lambda: 1)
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
    monkeypatch.setattr("sparlab.desktop.sheet.perf_counter", lambda: 0)
    with pytest.raises(StillWaiting):
        ask_consent(feed(window, agree), "Consent", "Text")
    with pytest.raises(StillWaiting):
        show_page(feed(window, "RETURN"), "Debriefing", "Text")


def test_a_double_press_on_resuming_does_not_turn_the_page(window, monkeypatch):
    clock = {"now": 0}
    monkeypatch.setattr("sparlab.desktop.sheet.perf_counter", lambda: clock["now"])
    with pytest.raises(StillWaiting):
        show_page(feed(window, lambda: clock.update(now=9), "ESCAPE", "RETURN", "RETURN"), "Debriefing", "Text")


@pytest.mark.parametrize("cause", [key("ESCAPE"), pygame.Event(pygame.WINDOWFOCUSLOST), pygame.Event(pygame.QUIT)])
def test_a_pause_keeps_the_answers_and_takes_none(window, cause):
    answers = ask_questionnaire(feed(window, *"123", cause, "5", "RETURN", *"444", "RETURN"), EXPERIENCE)
    assert list(answers.values()) == [1, 2, 3, 4, 4, 4]


def test_leaving_needs_a_deliberate_choice(window):
    close = pygame.Event(pygame.QUIT)
    show_page(feed(window, close, close, close, "RETURN", "RIGHT", "RETURN", "RETURN", "RETURN"), "Page", "Text")
    with pytest.raises(Left):
        show_page(feed(window, close, close, "LEFT", "RETURN"), "Page", "Text")
    gamepad = Gamepad()
    taps = [lambda button=button: gamepad.tap(button) for button in ("DPAD_LEFT", "A", "A", "DPAD_LEFT", "A")]
    with pytest.raises(Left):
        show_page(feed(window, "ESCAPE", *taps), "Page", "Text")


def test_a_gamepad_alone_gives_consent_a_number_and_ratings(window):
    gamepad = Gamepad()

    def taps(*buttons):
        return [lambda button=button: gamepad.tap(button) for button in buttons]

    assert ask_consent(feed(window, *taps("A", "DPAD_RIGHT", "A")), "Consent", "Text")
    about_you = PROTOCOL.questionnaires["about_you"]
    answers = ask_questionnaire(feed(window, *taps(*["DPAD_RIGHT"] * 4, "DPAD_LEFT", "START")), about_you)
    assert answers == {"age": about_you.items[0].min + 2}
    answers = ask_questionnaire(feed(window, *taps(*["DPAD_LEFT", "DPAD_LEFT", "DPAD_DOWN"] * 6, "A")), EXPERIENCE)
    assert set(answers.values()) == {4}
    assert window.hint(window.texts.continue_hint) == "Press Start to continue"


@pytest.mark.parametrize(("size", "agree"), [((2560, 1440), (2200, 1356)), ((1280, 1024), (1100, 830))])
def test_a_click_finds_its_button_in_a_window_of_any_shape(headless, size, agree):
    with open_window(size=size) as window:
        assert ask_consent(feed(window, click(1100, 678), click(*agree)), "Consent", "Text")


def test_text_is_drawn_anew_for_a_larger_screen_and_not_stretched(headless):
    def ink_and_blur(size):
        with open_window(size=size) as window:
            window.canvas.clear((0, 0, 0))
            window.canvas.write("How was the game?", 22, (255, 255, 255), center=(640, 360))
            red = pygame.surfarray.array_red(window.canvas.surface)
        return red.sum() / 255, ((red > 40) & (red < 215)).sum() / (red > 40).sum()

    (ink, blur), (ink_at_4k, blur_at_4k) = ink_and_blur((1280, 720)), ink_and_blur((3840, 2160))
    assert ink_at_4k == pytest.approx(9 * ink, rel=0.1)
    assert blur_at_4k < blur / 2


@given(st.text(st.characters(categories=["Cc", "Cf", "Mn", "Zs", "Lo", "So"]), max_size=4))
@example("漢\u200b葛\U000e0100\x00")
def test_whatever_is_typed_can_be_drawn(text):
    assert Lettering().render(f"{text}x", 20, (0, 0, 0), False).width > 0


@pytest.mark.parametrize("text", ["Some words to wrap. " * 20, "これは、「ちょっと」長い文章です。" * 20, "x" * 300])
def test_wrapping_keeps_every_character_within_the_width(text):
    lettering = Lettering()
    lines = lettering.paragraph(text, 20, 300).lines
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(lettering.render(line, 200, (0, 0, 0), False).width for line in lines) <= 3000
    assert not any(line[0] in "、。」ょっ" or line[-1] == "「" for line in lines)


def test_declining_is_asked_again(window):
    decline = ["LEFT", "RETURN"]
    with pytest.raises(StillWaiting):
        ask_consent(feed(window, *decline, "RETURN", "RETURN"), "Consent", "Text")
    assert ask_consent(feed(window, *decline, "RIGHT", "RETURN", "RETURN", "RIGHT", "RETURN"), "Consent", "Text")
    assert not ask_consent(feed(window, *decline, *decline), "Consent", "Text")


@pytest.mark.parametrize(
    ("desktop", "scaling"), [((1280, 720), 1.5), ((1366, 768), 1.25), ((1920, 1080), 1.75), ((3840, 2160), 3)]
)
def test_the_window_starts_large_and_clear_of_the_task_bar(headless, monkeypatch, desktop, scaling):
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [desktop])
    with Window(Lettering(), Texts(), Display(sound=False), Controls()) as window:
        height = window.canvas.surface.height
    task_bar = 48 * scaling
    assert 0.6 * desktop[1] < height <= desktop[1] - 2 * task_bar
