"""Who takes part in a pilot: how each of them plays, and where some of them give up."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from sparlab.gamekit.rounds import TYPICAL_PLAYERS, Traits
from sparlab.gamekit.seeds import derive_seed
from sparlab.protocol.model import Protocol
from sparlab.session.agenda import agenda_of
from sparlab.store import Pilot
from sparlab.study import ids
from sparlab.study.roll import Enrolled

# The sizes of the three groups in Table III of Ishihara et al. (2018).
GROUP_SHARES = {"beginner": 15, "intermediate": 12, "expert": 11}
# Of the beta distributions around a group's traits: an SD of 0.09 at 0.5, and less toward 0 and 1.
CONCENTRATION = 30
NO_SHOW_SHARE = 0.5  # of those who drop out in a later session
LATEST_LEAVING_FRAME = 600


class Dropout(NamedTuple):
    """Where someone gives up. Step 0 means that they never come to the session."""

    session: int
    step: int = 0
    round: int = 0
    frame: int = 0


@dataclass(frozen=True)
class Member:
    person: Enrolled
    seed: int
    dropout: Dropout | None


def population(protocol: Protocol, pilot: Pilot) -> list[Member]:
    """In the order of their arrival."""
    people, random = dict[str, Enrolled](), Random(derive_seed(pilot.seed, "IDs"))
    while len(people) < pilot.participants:
        participant = ids.issue_id(ids.SIMULATED, random)
        people[participant] = Enrolled(participant, f"{random.getrandbits(128):032x}")
    random = Random(derive_seed(pilot.seed, "drop-outs"))
    dropouts = {participant: _dropout(protocol, random) for participant in random.sample(list(people), pilot.dropouts)}
    return [
        Member(person, derive_seed(pilot.seed, "participant", participant), dropouts.get(participant))
        for participant, person in people.items()
    ]


def draw_player(random: Random) -> Traits:
    """Someone like one of the three simulated players. Skill and each side of style vary on their own."""
    (group,) = random.choices(list(GROUP_SHARES), list(GROUP_SHARES.values()))
    usual = TYPICAL_PLAYERS[group]
    return Traits._make(random.betavariate(CONCENTRATION * one, CONCENTRATION * (1 - one)) for one in usual)


def _dropout(protocol: Protocol, random: Random) -> Dropout:
    number = random.randint(1, len(protocol.sessions))
    agenda = agenda_of(protocol.sessions[number - 1], protocol.conditions)
    tasks = [entry for entry in agenda if entry.kind in ("questionnaire", "practice", "game")]
    if not tasks or (number > 1 and random.random() < NO_SHOW_SHARE):
        return Dropout(number)
    if (entry := random.choice(tasks)).kind == "questionnaire":
        return Dropout(number, entry.number)
    rounds = protocol.game.rounds if entry.kind == "game" else 1
    return Dropout(number, entry.number, random.randint(1, rounds), random.randint(1, LATEST_LEAVING_FRAME))
