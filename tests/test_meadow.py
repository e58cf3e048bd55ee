"""The picture of the monster field."""

from itertools import combinations

import numpy as np
import pygame
import pytest
from devices import Gamepad, open_window
from studies import Scripted, attend, query, shorten, write_study

from sparlab.desktop.banner import draw_banner
from sparlab.desktop.inputs import Press
from sparlab.desktop.pacing import Pacer
from sparlab.desktop.playing import play_bout
from sparlab.desktop.replaying import Viewer
from sparlab.gamekit.keys import Key
from sparlab.gamekit.rounds import Billing
from sparlab.gamekit.sounds import Sound
from sparlab.games.field.engine.ground import Place
from sparlab.games.field.engine.monster import State
from sparlab.games.field.game import Field
from sparlab.games.field.rules import FieldRules
from sparlab.games.field.scene.scenery import to_screen
from sparlab.games.field.texts import FieldTexts
from sparlab.session.bout import Bout
from sparlab.session.playback import stored_rounds
from sparlab.study.folder import open_study


@pytest.fixture
def window(headless):
    with open_window(texts=FieldTexts()) as opened:
        yield opened


def staged(window, controller="FSM", seed=1, **numbers):
    game = Field.usual(FieldRules(**numbers))
    with game.rounds_against(game.rules.opponents[controller]) as start_round:
        live = start_round(game.plan(1, seed))
    return live, game.look(window)


def pixels(window):
    return pygame.surfarray.array3d(window.canvas.surface)


def test_a_banner_leaves_the_field_in_view(window):
    live, look = staged(window, monster_counts=10)
    (scene := look.scene(live, Billing(1, 7))).draw()
    before = pixels(window)
    draw_banner(window.canvas, scene.banner, scene.name, 20)
    rows = np.flatnonzero((pixels(window) != before).any(axis=(0, 2)))
    assert rows.max() < to_screen(Place(0, 0)).imag - 30
    assert len(rows) >= 40


def test_each_state_has_its_own_posture_and_sign(window):
    live, look = staged(window, monster_counts=1, seed=4)
    (monster,), pictures = live.crossing.monsters, {}
    feet = to_screen(monster.place)
    x, y = round(feet.real), round(feet.imag)
    for state in set(State) - {State.DEFEATED}:
        monster.state = state
        look.scene(live, Billing(1, 7)).draw()
        pictures[state] = pixels(window)[x - 70 : x + 70]
    for one, other in combinations(pictures.values(), 2):
        differs = (one != other).any(axis=2)
        body, above = differs[:, y - 40 : y].sum(), differs[:, y - 130 : y - 58].sum()
        assert body > 800
        assert above > 200


def test_nothing_on_the_screen_names_the_controller(window):
    pictures = []
    for controller in ("FSM", "FuSM"):
        live, look = staged(window, controller, monster_counts=10)
        scene = look.scene(live, Billing(1, 7))
        for _ in range(20):
            live.advance(Key.DOWN)
            scene.follow()
        scene.draw()
        pictures.append(pixels(window))
    assert np.array_equal(*pictures)


def test_a_crossing_is_heard_and_leaves_no_smears(window):
    live, look = staged(window, monster_counts=10)
    scene, heard = look.scene(live, Billing(1, 7)), []
    while not live.over:
        live.advance(Key.A if live.crossing.in_reach() and not live.crossing.defeated else Key.RIGHT)
        heard += scene.follow()
        if live.frames_played % 5 == 0:
            scene.draw()
    results = live.results()
    assert (heard.count(Sound.SWING), heard.count(Sound.FALL)) == (results["strikes"], 1)
    assert 0 < heard.count(Sound.HEAVY_HIT) <= results["hits"]
    assert 0 < heard.count(Sound.GROWL) <= results["switches"]
    assert Sound.NOTICE in heard
    scene.draw()
    after_many = pixels(window)
    window.canvas.clear((0, 0, 0))
    scene.draw()
    assert np.array_equal(pixels(window), after_many)


@pytest.mark.parametrize(
    ("numbers", "keys", "words"),
    [({}, Key.RIGHT, "Safely across"), ({"max_hp": 1}, Key.RIGHT, "K.O."), ({"round_seconds": 3}, 0, "Time")],
)
def test_each_ending_is_called(window, numbers, keys, words):
    live, look = staged(window, monster_counts=10, **numbers)
    while not live.over:
        live.advance(keys)
    assert [call.words for call in look.scene(live, Billing(1, 7)).closing_calls()] == [words]


def test_a_gamepad_moves_and_strikes(window):
    live, look = staged(window, monster_counts=1, round_seconds=3)
    gamepad, window.pacer = Gamepad(), Pacer(sleep=lambda seconds: None)
    happenings = {
        1: lambda: gamepad.move("LEFTX", 1),
        11: lambda: (gamepad.move("LEFTX", 0), gamepad.set("DPAD_UP", 1)),
        16: lambda: (gamepad.set("DPAD_UP", 0), gamepad.tap("A")),
    }

    def show():
        if happening := happenings.pop(live.frames_played, None):
            happening()

    window.show = show
    play_bout(window, Bout(live, Billing(1, 7)), look)
    assert (live.crossing.place, live.crossing.strikes) == ((100_000, 210_000), 1)


def test_the_viewer_shows_a_stored_crossing_and_its_ranges(window, tmp_path):
    folder = write_study(tmp_path / "study", lambda protocol: shorten(protocol, rounds=1), source="kim2015")
    attend(folder, "A", Scripted())
    viewer = Viewer(window, stored_rounds(open_study(folder).database, "A")[1:], simulated=False)
    viewer.obey(Press(pygame.KSCAN_RIGHT))
    stored = query(folder, "SELECT json_extract(details, '$.x') AS x FROM frames WHERE round_id = 2 AND frame = 299")
    assert viewer.live.crossing.place.x // 1000 == stored.x.item() > 40
    viewer.draw()
    plain = pixels(window)
    viewer.obey(Press(pygame.KSCAN_B))
    viewer.draw()
    assert (pixels(window) != plain).any(axis=2).sum() > 3000
