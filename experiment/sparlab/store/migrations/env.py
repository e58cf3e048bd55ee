"""Alembic runs this file for each of its commands."""

from alembic import context

from sparlab.store import schema

context.configure(context.config.attributes["connection"], target_metadata=schema.metadata, render_as_batch=True)
context.run_migrations()
