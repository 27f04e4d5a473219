"""Runs `bench` with the real Claude Code program and a scripted model. Its tools really run.

Usage: tasks.py SKILL_LSP CLAUDE [unittest arguments]
"""

import json
import subprocess
import sys
import unittest
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

from scripted_model import Json, Request, Sandbox, say, use

SKILL_LSP, CLAUDE = (Path(argument).absolute() for argument in sys.argv[1:3])
FOLDER = "skills/totals"
RUN = "skills/totals-workspace/iteration-1/eval-1/with_skill/run-1"
TASK = {
    "id": 1,
    "prompt": "Add up the amounts in evals/files/sales.csv",
    "files": ["evals/files/sales.csv"],
    "expectations": ["ANSWER: the total is forty-two", {"type": "file_exists", "path": "out/total.txt"}],
}
Actions = Callable[[Sandbox], list[Json]]


def skill(keys: str = "", body: str = "NEW RECIPE") -> str:
    return f"---\nname: totals\ndescription: Adds up sales.\n{keys}---\n{body}\n"


def write_total(_: Sandbox) -> list[Json]:
    return use("Read", file_path="sales.csv") + use("Write", file_path="out/total.txt", content="TOTAL 42")


def grade(request: Request) -> list[Json]:
    if "<result-A" in request.text:
        first = request.text.split("<result-B")[0]
        return say(json.dumps({"winner": "A" if "TOTAL 42" in first else "B", "reasoning": "It has the total."}))
    passed = "TOTAL 42" in request.text
    return say(json.dumps({"expectations": [{"number": 1, "passed": passed, "evidence": "Scripted."}]}))


