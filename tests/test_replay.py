"""Playing stored rounds back."""

import pygame
import pytest
from studies import Scripted, attend, change, edit_study, query

from sparlab.desktop.inputs import Press
from sparlab.desktop.replaying import Viewer
from sparlab.session.playback import stored_rounds
from sparlab.study.folder import open_study

FIRST_GAME = 5


@pytest.fixture
def played(folder):
    """Day 1, left once in practice and once in a game, and edited afterwards."""
    edit_study(folder, lambda protocol: protocol["sessions"][0]["steps"][3].update(seconds=8, against="MctsAi"))
    for leave_at in ((FIRST_GAME - 1, 1, 200), (FIRST_GAME, 2, 250), None):
        attend(folder, "007", Scripted(leave_at=leave_at))
    edit_study(folder, lambda protocol: protocol["game"].update(max_hp=50))
    return folder


def test_every_stored_round_replays_under_the_rules_that_it_was_played_with(sparlab, played):
    rounds = stored_rounds(open_study(played).database, "007")
    stored = query(played, "SELECT frames, participant_hp, opponent_hp FROM rounds ORDER BY round_id")
    replays = (one.played_to(10_000) for one in rounds)
    assert [[live.frames_played, live.round.hp(0), live.round.hp(1)] for live in replays] == stored.to_numpy().tolist()
    assert len(stored) == 9
    assert stored.participant_hp.min() < 400
    assert sparlab("replay", played, "007", "--check").out.count("same") == 7
    assert sparlab("replay", played, "007", "--check", "--practice").out.count("same") == 2
    assert sparlab("replay", played, "007", "--check", "--game", 1, "--round", 2, "--attempt", 2).out.count("same") == 1


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("UPDATE rounds SET opponent_hp = 7 WHERE round_id = 3", "and 7 is stored"),
        ("UPDATE frames SET participant_hp = 9 WHERE round_id = 3 AND frame = 20", "frame 20 the HP is 400 to 400"),
        ("UPDATE frames SET opponent_keys = 0, participant_keys = 0 WHERE round_id = 3", "the HP is 400 to 400"),
        ("UPDATE frames SET opponent_hp = 'x' WHERE round_id = 3 AND frame = 1", "400 to 0 is stored"),
        ("UPDATE frames SET opponent_keys = 9999 WHERE round_id = 3 AND frame = 1", "frame 1 are not from 0 to 127"),
        ("UPDATE rounds SET ahdtg = 0.5 WHERE round_id = 3", "and 0.5 is stored"),
        ("UPDATE rounds SET opponent_misses = 99 WHERE round_id = 3", "its opponent_misses is"),
        ("DELETE FROM frames WHERE round_id = 3", "after 0 frames"),
        ("UPDATE rounds SET status = 'interrupted' WHERE round_id = 3", "is stored as interrupted"),
    ],
)
def test_a_replay_that_differs_says_so(sparlab, played, window, sql, message):
    change(played, sql)
    out = sparlab("replay", played, "007", "--check", code=1).out
    assert "Session 1, game 1, round 1: the replay differs" in out
    assert message in out
    assert out.count("DIFFERS") == 1

    rounds = stored_rounds(open_study(played).database, "007")
    warned = []
    for one in rounds[2:4]:
        Viewer(window, [one], simulated=False).draw()
        warned.append(window.canvas.surface.get_at((4, 190))[0] == 255)
    assert warned == [True, False]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["008"], "Nobody"),
        (["007", "--session", 2], "Choose from: 1."),
        (["007", "--game", 4], "Choose from: 1, 2, 3."),
        (["007", "--game", 2, "--attempt", 2], "--attempt 2. Choose from: 1."),
        (["007", "--game", 1, "--practice"], "Practice has no game number"),
    ],
)
def test_a_round_that_is_not_stored_is_refused(sparlab, played, arguments, message):
    assert message in sparlab("replay", played, *arguments, code=2).err


def test_a_lost_protocol_is_named(sparlab, played):
    change(played, "DELETE FROM protocols")
    assert "has lost the protocol" in sparlab("replay", played, "007", "--check", code=2).err


def test_the_viewer_pauses_steps_changes_speed_and_moves_between_rounds(played, window):
    viewer = Viewer(window, stored_rounds(open_study(played).database, "007")[2:], simulated=False)

    def after(*keys, ticks=0):
        for name in keys:
            viewer.obey(Press(getattr(pygame, f"KSCAN_{name}")))
        for _ in range(ticks):
            viewer.tick()
        viewer.draw()
        return viewer.live.frames_played

    assert after(ticks=100) == 100
    assert after("SPACE", ticks=10) == 100
    assert after("RIGHT", "RIGHT", "LEFT", "B") == 101
    assert after("SPACE", "UP", "UP", ticks=10) == 141
    assert after(*["DOWN"] * 4, ticks=8) == 143
    assert after("LEFT") == 0
    assert after("RIGHT") == 300
    stored = query(played, "SELECT participant_hp, opponent_hp FROM frames WHERE round_id = 3 AND frame = 299")
    assert [viewer.live.round.hp(0), viewer.live.round.hp(1)] == stored.to_numpy()[0].tolist()
    assert after("RIGHT", ticks=121) == 0
    assert viewer.stored.name == "Session 1, game 1, round 2"
    after("PAGEDOWN")
    assert viewer.stored.name == "Session 1, game 1, round 2, attempt 2"
