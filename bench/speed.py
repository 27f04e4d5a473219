#!/usr/bin/env python3
"""Times every feature that calls no model, beside agnix where it does the same job.

    speed.py SKILLS SKILL_LSP AGNIX AGNIX_LSP [PART]...

peers     check and a keystroke, beside agnix
commands  each command on a typical skill, on the largest, and on all of SKILLS
requests  each server request on a typical skill, among 1,000 skills
library   check and a keystroke among 1, 1,000 and 10,000 siblings
files     awkward bodies at 10 and 100 times a usual size, under a cap on memory and time
soak      the server's memory over 10,000 edits
"""

from __future__ import annotations

import argparse
import os
import random
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import request_bench
from keystroke_bench import PERCENTILES, measure
from lsp_client import Client

ROUNDS = 5
MAX_MEMORY_BYTES = 2 << 30
MAX_CPU_SECONDS = 20
HEAD = "---\nname: large\ndescription: Weighs flour. Use this skill whenever the user bakes, cooks or brews.\n---\n"
# Each is repeated up to the size being timed.
SHAPES = {
    "prose": "Weigh the flour before you add the milk, and never pack the cup.\n\n",
    "one line": "Weigh `flour` for $1, see a.md, NEVER pack \\ it. ",
    "table": "| flour | 250 g |\n|---|---|\n",
    "nested lists": "- a\n  - b\n    - c\n      - d\n",
    "unclosed emphasis": "*a _b ",
    "headings": "## Example\n\nBad: `a`\n\nGood: `b`\n\n",
    "labelled headings": "## Bad\n\na\n\n## Good\n\nb\n\n",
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


def table(titles: tuple[str, ...], *columns: dict[str, float]) -> None:
    print(" " * 40 + "".join(f"{title:>14}" for title in titles))
    for key in columns[0]:
        print(f"{key:40}" + "".join(f"{column[key]:14.2f}" if key in column else " " * 14 for column in columns))


def compare(titles: tuple[str, str], first: dict[str, float], second: dict[str, float]) -> None:
    table((*titles, "ratio"), first, second, {key: second[key] / value for key, value in first.items()})


def peers(options: argparse.Namespace) -> None:
    files = typed_files(options.skills)

    def job(check: list[str], server: str) -> Callable[[], dict[str, float]]:
        formats = {"check as text, ms": check, "check as JSON, ms": [*check, "--format", "json"]}
        return lambda: (
            {title: seconds(command, options.skills) * 1e3 for title, command in formats.items()}
            | measure(server, options.skills, files)
        )

    ours = job([options.skill_lsp, "check"], shlex.join([options.skill_lsp, "server"]))
    theirs = job([options.agnix, "."], shlex.quote(options.agnix_lsp))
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


def real_descriptions(skills: Path) -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(skills.rglob("SKILL.md")))
    return [found[1] for text in texts if (found := re.search(r"^description: (.{40,})$", text, re.MULTILINE))]


def library(options: argparse.Namespace) -> None:
    descriptions = real_descriptions(options.skills)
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


def repository(skills: Path, root: Path) -> dict[int, Path]:
    """Copies the skills into a new git repository, and gives the files to work on."""
    shutil.copytree(skills, root)
    for arguments in ("init -q", "add .", "-c user.name=bench -c user.email=bench@example.com commit -qm skills"):
        subprocess.run(["git", *arguments.split()], cwd=root, check=True)
    return typed_files(root) | {100: max(root.rglob("SKILL.md"), key=lambda path: path.stat().st_size)}


