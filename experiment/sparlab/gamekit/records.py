"""State as NumPy records, which Python and kernels read alike."""

from typing import Any, TypeAlias

import numpy as np

# A view of one element of a structured array. Its fields are declared with `record`.
Record: TypeAlias = Any


def record(**fields: Any) -> np.dtype[Any]:
    # np.record keeps dotted fields working under NUMBA_DISABLE_JIT=1, for debugging.
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)))


def new_record(layout: np.dtype[Any]) -> Record:
    return np.zeros(1, layout)[0]


def boxed(single: Record) -> np.ndarray:
    """The array of one behind a `new_record`. A kernel takes it from Python twenty times faster than the record."""
    array: np.ndarray = single.base
    return array
