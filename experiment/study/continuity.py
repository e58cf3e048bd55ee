"""Edits to a protocol that would change the meaning of data already stored."""

from collections.abc import Iterator

from sqlalchemy import select

from experiment.errors import InputError
from experiment.protocol import Protocol
from experiment.protocol.model import Session
from experiment.store import Database, schema
from experiment.study.design import PROTOCOL_FILE, Design


def require_continuity(design: Design, database: Database) -> None:
    allocations, sessions = schema.allocations.c, schema.sessions.c
    with database.reading() as connection:
        orders = connection.execute(select(allocations.order_group, allocations.opponents).distinct()).all()
        begun = connection.execute(select(sessions.protocol, sessions.session).distinct()).all()
        answered = connection.execute(
            select(sessions.protocol, schema.answers.c.item).join(schema.answers).distinct()
        ).all()
        edited_since = select(schema.protocols).where(schema.protocols.c.protocol_text != design.protocol_text)
        versions = connection.execute(edited_since).all()

    protocol = design.protocol
    breaks = list(
        _changed_conditions(protocol, {group: order.split(schema.ORDER_SEPARATOR) for group, order in orders})
    )
    for version in versions:
        earlier = Design.from_row(version).protocol
        breaks += _moved_sessions(earlier, protocol, [n for digest, n in begun if digest == version.digest])
        breaks += _rescaled_items(earlier, protocol, [item for digest, item in answered if digest == version.digest])
    if breaks:
        lines = [f"An edit to {PROTOCOL_FILE} no longer fits the data collected so far:", *dict.fromkeys(breaks)]
        raise InputError("\n  ".join(lines) + "\nOr use the edited protocol in a new study folder.")


def _changed_conditions(protocol: Protocol, orders: dict[int, list[str]]) -> Iterator[str]:
    for group, order in orders.items():
        if protocol.orders[group - 1 : group] != [order]:
            original = order[1 - group :] + order[: 1 - group]
            yield f"'conditions' have changed, and an allocation is never redrawn. Put back [{', '.join(original)}]."


def _role(session: Session) -> tuple[bool, bool]:
    return bool(session.games_steps), session.needs_allocation


def _moved_sessions(earlier: Protocol, protocol: Protocol, begun: list[int]) -> Iterator[str]:
    """Sessions are stored by number. One may be renamed or edited, but not moved or given another role."""
    names = [session.name for session in protocol.sessions]
    for number in sorted(begun):
        then = earlier.sessions[number - 1]
        now = protocol.sessions[number - 1] if number <= len(names) else None
        if now is None or _role(now) != _role(then) or (now.name != then.name and then.name in names):
            yield f"{then.name} has been run as session {number}. Put it back there, with its games."


def _codings(protocol: Protocol) -> dict[str, str]:
    return {
        item.id: f"a scale of {len(questionnaire.scale)} points" if item.type == "likert" else "a number"
        for questionnaire in protocol.questionnaires.values()
        for item in questionnaire.items
    }


def _rescaled_items(earlier: Protocol, protocol: Protocol, answered: list[str]) -> Iterator[str]:
    then, now = _codings(earlier), _codings(protocol)
    for item in sorted(answered):
        if now.get(item, then[item]) != then[item]:
            yield f"Item {item!r} was answered as {then[item]}, and is now {now[item]}. Undo that, or give it a new id."
