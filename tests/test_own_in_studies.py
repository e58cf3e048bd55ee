"""Researchers' opponents as part of a study: recorded, checked, and marked when they fail."""

import json
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML
from studies import Scripted, attend, copy_of, edit_study, exported, query, section, shorten, write_study

from sparlab.session.runner import Ending

pytestmark = pytest.mark.slow

TUTORIAL = Path(__file__).parents[1] / "docs" / "own-opponents.md"
# It fails in the round that a data file names, if there is one. It walks in rounds after one in which it saw a walk.
MOODY = """
import random
from pathlib import Path
from sparlab.games.fight import Action

Path("ran.txt").touch()

class Moody:
    def __init__(self):
        self.rounds_with_walks = set()

    def start_round(self):
        self.luck = random.random()

    def act(self, view):
        if view.other.action == Action.FORWARD_WALK:
            self.rounds_with_walks.add((view.round, self.luck))
        if view.frame == 50 and Path(f"fail in {view.round}").exists():
            raise ValueError("out of ideas")
        earlier = [luck for number, luck in self.rounds_with_walks if number < view.round]
        return Action.JUMP if not earlier or random.random() < earlier[0] else Action.STAND_A
"""
HIDDEN_IMPORT = """
import importlib, sys
sys.path.append("lib")
class Moody:
    def __init__(self): importlib.import_module("net")
    def act(self, view): pass
"""


def against(base, **parameters):
    def edit(protocol):
        shorten(protocol, round_seconds=2)
        protocol["opponents"]["Mine"] = {"base": base, **parameters}
        protocol["sessions"][0]["steps"][-2]["against"] = ["Mine"]

    return edit


@pytest.fixture
def study(tmp_path):
    folder = write_study(tmp_path / "私の study", against("code\\moody.py"))
    (folder / "code").mkdir()
    (folder / "code" / "moody.py").write_text(MOODY, encoding="utf-8")
    return folder


def rounds_of(folder):
    return query(folder, "SELECT * FROM rounds WHERE game IS NOT NULL ORDER BY round_id")


def counted_keys(folder):
    sql = """SELECT opponent_keys FROM frames JOIN rounds USING (round_id)
             WHERE status = 'complete' ORDER BY round_id, frame"""
    return query(folder, sql)["opponent_keys"].tolist()


def test_the_tutorial_runs_as_it_is_written(sparlab, screen, tmp_path, monkeypatch):
    """But for shorter games, once the protocol has been edited."""
    monkeypatch.chdir(tmp_path)
    printed = {}
    for language, text in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL):
        if language == "python":
            Path(text.splitlines()[0].removeprefix("# ")).write_text(text, encoding="utf-8")
        elif language == "yaml":
            edits = YAML().load(text)

            def edit(protocol, edits=edits):
                protocol["opponents"].update(edits["opponents"])
                protocol["conditions"] = edits["conditions"]

            edit_study(Path("my-study"), edit, shorten)
        else:
            for _, *arguments in map(shlex.split, text.splitlines()):
                printed.setdefault(arguments[0], sparlab(*arguments).out)
    assert set(printed) == {"new", "play", "match", "check", "simulate"}
    level, behind = map(int, re.findall(r"\] +(-?\d+) \[", printed["match"].replace("−", "-"))[::2])
    assert level - behind == pytest.approx(40, abs=15)
    assert "HP of my-study/mine.py:gentle" in printed["play"]
    assert re.search(
        r"Gentle played 720 frames.*Attacks: [1-9].*\nCounter played 720.*Attacks: [1-9]", printed["check"]
    )
    rounds = rounds_of(Path("my-pilot")).query("session == 2")
    assert rounds["opponent"].value_counts().to_dict() == {"BEAI": 12, "Gentle": 12, "Counter": 12}
    assert rounds.groupby("opponent")["opponent_attacks"].sum().min() > 10
    method = section(Path("my-pilot/report/index.html").read_text(encoding="utf-8"), "method")
    assert re.search(
        r"Gentle was .* the function gentle of the study’s own file mine.py.*behind = 30 and zeal = 0.5", method
    )
    sparlab("replay", "my-pilot", rounds["participant"].iloc[0], "--check")

    with Path("my-study/mine.py").open("a", encoding="utf-8") as file:
        file.write("LIMIT = 1\n")
    again = sparlab("simulate", "my-study", "--out", "my-pilot", "--participants", 6, code=2)
    assert "another protocol, character or opponent" in again.err


