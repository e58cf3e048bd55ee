"""Looking for what is wrong with a protocol, or with this PC."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sparlab.api.listening import prepare
from sparlab.api.opening import Station
from sparlab.desktop.lettering import check_glyphs, lettering_for
from sparlab.errors import OpponentFailure
from sparlab.protocol.languages import CHOICES, name_of, translation_into
from sparlab.protocol.loading import Check
from sparlab.protocol.model import Protocol
from sparlab.protocol.shown import conditions_named, shown_texts
from sparlab.protocol.translating import is_meant_for_another_language, left_in_english
from sparlab.session.trials import try_out
from sparlab.study.amendments import require_acknowledged
from sparlab_analysis.advice import action

MAX_SHOWN_CHARACTERS = 70


@dataclass(frozen=True)
class Checked:
    sessions: list[str]
    fonts: list[str]  # that this PC would use
    remarks: list[str]  # on what is no mistake, and may not be meant


def screen_checks(folder: Path) -> list[Check]:
    return [partial(check_glyphs, folder=folder)]


def check(station: Station) -> Checked:
    study, failures = station.as_edited(screen_checks(station.folder)), []
    protocol, game = study.protocol, study.design.game
    # First, since whoever mends an opponent wants to try it before they acknowledge the change.
    if study.design.code:
        prepare(game, station.progress)
    for name in study.design.code:
        try:
            station.notify(f"{name} {try_out(game, game.opponents[name]).in_words}")
        except OpponentFailure as failure:
            failures.append(f"{name} cannot play. {failure}")
    if failures:
        raise OpponentFailure("\n".join(failures))
    require_acknowledged(study)
    fonts = lettering_for(protocol, station.folder).families_for("".join(text for _, text in shown_texts(protocol)))
    return Checked([one.name for one in protocol.sessions], fonts, [*_of_language(protocol), *_of_opponents(protocol)])


def _of_opponents(protocol: Protocol) -> Iterator[str]:
    if named := conditions_named(protocol):
        yield f"Participants will see the names {', '.join(named)}. Unless that is in the debriefing, it unblinds them."
    if unmet := protocol.opponents_never_met:
        yield f"Nobody meets {', '.join(unmet)}, set under 'opponents'. If they should, add them to 'conditions'."


def _of_language(protocol: Protocol) -> Iterator[str]:
    if not is_meant_for_another_language(protocol):
        return
    if translation_into(protocol.language).texts:
        yield (
            f"sparlab's own words in {name_of(protocol.language)} are model-made. To read them, use {action('texts')}."
        )
    if not (left := left_in_english(protocol)):
        return
    lines = [f"{len(left)} of the participants' texts would appear in English:"]
    for place, text in left:
        keys = ".".join(str(part + 1 if isinstance(part, int) else part) for part in place)
        lines.append(f"  {keys}: {textwrap.shorten(text, MAX_SHOWN_CHARACTERS, placeholder=' ...')}")
    yield "\n".join(lines)
    if "language" in protocol.model_fields_set:
        yield f"Translate them in the protocol. {action('texts')} gives a section 'texts' to start from."
    else:
        yield f"Add a line such as 'language: ja' to the protocol. sparlab has its own words in {CHOICES}."
