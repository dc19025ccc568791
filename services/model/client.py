"""Asks the configured model: within a deadline, with every call audited, and with each failure named."""

import asyncio
from decimal import Decimal
from importlib import import_module
from uuid import UUID, uuid4

from services.access.callers import Caller
from services.backend import Backend
from services.model.failures import ModelFailure
from services.model.messages import Message, Request, estimate_tokens
from services.model.usage import MODEL_STEP, Usage
from services.runs.steps import StepTimer
from services.settings import Settings

UNNAMED = "default"
"""A server that holds one model answers to any name."""
PRICED_TOKENS = Decimal(1_000_000)


async def ask(
    backend: Backend, caller: Caller, request: Request, *, reason: str, document_id: UUID | None = None
) -> Message:
    """Raises ModelFailure. The audit keeps the tokens, and nothing that was said."""
    settings = backend.settings
    name = request.model or settings.model or UNNAMED
    if not (settings.model_url or (settings.model_key and name != UNNAMED)):
        message = "No model is set up. Set DOCAGENT_MODEL_URL, or DOCAGENT_MODEL and DOCAGENT_MODEL_KEY for OpenAI."
        raise ModelFailure("model_unavailable", message)
    about = {"model": name} | ({"document_id": str(document_id)} if document_id else {})
    step = StepTimer(uuid4(), caller, MODEL_STEP, about, reason)
    try:
        reply, is_whole = await _complete(settings, name, request)
    except ModelFailure as failure:
        await step.record(backend.db, error=failure)
        raise
    except asyncio.CancelledError:
        await step.record(backend.db, error=ModelFailure("model_timeout", "The run stopped waiting for the model."))
        raise
    reply.usage = _priced(settings, reply.usage or _estimated(request, reply))
    fault = _fault_of(reply, is_whole)
    await step.record(backend.db, output=reply.usage.model_dump(mode="json", exclude_defaults=True), error=fault)
    if fault:
        raise fault
    return reply


async def _complete(settings: Settings, name: str, request: Request) -> tuple[Message, bool]:
    await asyncio.to_thread(import_module, "services.model.endpoint")  # it takes seconds, and heartbeats must go on
    from services.model.endpoint import complete

    try:
        async with asyncio.timeout(settings.model_seconds):
            return await complete(settings, name, request)
    except TimeoutError:
        message = f"The model did not answer within {settings.model_seconds:g} seconds (DOCAGENT_MODEL_SECONDS)."
        raise ModelFailure("model_timeout", message) from None


def _fault_of(reply: Message, is_whole: bool) -> ModelFailure | None:
    if not is_whole:
        return ModelFailure("model_truncated", "The model's answer was cut off (DOCAGENT_MODEL_OUTPUT_TOKENS).")
    if not (reply.content.strip() or reply.tool_calls):
        return ModelFailure("model_nonsense", "The model's answer was empty.")
    return None


def _estimated(request: Request, reply: Message) -> Usage:
    return Usage(calls=1, input_tokens=estimate_tokens(request), output_tokens=estimate_tokens(reply))


def _priced(settings: Settings, usage: Usage) -> Usage:
    price = usage.input_tokens * settings.model_input_price + usage.output_tokens * settings.model_output_price
    return usage.model_copy(update={"cost": price / PRICED_TOKENS})
