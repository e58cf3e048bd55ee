"""The sounds, and what reaches the audio device."""

import time

import numpy as np
import pytest
from devices import open_window

from sparlab.gamekit.sounds import RATE, Sound, synthesise


def test_every_sound_is_audible_unlike_the_others_and_free_of_clicks():
    waves = synthesise()
    assert set(waves) == set(Sound)
    assert len({wave.tobytes() for wave in waves.values()}) == len(Sound)
    for sound, wave in waves.items():
        assert 0.05 < np.abs(wave).max() < 0.7, sound
        assert np.abs(wave[[0, -1]]).max() < 0.001, sound


@pytest.mark.parametrize("sound_is_on", [True, False])
def test_the_device_gets_the_sound_unless_it_is_muted(headless, monkeypatch, tmp_path, sound_is_on):
    recording = tmp_path / "device.raw"
    recording.touch()
    monkeypatch.setenv("SDL_AUDIODRIVER", "disk")
    monkeypatch.setenv("SDL_DISKAUDIOFILE", str(recording))
    with open_window(sound=sound_is_on) as window:
        window.speaker.play(Sound.HIT)
        enough = recording.stat().st_size + RATE
        while sound_is_on and recording.stat().st_size < enough:
            time.sleep(0.02)
    hit = (synthesise()[Sound.HIT] * 32767).astype(np.int16)
    assert (hit.tobytes() in recording.read_bytes()) == sound_is_on


def test_no_audio_device_is_no_error(headless, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "none")
    with open_window(sound=True) as window:
        window.speaker.play(Sound.HIT)
        assert window.speaker.problem