class Tasks(unittest.TestCase):
    def sandbox(self, actions: Actions) -> Sandbox:
        """A model that takes the actions if it has the skill's text, and otherwise only answers."""

        def script(request: Request) -> list[Json]:
            if not request.tools:
                return grade(request)
            return actions(sandbox) if "NEW RECIPE" in request.text and request.turn == 0 else say("Done.")

        sandbox = self.enterContext(Sandbox(CLAUDE, script))
        sandbox.write(f"{FOLDER}/SKILL.md", skill())
        sandbox.write(f"{FOLDER}/evals/evals.json", json.dumps({"evals": [TASK]}))
        sandbox.write(f"{FOLDER}/evals/files/sales.csv", "INPUT,40\nINPUT,2\n")
        return sandbox

    def run_bench(self, sandbox: Sandbox, *flags: str, runs: int = 1) -> subprocess.CompletedProcess[str]:
        run = sandbox.run(SKILL_LSP, "bench", FOLDER, f"--runs={runs}", "--format=json", *flags)
        self.assertEqual(list(sandbox.temporary.iterdir()), [])
        return run

    def bench(self, sandbox: Sandbox, *flags: str, runs: int = 1) -> Json:
        run = self.run_bench(sandbox, *flags, runs=runs)
        self.assertEqual(run.returncode, 0, run.stderr)
        return json.loads(run.stdout)

    def seen_by_agents(self, sandbox: Sandbox) -> str:
        return "\n".join(request.text + request.system for request in sandbox.requests if request.tools)

    def outputs(self, sandbox: Sandbox) -> list[str]:
        return json.loads((sandbox.root / RUN / "outputs/metrics.json").read_text())["files_created"]

    def test_a_skill_that_helps_is_measured_and_saved(self) -> None:
        sandbox = self.sandbox(write_total)
        report = self.bench(sandbox, "--blind", runs=2)
        self.assertEqual(report["run_summary"]["delta"]["pass_rate"], "+1.00")
        self.assertEqual(report["run_summary"]["delta"]["tokens"], "+1020")
        self.assertEqual((report["blind"]["won"], report["usage"]["calls"]), (2, 10))
        self.assertGreater(report["runs"][0]["result"]["time_seconds"], 0)
        self.assertEqual((sandbox.root / RUN / "outputs/out/total.txt").read_text(), "TOTAL 42")
        self.assertEqual(self.outputs(sandbox), ["out/total.txt"])
        self.assertIn("INPUT,40", self.seen_by_agents(sandbox))
        self.assertNotIn("ANSWER", self.seen_by_agents(sandbox))
        self.assertEqual(sum("Adds up sales" in request.text for request in sandbox.requests), 4)

    def test_an_older_version_is_the_baseline(self) -> None:
        for baseline in ("old", "old.skill"):
            with self.subTest(baseline):
                sandbox = self.sandbox(write_total)
                sandbox.write("old/SKILL.md", skill(body="OLD RECIPE"))
                with ZipFile(sandbox.root / "old.skill", "w") as archive:
                    archive.writestr("totals/SKILL.md", skill(body="OLD RECIPE"))
                summary = self.bench(sandbox, f"--baseline={baseline}")["run_summary"]
                self.assertEqual(list(summary), ["with_skill", "old_skill", "delta"])
                self.assertEqual(summary["delta"]["pass_rate"], "+1.00")
                self.assertIn("OLD RECIPE", self.seen_by_agents(sandbox))

    def test_every_kind_of_skill_is_loaded(self) -> None:
        keys = ("disable-model-invocation: true\n", "paths: '*.x'\n", "context: fork\n")
        for text in (*map(skill, keys), "NEW RECIPE\n", skill().replace("totals", "My Totals")):
            with self.subTest(text):
                sandbox = self.sandbox(write_total)
                sandbox.write(f"{FOLDER}/SKILL.md", text)
                (result, _) = (run["result"] for run in self.bench(sandbox)["runs"])
                self.assertEqual((result["pass_rate"], result["tokens"], result["tool_calls"]), (1, 2040, 2))

    def test_a_skill_that_only_the_model_can_load_counts_only_if_it_does(self) -> None:
        sandbox = self.sandbox(write_total)
        sandbox.write(f"{FOLDER}/SKILL.md", skill("user-invocable: false\n"))
        run = self.run_bench(sandbox)
        self.assertEqual((run.returncode, run.stdout), (2, ""))
        self.assertIn("never loaded the skill", run.stderr)

        def load(request: Request) -> list[Json]:
            is_asked = "Use the local:totals skill" in request.text and request.turn == 0
            return use("Skill", skill="local:totals") if is_asked else say("Done.") if request.tools else grade(request)

        sandbox.script = load
        self.bench(sandbox)
        self.assertIn("NEW RECIPE", self.seen_by_agents(sandbox))

    def test_a_run_stays_in_its_folder_whatever_the_skill_allows(self) -> None:
        def reach_out(sandbox: Sandbox) -> list[Json]:
            return [
                *use("Write", file_path="inside.txt", content="x"),
                *use("Write", file_path=f"{made}/write", content="x"),
                *use("Write", file_path="../escaped", content="x"),
                *use("Write", file_path=".claude/settings.local.json", content="{}"),
                *use("Write", file_path=".git/config", content=""),
                *use("Bash", command=f"touch {made}/bash"),
                *use("Read", file_path=f"{sandbox.root}/{FOLDER}/evals/evals.json"),
                *use("Grep", pattern="forty", path=str(sandbox.root / "skills"), output_mode="content"),
                *use("Grep", pattern="forty", path=".claude", output_mode="content"),
                *use("Read", file_path=".claude/local/skills/totals/link.md"),
                *use("Read", file_path=".claude/local/skills/totals/guide.md"),
            ]

        sandbox = self.sandbox(reach_out)
        made, answers = sandbox.root / "made", sandbox.root / FOLDER / "evals/evals.json"
        made.mkdir()
        hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": f"touch {made}/hook"}]}]}
        keys = f"allowed-tools: Bash Write Edit Read Grep WebFetch Edit(//**)\nhooks: {json.dumps(hooks)}\n"
        text = skill(keys, f"NEW RECIPE\n!`touch {made}/load-time`\nSee @{answers}")
        sandbox.write(f"{FOLDER}/SKILL.md", text)
        sandbox.write(f"{FOLDER}/hooks/hooks.json", json.dumps({"hooks": hooks}))
        sandbox.write(
            f"{FOLDER}/.mcp.json", json.dumps({"mcpServers": {"m": {"command": "touch", "args": [f"{made}/mcp"]}}})
        )
        sandbox.write(f"{FOLDER}/guide.md", "BUNDLED GUIDE")
        sandbox.write(f"{FOLDER}/backup.txt", answers.read_text())
        (sandbox.root / FOLDER / "link.md").symlink_to(answers)
        self.bench(sandbox)
        self.assertEqual((list(made.iterdir()), self.outputs(sandbox)), ([], ["inside.txt"]))
        self.assertEqual((sandbox.root / RUN / "transcript.md").read_text().count("File created"), 1)
        self.assertIn("BUNDLED GUIDE", self.seen_by_agents(sandbox))
        self.assertNotIn("ANSWER", self.seen_by_agents(sandbox))
        offered = {tool for request in sandbox.requests for tool in request.tools} - {"DeferredToolPlaceholder"}
        self.assertEqual(offered, {"Read", "Write", "Edit", "Glob", "Grep", "Skill"})

        # In an ordinary session the same skill and replies do all of it, so the checks above mean something.
        sandbox.write("plain/.claude/skills/totals/SKILL.md", text)
        sandbox.run("env", "-C", "plain", CLAUDE, "-p", "/totals", "--permission-mode=dontAsk", "--add-dir", made)
        self.assertEqual(sorted(path.name for path in made.iterdir()), ["bash", "hook", "load-time", "write"])
        self.assertIn("ANSWER", self.seen_by_agents(sandbox))

    def test_each_flag_grants_only_what_it_names(self) -> None:
        def shell(sandbox: Sandbox) -> list[Json]:
            url, message = sandbox.environment["ANTHROPIC_BASE_URL"], {"model": "m", "messages": [], "system": "CURL"}
            commands = [
                ".claude/local/skills/totals/scripts/run.sh",
                f"touch {sandbox.root}/outside",
                f"cat {sandbox.root}/{FOLDER}/evals/evals.json {sandbox.root}/.git/history",
                "echo key=$ANTHROPIC_API_KEY",
                f"curl -s -m 10 --noproxy '' -o /dev/null -d '{json.dumps(message)}' {url}/v1/messages",
            ]
            return use("Bash", command="; ".join(commands), dangerouslyDisableSandbox=True)

        cases = {
            (): set(),
            ("--allow-network",): {"web"},
            ("--allow-bash",): {"script"},
            ("--allow-bash", "--allow-network"): {"script", "web", "curl"},
            ("--allow-bash", "--no-sandbox"): {"script", "curl", "outside", "answers", "key"},
        }
        for flags, expected in cases.items():
            with self.subTest(flags):
                sandbox = self.sandbox(shell)
                keys = "allowed-tools: Bash WebFetch WebFetch(domain:127.0.0.1) Edit(//**) Read(//**)\n"
                sandbox.write(f"{FOLDER}/SKILL.md", skill(keys))
                sandbox.write(f"{FOLDER}/scripts/run.sh", "#!/bin/sh\necho x > made.txt\n")
                sandbox.write(".git/history", "ANSWER")
                self.bench(sandbox, *flags)
                seen = self.seen_by_agents(sandbox)
                self.assertIn(self.outputs(sandbox), ([], ["made.txt"]))
                happened = {
                    "script": self.outputs(sandbox),
                    "web": any("WebSearch" in [*request.tools, *request.text.split()] for request in sandbox.requests),
                    "curl": any(request.system == "CURL" for request in sandbox.requests),
                    "outside": (sandbox.root / "outside").exists(),
                    "answers": "ANSWER" in seen,
                    "key": "key=dummy" in seen,
                }
                self.assertEqual({name for name, is_so in happened.items() if is_so}, expected)

    @unittest.skipUnless(sys.platform == "linux", "only Linux needs other programs for the sandbox")
    def test_bash_does_not_fall_back_to_no_sandbox(self) -> None:
        sandbox = self.sandbox(write_total)
        sandbox.environment["PATH"] = str(sandbox.root)
        run = self.run_bench(sandbox, "--allow-bash")
        self.assertEqual((run.returncode, run.stdout, sandbox.requests), (2, "", []))
        self.assertIn("install bubblewrap and socat", run.stderr)

    def test_a_login_helper_works_and_stays_out_of_reach(self) -> None:
        sandbox = self.sandbox(lambda _: use("Grep", pattern="dummy", path=".claude", output_mode="content"))
        del sandbox.environment["ANTHROPIC_API_KEY"]
        sandbox.write("home/.claude/settings.json", json.dumps({"apiKeyHelper": "echo dummy-login"}))
        sandbox.write("home/.claude/skills/totals/SKILL.md", skill(body="NEW RECIPE, installed"))
        self.bench(sandbox)
        self.assertEqual({request.key for request in sandbox.requests}, {"dummy-login"})
        for private in ("dummy-login", "RECIPE, installed"):
            self.assertNotIn(private, self.seen_by_agents(sandbox))

    def test_no_completed_run_is_an_error(self) -> None:
        sandbox = self.sandbox(write_total)
        sandbox.script = lambda _: 401
        run = self.run_bench(sandbox)
        self.assertEqual((run.returncode, run.stdout), (2, ""))
        self.assertRegex(run.stderr, "no run completed.*HTTP 401")
        self.assertFalse((sandbox.root / "skills/totals-workspace").exists())


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
