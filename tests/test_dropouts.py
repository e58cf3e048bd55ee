"""Simulated participants who give up."""

import pytest
from studies import brief, query, section, simulated_data, write_study

from sparlab.api.reports import report_study
from sparlab.pilot.pilot_folder import open_pilot
from sparlab.pilot.simulation import run_pilot, sessions_to_do
from sparlab.pilot.workers import Workers
from sparlab.store import Pilot
from sparlab.study.design import Design

PILOT = Pilot(seed=3, participants=16, dropouts=12)


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    root = tmp_path_factory.mktemp("dropouts")
    study = open_pilot(Design.from_folder(write_study(root / "study", brief)), root / "pilot", PILOT)
    assert sessions_to_do(study) == len(list(run_pilot(study, Workers())))
    assert sessions_to_do(study) == 0
    return study


def test_they_leave_in_a_round_at_a_page_or_between_days_and_the_rest_finish(pilot):
    people = query(
        pilot.folder,
        """SELECT kind IS NOT NULL AS withdrawn, participant IN (SELECT participant FROM allocations) AS allocated,
           (SELECT COUNT(*) FROM sessions s WHERE s.participant = p.participant) AS begun,
           (SELECT COUNT(finished_at) FROM sessions s WHERE s.participant = p.participant) AS finished,
           participant IN (SELECT participant FROM rounds WHERE status = 'interrupted') AS in_a_round
           FROM participants p LEFT JOIN events USING (enrolment)""",
    )
    assert people.query("withdrawn == 0").finished.tolist() == [2] * 4
    gone = people.query("withdrawn == 1")
    assert len(gone) == 12
    assert (gone.allocated == (gone.finished == 1)).all()
    assert set(zip(gone.begun, gone.finished, strict=True)) == {(1, 0), (1, 1), (2, 1)}
    assert set(gone.query("begun > finished").in_a_round) == {0, 1}


def test_the_report_accounts_for_them(pilot):
    page = report_study(pilot).read_text(encoding="utf-8")
    flow = section(page, "participants")
    assert all(
        words in flow for words in ("16 Enrolled", "Withdrew after Day 1", "before finishing Day 1", "4 Compared")
    )
    assert "Interim" not in page
    assert "--participants 16 --seed 3 --dropouts 12" in section(page, "provenance")


def test_a_pilot_that_is_cut_off_among_them_ends_the_same(pilot, tmp_path):
    for count in (5, 14):
        running = run_pilot(open_pilot(pilot.design, tmp_path, PILOT), Workers(1))
        for _ in range(count):
            next(running)
        running.close()
    list(run_pilot(open_pilot(pilot.design, tmp_path, PILOT), Workers(1)))
    assert simulated_data(tmp_path) == simulated_data(pilot.folder)


def test_the_number_is_checked_and_is_part_of_the_pilot(sparlab, pilot):
    command = ("simulate", pilot.folder.with_name("study"), "--out", pilot.folder, "--participants", 16, "--seed", 3)
    assert "more than the 16" in sparlab(*command, "--dropouts", 17, code=2).err
    assert "--dropouts 12" in sparlab(*command, code=2).err
