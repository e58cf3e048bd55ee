"""A round in real time, on a clock that the tests control."""

import math
import subprocess
import sys
from random import Random

import pygame
import pytest
from devices import Gamepad, feed, key

from sparlab.desktop.notices import wait_for_saving
from sparlab.desktop.pacing import Pacer
from sparlab.desktop.playing import play_bout
from sparlab.gamekit.rounds import Billing
from sparlab.games.fight import Key
from sparlab.games.fight.game import Fight
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.rules import FightRules
from sparlab.session.bout import Bout
from sparlab.session.participant import Left
from sparlab.store import Database, Identity, Writer, schema


class Clock:
    def __init__(self):
        self.now = 0.0

    def sleep(self, seconds):
        self.now += seconds + (0.0008 if seconds else 0)  # no system wakes a program on time

    def pacer(self):
        return Pacer(lambda: self.now, self.sleep)


@pytest.mark.parametrize("hertz", [None, 59.94, 60, 75, 144])
@pytest.mark.parametrize("phase", [0, 0.3, 0.7])
def test_a_round_takes_a_minute_whether_or_not_the_display_makes_frames_wait(hertz, phase):
    clock, random = Clock(), Random(1)
    pacer, late = clock.pacer(), 0
    for _ in range(3600):
        late += pacer.wait()
        clock.now += random.uniform(0.002, 0.007)
        if hertz:
            clock.now = (math.ceil(clock.now * hertz - phase) + phase) / hertz
    assert clock.now == pytest.approx(60, abs=0.1)
    assert late == 0 or hertz == 59.94


@pytest.mark.parametrize("stall", [0.03, 0.5, 30])
def test_the_game_never_races_after_a_stall(stall):
    clock = Clock()
    pacer = clock.pacer()
    clock.now += stall
    assert pacer.wait()
    resumed = clock.now
    for frame in range(1, 100):
        assert not pacer.wait()
        assert clock.now - resumed >= frame / 60


def play(window, happenings):
    """Play 30 frames against idle. `happenings` are called once the frame of their number, or a notice, has shown."""
    clock, game = Clock(), Fight.usual(FightRules().under_load(seconds=0.5))
    with game.rounds_against(BUILT_IN["idle"]) as start_round:
        bout = Bout(start_round(game.plan(1, 0)), Billing(1, 3))
    screens, window.pacer = [], clock.pacer()
    window.name_screen = screens.append

    def show():
        if happening := happenings.pop(screens[-1], None) or happenings.pop(bout.live.frames_played, None):
            happening(clock)

    window.show = show
    play_bout(window, bout, game.look(window))
    assert not happenings
    return bout, screens


def test_late_frames_are_counted_and_none_is_skipped(window):
    bout, _ = play(window, {frame: lambda clock: clock.sleep(0.1) for frame in (5, 17)})
    assert (bout.late_frames, bout.live.frames_played) == (2, 30)


@pytest.mark.parametrize("cause", ["escape", "focus", "start", "unplugging"])
def test_a_pause_costs_no_frame_and_leaves_no_key_down(window, cause):
    gamepad = Gamepad()
    interrupt = {
        "escape": lambda: pygame.event.post(key("ESCAPE")),
        "focus": lambda: pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST)),
        "start": lambda: gamepad.tap("START"),
        "unplugging": gamepad.unplug,
    }[cause]

    def resume(clock):
        clock.sleep(60)
        if cause != "unplugging":
            gamepad.set("DPAD_RIGHT", 0)
        pygame.event.post(key("RETURN"))

    happenings = {4: lambda _: gamepad.set("DPAD_RIGHT", 1), 10: lambda _: interrupt(), "Paused": resume}
    bout, screens = play(window, happenings)
    assert screens.count("Paused") == 1
    assert bout.late_frames == 0
    assert bout.live.round.log["keys"][:, 0].tolist() == [0] * 4 + [Key.RIGHT] * 6 + [0] * 20


NOTHING_LEFT_TO_COMPILE = """
import gc
from numba.core.dispatcher import Dispatcher
from sparlab.games.fight import Round, Setup, builtin_character
from sparlab.games.fight.opponents.settings import BUILT_IN
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.games.fight.rounds import new_player
from sparlab.games.fight.game import Fight

def compiled():
    return sum(len(one.signatures) for one in gc.get_objects() if isinstance(one, Dispatcher))

compile_kernels()
before = compiled()
for name in [*BUILT_IN, "BEAI:milliseconds=0.5,distance_bands=150+400"]:
    player = new_player(Fight.usual().opponent(name), 1)
    for _ in range(2):
        live = Round(Setup(builtin_character(), builtin_character(), frame_limit=200))
        player.start_round(live, 1)
        while not live.over:
            live.advance(17, player.keys())
print(before, compiled())
"""


def test_nothing_is_compiled_once_the_game_has_been_prepared():
    before, after = subprocess.check_output([sys.executable, "-c", NOTHING_LEFT_TO_COMPILE], text=True).split()
    assert int(before) == int(after) > 0


def test_leaving_while_saving_fails_waits_until_nothing_is_lost(window, tmp_path, pages_settle_at_once, capsys):
    database, room, seen = Database(tmp_path / "study.sqlite", create_as=Identity()), {"pages": 1}, []

    def save(connection):
        connection.exec_driver_sql(f"PRAGMA max_page_count = {room['pages']}")
        connection.execute(schema.study.update().values(created_at="x" * 100_000))

    def make_room():
        seen.append(window.screen_name)
        room["pages"] = 1000
        assert writer.wait(30)

    with Writer(database) as writer:
        writer.submit(save)
        with pytest.raises(Left):
            wait_for_saving(feed(window, pygame.Event(pygame.QUIT), "LEFT", "RETURN", "RETURN", make_room), writer)
    assert seen == ["Waiting to save"]
    assert "Make room on its disk" in capsys.readouterr().err
