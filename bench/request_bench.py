"""Times each request that calls no model, as an editor that pulls diagnostics and watches files would make it."""

from __future__ import annotations

import statistics
import time
from pathlib import Path

from lsp_client import CAPABILITIES, Client, Message

REPEATS = 20
EDITOR: Message = {
    "textDocument": CAPABILITIES["textDocument"] | {"diagnostic": {}},
    "workspace": CAPABILITIES["workspace"]
    | {"diagnostics": {"refreshSupport": True}, "didChangeWatchedFiles": {"dynamicRegistration": True}},
}


def requests(uri: str, text: str) -> dict[str, tuple[str, Message]]:
    lines = text.split("\n")
    document = {"textDocument": {"uri": uri}}

    def at(key: str, character: int) -> Message:
        return {"line": next(i for i, line in enumerate(lines) if line.startswith(key)), "character": character}

    name, description = at("name:", 8), at("description:", 16)
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": len(lines) - 1, "character": 0}}
    on_description = {"range": {"start": description, "end": description}, "context": {"diagnostics": []}}
    own: dict[str, Message] = {
        "completion": {"position": at("name:", 0)},
        "hover": {"position": description},
        "codeAction": on_description,
        "codeLens": {},
        "inlayHint": {"range": whole},
        "documentSymbol": {},
        "foldingRange": {},
        "selectionRange": {"positions": [description]},
        "documentLink": {},
        "definition": {"position": name},
        "references": {"position": name, "context": {"includeDeclaration": True}},
        "prepareRename": {"position": name},
        "rename": {"position": name, "newName": "another-name"},
    }
    commands: dict[str, tuple[str, Message]] = {
        f"rateSkill, {card}": ("rateSkill", {"scorecard": card})
        for card in ("rubric", "darwin", "criteria", "supascore")
    } | {
        "previewSkill": ("previewSkill", {}),
        "runTriggerEval": ("runTriggerEval", {"query": "Help me sort out the files in this project"}),
        "compareSkill, HEAD": ("compareSkill", {}),
        "compareSkill, standard": ("compareSkill", {"againstStandard": True}),
        "improveSkill": ("improveSkill", {}),
    }
    fix_all = {"range": whole, "context": {"diagnostics": [], "only": ["source.fixAll"]}}
    return (
        {method: (f"textDocument/{method}", document | params) for method, params in own.items()}
        | {"codeAction, fix all": ("textDocument/codeAction", document | fix_all)}
        | {
            title: ("workspace/executeCommand", {"command": f"skill-lsp.{command}", "arguments": [uri, options]})
            for title, (command, options) in commands.items()
        }
        | {"workspace/symbol": ("workspace/symbol", {"query": ""})}
        | {f"skill-lsp/{name}": (f"skill-lsp/{name}", {"uri": uri}) for name in ("skills", "queries", "revisions")}
    )


def measure(server: list[str], root: Path, path: Path) -> dict[str, float]:
    """Median milliseconds from sending each request to the last byte of its answer."""
    client, uri, text = Client(server, root, EDITOR), path.as_uri(), path.read_text(encoding="utf-8")
    client.open(uri, text)
    first = client.request("workspace/diagnostic", {"previousResultIds": []})["result"]["items"]
    figures = {"start to a whole index": (time.perf_counter() - client.started) * 1e3}
    known = {"previousResultIds": [{"uri": item["uri"], "value": item["resultId"]} for item in first]}
    asked = requests(uri, text) | {"workspace/diagnostic": ("workspace/diagnostic", known)}
    for title, (method, params) in asked.items():
        times = []
        for _ in range(REPEATS):
            reply = client.request(method, params)
            assert "error" not in reply, f"{title}: {reply['error']}"
            times.append((reply["received"] - client.sent) * 1e3)
        figures[title] = statistics.median(times)
    figures["peak memory, MB"] = client.peak_memory_mb()
    client.close()
    return figures
