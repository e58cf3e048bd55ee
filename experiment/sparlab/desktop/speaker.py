"""Playing sounds, if the PC has anything to play them on."""

import numpy as np
import pygame

from sparlab.gamekit.sounds import RATE, Sound, synthesise

BUFFER_SAMPLES = 512  # 12 ms, so that a hit is heard on its frame
CHANNELS = 16


class Speaker:
    def __init__(self, *, muted: bool) -> None:
        self.problem: str | None = None
        self._sounds: dict[Sound, pygame.mixer.Sound] = {}
        if muted:
            return
        try:
            # With no changes allowed, SDL converts to the device's format for us.
            pygame.mixer.init(RATE, size=-16, channels=1, buffer=BUFFER_SAMPLES, allowedchanges=0)
        except pygame.error as error:
            self.problem = str(error)
            return
        pygame.mixer.set_num_channels(CHANNELS)
        for sound, wave in synthesise().items():
            self._sounds[sound] = pygame.mixer.Sound(buffer=(wave * 32767).astype(np.int16).tobytes())

    @property
    def is_on(self) -> bool:
        return bool(self._sounds)

    def play(self, sound: Sound) -> None:
        if self._sounds:
            self._sounds[sound].play()

    def close(self) -> None:
        self._sounds.clear()
        pygame.mixer.quit()
