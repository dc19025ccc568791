"""Postgres: the embedded server, migrations, connections, the queue and signals between processes."""
