"""The database file and the background writer."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from experiment.store import Database, StoreError, Writer, schema


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "実験 #1 100%" / "study.sqlite")


def enrolling(name):
    return lambda connection: connection.execute(schema.participants.insert().values(participant=name, enrolled_at=""))


def enrolled(database):
    return [row.participant for row in database.rows(select(schema.participants))]


def test_the_file_alone_holds_everything_and_is_synced_in_full(database):
    with database.reading() as connection:
        names = ("journal_mode", "synchronous", "foreign_keys", "secure_delete")
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names] == ["delete", 2, 1, 1]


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
        connection.execute(schema.study.update().values(schema_version=schema.SCHEMA_VERSION + 1))
    before = database.path.read_bytes()
    with pytest.raises(StoreError, match="Upgrade sparlab"):
        Database(database.path)
    assert database.path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    text, foreign = tmp_path / "text.sqlite", tmp_path / "foreign.sqlite"
    text.write_text("participant,age\n" * 100, encoding="utf-8")
    with closing(sqlite3.connect(foreign)) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    for path, message in ((text, "not a database"), (foreign, "not a sparlab database")):
        before = path.read_bytes()
        with pytest.raises(StoreError, match=message):
            Database(path)
        assert path.read_bytes() == before
