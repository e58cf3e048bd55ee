"""The window in which a person reads, answers and plays. Nothing else imports pygame."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "sparlab")
# Smooth scaling, for windows and screens that are not 1280 x 720.
os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
# SDL would turn a request to terminate into a click on the close button, which only pauses.
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
