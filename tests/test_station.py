"""`check --station`, without a display."""

import time

import pygame
from devices import key, tap
from studies import contents, edit_study

from sparlab.desktop.window import Window


def test_the_station_check_tries_the_keys_typing_sound_frames_and_disk(
    headless, sparlab, folder, monkeypatch, pages_settle_at_once
):
    def hands(window):
        script = scripts.get(window.screen_name)
        for event in script.pop(0) if script else ():
            pygame.event.post(event)
        if window.screen_name.endswith("Fight!") and not stalls:
            stalls.append(time.sleep(0.1))

    keys = [tap(name) for name in ("UP", "DOWN", "LEFT", "RIGHT", "Z", "X")]
    chord = [key(name, kind) for kind in (pygame.KEYDOWN, pygame.KEYUP) for name in ("DOWN", "RIGHT", "Z")]
    scripts, stalls = (
        {
            "Keyboard check": [*keys, chord, [], tap("RETURN")],
            "Typing check": [[], tap("TAB"), tap("TAB"), tap("2"), tap("RETURN")],
            "Sound check": [tap("RIGHT"), tap("RETURN")],
        },
        [],
    )
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setenv("COLUMNS", "300")
    monkeypatch.setattr("sparlab.desktop.inputs.QUIET_SECONDS", 0)
    monkeypatch.setattr(Window, "show", hands)
    monkeypatch.setattr("sparlab.desktop.station.TIMED_SECONDS", 1)
    monkeypatch.setattr("sparlab.desktop.playing.RESULT_FRAMES", 1)
    edit_study(folder, lambda protocol: protocol["opponents"]["TPOSAS"].update(playouts=4000))
    edit_study(
        folder, lambda p: p["questionnaires"]["about_you"]["items"].append({"id": "a", "type": "text", "text": "?"})
    )
    before = contents(folder)
    rows = {
        line.split()[0]: line for line in sparlab("check", folder, "--station", code=1).out.splitlines() if line.strip()
    }
    assert "nothing came from ultimate, down + left + heavy, up + right + heavy." in rows["Keyboard"]
    assert "PROBLEM" in rows["Typing"]
    assert "ok" in rows["Sound"].split()
    assert "PROBLEM" in rows["Frame"]
    assert "against TPOSAS" in rows["Frame"]
    assert "GB free" in rows["Disk"]
    assert contents(folder) == before


def test_a_station_has_not_passed_if_nobody_tried_it(headless, sparlab, folder, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr("sparlab.desktop.station.PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr("sparlab.desktop.station.TIMED_SECONDS", 1)
    monkeypatch.setattr("sparlab.desktop.station.MAX_LATE_SHARE", 1)
    monkeypatch.setattr("sparlab.desktop.station.SAVE_EVERY_SECONDS", 60)
    monkeypatch.setattr("sparlab.desktop.station.EXPECTED_BYTES", 0)
    told = sparlab("check", folder, "--station", code=1).out
    assert ("PROBLEM" in told, "something was not tried" in told) == (False, True)
