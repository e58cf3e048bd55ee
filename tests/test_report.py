"""The report, from tidy tables."""

import base64
import os
import re
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from analysis.inputs import Measure, Plan, StudyData
from analysis.report import write_report

MEASURES = ["ahdtg", "positive_affect", "challenge", "believability"]
PLAN = Plan(
    title="A study",
    conditions=["eAI", "TPOSAS", "BEAI"],
    measures=[Measure(name, name.title(), ideal=3 if name == "challenge" else None) for name in MEASURES],
    skill=Measure("hp_difference", "HP difference"),
    skill_group_names=["Beginner", "Intermediate", "Expert"],
)
BRIEF = replace(PLAN, measures=PLAN.measures[:1])


def from_wide(wide, plan=PLAN, simulated=False):
    scores = pd.concat(
        wide[f"{measure.name}_{condition}"]
        .rename("value")
        .reset_index()
        .assign(measure=measure.name, condition=condition)
        for measure in plan.measures
        for condition in plan.conditions
    )
    groups = np.arange(len(wide)) % 3 + 1
    people = wide[["skill"]].assign(order_group=groups, order=[f"order {group}" for group in groups])
    return StudyData(people, wide[[]], scores.dropna(), simulated)


def made_up(people, plan=PLAN):
    columns = ["skill", *(f"{measure.name}_{condition}" for measure in plan.measures for condition in plan.conditions)]
    values = np.random.default_rng(people).uniform(1, 5, (people, len(columns)))
    return pd.DataFrame(values, pd.Index([f"P{n}" for n in range(people)], name="participant"), columns)


def report(folder, data, plan=PLAN):
    page = write_report(plan, data, folder).read_text(encoding="utf-8")
    return page, pd.read_csv(folder / "results.csv")


def figures(page):
    return [base64.b64decode(data).decode() for data in re.findall(r"svg\+xml;base64,([^\"]+)", page)]


def words(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", page, flags=re.DOTALL).split())


def test_data_like_the_papers_gives_the_papers_tables(shared, tmp_path):
    wide = pd.read_csv(shared / "statistics" / "study-2018-like.csv", index_col="participant")
    expected = pd.read_csv(shared / "statistics" / "study-2018-like.expected.csv", index_col=["group", "measure"])
    page, results = report(tmp_path, from_wide(wide))

    tests = results[results.test == "friedman"].set_index(["group", "measure"])
    columns = ["n", "statistic", "p_asymptotic", "p_exact"]
    pd.testing.assert_frame_equal(tests.loc[expected.index, columns], expected[columns], rtol=1e-6)
    assert tests.p_holm.count() == 12
    assert tests.p_holm.min() == pytest.approx(12 * 0.00517071192776)
    skill = results[results.measure == "hp_difference"].set_index("group").loc[["Expert", "Intermediate", "Beginner"]]
    assert skill[["mean", "sd", "n"]].round().to_numpy().tolist() == [[3, 38, 11], [-151, 29, 12], [-225, 25, 15]]
    assert "10.13 .005 ** .006 ** .062" in words(page)
    assert len(figures(page)) == 5


def test_distance_from_the_ideal_is_reported_beside_the_score(tmp_path):
    plan, wide = replace(PLAN, measures=PLAN.measures[2:3]), made_up(6)
    _, results = report(tmp_path, from_wide(wide, plan), plan)
    (mean,) = results.query("group == 'All' and measure == 'challenge_distance' and condition == 'BEAI'")["mean"]
    assert mean == pytest.approx((wide.challenge_BEAI - 3).abs().mean())


def test_a_missing_score_drops_the_participant_from_that_measure_only(tmp_path):
    plan, wide = replace(PLAN, measures=PLAN.measures[:2]), made_up(9)
    wide.loc["P4", "ahdtg_BEAI"] = np.nan
    _, results = report(tmp_path, from_wide(wide, plan), plan)
    assert results.query("group == 'All' and test == 'friedman'").n.tolist() == [8, 9]


@pytest.mark.parametrize("people", [0, 1, 2, 5])
def test_too_little_data_is_explained_in_words(tmp_path, people):
    page, results = report(tmp_path, from_wide(made_up(people), BRIEF), BRIEF)
    assert not re.search(r"\b(nan|None|inf)\b", words(page), re.IGNORECASE)
    untested = results[(results.test != "descriptive") & results.p_exact.isna()]
    assert untested.note.notna().all()
    assert (len(untested) > 0) == (people != 2)


def test_two_conditions_get_the_signed_rank_test(tmp_path):
    plan, wide = replace(BRIEF, conditions=["eAI", "BEAI"]), made_up(6)
    wide["ahdtg_BEAI"] += 10
    page, results = report(tmp_path, from_wide(wide, plan), plan)
    assert results.query("group == 'All' and test == 'wilcoxon'").p_exact.tolist() == [2 / 2**6]
    assert "Friedman" not in page


def test_names_stay_text_in_page_figure_and_table(tmp_path):
    plan = replace(BRIEF, title="<script>alert(1)</script>", skill_group_names=["=1+1", "$x^$ <b>", "上級者"])
    page, results = report(tmp_path, from_wide(made_up(9), plan), plan)
    assert "<script>" not in page
    assert "<b>" not in page
    assert "$x^$ &lt;b&gt;" in figures(page)[0]
    assert {"'=1+1", "上級者"} <= set(results.group)


def test_the_page_is_self_contained_and_repeatable(tmp_path):
    first, second = (report(tmp_path / name, from_wide(made_up(9), BRIEF), BRIEF)[0] for name in "ab")
    assert first == second
    assert all(address.startswith(("data:", "#")) for address in re.findall(r'(?:src|href)="([^"]*)', first))
    assert "imulated data" not in first


def test_simulated_data_is_marked_on_every_screenful(tmp_path, chromium):
    page, results = report(tmp_path, from_wide(made_up(9), simulated=True))
    assert results.simulated.all()
    assert all("SIMULATED DATA" in figure for figure in figures(page))

    probe = """<script>addEventListener("load", () => {
        const seen = [];
        for (let y = 0; y < document.body.scrollHeight; y += 300) {
            scrollTo(0, y);
            seen.push(document.elementFromPoint(innerWidth / 2, 15).textContent.includes("No person took part"));
        }
        const drawn = [...document.images].filter(image => image.naturalWidth > 0).length;
        document.title = `${seen.length > 10 && seen.every(Boolean)}, ${drawn} figures`;
    })</script>"""
    (tmp_path / "probe.html").write_text(page.replace("</body>", probe + "</body>"), encoding="utf-8")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = [chromium, *flags, "--dump-dom", (tmp_path / "probe.html").as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    assert "<title>true, 5 figures</title>" in shown
