"""What a study gives as DataFrames."""

import pandas as pd

from sparlab.api.people import Position
from sparlab.study.export import Export, export_study
from sparlab.study.export.tidy import Extras, Tables

__all__ = ["Export", "Extras", "Tables", "export_study", "status_table"]


def status_table(people: list[Position]) -> pd.DataFrame:
    return pd.DataFrame(people, columns=Position._fields)
