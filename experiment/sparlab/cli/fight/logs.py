"""The command that reads FightingICE's logs."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

import sparlab
from sparlab.cli.arguments import option_in
from sparlab.cli.output import as_argument, print_csv, print_table, remark, say
from sparlab.errors import InputError
from sparlab_analysis.advice import call
from sparlab_analysis.formatting import counted

if TYPE_CHECKING:
    from sparlab.games.fight.fightingice.logs import Findings, Log

_option = partial(option_in, "Scores for 'sparlab analyze'")


def logs(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Replays, frame logs, point files or folders.")
    ],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row of CSV for each round.")] = False,
    round_frames: Annotated[
        int, typer.Option(metavar="N", min=1, max=10**7, help="FightingICE's -f, if it was set.")
    ] = 3600,
    table: Annotated[Path | None, _option("A CSV or xlsx file: file, participant, condition.", "FILE")] = None,
    out: Annotated[Path | None, _option("The CSV file to write, with a row for each game.", "FILE")] = None,
    skill_from: Annotated[str | None, _option("Games against this one measure skill.", "CONDITION")] = None,
    participant: Annotated[str, _option("The table's IDs, if not 'participant'.", "COLUMN")] = "participant",
    sheet: Annotated[str | None, _option("The workbook's sheet.", "NAME")] = None,
    encoding: Annotated[str | None, _option("The table's, if it is detected wrongly.", "NAME")] = None,
    hidden_rows: Annotated[
        Literal["use", "skip"] | None, _option("What to do with a workbook's hidden rows.", "use|skip")
    ] = None,
) -> None:
    """Print each round's result and AHDTG from FightingICE's logs, or score an old study from them."""
    if bool(table) != bool(out) or (skill_from and not table) or (table and as_csv):
        raise InputError("To score a study, give both --table and --out, and leave out --csv.")
    found = sparlab.read_logs(*files, round_frames=round_frames)
    if found.logs and as_csv:
        print_csv(found.rounds.assign(ahdtg=lambda rounds: rounds.ahdtg.map("{:.6f}".format, na_action="ignore")))
    elif not table:
        _print_rounds(found.logs)
    for words in _remarks(found):
        remark(words)
    if found.errors:
        raise InputError("\n".join(found.errors))
    if not found.logs:
        raise InputError(f"There is no log in {', '.join(map(str, files))}. Name FightingICE's folder 'log'.")
    if table and out:
        reading = {"participant": participant, "sheet": sheet, "encoding": encoding, "hidden_rows": hidden_rows}
        scores = sparlab.score_logs(found, table, out, skill_from, **reading)
        people = counted(scores.table["participant"].nunique(), "participant")
        say(*scores.remarks, f"Scored {counted(len(scores.table), 'game')} of {people}. For the report:")
        report = as_argument(out.with_name(f"{out.stem}-report"))
        say(f"  {call('analyze', out, '--out', report)}{' --average' if scores.has_repeats else ''}")


def _print_rounds(found: list["Log"]) -> None:
    for log in filter(lambda log: log.rounds, found):
        say(f"{log.path} ({'time' if log.in_time_mode else 'HP'} mode)")
        rows = []
        for number, one in enumerate(log.rounds, 1):
            p1_hp, p2_hp = one.hp
            result = "draw" if p1_hp == p2_hp else "P1 wins" if p1_hp > p2_hp else "P2 wins"
            gap = "–" if one.ahdtg is None else f"{one.ahdtg:.2f}"
            rows.append([number, one.frames, p1_hp, p2_hp, gap, result if one.finished else "UNFINISHED"])
        print_table(["Round", "Frames", "P1 HP", "P2 HP", "AHDTG", "Result"], rows)


def _remarks(found: "Findings") -> Iterator[str]:
    for log in found.logs:
        if not log.rounds:
            yield f"{log.path} was cut off before its first frame."
        for side in range(2):
            if idle := ", ".join(map(str, log.idle_rounds(side))):
                yield f"{log.path}: P{side + 1} pressed no key in round {idle}, like a dummy or an AI that has crashed."
        if healed := ", ".join(str(number) for number, one in enumerate(log.rounds, 1) if one.heals):
            yield f"{log.path}: HP rises within round {healed}. The game was modified, or the file is damaged."
    if others := found.passed_over:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        yield f"Passed over, since they are not logs: {', '.join(path.name for path in others[:3])}{more}."
