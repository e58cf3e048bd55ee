"""sparlab from Python."""

import html
import io
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from studies import Scripted, attend, brief, contents, edit_study, exported, files_holding, query, write_study

import sparlab as package
from sparlab import Study, errors


@pytest.fixture(scope="module")
def pilot(tmp_path_factory):
    root = tmp_path_factory.mktemp("api")
    study = Study(str(write_study(root / "私の study", brief)))
    return study.simulate(root / "pilot", participants=7, seed=3, dropouts=1, workers=1)


@pytest.mark.parametrize("name", ["participants", "sessions", "rounds", "responses", "frames"])
def test_the_tables_are_those_of_the_export(pilot, tmp_path, name):
    pilot.export(tmp_path, include_withdrawn=True)
    table = pilot.tables(include_withdrawn=True)[name]
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(table.to_csv(index=False))), exported(tmp_path, name))
    assert table.simulated.all()


def test_scores_and_results_are_those_of_the_report(pilot):
    before, results, scores = contents(pilot.folder / "report"), pilot.results(), pilot.tables().scores
    assert contents(pilot.folder / "report") == before
    written = pd.read_csv(pilot.report_path.with_name("results.csv"))
    assert results.p_exact.dropna().tolist() == pytest.approx(written.p_exact.dropna().tolist())
    means = results.query("group == 'All' and test == 'descriptive' and condition != ''")
    means = means.set_index(["measure", "condition"])["mean"].to_dict()
    assert scores.groupby(["measure", "condition"]).value.mean().to_dict() == pytest.approx(means)


def test_a_measure_from_frames_agrees_with_the_rounds(pilot):
    tables, key = pilot.tables(), ["participant", "session", "game", "round", "attempt"]
    gaps = (tables.frames.participant_hp - tables.frames.opponent_hp).abs()
    by_round = tables.frames.assign(gap=gaps).groupby(key).gap.mean().reset_index().merge(tables.rounds)
    assert len(by_round) == len(tables.rounds) > 30
    assert by_round.gap.tolist() == pytest.approx(by_round.ahdtg.tolist())


def test_an_empty_study_has_empty_tables(folder):
    assert {name: len(table) for name, table in Study(folder).tables().items() if len(table)} == {}
    assert Study(folder).status().empty


def test_a_notebook_shows_the_report(pilot):
    path = pilot.report()
    assert path == (pilot.folder / "report" / "index.html").resolve()
    (page,) = re.findall('srcdoc="([^"]*)"', path._repr_html_())
    assert html.unescape(page).replace("about:srcdoc", "") == path.read_text(encoding="utf-8")
    assert path.parent._repr_html_() is None


def test_nothing_is_printed_and_progress_counts_to_the_end(folder, tmp_path, capsys):
    edit_study(folder, brief)
    told, heard = [], []
    study = Study(folder, notify=told.append, progress=lambda *step: heard.append(step))
    status = study.simulate(tmp_path / "pilot", participants=2, workers=1).status()
    assert capsys.readouterr() == ("", "")
    assert [(done, total) for _, done, total in heard if total] == [(done, 4) for done in range(5)]
    assert all("SIMULATED" in one for one in told)
    assert status[["sessions_done", "next", "simulated"]].to_numpy().tolist() == [[2, "finished", True]] * 2


def test_a_participants_way_from_enrolment_to_erasure(a, screen):
    study = Study(a)
    assert study.run("Hanako", new=True).ending == "finished"
    with pytest.raises(errors.NotDue, match=r"run allocate\(\) first"):
        study.run("hanako")
    assert study.allocate().participants == ["Hanako"]
    assert study.withdraw("Hanako").standing == study.exclude("Hanako", "Late").standing == "withdrawn"
    assert [study.reinstate("Hanako").standing for _ in range(2)] == ["withdrawn", "included"]
    assert study.erase("Hanako", confirm=lambda who, timeline: False) is None
    assert files_holding(a, "Hanako")
    assert study.erase("Hanako").copies == []
    assert not files_holding(a, "Hanako")
    with pytest.raises(errors.UnknownParticipant, match="has been erased"):
        study.note("Hanako", "Too late")


def test_an_edit_is_a_typed_error_whose_cure_each_front_end_spells(sparlab, a):
    attend(a, "A", Scripted())
    edit_study(a, lambda protocol: protocol["game"].update(max_hp=300))
    for use in (Study.check, Study.report, Study.tables, Study.results):
        with pytest.raises(errors.DesignChanged, match=r"(?s)max_hp: 400 → 300.*use amend\(\).*use restore\(\)"):
            use(Study(a))
    assert "use 'sparlab amend' with --reason" in sparlab("report", a, code=2).err
    assert Study(a).amend("Shorter fights") == ["game.max_hp: 400 → 300"]
    edit_study(a, lambda protocol: protocol["game"].update(max_hp="many"))
    with pytest.raises(errors.ProtocolError, match="max_hp"):
        Study(a).check()


