"""Separate random streams from one seed."""

import hashlib
import json


def derive_seed(seed: int, *purpose: str | int | None) -> int:
    """A 48-bit seed for one purpose, the same on every machine.

    48 bits pass through R's and spreadsheets' floating-point numbers unchanged.
    """
    digest = hashlib.sha256(json.dumps([seed, *purpose]).encode("utf-8")).digest()
    return int.from_bytes(digest[:6], "big")
