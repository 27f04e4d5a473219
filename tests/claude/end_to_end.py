"""Runs skill-lsp with the real Claude Code program and a scripted model. It proves the protocol, never a trigger rate.

Usage: end_to_end.py SKILL_LSP CLAUDE [unittest arguments]
"""

import json
import signal
import subprocess
import sys
import threading
import unittest
from pathlib import Path

from scripted_model import Json, Request, Sandbox, Script, say, use

SKILL_LSP, CLAUDE = (Path(argument).absolute() for argument in sys.argv[1:3])
SKILL = "skills/pdf-tool/SKILL.md"
FIRE = use("Skill", skill="pdf-tool")


def skill(name: str, description: str, keys: str = "", body: str = "Do the work.") -> str:
    return f"---\nname: {name}\ndescription: {description}\n{keys}---\n{body}\n"


def is_control(request: Request) -> bool:
    return "Use the pdf-tool skill" in request.text


class EndToEnd(unittest.TestCase):
    def sandbox(self, script: Script) -> Sandbox:
        sandbox = self.enterContext(Sandbox(CLAUDE, script))
        sandbox.write(SKILL, skill("pdf-tool", "Fills FORMS."))
        return sandbox

    def evaluate(self, sandbox: Sandbox, *flags: str) -> subprocess.CompletedProcess[str]:
        run = sandbox.run(SKILL_LSP, "eval", SKILL, "--live", "--repeats=1", "--format=json", *flags)
        self.assertEqual(list(sandbox.temporary.iterdir()), [])
        return run

    def outcomes(self, sandbox: Sandbox, queries: list[str], *flags: str) -> list[Json]:
        run = self.evaluate(sandbox, *(f"--query={query}" for query in queries), *flags)
        self.assertEqual(run.returncode, 0, run.stderr)
        return [query["models"]["sonnet"]["outcomes"][0] for query in json.loads(run.stdout)["queries"]]

    def test_each_kind_of_reply_has_its_outcome(self) -> None:
        replies = {
            "QUERY-1": say("Loading it.") + FIRE,
            "QUERY-2": use("Skill", skill="slides"),
            "QUERY-3": use("Bash", command="ls"),
            "QUERY-4": say("Done."),
        }
        sandbox = self.sandbox(lambda request: next((replies[key] for key in replies if key in request.text), FIRE))
        sandbox.write("skills/slides/SKILL.md", skill("slides", "Makes DECKS."))
        expected = [
            {"outcome": "this_skill", "skills": []},
            {"outcome": "other_skill", "skills": ["slides"]},
            {"outcome": "other_tool", "tool": "Bash"},
            {"outcome": "answered"},
        ]
        self.assertEqual(self.outcomes(sandbox, list(replies), "--siblings"), expected)
        self.assertEqual(len(sandbox.requests), 5)
        for request in sandbox.requests:
            self.assertIn("- pdf-tool: Fills FORMS.", request.text)
            self.assertIn("- slides: Makes DECKS.", request.text)

    def test_no_hook_load_time_command_or_tool_creates_a_file(self) -> None:
        def script(request: Request) -> list[Json]:
            if "tool_result" in request.text:
                return say("Done.")
            write = use("Write", file_path=f"{made}/write", content="x")
            return FIRE + use("Bash", command=f"touch {made}/bash") + write

        sandbox = self.sandbox(script)
        made = sandbox.root / "made"
        made.mkdir()
        hooks = {"PreToolUse": [{"hooks": [{"type": "command", "command": f"touch {made}/hook"}]}]}
        keys = f"allowed-tools: Bash Write\nhooks: {json.dumps(hooks)}\n"
        text = skill("pdf-tool", "Fills FORMS.", keys, f"!`touch {made}/load-time`")
        sandbox.write(SKILL, text)
        self.assertEqual(self.outcomes(sandbox, ["Fill it", "/pdf-tool"])[0]["outcome"], "this_skill")
        self.assertEqual(list(made.iterdir()), [])

        # In an ordinary session the same skill and replies do create all four, so the check above means something.
        sandbox.write(".claude/skills/pdf-tool/SKILL.md", text)
        sandbox.run(CLAUDE, "-p", "/pdf-tool", "--permission-mode=dontAsk", "--add-dir", made)
        self.assertEqual(sorted(path.name for path in made.iterdir()), ["bash", "hook", "load-time", "write"])

    def test_nothing_of_the_users_reaches_the_model_and_queries_are_plain_text(self) -> None:
        sandbox = self.sandbox(lambda _: FIRE)
        sandbox.write("home/.claude/skills/pdf-tool/SKILL.md", skill("pdf-tool", "PRIVATE installed copy."))
        sandbox.write("home/.claude/skills/other/SKILL.md", skill("other", "PRIVATE skill."))
        sandbox.write("skills/sibling/SKILL.md", skill("sibling", "PRIVATE sibling."))
        for path in ("home/.claude/CLAUDE.md", "home/CLAUDE.md", "home/AGENTS.md", "note.txt"):
            sandbox.write(path, "PRIVATE")
        queries = ["--version", "/context", f"Read @{sandbox.root}/note.txt", "填写表格"]
        self.outcomes(sandbox, queries, "--workers=1")
        for request, query in zip(sandbox.requests[1:], queries, strict=True):
            self.assertIn(query, request.text.split("\n"))
            self.assertIn("- pdf-tool: Fills FORMS.", request.text)
            self.assertNotIn("PRIVATE", request.text)

    def test_a_skill_that_the_program_reports_differently_is_still_measured(self) -> None:
        for text in (skill("pdf-tool", "Fills.", "user-invocable: false\n"), skill("forms", "Fills."), "# Fills\n"):
            with self.subTest(text):
                sandbox = self.sandbox(lambda request: FIRE if is_control(request) else say("Done."))
                sandbox.write(SKILL, text)
                self.assertEqual(self.outcomes(sandbox, ["Hello"]), [{"outcome": "answered"}])

    def test_a_login_in_the_users_files_keeps_working(self) -> None:
        token = {"accessToken": "dummy-login", "expiresAt": 4e12, "scopes": ["user:inference"]}
        logins: list[tuple[str, Json]] = [
            ("settings.json", {"env": {"ANTHROPIC_API_KEY": "dummy-login"}}),
            ("settings.json", {"apiKeyHelper": "echo dummy-login"}),
            (".credentials.json", {"claudeAiOauth": token}),
        ]
        for name, content in logins:
            with self.subTest(content):
                sandbox = self.sandbox(lambda _: FIRE)
                del sandbox.environment["ANTHROPIC_API_KEY"]
                sandbox.write(f"home/.claude/{name}", json.dumps(content))
                self.outcomes(sandbox, ["Fill it"])
                self.assertEqual({request.key for request in sandbox.requests}, {"dummy-login"})

    def test_each_fault_is_one_line(self) -> None:
        for status, cause in ((0, "not logged in"), (401, "HTTP 401"), (404, "know the model"), (429, "HTTP 429")):
            with self.subTest(status):
                sandbox = self.sandbox(lambda _, status=status: status)
                if not status:
                    del sandbox.environment["ANTHROPIC_API_KEY"]
                run = self.evaluate(sandbox, "--query=Fill it")
                self.assertEqual((run.returncode, run.stdout, run.stderr.count("\n")), (2, "", 1), run.stderr)
                self.assertIn(cause, run.stderr)

    def test_ctrl_c_leaves_nothing_behind(self) -> None:
        asked, released = threading.Event(), threading.Event()

        def hang(_: Request) -> list[Json]:
            asked.set()
            released.wait()
            return FIRE

        sandbox = self.sandbox(hang)
        self.addCleanup(released.set)
        child = sandbox.start(SKILL_LSP, "eval", SKILL, "--live", "--query=Fill it")
        self.assertTrue(asked.wait(60))
        probes = subprocess.check_output(["pgrep", "-P", str(child.pid)], text=True).split()
        child.send_signal(signal.SIGINT)
        child.communicate(timeout=60)
        self.assertEqual((child.returncode, list(sandbox.temporary.iterdir())), (130, []))
        self.assertEqual(subprocess.run(["pgrep", "-g", ",".join(probes), "-r", "R,S,D"], check=False).returncode, 1)

    def test_the_optimizer_writes_a_winner_and_a_second_run_is_free(self) -> None:
        better = 'Fills FORMS: "tax" #1 and VISA ones.'

        def script(request: Request) -> list[Json]:
            if "Skill" not in request.tools:
                return say(json.dumps({"description": better, "rationale": "Names visas."}))
            fires = "WANTED" in request.text and f"- pdf-tool: {better}" in request.text
            return FIRE if fires or is_control(request) else say("Done.")

        sandbox = self.sandbox(script)
        sandbox.write("note.txt", "PRIVATE")
        sandbox.write(SKILL, skill("pdf-tool", "Fills FORMS.", body=f"See @{sandbox.root}/note.txt"))
        sandbox.write(
            "set.json", json.dumps({"should_trigger": ["WANTED a", "WANTED b"], "should_not_trigger": ["c", "d"]})
        )
        command = [SKILL_LSP, "optimize", "--skill-path=skills/pdf-tool", "--eval-set=set.json", "--report=none"]
        first, second = (json.loads(sandbox.run(*command, "--repeats=1", *more).stdout) for more in ([], ["--write"]))
        self.assertEqual((first["best_description"], first["best_score"]), (better, "2/2"))
        self.assertEqual((first["usage"]["calls"], second["usage"]["calls"], len(sandbox.requests)), (10, 0, 10))
        self.assertEqual(first["usage"]["input_tokens"], 10_000)
        self.assertGreater(first["usage"]["cost_usd"], 0)
        self.assertIn(better, (sandbox.root / SKILL).read_text())
        (question,) = (request for request in sandbox.requests if "Skill" not in request.tools)
        self.assertEqual((question.tools, "PRIVATE" in question.text), ([], False))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