def commands(options: argparse.Namespace) -> None:
    of_many = ["check", "check --format sarif", "check --diff --unsafe-fixes", "rate", "rate --format html"]
    of_many += [f"rate --scorecard {card}" for card in ("darwin", "criteria", "supascore")]
    of_one = ["preview", "eval --query 'Sort my files'", "compare", "compare --against-standard", "improve"]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "skills")
        paths = repository(options.skills, root)

        def job(path: Path) -> Callable[[], dict[str, float]]:
            lines = {line: [options.skill_lsp, *shlex.split(line)] for line in of_many + of_one * (path != root)}
            lines["agnix"] = [options.agnix]
            return lambda: {line: seconds([*command, str(path)], root) * 1e3 for line, command in lines.items()}

        table(("typical, ms", "largest, ms", "all, ms"), *medians(job(paths[50]), job(paths[100]), job(root)))


def requests(options: argparse.Namespace) -> None:
    """The real skills are under many roots. The made-up ones are all siblings, which is the harder case."""
    with tempfile.TemporaryDirectory() as scratch:
        real, made_up = Path(scratch, "real"), Path(scratch, "made-up")
        typical = repository(options.skills, real)[50]
        wanted = 1_000 - len(list(real.rglob("SKILL.md")))
        write_library(real / "more", max(wanted, 1), real_descriptions(options.skills), typical)
        path = write_library(Path(scratch, "new"), 1_000, real_descriptions(options.skills), typical)
        repository(Path(scratch, "new"), made_up)
        cases = [(real, typical), (made_up, made_up / path.relative_to(Path(scratch, "new")))]
        figures = [request_bench.measure([options.skill_lsp, "server"], *case) for case in cases]
    table(("real, ms", "siblings, ms"), *figures)


def capped(command: list[str], folder: Path) -> tuple[float, float]:
    """Milliseconds and peak megabytes."""

    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))

    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, preexec_fn=cap)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), f"{command} ended with {status}"
    return (time.perf_counter() - start) * 1e3, usage.ru_maxrss / 1024


def files(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "large", "SKILL.md")
        path.parent.mkdir()

        def timed(size: int) -> dict[str, float]:
            figures: dict[str, float] = {}
            for shape, unit in SHAPES.items():
                text = HEAD + unit * (size // len(unit))
                path.write_text(text, encoding="utf-8")
                for line in ("check", "check --diff --unsafe-fixes", "rate"):
                    milliseconds, megabytes = capped([options.skill_lsp, *line.split()], path.parent)
                    figures |= {f"{shape}: {line[:12]}, ms": milliseconds, f"{shape}: {line[:12]}, MB": megabytes}
                client = Client([options.skill_lsp, "server"], path.parent)
                client.open(path.as_uri(), text)
                client.change(path.as_uri(), 2, typed_at_the_top("#"))
                client.diagnostics(path.as_uri(), 2)
                figures[f"{shape}: keystroke, ms"] = (time.perf_counter() - client.sent) * 1e3
                client.request("textDocument/documentSymbol", {"textDocument": {"uri": path.as_uri()}})
                figures[f"{shape}: outline, ms"] = (time.perf_counter() - client.sent) * 1e3
                client.close()
            return figures

        compare(("80 KB", "800 KB"), timed(80_000), timed(800_000))


def typed_at_the_top(text: str, replacing: int = 0) -> dict[str, object]:
    return {"range": {"start": {"line": 1, "character": 0}, "end": {"line": 1, "character": replacing}}, "text": text}


def soak(options: argparse.Namespace) -> None:
    path = typed_files(options.skills)[50]
    client, uri = Client([options.skill_lsp, "server"], path.parent), path.as_uri()
    figures: dict[str, float] = {}
    client.open(uri, path.read_text(encoding="utf-8"))
    for version in range(2, 10_001):
        client.change(uri, version, typed_at_the_top("", 1) if version % 2 else typed_at_the_top("#"))
        client.diagnostics(uri, version)
        if version % 10 == 0:
            client.request("textDocument/documentSymbol", {"textDocument": {"uri": uri}})
        if version % 2_000 == 0:
            figures[f"after {version} edits"] = client.peak_memory_mb()
    client.close()
    table(("peak, MB",), figures)


def main() -> None:
    parts = {part.__name__: part for part in (peers, commands, requests, library, files, soak)}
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
