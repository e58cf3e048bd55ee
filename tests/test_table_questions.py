"""`analyze` reads what is stated, goes ahead where the file settles it, and otherwise asks."""

import os
import re
import shlex
import subprocess
import sys
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy import stats
from studies import is_said, section

from sparlab.cli.questions import windows_quoted
from sparlab_analysis.errors import TableError
from sparlab_analysis.outside import Options, read_table

RATINGS = [[2, 5, 2, 4], [3, 5, 1, 3], [3, 4, 3, 5], [1, 3, 2, 4], [1, 3, 3, 5], [3, 3, 3, 4], [2, 5, 3, 5]]
CELLS = [("joy", "Calm"), ("joy", "Wild"), ("effort", "Calm"), ("effort", "Wild")]
HEADERS = [f"{measure}_{condition}" for measure, condition in CELLS]
STATED = ["--conditions", "Calm,Wild", "--measures", "joy,effort"]
NUMBERED = [f"S{number:02}" for number in range(1, 8)]
NAMED = ["Ada", "Bo", "Chidi", "Dana", "Emre", "Fumi", "Gus"]


def wide(ids=NUMBERED, headers=HEADERS, ratings=RATINGS):
    return [["participant", *headers], *([name, *row] for name, row in zip(ids, ratings, strict=True))]


def long(ids=NUMBERED):
    rows = ([name, CELLS[k][1], *row[k::2]] for name, row in zip(ids, RATINGS, strict=True) for k in (0, 1))
    return [["participant", "condition", "joy", "effort"], *rows]


def expected(ids=NUMBERED, cells=CELLS, ratings=RATINGS):
    rows = zip(ids, ratings, strict=True)
    return {(name, *cell): value for name, row in rows for cell, value in zip(cells, row, strict=True)}


class Analyst:
    """Runs the command, and catches what it would write the report from."""

    def __init__(self, sparlab, folder, monkeypatch):
        self._sparlab, self.folder = sparlab, folder
        monkeypatch.setattr("sparlab.api.outside.write_report", self._catch)

    def _catch(self, plan, data, out):
        self.plan, self.data = plan, data
        return out

    def save(self, rows, encoding="utf-8", separator=","):
        path = self.folder / "it's my 表 (1).csv"
        table = pd.DataFrame(rows, dtype=object)
        table.to_csv(path, header=False, index=False, sep=separator, encoding=encoding)
        return path

    def scores(self, table, *options):
        path = self.save(table) if isinstance(table, list) else table
        self.said = self._sparlab("analyze", path, "--out", self.folder / "my report", *options).out
        scores = self.data.scores.groupby(["participant", "measure", "condition"])["value"].mean()
        self.people = set(self.data.baseline.index)
        return scores.to_dict()

    def stop(self, table, *options):
        path = self.save(table) if isinstance(table, list) else table
        self.message = self._sparlab("analyze", path, "--out", self.folder / "my report", *options, code=2).err
        return self.message

    def paste(self, holding=""):
        """Runs the first command of the last stop that has this text."""
        commands = re.findall(r"^  (sparlab .*)", self.message, re.MULTILINE)
        line = next(line for line in commands if is_said(holding, line))
        words = (
            [word.strip('"') for word in re.findall(r'"[^"]*"|[^\s=]+', line)] if os.name == "nt" else shlex.split(line)
        )
        return self.scores(words[2], *words[5:])


@pytest.fixture
def analyst(sparlab, tmp_path, monkeypatch):
    return Analyst(sparlab, tmp_path, monkeypatch)


