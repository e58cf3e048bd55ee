"""From a file's bytes to its text."""

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import unicode_range

from sparlab_analysis.advice import option
from sparlab_analysis.errors import TableError
from sparlab_analysis.outside.options import Options
from sparlab_analysis.outside.sheet import key_of

# What spreadsheets save: Unicode, and the code pages of Windows.
USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932"]
ENCODINGS = [*USUAL_ENCODINGS, "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"]
ENCODINGS += ["gbk", "cp949", "cp950"]
CHARACTERS_FOR_NAMES = 100_000


def decode(path: Path, options: Options) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    content = path.read_bytes()
    encoding = options.encoding or _encoding_of(content, options)
    try:
        return content.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError:
        raise TableError(
            f"{path} is not {encoding} text. Save it as 'CSV UTF-8' or xlsx, or name its encoding with "
            f"{option('encoding')}: cp932 for Japanese Windows, cp1252 for Western, utf-16 for 'Unicode text'."
        ) from None
    except LookupError:
        raise TableError(f"{encoding!r} is no text encoding. Use one like utf-8 or cp932.") from None


def _encoding_of(content: bytes, options: Options) -> str:
    """The library finds the encodings that fit. Its ranking is for prose, and misreads a few words among numbers."""
    stated = [options.participant, *options.conditions, *options.measures, *options.labels]

    def place(match: CharsetMatch) -> int:
        return min(map(ENCODINGS.index, match.could_be_from_charset))

    def unlikeliness(match: CharsetMatch) -> tuple[bool, int, bool, int, int]:
        top = key_of(str(match)[:CHARACTERS_FOR_NAMES])
        unspelt = sum(key_of(name) not in top for name in stated)
        scripts = len(set(map(unicode_range, set(str(match)))))  # misread text mixes many
        return place(match) > 0, unspelt, place(match) >= len(USUAL_ENCODINGS), scripts, place(match)

    fitting = from_bytes(content, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    return ENCODINGS[place(min(fitting, key=unlikeliness)) if fitting else 0].replace("_", "-")
