"""The job queue. A job is added in the caller's transaction, so it exists exactly when what it is about does."""

from datetime import datetime

import procrastinate
from procrastinate.types import JSONValue

from services.db.pool import Queries

DEFAULT_LANE = "documents"
OCR_LANE = "ocr"
"""Runs that need OCR wait here, so that they hold up no other."""
RETRY_LANE = "retries"
"""Blocked runs try again here, since each may wait out a timeout."""
RETRY_CONCURRENCY = 4


class Queue:
    def __init__(self) -> None:
        self.app = procrastinate.App(connector=procrastinate.PsycopgConnector())

    async def add(
        self,
        db: Queries,
        task: str,
        *,
        lane: str = DEFAULT_LANE,
        at: datetime | None = None,
        urgent: bool = False,
        **arguments: JSONValue,
    ) -> None:
        """An urgent job goes ahead of a backlog."""
        async with db.connection() as connection:
            job = self.app.configure_task(task, queue=lane, schedule_at=at, priority=int(urgent), connection=connection)
            try:
                await job.defer_async(**arguments)
            except procrastinate.exceptions.ConnectorException as error:  # callers know a lost database by its type
                raise error.__cause__ or error from None
