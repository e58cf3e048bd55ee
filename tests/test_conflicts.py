"""Stations that disagree about a participant, and settling that."""

from studies import (
    Scripted,
    attend,
    change,
    copy_of,
    query,
    section,
)
from syncing import IN_GAME_1, disputed, everything, on_both_hubs, sync

from sparlab.study.enrolment import enrol
from sparlab.study.folder import open_study
from sparlab.study.roll import Enrolled, roll_of


@on_both_hubs
def test_a_session_run_on_two_stations_is_reported_and_settled(sparlab, a, b, hub):
    attend(a, "007", Scripted(leave_at=IN_GAME_1))
    sync(hub, a, b)
    attend(a, "007", Scripted(1, point=1))
    attend(b, "007", Scripted(2, point=5))
    attend(b, "other", Scripted())
    own_a, own_b = (everything(station)["frames"] for station in (a, b))
    sync(hub, a)
    assert "007: Day 1 was run on two stations" in sparlab("sync", b, hub, code=1).out
    sparlab("sync", a, hub, code=1)
    assert set(own_a) < set(everything(a)["frames"])
    assert everything(b)["frames"] == own_b
    for command in (["run", a, "007"], ["allocate", a, "--hub", hub]):
        assert "sparlab settle" in sparlab(*command, code=2).err
    assert "/station B); finished; rounds: 3" in sparlab("settle", a).out

    assert "still open: 1" in sparlab("settle", a, "--all", "--keep", 2).out
    sparlab("settle", a, "007", "--keep", 2)
    sync(hub, a, b)
    assert everything(a) == everything(b)
    assert (everything(a)["frames"], disputed(a), disputed(b)) == (own_b, [], [])
    sparlab("report", b)
    assert "Day 1 was run on two stations" in (b / "report" / "index.html").read_text(encoding="utf-8")
    sparlab("settle", b, "007", "--keep", 2)
    sync(hub, b, a)
    assert set(own_a) < set(everything(b)["frames"]) == set(everything(a)["frames"])


def test_two_allocations_conflict_only_where_they_differ(sparlab, a, b, hub):
    for seed, name in enumerate("ABCD"):
        attend(a, name, Scripted(seed))
    sync(hub, a, b)
    for station in (a, b):
        sparlab("allocate", station, "--offline")
    change(b, "UPDATE allocations SET order_group = 1, opponents = 'eAI, TPOSAS, BEAI'")
    orders = everything(a)["allocations"]
    differing = query(a, "SELECT participant FROM allocations WHERE order_group > 1 ORDER BY 1").participant.tolist()
    attend(b, differing[0], Scripted())
    sync(hub, a, b, a)
    assert disputed(a) == disputed(b) == differing
    assert everything(a)["allocations"] == orders
    assert "BEAI" not in sparlab("settle", a).out

    sparlab("settle", a, "--all", "--keep", 1)
    assert disputed(a) == differing[:1]  # who has played under the other order
    sparlab("settle", a, differing[0], "--keep", 2)
    sync(hub, a, b)
    assert everything(a) == everything(b)
    assert len(set(orders) - set(everything(b)["allocations"])) == 1


def test_opposite_settlements_and_later_play_open_a_conflict_again(sparlab, a, b, hub):
    attend(a, "X", Scripted(1, leave_at=IN_GAME_1))
    attend(b, "X", Scripted(2, leave_at=IN_GAME_1))
    sync(hub, a, b, a)
    sparlab("note", a, "X", "a note changes nothing")
    for station in (a, b):
        sparlab("settle", station, "X", "--keep", 1)
    sync(hub, a, b, a)
    assert disputed(a) == disputed(b) == ["X"]

    sparlab("settle", b, "X", "--keep", 1)
    sync(hub, b, a)
    sparlab("settle", a, "X", "--keep", 2)
    attend(b, "X", Scripted(2))
    sync(hub, a, b, a)
    assert disputed(a) == disputed(b) == ["X"]
    assert query(b, "SELECT finished_at FROM sessions").finished_at.notna().all()


def test_two_people_with_one_id_are_told_apart(sparlab, a, b, hub):
    attend(a, "p1", Scripted(1, values={"age": "21"}))
    attend(b, "P1", Scripted(2, values={"age": "52"}, leave_at=IN_GAME_1))
    sparlab("note", b, "P1", "the older one")
    sync(hub, b, a)
    assert "may be two people" in sparlab("withdraw", a, "p1", "--erase", "--yes", code=2).err
    assert "two people, use --split 2" in sparlab("settle", a, "p1", "--keep", 1).out
    assert "takes both records" in sparlab("withdraw", copy_of(a, "hasty"), "p1", "--erase", "--yes").out
    sparlab("settle", a, "p1", "--split", 2, "--as", "P2")
    attend(b, "P1", Scripted(2))
    sync(hub, a, b, a)
    assert everything(a) == everything(b)
    assert dict(query(b, "SELECT participant, value FROM answers WHERE item = 'age'").to_numpy()) == {
        "p1": "21",
        "P2": "52",
    }
    assert sparlab("status", a).out.count("1 of 2") == 2
    assert "older" in sparlab("status", a, "P2").out
    assert "older" not in sparlab("status", a, "p1").out


@on_both_hubs
def test_declining_on_a_stale_station_is_a_conflict_and_deletes_nothing(sparlab, a, b, hub):
    enrol(open_study(a), [Enrolled("003")])
    sync(hub, a, b)
    attend(b, "003", Scripted())
    sparlab("note", b, "003", "Keen")
    data = everything(b)
    sync(hub, b)
    attend(a, "003", Scripted(agrees=False))
    for station in (a, b):
        assert "003: they consented on one station" in sparlab("sync", station, hub, code=1).out
        assert (everything(station), disputed(station)) == (data, ["003"])
    assert "still open: 1" in sparlab("settle", a, "--all", "--keep", 1).out
    assert "--erase" in sparlab("settle", a, "003", "--keep", 2, code=2).err

    refusal_counts = copy_of(b, "other outcome")
    sparlab("withdraw", refusal_counts, "003", "--erase", "--yes")
    assert query(refusal_counts, "SELECT * FROM answers").empty

    sparlab("settle", a, "003", "--keep", 1)
    sync(hub, a, b)
    assert (disputed(b), everything(b)["frames"]) == ([], data["frames"])
    sparlab("report", b)
    assert "Declined" not in section((b / "report" / "index.html").read_text(encoding="utf-8"), "participants")


def test_a_refusal_that_reaches_the_hub_before_the_consent_deletes_nothing_either(a, b, hub):
    enrol(open_study(a), [Enrolled("003"), Enrolled("004")])
    sync(hub, a, b)
    attend(b, "003", Scripted())
    frames = everything(b)["frames"]
    for name in ("003", "004"):
        attend(a, name, Scripted(agrees=False))
    sync(hub, a, b, a)
    assert everything(a)["frames"] == everything(b)["frames"] == frames
    assert [person.participant for person in roll_of(open_study(b))] == disputed(a) == ["003"]
