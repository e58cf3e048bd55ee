"""Pages of text: instructions and consent."""

import pygame

from experiment.screen.keyboard import ENTER_KEYS, pressed_key
from experiment.screen.sheet import BODY_WIDTH, SCROLL_STEP, Sheet
from experiment.screen.window import Window

TEXT_SIZE = 22
PARAGRAPH_GAP = 14
SCROLL_KEYS = {pygame.KSCAN_UP: -1, pygame.KSCAN_DOWN: 1, pygame.KSCAN_PAGEUP: -6, pygame.KSCAN_PAGEDOWN: 6}


class _TextPage:
    def __init__(
        self, window: Window, title: str, text: str, buttons: list[str], picture: pygame.Surface | None = None
    ) -> None:
        self.sheet = Sheet(window, title, buttons)
        self._window = window
        self._blocks = [
            window.lettering.paragraph(line, TEXT_SIZE, BODY_WIDTH) for line in text.splitlines() if line.strip()
        ]
        self._blocks += [picture] if picture else []
        self.sheet.body_height = sum(block.height + PARAGRAPH_GAP for block in self._blocks)

    def events(self, hint: str, lit_button: int | None) -> list[pygame.Event]:
        """Show the page and let it scroll. The buttons work only once its end has been reached."""
        sheet = self.sheet
        unread = sheet.more_below
        body = sheet.draw(self._window.texts.scroll_hint if unread else hint, lit_button=None if unread else lit_button)
        top = PARAGRAPH_GAP // 2 - sheet.offset
        for block in self._blocks:
            body.blit(block, (0, top))
            top += block.height + PARAGRAPH_GAP

        events = sheet.events()
        for event in events:
            sheet.scroll(SCROLL_STEP * SCROLL_KEYS.get(pressed_key(event) or 0, 0))
            if unread and sheet.asks_to_go_on(event):
                sheet.scroll(sheet.view.height - SCROLL_STEP)
        return [] if unread else events


def show_page(window: Window, title: str, text: str, picture: pygame.Surface | None = None) -> None:
    page = _TextPage(window, title, text, [window.texts.continue_button], picture)
    while True:
        for event in page.events(window.texts.continue_hint, lit_button=0):
            if page.sheet.asks_to_go_on(event):
                return


def ask_consent(window: Window, title: str, text: str) -> bool:
    """Neither answer is preselected, so Enter alone gives none."""
    decline, agree = 0, 1
    page = _TextPage(window, title, text, [window.texts.decline, window.texts.agree])
    chosen: int | None = None
    while True:
        for event in page.events(window.texts.consent_hint, lit_button=chosen):
            key = pressed_key(event)
            if (clicked := page.sheet.clicked_button(event)) is not None:
                return clicked == agree
            if key in ENTER_KEYS and chosen is not None:
                return chosen == agree
            if key in (pygame.KSCAN_LEFT, pygame.KSCAN_RIGHT):
                chosen = agree if key == pygame.KSCAN_RIGHT else decline
