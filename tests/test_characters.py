"""Reading character folders, as people save them."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import save_character

from sparlab.errors import InputError
from sparlab.games.fight import Action, builtin_character, load_character, parse_character, replay_keys

KAI = builtin_character()
LINES = KAI.motions_text.splitlines()


def saved(tmp_path, motions, encoding="utf-8"):
    folder = tmp_path / "格闘 家"
    save_character(KAI, folder)
    (folder / "Motion.csv").write_bytes(motions.encode(encoding))
    return folder


@pytest.mark.parametrize(
    ("motions", "encoding"),
    [
        ("\r\n".join(LINES), "utf-8-sig"),
        (KAI.motions_text.replace(",", ";"), "utf-8"),
        (KAI.motions_text.replace(",", "\t"), "utf-8"),
        (KAI.motions_text.replace(",", ", "), "utf-8"),
        (KAI.motions_text.lower(), "utf-8"),
        ("\n\n,,,\n".join(LINES) + "\n,,,\n", "utf-8"),
        ("技の表,,\nSaved in,2024\n\n" + KAI.motions_text, "cp932"),
        ("\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in LINES), "utf-8"),
        ("\n".join(LINES[1:]), "utf-8"),
    ],
    ids=["Excel", "semicolons", "tabs", "spaces", "lower case", "empty rows", "title", "quotes", "no header"],
)
def test_other_ways_of_saving_give_the_same_character(tmp_path, motions, encoding):
    assert load_character(saved(tmp_path, motions, encoding)).numbers == KAI.numbers


def test_file_names_may_be_in_any_letter_case(tmp_path):
    folder = saved(tmp_path, KAI.motions_text)
    (folder / "Motion.csv").rename(folder / "motion.CSV")
    assert load_character(str(folder)).numbers == KAI.numbers


@pytest.mark.parametrize(
    ("motions", "message"),
    [
        ("\n".join(LINES[:-1]), "has 55 rows of actions. It needs 56"),
        ("\n".join([*LINES[:3], *LINES[4:]]), "line 4 is DASH, where FORWARD_WALK belongs"),
        (KAI.motions_text.replace("STAND_A,22", "STAND_A,long"), r"line 29, column 2 \(STAND_A, length\) is 'long'"),
        (KAI.motions_text.replace("STAND_A,22", "STAND_A,2.5"), "Write a whole number"),
        (KAI.motions_text.replace("STAND_A,22", "STAND_A,9999999"), "to 100000"),
        (KAI.motions_text.replace("FALSE", "NO", 1), "Write TRUE or FALSE"),
        (KAI.motions_text.replace(",STAND,", ",UP,", 1), "Write STAND, CROUCH, AIR or DOWN"),
        (KAI.motions_text[:-30], r"line 57 \(STAND_D_DF_FC\) has \d+ columns"),
        ("", "has 0 rows"),
        ("x" * 1_000_001, "over 1,000,000 bytes"),
    ],
    ids=lambda value: value[:24],
)
def test_a_broken_file_is_refused_with_place_and_cure(tmp_path, motions, message):
    with pytest.raises(InputError, match=message):
        load_character(saved(tmp_path, motions))


def test_missing_and_unreadable_files_are_named(tmp_path):
    with pytest.raises(InputError, match="no character folder"):
        load_character(tmp_path / "absent")
    with pytest.raises(InputError, match=r"has no gSetting\.txt"):
        load_character(tmp_path)
    with pytest.raises(InputError, match="not UTF-8"):
        load_character(saved(tmp_path, KAI.motions_text, "utf-16"))
    with pytest.raises(InputError, match=r"line 2, column 3 \(start offset as P1\) is empty"):
        parse_character("300,320\n150,0", KAI.motions_text)


@given(st.integers(0, len(KAI.motions_text)), st.integers(0, 40), st.text('0123456789-,;"\n TRUE.', max_size=6))
def test_a_corrupted_file_is_refused_or_plays(start, length, inserted):
    text = KAI.motions_text[:start] + inserted + KAI.motions_text[start + length :]
    with suppress(InputError):
        character = parse_character(KAI.settings_text, text)
        assert len(replay_keys(np.random.default_rng(start).integers(0, 128, (300, 2)), character, character)) > 0


def test_kai_is_our_own_but_on_the_damage_scale_of_zen(shared):
    zen = load_character(shared / "fightingice" / "characters" / "ZEN").numbers.moves
    kai = KAI.numbers.moves
    assert not any(kai[action] == zen[action] for action in Action)
    assert kai["hit_damage"].sum() == pytest.approx(zen["hit_damage"].sum(), rel=0.15)
