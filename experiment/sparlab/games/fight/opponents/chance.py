"""A seeded random stream that kernels can draw from: SplitMix64 (Steele, Lea and Flood, 2014)."""

import numpy as np

from sparlab.gamekit.kernels import inlined
from sparlab.gamekit.records import Record, record

STREAM = record(position=np.uint64)


@inlined
def draw_below(stream: Record, limit: int) -> int:
    """A whole number from 0 to limit - 1."""
    stream.position += np.uint64(0x9E3779B97F4A7C15)
    bits = stream.position
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)))
