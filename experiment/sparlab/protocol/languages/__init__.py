"""The built-in translations, in a file for each language."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator

from sparlab.gamekit.game import Game

ENGLISH = "en"
NAMES = {
    ENGLISH: "English",
    "de": "German",
    "es": "Spanish",
    "fr": "French",
    "ja": "Japanese",
    "ko": "Korean",
    "zh": "Simplified Chinese",
}
CHOICES = ", ".join(f"{code} ({name})" for code, name in NAMES.items())
_TAG = re.compile(r"(?P<code>[a-z]{2,3})(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}|\d{3}))?", re.ASCII)
_COUNTRIES = ("cn", "jp", "kr", "tw")  # often typed for their languages
_TRADITIONAL_CHINESE = re.compile(r"zh-(Hant.*|TW|HK|MO)")


class Translation(NamedTuple):
    texts: dict[str, str]  # by name
    studies: dict[str, str]  # by English paragraph


def as_tag(typed: str) -> str:
    """A language tag such as `ja` or `pt-BR`, in its usual spelling."""
    found = _TAG.fullmatch(typed.strip().lower().replace("_", "-"))
    if not found or found["code"] in _COUNTRIES:
        raise ValueError(f"Give a language's code. sparlab has texts in {CHOICES}")
    code, script, region = found.groups("")
    return "-".join(filter(None, [code, script.title(), region.upper()]))


Language = Annotated[str, AfterValidator(as_tag)]


def built_in_for(language: str) -> str | None:
    """The code of the built-in language that its speakers read: `de` for `de-AT`, but none for `zh-TW`."""
    code = language.partition("-")[0]
    return code if code in NAMES and not _TRADITIONAL_CHINESE.fullmatch(language) else None


def name_of(language: str) -> str:
    return NAMES.get(built_in_for(language) or "", language)


@cache
def translation_into(language: str) -> Translation:
    """Empty for English, and for a language that is not built in."""
    if (code := built_in_for(language)) in (None, ENGLISH):
        return Translation({}, {})
    return Translation(**tomllib.loads((resources.files(__name__) / f"{code}.toml").read_text(encoding="utf-8")))


@cache
def built_in_texts(game: type[Game[Any]], language: str) -> dict[str, str]:
    """Those of every game and this one's own, as far as they are translated."""
    if not (common := translation_into(language).texts) or not game.translations:
        return common
    return common | dict(tomllib.loads(game.translations.read_text("utf-8")).get(str(built_in_for(language)), {}))