FIXED = "--conditions Fixed,Rubber --measures "
# For each file: what is stated, and the answer that it needs, if any.
REFERENCE_FILES = {
    **dict.fromkeys(
        ["condition-first.csv", "bracket-headers.csv", "qualtrics-header-rows.csv"], (FIXED + "fun,flow", "")
    ),
    **dict.fromkeys(["utf16.txt", "windows-1252.csv", "group-none.csv"], (FIXED + "fun,flow", "")),
    **dict.fromkeys(["tool-counters.csv", "dotted-column.csv", "instruction-rows.csv"], (FIXED + "fun", "")),
    "repeated-header.csv": (FIXED + "fun", ""),
    "underscore-twin.csv": (FIXED + "fun --participant id", ""),
    "condition-middle.csv": ("--conditions before,after --measures fun_1,fun_2", ""),
    "shift-jis.csv": ("--conditions 固定,適応 --measures 楽しさ,没入", ""),
    "summary-rows.csv": (FIXED + "fun,flow", "--not-people"),
    "split-ids.csv": (FIXED + "fun", "--similar-ids same"),
    "hidden-rows.xlsx": (FIXED + "fun,flow", "--hidden-rows skip"),
    "code-wide-scale.csv": (FIXED + "load", "--missing=-99"),
    "code-unlisted.csv": (FIXED + "fun,flow", "--missing"),
    "code-second.csv": (FIXED + "fun,flow --missing=-99", "99,999"),
}


@pytest.mark.parametrize("name", REFERENCE_FILES)
def test_a_reference_file_gives_what_its_tidy_twin_holds(analyst, shared, name):
    path, (stated, answer) = shared / "tables" / name, REFERENCE_FILES[name]
    clean = pd.read_csv(path.with_suffix(".clean.csv"), dtype={"participant": str})
    if "condition" in clean:
        tidy = {(one.participant, "fun", one.condition): one.fun for one in clean.itertuples()}
    else:
        cells = clean.set_index("participant").select_dtypes("number").stack().dropna()
        tidy = {(person, *header.rsplit("_", 1)): value for (person, header), value in cells.items()}
    analyst.stop(path)
    assert analyst.paste() == tidy
    assert analyst.people == set(clean["participant"])
    if answer:
        analyst.stop(path, *stated.split())
        assert analyst.paste(answer) == tidy
    else:
        assert analyst.scores(path, *stated.split()) == tidy


def test_the_other_reference_files_stop(analyst, shared):
    tables, stated = shared / "tables", (FIXED + "fun,flow").split()
    assert "different questions" in analyst.stop(tables / "items-as-conditions.csv")
    assert "row 4, column B (fun_Fixed): 45415 is far" in analyst.stop(tables / "date-serial.xlsx", *stated)
    assert "--labels" in analyst.stop(tables / "likert-words.csv", *stated)
    labels = "Strongly disagree,Disagree,Neutral,Agree,Strongly agree"
    found = analyst.scores(tables / "likert-words.csv", *stated, "--labels", labels)
    assert found == analyst.scores(tables / "likert-words.clean.csv", *stated)
    assert analyst.scores(shared / "statistics" / "study-2018-like.csv")


@pytest.mark.parametrize(
    "form",
    ["{c}_{m}", "{m} [{c}]", "{m} ({c})", "[{c}] {m}", "{m}.{c}", "{c} - {m}", "{m}【{c}】", "{c}: {m}", "{m}/{c}"],
)
def test_a_condition_can_be_anywhere_in_a_header(analyst, form):
    table = wide(headers=[form.format(m=measure, c=condition) for measure, condition in CELLS])
    assert analyst.scores(table, *STATED) == expected()
    analyst.stop(table)
    assert analyst.paste() == expected()


@pytest.mark.parametrize(
    ("form", "measures", "conditions"),
    [
        ("q_{c}_{m}", {"1": "q_1", "2": "q_2"}, ["vorher", "nachher"]),
        ("Q.{c}.{m}", {"1": "q.1", "11": "q.11"}, ["前", "後"]),
        ("{m}{c}", {"joy": "joy", "joyful": "joyful"}, ["1", "11"]),
        ("{m}{c}", {"楽しさ": "楽しさ", "没入": "没入"}, ["固定", "適応"]),
        ("{m}_{c}", {"fun": "fun", "fun_very": "fun_very"}, ["hard", "too_hard"]),
        ("{m}_{c}", {"q_1": "q_1", "q_2": "q_2"}, ["1", "2"]),
        ("{m} {c}", {"time_(s)": "time_(s)", "a": "a"}, ["+10%", "-10%"]),
        ("{m} [{c}]", {"fun,_really?": "fun,_really?", "b": "b"}, ["slow, weak", "0.5"]),
    ],
)
def test_stated_names_are_told_apart_however_they_overlap(analyst, form, measures, conditions):
    headers = [form.format(m=measure, c=condition) for measure in measures for condition in conditions]
    lists = (",".join(name.replace(",", "\\,") for name in names) for names in (conditions, measures.values()))
    found = analyst.scores(wide(headers=headers), *map("{}={}".format, ["--conditions", "--measures"], lists))
    assert found == expected(cells=[(measure, name) for measure in measures.values() for name in conditions])


