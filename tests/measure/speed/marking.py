"""Times what an instructor waits for after grading: saving a ruling, and opening the report."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

from classes import Student

SPEC = 'extends = "mouse-race"\n[points]\nstyle = 5\n[criteria.style]\nmanual = true\nabout = "Clear names"\n'
RULINGS = 20
CHROMIUM = (
    "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --virtual-time-budget=60000 --dump-dom"
)


def grade_copies(mazegrade: str, models: list[Student], size: int, work: Path) -> None:
    """Grades a class into `work/out`, with the first half of it marked for style."""
    ids = [f"s{number:04}" for number in range(size)]
    for number, student in enumerate(ids):
        shutil.copytree(models[number % len(models)].folder, work / "class" / student)
    rows = "".join(f"Test {student},{number + 1},{student},\n" for number, student in enumerate(ids))
    (work / "export.csv").write_text(f"Student,ID,SIS Login ID,HW (1)\nPoints Possible,,,105\n{rows}")
    (work / "spec.toml").write_text(SPEC)
    ruling = '[[override]]\nstudent = "{}"\ncriterion = "style"\nscore = 3\ncomment = "Name the numbers."\n'
    (work / "out").mkdir()
    (work / "out/overrides.toml").write_text("".join(map(ruling.format, ids[: size // 2])))
    command = [mazegrade, "grade", "spec.toml", "class", "--out", "out", "--gradebook", "export.csv"]
    subprocess.run(command, cwd=work, stdout=subprocess.DEVNULL, check=True)


def seconds_to_save(mazegrade: str, work: Path, size: int) -> float:
    command = [mazegrade, "review", "out", "--no-open"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, text=True) as review:
        try:
            assert review.stdout
            address = review.stdout.readline().split()[-1]
            unmarked = [f"s{number:04}" for number in range(size // 2, size)][:RULINGS]
            return statistics.median(save(address, student, work) for student in unmarked)
        finally:
            review.kill()


def save(address: str, student: str, work: Path) -> float:
    ruling = {"score": 4, "comment": "Split main into methods."}
    change = {"student": student, "criterion": "style", "ruling": ruling, "seen": [None], "shared": False}
    body, headers = json.dumps([change]).encode(), {"Content-Type": "application/json"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    start = time.perf_counter()
    with direct.open(urllib.request.Request(f"{address}rulings", body, headers)) as answer:
        answer.read()
    seconds = time.perf_counter() - start
    if f",{student}," not in (work / "out/upload/grades.csv").read_text():
        raise SystemExit(f"The ruling on {student} did not reach the grades to upload.")
    return seconds


def seconds_to_open(report: Path) -> float:
    """What the report adds to starting the browser."""
    seconds, page = min(open_page(report.resolve().as_uri()) for _ in range(3))
    if 'data-ready="true"' not in page:
        raise SystemExit("The report did not finish opening.")
    return seconds - min(open_page("about:blank") for _ in range(3))[0]


def open_page(address: str) -> tuple[float, str]:
    # As root, Chromium starts only without its sandbox.
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as profile:
        command = [*CHROMIUM.split(), *as_root, f"--user-data-dir={profile}", address]
        start = time.perf_counter()
        page = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        return time.perf_counter() - start, page
