"""The database file and the background writer."""

import errno
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import URL, NullPool, create_engine, select, text
from studies import Scripted, attend, brief, copy_of, edit_study, query, simulated_data

from sparlab.store import Database, Identity, Pilot, StoreError, Writer, migrations, schema
from sparlab.store.backups import back_up
from sparlab.study.folder import write_whole


@pytest.fixture
def database(tmp_path):
    (tmp_path / "実験 #1 100%").mkdir()
    return Database(tmp_path / "実験 #1 100%" / "study.sqlite", create_as=Identity())


def enrolling(name):
    row = {"participant": name, "enrolment": name[:9], "recorded_at": "", "station": ""}
    return lambda connection: connection.execute(schema.participants.insert(), row)


def enrolled(database):
    return [row.participant for row in database.rows(select(schema.participants))]


def test_the_file_alone_holds_everything_and_is_synced_in_full(database):
    with database.reading() as connection:
        names = ("journal_mode", "synchronous", "fullfsync", "foreign_keys", "secure_delete")
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names] == ["delete", 3, 1, 1, 1]


@pytest.fixture
def mac(monkeypatch, database):
    """A Mac's call for emptying the drive's cache. It notes the name that each file or folder has at that time."""

    def fcntl(descriptor, command):
        assert command == system.F_FULLFSYNC
        paths = [database.path.parent, *database.path.parent.rglob("*")]
        system.flushed += [path for path in paths if os.path.samestat(path.stat(), os.fstat(descriptor))]

    if sys.platform == "win32":
        pytest.skip("Windows cannot open a folder, so it cannot stand in for a Mac")
    system = SimpleNamespace(F_FULLFSYNC=51, fcntl=fcntl, flushed=[])
    monkeypatch.setitem(sys.modules, "fcntl", system)
    monkeypatch.setattr("sparlab.store.disk.sys", SimpleNamespace(platform="darwin"))
    return system


def test_a_commit_empties_its_journal_and_leaves_none_behind(database):
    with database.writing() as connection:
        enrolling("A")(connection)
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "truncate"
    assert enrolled(database) == ["A"]
    assert list(database.path.parent.iterdir()) == [database.path]


def test_backups_and_whole_files_leave_a_mac_s_drive_cache(database, mac):
    folder = database.path.parent
    backup = back_up(database)
    assert mac.flushed[-2:] == [backup.with_suffix(".partial"), backup.parent]
    write_whole(folder / "hubs.json", "{}")
    assert mac.flushed[-2:] == [folder / "hubs.json.partial", folder]


def test_a_share_that_cannot_flush_in_full_still_takes_files(database, mac):
    def refuse(descriptor, command):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    mac.fcntl = refuse
    with database.writing() as connection:
        enrolling("A")(connection)
    assert enrolled(Database(back_up(database))) == ["A"]


