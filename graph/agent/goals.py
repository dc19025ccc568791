"""Gives the assistant a goal on a thread."""

from typing import Annotated, Any, Literal

from psycopg.errors import UntranslatableCharacter
from pydantic import AliasChoices, BaseModel, ConfigDict, Field
from pydantic_core import to_json

from graph.agent.contracts import breach_of
from graph.agent.definition import Definition, Source
from graph.agent.state import Instance
from services.access.callers import Caller
from services.backend import Backend
from services.domain.text import Text
from services.errors import Conflict, Invalid
from services.inputs import parse_input
from services.model.messages import ToolCall
from services.reviews import approvals
from services.runs import runs, threads
from services.settings import Settings

SHAPE = 'The input is {"messages": [{"role": "user", "content": "..."}]}.'


class _Said(BaseModel):
    role: Literal["user", "human"] = Field(default="user", validation_alias=AliasChoices("role", "type"))
    content: Annotated[Text, Field(min_length=1)]


class _Chat(BaseModel):
    """Only the user's own words: a forged tool result or system message would walk around the policy."""

    model_config = ConfigDict(extra="forbid")

    messages: Annotated[list[_Said], Field(min_length=1, max_length=10)]


def configured_source(settings: Settings) -> Source:
    return Source(definition=settings.agent, mcp_config=settings.mcp_config).absolute()


def instance_for(caller: Caller, source: Source, goal: str, call: ToolCall | None = None) -> Instance:
    return Instance(
        goal=goal, call=call, source=source, workspace=caller.workspace, role=caller.role, actor=caller.actor
    )


def goal_of(definition: Definition, given: object) -> str:
    """What the input contract describes or, without one, `{"messages": [{"role": "user", "content": …}]}`."""
    if definition.input:
        if breach := breach_of(definition.input, given):
            raise Invalid("invalid_request", f"The input does not fit the contract of {definition.name}. {breach}")
        given = {"messages": [{"content": to_json(given).decode()}]}
    return "\n\n".join(said.content for said in parse_input(_Chat, given, "invalid_request", SHAPE).messages)


def require_no_document(thread: threads.Thread) -> None:
    if thread.assistant not in (None, runs.AGENT_ASSISTANT):
        raise Conflict("already_bound", f"Thread {thread.thread_id} is bound to document {thread.document_id}.")


async def start(
    backend: Backend, caller: Caller, thread_id: str, instance: Instance, metadata: dict[str, Any] | None = None
) -> runs.Run:
    async with backend.db.transaction() as transaction:
        await threads.ensure_thread(transaction, caller, thread_id)
        thread = await threads.get_thread(transaction, caller, thread_id)
        require_no_document(thread)
        if thread.status == "interrupted":
            raise Conflict("review_open", "A tool call waits for approval. Resume the thread with a decision.")
        command = runs.RunCommand(input={"instance": instance.model_dump(mode="json")})
        try:
            return await approvals.enqueue(transaction, caller, thread, command, metadata)
        except UntranslatableCharacter as error:
            raise Invalid("invalid_request", "The input holds a NUL character, which cannot be stored.") from error
