"""Orders for a study that measures no skill beforehand. Each is drawn when its participant arrives."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from sqlalchemy import Connection, select

from sparlab.gamekit.seeds import derive_seed
from sparlab.store import schema
from sparlab.study.folder import OpenStudy
from sparlab.study.progress import Appointment, order_of
from sparlab.study.reservations import arrivals, group_sizes, held_reservation


def with_order(study: OpenStudy, appointment: Appointment) -> Appointment:
    """Draw the order that the appointment still lacks, if any. The participant must be enrolled."""
    if appointment.order or not appointment.session.needs_allocation:
        return appointment
    allocate_in_turn(study, [appointment.person.participant])
    return replace(appointment, order=order_of(study, appointment.person.participant))


def allocate_in_turn(study: OpenStudy, participants: Iterable[str]) -> None:
    """Give each the order that the station has reserved, or else one of those that have been used least."""
    groups, reservation = range(len(study.protocol.orders)), held_reservation(study)
    with study.database.writing() as connection:
        sizes, arrived = group_sizes(connection), len(arrivals(connection))
        placed = set(connection.scalars(select(schema.allocations.c.participant)))
        for participant in participants:
            if participant not in placed:
                chosen = reservation.group_after(arrived, len(groups)) if reservation else None
                if chosen is None:
                    fewest = min(sizes[group] for group in groups)
                    # By ID, or stations that have not synced would all draw the same orders.
                    random = Random(derive_seed(study.protocol.seed, "arrival", participant))
                    chosen = random.choice([group for group in groups if sizes[group] == fewest])
                sizes[chosen] += 1
                arrived += 1
                store_order(connection, study, participant, chosen)


def store_order(connection: Connection, study: OpenStudy, participant: str, group: int) -> None:
    """`group` counts from 0."""
    order = schema.ORDER_SEPARATOR.join(study.protocol.orders[group])
    row = {"participant": participant, "order_group": group + 1, "opponents": order}
    connection.execute(schema.allocations.insert(), row | study.signature())
