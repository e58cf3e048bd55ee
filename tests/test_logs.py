import gzip
import io
import re
import shutil

import pandas as pd
import pytest
from fightingice_files import (
    FRAME_BYTES,
    HP_HEADER,
    TIME_HEADER,
    first_frames,
    frame_log,
    games,
    knock_out,
    points,
    replay,
    results,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sparlab.errors import InputError
from sparlab.games.fight.fightingice.logs import read_log

LENGTH = 12
NAME = "HPMode_KeyBoard_My_AI 2_2018.06.27-11.15.22"
TIMED_OUT = [(400, 400)] * 5 + [(390, 400)] * (LENGTH - 5)
GAME = [knock_out(30), TIMED_OUT, knock_out(-7, 8)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")

    def read_bytes(data, extension, round_frames=LENGTH):
        path = folder / f"{extension.strip('.')}{extension}"  # a replay would look for its point file
        path.write_bytes(data)
        return read_log(path, round_frames)

    return read_bytes


def found(log):
    return [(one.frames, one.hp, pytest.approx(one.ahdtg)) for one in log.rounds]


def table(result):
    return pd.read_csv(io.StringIO(result.out))


def test_the_samples_give_the_expected_results(sparlab, shared):
    folder = shared / "fightingice" / "logs"
    result = sparlab("logs", folder, "--csv")
    expected = pd.concat(map(pd.read_csv, folder.glob("expected*.csv"))).sort_values(["file", "round"])
    rounds = table(result)
    of_frames = rounds.dropna(subset="ahdtg")
    assert of_frames[expected.columns].to_numpy().tolist() == expected.to_numpy().tolist()
    assert of_frames.loc[~of_frames["finished"], "frames"].tolist() == [142, 142, 113, 918]
    alone = rounds[rounds["file"].str.contains("Player 2")]
    assert alone[["p1_hp", "p2_hp", "frames"]].to_numpy().tolist() == [[400, 400, 3600], [400, 0, 1683], [400, 0, 1309]]
    assert "not logs: expected.csv, expected_timemode.csv" in result.err
    assert "11.15.22.dat: P1 pressed no key in round 2" in result.err


@given(games(LENGTH), st.sampled_from([(0, 1), (-1, -1), (-1, 3), (2, -1)]), st.booleans(), st.sampled_from([None, 1]))
def test_all_three_formats_tell_the_same_game(read, rounds, characters, empty_first, indent):
    as_json = frame_log(rounds, length=LENGTH, empty_first=empty_first, indent=indent)
    logs = read(replay(rounds, characters=characters), ".dat"), read(gzip.compress(as_json), ".json.gz")
    for log in logs:
        assert found(log) == results(rounds)
        assert all(one.finished for one in log.rounds)
        assert log.in_time_mode == (rounds[0][0] == (0, 0))
    assert [(one.frames, one.hp) for one in read(points(rounds), ".csv").rounds] == [one[:2] for one in results(rounds)]


@given(games(LENGTH), st.data())
def test_a_cut_off_file_gives_its_whole_frames(read, rounds, data):
    whole = replay(rounds)
    size = data.draw(st.integers(0, len(whole)))
    header = TIME_HEADER if rounds[0][0] == (0, 0) else HP_HEADER
    cuts = [(read(whole[:size], ".dat"), max(0, size - header) // FRAME_BYTES)]
    whole = frame_log(rounds, length=LENGTH, empty_first=data.draw(st.booleans()))
    text = whole[: data.draw(st.integers(0, len(whole)))]
    cuts.append((read(text + data.draw(st.sampled_from([b"", bytes(9)])), ".json"), text.count(b"[]}}")))
    for log, frames in cuts:
        kept = first_frames(rounds, frames)
        assert found(log) == results(kept)
        assert [one.finished for one in log.rounds] == [part == one for part, one in zip(kept, rounds, strict=False)]


@pytest.mark.parametrize("first", [(400, 400), (0, 0)])
def test_zeros_after_a_power_cut_are_no_frames(read, first):
    frames = [first, *[(first[0] - 5, first[1] - 9)] * 7]
    whole = replay([frames])
    for lost in range(FRAME_BYTES):
        log = read(whole[: len(whole) - lost] + bytes(lost + 13), ".dat")
        assert found(log) == results([frames if lost < 2 else frames[:-1]])
        assert not log.rounds[0].finished
    with pytest.raises(InputError, match="record 5: it is all zeros"):
        read(whole[:-160] + bytes(80) + whole[-80:], ".dat")


def test_a_point_file_cut_off_anywhere_gives_whole_rounds_or_an_error(read):
    whole, expected, read_counts = b"1,179,0,2098\r\n2,236,0,314\r\n", [(2098, (179, 0)), (314, (236, 0))], set()
    for size in range(len(whole) + 1):
        try:
            rounds = [(one.frames, one.hp) for one in read(whole[:size], ".csv").rounds]
        except InputError:
            continue
        assert rounds == expected[: len(rounds)]
        read_counts.add(len(rounds))
    assert read_counts == {1, 2}


@given(games(LENGTH), st.sampled_from([".dat", ".json", ".json.gz", ".csv"]), st.data())
def test_a_corrupted_file_gives_an_error_or_the_frames_that_it_holds(read, rounds, extension, data):
    as_json = frame_log(rounds, length=LENGTH)
    whole = {".dat": replay(rounds), ".json": as_json, ".json.gz": gzip.compress(as_json, mtime=0)}.get(extension)
    whole = whole or points(rounds)
    at, removed = data.draw(st.integers(0, len(whole) - 1)), data.draw(st.integers(0, 3))
    added = data.draw(st.binary(max_size=3) | st.sampled_from([b"]", b"}", b",", b'"', b"7", b"-", b"[" * 9999]))
    try:
        log = read(whole[:at] + added + whole[at + removed :], extension)
    except InputError as error:
        assert re.fullmatch(r"[^\n]+\. [^\n]+\.", str(error))  # noqa: PT017 (cause and cure)
        return
    if extension == ".json.gz":  # it has a checksum
        assert found(log) == results(rounds)
    elif extension != ".csv":
        # One frame's HP may have become another plausible number, and the end may look cut off.
        assert sum(one.frames for one in log.rounds) >= sum(map(len, rounds)) - 1
        assert sum(one != two for one, two in zip(found(log), results(rounds), strict=False)) <= 1


@pytest.mark.parametrize(
    ("write", "extension"), [(replay, ".dat"), (lambda rounds: frame_log(rounds, length=LENGTH), ".json")]
)
def test_an_hp_that_cannot_be_is_an_error_and_healing_is_pointed_out(read, write, extension):
    for wrong in (0, 123, 70_000):
        with pytest.raises(InputError, match="is damaged at"):
            read(write([[*TIMED_OUT[:8], (390, wrong), *TIMED_OUT[9:]], knock_out(5)]), extension)
    healing = [[*TIMED_OUT[:8], *[(395, 400)] * 4]]
    log = read(write(healing), extension)
    assert found(log) == results(healing)
    assert log.rounds[0].heals


def test_rounds_of_another_length_need_the_point_file_or_the_option(sparlab, tmp_path):
    path = tmp_path / "log" / "replay" / "vision" / f"{NAME}.dat"
    path.parent.mkdir(parents=True)
    path.write_bytes(replay(GAME))
    assert "starts over after 12 frames of round 2" in sparlab("logs", path, code=2).err
    assert "goes on after 11 frames of round 2" in sparlab("logs", path, "--round-frames", 11, code=2).err
    assert table(sparlab("logs", path, "--round-frames", LENGTH, "--csv"))["frames"].tolist() == [10, 12, 8]

    beside = tmp_path / "log" / "point" / "vision" / f"{NAME}.csv"
    beside.parent.mkdir(parents=True)
    beside.write_bytes(points(GAME))
    path.write_bytes(replay([one + one[-1:] * 4 for one in GAME]))  # --slow
    rounds = table(sparlab("logs", path, "--csv"))
    assert rounds["ahdtg"].tolist() == pytest.approx([one[2] for one in results(GAME)], abs=1e-6)
    beside.write_bytes(points([knock_out(31), *GAME[1:]]))
    assert "its point file has 10 and [31, 0]" in sparlab("logs", path, code=2).err


def test_a_frame_log_whose_clock_ignores_the_round_s_length_takes_the_option(read):
    for round_frames, finished in ((3600, False), (LENGTH, True)):
        assert read(frame_log([TIMED_OUT]), ".json", round_frames).rounds[0].finished == finished


def test_the_frames_that_slow_adds_to_a_frame_log_do_not_count(read):
    slowed = frame_log([one + one[-1:] * 4 for one in GAME], length=LENGTH)
    assert found(read(slowed, ".json")) == results(GAME)


@pytest.mark.parametrize(
    "text",
    ["\ufeff1;30;0;1000\r\n\r\n2;0;7;3600", 'My game\nround,p1,p2,frames\n"1","30","0","1000"\n2,0,7,3600,\n,,,\n'],
)
def test_a_point_file_that_has_been_through_a_spreadsheet(read, text):
    assert [(one.frames, one.hp) for one in read(text.encode(), ".csv").rounds] == [(1000, (30, 0)), (3600, (0, 7))]


def test_a_folder_is_read_past_damaged_and_foreign_files(sparlab, tmp_path):
    (tmp_path / "実験 1").mkdir()
    files = {
        "実験 1/=renamed.DAT": replay([knock_out(30), knock_out(5)[:4]], keys=(0, 1)),
        f"{NAME}.csv": b"frame,distance\n0,480\n",
        f"{NAME}.dat": replay([knock_out(30)])[:HP_HEADER],
        f"{NAME}.json": frame_log(GAME).replace(b"],[", b"]][", 1),
        "settings.json": b'{"rounds": 3}',
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = sparlab("logs", tmp_path, "--csv", code=2)
    assert table(result)[["file", "finished"]].to_numpy().tolist() == [
        ["'=renamed.DAT", True],
        ["'=renamed.DAT", False],
    ]
    for told in (
        "before its first frame",
        f"not logs: {NAME}.csv, settings.json",
        f"{NAME}.json is damaged",
        "P1 pressed",
    ):
        assert told in result.err
    shown = " ".join(sparlab("logs", tmp_path / "実験 1").out.split())
    assert "1 10 30 0 3.00 P1 wins 2 4 400 400 0.00 UNFINISHED" in shown
    assert "is not a FightingICE frame log" in sparlab("logs", tmp_path / "settings.json", code=2).err
    assert "no file or folder" in sparlab("logs", tmp_path / "none", code=2).err


def test_a_file_that_unpacks_to_too_much_is_refused(read):
    with pytest.raises(InputError, match="holds over 1 MB"):
        read(gzip.compress(bytes(2_000_000)), ".csv.gz")


LEADS = {"eAI": [20, -50, 90, 10, -5, 60], "BEAI": [-10, 15, 30, 40, 2, -25], "TPOSAS": [100, 70, -80, 200, 90, 65]}


@pytest.fixture
def old_study(tmp_path):
    """A game is two rounds and a cut-off third. Its AHDTG is a tenth of the lead, and its lead is the participant's."""
    rows = []
    for condition, leads in {"MctsAi": [-300, -280, -150, -160, 10, 20], **LEADS}.items():
        for number, lead in enumerate(leads):
            name = f"HPMode_{condition}_Keyboard_2018.06.2{number}-11.15.22"
            path = tmp_path / "log" / "replay" / f"{name}.dat"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(replay([knock_out(-lead), knock_out(-lead), [(400, 400), (1, 400)]]))
            rows.append(f"{name}{'.csv' * (number % 2)};P{number};{condition};{number - 2},5")
    (tmp_path / "games.csv").write_text("\n".join(["Our study", "File;Participant;Opponent;Fun", *rows]), "utf-8")
    return tmp_path


def score(sparlab, folder, *options, code=0):
    return sparlab(
        "logs", folder / "log", "--table", folder / "games.csv", "--out", folder / "s.csv", *options, code=code
    )


def test_an_old_study_gets_the_report(sparlab, old_study):
    assert "sparlab analyze" in score(sparlab, old_study, "--skill-from", "mctsai").out
    scores = pd.read_csv(old_study / "s.csv")
    assert scores["hp_difference"].tolist() == [lead for leads in LEADS.values() for lead in leads]
    assert scores["ahdtg"].tolist() == pytest.approx((scores["hp_difference"].abs() / 10).tolist())
    assert scores["skill"].tolist() == [-300, -280, -150, -160, 10, 20] * 3
    assert scores["Fun"].tolist()[:3] == [-2.5, -1.5, 0.5]
    sparlab("analyze", old_study / "s.csv", "--out", old_study / "report")
    tests = pd.read_csv(old_study / "report" / "results.csv").set_index(["group", "measure", "test"]).sort_index()
    expected = stats.friedmanchisquare(*([abs(lead) for lead in leads] for leads in LEADS.values()))
    assert tests.loc[("All", "ahdtg", "friedman"), "p_asymptotic"].item() == pytest.approx(expected.pvalue)
    assert "nothing is overwritten" in score(sparlab, old_study, code=2).err


def test_rows_that_the_files_contradict_are_pointed_out(sparlab, old_study):
    rows = [f"HPMode_{name}_Keyboard_2018.06.20-11.15.22" for name in ("MctsAi", "eAI", "BEAI")]
    table = f"file,participant,condition,side\n{rows[0]},A,MctsAi,\n{rows[1]},B,BEAI,\n{rows[2]},B,eAI,P1"
    (old_study / "games.csv").write_text(table, "utf-8")
    (old_study / "log" / f"{rows[1]}.json").write_bytes(frame_log([knock_out(1)]))
    assert "have different results" in score(sparlab, old_study, code=2).err
    (old_study / "log" / f"{rows[1]}.json").unlink()
    told = score(sparlab, old_study, "--skill-from", "MctsAi").out
    assert "Row 3 (B, BEAI) is a file whose name has the condition eAI" in told
    assert "Row 4 (B, eAI) has the participant as P1, and its file has 'Keyboard' as the other side" in told
    assert "and so no skill: B." in told
    assert "Not in the table, and left out: 21 games" in told
    assert pd.read_csv(old_study / "s.csv")["hp_difference"].tolist() == [20, 10]


@pytest.mark.parametrize(
    ("row", "told"),
    [
        ("HPMode_eAI_Keyboard_2018.06.20-11.15.22.dat;P9;eAI;1", "row 9 has this game too"),
        ("HPMode_eAI_Keyboard_2018.06.20;P9;eAI;1", "none of the logs is called"),
        ("timed;P9;eAI;1", "in time mode"),
        ("twin;P9;eAI;1", "Put the folder before the name"),
        ("a\\twin.dat;P9;;1", "(Opponent): it is empty"),
    ],
)
def test_mistakes_in_the_table_of_games(sparlab, old_study, row, told):
    (old_study / "log" / "timed.csv").write_text("1,0,-575,3600\n", "utf-8")
    for folder in "ab":
        (old_study / "log" / folder).mkdir()
        shutil.copy(next(old_study.glob("log/replay/*")), old_study / "log" / folder / "twin.dat")
    with (old_study / "games.csv").open("a", encoding="utf-8") as file:
        file.write(f"\n{row}")
    assert told in score(sparlab, old_study, code=2).err
    assert not (old_study / "s.csv").exists()
