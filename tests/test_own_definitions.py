"""What a researcher's file defines and imports is asked of the loaded objects."""

import json
import math

import pytest
from studies import Scripted, attend, brief, change, query, section, write_study

from sparlab import Study
from sparlab.errors import DesignChanged, InputError, ProtocolError
from sparlab.games.fight.game import Fight

pytestmark = pytest.mark.slow

FILES = {
    "library/base.py": """
class Base:
    def __init__(self, move="STAND_A"): self.move = move
    def act(self, view): return self.move
""",
    "tools/__init__.py": "",
    "tools/late.py": "from . import later",
    "tools/later.py": "raise SystemExit('It must not run before its time')",
    "unused.py": "",
    "mine.py": """
import collections, functools, importlib, math, numpy, sys
from dataclasses import dataclass
sys.path.append("library")
Base = importlib.import_module("base").Base
LEAD, LIMIT = 2 * 10, math.inf

class Heir(Base): pass

def with_act(cls):
    cls.act = lambda self, view: None
    return cls

@with_act
@dataclass
class Decorated:
    patience: int = LEAD + 1

def constant(before, after, k=LEAD, limit=LIMIT, table=(1, 2), *, weight=numpy.float32(0.25)):
    return -abs(after.own.hp - after.other.hp - k) * weight

def never_called():
    from tools import late
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("name", "kind", "arguments"),
    [
        ("Heir", "class", {"move": "STAND_A"}),
        ("Decorated:patience=3", "class", {"patience": 3}),
        ("constant", "evaluation", {"k": 20, "limit": math.inf, "weight": 0.25}),
        ("constant:k=5,limit=7", "evaluation", {"k": 5, "limit": 7, "weight": 0.25}),
    ],
)
def test_kind_and_parameters_are_the_objects_own(tmp_path, name, kind, arguments):
    opponent = Fight.usual().opponent(f"mine.py:{name}", [write(tmp_path, FILES)])
    assert (opponent.kind_of_code, opponent.arguments) == (kind, arguments)


def against(base, **parameters):
    def edit(protocol):
        protocol["opponents"]["Mine"] = {"base": base, **parameters}
        next(step for step in protocol["sessions"][0]["steps"] if step["step"] == "games")["against"] = "Mine"

    return edit


def test_a_study_records_what_is_imported_however_and_whenever(tmp_path):
    folder = write(write_study(tmp_path / "study", brief, against("mine.py:Heir", move="STAND_B")), FILES)
    attend(folder, "A", Scripted())
    assert set(json.loads(query(folder, "SELECT * FROM protocols").opponent_sources[0])) == FILES.keys() - {"unused.py"}
    assert (query(folder, "SELECT * FROM rounds WHERE opponent = 'Mine'").opponent_attacks > 0).all()
    write(folder, {"library/base.py": FILES["library/base.py"].replace("STAND_A", "STAND_FA")})
    with pytest.raises(DesignChanged, match=r"library/base\.py: its code has changed"):
        Study(folder).report()


def test_only_what_leads_to_new_data_runs_the_code(tmp_path, hub):
    trace = tmp_path / "ran"
    files = {"mine.py": f"open({str(trace)!r}, 'w').close()\nclass Mine:\n    def act(self, view): pass"}
    study = Study(write(write_study(tmp_path / "study", brief, against("mine.py")), files))

    def read_only_uses():
        for use in (study.status, study.tables, study.results, study.texts, lambda: study.sync(hub)):
            use()
        return trace.exists()

    assert not read_only_uses()
    attend(study.folder, "A", Scripted())
    trace.unlink()
    write(study.folder, {"mine.py": files["mine.py"] + "  # only a comment"})
    study.allocate()
    assert not read_only_uses()


def test_a_study_from_before_definitions_were_stored_goes_on_and_learns_them(tmp_path):
    folder = write(write_study(tmp_path / "study", brief, against("mine.py:Decorated")), FILES)
    attend(folder, "A", Scripted())
    change(folder, "UPDATE protocols SET programs = NULL, declaration = NULL")

    def method():
        return section(Study(folder).report().read_text(encoding="utf-8"), "method")

    assert "Mine was the opponent Decorated of the study’s own file mine.py." in method()
    Study(folder).check()
    assert "the class Decorated of the study’s own file mine.py, which sees" in method()
    assert "patience = 21" in method()


def test_an_import_of_the_earlier_package_gets_its_cure(tmp_path):
    files = {"mine.py": "from experiment.fight import Action\nclass Mine:\n    def act(self, view): pass"}
    folder = write(write_study(tmp_path / "study", brief, against("mine.py")), files)
    with pytest.raises(ProtocolError, match=r"(?s)mine\.py, line 1.*import sparlab\.games\.fight"):
        Study(folder).check()


@pytest.mark.parametrize("file", ["../outside.py", "data/hubs.json"])
def test_a_database_cannot_restore_code_to_any_other_place(tmp_path, file):
    folder = write(write_study(tmp_path / "study", brief, against("mine.py:Heir")), FILES)
    attend(folder, "A", Scripted())
    for column in ("opponent_sources", "programs"):
        change(folder, f"UPDATE protocols SET {column} = replace({column}, 'tools/later.py', '{file}')")
    with pytest.raises(InputError, match=file):
        Study(folder).restore()
    assert not (folder / file).exists()
