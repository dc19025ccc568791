"""The gateway to a server that is not ours."""

import asyncio
from dataclasses import dataclass
from typing import Any

from graph.gateway import Gateway
from services.errors import DocagentError
from services.runs.steps import StepTimer

LONGEST_ERROR = 1000


@dataclass
class OutsideGateway(Gateway):
    """Such a server is told nothing of whom a call is for, and keeps no audit for us.

    No call is tried twice, since nothing says that it is safe to repeat.
    """

    allowed: dict[str, str]
    """The server's own name for each tool, by the name under which it is offered."""

    async def _invoke(self, step: StepTimer) -> dict[str, Any]:
        seconds = self.backend.settings.tool_seconds
        try:
            async with asyncio.timeout(seconds):
                answer = await self.session.invoke(self.allowed[step.tool], step.input, {})
        except TimeoutError:
            raise _unanswered(f"within {seconds:g} seconds") from None
        except asyncio.CancelledError:
            await step.record(self.backend.db, error=_unanswered("before the run stopped"))
            raise
        except DocagentError as error:  # of whatever kind the server claims it to be
            raise DocagentError("tool_error", error.message[:LONGEST_ERROR].replace("\0", "")) from error
        except (ValueError, KeyError, NotImplementedError) as error:
            raise DocagentError("tool_error", "The server's answer is of a kind that we cannot read.") from error
        result = {"result": answer.text or answer.structured}
        await step.record(self.backend.db, output={"characters": len(str(result["result"] or ""))})
        return result


def _unanswered(when: str) -> DocagentError:
    return DocagentError("tool_timeout", f"The tool did not answer {when}. It may have acted all the same.")
