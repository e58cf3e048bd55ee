"""A scale's numbers, and texts that look like numbers, from the protocol to the report."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import Scripted, attend, brief, edit_study, edited, exported, query, section, write_study

from sparlab.errors import InputError
from sparlab.protocol.loading import bundled_protocol_text, parse_protocol

TEXT = bundled_protocol_text("demediuk2019")


def with_item(item):
    """Spelt as a researcher would, and not as a YAML writer would."""
    extra = {"title": "Extra", "items": ["ITEM"]}
    text = edited(TEXT, lambda protocol: protocol["questionnaires"].update(extra=extra))
    return parse_protocol(text.replace("ITEM", f"{{id: a, text: b, {item}}}")).questionnaires["extra"]


def points_of(scale):
    asked = with_item(f"scale: {scale}")
    return asked.points(asked.items[0])


@pytest.mark.parametrize(
    ("scale", "points"),
    [
        ("[0, 1, 2]", {0: "", 1: "", 2: ""}),
        ("[No, So-so, Yes]", {1: "No", 2: "So-so", 3: "Yes"}),
        ("[Never, 1, 2, Always]", {0: "Never", 1: "", 2: "", 3: "Always"}),
        ("[Bad, −1, 0, +1, Good]", {-2: "Bad", -1: "", 0: "", 1: "", 2: "Good"}),
        ("[Best, 3, 2, Worst]", {4: "Best", 3: "", 2: "", 1: "Worst"}),
        ("[0 = never, 1. rarely, '2: often']", {0: "never", 1: "rarely", 2: "often"}),
        ("[０：ない, １, ２：ある]", {0: "ない", 1: "", 2: "ある"}),
        ("[3 Agree, 2 Unsure, 1 Disagree]", {3: "Agree", 2: "Unsure", 1: "Disagree"}),
        ("[-1-Worse, Same, 1 — Better, 2 (best)]", {-1: "Worse", 0: "Same", 1: "Better", 2: "(best)"}),
        ("[1 hour, 5 hours, A day]", {1: "1 hour", 2: "5 hours", 3: "A day"}),
        ("[0.5 hours, 1.5 hours]", {1: "0.5 hours", 2: "1.5 hours"}),
        ("[0, 50, 100]", {0: "", 50: "", 100: ""}),
        ("[1 hour, 2 - 3 hours, 4-8, '9:30']", {1: "1 hour", 2: "2 - 3 hours", 3: "4-8", 4: "9:30"}),
        ("{points: 3, low: a, high: b}", {1: "a", 2: "", 3: "b"}),
    ],
)
def test_a_scale_has_the_numbers_that_its_labels_give(scale, points):
    assert list(points_of(scale).items()) == list(points.items())


@given(st.integers(-20, 20), st.integers(-2, 13))
def test_from_and_to_give_up_to_eleven_points(start, steps):
    scale = f"{{from: {start}, to: {start + steps}, low: a, high: b}}"
    if 1 <= steps <= 10:
        assert list(points_of(scale)) == list(range(start, start + steps + 1))
    else:
        with pytest.raises(InputError, match="2 to 11 points"):
            points_of(scale)


@pytest.mark.parametrize("scale", ["[1, 1, 2]", "[1, 3, 2]", "[0.5, 1]", "[None, 1, 5, Many]", "{low: a, high: b}"])
def test_numbers_that_make_no_scale_are_a_mistake(scale):
    with pytest.raises(InputError, match=r"a mistake:\n  line \d+ .*scale"):
        points_of(scale)


def test_what_looks_like_a_number_stays_as_typed():
    typed = ["007", "010", "2.50", "1e3", "0x1F", "1_000", "+3", "true", "FALSE", "2026-04-01", ".5"]
    assert with_item(f"type: choice, options: [{', '.join(typed)}]").items[0].options == typed
    protocol = parse_protocol(TEXT.replace("title: ", "title: 1.10 #", 1))
    assert (protocol.title, type(protocol.seed)) == ("1.10", int)


def test_the_protocol_with_number_like_words(shared):
    protocol = parse_protocol((shared / "tables" / "number-like-words.yaml").read_text(encoding="utf-8"))
    options = {option for one in protocol.questionnaires.values() for item in one.items for option in item.options}
    assert {"007", "010", "2.50"} <= options


def test_one_number_is_stored_scored_exported_and_reported(sparlab, tmp_path):
    def bipolar(protocol):
        asked = protocol["questionnaires"]["game_experience"]
        asked["scale"] = {"from": -3, "to": 3, "low": "Not at all", "high": "Very"}
        asked["items"][1]["reverse"] = True
        asked["factors"]["challenge"]["ideal"] = 0

    folder = write_study(tmp_path / "study", brief, bipolar)
    for _ in range(2):
        attend(folder, "A", Scripted(point=-3, values={"enjoyable": "2"}))
        sparlab("allocate", folder)
    assert set(query(folder, "SELECT value FROM answers WHERE item = 'content'").value) == {"-3"}
    sparlab("export", folder, "--out", tmp_path / "tables")
    assert set(exported(tmp_path / "tables", "responses", dtype=str).query("item == 'content'").value) == {"-3"}
    assert exported(tmp_path / "tables", "wide").positive_affect_eAI.item() == (-3 - 2) / 2
    sparlab("report", folder)
    page = (folder / "report" / "index.html").read_text(encoding="utf-8")
    assert "from −3 (Not at all) to 3 (Very)" in section(page, "method")
    assert "About −3 −2 −1 0 1 2 3 Declined Mean ± SD content eAI 1 0 0 0 0 0 0" in section(page, "items")

    edit_study(folder, lambda protocol: protocol["game"].update(rounds=2))
    sparlab("simulate", folder, "--out", tmp_path / "pilot", "--participants", 3, "--workers", 1)
    points = query(tmp_path / "pilot", "SELECT value FROM answers WHERE game IS NOT NULL").value.astype(int)
    assert -3 <= points.min() < 0 < points.max() <= 3
