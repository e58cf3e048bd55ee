"""Folders that were made apart, and are one study. From then on, each knows the other's key."""

from sqlalchemy import select

from sparlab.store import Database, schema
from sparlab.study.design import Design
from sparlab.study.differences import differences
from sparlab.study.enrolment import study_keys
from sparlab.study.folder import OpenStudy
from sparlab.study.sync.exchange import require_fit


def _keys(database: Database) -> set[str]:
    with database.reading() as connection:
        return study_keys(connection)


def is_same_study(study: OpenStudy, hub: Database) -> bool:
    return not _keys(study.database).isdisjoint(_keys(hub))


def began_as_a_copy(study: OpenStudy, hub: Database) -> bool:
    """Whether one side was made from nothing but a protocol that the other has."""
    if not (study.database.identity.from_protocol_alone or hub.identity.from_protocol_alone):
        return False
    theirs = map(Design.from_row, hub.rows(select(schema.protocols)))
    return any(one.protocol.title == study.protocol.title and not differences(one, study.design) for one in theirs)


def join(study: OpenStudy, hub: Database) -> None:
    require_fit(study, hub)
    keys = _keys(study.database) | _keys(hub)
    # Once it has met the study that it was copied from, a further study is another one.
    is_still_alone = study.database.identity.from_protocol_alone and hub.identity.from_protocol_alone
    for database in (hub, study.database):
        with database.writing() as connection:
            known = set(connection.scalars(select(schema.joined_studies.c.id)))
            for key in sorted(keys - known):
                connection.execute(schema.joined_studies.insert(), {"id": key})
            connection.execute(schema.study.update().values(from_protocol_alone=is_still_alone))