def test_a_column_worked_out_from_the_others_is_not_offered_as_a_condition(analyst):
    rows = [[one, two, (one + two) / 2] for one, two, *_ in RATINGS]
    analyst.stop(wide(headers=["joy_eAI", "joy_BEAI", "joy_gesamt"], ratings=rows))
    assert {condition for _, _, condition in analyst.paste()} == {"eAI", "BEAI"}


def as_a_tool_saves_it(conditions=("Calm", "Wild")):
    """With a record's ID, counters, a clock, an address, and rows of instructions."""
    rows = [["_participant", "participant", "Gegner", "joy", "effort", "trial_index", "time_elapsed", "host"]]
    for number, (name, ratings) in enumerate(zip(NUMBERED, RATINGS, strict=True)):
        rows.append([900 + 3 * number, name, "", " ", "space", "", "", "10.0.0.1"])
        for position, k in enumerate([0, 1][:: (-1) ** number], 1):
            clock = 1000 * position + 7 * number
            rows.append([900 + 3 * number + position, name, conditions[k], *ratings[k::2], position, clock, "10.0.0.2"])
    return [*rows, [999, "", "", "", "", "", 1, "10.0.0.3"]]


def test_a_tools_own_columns_and_rows_change_nothing(analyst):
    assert analyst.scores(as_a_tool_saves_it(), *STATED) == expected()
    assert analyst.people == set(NUMBERED)
    analyst.stop(as_a_tool_saves_it())
    assert analyst.paste() == expected()
    assert "'trial_index'" in analyst.stop(as_a_tool_saves_it(["eAI", "BEAI"]), "--condition", "Gegner")


def test_a_score_without_a_condition_is_asked_about(analyst):
    assert "row 16, column B (condition): it is empty" in analyst.stop([*long(), ["S07", "", 4, 4]], *STATED)
    assert analyst.paste() == expected()
    assert "scores without a condition: row 16" in analyst.said


def test_a_mistyped_condition_does_not_lose_its_score_unasked(analyst):
    table = long()
    assert analyst.scores([*table, ["S01", "Bonus", 1, 1]], *STATED) == expected()
    table[4][1] = "Wlid"
    assert "row 5, column B (condition): only 1 of 7 participants have 'Wlid'" in analyst.stop(table, *STATED)
    assert {cell[::2] for cell in expected().keys() - analyst.paste().keys()} == {("S02", "Wild")}


@pytest.mark.parametrize("ids", [NUMBERED, NAMED, list("1234567")], ids=["numbered", "named", "numbers"])
def test_headers_and_labels_among_the_rows_are_no_people(analyst, ids):
    header, *rows = wide(ids)
    labels = [["Ihr Code, bitte", *["Wie war es?"] * 4], ["", *["(1-5)"] * 4], ['{"Id":"Q1"}'] * 5]
    joined = [header, *labels, *rows[:3], [f"\ufeff{header[0].upper()}", *header[1:]], *labels, *rows[3:]]
    assert analyst.scores(joined, *STATED) == expected(ids)
    assert analyst.people == set(ids)
    assert "labels below the header: rows 2, 3, 4, 9, 10 and 11" in analyst.said
    swapped = [header[0], *reversed(header[1:])]
    assert "row 5, column B (joy_Calm): a second header" in analyst.stop(
        [header, *rows[:3], swapped, *rows[3:]], *STATED
    )


