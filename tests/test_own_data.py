"""The data files of a study's own opponents are part of its design, and each game has a copy of its own."""

import pytest
from studies import Scripted, attend, contents, copy_of, edit_study, files_holding, query, shorten, write_study

from sparlab.study.folder import open_study

pytestmark = pytest.mark.slow

# It jumps in as many rounds as it has ever begun, by the count in its file.
LEARNER = """
import json, logging
from pathlib import Path

LOG = "log.txt"
logging.basicConfig(filename="run.log", level=logging.INFO, format="%(message)s")

class Learner:
    def start_round(self):
        file = Path(__file__).parent / "weights.json"
        self.rounds = json.loads(file.read_text()) + 1
        file.write_text(json.dumps(self.rounds))
        with open(LOG, "a") as log:
            log.write(f"learnt {self.rounds};")
        logging.info("round %d", self.rounds)

    def act(self, view):
        return [self.rounds]
"""


def against_mine(protocol, **entry):
    shorten(protocol, round_seconds=1)
    protocol["opponents"]["Mine"] = {"base": "mine.py", **entry}
    protocol["sessions"][0]["steps"][-2]["against"] = ["Mine", "Mine"]


@pytest.fixture
def study(tmp_path):
    folder = write_study(tmp_path / "私の study", against_mine)
    for name, text in {"mine.py": LEARNER, "weights.json": "0", "log.txt": "old", "notes.txt": "mine"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def learnt(folder):
    sql = """SELECT max(opponent_keys) AS keys FROM frames JOIN rounds USING (round_id)
             WHERE status = 'complete' AND game > 0 GROUP BY round_id ORDER BY round_id"""
    return query(folder, sql)["keys"].tolist()


def test_every_game_starts_from_the_recorded_files_and_what_it_writes_is_kept_apart(sparlab, study, tmp_path):
    before = contents(study)
    sparlab("check", study)
    sparlab("simulate", study, "--out", tmp_path / "pilot", "--participants", 1, "--workers", 1)
    assert contents(study) == before
    assert learnt(tmp_path / "pilot")[:4] == [1, 2, 1, 2]

    attend(study, "Hanako", Scripted(leave_at=(5, 2, 30)))
    attend(study, "Hanako", Scripted())
    assert learnt(study) == [1, 2, 1, 2]
    assert (study / "weights.json").read_text(encoding="utf-8") == "0"
    logs = [path.read_text(encoding="utf-8") for path in study.glob("data/opponents/Hanako-*/*/log.txt")]
    assert logs == ["learnt 1;learnt 2;"] * 3
    logs = [path.read_text(encoding="utf-8") for path in study.glob("data/opponents/Hanako-*/*/run.log")]
    assert logs == ["round 1\nround 2\n"] * 3
    sparlab("withdraw", study, "Hanako", "--erase", "--yes")
    assert not files_holding(study, "learnt 1")


def test_a_replaced_file_is_a_change_of_design_and_travels_with_it(sparlab, screen, study, tmp_path):
    other = copy_of(study, "other")
    sparlab("run", study, "A", "--new")
    for name in ("notes.txt", "log.txt"):
        (study / name).write_text("no part of it", encoding="utf-8")
    sparlab("check", study)
    (study / "weights.json").write_text("5", encoding="utf-8")
    for command in (["run", "--new"], ["report"]):
        assert "weights.json: its content has changed" in sparlab(command[0], study, *command[1:], code=2).err
    sparlab("amend", study, "--reason", "Better weights")
    for station in (study, other):
        sparlab("sync", station, tmp_path / "hub.sqlite")
    sparlab("amend", other, "--restore")
    sparlab("run", other, "B", "--new")
    assert learnt(other) == [1, 2, 1, 2, 6, 7, 6, 7]


@pytest.mark.parametrize(
    ("name", "cure"),
    [
        ("'notes' + '.txt'", "data_files: [notes.txt]"),
        ("FULL", "by its full path"),
        ("'../weights.json'", "Move it inside"),
    ],
)
def test_a_file_that_would_not_be_recorded_is_refused_even_if_the_error_is_caught(sparlab, study, name, cure):
    reading = (
        f"try:\n    open({name.replace('FULL', repr(str(study / 'notes.txt')))}).read()\nexcept Exception:\n    pass\n"
    )
    (study.parent / "weights.json").touch()
    (study / "mine.py").write_text(reading + LEARNER, encoding="utf-8")
    assert cure in sparlab("check", study, code=2).err
    if "data_files" in cure:
        edit_study(study, lambda protocol: against_mine(protocol, data_files="notes.txt"))
        sparlab("check", study)


def test_own_parameters_may_be_called_like_sparlabs_later_keys(sparlab, study):
    code = "def mine(before, after, ties=0.5, data_files=''):\n    return ties * after.own.hp\n"
    (study / "mine.py").write_text(code, encoding="utf-8")
    edit_study(study, lambda protocol: against_mine(protocol, ties=2, data_files="notes.txt"))
    assert open_study(study, may_run=True).design.game.opponents["Mine"].arguments == {
        "ties": 2,
        "data_files": "notes.txt",
    }
    attend(study, "A", Scripted())
    sparlab("report", study)
