"""The IDs that sparlab issues, such as P-JNX3-TH49. No spreadsheet takes one for a number, a date or a formula."""

import re
import unicodedata
from random import Random

PERSON, SIMULATED = "P", "SIM"
# No vowels, so no words; nothing that is easily misread. Their number is prime, which the check character needs.
ALPHABET = "3479CDFHJKMNPRTWX"
LENGTH = 8


def _checksum(characters: str) -> int:
    """Changing one character, or swapping two, always changes it."""
    return sum(weight * ALPHABET.index(one) for weight, one in enumerate(characters, 1)) % len(ALPHABET)


def issue_id(prefix: str, random: Random) -> str:
    drawn = "".join(random.choice(ALPHABET) for _ in range(LENGTH - 1))
    (whole,) = (drawn + last for last in ALPHABET if _checksum(drawn + last) == 0)
    return f"{prefix}-{whole[:4]}-{whole[4:]}"


def plain(typed: str) -> str:
    # A Japanese input method types full-width letters and digits, and a long-vowel mark for the hyphen.
    return re.sub("[ー−‐–]", "-", unicodedata.normalize("NFKC", typed)).strip()


def _issued_form(typed: str) -> re.Match[str] | None:
    return re.fullmatch(rf"({PERSON}|{SIMULATED})[- ]?(\w{{4}})[- ]?(\w{{4}})", plain(typed).upper())


def as_issued(typed: str) -> str | None:
    """The issued ID that this spells, with or without its hyphens."""
    found = _issued_form(typed)
    if found and set(found[2] + found[3]) <= set(ALPHABET) and _checksum(found[2] + found[3]) == 0:
        return "-".join(found.groups())
    return None


def is_mistyped(typed: str) -> bool:
    """Whether this has the look of an issued ID, and is none."""
    return _issued_form(typed) is not None and plain(typed).count("-") == 2 and as_issued(typed) is None