@pytest.mark.parametrize(
    ("encoding", "measure", "conditions"),
    [
        ("cp932", "満足度", ["易しい", "難しい"]),
        ("cp932", "joy", ["前", "後"]),
        ("cp1252", "prazer", ["não", "ação"]),
        ("cp1252", "höhe", ["Übung", "Prüfung"]),
        ("cp1250", "radość", ["łatwy", "trudny"]),
        ("cp1251", "интерес", ["лёгкий", "сложный"]),
        ("gbk", "乐趣", ["固定", "自适应"]),
        ("cp949", "재미", ["고정", "적응"]),
        ("utf-16", "χαρά", ["前", "après"]),
    ],
)
def test_what_a_spreadsheet_saves_in_another_country_is_read(analyst, encoding, measure, conditions):
    cells, ratings = [(measure, name) for name in conditions], [row[:2] for row in RATINGS]
    path = analyst.save(wide(headers=list(map("_".join, cells)), ratings=ratings), encoding, ";")
    stated = ["--conditions", ",".join(conditions), "--measures", measure]
    assert analyst.scores(path, *stated) == expected(cells=cells, ratings=ratings)
    assert f"Encoding: {encoding}" in analyst.said
    assert analyst.scores(path, *stated, "--encoding", encoding) == expected(cells=cells, ratings=ratings)


@pytest.mark.parametrize("name", ["楽", "é", "ｆ😀😀−−−→→", "±×÷§¶±×÷§¶", "coding: latin-1 ß", "Ã©"])
def test_utf8_is_never_taken_for_anything_else(analyst, name):
    found = analyst.scores([["participant", "eAI", "BEAI"], [name, 1, 2]])
    assert found == {(name, "score", "eAI"): 1, (name, "score", "BEAI"): 2}


def test_a_group_can_be_called_like_an_empty_cell(analyst):
    def grouped(name):
        return [[*row, group] for row, group in zip(wide(), ["skill_group", *[name, "Lots"] * 3, name], strict=True)]

    analyst.scores(grouped("none"), *STATED)
    assert Counter(analyst.plan.given_groups.values()) == {"none": 4, "Lots": 3}
    for name in ("NA", "null", "-"):
        analyst.stop(grouped(name), *STATED)
        analyst.paste("--keep")
        assert Counter(analyst.plan.given_groups.values()) == {name: 4, "Lots": 3}
        analyst.paste("--missing")
        assert Counter(analyst.plan.given_groups.values()) == {"Lots": 3}


def summaries(*statistics):
    return [list(pd.DataFrame(RATINGS).agg(name).round(2)) for name in statistics]


@pytest.mark.parametrize(
    ("ids", "names", "values", "at"),
    [
        (NUMBERED, ["Ø", "σ"], summaries("mean", "std"), 7),
        (NUMBERED, ["test1"], [[3, 3, 3, 3]], 2),
        (NUMBERED, ["Moyenne (n=7)"], summaries("mean"), 0),
        (NUMBERED, ["S08"], summaries("mean"), 7),
        (NUMBERED, ["count", "25%", "max"], [[7] * 4, [1.5, 3, 2, 4], [3, 5, 3, 5]], 7),
        (list("1234567"), ["平均", "中央値"], summaries("mean", "median"), 7),
        (NAMED, ["Keskiarvo", "Mediaani"], summaries("mean", "median"), 7),
        (NAMED, ["Razem"], summaries("sum"), 7),
        (NAMED, ["Alle"], summaries("mean"), 0),
        (NAMED, ["Novices"], [list(np.mean(RATINGS[:3], axis=0).round(2))], 3),
        ([f"{number**9:06x}a1"[-8:] for number in range(11, 18)], ["preview"], [[1, 1, 1, 1]], 4),
    ],
    ids=lambda value: value[0] if isinstance(value, list) and isinstance(value[0], str) else "",
)
def test_a_row_that_is_not_a_person_stops_it_until_the_user_has_said(analyst, ids, names, values, at):
    table = wide([*ids[:at], *names, *ids[at:]], ratings=[*RATINGS[:at], *values, *RATINGS[at:]])
    assert f"row {at + 2}, column A (participant)" in analyst.stop(table, *STATED)
    assert analyst.paste("--not-people") == expected(ids)
    assert analyst.people == set(ids)
    assert f"Not people, and left out: {names[0]}" in analyst.said
    analyst.paste("--people")
    assert analyst.people == {*ids, *names}
    assert f"Confirmed as people: {names[0]}" in analyst.said


