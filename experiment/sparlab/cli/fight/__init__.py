"""The fight's own commands."""

from sparlab.cli.fight import logs, matches, server

PANELS = {"Trying it": [matches.match], "From FightingICE": [logs.logs, server.serve]}