def test_consent_on_paper_must_be_attested(a, screen):
    edit_study(a, lambda protocol: protocol["sessions"][0]["steps"][0].update(on_paper=True, version="2"))
    with pytest.raises(errors.InputError, match="attest that with 'paper_consent'"):
        Study(a).run("A", new=True)
    assert query(a, "SELECT * FROM participants").empty
    Study(a).run("A", new=True, paper_consent=True)
    assert query(a, "SELECT method FROM consents").method.tolist() == ["paper"]


@pytest.mark.parametrize(
    "wrong", [{"participants": 0}, {"participants": 2.5}, {"seed": -1}, {"dropouts": -1}, {"workers": 0}]
)
def test_a_number_out_of_range_is_refused_before_anything_is_made(folder, tmp_path, wrong):
    with pytest.raises(errors.InputError, match=f"'{next(iter(wrong))}' cannot be"):
        Study(folder).simulate(tmp_path / "pilot", **wrong)
    assert not (tmp_path / "pilot").exists()


@pytest.mark.parametrize(
    ("slip", "told"),
    [
        (lambda study: study.erase("007", confirm=False), "'confirm' cannot be False"),
        (lambda study: study.erase(7), "'participant' cannot be 7. Input should be a valid string"),
        (lambda study: study.allocate([7]), "'participants' cannot be"),
        (lambda study: study.exclude("007", None), "'reason' cannot be None"),
        (lambda study: study.tables(freetext=True), "Did you mean 'free_text'"),
        (lambda study: study.export(None), "should be a path"),
        (lambda study: package.match(["expert", "idle"]), "'players' cannot be"),
        (lambda study: package.match("expert", "idle", seed=1.5), "'seed' cannot be 1.5"),
        (lambda study: package.analyze("scores.csv", "out", family="all"), "'everyone' or 'both'"),
    ],
)
def test_a_slip_gets_a_message_and_changes_nothing(a, slip, told):
    attend(a, "007", Scripted())
    before = contents(a)
    with pytest.raises(errors.InputError, match=told):
        slip(Study(a))
    assert contents(a) == before


def test_paths_may_start_at_home_and_a_study_stands_for_its_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    study = Study.create("~/study", "kim2015")
    assert study.folder == tmp_path / "study"
    crossed = package.field(1, study=study, out="~/crossed", workers=1)
    assert len(pd.read_csv(tmp_path / "crossed" / "summary.csv")) == crossed._repr_html_().count("<tr>") > 20


def test_replays_show_as_a_table(pilot):
    replays = pilot.replay(pilot.tables().rounds.participant[0])
    assert replays.summary.difference.isna().all()
    assert 200 < len(repr(replays)) < 2000


def test_a_match_gives_the_commands_rounds(sparlab):
    played = package.match("expert", "BEAI:playouts=5,10", rounds=2, seed=4, workers=1)
    printed = sparlab("match", "expert", "BEAI:playouts=5,10", "--rounds", 2, "--seed", 4, "--workers", 1, "--csv").out
    pd.testing.assert_frame_equal(played.rounds.drop(columns="simulated"), pd.read_csv(io.StringIO(printed)))
    leads = (played.rounds.p2_hp - played.rounds.p1_hp).groupby(played.rounds.p2, sort=False).mean()
    assert played.summary.hp_lead.tolist() == leads.tolist()


def test_a_table_from_elsewhere_takes_pythons_values(tmp_path):
    table = pd.DataFrame(
        {"participant": list("abcdefg"), "fun_A": [1, 2, 2, 3, 1, -99, 2], "fun_B": [4, 5, 3, 5, 4, 4, 5]}
    )
    table.to_csv(tmp_path / "scores.csv", index=False)
    page = package.analyze(
        tmp_path / "scores.csv", tmp_path / "out", conditions=("A", "B"), measures="fun", missing=-99
    )
    assert pd.read_csv(page.with_name("results.csv")).query("test == 'wilcoxon'").n.tolist() == [6]


def test_every_cure_that_names_an_action_names_one_that_exists():
    folders = [Path(one.__file__).parent for one in (package, sys.modules["sparlab_analysis"])]
    code = "".join(path.read_text(encoding="utf-8") for folder in folders for path in folder.rglob("*.py"))
    named = set(re.findall(r"""\b(?:action|call)\(["'](\w+)["']""", code))
    assert len(named) > 10
    assert named <= {*dir(Study), *dir(package)}


def modules_loaded_by(*arguments, cwd=None):
    script = "import sys, atexit; atexit.register(lambda: print(*sys.modules)); from sparlab.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, check=True, cwd=cwd)
    return set(done.stdout.decode("ascii", "replace").splitlines()[-1].split())


@pytest.mark.slow
def test_status_is_light_and_a_report_runs_no_game_code(pilot, folder, tmp_path):
    (tmp_path / "analysis.py").write_text("raise SystemExit('A researcher's own script')", encoding="utf-8")
    for study in (folder, pilot.folder):
        assert not modules_loaded_by("status", study, cwd=tmp_path) & {"numba", "pygame", "pandas"}
    loaded = modules_loaded_by("report", pilot.folder, cwd=tmp_path)
    assert not [name for name in loaded if name.startswith(("sparlab.games.", "numba", "pygame"))]