def test_summaries_without_an_id_or_in_a_long_table_stop_it_too(analyst):
    (mean,) = summaries("mean")
    analyst.stop([*wide(), ["", *mean]], *STATED)
    assert analyst.paste() == expected()
    analyst.stop([*long(NAMED), ["Mean", "Calm", *mean[::2]], ["Mean", "Wild", *mean[1::2]]], *STATED)
    assert analyst.paste() == expected(NAMED)
    merged = [row if number % 2 or not number else ["", *row[1:]] for number, row in enumerate(long())]
    assert "row 3, column A (participant): there is no ID" in analyst.stop(merged, *STATED)


@pytest.mark.parametrize("other", ["S{}", "{}", "S-0{}", "s 0{}", "{}.0"])
@pytest.mark.parametrize("count", [1, 7])
def test_ids_whose_rows_complete_each_other_stop_it(analyst, other, count):
    table = long()
    for number in range(1, count + 1):
        table[2 * number][0] = other.format(number)
    assert "row 3, column A (participant): 'S01' and" in analyst.stop(table, *STATED)
    assert list(analyst.paste("same").values()) == [value for _, value in sorted(expected().items())]
    assert "each read as one person" in analyst.said
    analyst.paste("different")
    assert len(analyst.people) == 7 + count


def test_ids_that_only_look_alike_are_different_people(analyst):
    ids = ["01", "1", "A2", "B2", "3-1", "31", "4"]
    assert analyst.scores(long(ids), *STATED) == expected(ids)


