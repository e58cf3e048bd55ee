"""The frame that pages and questionnaires share: a title, a body that scrolls, a hint and buttons."""

from time import monotonic

import pygame

from experiment.screen import theme
from experiment.screen.keyboard import ENTER_KEYS, click_position, pressed_key
from experiment.screen.window import Window

BODY_WIDTH = theme.WIDTH - 2 * theme.MARGIN
FOOTER_TOP = theme.HEIGHT - 84
SCROLL_STEP = 70
# Without this, the second half of a double click or a double Enter would give consent or skip a page.
SETTLING_SECONDS = 0.5


class Sheet:
    def __init__(self, window: Window, title: str, buttons: list[str]) -> None:
        self._window = window
        self._title = window.lettering.paragraph(title, 32, BODY_WIDTH, bold=True)
        top = 26 + self._title.height + 12
        self.view = pygame.Rect(theme.MARGIN, top, BODY_WIDTH, FOOTER_TOP - top - 6)
        self.body_height = 0
        self.offset = 0
        self._buttons: list[tuple[str, pygame.Rect]] = []
        right = theme.WIDTH - theme.MARGIN
        for label in reversed(buttons):
            width = window.lettering.render(label, 20, theme.TEXT, True).width + 48
            self._buttons.insert(0, (label, pygame.Rect(right - width, FOOTER_TOP + 17, width, 50)))
            right -= width + 16
        self._hint_width = max(200, right - theme.MARGIN)
        window.events()  # what was pressed before this page appeared was not meant for it
        window.name_screen(title)
        self._settled_at = monotonic() + SETTLING_SECONDS

    def events(self) -> list[pygame.Event]:
        """Show the page, let the wheel scroll it, and return the input that is meant for it."""
        events = self._window.page_events()
        self.scroll(-SCROLL_STEP * sum(event.y for event in events if event.type == pygame.MOUSEWHEEL))
        if monotonic() < self._settled_at:
            return [event for event in events if not click_position(event) and pressed_key(event) not in ENTER_KEYS]
        return events

    @property
    def more_below(self) -> bool:
        return self.offset + self.view.height < self.body_height

    def scroll(self, pixels: int) -> None:
        self.offset = max(0, min(self.offset + pixels, self.body_height - self.view.height))

    def reveal(self, top: int, bottom: int) -> None:
        self.scroll(max(0, bottom - self.offset - self.view.height))
        self.scroll(min(0, top - self.offset))

    def clicked_button(self, event: pygame.Event) -> int | None:
        click = click_position(event)
        return next((i for i, (_, box) in enumerate(self._buttons) if click and box.collidepoint(click)), None)

    def asks_to_go_on(self, event: pygame.Event) -> bool:
        return pressed_key(event) in ENTER_KEYS or self.clicked_button(event) is not None

    def draw(self, hint: str, *, lit_button: int | None, hint_colour: theme.Colour = theme.SOFT_TEXT) -> pygame.Surface:
        """Draw the frame, and return the part of the canvas in which the body shows."""
        canvas, lettering = self._window.canvas, self._window.lettering
        canvas.fill(theme.BACKGROUND)
        canvas.blit(self._title, (theme.MARGIN, 26))
        canvas.fill(theme.PANEL, (0, FOOTER_TOP, theme.WIDTH, theme.HEIGHT - FOOTER_TOP))
        words = lettering.paragraph(hint, 18, self._hint_width, hint_colour)
        canvas.blit(words, words.get_rect(midleft=(theme.MARGIN, (FOOTER_TOP + theme.HEIGHT) // 2)))
        for index, (label, box) in enumerate(self._buttons):
            lit = index == lit_button
            pygame.draw.rect(canvas, theme.ACCENT if lit else theme.RAISED, box, border_radius=10)
            lettering.write(canvas, label, 20, theme.OUTLINE if lit else theme.TEXT, bold=True, center=box.center)
        if self.body_height > self.view.height:
            share = self.view.height / self.body_height
            track = pygame.Rect(self.view.right + 24, self.view.top, 8, self.view.height)
            thumb = pygame.Rect(track.left, track.top + self.offset * share, 8, max(12, track.height * share))
            pygame.draw.rect(canvas, theme.PANEL, track, border_radius=4)
            pygame.draw.rect(canvas, theme.SOFT_TEXT, thumb, border_radius=4)
        return canvas.subsurface(self.view)
