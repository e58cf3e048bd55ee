"""Each refusal exits with 2, says why and what to do, and changes nothing."""

import os
import subprocess
import sys

import pytest
from studies import Scripted, attend, contents, edit_study, save_character

from sparlab.games.fight import builtin_character
from sparlab.study.folder import open_study
from sparlab.study.locks import claim
from sparlab.study.roll import roll_of


@pytest.fixture
def refused(sparlab, folder):
    attend(folder, "Done1", Scripted())
    attend(folder, "Half1", Scripted(leave_at=(5, 1, 10)))

    def run(*arguments):
        before = contents(folder.parent)
        message = sparlab(*arguments, code=2).err
        assert contents(folder.parent) == before
        assert message.count("Error:") == 1
        return message

    return run


def test_the_wrong_participant_or_session(refused, folder, headless):
    assert "Nobody in" in refused("run", folder, "Done2")
    assert "give their ID, or --new" in refused("run", folder)
    assert "Done1 is already enrolled" in refused("run", folder, "DONE1", "--new")
    assert "cannot be an ID" in refused("run", folder, "=1+1", "--new")
    assert "sparlab allocate" in refused("run", folder, "Ｄｏｎｅ１")
    assert "cannot do Day 2 before finishing Day 1" in refused("run", folder, "Half1", "--session", 2)
    assert "cannot do Day 2 before finishing Day 1" in refused("run", folder, "--new", "--session", 2)
    assert "has already finished Day 1" in refused("run", folder, "Done1", "--session", 1)
    assert "no session 3" in refused("run", folder, "Done1", "--session", 3)
    study = open_study(folder)
    with claim(study, *roll_of(study, "Half1")):
        assert "in a session right now" in refused("run", folder, "half1")
        assert "in a session right now" in refused("withdraw", folder, "half1", "--erase", "--yes")
        assert "A session is running" in refused("sync", folder, folder.parent / "hub.sqlite")


def test_a_participant_who_has_finished(sparlab, refused, folder):
    sparlab("allocate", folder)
    attend(folder, "Done1", Scripted())
    assert "has finished every session" in refused("run", folder, "Done1")


def test_nothing_is_overwritten(sparlab, refused, folder):
    assert "already holds protocol.yaml" in refused("new", folder, "--from", "ishihara2018")
    assert "is a file" in refused("new", folder / "protocol.yaml")
    assert "never mixes" in refused("demo", "--out", folder)
    assert "never mixes" in refused("simulate", folder, "--out", folder)
    sparlab("export", folder, "--out", folder / "tables")
    assert "already exists" in refused("export", folder, "--out", folder / "tables")


def test_a_missing_database_is_not_replaced_by_an_empty_one(refused, folder):
    (folder / "data" / "study.sqlite").rename(folder / "data" / "moved.sqlite")
    assert "is missing" in refused("report", folder)
    (folder / "data" / "study.sqlite").touch()
    assert "is empty" in refused("report", folder)


def test_wrong_names_and_paths(refused, folder):
    assert "Did you mean 'ishihara2018'" in refused("new", folder / "other", "--from", "ishihara2019")
    assert "not a study folder" in refused("status", folder / "data")
    assert "no opponent named" in refused("play", "Bob")
    assert "cannot use" in refused("export", folder, "--out", folder / "protocol.yaml" / "tables")


def test_a_broken_protocol_character_or_font(refused, folder):
    edit_study(folder, lambda protocol: protocol["sessions"][0]["steps"][0].update(title="Consent \U0010fff0"))
    assert "cannot show U+10FFF0" in refused("run", folder, "--new")
    edit_study(folder, lambda protocol: protocol["display"].update(font="protocol.yaml"))
    assert "Cannot read the font" in refused("check", folder)
    edit_study(folder, lambda protocol: protocol["game"].update(character="mine"))
    assert "no character folder" in refused("run", folder, "--new")
    save_character(builtin_character(), folder / "mine")
    (folder / "mine" / "gSetting.txt").write_text("300,320", encoding="utf-8")
    assert "needs two lines" in refused("run", folder, "--new")
    (folder / "protocol.yaml").write_text("", encoding="utf-8")
    assert "holds no settings" in refused("report", folder)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_without_a_display_nobody_is_enrolled(folder):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "SDL_VIDEODRIVER")
    before = contents(folder)
    ended = subprocess.run(
        [sys.executable, "-m", "sparlab", "run", str(folder), "--new"],
        env={name: value for name, value in os.environ.items() if name not in unset},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        check=False,
    )
    assert ended.returncode == 2
    assert "Cannot open a window" in ended.stderr
    assert "Traceback" not in ended.stderr
    assert contents(folder) == before
