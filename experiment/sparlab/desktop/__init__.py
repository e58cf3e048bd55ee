"""The window in which a person reads, answers and plays. Nothing else imports pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "sparlab")
# SDL would turn a request to terminate into a click on the close button, which only pauses.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
# Otherwise Windows draws the window at 96 DPI and stretches it. SDL's other way, SDL_WINDOWS_DPI_SCALING, measures
# windows in points, but the desktop and the input method's place in pixels.
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
# Frames follow our clock and not the display's, so it is the compositor that keeps them from tearing.
os.environ.setdefault("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0")
# Otherwise Windows hides the input method's list of candidates.
os.environ.setdefault("SDL_IME_SHOW_UI", "1")
# Otherwise SDL cuts a composition to 31 bytes, which is 10 kana.
os.environ.setdefault("SDL_IME_SUPPORT_EXTENDED_TEXT", "1")
# Name buttons by their place on Nintendo's gamepads too.
os.environ.setdefault("SDL_GAMECONTROLLER_USE_BUTTON_LABELS", "0")