def workbook(path, hidden=(), **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for number in hidden:
            sheet.row_dimensions[number].hidden = True
    book.save(path / "book.xlsx")
    return path / "book.xlsx"


def test_hidden_rows_of_data_stop_it(analyst, tmp_path):
    rows = [["A title"], *wide()]
    assert analyst.scores(workbook(tmp_path, [1, 30], 成績=rows), *STATED) == expected()
    assert "rows 3 and 9" in analyst.stop(workbook(tmp_path, [3, 9], 成績=rows), *STATED)
    assert analyst.paste("rows skip") == expected(NUMBERED[1:-1], ratings=RATINGS[1:-1])
    assert "hidden rows: rows 3 and 9" in analyst.said
    assert analyst.paste("rows use") == expected()


@pytest.mark.parametrize(
    ("scale", "codes"),
    [(1, [77]), (1, [-8, 66, 6666]), (1, [-1]), (1, [46023, 46024]), (20, [-77]), (20, [777]), (150, [-999, 99999])],
)
def test_a_far_score_stops_it_until_the_user_has_said(analyst, scale, codes):
    ids = [f"S{number}" for number in range(14)]
    ratings = (scale * np.array(RATINGS * 2)).tolist()
    for row, code in enumerate(codes):
        ratings[row][row % 2] = code
    assert f"row 2, column B (joy_Calm): {codes[0]} is far" in analyst.stop(wide(ids, ratings=ratings), *STATED)
    everything = expected(ids, ratings=ratings)
    assert analyst.paste("--missing") == {cell: value for cell, value in everything.items() if value not in codes}
    assert f"Also read as missing: {codes[0]} (1 cell)" in analyst.said
    assert analyst.paste("--keep") == everything
    assert "confirmed as scores" in analyst.said


def test_a_code_in_one_measure_stays_a_score_in_another(analyst):
    ratings = [[*row[:2], 20 * row[2], 20 * row[3] - 1] for row in RATINGS]
    ratings[0][0] = 99
    analyst.stop(wide(ratings=ratings), *STATED)
    assert expected(ratings=ratings).keys() - analyst.paste("joy=99").keys() == {("S01", "joy", "Calm")}


def test_a_code_in_the_skill_or_in_most_of_a_condition_is_far_and_a_large_effect_is_not(analyst):
    skills = ["skill", 12, 40, -999, 33, 25, 51, 18]
    assert "row 4, column F (skill)" in analyst.stop(
        [[*row, one] for row, one in zip(wide(), skills, strict=True)], *STATED
    )
    assert "-99 is far" in analyst.stop(wide(ratings=[[-99, *row[1:]] for row in RATINGS[:5]] + RATINGS[5:]), *STATED)
    ratings = [[row[0], 500 + row[1], *row[2:]] for row in RATINGS]
    assert analyst.scores(wide(ratings=ratings), *STATED) == expected(ratings=ratings)


@pytest.mark.parametrize(
    "scale",
    [
        ["None", "A little", "Some", "Much", "Yes, very much"],
        ["全くない", "あまりない", "普通", "ややある", "とてもある"],
        ["nie", "selten", "manchmal", "oft", "immer"],
    ],
)
def test_scores_in_words_need_their_order(analyst, scale):
    table = wide(ratings=[[scale[value - 1] for value in row] for row in RATINGS])
    assert all(repr(word) in analyst.stop(table, *STATED) for word in scale)
    labels = [word.replace(",", "\\,") for word in scale]
    assert analyst.scores(table, *STATED, "--labels", ",".join(labels)) == expected()
    assert f"Labels: {scale[0]} = 1, {scale[1]} = 2" in analyst.said
    from_minus_two = ",".join(f"{word}={value}" for value, word in enumerate(labels, -2))
    assert analyst.scores(table, *STATED, "--labels", from_minus_two) == expected(ratings=np.array(RATINGS) - 3)
    assert f"{scale[0]!r} is not a number, nor in --labels" in analyst.stop(
        table, *STATED, "--labels", ",".join(labels[1:])
    )
    assert "needs a number" in analyst.stop(table, *STATED, "--labels", "=?,".join(labels) + "=?")


def test_words_at_the_ends_of_a_scale_need_their_numbers(analyst):
    def table(low, high):
        return wide(ratings=[[{1: low, 5: high}.get(value, value) for value in row] for row in RATINGS])

    analyst.stop(table("1 - gar nicht", "sehr (5)"), *STATED)
    assert analyst.paste() == expected()
    assert "a number among labels" in analyst.stop(table("Low", "High"), *STATED, "--labels", "Low,High")
    assert analyst.scores(table("Low", "High"), *STATED, "--labels", "Low=1,High=5") == expected()


def as_exported(conditions):
    """With the odd ID that a real study can have, and a question about no game."""
    ids, ratings = ["pilot", *NUMBERED[1:]], [[0, 1, 2, 4], *RATINGS[1:]]
    cells = [(measure, name) for measure in ("joy", "time_left") for name in conditions]
    header, *rows = wide(ids, list(map("_".join, cells)), ratings)
    header = [header[0], "order", *header[1:], f"knows_{conditions[0]}", "simulated"]
    rows = [[row[0], ", ".join(conditions[:: (-1) ** n]), *row[1:], n, False] for n, row in enumerate(rows)]
    return [header, *rows], expected(ids, cells, ratings)


@pytest.mark.parametrize("conditions", [["hard", "very_hard"], ["固定", "適応"], ["v1.5", "2"], ["FSM", "FuSM"]])
def test_an_export_settles_its_own_reading(analyst, tmp_path, conditions):
    table, scores = as_exported(conditions)
    assert analyst.scores(table) == scores
    people = [row[:2] + row[-1:] for row in table]
    book = workbook(tmp_path, wide=table, participants=people, rounds=long(), codebook=[["file", "column"]])
    assert analyst.scores(book) == scores
    table[2][next(place for place, name in enumerate(table[0]) if name.startswith("joy"))] = -99
    assert "-99 is far from the other scores" in analyst.stop(table)


def test_built_in_opponents_and_the_table_from_logs_settle_the_reading(analyst):
    cells = [(measure, name) for measure in ("joy", "effort") for name in ("FSM", "FuSM")]
    assert analyst.scores(wide(headers=[f"{name} {measure}" for measure, name in cells])) == expected(cells=cells)
    header, *rows = long()
    assert analyst.scores(
        [header, *([row[0], {"Calm": "fsm", "Wild": "FUSM"}[row[1]], *row[2:]] for row in rows)]
    ) == expected(cells=cells)
    from_logs = [[*header[:2], "hp_difference", "effort", "file"], *([*row, "game.dat"] for row in rows)]
    assert analyst.scores(from_logs) == expected(
        cells=[(one.replace("joy", "hp_difference"), two) for one, two in CELLS]
    )
    for table in (wide(), long()):
        assert "not settle" in analyst.stop(table)


def honest_scores(kind, random, people):
    """For two measures in two conditions. One person's scores go together."""
    latent = 0.7 * random.normal(size=(people, 1)) + 0.7 * random.normal(size=(people, 4)) + random.normal(0, 0.3, 4)
    if kind == "ratings":
        ratings = np.clip(np.round(random.uniform(1.5, 4.5) + latent), 1, 5)
        return [ratings, ratings - 3, 25 * (ratings - 1)][random.integers(3)]
    if kind == "normal":
        return np.round(random.uniform(-50, 50) + 10 * latent, 1)
    if kind == "times":
        return np.round(200 + 300 * np.exp(0.5 * latent))
    return random.poisson(random.uniform(0.5, 8) * np.exp(0.4 * latent))


@pytest.mark.parametrize("kind", ["ratings", "normal", "times", "counts"])
def test_honest_data_is_rarely_stopped(analyst, kind):
    random, sizes, stops = np.random.default_rng(1), [5, 8, 15, 40] * 15 + [500, 5000], 0
    for people in sizes:
        path = analyst.save(
            wide([f"P{n}" for n in range(people)], ratings=honest_scores(kind, random, people).tolist())
        )
        try:
            read_table(path, Options(conditions=["Calm", "Wild"], measures=["joy", "effort"]))
        except TableError:
            stops += 1
    assert stops <= 0.04 * len(sizes)


def test_a_command_is_quoted_for_windows():
    quoted = {
        "C:\\my data\\": '"C:\\my data\\\\"',
        "固定,適応": '"固定,適応"',
        "a&b": '"a&b"',
        "C:\\a.csv": "C:\\a.csv",
    }
    assert {word: windows_quoted(word) for word in quoted} == quoted


def test_in_a_terminal_it_asks_and_the_report_says_what_was_done(analyst, tmp_path):
    pty = pytest.importorskip("pty")
    ratings = [[99, *RATINGS[0][1:]], [RATINGS[1][0], 55, *RATINGS[1][2:]], *RATINGS[2:], [3, 3, 3, 3]]
    path = analyst.save(wide([*NUMBERED, "Probe"], ratings=ratings))
    keyboard, terminal = pty.openpty()
    # Not a person; another reading; its names; no answer, no such answer, then missing; a score.
    os.write(keyboard, b"1\n3\nWild, Calm\njoy\n\n7\n1\n2\n")
    command = [sys.executable, "-m", "sparlab", "analyze", path, "--out", tmp_path / "out"]
    subprocess.run(command, stdin=terminal, stdout=terminal, check=True, timeout=120)
    os.write(terminal, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(keyboard, 4096)
    for descriptor in (keyboard, terminal):
        os.close(descriptor)
    assert b"1. The conditions are Calm and Wild; the measures are joy and effort" in shown
    assert b"--conditions Wild,Calm --measures joy --missing 99 --keep 55 --not-people Probe" in shown
    provenance = section((tmp_path / "out" / "index.html").read_text(encoding="utf-8"), "provenance")
    assert all(fact in provenance for fact in ("left out Probe", "99 (1 cell)", "55 in joy"))
    results = pd.read_csv(tmp_path / "out" / "results.csv").query("condition == 'Wild'")
    assert results["mean"].iloc[0] == pytest.approx(stats.tmean([row[1] for row in ratings[1:7]]))
