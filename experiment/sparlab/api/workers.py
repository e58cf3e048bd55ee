"""The workers that a caller has asked for."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from sparlab.api.listening import Progress, prepare
from sparlab.errors import InputError, require_extra
from sparlab.gamekit.game import Game
from sparlab.pilot.workers import Workers
from sparlab_analysis.advice import option


def open_workers(
    game: Game[Any], count: int | None, scheduler: str | None, progress: Progress
) -> AbstractContextManager[Workers]:
    if scheduler is None:
        prepare(game, progress)  # once, and not in every worker
        return nullcontext(Workers(count))
    if count:
        cure = f"Leave it or {option('scheduler')} out."
        raise InputError(f"{option('workers')} is for this PC's cores, and a cluster has its own. {cure}")
    require_extra("dask", "distributed", "A Dask cluster")
    from sparlab.pilot.cluster import cluster_at

    return cluster_at(scheduler)
