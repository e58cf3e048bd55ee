"""pygame's events, with the long compositions of an input method, whose text pygame does not pass on."""

import ctypes
import sys

import pygame

# From SDL_events.h.
TEXTEDITING_EXT, PEEK = 0x305, 1
MOST_EVENTS = 0xFFFF


class LongComposition(ctypes.Structure):
    """SDL_TextEditingExtEvent, padded to the size of any event."""

    _fields_ = (
        *((name, ctypes.c_uint32) for name in ("type", "timestamp", "window")),
        ("text", ctypes.c_void_p),
        ("rest", ctypes.c_byte * 32),
    )


# The very copy that pygame has loaded: Windows knows it by name, and other systems find it through its user.
sdl = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)


def take_events(wait_ms: int = 0) -> list[pygame.Event]:
    """Wait at most this long for the first."""
    if wait_ms:
        sdl.SDL_WaitEventTimeout(None, wait_ms)
    pygame.event.pump()
    texts = iter(_long_compositions())
    return [
        pygame.Event(pygame.TEXTEDITING, text=next(texts)) if event.type == TEXTEDITING_EXT else event
        for event in pygame.event.get(pump=False)
    ]


def _long_compositions() -> list[str]:
    """Their events stay in the queue, to mark their places among keys and clicks."""
    waiting = (LongComposition * sdl.SDL_PeepEvents(None, MOST_EVENTS, PEEK, TEXTEDITING_EXT, TEXTEDITING_EXT))()
    sdl.SDL_PeepEvents(waiting, len(waiting), PEEK, TEXTEDITING_EXT, TEXTEDITING_EXT)
    texts = [ctypes.string_at(event.text).decode("utf-8", "replace") for event in waiting]
    for event in waiting:
        sdl.SDL_free(ctypes.c_void_p(event.text))
    return texts
