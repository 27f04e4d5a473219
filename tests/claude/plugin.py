"""Runs editors/claude-code in the real Claude Code program, with a scripted model that writes a flawed skill.

Usage: plugin.py SKILL_LSP CLAUDE [unittest arguments]
"""

import sys
import unittest
from pathlib import Path

from scripted_model import Json, Request, Sandbox, say, use

SKILL_LSP, CLAUDE = (Path(argument).absolute() for argument in sys.argv[1:3])
PLUGIN = Path(__file__).absolute().parents[2] / "editors/claude-code"
FLAWED = "---\nname: units\ndescription: I convert recipe quantities. Use when asked to scale one.\n---\nConvert.\n"
RULE = "first-person-description"
MOST_TURNS = 200


class Plugin(unittest.TestCase):
    def test_the_model_hears_of_a_skill_that_it_wrote_and_of_no_other_markdown(self) -> None:
        def script(request: Request) -> list[Json]:
            if RULE in request.text or request.turn > MOST_TURNS:
                return say("Done.")
            if request.turn < len(paths):
                return use("Write", file_path=str(sandbox.root / paths[request.turn]), content=FLAWED)
            # Findings come with a later turn, once the server has sent them.
            return use("Read", file_path=str(sandbox.root / paths[0]))

        paths = ["notes.md", "skills/units/SKILL.md"]
        sandbox = self.enterContext(Sandbox(CLAUDE, script))
        (sandbox.root / "bin").mkdir()
        (sandbox.root / "bin/skill-lsp").symlink_to(SKILL_LSP)
        sandbox.environment["PATH"] += f":{sandbox.root / 'bin'}"
        run = sandbox.run(CLAUDE, "-p", "Write a skill", "--plugin-dir", PLUGIN, "--permission-mode=acceptEdits")
        self.assertEqual(run.returncode, 0, run.stderr)
        told = sandbox.requests[-1].text.partition("<new-diagnostics>")[2].partition("</new-diagnostics>")[0]
        self.assertIn(RULE, told)
        self.assertIn("SKILL.md", told)
        self.assertNotIn("notes.md", told)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
