"""Playing a round in real time."""

from concurrent.futures import ThreadPoolExecutor

import pygame

from experiment.fight import P1, P2
from experiment.screen.hud import round_name
from experiment.screen.pacing import Pacer
from experiment.screen.scene import Scene
from experiment.screen.window import Window, asks_for_pause
from experiment.session.bout import Bout
from experiment.store import Writer

INTRO_FRAMES = 70
FIGHT_CALL_FRAMES = 25
RESULT_FRAMES = 100
MAX_UNSAVED_SECONDS = 1.0


def wait_for_saving(window: Window, writer: Writer) -> None:
    if not writer.wait(MAX_UNSAVED_SECONDS):
        message = f"{window.texts.saving} ({writer.problem})"
        window.hold(window.texts.saving_title, message, until=lambda _: writer.wait(0))


def play_bout(window: Window, bout: Bout, backdrop: pygame.Surface) -> None:
    scene, pacer, texts, live = Scene(window, bout, backdrop), Pacer(), window.texts, bout.live

    def start_frame() -> tuple[int, bool]:
        """Wait for the frame's time. Returns the participant's keys, and whether the frame is late."""
        late = pacer.wait()
        paused = any(asks_for_pause(event) or event.type == pygame.WINDOWFOCUSLOST for event in window.events())
        if bout.saving and bout.saving.writer.seconds_behind > MAX_UNSAVED_SECONDS:
            wait_for_saving(window, bout.saving.writer)
            paused = True  # so that play does not restart while nobody is ready
        if paused:
            bout.save()
            window.pause()
            pacer.restart()
        return window.keyboard.take(), late

    def announce(banner: str, frames: int) -> None:
        for _ in range(frames):
            start_frame()
            scene.draw(banner)
            window.show()

    name = round_name(window, bout)
    window.name_screen(name)
    pygame.mouse.set_visible(False)
    announce(name, INTRO_FRAMES - FIGHT_CALL_FRAMES)
    announce(texts.fight, FIGHT_CALL_FRAMES)

    window.name_screen(f"{name}, {texts.fight}")
    # The opponent thinks on another core while the frame is drawn and shown.
    with ThreadPoolExecutor(max_workers=1) as thinker:
        opponent_keys = thinker.submit(bout.opponent_keys)
        while not live.over:
            keys, late = start_frame()
            bout.late_frames += late
            bout.advance(keys, opponent_keys.result())
            if not live.over:
                opponent_keys = thinker.submit(bout.opponent_keys)
            scene.draw()
            window.show()

    window.name_screen(name)
    margin = live.hp(P1) - live.hp(P2)
    result = texts.won if margin > 0 else texts.lost if margin < 0 else texts.drawn
    announce("" if bout.billing.in_practice else result, RESULT_FRAMES)
    pygame.mouse.set_visible(True)
