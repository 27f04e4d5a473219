"""Runs `improve --live` with the real Claude Code program and a scripted model.

Usage: improve.py SKILL_LSP CLAUDE [unittest arguments]
"""

import json
import re
import sys
import unittest
from pathlib import Path

from scripted_model import Json, Request, Sandbox, say, use

SKILL_LSP, CLAUDE = (Path(argument).absolute() for argument in sys.argv[1:3])
BODY = """
# Totals

Adds up the sales in a spreadsheet by the RECIPE below, and gives one total for each month of the year.

## Workflow

1. Read the rows.
2. Group them by month.
3. Add up each group.

## Notes

Amounts are in the currency that the first row names, and totals keep two decimal places.
"""
TEXT = f"---\nname: totals\ndescription: Adds up sales and invoices.\n---\n{BODY}"
PROMPTS = [
    {"type": "should-trigger", "prompt": "HELD-OUT: total my sales", "expected": "HELD-OUT: a total"},
    {"type": "should-trigger", "prompt": "HELD-OUT: total my invoices", "expected": "HELD-OUT: a total"},
    {"type": "should-not-trigger", "prompt": "HELD-OUT: total my steps"},
    {"type": "edge", "prompt": "HELD-OUT: total this", "expected": "HELD-OUT: a total", "files": {"empty.csv": "a\n"}},
]
EDITS = [
    # It makes the results better.
    {"op": "insert_after", "target": "3. Add up", "content": "4. Subtract the REFUNDS, which is CLEAR."},
    # The judges like it, but it drops a trigger word.
    {"op": "replace", "target": " and invoices.", "content": ". Use when asked to sum sales, with CLEAR totals."},
    # It makes no difference.
    {"op": "replace", "target": "Read the rows", "content": "Load the rows"},
]


class Model:
    """Triggers on a shared word, follows the skill, and judges by what it is shown."""

    def __init__(self) -> None:
        self.edits = iter(EDITS)

    def __call__(self, request: Request) -> list[Json]:
        seen = request.text + request.system
        if not request.tools:
            return say(json.dumps(self.answer(request.text)))
        if "Bash" not in request.tools:
            return say(" ".join(["Done:", *(f"<{word}>" for word in ("RECIPE", "REFUNDS") if word in seen)]))
        listing = re.search(r"^- totals: .*", seen, re.MULTILINE)
        topic = re.search(r"total my (\w+)", request.text)
        if request.turn or not listing or (topic and topic[1] not in listing[0]):
            return say("Done.")
        if "(Tools:" in listing[0]:
            return use("Agent", subagent_type="totals", description="Total it", prompt="DELEGATED")
        return use("Skill", skill="totals")

    def answer(self, prompt: str) -> Json:
        blocks = dict(re.findall(r"^<([\w-]+)-[0-9a-f]{12}>$(.*?)^</\1-", prompt, re.MULTILINE | re.DOTALL))
        if "Write test prompts" in prompt:
            return {"prompts": PROMPTS}
        if "rejected-edits" in blocks:
            return {"rationale": "Scripted.", "edits": [next(self.edits)]}
        if "result-A" in blocks:
            lead = blocks["result-A"].count("<") - blocks["result-B"].count("<")
            return {"winner": "A" if lead > 0 else "B" if lead < 0 else "TIE"}
        if "expectations" in blocks:
            verdict = {"passed": "RECIPE" in blocks["result"], "evidence": "Scripted."}
            return {"expectations": [verdict | {"number": number} for number in (1, 2)]}
        evidence = [{"line": 2, "quote": "name: totals", "note": "Scripted."}]
        return {
            "items": [
                {"id": id_, "version": label[-1], "score": 6 + text.count("CLEAR"), "evidence": evidence}
                for id_ in re.findall(r"^- (\S+) \(1 to 10\)", prompt, re.MULTILINE)
                for label, text in blocks.items()
                if label != "bundled-files"
            ]
        }


class Improve(unittest.TestCase):
    def setUp(self) -> None:
        self.sandbox = self.enterContext(Sandbox(CLAUDE, Model()))
        self.sandbox.write("home/.gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid\n")

    def git(self, *arguments: str) -> str:
        run = self.sandbox.run("git", "-C", "project", *arguments)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def checkout(self) -> dict[Path, bytes]:
        project = self.sandbox.root / "project"
        files = [path for path in project.rglob("*") if path.is_file() and ".git" not in path.parts]
        own = [project / ".git" / name for name in ("index", "HEAD", "config", "refs/heads/main")]
        return {path: path.read_bytes() for path in files + own}

    def assert_the_loop_works(self, path: str, text: str) -> None:
        self.sandbox.write(f"project/{path}", text)
        self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Save")
        self.sandbox.write("project/notes.txt", "Staged.")
        self.git("add", "-A")
        self.sandbox.write("project/notes.txt", "Still being written.")
        before = self.checkout()

        flags = ("--live", "--yes", "--rounds=9", "--runs=1", "--repeats=1", "--format=json")
        run = self.sandbox.run(SKILL_LSP, "improve", f"project/{path}", *flags)
        self.assertEqual((run.returncode, list(self.sandbox.temporary.iterdir())), (0, []), run.stderr)
        report = json.loads(run.stdout)
        statuses = [one["status"] for one in report["rounds"]]
        self.assertEqual(statuses, ["kept", "rolled_back", "rolled_back"], run.stderr)
        good, narrower, _ = report["rounds"]
        self.assertIn("won 3, lost 0", good["reason"])
        self.assertGreater(narrower["new_score"], narrower["old_score"])
        self.assertEqual(narrower["failed_tests"], ["No longer triggers: HELD-OUT: total my invoices"])
        summary = [report[key] for key in ("exit_reason", "change", "dry_run_ratio")]
        self.assertEqual(summary, ["plateau", "compatible", 0])
        self.assertEqual(report["regression"]["lost"], [])

        self.assertEqual(self.checkout(), before)
        self.assertEqual(self.git("log", "--format=%h", f"main..{report['branch']}").split(), [good["commit"]])
        kept = text.replace("each group.\n", f"each group.\n{EDITS[0]['content']}\n")
        self.assertEqual(self.git("show", f"{report['branch']}:{path}"), kept)
        editors = [request for request in self.sandbox.requests if "You are improving" in request.text]
        self.assertEqual([(one.tools, one.turn, "HELD-OUT" in one.text) for one in editors], [([], 0, False)] * 3)

    def test_a_skill(self) -> None:
        self.assert_the_loop_works("skills/totals/SKILL.md", TEXT)

    def test_a_subagent_whose_probes_never_start_it(self) -> None:
        text = TEXT.replace("invoices.\n", "invoices.\ntools: Read\nmodel: inherit\n")
        self.assert_the_loop_works(".claude/agents/totals.md", text)
        self.assertFalse(any("DELEGATED" in one.text and not one.turn for one in self.sandbox.requests))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
