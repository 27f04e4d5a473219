"""A loopback stand-in for the Anthropic Messages API, and a scratch home in which Claude Code talks to it."""

import json
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self

Json = dict[str, Any]


@dataclass
class Request:
    key: str
    text: str
    """Every string in the messages, joined by newlines."""
    tools: list[str]
    system: str
    turn: int
    """How many replies the model has given in this conversation."""


Script = Callable[[Request], list[Json] | int]
"""Gives the content blocks of the reply, or an HTTP error status."""

ERROR_TYPES = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}


def say(text: str) -> list[Json]:
    return [{"type": "text", "text": text}]


def use(tool: str, **arguments: object) -> list[Json]:
    return [{"type": "tool_use", "name": tool, "input": arguments}]


class Sandbox:
    """`with Sandbox(claude, script) as sandbox:` serves the script, and records `sandbox.requests`."""

    def __init__(self, claude: Path, script: Script) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.root = Path(self.scratch.name)
        self.script = script
        self.requests: list[Request] = []
        self.server = Server(self)
        # Projects are made under the home folder, where they could pick up the user's own files.
        self.temporary = self.root / "home/tmp"
        self.temporary.mkdir(parents=True)
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "HOME": str(self.root / "home"),
            "TMPDIR": str(self.temporary),
            "SKILL_OPTIMIZER_CLAUDE_BIN": str(claude),
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server.server_port}",
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def __enter__(self) -> Self:
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.server.shutdown()
        self.server.server_close()
        self.scratch.cleanup()

    def write(self, relative: str, text: str) -> None:
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def start(self, *command: str | Path) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        return subprocess.Popen(
            command, cwd=self.root, env=self.environment, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, text=True
        )

    def run(self, *command: str | Path) -> subprocess.CompletedProcess[str]:
        child = self.start(*command)
        stdout, stderr = child.communicate()
        return subprocess.CompletedProcess(command, child.returncode, stdout, stderr)


class Server(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, sandbox: Sandbox) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.sandbox = sandbox


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if not self.path.split("?")[0].endswith("/messages"):
            return self.fail(404)
        tools = [tool["name"] for tool in body.get("tools", [])]
        key = self.headers.get("x-api-key") or self.headers.get("authorization", "").removeprefix("Bearer ")
        text, system = ("\n".join(strings(body.get(part))) for part in ("messages", "system"))
        turn = sum(message["role"] == "assistant" for message in body.get("messages", []))
        request = Request(key, text, tools, system, turn)
        self.server.sandbox.requests.append(request)
        reply = self.server.sandbox.script(request)
        if isinstance(reply, int):
            return self.fail(reply)
        sent = events(reply, body["model"], turn)
        stream = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in sent)
        return self.send(200, "text/event-stream", "".join(stream))

    def fail(self, status: int) -> None:
        error = {"type": "error", "error": {"type": ERROR_TYPES[status], "message": "Scripted."}}
        self.send(status, "application/json", json.dumps(error))

    def send(self, status: int, content_type: str, text: str) -> None:
        try:
            self.send_response(status)
            self.send_header("content-type", content_type)
            self.end_headers()
            self.wfile.write(text.encode())
        except ConnectionError:
            pass  # A cancelled probe hangs up.

    def log_message(self, *_: object) -> None:
        pass


def events(blocks: list[Json], model: str, turn: int) -> Iterator[Json]:
    usage = {"input_tokens": 1000, "output_tokens": 20}
    message = {"type": "message", "role": "assistant", "model": model, "content": [], "usage": usage}
    yield {"type": "message_start", "message": message | {"id": f"msg_{turn}"}}
    for index, block in enumerate(blocks):
        if block["type"] == "tool_use":
            start = block | {"id": f"toolu_{turn}_{index}", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        else:
            start = block | {"text": ""}
            delta = {"type": "text_delta", "text": block["text"]}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop_reason = "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage}
    yield {"type": "message_stop"}


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
