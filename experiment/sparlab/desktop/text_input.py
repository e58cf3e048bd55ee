"""Typed text, from a keyboard or an input method. It is on only in text fields: an input method swallows Z, X and C."""

from time import perf_counter

import pygame

# The Enter that ends a conversion can reach the program just after the converted text.
AFTERMATH_SECONDS = 0.15
KEY_REPEAT_MS = (400, 40)


class TextInput:
    def __init__(self) -> None:
        self.is_on = False
        self.composition = ""  # what the input method has yet to convert
        self._composed_at = -AFTERMATH_SECONDS
        pygame.key.stop_text_input()

    @property
    def is_composing(self) -> bool:
        """Keys then belong to the input method."""
        return bool(self.composition) or perf_counter() < self._composed_at + AFTERMATH_SECONDS

    def start(self, caret: pygame.Rect) -> None:
        pygame.key.set_text_input_rect(caret)
        if not self.is_on and not self.is_composing:
            self.is_on = True
            pygame.key.set_repeat(*KEY_REPEAT_MS)
            pygame.key.start_text_input()

    def stop(self) -> str:
        """Return what was still being composed, so that it is not lost."""
        if self.is_on:
            self.is_on = False
            pygame.key.set_repeat()
            pygame.key.stop_text_input()
        return self._end_composition()

    def notice(self, event: pygame.Event) -> str:
        """The text that the event adds."""
        if self.is_on and event.type == pygame.TEXTINPUT:
            self._end_composition()
            return str(event.text)
        if self.is_on and event.type == pygame.TEXTEDITING:
            self._end_composition()
            self.composition = event.text
        if not self.is_on and event.type == pygame.WINDOWFOCUSGAINED:
            pygame.key.stop_text_input()  # on Windows, this reaches the input method only in a window with the focus
        return ""

    def _end_composition(self) -> str:
        ended, self.composition = self.composition, ""
        if ended:
            self._composed_at = perf_counter()
        return ended
