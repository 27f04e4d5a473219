"""Counts the model requests and seconds that each optimizer needs for one job.

Usage: optimize.py SKILL_LSP CLAUDE UPSTREAM

UPSTREAM is the `optimize-skill-description` program of agent-skill-description-optimizer, which needs Python 3.14.
Both tools drive the real Claude Code program at their defaults, against one scripted model that answers at once.
There are 20 queries, and the second and fourth of five rewrites win.
"""

import json
import re
import sys
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests/claude"))

from scripted_model import Json, Request, Sandbox, Script, say, use

# A description triggers on the topics that it names. The split holds out p7 p3 p2 p8 and n3 n5 n2 n4.
BASELINE = "Covers p7."
REWRITES = [
    "Covers p7 p0 p1.",
    "Covers p7 p3 p0.",
    "Covers p7 p8 n3 p0.",
    "Covers p7 p3 p2 p0.",
    "Covers p3 p2 p8 p0 p1.",
]
QUERIES = [{"query": f"Help with topic {kind}{n}", "should_trigger": kind == "p"} for kind in "pn" for n in range(10)]
# In the noisy job, the first run of this query on each description goes the other way.
NOISY_TOPIC = "p7"


@dataclass
class Result:
    requests: int
    seconds: float
    winner: str


def model(is_noisy: bool) -> Script:
    rewrites = iter(REWRITES)
    runs: Counter[tuple[str, str]] = Counter()

    def script(request: Request) -> list[Json]:
        if "rationale" in request.text:
            return say(json.dumps({"description": next(rewrites), "rationale": "Scripted."}))
        name, topics = re.findall(r"^- (forms\S*): Covers (.*)\.$", request.text, re.MULTILINE)[0]
        (topic,) = re.findall(r"Help with topic (\w+)", request.text) or ["control"]
        runs[topics, topic] += 1
        is_flipped = is_noisy and topic == NOISY_TOPIC and runs[topics, topic] == 1
        return use("Skill", skill=name) if (topic in [*topics.split(), "control"]) != is_flipped else say("Done.")

    return script


def measure(claude: Path, command: list[str | Path], is_noisy: bool) -> Result:
    with Sandbox(claude, model(is_noisy)) as sandbox:
        sandbox.write("forms/SKILL.md", f"---\nname: forms\ndescription: {BASELINE}\n---\nFill the form.\n")
        sandbox.write("set.json", json.dumps(QUERIES))
        started = time.perf_counter()
        run = sandbox.run(*command, "--skill-path", "forms", "--eval-set", "set.json", "--report", "none")
        seconds = time.perf_counter() - started
        if run.returncode != 0:
            sys.exit(run.stderr)
        return Result(len(sandbox.requests), seconds, json.loads(run.stdout)["best_description"])


def main() -> None:
    skill_lsp, claude, upstream = (Path(argument).absolute() for argument in sys.argv[1:4])
    theirs = measure(claude, [upstream], is_noisy=False)
    ours = measure(claude, [skill_lsp, "optimize"], is_noisy=False)
    noisy = measure(claude, [skill_lsp, "optimize"], is_noisy=True)
    for name, result in (("upstream", theirs), ("skill-lsp", ours), ("skill-lsp, noisy", noisy)):
        print(f"{name:17} {result.requests:4} requests {result.seconds:6.1f} s   {result.winner}")
    if {ours.winner, noisy.winner} != {theirs.winner} or 2 * ours.requests > theirs.requests:
        sys.exit("skill-lsp must pick the same winner with at most half the requests")


if __name__ == "__main__":
    main()
