"""What all commands have in common: how arguments are read, and --help."""

import os
import re
import sys
from types import SimpleNamespace

import pytest
from fightingice_files import frame_log, knock_out
from studies import Scripted, attend, brief, write_study

from sparlab.cli import PANELS, main

COMMANDS = [command.__name__ for commands in PANELS.values() for command in commands]
STILL = "class Still:\n    def act(self, view):\n        return None\n"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The commands run in another folder."""
    for name in ("home", "elsewhere"):
        (tmp_path / name).mkdir()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "elsewhere")
    return tmp_path / "home"


def test_a_note_is_stored_as_typed_on_windows(sparlab, home, monkeypatch):
    study = write_study(home / "study", brief)
    attend(study, "A", Scripted())
    notes = ["~20 min late", "~/ is a typo", "$OS and %OS%", "../*"]
    monkeypatch.setenv("OS", "Windows_NT")
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for note in notes:
        monkeypatch.setattr(sys, "argv", ["sparlab", "note", str(study), "A", note])
        with pytest.raises(SystemExit, match=r"^0$"):
            main()
    shown = sparlab("status", study, "A").out
    assert [note for note in notes if note in shown] == notes


def test_paths_may_start_at_home(sparlab, home):
    sparlab("new", "~/study")
    sparlab("sync", "~/study", "~/hub.sqlite")
    assert "Sent: nothing new" in sparlab("allocate", "~/study", "--hub", "~/hub.sqlite", code=2).out
    sparlab("new", "~old")
    assert sorted(path.name for path in home.iterdir()) == ["hub.sqlite", "study"]
    assert [path.name for path in home.with_name("elsewhere").iterdir()] == ["~old"]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("*.json", ["a1.json", "a2.json", "a[1].json"]),
        ("a?.json", ["a1.json", "a2.json"]),
        ("a[1].json", ["a[1].json"]),
        ("**/b.json", ["b.json"]),
    ],
)
def test_logs_may_be_named_by_a_pattern(sparlab, home, typed, read):
    (home / "log [old]" / "deeper").mkdir(parents=True)
    for name in ("a1.json", "a2.json", "a[1].json", "deeper/b.json"):
        (home / "log [old]" / name).write_bytes(frame_log([knock_out(30)]))
    rows = sparlab("logs", f"~/log [old]/{typed}", "--csv").out.splitlines()[1:]
    assert [row.partition(",")[0] for row in rows] == read


def test_players_may_be_named_by_a_pattern(sparlab, home):
    study = write_study(home / "study", brief)
    for name in ("one.py", "two.py"):
        (home / name).write_text(STILL, encoding="utf-8")
    shown = sparlab("match", "~/*.py", "--against", "idle", "--study", study, "--rounds", 1, "--workers", 1, "--csv")
    assert f"Players: {home / 'one.py'}  {home / 'two.py'}\n" in shown.err
    shown = sparlab("match", "~/*.py:Still", "--against", "idle", "--study", study, "--rounds", 1, "--workers", 1)
    assert f"{home / 'two.py'}:Still" in shown.err


def test_a_pattern_for_a_table_must_match_one(sparlab, home):
    rows = "".join(f"P{number},{number % 5},{number % 3}\n" for number in range(1, 9))
    (home / "a1.csv").write_text(f"participant,fun_A,fun_B\n{rows}", encoding="utf-8")
    command = ("analyze", "~/a[12].csv", "--out", "report", "--conditions", "A,B", "--measures", "fun")
    assert "Participants: 8" in sparlab(*command).out
    (home / "a2.csv").touch()
    assert "matches 2 files" in sparlab(*command, code=2).err


@pytest.mark.parametrize("command", [["logs"], ["match", "idle"], ["analyze", "--out", "report"]])
def test_a_pattern_that_matches_nothing_is_named(sparlab, home, command):
    assert "Nothing matches *.py" in sparlab(*command, "*.py", code=2).err


def test_a_seed_that_cannot_be_stored_is_refused(sparlab, folder, tmp_path):
    assert "--seed is too large" in sparlab("simulate", folder, "--out", tmp_path / "p", "--seed", 2**63, code=2).err


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_no_python_types(sparlab, command):
    page = re.sub(r"\x1b\[[\d;]*m", "", sparlab(*command.split(), "--help").out)
    assert re.search(r"--help +Show this", page)
    assert re.findall(r"<[a-z]\S*|[{}]|\[\[", page) == []
    assert re.search(rf"Usage: sparlab {command} ?\[OPTIONS\][][A-Z. ]*\n", page)
    assert ("The study folder." in page) == (f"{command} [OPTIONS] DIR" in page)