def test_a_failure_marks_the_round_and_the_session_resumes_as_if_undisturbed(sparlab, screen, study, tmp_path):
    undisturbed = copy_of(study, "undisturbed")
    assert attend(undisturbed, "P1", Scripted()) is Ending.FINISHED
    (study / "code" / "fail in 2").touch()
    told = sparlab("run", study, "P1", "--new", code=2).err
    assert re.search(r"moody.py:Moody raised ValueError: out of ideas\n  moody.py, line 19.*\n.*marked as failed", told)
    assert screen.shown[-1] == "The game has stopped"
    rounds = rounds_of(study)
    assert rounds[["status", "frames"]].to_numpy().tolist() == [["complete", 120], ["failed", 64]]
    assert "out of ideas" in rounds["failure"][1]

    (study / "code" / "fail in 2").unlink()
    sparlab("run", study, "P1")
    assert rounds_of(study)["attempt"].tolist() == [1, 1, 2]
    assert counted_keys(study) == counted_keys(undisturbed)
    assert len(set(counted_keys(study)[-120:])) == 3
    sparlab("replay", study, "P1", "--check")
    sparlab("export", study, "--out", tmp_path / "tables")
    assert exported(tmp_path / "tables", "rounds")["status"].tolist() == ["complete", "failed", "complete"]


def test_mended_code_must_be_acknowledged_and_both_versions_are_kept(sparlab, screen, study, tmp_path):
    file, other = study / "code" / "moody.py", copy_of(study, "other")
    (study / "code" / "fail in 1").touch()
    assert "Mine cannot play. code/moody.py:Moody raised ValueError" in sparlab("check", study, code=2).err
    sparlab("run", study, "P1", "--new", code=2)
    mended = MOODY.replace('raise ValueError("out of ideas")', "pass").replace("Action.JUMP if", "None if True or")
    file.write_text(mended, encoding="utf-8")
    assert "code/moody.py: its code has changed" in sparlab("run", study, "P1", code=2).err
    sparlab("amend", study, "--reason", "It ran out of ideas")
    file.write_text(f"# a comment\n{mended}", encoding="utf-8")
    assert "goes on with the amended code/moody.py" in sparlab("run", study, "P1").out
    assert "it pressed no key" in sparlab("check", study).out

    for folder in (study, other):
        sparlab("sync", folder, tmp_path / "hub.sqlite")
    for table, text in (("sessions", MOODY), ("sittings", f"# a comment\n{mended}")):
        sources = query(other, f"SELECT opponent_sources FROM {table} JOIN protocols ON digest = protocol")
        assert json.loads(sources["opponent_sources"].item()) == {"code/moody.py": text}
    sparlab("amend", other, "--restore")
    assert (other / "code" / "moody.py").read_text(encoding="utf-8") == mended
    assert [path.read_text(encoding="utf-8") for path in other.glob("code/moody-replaced-*.py")] == [MOODY]
    for command in (["status", other], ["report", other], ["replay", other, "P1", "--check"]):
        sparlab(*command)
    assert not list(other.rglob("ran.txt"))
    page = (other / "report" / "index.html").read_text(encoding="utf-8")
    assert "crashed in 1 attempt at a round (Mine)" in section(page, "quality")
    assert "pressed no key in 2 of their 2 counted rounds (Mine)" in section(page, "quality")
    assert "the changes were: code/moody.py: its code has changed" in section(page, "method")
    assert "In 1 session, the opponents’ amended files took over" in section(page, "method")


def test_a_file_that_is_imported_by_name_in_play_runs_only_once_it_is_listed_and_so_recorded(sparlab, screen, study):
    (study / "code" / "lib").mkdir()
    for name, text in {"lib/net": "import layer", "lib/layer": "", "moody": HIDDEN_IMPORT}.items():
        (study / "code" / f"{name}.py").write_text(text, encoding="utf-8")
    assert "add it to this opponent's line 'imports: [code/lib/net.py]'" in sparlab("run", study, "--new", code=2).err
    edit_study(study, against("code/moody.py", imports=["code/lib/net.py"]))
    sparlab("run", study, "--new")
    (study / "code" / "lib" / "layer.py").write_text("SIZE = 2", encoding="utf-8")
    assert "code/lib/layer.py: its code has changed" in sparlab("run", study, "--new", code=2).err


