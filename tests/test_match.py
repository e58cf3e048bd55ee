"""The match command."""

import io
import re
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from studies import contents, edit_study

from sparlab.errors import InputError
from sparlab.games.fight.game import Fight
from sparlab_analysis.stats.intervals import mean_with_interval, share_with_interval


def as_table(sparlab, *arguments):
    return pd.read_csv(io.StringIO(sparlab("match", *arguments, "--csv").out))


def test_match_prints_only_csv_when_asked(sparlab):
    table = as_table(sparlab, "MctsAi:playouts=50", "idle", "--rounds", 2)
    assert ",".join(table.columns) == (
        "round,frames,p1_hp,p2_hp,ahdtg,p1_attacks,p1_misses,p1_playouts,p2_attacks,p2_misses,p2_playouts"
    )
    assert table["round"].tolist() == [1, 2]
    assert (table.p1_playouts % 50 == 0).all()


def test_the_summary_gives_the_mean_and_interval_of_the_rounds(sparlab):
    arguments = ("random", "beginner", "--rounds", 10, "--seed", 3)
    margins = as_table(sparlab, *arguments).eval("p1_hp - p2_hp")
    line = re.search(r"P1 minus P2: (.*) \[(.*), (.*)\]", sparlab("match", *arguments).out.replace("−", "-"))
    half = 2.262157 * margins.std() / 10**0.5  # t(9), from the tables
    expected = [margins.mean(), margins.mean() - half, margins.mean() + half]
    assert list(map(float, line.groups())) == pytest.approx(expected, abs=0.051)


def test_one_round_has_no_interval_for_its_means(sparlab):
    out = sparlab("match", "idle", "idle", "--rounds", 1).out
    assert "Draws: 1" in out
    assert re.search("Rounds won +50% .* 50% ", out)
    assert "Frames: 3600\n" in out
    assert mean_with_interval([3, 3, 3]).interval is None


@pytest.mark.parametrize(("count", "total", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611))])
def test_shares_get_wilsons_interval(count, total, interval):
    def wilson(sign, z=1.959964):
        return (count + z**2 / 2 + sign * z * (count * (total - count) / total + z**2 / 4) ** 0.5) / (total + z**2)

    assert share_with_interval(count, total).interval == pytest.approx((wilson(-1), wilson(1)), abs=1e-6)
    assert (wilson(-1), wilson(1)) == pytest.approx(interval, abs=1e-4)


def test_mctsai_with_zen_wins_as_fast_and_as_clearly_as_the_original(sparlab, shared):
    zen = ("--character", shared / "fightingice" / "characters" / "ZEN")
    assert as_table(sparlab, "MctsAi", "idle", *zen, "--rounds", 300).frames.mean() == pytest.approx(1830, rel=0.08)
    against_random = as_table(sparlab, "MctsAi", "random", *zen, "--rounds", 100)
    assert against_random.frames.mean() == pytest.approx(2350, rel=0.1)
    assert against_random.eval("p1_hp - p2_hp").mean() == pytest.approx(275, abs=50)


@pytest.fixture
def quick(folder):
    """Two rounds of 6 s to a game."""
    return ("--study", folder, "--rounds", 5, "--seed", 2)


def test_the_rounds_do_not_depend_on_the_number_of_workers(sparlab, quick):
    alone, shared = (sparlab("match", "BEAI", "expert", *quick, "--csv", "--workers", n).out for n in (1, 2))
    assert alone == shared
    assert pd.read_csv(io.StringIO(alone))["round"].tolist() == [1, 2, 3, 4, 5]


def test_a_study_lends_its_rules_and_its_opponents(sparlab, folder, quick):
    edit_study(folder, lambda protocol: protocol["game"].update(max_hp=77))
    edit_study(folder, lambda protocol: protocol["opponents"].update(私の={"base": "BEAI", "playouts": 7}))
    table = as_table(sparlab, "私の", "idle", *quick)
    assert table[["frames", "p1_hp"]].drop_duplicates().to_numpy().tolist() == [[360, 77]]
    assert (table.p1_playouts % 7 == 0).all()


@pytest.mark.parametrize(
    ("arguments", "pairs"),
    [
        ("idle random expert", "idle-random idle-expert random-expert"),
        ("expert:skill=0,skill=1 idle random", "0-idle 0-random 1-idle 1-random"),
        ("idle expert:skill=0,skill=1", "idle-0 idle-1"),
        ("expert:skill=0,0.5,1,1", "0-0.5 0-1 0.5-1"),
        ("expert:skill=0,skill=1 expert:skill=0,skill=1", "0-0 0-1 1-0 1-1"),
        (
            "expert:skill=0,skill=1,mashing=0,mashing=1 idle",
            "0,mashing=0-idle 0,mashing=1-idle 1,mashing=0-idle 1,mashing=1-idle",
        ),
        ("idle expert --against random --against idle", "random-idle idle-idle random-expert idle-expert"),
    ],
)
def test_who_meets_whom(sparlab, arguments, pairs):
    table = as_table(sparlab, *arguments.split(), "--rounds", 1, "--workers", 1)
    assert " ".join(table.p1 + "-" + table.p2).replace("expert:skill=", "") == pairs


