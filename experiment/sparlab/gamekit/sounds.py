"""Every sound, made from tones and noise."""

from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

RATE = 44_100
Wave = NDArray[np.float64]


class Sound(Enum):
    SWING = auto()
    HEAVY_SWING = auto()
    HIT = auto()
    HEAVY_HIT = auto()
    GUARD = auto()
    THROW = auto()
    FALL = auto()
    JUMP = auto()
    LANDING = auto()
    PROJECTILE = auto()
    ULTIMATE = auto()
    ROUND = auto()
    FIGHT = auto()
    KNOCK_OUT = auto()
    TIME_UP = auto()
    WON = auto()
    LOST = auto()
    TICK = auto()
    NOTICE = auto()
    GROWL = auto()


def _envelope(samples: int, peak_at: float) -> Wave:
    """It rises until a share of its length, and dies away to exactly nothing, so that neither end clicks."""
    progress = np.linspace(0, 1, samples)
    shape: Wave = np.minimum(progress / peak_at, (1 - progress) / (1 - peak_at)) ** 2.5
    return shape


def _tone(seconds: float, start_hz: float, end_hz: float, peak_at: float = 0.02) -> Wave:
    pitch = np.geomspace(start_hz, end_hz, round(seconds * RATE))
    return np.asarray(np.sin(2 * np.pi * pitch.cumsum() / RATE) * _envelope(len(pitch), peak_at))


def _noise(seconds: float, low_hz: float, high_hz: float, peak_at: float = 0.02) -> Wave:
    samples = round(seconds * RATE)
    hz = np.fft.rfftfreq(samples, 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(samples).normal(size=samples)) * ((hz >= low_hz) & (hz <= high_hz))
    band = np.fft.irfft(spectrum, samples)
    return np.asarray(band / np.abs(band).max() * _envelope(samples, peak_at))


def _mix(*parts: Wave, stagger_seconds: float = 0) -> Wave:
    starts = [round(index * stagger_seconds * RATE) for index in range(len(parts))]
    mixed = np.zeros(max(start + len(part) for start, part in zip(starts, parts, strict=True)))
    for start, part in zip(starts, parts, strict=True):
        mixed[start : start + len(part)] += part
    return mixed


def _bell(seconds: float, hz: float, partials: tuple[float, ...] = (1, 2, 3)) -> Wave:
    return _mix(*(_tone(seconds / ratio**0.5, hz * ratio, hz * ratio, 0.008) / ratio for ratio in partials))


def _tune(*notes_hz: float) -> Wave:
    return _mix(*(_bell(0.5, hz) for hz in notes_hz), stagger_seconds=0.11)


def synthesise() -> dict[Sound, Wave]:
    """Samples from -1 to 1. The peaks leave room for several sounds at once."""
    metal = (1, 1.48, 2.32, 3.17)
    waves = {
        Sound.SWING: (0.13, _noise(0.13, 900, 4200, 0.4)),
        Sound.HEAVY_SWING: (0.2, _noise(0.22, 300, 2200, 0.45)),
        Sound.HIT: (0.42, _mix(_tone(0.12, 260, 90), _noise(0.07, 500, 5000))),
        Sound.HEAVY_HIT: (0.58, np.tanh(2 * _mix(_tone(0.3, 190, 45), _noise(0.18, 150, 3600)))),
        Sound.GUARD: (0.28, _mix(_bell(0.13, 980, metal), _noise(0.03, 2500, 8000))),
        Sound.THROW: (0.42, _mix(_tone(0.08, 200, 110), _noise(0.4, 200, 1500, 0.5), stagger_seconds=0.04)),
        Sound.FALL: (0.5, _mix(_tone(0.32, 120, 42), _noise(0.25, 60, 700))),
        Sound.JUMP: (0.09, _mix(_noise(0.12, 400, 1600, 0.25), _tone(0.1, 170, 330, 0.2) / 3)),
        Sound.LANDING: (0.14, _mix(_tone(0.08, 140, 70), _noise(0.06, 100, 900))),
        Sound.PROJECTILE: (0.3, _mix(_tone(0.35, 760, 170, 0.06), _noise(0.4, 500, 3000, 0.1))),
        Sound.ULTIMATE: (
            0.5,
            _mix(*(_tone(0.7, hz, 5 * hz, 0.55) for hz in (90, 136, 181)), _noise(0.9, 200, 5000, 0.5)),
        ),
        Sound.ROUND: (0.36, _mix(*[_mix(_tone(0.3, 150, 70), _noise(0.06, 200, 1500))] * 2, stagger_seconds=0.17)),
        Sound.FIGHT: (0.4, _bell(1.0, 330, metal)),
        Sound.KNOCK_OUT: (0.5, _mix(_bell(1.5, 110, metal), _noise(0.7, 50, 900))),
        Sound.TIME_UP: (0.34, _mix(*[_bell(0.5, 660, metal)] * 3, stagger_seconds=0.15)),
        Sound.WON: (0.26, _tune(523, 659, 784)),
        Sound.LOST: (0.26, _tune(523, 440, 349)),
        Sound.TICK: (0.16, _mix(_bell(0.16, 988), _bell(0.25, 1319), stagger_seconds=0.06)),
        Sound.NOTICE: (0.1, _tone(0.11, 420, 700, 0.3)),
        Sound.GROWL: (
            0.24,
            np.tanh(3 * _mix(_tone(0.3, 130, 85, 0.2), _tone(0.3, 157, 104, 0.2), _noise(0.3, 90, 900, 0.2))),
        ),
    }
    return {sound: wave * peak / np.abs(wave).max() for sound, (peak, wave) in waves.items()}