def test_one_that_cannot_load_costs_no_participant(sparlab, screen, study, tmp_path):
    (study / "code" / "moody.py").write_text(f"import no_such_library\n{MOODY}", encoding="utf-8")
    for command in (["run", study, "--new"], ["simulate", study, "--out", tmp_path / "pilot"]):
        assert "No module named 'no_such_library'" in sparlab(*command, code=2).err
    assert query(study, "SELECT * FROM participants").empty
    assert not (tmp_path / "pilot").exists()


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        ({"base": "../moody.py"}, "(opponents.Mine.base): ../moody.py is outside the study folder"),
        ({"base": "C:\\moody.py"}, "outside the study folder"),
        ({"base": "moody.py"}, "There is no file"),
        ({"base": "code/moody.py:Moody:speed=2"}, "give each parameter a line of its own"),
        ({"base": "code/moody.py", "speed": 2}, "(opponents.Mine.speed): There is no setting 'speed'"),
        ({"base": "moody"}, "'base: mine.py:gentle' for code of your own"),
    ],
)
def test_mistakes_in_the_protocol_s_entry(sparlab, study, entry, told):
    edit_study(study, against(**entry))
    assert told in sparlab("check", study, code=2).err


@pytest.fixture
def with_a_pyftg_ai(study, ais):
    shutil.copy(ais.__file__, study)
    return study


def test_a_pyftg_ai_is_a_participant_s_opponent(sparlab, screen, with_a_pyftg_ai, monkeypatch):
    study = with_a_pyftg_ai
    edit_study(study, against("pyftg_ais.py:Kicker"))
    monkeypatch.setenv("SPARLAB_PYFTG_PYTHON", "no-such-python")
    assert "Set it to the path of a Python" in sparlab("check", study, code=2).err
    monkeypatch.setenv("SPARLAB_PYFTG_PYTHON", sys.executable)
    sparlab("run", study, "P1", "--new")
    rounds = rounds_of(study)
    assert rounds["status"].tolist() == ["complete"] * 2
    assert rounds["opponent_attacks"].min() > 0
    assert "class Kicker" in query(study, "SELECT opponent_sources FROM protocols")["opponent_sources"].item()


@pytest.mark.parametrize(("sleep", "told"), [(0, "raised RuntimeError: lost its footing"), (60, "has stalled")])
def test_a_pyftg_ai_that_fails_does_not_stand_idle(sparlab, screen, with_a_pyftg_ai, sleep, told):
    edit_study(with_a_pyftg_ai, against("pyftg_ais.py:Kicker", fails_in_round=2, sleep=sleep))
    assert f"pyftg_ais.py:Kicker {told}" in sparlab("run", with_a_pyftg_ai, "P1", "--new", code=2).err
    assert rounds_of(with_a_pyftg_ai)[["status", "frames"]].to_numpy().tolist() == [["complete", 120], ["failed", 35]]


def test_the_window_says_that_the_game_has_stopped_and_names_no_opponent(desktop, study):
    def straight_to_the_game(protocol):
        steps = protocol["sessions"][0]["steps"]
        steps[:] = [steps[0], steps[-2]]

    edit_study(study, straight_to_the_game)
    (study / "code" / "fail in 1").touch()
    desktop.start("run", study, "--new", "--paper-consent")
    desktop.read("Game 1 of 1")
    desktop.press("Return")
    desktop.read("The game has stopped")
    assert rounds_of(study)["status"].tolist() == ["failed"]
    desktop.press("Return")
    assert "out of ideas" in desktop.finish(2)
    assert not any("Mine" in title or "oody" in title for title in desktop.titles_seen)


def test_a_helper_that_comes_or_goes_is_a_change_of_design(sparlab, screen, study):
    optional = "try:\n    import tuning\nexcept ImportError:\n    pass\n"
    (study / "code" / "moody.py").write_text(optional + MOODY, encoding="utf-8")
    sparlab("run", study, "--new")
    (study / "code" / "tuning.py").write_text("SPEED = 2", encoding="utf-8")
    assert "code/tuning.py: its code has changed" in sparlab("run", study, "--new", code=2).err
    assert "tuning-replaced-" in sparlab("amend", study, "--restore").out
    sparlab("run", study, "--new")
    (study / "code" / "tuning.py").write_text("SPEED = 2", encoding="utf-8")
    sparlab("amend", study, "--reason", "Tuned")
    (study / "code" / "tuning.py").unlink()
    assert "code/tuning.py: its code has changed" in sparlab("run", study, "--new", code=2).err
