"""Files beside the database: backups, the report's folder, cloud services, and erasures that meet an obstacle."""

import json
import shutil
import sqlite3
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from sqlalchemy import event
from sqlalchemy.pool import Pool
from studies import Scripted, attend, brief, contents, copy_of, files_holding, query, write_study

from sparlab.store import Database, Fault, StoreError, backups
from sparlab.study.folder import open_study


@pytest.fixture(scope="module")
def run_once(tmp_path_factory):
    folder = write_study(tmp_path_factory.mktemp("keeping") / "study", brief)
    for name in ("Hanako", "Stays"):
        attend(folder, name, Scripted())
    backups.back_up(open_study(folder).database)
    return folder


@pytest.fixture
def study(run_once, tmp_path):
    return shutil.copytree(run_once, tmp_path / "私の study")


def test_the_last_backup_by_name_is_the_newest_whatever_the_clock(study, monkeypatch):
    class Ahead(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(UTC) + timedelta(days=400)

    database, folder = open_study(study).database, study / "data" / "backups"
    shutil.copy(database.path, folder / "study-20990101-000000-000000.sqlite")
    with monkeypatch.context() as patch:
        patch.setattr(backups, "datetime", Ahead)
        backups.back_up(database)
    made = []
    for _ in range(5):
        made.append(backups.back_up(database))
        assert max(folder.iterdir()) == made[-1]
    assert sorted(folder.iterdir()) == made


def test_a_read_only_copy_is_exported_and_is_not_called_damaged(sparlab, study, read_only, tmp_path):
    read_only()
    assert "cannot note this export" in sparlab("export", study, "--out", tmp_path / "tables").out
    assert files_holding(tmp_path / "tables", "Hanako")
    told = sparlab("note", study, "Hanako", "Hello", code=2).err
    assert ("read-only" in told, "damaged" in told) == (True, False)


@pytest.mark.parametrize("name", ["results.csv", "index.html", "figures/figure-01-answers-1.svg"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_report_overwrites_only_what_it_wrote(sparlab, study, name, is_edited):
    if is_edited:
        sparlab("report", study)
    (mine := study / "report" / name).parent.mkdir(parents=True, exist_ok=True)
    with mine.open("a", encoding="utf-8") as file:
        file.write("my own work")
    before = contents(study / "report")
    assert str(mine) in sparlab("report", study, code=2).err
    assert contents(study / "report") == before
    assert (str(mine) in sparlab("withdraw", study, "Hanako", "--erase", "--yes").out) == is_edited
    assert mine.read_bytes() == before[mine]


def test_a_report_from_before_manifests_is_replaced(sparlab, study):
    sparlab("report", study)
    (study / "report" / "sparlab-manifest.json").unlink()
    sparlab("withdraw", study, "Hanako", "--erase", "--yes")
    assert not files_holding(study, "Hanako")
    assert "index.html" in json.loads((study / "report" / "sparlab-manifest.json").read_bytes())


def test_an_erasure_that_meets_an_open_file_is_unfinished_until_any_command_finishes_it(sparlab, study, monkeypatch):
    def unlink(path, missing_ok=False, unlink=Path.unlink):
        if path.name == "results.csv":
            raise PermissionError(13, "The file is open in another program", str(path))
        unlink(path, missing_ok)

    sparlab("report", study)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlink)
        assert "results.csv: The file is open" in sparlab("withdraw", study, "Hanako", "--erase", "--yes", code=2).err
        assert not files_holding(study / "data", "Hanako")
        for command in (["status"], ["check"], ["note", "Stays", "Hello"]):
            assert "UNFINISHED" in sparlab(command[0], study, *command[1:]).out
        assert "UNFINISHED" in sparlab("rehearse", study, "--session", 3, code=2).out
        assert "erasure is unfinished" in sparlab("status", study, "Hanako", code=2).err
    assert "have now been carried out" in sparlab("status", study).out
    assert "had their data erased" in (study / "report" / "index.html").read_text(encoding="utf-8")
    assert "has been erased" in sparlab("status", study, "Hanako", code=2).err


def test_an_erasure_that_cannot_rewrite_the_database_takes_the_backups_and_hides_the_rest(sparlab, study, tmp_path):
    def refuse_deleting(connection, _):
        connection.set_authorizer(
            lambda action, table, *_: int(action == sqlite3.SQLITE_DELETE and table == "participants")
        )

    event.listen(Pool, "connect", refuse_deleting)
    try:
        assert "UNFINISHED" in sparlab("withdraw", study, "Hanako", "--erase", "--yes", code=2).err
        assert files_holding(study, "Hanako") == ["study.sqlite"]
        assert "Hanako" not in sparlab("status", study).out
        sparlab("export", study, "--out", tmp_path / "tables", "--include-withdrawn", "--include-excluded")
        assert not files_holding(tmp_path / "tables", "Hanako")
    finally:
        event.remove(Pool, "connect", refuse_deleting)
    sparlab("status", study)
    assert not files_holding(study, "Hanako")
    assert query(study, "SELECT DISTINCT participant FROM rounds").participant.tolist() == ["Stays"]


def test_exports_and_databases_within_a_copied_folder_are_named(sparlab, study):
    sparlab("export", study, "--out", study / "tables")
    station = copy_of(study, "station B")
    aside = shutil.copy(station / "data" / "study.sqlite", station / "data" / "old.sqlite")
    told = sparlab("withdraw", station, "Hanako", "--erase", "--yes").out
    assert all(str(path) in told for path in (study / "tables", station / "tables", aside))


@pytest.mark.parametrize(
    ("place", "mark", "service"),
    [
        ("OneDrive - 東北大学/ドキュメント", None, "OneDrive"),
        ("Dropbox (Lab)", None, "Dropbox"),
        ("G/マイドライブ", None, "Google Drive"),
        ("Library/CloudStorage/Box-Box", None, "Box"),
        ("Library/Mobile Documents/com~apple~CloudDocs", None, "iCloud Drive"),
        ("Renamed", ".dropbox", "Dropbox"),
        ("Documents", ".tmp.driveupload", "Google Drive"),
        ("Cloud/Documents", None, "OneDrive"),
    ],
)
def test_a_mirrored_folder_is_refused_with_the_cure(sparlab, study, tmp_path, monkeypatch, place, mark, service):
    monkeypatch.setenv("OneDriveCommercial", str(tmp_path / "Cloud"))
    (mirrored := tmp_path / place).mkdir(parents=True)
    if mark:
        (mirrored / mark).touch()
    moved = shutil.copytree(study, mirrored / "moved")
    for command in (
        ["new", mirrored / "new"],
        ["sync", study, mirrored / "hub.sqlite"],
        ["run", moved, "--new"],
        ["check", moved],
        ["sync", moved, tmp_path / "hub.sqlite"],
    ):
        assert f"{service} mirrors" in sparlab(*command, code=2).err
    assert {path.name for path in mirrored.iterdir()} - {mark} == {"moved"}
    assert "Stays" in sparlab("status", moved).out


def test_folders_that_only_sound_like_a_service_are_accepted(sparlab, tmp_path):
    (tmp_path / ".dropbox").mkdir()  # its settings, in a home folder
    sparlab("new", tmp_path / "Dropbox-free" / "OneDriveStudy")


def test_an_erasure_makes_room_for_its_marker_on_a_disk_that_is_quite_full(sparlab, study, monkeypatch):
    def writing(database, writing=Database.writing):
        if files_holding(study / "data" / "backups", "Hanako"):
            raise StoreError("The disk is full.", Fault.FULL)
        return writing(database)

    monkeypatch.setattr(Database, "writing", writing)
    sparlab("withdraw", study, "Hanako", "--erase", "--yes")
    assert (files_holding(study, "Hanako"), len(files_holding(study / "data" / "backups", "Stays"))) == ([], 1)
