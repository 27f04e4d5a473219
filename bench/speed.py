#!/usr/bin/env python3
"""Times skill-lsp beside agnix on a folder of skills, then alone on large libraries and large files.

    speed.py SKILLS SKILL_LSP AGNIX AGNIX_LSP [peers|library|files]...
"""

from __future__ import annotations

import argparse
import random
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from keystroke_bench import PERCENTILES, measure

ROUNDS = 5
HEAD = "---\nname: large\ndescription: Weighs flour. Use this skill whenever the user bakes, cooks or brews.\n---\n"
# Each is repeated up to the size being timed.
SHAPES = {
    "prose": "Weigh the flour before you add the milk, and never pack the cup.\n\n",
    "one line": "Weigh `flour` for $1, see a.md, NEVER pack \\ it. ",
    "table": "| flour | 250 g |\n|---|---|\n",
    "nested lists": "- a\n  - b\n    - c\n      - d\n",
    "unclosed emphasis": "*a _b ",
    "headings": "## Example\n\nBad: `a`\n\nGood: `b`\n\n",
    "findings": "ALWAYS sift and NEVER pack [it](a.md) for $1.\n\n",
}


def seconds(command: list[str], folder: Path) -> float:
    start = time.perf_counter()
    status = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=False).returncode
    assert status in (0, 1), f"{command} exited with {status}"
    return time.perf_counter() - start


def medians(*jobs: Callable[[], dict[str, float]]) -> list[dict[str, float]]:
    """Runs the jobs in turn, so that a slow moment of the machine falls on all of them."""
    rounds = [[job() for job in jobs] for _ in range(ROUNDS)]
    return [{key: statistics.median(run[key] for run in runs) for key in runs[0]} for runs in zip(*rounds, strict=True)]


def typed_files(folder: Path) -> dict[int, Path]:
    by_size = sorted(folder.rglob("SKILL.md"), key=lambda path: (path.stat().st_size, path))
    return {percentile: by_size[len(by_size) * percentile // 100] for percentile in PERCENTILES}


def compare(titles: tuple[str, str], first: dict[str, float], second: dict[str, float]) -> None:
    print(f"{'':36}{titles[0]:>14}{titles[1]:>14}{'ratio':>8}")
    for key, value in first.items():
        print(f"{key:36}{value:14.2f}{second[key]:14.2f}{second[key] / value:8.2f}")


def peers(options: argparse.Namespace) -> None:
    files = typed_files(options.skills)

    def job(check: list[str], server: str) -> Callable[[], dict[str, float]]:
        return lambda: {"check, ms": seconds(check, options.skills) * 1e3} | measure(server, options.skills, files)

    ours = job([options.skill_lsp, "check", "--format", "json"], shlex.join([options.skill_lsp, "server"]))
    theirs = job([options.agnix, "--format", "json", "."], shlex.quote(options.agnix_lsp))
    compare(("skill-lsp", "agnix"), *medians(ours, theirs))


def write_library(root: Path, count: int, descriptions: list[str], typed: Path) -> Path:
    """Each description is halves of two real ones, so words are as common as in real libraries."""
    generator = random.Random(1)
    for index in range(count - 1):
        first, second = (text.split() for text in generator.sample(descriptions, 2))
        text = " ".join(first[: len(first) // 2] + second[len(second) // 2 :]).replace("'", "")
        path = root / "skills" / f"skill-{index}" / "SKILL.md"
        path.parent.mkdir(parents=True)
        path.write_text(f"---\nname: skill-{index}\ndescription: '{text}'\n---\n# Skill\n\n{text}\n", encoding="utf-8")
    path = root / "skills" / typed.parent.name / "SKILL.md"
    path.parent.mkdir(parents=True)
    path.write_bytes(typed.read_bytes())
    return path


def library(options: argparse.Namespace) -> None:
    texts = (path.read_text(encoding="utf-8") for path in sorted(options.skills.rglob("SKILL.md")))
    descriptions = [found[1] for text in texts if (found := re.search(r"^description: (.{40,})$", text, re.MULTILINE))]
    server = shlex.join([options.skill_lsp, "server"])
    with tempfile.TemporaryDirectory() as scratch:

        def job(count: int) -> Callable[[], dict[str, float]]:
            root = Path(scratch, str(count))
            typed = {50: write_library(root, count, descriptions, typed_files(options.skills)[50])}
            check = [options.skill_lsp, "check", "--format", "json"]
            return lambda: {"check, ms": seconds(check, root) * 1e3} | measure(server, root, typed)

        one, thousand, ten_thousand = medians(job(1), job(1_000), job(10_000))
    compare(("1 skill", "10,000 skills"), one, ten_thousand)
    compare(("1,000 skills", "10,000 skills"), thousand, ten_thousand)


def files(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "large", "SKILL.md")
        path.parent.mkdir()

        def timed(size: int) -> dict[str, float]:
            figures = {}
            for shape, unit in SHAPES.items():
                path.write_text(HEAD + unit * (size // len(unit)), encoding="utf-8")
                figures[f"{shape}, ms"] = seconds([options.skill_lsp, "check", "--format", "json"], path.parent) * 1e3
            return figures

        compare(("80 KB", "800 KB"), timed(80_000), timed(800_000))


def main() -> None:
    parts = {part.__name__: part for part in (peers, library, files)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("skills", type=Path)
    for program in ("skill_lsp", "agnix", "agnix_lsp"):
        parser.add_argument(program, type=lambda path: str(Path(path).absolute()))
    parser.add_argument("parts", nargs="*", default=list(parts))
    options = parser.parse_args()
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
