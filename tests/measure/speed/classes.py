"""Generates classes of distinct submissions from the fixtures."""

import random
import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parents[3] / "fixtures"

# Every fourth student makes a mistake, since showing a loss takes work that full marks do not.
FAULTY_EVERY = 4
# With these lost a game still ends on cue, so no baseline sits out a timeout.
MILD_LOSSES = {"bump-cost", "bump-message", "cheese-bonus", "final-board", "header", "move-cost"}
# Students' includes differ, and with them what a precompiled header can save.
EXTRA_INCLUDES = ["cstdlib", "string", "cmath", "iomanip"]


@dataclass(frozen=True)
class Student:
    folder: Path
    is_correct: bool


def generate(spec: str, language: str, size: int, folder: Path) -> list[Student]:
    """Writes `size` submissions, no two of which share a source file or an object file."""
    model = f"{language}-plain"
    faults = mild_faults(spec, model)
    students = []
    for number in range(1, size + 1):
        is_faulty = bool(faults) and number % FAULTY_EVERY == 0
        student = Student(folder / f"s{number:04}", not is_faulty)
        shutil.copytree(FIXTURES / spec / "submissions" / model, student.folder)
        if is_faulty:
            apply_edits(faults[number // FAULTY_EVERY % len(faults)], student.folder)
        make_distinct(student.folder, number)
        students.append(student)
    return students


def mild_faults(spec: str, model: str) -> list[list[dict[str, str]]]:
    fixtures: list[dict[str, Any]] = []
    for path in sorted((FIXTURES / spec).glob("*.toml")):
        fixtures += tomllib.loads(path.read_text()).get("fixture", [])
    return [
        fixture["edit"]
        for fixture in fixtures
        if fixture.get("from") == model
        and fixture.get("loses")
        and set(fixture["loses"]) <= MILD_LOSSES
        and not fixture.get("blocked")
    ]


def apply_edits(edits: list[dict[str, str]], folder: Path) -> None:
    for edit in edits:
        paths = [folder / edit["file"]] if "file" in edit else folder.rglob("*.*")
        for path in paths:
            path.write_text(path.read_text().replace(edit["old"], edit["new"]))


def make_distinct(folder: Path, number: int) -> None:
    dice = random.Random(number)
    includes = "".join(f"#include <{name}>\n" for name in EXTRA_INCLUDES if dice.random() < 0.3)
    for index, path in enumerate(sorted(folder.rglob("*.*"))):
        text = path.read_text()
        mark = f"student{number}file{index}"
        if path.suffix == ".java":
            end = text.rindex("}")
            text = f"{text[:end]}\n    private static void {mark}() {{}}\n{text[end:]}"
        elif path.suffix == ".cpp":
            text = re.sub(r"#include <.*>\n", lambda first: first[0] + includes, text, count=1)
            text += f"\nint {mark}() {{ return {number}; }}\n"
        elif path.suffix in (".h", ".hpp", ".rs"):
            text += f"\n// {mark}\n"
        path.write_text(text)
