"""The rules against rounds recorded in FightingICE 4.5."""

import pandas as pd

from sparlab.games.fight import load_character, replay_keys


def test_every_cell_of_every_trace_is_reproduced(shared):
    paths = sorted((shared / "fightingice" / "traces").glob("*.csv.gz"))
    assert len(paths) >= 52
    for path in paths:
        names = ["ZEN", "ZEN"] if path.name.startswith("basic") else path.name.split("-")[:2]
        p1, p2 = (load_character(shared / "fightingice" / "characters" / name) for name in names)
        trace = pd.read_csv(path)
        replayed = replay_keys(trace[["p1_keys", "p2_keys"]].to_numpy(), p1, p2)
        pd.testing.assert_frame_equal(replayed, trace, obj=path.name)
