"""Within an opponent's process: a copy of the round, and the player that sees it through the delay."""

import sys
from time import perf_counter
from types import ModuleType
from typing import Any, NoReturn

from sparlab.games.fight.engine.round import Round, Setup
from sparlab.games.fight.opponents.roster import compile_kernels
from sparlab.games.fight.own.actor import Actor
from sparlab.games.fight.own.launcher import FAILED, PLAYED, Channel, Program, seed_chance
from sparlab.games.fight.own.scoring import Scorer
from sparlab.games.fight.own.settings import Kind, OwnSettings

Keys = list[list[int]]  # by frame and side


def serve(channel: Channel, files: list[Any]) -> NoReturn:
    """Carry out `HostedPlayer`'s orders, each the name of a method of `_Host` and its arguments."""
    compile_kernels()
    program = Program(*files)
    host = _Host(program)
    while True:
        order, *arguments = channel.receive()
        try:
            channel.send(PLAYED, *getattr(host, order)(*arguments) or ())
        except BaseException as error:
            channel.send(FAILED, program.explain(error))
            sys.exit()


class _Host:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._scorers: dict[str, Scorer] = {}
        self._modules: list[ModuleType] = []  # of the class in play

    def first_round(self, settings: OwnSettings, side: int, setup: Setup, seed: int) -> None:
        name, arguments = settings.name, settings.arguments
        if settings.kind_of_code is Kind.EVALUATION:
            if (key := repr((name, arguments))) not in self._scorers:
                seed_chance(0)  # it is kept for other games, so it must not depend on this one
                self._scorers[key] = Scorer(self._program.load(), name, arguments)
            self._player: Any = self._scorers[key].searcher(side, settings.search_parameters)
        else:
            seed_chance(seed)
            # Afresh, or what it keeps in its module would pass from one participant's game to another's.
            self._modules = self._program.load()
            self._player = Actor(side, getattr(self._modules[0], name)(**arguments))
        self._start(setup, seed)

    def next_round(self, last_keys: Keys, setup: Setup, seed: int) -> None:
        self._end_round(last_keys)
        self._start(setup, seed)

    def end_game(self, last_keys: Keys) -> None:
        self._end_round(last_keys)
        # This closes the files that a class has left open. The process may be killed at any time from now on.
        del self._player
        while self._modules:
            vars(self._modules.pop()).clear()

    def answer(self, new_keys: Keys, seconds_left: float) -> tuple[int, int, bool]:
        """Its keys, its playouts, and whether it will do nothing until it has control."""
        player = self._player
        player.deadline = perf_counter() + seconds_left
        self._follow(new_keys)
        return player.keys(), player.playouts, player.waits_for_control

    def _start(self, setup: Setup, seed: int) -> None:
        self._live = Round(setup)
        seed_chance(seed)
        self._player.start_round(self._live, seed)

    def _end_round(self, last_keys: Keys) -> None:
        self._follow(last_keys)
        if self._live.over and isinstance(self._player, Actor):
            self._player.end_round()

    def _follow(self, keys: Keys) -> None:
        for p1_keys, p2_keys in keys:
            self._live.advance(p1_keys, p2_keys)
