"""An example MCP server with one invented incident. Its rollback changes nothing but its own memory."""

from mcp.server.fastmcp import FastMCP

server = FastMCP("ops", log_level="WARNING")

TICKETS = {"INC-204": {"service": "checkout", "opened": "14:09", "text": "Card payments fail with HTTP 500."}}
ERROR_RATES = {"checkout": {"13:50": 0.002, "14:00": 0.003, "14:05": 0.31, "14:10": 0.34}}
DEPLOYS = {"checkout": [{"version": "v41", "at": "09:30"}, {"version": "v42", "at": "14:02"}]}


@server.tool()
def get_ticket(ticket: str) -> dict[str, str]:
    """An incident's ticket, with the service that it is about."""
    return TICKETS[ticket]


@server.tool()
def get_metrics(service: str) -> dict[str, float]:
    """The share of a service's requests that failed, by time of day."""
    return ERROR_RATES[service]


@server.tool()
def list_deploys(service: str) -> list[dict[str, str]]:
    """A service's deploys, oldest first."""
    return DEPLOYS[service]


@server.tool()
def rollback(service: str, version: str) -> str:
    """Put an earlier version of a service back into production."""
    if version not in [deploy["version"] for deploy in DEPLOYS[service]]:
        raise ValueError(f"{service} has never had a version {version}.")
    DEPLOYS[service].append({"version": version, "at": "now"})
    return f"{service} now runs {version}."


if __name__ == "__main__":
    server.run()
