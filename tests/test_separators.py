"""Commas and points in the numbers of a command."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparlab.errors import InputError
from sparlab.games.fight.game import Fight

OWN = "def mine(before, after, behind=20, zeal=0.5, limit=None, label='a'):\n    return 0\n"


@pytest.fixture(scope="module")
def values_of(tmp_path_factory):
    """The last parameter's value in each variant."""
    home = tmp_path_factory.mktemp("own")
    (home / "mine.py").write_text(OWN, encoding="utf-8")

    def read(text):
        name = re.findall(r"(\w+)=", text)[-1]
        return [one.settings.parameters[name] for one in Fight.usual().variants(text, [home])]

    return read


def cures_for(values_of, text):
    """What each spelling that the refusal offers is read as."""
    with pytest.raises(InputError, match="more than one way") as refusal:
        values_of(text)
    opponent = text.rpartition(":")[0]
    spellings = re.findall(r"\w+=\S+", str(refusal.value).partition("Write")[2])
    return [f"{opponent}:{spelling}" for spelling in spellings]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("BEAI:playouts=1,500", [[1500], [1, 500]]),
        ("BEAI:playouts=12,500", [[12500], [12, 500]]),
        ("BEAI:playouts=10,500", [[10500], [10, 500]]),
        ("BEAI:playouts=1,024", [[1024], [1, 24]]),
        ("BEAI:playouts=500,1,500", [[500, 1500], [500, 1, 500]]),
        ("BEAI:playouts=1,500,2,500", [[1500, 2500], [1, 500, 2, 500]]),
        ("BEAI:playouts=1,500,200", [[1500, 200], [1, 500, 200]]),
        ("BEAI:playouts=1.500", [[1500]]),
        ("BEAI:playouts=2.000", [[2000], [2]]),
        ("BEAI:scale=1,500", [[1500], [1.5], [1, 500]]),
        ("BEAI:scale=1,500.5", [[1500.5], [1, 500.5]]),
        ("BEAI:scale=1.500,5", [[1500.5], [1.5, 5]]),
        ("BEAI:scale=7,5", [[7.5], [7, 5]]),
        ("BEAI:exploration=0,5", [[0.5], [0, 5]]),
        ("BEAI:exploration=0,40", [[0.4], [0, 40]]),
        ("BEAI:exploration=0,5,1,5", [[0.5, 1.5], [0, 5, 1, 5]]),
        ("BEAI:exploration=1,5e-2", [[0.015], [1, 0.05]]),
        ("expert:skill=0,1", [[0.1], [0, 1]]),
        ("mine.py:mine:behind=0,5", [[0.5], [0, 5]]),
        ("mine.py:mine:behind=-1,125", [[-1125], [-1.125], [-1, 125]]),
        ("mine.py:mine:behind=1.500", [[1500], [1.5]]),
        ("mine.py:mine:behind=1.500.000", [[1500000]]),
        ("mine.py:mine:limit=1,500,000", [[1500000], [1.5, 0], [1, 500, 0]]),
    ],
)
def test_a_number_with_several_readings_is_refused_with_a_spelling_for_each(values_of, text, readings):
    assert [values_of(cure) for cure in cures_for(values_of, text)] == readings


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("BEAI:playouts=10,000", "playouts=10000"),
        ("BEAI:playouts=1,500,000", "playouts=1500000"),
        ("BEAI:scale=10,30,playouts=1,500", "playouts=1500"),
        ("BEAI:distance_bands=150+1.000", "distance_bands=1000"),
        ("Spar:win_rate=0,45", "win_rate=0.45"),
    ],
)
def test_the_number_is_offered_even_if_a_reading_is_beyond_the_limits(values_of, text, cure):
    assert cures_for(values_of, text)[0].endswith(cure)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("BEAI:scale=10,30,90", [10, 30, 90]),
        ("BEAI:scale=10,30,playouts=50,200", [50, 200, 50, 200]),
        ("CSAS:rank_seconds=3,9,27", [3, 9, 27]),
        ("mine.py:mine:behind=0,40", [0, 40]),
        ("BEAI:playouts=100,200,400", [100, 200, 400]),
        ("BEAI:playouts=125,250", [125, 250]),
        ("BEAI:playouts=500,1500", [500, 1500]),
        ("BEAI:scale=100,200,400", [100, 200, 400]),
        ("BEAI:max_depth=1,5", [1, 5]),
        ("Spar:guesses=1,128", [1, 128]),
        ("Spar:learns=1,0", [True, False]),
        ("BEAI:exploration=0.5,1", [0.5, 1]),
        ("BEAI:exploration=1.500", [1.5]),
        ("BEAI:distance_bands=150+400,200", [(150, 400), (200,)]),
        ("mine.py:mine:label=1,500", ["1", "500"]),
    ],
)
def test_a_plain_sweep_or_number_is_read_as_it_stands(values_of, text, values):
    assert values_of(text) == values


@given(st.lists(st.integers(1, 2000), min_size=1, max_size=5))
def test_any_sweep_can_be_written_with_the_name_before_each_value(values_of, values):
    for name in ("playouts", "scale"):
        assert values_of("BEAI:" + ",".join(f"{name}={value}" for value in values)) == values


@pytest.mark.parametrize("command", ["match idle", "match idle --against", "play"])
def test_a_command_stops_with_both_spellings(sparlab, command):
    message = " ".join(sparlab(*command.split(), "BEAI:playouts=1,500", code=2).err.split())
    assert "playouts=1500 " in message
    assert "playouts=1,playouts=500 " in message
