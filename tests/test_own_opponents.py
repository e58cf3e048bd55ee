"""Researchers' evaluation functions and classes, outside a study."""

import io
import json
import textwrap

import numpy as np
import pandas as pd
import pytest

from sparlab.errors import InputError, OpponentFailure
from sparlab.games.fight import P2, Action, Key, Round, Setup, builtin_character, replay_keys
from sparlab.games.fight.game import Fight
from sparlab.games.fight.rounds import new_player

KAI = builtin_character()
FILES = {
    "mine.py": """
        import json, math, os, random, time
        from dataclasses import dataclass
        from sparlab.games.fight import Action, Key
        from parts.curves import squashed

        GAMES = []

        def even(before, after, scale=30, *, unused=(1, 2), favourite=Action.DASH):
            return squashed(after.own.hp - after.other.hp, scale)

        def by_zero(before, after):
            return 1 / (after.other.hp - before.other.hp)

        def by_dictionary(before, after):
            return os.environ.get("X", after.own.hp)

        def by_typo(before, after):
            return after.own.health

        @dataclass
        class Returns:
            code: str
            from_frame: int = 0

            def act(self, view):
                return eval(self.code) if view.frame >= self.from_frame else None

        class Watcher:
            def __init__(self, path):
                self.file = open(path, "w")

            def act(self, view):
                later = view.simulate(own=["stand_b"], other=[Action.FORWARD_WALK], frames=30)
                seen = [view.frame, view.can_act, view.distance, view.own, view.other, view.now.frame, later.frame]
                print(json.dumps([*seen, later.own.attacks - view.own.attacks, len(view.choices)]), file=self.file)
                return Action.STAND_B if view.can_act and view.frame % 50 == 0 else None

        class Gambler:
            def __init__(self):
                GAMES.append(self)
                print("a word from the gambler")

            def act(self, view):
                return random.choice(view.choices) if len(GAMES) == 1 else None

            def end_round(self, view):
                with open("results.txt", "a") as file:
                    print(view.round, view.frame, view.own.hp, view.other.hp, file=file)
    """,
    "parts/curves.py": "from .plain import math\ndef squashed(x, scale):\n    return 1 - math.tanh(abs(x) / scale)",
    "parts/plain.py": "import math",
    "parts/unused.py": "this is no Python",
    "random.py": "raise SystemExit",
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "私の opponents"
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return folder


def face(home, name, p1_keys, deadline=np.inf, **parameters):
    """Both sides' keys."""
    opponent = Fight.usual().opponent(f"mine.py:{name}:{','.join(f'{key}=0' for key in parameters)}", folders=[home])
    live = Round(Setup(KAI, KAI))
    with new_player(opponent.with_parameters(parameters), P2) as player:
        player.deadline = deadline
        player.start_round(live, seed=1)
        for keys in p1_keys:
            live.advance(keys, player.keys())
    return live.log["keys"]


def match(sparlab, *players, workers=1):
    return sparlab("match", *players, "--rounds", 6, "--csv", "--workers", workers).out


def test_equation_3_as_an_evaluation_function_plays_exactly_like_eai(sparlab, home):
    rounds = pd.read_csv(io.StringIO(match(sparlab, "expert", f"{home / 'mine.py'}:even:scale=30,90,playouts=50")))
    expected = pd.read_csv(io.StringIO(match(sparlab, "expert", "eAI:scale=30,90,playouts=50")))
    assert rounds.drop(columns="p2").equals(expected.drop(columns="p2"))
    assert rounds["p2"].iloc[-1].endswith("mine.py:even:scale=90,playouts=50")


def test_a_class_starts_each_game_afresh_hears_each_result_and_plays_the_same_in_any_process(sparlab, home):
    gambler = f"{home / 'mine.py'}:Gambler"
    printed = match(sparlab, gambler, "beginner")
    rounds = pd.read_csv(io.StringIO(printed))
    assert rounds["p1_attacks"].min() > 10
    told = rounds.assign(round=[1, 2, 3] * 2)[["round", "frames", "p1_hp", "p2_hp"]]
    assert np.loadtxt(home / "results.txt").tolist() == told.to_numpy().tolist()
    assert match(sparlab, gambler, "beginner", workers=2) == printed


def test_a_class_sees_the_fight_15_frames_before_its_answer_takes_effect(home, tmp_path):
    path = tmp_path / "seen.json"
    keys = face(home, "Watcher", [Key.RIGHT] * 90 + [Key.UP, Key.B, 0] * 70, path=str(path))
    trace = replay_keys(keys, KAI, KAI)
    seen = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    assert len(seen) == len(keys) - 15
    for answered, (frame, can_act, distance, own, other, now, later, attacks, choices) in enumerate(seen, 15):
        then = trace.iloc[answered - 15]
        assert (frame, now, later) == (answered - 14, answered, answered + 16)
        assert can_act == trace["p2_control"][answered - 1]
        assert distance == abs(own[2] - other[2])
        for fighter, side in ((own, "p2"), (other, "p1")):
            names = ("hp", "energy", "speed_x", "speed_y", "state", "action", "remaining_frame", "control", "front")
            assert [*fighter[:2], *fighter[4:11]] == [then[f"{side}_{name}"] for name in names]
        assert other[3] == 0 or then["p1_state"] == 2 or answered > 90
        if then["p2_control"] and distance > 300:
            assert (attacks, choices) == (1, 17)
    assert max(one[4][3] for one in seen) > 100
    assert (trace["p2_action"] == Action.STAND_B).any()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("None", [0, 0, 0, 0]),
        ("Key.DOWN | Key.A", [33] * 4),
        ("Key.A", [1] * 4),
        ("Action.CROUCH_A", [33, 0, 33, 0]),
        ("Action.STAND", [0] * 4),
        ("[Key.UP, 0, 0]", [8, 0, 0, 8]),
        ("Action.STAND_D_DF_FA", [32, 96, 65, 32]),
        ("'back_step'", [16, 0, 16, 16]),
    ],
)
def test_what_a_class_returns_becomes_keys(home, code, expected):
    assert face(home, "Returns", [0] * 19, code=code)[:, P2].tolist() == [0] * 15 + expected


