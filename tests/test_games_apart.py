"""With either game's folder deleted, everything else works."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from studies import edit_study, shorten, write_study

from sparlab import Study

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]
STUDIES = {"fight": "demediuk2019", "field": "kim2015"}


@pytest.mark.parametrize(("kept", "deleted"), [("fight", "field"), ("field", "fight")])
def test_the_rest_works_without_a_games_folder(tmp_path, kept, deleted):
    # With its times, which Numba's cache goes by.
    package = shutil.copytree(ROOT / "experiment" / "sparlab", tmp_path / "installed" / "sparlab")
    shutil.copytree(ROOT / "protocols", package / "protocols")
    shutil.rmtree(package / "games" / deleted)
    other = Study(write_study(tmp_path / "other", shorten, source=STUDIES[deleted]))
    results = other.simulate(tmp_path / "earlier", participants=2).report_path.with_name("results.csv")
    before = results.read_bytes()

    def sparlab(*arguments, code=0):
        environment = os.environ | {"PYTHONPATH": str(package.parent), "SDL_VIDEODRIVER": "dummy"}
        command = [sys.executable, "-m", "sparlab", *arguments]
        done = subprocess.run(
            command, capture_output=True, cwd=tmp_path, env=environment, check=False, encoding="utf-8"
        )
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    commands = sparlab("--help")
    assert (" match " in commands, " field " in commands) == (kept == "fight", kept == "field")
    sparlab("new", "study", "--from", STUDIES[kept], "--language", "de")
    edit_study(tmp_path / "study", shorten)
    sparlab("check", "study")
    sparlab("simulate", "study", "--out", "pilot", "--participants", "2", "--workers", "1")
    sparlab("replay", "pilot", Study(tmp_path / "pilot").status().participant[0], "--check")
    sparlab("export", "pilot", "--out", "tables")
    sparlab("analyze", "tables/data/description-wide_data.csv", "--out", "again")
    sparlab(*(["match", "idle", "expert", "--rounds", "1"] if kept == "fight" else ["field", "--crossings", "2"]))

    assert f"There is no game named '{deleted}'" in sparlab("check", "other", code=2)
    # What it declared is stored with its studies.
    results.unlink()
    sparlab("report", "earlier")
    sparlab("export", "earlier", "--out", "earlier tables")
    assert results.read_bytes() == before
