"""How each round was played, from the window to the export and the report."""

import time
from datetime import UTC, datetime, timedelta

import pygame
import pytest
from devices import Gamepad, key, tap
from studies import Scripted, attend, brief, change, edit_study, exported, query, section

from sparlab.desktop.window import Window


@pytest.fixture
def run_with(sparlab, folder, headless, monkeypatch, pages_settle_at_once):
    """A session of two rounds, in a window. `hands` is called with the screen's name each time that it is shown."""

    def two_rounds(protocol):
        protocol["game"].update(rounds=2, round_seconds=1)
        protocol["sessions"][0]["steps"][1:] = [{"step": "games", "against": "idle"}]
        protocol["allocation"]["check"] = []

    def run(hands):
        def show(window):
            hands(window.screen_name)
            if not window.screen_name.startswith("Round"):
                for event in tap("RETURN"):
                    pygame.event.post(event)

        monkeypatch.setattr(Window, "show", show)
        return sparlab("run", folder, "A", "--new", "--paper-consent")

    edit_study(folder, two_rounds)
    for name in ("ROUND_CALL", "STARTING_CALL", "ENDING", "RESULT", "RESUMING"):
        monkeypatch.setattr(f"sparlab.desktop.playing.{name}_FRAMES", 2)
    return run


def quality_of(sparlab, folder):
    sparlab("report", folder)
    return section((folder / "report" / "index.html").read_text(encoding="utf-8"), "quality")


@pytest.mark.parametrize("audio", ["dummy", "no such driver"])
def test_pauses_devices_sound_and_the_first_frame_are_recorded(sparlab, folder, run_with, monkeypatch, audio):
    def hands(screen):
        seen.append(screen)
        if screen == "Round 1, Fight!" and seen.count(screen) == 5:
            pygame.event.post(key("Z"))
            pygame.event.post(key("Z", pygame.KEYUP))
            pygame.event.post(key("ESCAPE"))
        if screen == "Paused":
            clock["now"] += 19 * (seen.count(screen) == 1)
        if screen == "Round 1, Fight!" and seen.count(screen) == 20:
            pygame.event.post(key("X"))
            pygame.event.post(key("X", pygame.KEYUP))
            gamepads.append(Gamepad())
        if screen == "Round 2, Fight!" and seen.count(screen) == 5:
            gamepads[0].tap("A")

    seen, gamepads, clock = [], [], {"now": 0}
    monkeypatch.setenv("SDL_AUDIODRIVER", audio)
    monkeypatch.setattr("sparlab.desktop.playing.perf_counter", lambda: clock["now"])
    run_with(hands)
    sparlab("export", folder, "--out", folder / "tables", "--clock-times")
    rounds, has_sound = exported(folder / "tables", "rounds"), audio == "dummy"
    assert rounds[["pauses", "paused_ms", "input_device", "sound"]].to_numpy().tolist() == [
        [1, 19_000, "keyboard", has_sound],
        [0, 0, "gamepad", has_sound],
    ]
    assert rounds.started_at[0] < rounds.first_frame_at[0] < rounds.started_at[1] < rounds.first_frame_at[1]
    quality = quality_of(sparlab, folder)
    assert "1 of 2 counted rounds were paused, for up to 19 s. Those listed paused one for over 10 s. A " in quality
    assert "Both: 1. A " in quality
    assert f"{0 if has_sound else 2} of 2 counted rounds that should have had sound were silent" in quality


def test_a_slow_station_tells_the_participant_and_the_assistant(sparlab, folder, run_with):
    def hands(screen):
        seen.append(screen)
        time.sleep(0.03 * screen.endswith("Fight!"))

    seen = []
    told = run_with(hands)
    assert seen.index("This PC is too slow") < seen.index("Round 2")
    assert all("THIS PC IS TOO SLOW" in text for text in (told.err, told.out, sparlab("status", folder).out))
    assert query(folder, "SELECT late_frames FROM rounds").late_frames.min() > 30


def test_a_questionnaire_that_was_answered_a_week_later_is_noticed(sparlab, folder):
    edit_study(folder, brief)
    for name in ("Prompt", "Tardy"):
        attend(folder, name, Scripted())
    later = (datetime.now(UTC) + timedelta(days=7)).isoformat(timespec="milliseconds")
    change(folder, f"UPDATE steps SET finished_at = '{later}' WHERE participant = 'Tardy' AND step >= 8")
    quality = quality_of(sparlab, folder)
    whose = "The longest: 7 days. Tardy "
    assert f"1 of 6 questionnaires about a game were finished over 10 minutes after it. {whose}" in quality
    assert f"In 1 of 2 sessions, over 60 minutes passed between the ends of two steps. {whose}" in quality
