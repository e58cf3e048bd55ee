"""Playing a round in real time."""

from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import pygame

from sparlab.desktop.banner import draw_banner
from sparlab.desktop.notices import MAX_SAVING_LAG_SECONDS, pause, wait_for_saving
from sparlab.desktop.pacing import punctual_interpreter
from sparlab.desktop.window import Window
from sparlab.gamekit.look import Look
from sparlab.gamekit.sounds import Sound
from sparlab.session.bout import Bout, Circumstances
from sparlab.store import now

# Together, the 70 frames that FightingICE waits before a round.
ROUND_CALL_FRAMES, STARTING_CALL_FRAMES = 42, 28
ENDING_FRAMES, RESULT_FRAMES = 50, 80
# Time for the hands to get back to the controls after a pause.
RESUMING_FRAMES = 45


def play_bout(window: Window, bout: Bout, look: Look) -> None:
    pygame.mouse.set_visible(False)
    try:
        with punctual_interpreter():
            _Showing(window, bout, look).run()
    finally:
        pygame.mouse.set_visible(True)


class _Showing:
    def __init__(self, window: Window, bout: Bout, look: Look) -> None:
        self._window, self._bout = window, bout
        self._scene = look.scene(bout.live, bout.billing)
        self._circumstances = bout.circumstances = Circumstances(sound=window.speaker.is_on)

    def run(self) -> None:
        window, scene = self._window, self._scene
        window.name_screen(scene.name)
        scene.draw()  # paints the backdrop, before the clock starts
        window.pacer.restart()
        self._announce(scene.name, ROUND_CALL_FRAMES, Sound.ROUND)
        self._announce(scene.starting_call, STARTING_CALL_FRAMES, Sound.FIGHT)
        window.name_screen(f"{scene.name}, {scene.starting_call}")
        self._play()
        window.name_screen(scene.name)
        for index, (words, sound) in enumerate(scene.closing_calls()):
            self._announce(words, RESULT_FRAMES if index else ENDING_FRAMES, sound)

    def _play(self) -> None:
        window, bout, circumstances = self._window, self._bout, self._circumstances
        # The opponent thinks on another core while the frame is drawn and shown.
        with ThreadPoolExecutor(max_workers=1) as thinker:
            thinking = thinker.submit(bout.live.think, window.pacer.next_due)
            while not bout.live.over:
                # First, so that the participant's keys are read at the last moment and a slow opponent counts as late.
                thinking.result()
                bout.late_frames += window.pacer.wait()
                while self._paused():
                    self._call_back()
                bout.advance(window.inputs.take())
                circumstances.note_devices(window.inputs.devices_taken)
                if not bout.live.over:
                    thinking = thinker.submit(bout.live.think, window.pacer.next_due)
                self._move_on()
                window.show()
                circumstances.first_frame_at = circumstances.first_frame_at or now()
                bout.save_if_due()

    def _announce(self, words: str, frames: int, sound: Sound) -> None:
        self._window.speaker.play(sound)
        for age in range(frames):
            self._window.pacer.wait()
            self._paused()
            self._window.inputs.take()
            self._move_on()
            draw_banner(self._window.canvas, self._scene.banner, words, age)
            self._window.show()

    def _call_back(self) -> None:
        age = 0
        while age < RESUMING_FRAMES:
            self._window.inputs.take()
            self._scene.draw()
            draw_banner(self._window.canvas, self._scene.banner, self._scene.starting_call, age)
            self._window.show()
            self._window.pacer.wait()
            age = 0 if self._paused() else age + 1

    def _move_on(self) -> None:
        for sound in self._scene.follow():
            self._window.speaker.play(sound)
        self._scene.draw()

    def _paused(self) -> bool:
        """Take in the input. If it asks for a pause, or saving lags, return True once that is over."""
        window, saving = self._window, self._bout.saving
        causes = [press.signal for press in window.presses() if press.signal]
        lagging = saving is not None and saving.writer.seconds_behind > MAX_SAVING_LAG_SECONDS
        if not causes and not lagging:
            return False
        live, began = self._bout.live, perf_counter()
        is_in_play = live.frames_played > 0 and not live.over
        self._circumstances.pauses += is_in_play
        self._bout.save()
        self._scene.draw()
        try:
            if saving and lagging:
                wait_for_saving(window, saving.writer)
                self._scene.draw()
            # Also after waiting to save, so that play does not restart while nobody is ready.
            pause(window, causes[0] if causes else None)
        finally:
            self._circumstances.paused_ms += round(1000 * (perf_counter() - began)) if is_in_play else 0
        window.pacer.restart()
        return True
