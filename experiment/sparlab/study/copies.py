"""Where a participant's data lies outside the database, in files that are the researcher's to delete."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select

from sparlab.store import schema
from sparlab.store.backups import knows_any
from sparlab.study.enrolment import id_digest, study_keys
from sparlab.study.folder import REPORT_FOLDER, OpenStudy
from sparlab.study.roll import Enrolled

EXPORTED_PEOPLE = "description-participants_data.csv"


def exports_of(study: OpenStudy, person: Enrolled) -> list[str]:
    return _exports_holding(study, [person.enrolment], [id_digest(study.database.identity.study, person.participant)])


def _exports_holding(study: OpenStudy, enrolments: Collection[str], digests: Collection[str]) -> list[str]:
    """Those that any station has made, and those in this folder, which may have been copied or moved here."""
    rows = study.database.rows(select(schema.exports).order_by(schema.exports.c.recorded_at))
    made = [row for row in rows if not set(row.enrolments.split()).isdisjoint(enrolments)]
    found = [f"{folder} on {study.station}" for folder in _exports_within(study, digests)]
    return list(dict.fromkeys([*(f"{row.folder} on {row.station}" for row in made), *found]))


def copies_holding(study: OpenStudy, erased: Collection[str]) -> list[str]:
    """Of these erased enrolments: exports, databases that were put aside, and report files that were edited."""
    if not erased:
        return []
    markers = study.database.rows(select(schema.erasures).where(schema.erasures.c.enrolment.in_(erased)))
    found = _exports_holding(study, erased, {row.id_digest for row in markers})
    beside = (path for path in sorted(study.database.path.parent.iterdir()) if path != study.database.path)
    for path in filter(Path.is_file, beside):
        with suppress(OSError):
            if knows_any(path, erased):
                found.append(str(path.resolve()))
    if (study.folder / REPORT_FOLDER).exists():
        from sparlab_analysis.report.files import edited_files  # slow to import

        found += [str(path.resolve()) for path in edited_files(study.folder / REPORT_FOLDER)]
    return found


def _exports_within(study: OpenStudy, digests: Collection[str]) -> Iterator[Path]:
    with study.database.reading() as connection:
        keys = study_keys(connection)
    for path in sorted(study.folder.resolve().rglob(EXPORTED_PEOPLE)):
        with suppress(OSError, csv.Error), path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            if any(id_digest(key, row[0]) in digests for row in csv.reader(file) if row for key in keys):
                yield path.parents[1]
