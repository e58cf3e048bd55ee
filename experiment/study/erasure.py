"""Erasing a participant, from the database's bytes and from all that sparlab has made of them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, select

from experiment.errors import InputError
from experiment.store import Database, schema
from experiment.store.backups import drop_backups_of
from experiment.study.enrolment import id_digest
from experiment.study.folder import Study
from experiment.study.locks import claim
from experiment.study.roll import Enrolled


@dataclass(frozen=True)
class Wiping:
    erased: int
    exports: list[str]  # that still hold their data


def erase_rows(connection: Connection, id_digests: Mapping[str, str | None]) -> None:
    """Delete these enrolments, and leave a marker that keeps a sync from bringing them back."""
    known = set(connection.scalars(select(schema.erasures.c.enrolment)))
    for enrolment in id_digests.keys() - known:
        row = {"enrolment": enrolment, "id_digest": id_digests[enrolment], "wiped": False}
        connection.execute(schema.erasures.insert(), row)
        for table in (schema.participants, schema.rivals, schema.events):
            connection.execute(table.delete().filter_by(enrolment=enrolment))


def require_erasable(person: Enrolled) -> None:
    if person.in_conflict and person.rival_enrolments:
        raise InputError(
            f"{person.participant} was enrolled on two stations, and may be two people. Use 'sparlab settle' first."
        )


def erase(study: Study, person: Enrolled) -> None:
    """`wipe_station` must follow."""
    require_erasable(person)
    enrolments = [person.enrolment, *person.rival_enrolments]
    with claim(study, person), study.database.writing() as connection:
        erase_rows(connection, dict.fromkeys(enrolments, id_digest(study, person.participant)))


def decline(study: Study, person: Enrolled) -> None:
    """Leave only a count. `wipe_station` must follow."""
    with claim(study, person), study.database.writing() as connection:
        erase_rows(connection, {person.enrolment: None})


def _unwiped(database: Database) -> dict[str, str | None]:
    return {row.enrolment: row.id_digest for row in database.rows(select(schema.erasures).filter_by(wiped=False))}


def _count_people(id_digests: Mapping[str, str | None]) -> int:
    """Not those who declined consent, and once for an ID that was enrolled twice."""
    return len(set(filter(None, id_digests.values())))


def _mark_wiped(database: Database, enrolments: Collection[str]) -> None:
    with database.writing() as connection:
        connection.execute(schema.erasures.update().where(schema.erasures.c.enrolment.in_(enrolments)), {"wiped": True})


def wipe_hub(hub: Database) -> int:
    """Return how many erasures that finished."""
    if unwiped := _unwiped(hub):
        hub.compact()
        _mark_wiped(hub, unwiped)
    return _count_people(unwiped)


def wipe_station(study: Study) -> Wiping:
    """Finish the erasures made so far. If this is cut off, the next call does it all again."""
    database = study.database
    if not (unwiped := _unwiped(database)):
        return Wiping(0, [])
    if people := _count_people(unwiped):
        from experiment.study.reporting import replace_report  # slow to import

        replace_report(study)
    database.compact()
    drop_backups_of(database, unwiped)
    _mark_wiped(database, unwiped)
    return Wiping(people, exports_holding(study, [key for key, digest in unwiped.items() if digest]))


def exports_holding(study: Study, enrolments: Collection[str]) -> list[str]:
    rows = study.database.rows(select(schema.exports).order_by(schema.exports.c.recorded_at))
    holding = (row for row in rows if not set(row.enrolments.split()).isdisjoint(enrolments))
    return list(dict.fromkeys(f"{row.folder} on {row.station}" for row in holding))
