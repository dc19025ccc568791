"""Run by `services.db.migrate`, which holds the migration lock and passes the database's address."""

import psycopg
from alembic import context
from sqlalchemy import NullPool, create_engine

url = context.config.attributes["url"]
engine = create_engine("postgresql+psycopg://", creator=lambda: psycopg.connect(url), poolclass=NullPool)
with engine.begin() as connection:
    context.configure(connection=connection.execution_options(no_parameters=True))
    context.run_migrations()
