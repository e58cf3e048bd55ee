"""The scripted experiment on the monster field."""

import io
import re

import pandas as pd
import pytest
from scipy import stats
from studies import write_study

MEASURES = ["switches", "attack_seconds", "hits"]


def table_of(result):
    return pd.read_csv(io.StringIO(result.out))


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_fuzzy_monsters_spare_a_passer_by_but_not_always(sparlab, tmp_path):
    rows = table_of(sparlab("field", "--crossings", 30, "--seed", 77, "--csv", "--workers", 1))
    assert list(rows.columns) == ["monsters", "controller", "crossing", *MEASURES, "simulated"]
    assert rows.groupby(["monsters", "controller"]).crossing.apply(list).to_dict() == {
        (monsters, name): list(range(1, 31)) for monsters in range(4, 11) for name in ("FSM", "FuSM")
    }
    assert rows.attack_seconds.between(0, 3).all()
    assert ((rows.switches == 0) == (rows.attack_seconds == 0)).all()
    assert (rows[rows.switches == 0].hits == 0).all()
    means = rows.groupby(["controller", "monsters"]).switches.mean()
    assert means["FSM"].is_monotonic_increasing
    assert means["FuSM"].between(1, 0.85 * means["FSM"]).all()
    assert not list(tmp_path.iterdir())


def test_only_the_seed_decides_the_crossings(sparlab):
    def run(crossings, seed, workers):
        return table_of(sparlab("field", "--crossings", crossings, "--seed", seed, "--csv", "--workers", workers))

    few = run(3, 5, 1)
    assert few.equals(run(26, 5, 2).query("crossing <= 3").reset_index(drop=True))
    assert not few.equals(run(3, 6, 1))


def test_the_tables_are_the_crossings_means_with_intervals_beside_the_papers(sparlab, tmp_path):
    out = sparlab("field", "--crossings", 20, "--workers", 1).out
    folder = tmp_path / "field-results" / "20-crossings-seed-1"
    assert str(folder) in out
    assert out.startswith("SIMULATED")
    rows, summary = pd.read_csv(folder / "crossings.csv"), pd.read_csv(folder / "summary.csv")
    printed = re.findall(r"(?m)^10 .*", out)
    for measure, line, paper in zip(MEASURES, printed, ["8/4", "2.7/2.2", "4/3"], strict=True):
        fsm, fusm = (rows.query("monsters == 10 and controller == @name")[measure] for name in ("FSM", "FuSM"))
        ends = [stats.ttest_1samp(one, 0).confidence_interval() for one in (fsm, fusm)]
        paired = stats.ttest_rel(fusm, fsm).confidence_interval()
        expected = [fsm.mean(), *ends[0], fusm.mean(), *ends[1], fusm.mean() - fsm.mean(), *paired]
        assert line.strip().endswith(paper)
        shown = [float(one) for one in re.findall(r"-?\d+\.\d\d", line.replace("−", "-"))]
        assert shown == pytest.approx(expected, abs=0.0051)
        saved = summary.query("monsters == 10 and controller == 'FuSM' and measure == @measure")
        assert saved.filter(regex="mean|difference").to_numpy()[0] == pytest.approx(expected[3:])
    assert max(map(len, out.splitlines()[:-1])) <= 80
    figure = (folder / "figure.svg").read_text(encoding="utf-8")
    assert all(words in figure for words in ("SIMULATED DATA", "Hits taken", "FuSM in Kim and Kim (2015)"))
    assert "nothing is overwritten" in sparlab("field", "--out", folder, code=2).err


def test_a_studys_own_numbers_and_conditions_are_used(sparlab, tmp_path):
    def variants(protocol):
        protocol["game"].update(monster_counts=[6, 2, 6], max_hp=1)
        crisp = {"delay": [1, 1, 1], "range": [1, 1, 1]}
        protocol["opponents"].update(
            crisp={"base": "FuSM", "distance": {"delay": [1, 1, 1]}, "time_in_range": crisp, "level_difference": crisp},
            slow={"base": "FSM", "delay_seconds": 10},
        )
        protocol["conditions"] = ["FSM", "crisp", "slow"]

    study = write_study(tmp_path / "野原 study", variants, source="kim2015")
    out = sparlab("field", "--study", study, "--crossings", 5, "--out", "results", "--workers", 1).out
    assert "5 crossings of 6 s" in out
    assert "Paper" not in out
    rows = pd.read_csv(tmp_path / "results" / "crossings.csv").set_index(["controller", "monsters", "crossing"])
    assert rows.loc["crisp"].equals(rows.loc["FSM"])
    assert (len(rows.loc["FSM"]), rows.loc["slow"].switches.sum()) == (10, 0)
    assert rows.loc["FSM"].hits.max() > 1


def test_each_command_refuses_the_other_games_study(sparlab, folder, tmp_path):
    assert "--from kim2015" in sparlab("field", "--study", folder, code=2).err
    field = write_study(tmp_path / "field", source="kim2015")
    assert "sparlab field --study" in sparlab("match", "FSM", "FuSM", "--study", field, code=2).err
    assert "Use 'sparlab field'" in sparlab("match", "FSM", "FuSM", code=2).err
    assert "Leave it out" in sparlab("play", "FuSM", "--character", tmp_path, code=2).err
    assert "'range' is 999, above 'max_range'" in sparlab("play", "FuSM:range=999", code=2).err