@pytest.mark.parametrize(
    ("name", "code", "told"),
    [
        ("by_zero", None, r"raised ZeroDivisionError.*\n  mine.py, line 13, in by_zero: return 1 / "),
        ("by_dictionary", None, "cannot be compiled at mine.py, line 16.*can use numbers"),
        ("by_typo", None, "no attribute 'health'"),
        ("Returns", "[Action.STAND_A]", r"returned \[<Action.STAND_A: 27>\]. Return an Action"),
        ("Returns", "view.simulate(['KICK' + chr(0xDC80)])", r"raised ValueError: 'KICK\\udc80' is no action"),
        ("Returns", "os._exit(3)", "ended its process, with the exit code 3"),
        ("Returns", "10 ** 10 ** 10", "has stalled: it gave no answer for 2 s"),
    ],
)
def test_an_opponent_that_goes_wrong_fails_with_the_cause(home, name, code, told):
    with pytest.raises(OpponentFailure, match=f"^mine.py:{name} .*{told}"):
        face(home, name, [0] * 60, **({"code": code} if code else {}))


def test_one_that_keeps_the_game_crawling_fails_in_real_time(home):
    with pytest.raises(OpponentFailure, match="too slow to play in real time"):
        face(home, "Returns", [0] * 60, deadline=0, code="time.sleep(0.3)")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("mine.py", "several opponents. Name one: mine.py:even, "),
        ("mine.py:evn", "Did you mean 'even'"),
        ("mine.py:even:scal=3", "Did you mean 'scale'"),
        ("mine.py:even:scale=wide", "should be a number"),
        ("mine.py:Returns", "code has no default"),
        ("mine.py:Gambler:playouts=3", "no parameter 'playouts'"),
        ("mine.py:squashed", "is no opponent. Make it a function of .before, after."),
        ("parts/unused.py", "unused.py, line 1: invalid syntax"),
        ("yours.py:even", "There is no file .*yours.py"),
    ],
)
def test_a_wrong_name_or_parameter_is_explained(home, text, told):
    with pytest.raises(InputError, match=told):
        Fight.usual().opponent(text, folders=[home])


def test_the_source_is_the_file_and_what_it_imports_from_its_folder(home):
    assert set(Fight.usual().opponent("mine.py:even", folders=[home]).code.sources) == {
        "mine.py",
        "parts/curves.py",
        "parts/plain.py",
    }
