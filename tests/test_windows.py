"""The Windows build under Wine: a Japanese PC at 150% scaling, with spaces and Japanese in every path."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from conftest import require
from studies import contents, edit_study, exported, files_holding, query, shorten
from test_window import MASKS, pressed_in, turn_page
from windows_pc import WindowsPC

pytestmark = pytest.mark.slow

OWN_OPPONENT = """
from sparlab.games.fight import Action

class Kicker:
    def act(self, view):
        return Action.STAND_B
"""


@pytest.fixture(scope="module")
def pc():
    folder = os.environ.get("SPARLAB_WINDOWS_PC")
    require(folder, "SPARLAB_WINDOWS_PC does not name a folder that .ci/windows has set up")
    started = WindowsPC(Path(folder))
    yield started
    started.close()


@pytest.fixture
def lab(pc):
    """An empty folder, which commands reach as 研究 室."""
    folder = pc.home / "研究 室"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    return folder


def test_it_is_a_japanese_windows(pc):
    script = "import locale, sys; print(sys.platform, locale.getencoding(), sys.prefix)"
    assert pc.run("-c", script, program="python").strip() == r"win32 cp932 C:\山田 太郎\.venv"


@pytest.mark.parametrize("source", ["ishihara2018", "demediuk2019", "kim2015"])
def test_a_pilot_gives_the_same_tables_as_here(pc, lab, sparlab, tmp_path, source):
    assert r"研究 室\予備 実験\protocol.yaml" in pc.run(
        "new", r"研究 室\予備 実験", "--from", source, "--language", "ja"
    )
    edit_study(lab / "予備 実験", lambda protocol: shorten(protocol, rounds=2, round_seconds=30))
    options = ["--participants", 6, "--seed", 932, "--workers", 2]
    pc.run("simulate", r"研究 室\予備 実験", "--out", r"研究 室\結果", *options)
    pc.run("export", r"研究 室\結果", "--out", r"研究 室\表")
    sparlab("simulate", lab / "予備 実験", "--out", tmp_path / "結果", *options)
    sparlab("export", tmp_path / "結果", "--out", tmp_path / "表")

    def tables(root):
        files = {**contents(root / "表"), **contents(root / "結果" / "report")}
        return {path.name: data for path, data in files.items() if path.suffix == ".csv"}

    there, here = tables(lab), tables(tmp_path)
    assert len(here) == 9
    assert [name for name in here if there[name] != here[name]] == []
    page = (lab / "結果" / "report" / "index.html").read_text(encoding="utf-8")
    assert "あなたについて" in page
    assert "Windows-10" in page


def test_a_session_with_real_keys_is_synced_exported_and_erased(pc, lab):
    def edit(protocol):
        shorten(protocol, rounds=1, round_seconds=3)
        protocol["opponents"]["Kicker"] = {"base": "蹴り.py:Kicker"}
        protocol["conditions"] = ["ROSAS", "Kicker"]
        del protocol["sessions"][0]["steps"][3]

    first, second, hub = r"研究 室\PC 一", r"研究 室\PC 二", r"研究 室\USB メモリ\hub.sqlite"
    station, other = lab / "PC 一", lab / "PC 二"
    pc.run("new", first, "--from", "demediuk2019", "--language", "ja")
    (station / "蹴り.py").write_text(OWN_OPPONENT, encoding="utf-8")
    edit_study(station, edit)
    shutil.copytree(station, other)
    (lab / "USB メモリ").mkdir()

    pc.start("run", first, "--new")
    pc.read("研究への参加について")
    window = pc.geometry()
    assert (window["width"], window["height"]) == (1280, 720)
    assert window["y"] + window["height"] < 1080 - 72, "the buttons are under the task bar"
    pc.click(1070, 678)
    pc.read("あなたについて")
    pc.press("2", "7", "Tab", "2", "4", "3", "Return")
    turn_page(pc, "遊び方")
    for game, keys in enumerate([["Right", "z"], ["x", "Up"]], 1):
        turn_page(pc, f"第{game}ゲーム（全2ゲーム）")
        pc.wait_for("ラウンド 1, ファイト！")
        for key in keys:
            pc.hold(key)
            time.sleep(0.06)
        pc.read("今プレイしたゲームについて")
        pc.press(str(game), "3", "5", "Return")
    turn_page(pc, "この研究の目的について")
    assert "has finished" in pc.finish()

    (person,) = query(station, "SELECT participant FROM participants").participant
    assert [pressed_in(station, 1, game) for game in (1, 2)] == [
        [MASKS["Right"], MASKS["z"]],
        [MASKS["x"], MASKS["Up"]],
    ]
    answers = query(station, "SELECT value FROM answers ORDER BY step, position")
    assert answers.value.tolist() == ["27", "女性", "4", "3", "1", "3", "5", "2", "3", "5"]

    notes = ["~20 min late", "$OS", "%OS% * 遅刻"]
    for note in notes:
        pc.run("note", first, person, note)
    for name in (first, second):
        pc.run("sync", name, hub)
    pc.run("export", second, "--out", r"研究 室\表")
    assert set(notes) <= set(query(other, "SELECT * FROM events").to_numpy().flat)
    assert sorted(exported(lab / "表", "responses", dtype=str).value) == sorted(answers.value)
    shutil.rmtree(lab / "表")

    assert len(files_holding(lab, "遅刻")) >= 3
    pc.run("withdraw", first, person, "--erase", "--yes")
    for name in (first, second):
        pc.run("sync", name, hub)
    assert files_holding(lab, "遅刻") == []
    assert query(other, "SELECT * FROM answers").empty


def test_the_input_method_keeps_a_long_composition_and_lists_its_candidates_at_the_caret(pc):
    kana = "きょうのあいてはつよかったけれどとてもたのしかったです"
    printed = pc.run(f"Z:{Path(__file__).with_name('windows_typing.py')}", kana, program="python")
    seen = json.loads(printed.splitlines()[-1])
    assert (seen["dpi"], seen["pixels"]) == (144, [1280, 720])
    assert seen["answer"] == kana
    # Where the first field's text begins, on a picture of the page.
    assert seen["candidates"] == pytest.approx([150, 129], abs=3)


def test_a_folder_that_a_cloud_service_has_registered_is_refused(pc, lab):
    provider = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Explorer\SyncRootManager\Box!1"
    pc.run("add", rf"{provider}\UserSyncRoots", "/v", "user", "/d", r"C:\山田 太郎\研究 室\雲", "/f", program="reg")
    assert "Box mirrors" in pc.run("new", r"研究 室\雲\study", code=2)
    assert list(lab.iterdir()) == []


def test_a_pattern_names_files(pc, lab, shared, sparlab, monkeypatch):
    monkeypatch.chdir(pc.home)
    logs = [shutil.copy(path, lab.name) for path in sorted((shared / "fightingice/logs").glob("HPMode_MctsAi*.dat"))]
    assert len(logs) > 1
    assert pc.run("logs", r"研究 室\*.dat", "--csv").splitlines() == sparlab("logs", *logs, "--csv").out.splitlines()