def test_a_locked_database_holds_up_nobody_and_loses_nothing(database):
    with Writer(database) as writer, closing(sqlite3.connect(database.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for name in "abc":
            writer.submit(enrolling(name))
        assert not writer.wait(0.2)
        assert writer.seconds_behind > 0
        other.rollback()
    assert enrolled(database) == ["a", "b", "c"]


def test_a_failed_save_is_repeated_and_nothing_is_doubled(database):
    room = {"pages": 1}

    def fill_the_disk(connection):
        connection.exec_driver_sql(f"PRAGMA max_page_count = {room['pages']}")
        enrolling("b" * 100_000)(connection)

    with Writer(database) as writer:
        writer.submit(enrolling("a"))
        writer.submit(fill_the_disk)
        while writer.last_error is None:
            assert not writer.wait(0.05)
        assert "disk is full" in writer.problem
        room["pages"] = 10_000
    assert [name[0] for name in enrolled(database)] == ["a", "b"]


def test_a_newer_schema_is_refused_untouched(database):
    with database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = database.path.read_bytes()
    with pytest.raises(StoreError, match="Upgrade sparlab"):
        Database(database.path)
    assert database.path.read_bytes() == before


def test_the_migrations_build_the_schema(database):
    assert migrations.revisions()[0] == schema.REVISION
    with database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
        assert "WITHOUT ROWID" in connection.scalar(text("SELECT sql FROM sqlite_master WHERE name = 'frames'"))


def test_a_pilot_from_the_first_schema_opens(tmp_path):
    engine = create_engine(URL.create("sqlite", database=str(tmp_path / "old.sqlite")), poolclass=NullPool)
    with engine.begin() as connection:
        command.upgrade(migrations.configuration(connection), "0001")
        connection.exec_driver_sql("INSERT INTO study VALUES ('key', '', 1, 7, 38)")
    assert Database(tmp_path / "old.sqlite").identity == Identity("key", Pilot(seed=7, participants=38, dropouts=0))


def as_second_schema(folder):
    """Rewrite a study's file as the sparlab with only the fighting game kept it."""
    path, newer = folder / "data" / "study.sqlite", folder / "newer.sqlite"
    path.rename(newer)
    with create_engine(URL.create("sqlite", database=str(path)), poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql("ATTACH ? AS newer", (str(newer),))
        command.upgrade(migrations.configuration(connection), "0002")
        for name in schema.metadata.tables:
            columns = ", ".join(row.name for row in connection.exec_driver_sql(f"PRAGMA main.table_info({name})"))
            for column, file in (("settings", "gSetting.txt"), ("motions", "Motion.csv")):
                columns = columns.replace(f"character_{column}_text", f"""game_files ->> '$."{file}"'""")
            if columns:
                connection.exec_driver_sql(f"INSERT INTO main.{name} SELECT {columns} FROM newer.{name}")
        connection.exec_driver_sql("""UPDATE rivals SET frames_json = replace(frames_json, ',null]', ']'),
                                      rows_json = replace(rows_json, ', "details": null', '')""")
        later = ("levels", "failure", "protocol", "pauses", "paused_ms", "input_device", "sound", "first_frame_at")
        for cell in (f', "{name}": null' for name in later):
            connection.exec_driver_sql("UPDATE rivals SET rows_json = replace(rows_json, ?, '')", (cell,))


def test_fights_and_their_rivals_from_the_second_schema_open_whole(sparlab, folder, tmp_path):
    edit_study(folder, brief)
    attend(folder, "A", Scripted(leave_at=(5, 1, 50)))
    other = copy_of(folder, "other")
    for seed, station in enumerate((other, folder)):
        attend(station, "A", Scripted(seed))
        sparlab("sync", station, tmp_path / "hub.sqlite", code=seed)
    before = simulated_data(folder)
    as_second_schema(folder)
    assert "details" not in query(folder, "SELECT * FROM frames").columns
    sparlab("status", folder)
    assert simulated_data(folder) == before
    sparlab("settle", folder, "A", "--keep", 2)
    sparlab("replay", folder, "A", "--check")
    keys = "SELECT participant_keys FROM frames"
    assert query(folder, keys).equals(query(other, keys))


def test_an_upgrade_on_a_full_disk_says_so_and_changes_nothing(folder, monkeypatch):
    attend(folder, "A", Scripted())
    as_second_schema(folder)
    path = folder / "data" / "study.sqlite"
    before = path.read_bytes()
    monkeypatch.setattr(Database, "_BEGIN_MIGRATING", ("PRAGMA max_page_count = 1", *Database._BEGIN_MIGRATING))
    with pytest.raises(StoreError, match="Make room"):
        Database(path)
    assert path.read_bytes() == before


LATER_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{head}"

def upgrade():
    with op.batch_alter_table("participants", recreate="always") as table:
        table.add_column(sa.Column("later", sa.Text()))
    {ending}
"""


def test_an_upgrade_keeps_every_row_or_else_changes_nothing(folder, tmp_path, monkeypatch):
    attend(folder, "A", Scripted())
    path, frames, head = folder / "data" / "study.sqlite", query(folder, "SELECT * FROM frames"), schema.REVISION
    later = shutil.copytree(migrations.FOLDER, tmp_path / "later 100%")
    monkeypatch.setattr(migrations, "FOLDER", later)
    monkeypatch.setattr(schema, "REVISION", "9000")

    (later / "versions" / "9000.py").write_text(LATER_MIGRATION.format(head=head, ending="1 / 0"), encoding="utf-8")
    before = path.read_bytes()
    with pytest.raises(ZeroDivisionError):
        Database(path)
    assert path.read_bytes() == before

    (later / "versions" / "9000.py").write_text(LATER_MIGRATION.format(head=head, ending=""), encoding="utf-8")
    Database(path)
    assert query(folder, "SELECT participant, later FROM participants").participant.tolist() == ["A"]
    assert query(folder, "SELECT * FROM frames").equals(frames)


def test_the_newest_backups_are_kept_and_a_damaged_database_displaces_none(database):
    with database.writing() as connection:
        for number in range(500):
            enrolling(f"{number:09}" * 20)(connection)
    made = [back_up(database) for _ in range(7)]
    assert sorted(made[0].parent.iterdir()) == made[2:]
    assert enrolled(Database(made[-1])) == enrolled(database)

    data = database.path.read_bytes()
    database.path.write_bytes(data[:-40_000] + b"\xff" * 40_000)
    with pytest.raises(StoreError, match="damaged"):
        back_up(database)
    assert sorted(made[0].parent.iterdir()) == made[2:]


def test_other_files_are_refused_untouched(tmp_path):
    plain, foreign = tmp_path / "text.sqlite", tmp_path / "foreign.sqlite"
    plain.write_text("participant,age\n" * 100, encoding="utf-8")
    with closing(sqlite3.connect(foreign)) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    for path, message in ((plain, "not a database"), (foreign, "not a sparlab database")):
        before = path.read_bytes()
        with pytest.raises(StoreError, match=message):
            Database(path)
        assert path.read_bytes() == before
