"""Edits to a protocol that would change the meaning of data already stored."""

from collections.abc import Iterable, Iterator

from sqlalchemy import select

from experiment.errors import InputError
from experiment.protocol import Protocol
from experiment.protocol.model import Session
from experiment.store import Database, schema
from experiment.study.design import PROTOCOL_FILE, Design


def require_continuity(design: Design, database: Database) -> None:
    if breaks := find_breaks(design, database):
        lines = [f"An edit to {PROTOCOL_FILE} no longer fits the data collected so far:", *breaks]
        cure = "'sparlab amend' with --restore undoes all edits. Or use the edited protocol in a new study folder."
        raise InputError("\n  ".join(lines) + f"\n{cure}")


def find_breaks(design: Design, database: Database) -> list[str]:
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
    breaks = list(_changed_orders(protocol, ((group, order) for group, order in orders)))
    for version in versions:
        earlier = Design.from_row(version).protocol
        numbers = [number for digest, number in begun if digest == version.digest]
        if numbers and earlier.game.name != protocol.game.name:
            breaks.append(f"Sessions have been played in the game {earlier.game.name!r}. Put 'game: name' back.")
        breaks += _moved_sessions(earlier, protocol, numbers)
        breaks += _rescaled_items(earlier, protocol, [item for digest, item in answered if digest == version.digest])
    return list(dict.fromkeys(breaks))


def _changed_orders(protocol: Protocol, allocated: Iterable[tuple[int, str]]) -> Iterator[str]:
    orders = [schema.ORDER_SEPARATOR.join(order) for order in protocol.orders]
    if any(orders[group - 1 : group] != [order] for group, order in allocated):
        yield "'conditions' or 'allocation: orders' has changed, and an allocation is never redrawn. Put it back."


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
        item.id: f"a scale of {len(questionnaire.labels(item))} points" if item.type == "likert" else f"a {item.type}"
        for questionnaire in protocol.questionnaires.values()
        for item in questionnaire.items
    }


def _rescaled_items(earlier: Protocol, protocol: Protocol, answered: list[str]) -> Iterator[str]:
    then, now = _codings(earlier), _codings(protocol)
    for item in sorted(answered):
        if now.get(item, then[item]) != then[item]:
            yield f"Item {item!r} was answered as {then[item]}, and is now {now[item]}. Undo that, or give it a new id."
