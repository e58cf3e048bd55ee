"""What R, Excel and the Psych-DS validator need of an export."""

import shutil
import subprocess

import pytest
from conftest import require
from openpyxl import load_workbook
from studies import Scripted, attend, brief, change, contents, exported, write_study

from sparlab import Study

REMARK = "=1+1 とても楽しい\x07"


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    def with_remarks(protocol):
        protocol["questionnaires"]["about_you"]["items"].append({"id": "remarks", "type": "text", "text": "ご感想"})

    root = tmp_path_factory.mktemp("exports")
    folder = write_study(root / "study", brief, with_remarks)
    attend(folder, "007", Scripted())
    change(folder, f"UPDATE answers SET value = '{REMARK}' WHERE item = 'remarks'")  # no item takes the last character
    Study(folder).export(root / "tables", free_text=True)
    return root / "tables"


def test_no_file_has_a_byte_order_mark_or_pythons_spelling_of_truth(tables):
    texts = {path.name: data for path, data in contents(tables).items() if path.suffix != ".xlsx"}
    assert "とても".encode() in texts["description-responses_data.csv"]
    assert not [name for name, data in texts.items() if data.startswith(b"\xef\xbb\xbf")]
    assert not [name for name, data in texts.items() if b"True" in data or b"False" in data]


def test_r_reads_the_truth_values(tables):
    require(shutil.which("Rscript"), "R is not installed")
    script = "for (file in commandArgs(TRUE)) cat(nrow(subset(read.csv(file), included == TRUE & !simulated)), '')"
    files = [tables / "data" / f"description-{name}_data.csv" for name in ("rounds", "frames")]
    counted = subprocess.run(["Rscript", "-e", script, *files], capture_output=True, text=True, check=True).stdout
    assert counted.split() == ["3", "360"]


def test_the_workbook_has_the_same_tables_with_text_as_text(tables):
    workbook = load_workbook(tables / "tables.xlsx")
    assert workbook.sheetnames == ["wide", "participants", "sessions", "rounds", "responses", "codebook"]
    for sheet in workbook:
        table = exported(tables, sheet.title)
        assert (list(next(sheet.values)), sheet.max_row) == (list(table.columns), 1 + len(table))
    header, *rows = workbook["responses"].rows
    answers = {row[4].value: dict(zip((cell.value for cell in header), row, strict=True)) for row in rows}
    remarks = answers["remarks"]
    assert (remarks["value"].value, remarks["value"].data_type) == (REMARK.replace("\x07", "\ufffd"), "s")
    assert [remarks[name].value for name in ("participant", "game", "included")] == ["007", None, True]
    assert (answers["age"]["value"].value, answers["content"]["value"].value) == (30, 4)
