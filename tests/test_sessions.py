"""The runner, with a scripted participant."""

import pandas as pd
import pytest
from studies import Scripted, attend, edit_study, query, shorten, write_study

from sparlab.games.fight import builtin_character, replay_keys
from sparlab.session.participant import Left
from sparlab.session.runner import Ending

COUNTED_FRAMES = """
    SELECT session, game, round, frames.* FROM frames JOIN rounds USING (round_id)
    WHERE status = 'complete' AND game IS NOT NULL ORDER BY session, game, round, frame"""


def test_a_session_stores_every_frame_and_answer(folder):
    assert attend(folder, "007", Scripted()) is Ending.FINISHED
    rounds = query(folder, "SELECT * FROM rounds")
    assert rounds.opponent.tolist() == ["idle", *["MctsAi"] * 6]
    assert rounds.opponent_seed.is_unique
    for row in rounds.itertuples():
        frames = query(folder, "SELECT * FROM frames WHERE round_id = ? ORDER BY frame", row.round_id)
        trace = replay_keys(frames[["participant_keys", "opponent_keys"]], builtin_character(), builtin_character())
        assert frames.frame.tolist() == list(range(row.frames))
        assert (frames.participant_hp.tolist(), frames.opponent_hp.tolist()) == (
            trace.p1_hp.tolist(),
            trace.p2_hp.tolist(),
        )
        assert (row.participant_hp, row.opponent_hp) == tuple(trace[["p1_hp", "p2_hp"]].iloc[-1])
        assert row.ahdtg == pytest.approx((trace.p1_hp - trace.p2_hp).abs().mean())
        assert set(frames.opponent_playouts) == ({0} if row.opponent == "idle" else {0, 100})
    answers = query(folder, "SELECT participant, game, value FROM answers ORDER BY step")
    assert answers.fillna(0).to_numpy().tolist() == [["007", 0, "30"]] + [
        ["007", g, "4"] for g in (1, 2, 3) for _ in range(6)
    ]


def test_resuming_in_mid_game_gives_the_data_of_an_undisturbed_session(sparlab, folder, tmp_path):
    undisturbed = write_study(tmp_path / "undisturbed", shorten)
    for study in (folder, undisturbed):
        attend(study, "A", Scripted())
        sparlab("allocate", study)
    attend(undisturbed, "A", Scripted())

    assert attend(folder, "A", Scripted(leave_at=(5, 2, 100))) is Ending.LEFT
    assert "resume Day 2" in sparlab("status", folder).out
    returning = Scripted()
    assert attend(folder, "A", returning) is Ending.FINISHED
    assert returning.shown[0] == "Game 2 of 3"

    attempts = query(folder, "SELECT round, attempt, status, frames FROM rounds WHERE session = 2 AND game = 2")
    assert attempts.to_numpy().tolist() == [
        [1, 1, "complete", 360],
        [2, 1, "interrupted", 100],
        [2, 2, "complete", 360],
    ]
    pd.testing.assert_frame_equal(
        *(query(one, COUNTED_FRAMES).drop(columns="round_id") for one in (folder, undisturbed))
    )
    for study in (folder, undisturbed):
        sparlab("report", study)
    assert len({(one / "report" / "results.csv").read_bytes() for one in (folder, undisturbed)}) == 1


def test_practice_lasts_its_time_through_knock_outs_and_breaks(folder):
    def edit(protocol):
        protocol["game"]["max_hp"] = 5
        protocol["sessions"][0]["steps"][3]["seconds"] = 20

    edit_study(folder, edit)
    attend(folder, "A", Scripted(leave_at=(4, 2, 50)))
    attend(folder, "A", Scripted())
    practice = query(folder, "SELECT * FROM rounds WHERE game IS NULL")
    assert (practice.opponent_hp == 0).sum() > 2
    assert 19 * 60 < practice.frames.sum() <= 20 * 60


def test_a_crash_keeps_the_frames_played(folder):
    class Crashing(Scripted):
        def play(self, bout):
            for _ in range(40):
                bout.advance(8)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        attend(folder, "A", Crashing())
    assert query(folder, "SELECT participant_keys FROM frames").participant_keys.tolist() == [8] * 40


def test_a_session_finishes_under_the_protocol_it_began_with(sparlab, folder):
    attend(folder, "A", Scripted(leave_at=(7, 1, 10)))
    edit_study(folder, lambda protocol: protocol["sessions"][0]["steps"].pop(2), lambda p: p["game"].update(rounds=1))
    attend(folder, "A", Scripted())
    counted = query(folder, "SELECT game FROM rounds WHERE status = 'complete' AND game IS NOT NULL")
    assert counted.game.tolist() == [1, 1, 2, 2, 3, 3]
    sparlab("amend", folder, "--reason", "Too long")
    sparlab("report", folder)
    assert "differs from the present one in: game, sessions" in (folder / "report" / "index.html").read_text("utf-8")


def test_leaving_on_the_closing_page_finishes_the_session(folder):
    class Closing(Scripted):
        def read(self, title, text, *, show_controls=False):
            if title == "That is all for today":
                raise Left

    assert attend(folder, "A", Closing()) is Ending.FINISHED


def test_whoever_declines_leaves_only_a_count(folder):
    assert attend(folder, "Hanako-Yamada", Scripted(agrees=False)) is Ending.DECLINED
    assert query(folder, "SELECT * FROM erasures").id_digest.isna().tolist() == [True]
    assert b"Hanako" not in (folder / "data" / "study.sqlite").read_bytes()


def test_a_reversed_item_is_stored_as_given_and_turned_round_for_scoring(sparlab, folder):
    edit_study(folder, lambda p: p["questionnaires"]["game_experience"]["items"][0].update(reverse=True))
    attend(folder, "A", Scripted(point=5))
    sparlab("allocate", folder)
    attend(folder, "A", Scripted(point=5))
    sparlab("report", folder)
    means = (
        pd.read_csv(folder / "report" / "results.csv")
        .query("test == 'descriptive' and condition == 'BEAI'")
        .set_index("measure")["mean"]
    )
    assert set(query(folder, "SELECT value FROM answers WHERE item = 'content'").value) == {"5"}
    assert (means["positive_affect"], means["challenge"], means["challenge_distance"]) == (3, 5, 2)


def test_an_unfinished_game_counts_for_nothing(sparlab, folder):
    attend(folder, "A", Scripted())
    sparlab("allocate", folder)
    attend(folder, "A", Scripted(leave_at=(7, 2, 10)))
    sparlab("report", folder)
    assert set(pd.read_csv(folder / "report" / "results.csv").query("test == 'friedman'").n) == {0}
