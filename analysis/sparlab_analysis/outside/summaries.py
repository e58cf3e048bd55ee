"""Finding rows that were worked out from the others, by their arithmetic."""

import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Values = NDArray[np.float64]  # a row for each ID and a column for each measure in each condition; NaN is missing

MIN_ROWS_SUMMARISED = 3
ROWS_AT_AN_END = 8
MAX_DECIMALS = 6
# A match counts if a person's row would give it less often than this.
MAX_CHANCE, MAX_CHANCE_IF_NAMED = 1e-3, 5e-3
ANY_MATCH = 1  # is enough right after a summary
CHANCE_OF_AN_UNUSUAL_VALUE = 0.02


def summary_rows(table: pd.DataFrame, numbered: set[str]) -> dict[str, str]:
    """The statistic that each such row holds, by its ID. Rows with `numbered` IDs take more to be doubted."""
    names, values = list(table.index), table.to_numpy(dtype=float)
    found: dict[str, str] = {}
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # about columns without a score
        for step in (1, -1):
            plain = [name in numbered for name in names[::step]]
            found |= {names[::step][row]: statistic for row, statistic in _below_their_rows(values[::step], plain)}
    return found


def _below_their_rows(values: Values, is_numbered: list[bool]) -> Iterator[tuple[int, str]]:
    """A summary covers all people above it, or those since the last summary."""
    margins, is_person = _rounding(values), np.ones(len(values), dtype=bool)
    start = end = 0  # of the rows since the last summary
    sums, counts = np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for row, (own, margin) in enumerate(zip(values, margins, strict=True)):
        follows_summary, near_the_end = end < row, row >= len(values) - ROWS_AT_AN_END
        statistic = None
        # Running means keep the cost in step with the table.
        if follows_summary or near_the_end or (not is_numbered[row] and _agrees(own, sums / counts, margin)):
            # The further from the end, the more rows have had their chance.
            limit = (MAX_CHANCE if is_numbered[row] else MAX_CHANCE_IF_NAMED) / (len(values) - row)
            limit = ANY_MATCH if follows_summary and not is_numbered[row] and near_the_end else limit
            bodies = [values[start:end]]
            if start and near_the_end:
                bodies.append(values[:end][is_person[:end]])
            matches = (_statistic(own, margin, body, limit, is_numbered=is_numbered[row]) for body in bodies)
            statistic = next(filter(None, matches), None)
        if statistic:
            is_person[row] = False
            yield row, statistic
            continue
        if follows_summary:
            start, sums, counts = row, 0 * sums, 0 * counts
        end, sums, counts = row + 1, sums + np.nan_to_num(own), counts + ~np.isnan(own)


def _rounding(values: Values) -> Values:
    """How far each value may be from what it was rounded from."""
    margins = np.full(values.shape, 0.5 * 10.0**-MAX_DECIMALS)
    for decimals in reversed(range(MAX_DECIMALS)):
        margins[values == values.round(decimals)] = 0.5 * 10.0**-decimals
    # A row is rounded alike throughout, and 2.5 beside 3.88 is 2.50. But significant digits may have been kept instead.
    finest = margins.min(axis=1, keepdims=True, where=~np.isnan(values), initial=0.5)
    return np.asarray(np.minimum(margins, np.maximum(finest, abs(values) * 1e-5)) * 1.001)


def _agrees(own: Values, expected: Values, margin: Values) -> bool:
    given = ~np.isnan(own)
    return bool(given.any() and (abs(own - expected) <= margin)[given].all())


def _statistic(own: Values, margin: Values, body: Values, limit: float, *, is_numbered: bool) -> str | None:
    if len(body) < MIN_ROWS_SUMMARISED:
        return None
    count, sd = np.sum(~np.isnan(body), axis=0), np.nanstd(body, axis=0, ddof=1)
    statistics = {
        "mean": np.nanmean(body, axis=0),
        "sum": np.nansum(body, axis=0),
        "standard deviation": sd,
        "standard error": sd / np.sqrt(count),
        "variance": sd**2,
        "population standard deviation": np.nanstd(body, axis=0),
    }
    if not is_numbered:
        statistics |= {"median": np.nanmedian(body, axis=0), "count": count}
    if limit == ANY_MATCH:  # a person can well be the lowest on everything
        statistics |= {"minimum": np.nanmin(body, axis=0), "maximum": np.nanmax(body, axis=0)}
    name = next((name for name, expected in statistics.items() if _agrees(own, expected, margin)), None)
    return name if name and _chance(own, margin, body, sd) <= limit else None


def _chance(own: Values, margin: Values, body: Values, sd: Values) -> float:
    """Roughly, that a person's scores fall just there. One person's scores go together, so not all count fully."""
    alike = np.mean(abs(body - own) <= margin, axis=0)
    chances = np.fmin(1, np.fmax(alike, margin / sd))
    unusual = own > np.nanmax(body, axis=0) + 3 * np.fmax(sd, 1)
    for step in (1, 0.5):  # 2.25 among ratings
        unusual |= np.all(np.isnan(body) | (body % step == 0), axis=0) & (own % step > 0)
    chances = np.where(unusual, np.minimum(chances, CHANCE_OF_AN_UNUSUAL_VALUE), chances)[~np.isnan(own)]
    twins = np.mean(np.all((abs(body - own) <= margin) | np.isnan(own), axis=1))
    return float(max(twins, np.prod(np.sort(chances) ** np.minimum(1, 2 / np.arange(1, len(chances) + 1)))))