def test_a_sweep_gives_each_values_own_match_in_a_table_and_a_figure(sparlab, quick, tmp_path):
    out = sparlab("match", "beginner", "BEAI:scale=10,30,90", *quick, "--out", tmp_path / "掃引").out
    summary, rounds = (pd.read_csv(tmp_path / "掃引" / name) for name in ("summary.csv", "rounds.csv"))
    assert summary.player.tolist() == [f"BEAI:scale={scale}" for scale in (10, 30, 90)]
    assert summary.simulated.all()
    assert summary.ahdtg.nunique() == 3
    for row in summary.itertuples():
        alone = as_table(sparlab, "beginner", row.player, *quick)
        pd.testing.assert_frame_equal(rounds[rounds.p2 == row.player][alone.columns].reset_index(drop=True), alone)
        leads = alone.p2_hp - alone.p1_hp
        assert (row.win_rate, row.hp_lead, row.ahdtg, row.miss_rate) == pytest.approx(
            (
                ((leads > 0).sum() + (leads == 0).sum() / 2) / 5,
                leads.mean(),
                alone.ahdtg.mean(),
                alone.p2_misses.sum() / alone.p2_attacks.sum(),
            )
        )
        assert row.hp_lead_ci_high == pytest.approx(leads.mean() + 2.776445 * leads.sem())  # t(4), from the tables
        assert re.search(rf"{row.player} +beginner +{100 * row.win_rate:.0f} .* {row.ahdtg:.1f} ", out)
    figure = (tmp_path / "掃引" / "figure.svg").read_text(encoding="utf-8")
    assert all(f">{words}<" in figure for words in ("SIMULATED DATA", "BEAI: scale", "90", "beginner", "AHDTG"))
    assert (tmp_path / "掃引" / "figure.pdf").read_bytes().startswith(b"%PDF")


def test_a_round_robin_shows_each_pair_from_both_sides_with_totals(sparlab, quick, tmp_path):
    sparlab("match", "idle", "MctsAi", "expert", *quick, "--out", tmp_path)
    summary = pd.read_csv(tmp_path / "summary.csv").set_index(["player", "against"])
    wins = summary.win_rate.unstack()
    totals = wins.pop("(all)")
    assert (wins + wins.T).stack().dropna().tolist() == pytest.approx([1] * 6)
    assert totals.tolist() == pytest.approx(wins.mean(axis="columns").tolist())
    assert summary.hp_lead["MctsAi", "idle"] == -summary.hp_lead["idle", "MctsAi"] > 0
    assert summary.miss_rate["idle"].isna().all()
    assert ">MctsAi<" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    before = contents(tmp_path)
    assert "nothing is overwritten" in sparlab("match", "idle", "random", "--out", tmp_path, code=2).err
    assert contents(tmp_path) == before


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_player_that_never_attacks_gets_a_figure_too(sparlab, quick, tmp_path):
    sparlab("match", "idle", "--against", "expert", *quick, "--out", tmp_path)
    assert ">Attacks missed<" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("BEAI", "needs two players"),
        ("BEAI BEAI BEAI", "needs two players"),
        ("BEAI:scale=10,x idle", "scale is 'x'"),
        ("BEAI:scale=1,2,3,4,5,playouts=1,2,3,4,5,max_depth=1,2,3,4,5 idle", "125 combinations"),
        ("BEAI scale=10", "after a colon"),
        ("expert:skill=0,5 idle", "Write skill=0.5"),
        ("expert:skill=2,5 idle", "A comma starts another value"),
        ("BEAI:milliseconds=1,playouts=50,500 idle", "replaces 'playouts'"),
        ("idle random expert --rounds 400000", "1,200,000 rounds"),
        ("idle idle --scheduler 127.0.0.1:8786 --workers 2", "Leave it or --scheduler out"),
        ("idle idle --scheduler nowhere", "missing port number"),
    ],
)
def test_an_impossible_match_is_refused(sparlab, arguments, message):
    assert message in sparlab("match", *arguments.split(), code=2).err


@given(
    st.lists(st.sampled_from(["scale", "playouts", "distance_bands", "=", ",", "+", ":", " ", "0", "7", "１", "nan"]))
)
def test_any_parameters_are_read_or_refused_and_a_label_reads_back_the_same(parts):
    variants = []
    with suppress(InputError):
        variants = Fight.usual().variants("BEAI:scale=5" + "".join(parts))
    assert [Fight.usual().variants(one.label) for one in variants] == [[one] for one in variants]
