"""The schema's history, under Alembic."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

FOLDER = Path(__file__).parent


def configuration(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory.from_config(configuration()).walk_revisions()]


def upgrade(connection: Connection) -> None:
    """It runs within the caller's transaction, so an upgrade that is cut off changes nothing."""
    try:
        command.upgrade(configuration(connection), "head")
    except SQLAlchemyError as error:
        # After Ctrl+C or a full disk, Alembic tries to tidy up in a transaction that is gone, which hides the cause.
        raise _first_failure(error) from None


def _first_failure(error: BaseException) -> BaseException:
    earlier = error.__context__ and _first_failure(error.__context__)
    return earlier if isinstance(earlier, DBAPIError | KeyboardInterrupt) else error
