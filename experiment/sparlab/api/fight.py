"""The fight's own uses: matches between computer players, and all that comes from FightingICE."""

from collections.abc import Sequence
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field as Limits
from pydantic import InstanceOf

from sparlab import api
from sparlab.api.arguments import Names, Place, WorkerCount, checked, options_of
from sparlab.api.listening import Notify, Progress, counting, prepare, to_the_log, unheard
from sparlab.api.workers import open_workers
from sparlab.errors import InputError
from sparlab.gamekit.game import Rounds
from sparlab.games import all_games
from sparlab.games.fight.fightingice import logs
from sparlab.games.fight.fightingice.logs.scores import Scores, score_games
from sparlab.games.fight.fightingice.pyftg.server import Server
from sparlab.games.fight.game import Fight
from sparlab.games.fight.house import house_of
from sparlab.games.fight.matches.lineup import line_up
from sparlab.games.fight.matches.playing import Terms, play_matches
from sparlab.games.fight.matches.results import Match
from sparlab.study.design import Design
from sparlab_analysis.advice import action, option
from sparlab_analysis.csv_files import write_csv
from sparlab_analysis.outside.options import Options

FIGHTINGICE_PORT = 31415


def _fight_of(study: Place | None) -> Fight:
    game = Design.from_folder(Path(study), may_run=True).game if study else Fight.usual()
    if not isinstance(game, Fight):
        raise InputError(f"That study is not of the fighting game. Use {action(game.name, study=str(study))}.")
    return game


@checked
def match(
    *players: str,
    against: Names = (),
    rounds: Annotated[int, Limits(ge=1)] = 30,
    seed: int = 1,
    study: Place | None = None,
    character: Place | None = None,
    out: Place | None = None,
    workers: WorkerCount = None,
    scheduler: str | None = None,
    notify: Notify = to_the_log,
    progress: Progress = unheard,
) -> Match:
    """Let computer players fight: two, the first as P1; a round robin of more; or a sweep of a parameter."""
    game = _fight_of(study)
    if character:
        game = game.with_folder(Path(character))
    for name in (one for one in players if one not in game.opponents):
        for other in (one.name for one in all_games() if name in one.rules_type().opponents):
            raise InputError(f"{name} belongs to the game {other!r}, and does not fight matches. Use {action(other)}.")
    named, rivals = (
        [game.variants(text, [Path(), Path(study or "")]) for text in texts] for texts in (players, against)
    )
    lineup = line_up(named, rivals, rounds)
    terms = Terms(game.setup(game.plan(1, seed)), rounds, seed, game.rules.rounds)
    if files := api.result_files.ResultFiles(Path(out), "rounds.csv") if out else None:
        files.reserve()
    if lineup.pairs[1:]:
        rivals_in_words = "each other" if lineup.is_round_robin else "  ".join(one.label for one in lineup.rivals)
        notify(f"Players: {'  '.join(one.label for one in lineup.players)}\nAgainst: {rivals_in_words}")
    with open_workers(game, workers, scheduler, progress) as pool:
        playing = play_matches([(p1.settings, p2.settings) for p1, p2 in lineup.pairs], terms, pool)
        played = list(counting(playing, "Rounds", rounds * len(lineup.pairs), progress))
    names = [{"p1": p1.label, "p2": p2.label} for p1, p2 in lineup.pairs]
    table = pd.DataFrame([names[index // rounds] | row for index, row in enumerate(played)]).assign(simulated=True)
    result = Match(lineup, terms, table)
    if files:
        files.save(table, result.summary, result.drawing(), (one.label for pair in lineup.pairs for one in pair))
    return result


@checked
def read_logs(*files: Place, round_frames: int = 3600) -> logs.Findings:
    """FightingICE's replays, frame logs and point files, or folders of them. Those it cannot read are in `errors`."""
    return logs.read_logs(list(map(Path, files)), round_frames)


@checked
def score_logs(
    found: InstanceOf[logs.Findings], table: Place, out: Place, skill_from: str | None = None, **options: Any
) -> Scores:
    """Write a CSV file for `analyze`, from logs and a table that gives each file's participant and condition."""
    if (out := Path(out)).exists() or out.suffix.lower() != ".csv":
        raise InputError(
            f"Cannot write {out}: nothing is overwritten. Give {option('out')} a new name that ends in .csv."
        )
    if found.errors:
        raise InputError("\n".join(found.errors))
    scores = score_games(found.logs, Path(table), options_of(Options, options), skill_from)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_csv(scores.table, out)
    return scores


@checked
def serve(
    port: Annotated[int, Limits(ge=0, le=65535)] = FIGHTINGICE_PORT,
    host: str = "127.0.0.1",
    *,
    characters: Sequence[Place] = (),
    study: Place | None = None,
    rounds: Rounds | None = None,
    round_seconds: Annotated[float, Limits(ge=1, le=3600)] | None = None,
    max_hp: Annotated[int, Limits(ge=1, le=1_000_000)] | None = None,
    seed: int = 1,
    patience: int = 60,
    notify: Notify = to_the_log,
    progress: Progress = unheard,
) -> None:
    """Let pyftg AIs fight each other or sparlab's opponents."""
    changes = {"rounds": rounds, "round_seconds": round_seconds, "max_hp": max_hp}
    game = _fight_of(study).with_rules(**{name: one for name, one in changes.items() if one is not None})
    house = house_of(game, list(map(Path, characters)), seed, patience)
    prepare(game, progress)
    server = Server(house, host, port, notify)
    (address, port), terms = server.address, game.rules
    notify(f"Listening on {address}, port {port}. Ctrl+C ends it.")
    if not ip_address(address).is_loopback:
        notify("Anyone who can reach this address can play here, and can close the server.")
    notify(f"SIMULATED DATA: each game has {terms.rounds} rounds of {terms.round_seconds:g} s at {terms.max_hp} HP.")
    notify("Clients get no sound or screen data.")
    notify(f"Opponents: {', '.join(game.opponents)}.")
    names = ", ".join(dict.fromkeys(one.character.name for one in house.characters))
    notify(f"Characters: {names}. Any other name gets {game.character.name}.")
    server.serve()
