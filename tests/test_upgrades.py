"""Studies that began under an earlier sparlab, which read the same protocol in another way."""

import json

import pytest
from studies import Scripted, attend, brief, change, edit_study, exported, query, section, write_study

from sparlab.games.fight.opponents.settings import EaiSettings
from sparlab.store import Database, schema
from sparlab.study.folder import open_study


def as_stored_by_an_earlier_sparlab(folder, *, first_format=False, **defaults):
    reading = json.loads(query(folder, "SELECT reading FROM protocols").reading[0])
    for name, parameters in defaults.items():
        reading["defaults"][name] |= parameters
    reading["format"] = 1 if first_format else reading["format"]
    with Database(folder / "data" / "study.sqlite").writing() as connection:
        connection.execute(schema.protocols.update().values(reading=json.dumps(reading), declaration=None))
        connection.execute(schema.sittings.update().values(sparlab_version="0.1.0"))
    # As its digest would differ.
    for table, column in (("protocols", "digest"), ("sessions", "protocol"), ("amendments", "protocol")):
        change(folder, f"UPDATE {table} SET {column} = 'earlier ' || {column}")


def page_of(sparlab, folder):
    sparlab("report", folder)
    return (folder / "report" / "index.html").read_text(encoding="utf-8")


def run_both_days(sparlab, folder, name, **script):
    attend(folder, name, Scripted(**script))
    sparlab("allocate", folder)
    attend(folder, name, Scripted(**script))


@pytest.fixture
def begun(folder):
    edit_study(folder, brief, lambda protocol: protocol["opponents"]["MctsAi"].pop("ties"))
    attend(folder, "A", Scripted())
    return folder


def test_a_changed_default_is_a_change_of_design_and_can_be_accepted(sparlab, begun):
    as_stored_by_an_earlier_sparlab(begun, MctsAi={"ties": "random"})
    for command in (["check"], ["run", "--new"], ["allocate"]):
        told = sparlab(command[0], begun, *command[1:], code=2).err
        assert "another version of sparlab" in told
        assert "opponents.MctsAi.ties: random → first" in told
    assert "opponents.MctsAi.ties: random → first" in section(page_of(sparlab, begun), "provenance")
    sparlab("amend", begun, "--reason", "An upgrade")
    sparlab("check", begun)
    assert "the changes were: opponents.MctsAi.ties: random → first" in section(page_of(sparlab, begun), "method")


def test_restoring_keeps_an_opponent_as_it_was_and_the_comments(sparlab, begun):
    as_stored_by_an_earlier_sparlab(begun, MctsAi={"ties": "random"}, Spar={"guesses": 3})
    comments = (begun / "protocol.yaml").read_text(encoding="utf-8").count("#")
    assert "ties: random" in sparlab("amend", begun, "--restore").out
    sparlab("check", begun)
    protocol = open_study(begun).protocol
    assert (protocol.game.opponents["MctsAi"]["ties"], "Spar" in protocol.opponents) == ("random", False)
    assert (begun / "protocol.yaml").read_text(encoding="utf-8").count("#") == comments


def test_an_opponent_that_plays_differently_with_the_same_parameters_is_noticed(sparlab, begun, monkeypatch):
    monkeypatch.setattr(EaiSettings, "edition", 2)
    assert "opponents.eAI.edition: 1 → 2" in sparlab("check", begun, code=2).err
    assert "no setting can undo" in sparlab("amend", begun, "--restore").out


def test_answers_that_were_stored_counting_from_one_keep_their_meaning(sparlab, tmp_path):
    def from_zero(protocol):
        protocol["questionnaires"]["game_experience"]["scale"] = [0, 1, 2, 3, 4]
        protocol["questionnaires"]["about_you"]["items"].append(
            {"id": "room", "type": "choice", "text": "Room?", "options": ["ROOM", "other"]}
        )

    def scores(name):
        sparlab("export", folder, "--out", tmp_path / name)
        return (
            exported(tmp_path / name, "wide", dtype={"room": str})[["positive_affect_eAI", "room"]].to_numpy().tolist()
        )

    folder = write_study(tmp_path / "study", brief, from_zero)
    file = folder / "protocol.yaml"
    file.write_text(file.read_text(encoding="utf-8").replace("ROOM", "007"), encoding="utf-8")
    # The last button, which said "5 4", and the option that was shown as 7.
    run_both_days(sparlab, folder, "A", point=4)
    change(folder, "UPDATE answers SET value = '5' WHERE item_type = 'likert' AND value = '4'")
    change(folder, "UPDATE answers SET value = '7' WHERE item = 'room'")
    as_stored_by_an_earlier_sparlab(folder, first_format=True)
    assert scores("before") == [[5, "7"]]
    assert "scale: 1 0, 2 1, 3 2, 4 3, 5 4 → 0, 1, 2, 3, 4" in sparlab("run", folder, "--new", code=2).err

    sparlab("amend", folder, "--reason", "An upgrade")
    run_both_days(sparlab, folder, "B", point=4, values={"room": "007"})
    assert scores("after") == [[4, "007"], [4, "007"]]
    assert set(query(folder, "SELECT value FROM answers WHERE item = 'content' AND participant = 'A'").value) == {"5"}


def test_a_reversal_that_an_earlier_sparlab_acknowledged_no_longer_inverts_old_answers(sparlab, begun):
    sparlab("allocate", begun)
    attend(begun, "A", Scripted(point=5))
    edit_study(begun, lambda protocol: protocol["questionnaires"]["game_experience"]["items"][0].update(reverse=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sparlab.study.continuity.changed_meanings", lambda *_: [])
        sparlab("amend", begun, "--reason", "It was allowed then")
    as_stored_by_an_earlier_sparlab(begun, first_format=True)
    run_both_days(sparlab, begun, "B", point=5)
    sparlab("export", begun, "--out", begun / "tables")
    assert exported(begun / "tables", "wide").positive_affect_eAI.tolist() == [5, (1 + 5) / 2]


def test_scales_that_an_earlier_sparlab_took_for_alike_are_scored_alike(sparlab, tmp_path):
    def numbered(*scales):
        def edit(protocol):
            for item, scale in zip(protocol["questionnaires"]["game_experience"]["items"], scales, strict=False):
                item["scale"] = scale

        return edit

    from_zero, from_one = [0, 1, 2, 3, 4], [1, 2, 3, 4, 5]
    folder = write_study(tmp_path / "study", brief)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sparlab.protocol.reading.FORMAT", 1)
        for name, scales in (("A", (from_one, from_one)), ("B", (from_zero, from_one))):
            edit_study(folder, numbered(*scales))
            if name == "B":
                sparlab("amend", folder, "--reason", "Other labels")
            run_both_days(sparlab, folder, name, point=5)
    assert "differ in their numbers" in sparlab("check", folder, code=2).err
    edit_study(folder, numbered(from_zero, from_zero))
    sparlab("amend", folder, "--reason", "An upgrade")
    run_both_days(sparlab, folder, "C", point=4)
    sparlab("export", folder, "--out", tmp_path / "tables")
    assert exported(tmp_path / "tables", "wide").positive_affect_eAI.tolist() == [4, 4, 4]
