"""The keys that play the game and work the pages."""

import pygame

from experiment.fight import Key

# A button answers to its letter, and to that letter's place on a US keyboard, for layouts that lack it.
BUTTON_LETTERS = {pygame.K_z: Key.A, pygame.K_x: Key.B, pygame.K_c: Key.C}
GAME_KEYS = {
    pygame.KSCAN_Z: Key.A,
    pygame.KSCAN_X: Key.B,
    pygame.KSCAN_C: Key.C,
    pygame.KSCAN_UP: Key.UP,
    pygame.KSCAN_RIGHT: Key.RIGHT,
    pygame.KSCAN_DOWN: Key.DOWN,
    pygame.KSCAN_LEFT: Key.LEFT,
}
ENTER_KEYS = (pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER)
DIGIT_KEYS = {getattr(pygame, f"KSCAN_{row}{digit}"): digit for row in ("", "KP_") for digit in range(10)}


def pressed_key(event: pygame.Event) -> int | None:
    return event.scancode if event.type == pygame.KEYDOWN else None


def click_position(event: pygame.Event) -> tuple[int, int] | None:
    return event.pos if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT else None


class Keyboard:
    def __init__(self) -> None:
        self._held: dict[int, int] = {}
        self._tapped = 0

    def notice(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._held[event.scancode] = BUTTON_LETTERS.get(event.key) or GAME_KEYS.get(event.scancode, 0)
            self._tapped |= self._held[event.scancode]
        elif event.type == pygame.KEYUP:
            self._held.pop(event.scancode, None)

    def take(self) -> int:
        """This frame's key mask. A tap shorter than a frame counts for one."""
        mask, self._tapped = self._tapped | sum(set(self._held.values())), 0
        return mask
