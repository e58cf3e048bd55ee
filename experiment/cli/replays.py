"""The command that plays stored rounds back."""

from typing import TYPE_CHECKING, Annotated

import typer

from experiment.cli.arguments import Folder, TypedId
from experiment.cli.opening import open_data
from experiment.cli.output import print_table, say
from experiment.errors import InputError

if TYPE_CHECKING:
    from experiment.session.playback import StoredRound

DIFFERS = 1


def replay(
    folder: Folder,
    typed_id: TypedId,
    session: Annotated[int | None, typer.Option(metavar="N", help="Only this session, counted from 1.")] = None,
    game: Annotated[int | None, typer.Option(metavar="N", help="Only this game of a session.")] = None,
    round_number: Annotated[int | None, typer.Option("--round", metavar="N", help="Only this round of a game.")] = None,
    attempt: Annotated[int | None, typer.Option(metavar="N", help="Only this attempt at a round.")] = None,
    practice: Annotated[bool, typer.Option("--practice", help="Practice rounds, in place of games.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Only compare with the stored HP; open no window.")] = False,
) -> None:
    """Play a participant's rounds back from their keys, and compare them with the stored HP."""
    from experiment.session.playback import stored_rounds
    from experiment.study.enrolment import find_participant

    study = open_data(folder)
    participant = find_participant(study, typed_id).participant
    wanted = {"session": session, "game": game, "round": round_number, "attempt": attempt}
    rounds = _chosen(stored_rounds(study.database, participant), participant, wanted, practice=practice)
    print_table(["Session", "Game", "Round", "Attempt", "Opponent", "HP", "Replay"], map(_table_row, rounds))
    differing = [one for one in rounds if one.difference]
    for one in differing:
        say(f"{one.name}: the replay differs from the stored round: {one.difference}.")
    if differing:
        say("The database may have been edited or damaged. Compare it with a backup before you use these rounds.")
    else:
        say("Every replay gives the stored HP on every frame, and the round's stored results.")
    if not check:
        _watch(rounds, simulated=study.simulated, sound=study.protocol.display.sound)
    if differing:
        raise typer.Exit(DIFFERS)


def _table_row(one: "StoredRound") -> list[object]:
    row = one.row
    hp = f"{row.participant_hp} to {row.opponent_hp}" if one.is_complete else row.status
    verdict = "DIFFERS" if one.difference else "same"
    return [row.session, row.game or "–", row.round, row.attempt, row.opponent, hp, verdict]


def _chosen(
    rounds: list["StoredRound"], participant: str, wanted: dict[str, int | None], *, practice: bool
) -> list["StoredRound"]:
    if practice and wanted["game"] is not None:
        raise InputError("Practice has no game number. Leave out --game or --practice.")
    rounds = [one for one in rounds if one.billing.in_practice == practice]
    if not rounds:
        cure = "Leave out --practice for games." if practice else "Add --practice for practice rounds."
        raise InputError(f"{participant} has no stored rounds of {'practice' if practice else 'a game'}. {cure}")
    for column, number in wanted.items():
        stored = sorted({getattr(one.row, column) for one in rounds})
        if number is not None and number not in stored:
            choices = ", ".join(map(str, stored))
            raise InputError(f"{participant} has no stored round with --{column} {number}. Choose from: {choices}.")
        rounds = [one for one in rounds if number in (None, getattr(one.row, column))]
    return rounds


def _watch(rounds: list["StoredRound"], *, simulated: bool, sound: bool) -> None:
    from experiment.protocol.controls import Controls
    from experiment.protocol.model import Display
    from experiment.protocol.texts import Texts
    from experiment.screen.lettering import Lettering
    from experiment.screen.replaying import Viewer
    from experiment.screen.window import Window

    with Window(Lettering(), Texts(), Display(sound=sound), Controls()) as window:
        Viewer(window, rounds, simulated=simulated).run()
