"""The one place where a graph meets MCP: permission, loop detection, deadline, retry, and the reason for each step."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import structlog

from graph.sessions import ToolSession
from services.access.callers import Caller
from services.backend import Backend
from services.errors import Away, DocagentError, Forbidden, Stopped, Unavailable
from services.runs.steps import StepTimer
from tools_server.protocol import META_KEY, OnBehalf

MOST_REPEATS = 3
FIRST_BACKOFF_SECONDS = 0.25
log = structlog.get_logger()


@dataclass
class Gateway:
    """Serves one run."""

    backend: Backend
    session: ToolSession
    caller: Caller
    allowed: Collection[str]
    _made: Counter[str] = field(default_factory=Counter)

    async def call(self, tool: str, arguments: dict[str, Any], *, reason: str) -> dict[str, Any]:
        """Returns the tool's structured result. Each try leaves one audit row."""
        self._made[signature := json.dumps([tool, arguments], sort_keys=True)] += 1
        attempt = 1
        while True:
            step = StepTimer(uuid4(), self.caller, tool, arguments, reason)
            try:
                self._permit(tool, self._made[signature])
                result = await self._invoke(step)
                self._observe(step, "ok")
                return result
            except DocagentError as error:
                self._observe(step, "error")
                log.info("tool failed", tool=tool, code=error.code, attempt=attempt)
                await step.record(self.backend.db, error=error)
                if isinstance(error, Away) or not isinstance(error, Unavailable):
                    raise
                if attempt >= self.backend.settings.tool_attempts:
                    raise Stopped(error.code, f"{tool} failed {attempt} times. {error.message}") from error
            await asyncio.sleep(FIRST_BACKOFF_SECONDS * 2 ** (attempt - 1))
            attempt += 1

    def _observe(self, step: StepTimer, outcome: str) -> None:
        tool = step.tool if step.tool in self.allowed else "not_allowed"  # a model may make up any name
        self.backend.metrics.step_seconds.labels(tool, outcome).observe(time.time() - step.started_at.timestamp())

    def _permit(self, tool: str, repeats: int) -> None:
        if tool not in self.allowed:
            raise Forbidden("tool_not_allowed", f"This run may not call {tool}.")
        if repeats > MOST_REPEATS:
            raise Stopped("loop_detected", f"The run asked for {tool} {repeats} times with the same arguments.")

    async def _invoke(self, step: StepTimer) -> dict[str, Any]:
        settings = self.backend.settings
        seconds = settings.ocr_seconds if step.tool == "run_ocr" else settings.tool_seconds
        if step.tool == "analyze_document" and settings.has_model:
            seconds += settings.model_seconds  # a slow model is a reason for a review, not a failed run
        behalf = OnBehalf(step_id=step.id, reason=step.reason, **vars(self.caller))
        try:
            async with asyncio.timeout(seconds):
                answer = await self.session.invoke(step.tool, step.input, {META_KEY: behalf.model_dump(mode="json")})
        except TimeoutError:
            raise Unavailable("tool_timeout", f"It did not answer within {seconds:g} seconds.") from None
        return answer.structured
