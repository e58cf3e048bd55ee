"""AIs for the real pyftg client. They know nothing of sparlab."""

import time

from pyftg import AIInterface, CommandCenter, Key


class Recorder(AIInterface):
    """Presses `keys[n]` in answer to frame n, and keeps all that it is sent."""

    def __init__(self, keys=(), blind=False):
        self.keys, self.blind = keys, blind
        self.events, self.frames = [], []

    def name(self):
        return type(self).__name__

    def is_blind(self):
        return self.blind

    def initialize(self, game_data, player_number):
        self.is_p1 = player_number
        self.events.append(game_data)

    def get_non_delay_frame_data(self, frame_data):
        self.present = frame_data

    def get_information(self, frame_data, is_control):
        self.delayed = frame_data
        self.frames.append((frame_data, self.present, is_control))

    def get_screen_data(self, screen_data):
        self.events.append("screen")

    def get_audio_data(self, audio_data):
        self.heard = audio_data.raw_data_bytes

    def processing(self):
        number = self.present.current_frame_number
        self.key = self.keys[number] if number < len(self.keys) else Key()

    def input(self):
        return self.key

    def round_end(self, round_result):
        self.events.append(round_result)

    def game_end(self):
        self.events.append("game end")

    def close(self):
        self.events.append("close")


class Kicker(Recorder):
    def __init__(self, fails_in_round=0, sleep=0.0):
        super().__init__()
        self.commands, self.fails_in_round, self.sleep = CommandCenter(), fails_in_round, sleep

    def processing(self):
        if (self.delayed.current_round, self.delayed.current_frame_number) == (self.fails_in_round, 20):
            time.sleep(self.sleep)
            raise RuntimeError("lost its footing")
        self.key = Key()
        if not self.delayed.empty_flag:
            self.commands.set_frame_data(self.delayed, self.is_p1)
            p1, p2 = self.delayed.character_data
            self.commands.command_call("STAND_B" if abs(p1.x - p2.x) < 160 else "FORWARD_WALK")
            self.key = self.commands.get_skill_key()
