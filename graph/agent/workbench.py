"""What the loop works with during one run. It is runtime context, so none of it reaches a checkpoint."""

from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from graph.agent.definition import Definition
from graph.agent.servers import OutsideServers
from graph.agent.state import Instance
from graph.agent.toolbox import Toolbox, open_toolbox
from graph.sessions import ToolSession
from services.access.callers import Caller
from services.backend import Backend


class Agent(NamedTuple):
    definition: Definition
    toolbox: Toolbox
    caller: Caller


@dataclass
class Workbench:
    backend: Backend
    tools: ToolSession
    servers: OutsideServers
    run_id: UUID | None
    definition: Definition | None = None
    """Unless given, it is read from the instance's files in each run, so an edited policy holds at once."""
    document_id: UUID | None = None
    """The only document whose pages the agent may read."""
    _agent: Agent | None = field(default=None, init=False)

    async def agent(self, instance: Instance) -> Agent:
        if self._agent is None:
            definition = self.definition or instance.source.load()
            caller = Caller(instance.workspace, instance.role, instance.actor, self.run_id)
            bound = {"document_id": str(self.document_id)} if self.document_id else {}
            toolbox = await open_toolbox(self.backend, self.tools, self.servers, caller, definition, bound)
            self._agent = Agent(definition, toolbox, caller)
        return self._agent
