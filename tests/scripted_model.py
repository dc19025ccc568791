"""A server on loopback that speaks the OpenAI protocol and answers from a script."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANGS = "hangs"


def says(content, finish_reason="stop", tool_calls=None):
    message = {"role": "assistant", "content": content, "tool_calls": tool_calls}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return {"id": "c", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice], "usage": usage}


def reads(**fields):
    return says(json.dumps(fields))


def calls(tool, arguments=None, *more):
    """`more` are further tools and their arguments. Arguments that are a string are sent as they are."""
    pairs = [(tool, arguments or {}), *zip(more[::2], more[1::2], strict=True)]
    functions = [{"name": name, "arguments": a if isinstance(a, str) else json.dumps(a)} for name, a in pairs]
    made = [{"id": f"call{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return says(None, "tool_calls", made)


class ScriptedModel(ThreadingHTTPServer):
    """A reply is a body, an HTTP status, HANGS, or a function of the request. The last reply repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = threading.Event()
        self.will(says("Hello."))

    def will(self, *replies):
        self.replies, self.requests, self.headers = list(replies), [], []

    def next_reply(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        return reply(request) if callable(reply) else reply

    def tools_offered(self):
        return {tool["function"]["name"] for request in self.requests for tool in request.get("tools", ())}

    def results_seen(self):
        return [message["content"] for message in self.requests[-1]["messages"] if message["role"] == "tool"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.headers.append(self.headers)
        reply = self.server.next_reply(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        if reply == HANGS:
            self.server.closing.wait()
            return
        status, body = (
            (reply, {"error": {"message": "words of the server"}}) if isinstance(reply, int) else (200, reply)
        )
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model():
    with ScriptedModel() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
