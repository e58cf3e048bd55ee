"""Real kills at seeded moments. benchmarks/kills.py makes the comparisons, and does it 200 times."""

from random import Random

import pytest
from kills import kill_pilots, kill_sessions
from studies import query

from sparlab.pilot.pilot_folder import open_pilot
from sparlab.pilot.simulation import run_pilot
from sparlab.pilot.workers import Workers
from sparlab.store import Pilot
from sparlab.study.design import Design

pytestmark = pytest.mark.slow


def test_a_killed_session_loses_under_a_second_and_ends_as_an_undisturbed_one(tmp_path):
    assert max(kill_sessions(tmp_path, 3, Random(3))) <= 60


def test_a_killed_pilot_ends_as_an_undisturbed_one(tmp_path):
    assert kill_pilots(tmp_path, 2, Random(2), participants=3, round_seconds=6) >= 1


def test_a_pilot_that_was_killed_while_making_its_folder_goes_on(folder, tmp_path):
    design, pilot = Design.from_folder(folder), tmp_path / "pilot"
    (pilot / "data").mkdir(parents=True)
    (pilot / "data" / "study.sqlite").touch()
    open_pilot(design, pilot, Pilot(1, 1))
    (pilot / "protocol.yaml").unlink()
    assert list(run_pilot(open_pilot(design, pilot, Pilot(1, 1)), Workers(1))) == ["Day 1", "Day 2"]
    assert query(pilot, "SELECT simulated FROM study").simulated.tolist() == [1]
