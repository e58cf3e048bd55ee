"""The bundled protocol, and what happens to mistakes in one."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import edited

from experiment.errors import InputError
from experiment.opponents import BUILT_IN
from experiment.protocol import bundled_protocol_text, parse_protocol
from experiment.session.agenda import agenda_of

TEXT = bundled_protocol_text("ishihara2018")
PROTOCOL = parse_protocol(TEXT)


def line_of(text, fragment):
    return text[: text.index(fragment)].count("\n") + 1


def test_the_bundled_protocol_is_the_papers_procedure():
    day_1, day_2 = PROTOCOL.sessions
    assert [(entry.kind, entry.opponent) for entry in agenda_of(day_1, [])] == [
        *[("consent", None), ("questionnaire", None), ("instructions", None), ("practice", "idle")],
        *[("game", "MctsAi"), ("questionnaire", "MctsAi")] * 3,
        ("instructions", None),
    ]
    assert PROTOCOL.orders == [["eAI", "TPOSAS", "BEAI"], ["TPOSAS", "BEAI", "eAI"], ["BEAI", "eAI", "TPOSAS"]]
    assert [(entry.kind, entry.opponent) for entry in agenda_of(day_2, PROTOCOL.orders[1])] == [
        *[("instructions", None), ("practice", "idle")],
        *[(kind, name) for name in ("TPOSAS", "BEAI", "eAI") for kind in ("game", "questionnaire")],
        ("instructions", None),
    ]
    assert (day_1.steps[3].seconds, day_2.steps[1].seconds) == (300, 300)
    assert (PROTOCOL.game.rounds, PROTOCOL.game.round_seconds, PROTOCOL.game.max_hp) == (3, 60, 400)


def test_the_parameters_it_calls_defaults_are_the_defaults():
    assert {name: PROTOCOL.opponent(name) for name in BUILT_IN} == BUILT_IN


def test_nothing_that_participants_read_names_an_opponent():
    pages = [step for session in PROTOCOL.sessions for step in session.steps if hasattr(step, "text")]
    shown = repr([pages, PROTOCOL.questionnaires, PROTOCOL.texts])
    assert not [name for name in ("MctsAi", "eAI", "TPOSAS", "BEAI") if name in shown]


def test_parameters_and_variants_can_be_set():
    def edit(protocol):
        protocol["opponents"]["BEAI"].update(exploration=1.5, milliseconds=16.5)
        protocol["opponents"]["wide"] = {"base": "BEAI", "scale": 90}

    protocol = parse_protocol(edited(TEXT, edit))
    assert (protocol.opponent("BEAI").exploration, protocol.opponent("BEAI").milliseconds) == (1.5, 16.5)
    assert protocol.opponent("wide") == BUILT_IN["BEAI"].model_copy(update={"scale": 90})


def test_a_section_whose_lines_are_all_commented_out_has_its_defaults():
    assert parse_protocol(TEXT.replace("fullscreen: false", "# fullscreen: false") + "texts:\n") == PROTOCOL


def test_keywords_may_be_in_any_letter_case():
    text = TEXT.replace("step: games", "step: Games").replace("type: number", "type: NUMBER")
    assert parse_protocol(text) == PROTOCOL
    assert (
        parse_protocol(TEXT.replace("lookahead: fightingice", "lookahead: FightingICE")).opponent("MctsAi")
        == BUILT_IN["MctsAi"]
    )


def test_words_that_old_yaml_took_for_booleans_stay_words():
    text = TEXT.replace("[Strongly Disagree, Disagree, Neither, Agree, Strongly Agree]", "[no, off, 3, on, yes]")
    assert parse_protocol(text).questionnaires["game_experience"].scale == ["no", "off", "3", "on", "yes"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("round_seconds: 60", "round_secnds: 60", "no setting 'round_secnds' here. Did you mean 'round_seconds'?"),
        ("rounds: 3", "rounds: 0", "greater than or equal to 1"),
        ("rounds: 3", "rounds: three", "Cannot use 'three'"),
        ("tolerance: 0.1", "tolerance: 10", "less than or equal to 1"),
        ("tolerance: 0.1", "scale: 31", "no setting 'scale'"),
        ("seconds: 300", "seconds: -5", "greater than or equal to 1"),
        ("step: practice", "step: practise", "Did you mean 'practice'?"),
        ("[MctsAi, MctsAi, MctsAi]", "[MctsAi, MctsAI]", "Did you mean 'MctsAi'?"),
        ("[eAI, TPOSAS, BEAI]", "[eAI, TPOSAS, eAI]", "'eAI' is already in use"),
        ("questionnaire: about_you", "questionnaire: about_me", "no questionnaire named 'about_me'"),
        ("items: [content, enjoyable]", "items: [content, enjoyed]", "no Likert item named 'enjoyed'"),
        ("{id: content,", "{id: age,", "'age' is already in use"),
        ('"I felt it content"', "I felt calm, and content", "put quotes around that text"),
        ("min: 18", "min: 180", "above 'max'"),
        ("ideal: 3", "ideal: 7", "off the scale"),
        ("measures: [ahdtg,", "measures: [adhtg,", "Did you mean 'ahdtg'?"),
        ("skill_session: 1", "skill_session: 2", "cannot measure skill"),
        ("  TPOSAS:  ", "  TPOSAX:  ", "no built-in opponent named 'TPOSAX'"),
        ("  max_hp: 400", "\tmax_hp: 400", "Indent with spaces"),
        ("  max_hp: 400", "  rounds: 4", "duplicate key"),
        ("title: How to play", "title: How: to play", "put quotes around"),
    ],
)
def test_a_mistake_is_reported_with_its_line_and_cure(old, new, message):
    with pytest.raises(InputError) as refusal:
        parse_protocol(TEXT.replace(old, new, 1))
    (line,) = (line for line in str(refusal.value).splitlines() if message in line)
    assert f"line {line_of(TEXT, old)}" in line


def test_several_mistakes_are_reported_together():
    with pytest.raises(InputError, match=r"(?s)has 2 mistakes.*game\.rounds.*game\.max_hp"):
        parse_protocol(TEXT.replace("rounds: 3", "rounds: 0").replace("max_hp: 400", "max_hp: lots"))


def test_the_first_session_cannot_be_the_allocated_one():
    with pytest.raises(InputError, match="Put a session before it"):
        parse_protocol(edited(TEXT, lambda protocol: protocol["sessions"].pop(0)))


def test_consent_must_come_before_any_data():
    with pytest.raises(InputError, match="Consent must come before"):
        parse_protocol(edited(TEXT, lambda protocol: protocol["sessions"][0]["steps"].reverse()))


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 5000 + "]" * 5000,
        "a: &a [*a]",
        "n0: &n0 [x, x]\n" + "".join(f"n{n + 1}: &n{n + 1} [*n{n}, *n{n}]\n" for n in range(60)),
    ],
    ids=["deep", "circular", "doubling"],
)
def test_oversized_yaml_is_refused(text):
    with pytest.raises(InputError, match="may nest 20 levels"):
        parse_protocol(text)


@given(st.integers(0, len(TEXT)), st.integers(0, 200), st.text("ab1:-[]{}#&*!'\"\n\t \x07あ", max_size=5))
def test_a_damaged_protocol_loads_or_gets_a_message(start, length, inserted):
    with suppress(InputError):
        assert parse_protocol(TEXT[:start] + inserted + TEXT[start + length :]).sessions


def test_a_file_saved_by_notepad_loads(sparlab, folder):
    (folder / "protocol.yaml").write_bytes(TEXT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "no mistakes" in sparlab("check", folder).out


def test_another_encoding_is_refused(sparlab, folder):
    (folder / "protocol.yaml").write_bytes(TEXT.replace("Day 1", "一日目").encode("cp932"))
    assert "encoding set to UTF-8" in sparlab("check", folder, code=2).err


def test_the_listed_texts_can_be_pasted_into_a_protocol(sparlab, folder):
    listed = sparlab("check", folder, "--texts").out
    assert parse_protocol(TEXT + listed.replace('"You"', '"Du"')).texts == PROTOCOL.texts.model_copy(
        update={"you": "Du"}
    )
    with pytest.raises(InputError, match="no placeholder named 'numbr'"):
        parse_protocol(TEXT + listed.replace("{number}", "{numbr}"))
