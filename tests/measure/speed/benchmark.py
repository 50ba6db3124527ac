"""Times mazegrade beside its baselines and prints a Markdown table. docs/speed.md gives the method."""

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import baselines
import lab
import marking
import waits
from classes import FIXTURES, Student, generate

NAMES = {"java": "Java", "cpp": "C++", "rust": "Rust"}


@dataclass(frozen=True)
class Row:
    work: str
    seconds: float
    beside: str
    result: str
    target: str
    is_met: bool | None

    def __str__(self) -> str:
        verdict = {True: "met", False: "missed", None: ""}[self.is_met]
        seconds = f"{self.seconds:.{2 if self.seconds >= 0.1 else 3}f}"
        return f"| {self.work} | {seconds} s | {self.beside} | {self.result} | {self.target} | {verdict} |"


def speedup(work: str, ours: float, baseline: str, theirs: float, wanted: int) -> Row:
    ratio = theirs / ours
    return Row(work, ours, f"{baseline}: {theirs:.2f} s", f"{ratio:.1f}× as fast", f"{wanted}×", ratio >= wanted)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_timed(work: Callable[[], object]) -> float:
    """The CPU time of the processes that the work starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@dataclass(frozen=True)
class Bench:
    mazegrade: str
    check50: str | None
    size: int
    jobs: int
    repeats: int
    root: Path

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.root))

    def new_class(self, spec: str, language: str, size: int | None = None) -> list[Student]:
        return generate(spec, language, size or self.size, self.folder())

    def for_each(self, students: list[Student], work: Callable[[Student], None]) -> float:
        with ThreadPoolExecutor(self.jobs) as pool:
            return timed(lambda: list(pool.map(work, students)))

    def grade(self, spec: str, students: list[Student], out: Path) -> tuple[float, float]:
        """The seconds taken, and the most megabytes that the grader's own process held."""
        folder = students[0].folder.parent
        command = [self.mazegrade, "grade", spec, str(folder), "--out", str(out), "--jobs", str(self.jobs)]
        with ThreadPoolExecutor(1) as watcher, tempfile.TemporaryFile("w+") as said:
            start = time.perf_counter()
            grader = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=said)
            megabytes = watcher.submit(peak_megabytes, grader.pid)
            status = grader.wait()
            seconds = time.perf_counter() - start
            if status != 0:
                said.seek(0)
                raise SystemExit(f"mazegrade failed: {said.read()}")
        results = {result["id"]: result for result in json.loads((out / "results.json").read_text())["submissions"]}
        for student in students:
            result = results[student.folder.name]
            if result["status"] != "graded" or (result["score"] >= result["max"]) != student.is_correct:
                raise SystemExit(f"A wrong grade makes the time meaningless: {json.dumps(result)[:2000]}")
        return seconds, megabytes.result()

    def mouse_race(self, language: str, over_loop: int, over_check50: int) -> Iterator[Row]:
        new_class = partial(self.new_class, "mouse-race", language)
        work = f"{self.size} {NAMES[language]} Mouse Race submissions"
        others = baselines.Baselines.prepare(language, new_class(1)[0], self.folder())
        ours, _ = self.grade("mouse-race", new_class(), self.folder())
        yield speedup(work, ours, "shell loop", self.for_each(new_class(), others.shell_loop), over_loop)
        if self.check50:
            theirs = self.for_each(new_class(), partial(others.check50, self.check50))
            yield speedup(work, ours, "check50", theirs, over_check50)

    def python_lab(self) -> Iterator[Row]:
        def new_class() -> list[Student]:
            return lab.python_class(self.size, self.folder())

        work = f"{self.size} Python submissions of a lab with {lab.SCENARIOS} scenarios"
        spec = lab.record(self.mazegrade, "python", self.folder())
        others = lab.Baselines.prepare(self.folder())
        ours, _ = self.grade(str(spec), new_class(), self.folder())
        yield speedup(work, ours, "shell loop", self.for_each(new_class(), others.shell_loop), 1)
        if self.check50:
            yield speedup(work, ours, "check50", self.for_each(new_class(), partial(others.check50, self.check50)), 10)

    def generated(self) -> Iterator[Row]:
        for language, allowed in (("cpp", 0.5), ("java", 1.5)):
            student = Student(lab.write_solution(language, self.folder() / "s0001"), True)
            specs = [lab.record(self.mazegrade, language, self.folder(), more) for more in ("", lab.GENERATED)]
            checks = [partial(self.check_one, str(spec), student) for spec in specs]
            pairs = [[cpu_timed(check) for check in checks] for _ in range(self.repeats)]
            fixed, both = map(statistics.median, zip(*pairs, strict=True))
            work = f"CPU time of a {NAMES[language]} submission with 50 generated cases"
            result = f"{both - fixed:.2f} s more"
            yield Row(work, both, f"without them: {fixed:.2f} s", result, f"{allowed} s more", both - fixed < allowed)

    def watch(self) -> Iterator[Row]:
        for spec in ("mouse-race", "mouse-race-2", "food-maze", "room-maze"):
            for language in ("java", "cpp"):
                [student] = self.new_class(spec, language, 1)
                edited = max(student.folder.rglob(f"*.{language}"), key=lambda path: path.stat().st_size)
                ours = statistics.median(waits.watch(self.mazegrade, spec, student.folder, edited, self.repeats))
                compile_it = partial(baselines.compile_file, edited, self.folder())
                theirs = statistics.median(timed(compile_it) for _ in range(self.repeats))
                work, result = f"`check --watch`, {NAMES[language]} {spec}", f"{ours - theirs:+.2f} s"
                yield Row(work, ours, f"compiling the file: {theirs:.2f} s", result, "+0.5 s", ours <= theirs + 0.5)

    def room_maze(self) -> Iterator[Row]:
        ours, _ = self.grade("room-maze", self.new_class("room-maze", "cpp"), self.folder())
        theirs = self.for_each(self.new_class("room-maze", "cpp"), baselines.compile_game_and_class_test)
        yield speedup(f"{self.size} C++ room-maze submissions", ours, "compiling", theirs, 2)

    def check(self) -> Iterator[Row]:
        for spec in ("mouse-race", "food-maze", "room-maze"):
            for language, name in NAMES.items():
                if not (FIXTURES / spec / "submissions" / f"{language}-plain").is_dir():
                    print(f"No {language}-plain fixture for {spec}: its check is not timed.", file=sys.stderr)
                    continue
                students = self.new_class(spec, language, self.repeats)
                ours = statistics.median(timed(partial(self.check_one, spec, each)) for each in students)
                compile_one = partial(baselines.compile_game, language)
                theirs = statistics.median(timed(partial(compile_one, each)) for each in students)
                allowed = 2 * theirs + 0.3
                target, is_met = (f"{allowed:.2f} s", ours <= allowed) if spec == "mouse-race" else ("none", None)
                result = f"{ours / theirs:.1f}× the time"
                yield Row(f"`check`, {name} {spec}", ours, f"compiling: {theirs:.2f} s", result, target, is_met)

    def check_one(self, spec: str, student: Student) -> None:
        command = [self.mazegrade, "check", spec, str(student.folder)]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        if finished.returncode != (0 if student.is_correct else 1):
            raise SystemExit(f"A wrong grade makes the time meaningless: {finished.stdout}{finished.stderr}")

    def regrade(self) -> Iterator[Row]:
        students, out = self.new_class("mouse-race", "java"), self.folder()
        reweighted = self.folder() / "spec.toml"
        reweighted.write_text('extends = "mouse-race"\n[points]\nmaze = 20\n')
        first, _ = self.grade("mouse-race", students, out)
        for change, spec in (("unchanged", "mouse-race"), ("with other points", str(reweighted))):
            again, _ = self.grade(spec, students, out)
            yield speedup(f"Regrading {self.size} Java submissions, {change}", again, "first run", first, 50)

    def ruling(self) -> Iterator[Row]:
        size, work = 10 * self.size, self.folder()
        marking.grade_copies(self.mazegrade, self.new_class("mouse-race", "java", min(20, self.size)), size, work)
        seconds = marking.seconds_to_save(self.mazegrade, work, size)
        yield Row(f"Saving a ruling in a class of {size}", seconds, "", "", "0.1 s", seconds <= 0.1)

    def scale(self) -> Iterator[Row]:
        few, many = 3 * self.size, 30 * self.size
        short, _ = self.grade("mouse-race", self.new_class("mouse-race", "java", few), self.folder())
        out = self.folder()
        long, megabytes = self.grade("mouse-race", self.new_class("mouse-race", "java", many), out)
        result = f"{long / short:.1f}× the time, {megabytes:.0f} MB"
        is_met = long <= 11 * short and megabytes < 300
        yield Row(f"{many} Java submissions", long, f"{few}: {short:.2f} s", result, "11×, 300 MB", is_met)
        size, seconds = (out / "report.html").stat().st_size / 1e6, marking.seconds_to_open(out / "report.html")
        yield Row("Opening their report", seconds, "", f"{size:.1f} MB", "2 s, 10 MB", seconds < 2 and size < 10)


def peak_megabytes(process: int) -> float:
    """Follows the kernel's high-water mark for one process until it ends. Children do not count."""
    kilobytes = 0
    try:
        while found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text()):
            kilobytes = int(found[1])
            time.sleep(0.05)
    except (FileNotFoundError, ProcessLookupError):
        pass
    return kilobytes / 1024


ROWS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "java": lambda bench: bench.mouse_race("java", over_loop=10, over_check50=10),
    "cpp": lambda bench: bench.mouse_race("cpp", over_loop=2, over_check50=4),
    "python": Bench.python_lab,
    "room": Bench.room_maze,
    "generated": Bench.generated,
    "check": Bench.check,
    "watch": Bench.watch,
    "regrade": Bench.regrade,
    "ruling": Bench.ruling,
    "scale": Bench.scale,
}


def program(name: str) -> str:
    found = shutil.which(name)
    if not found:
        raise SystemExit(f"There is no program {name}: see --help.")
    return os.path.abspath(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), help="default: all")
    parser.add_argument("--size", type=int, default=100, help="students in a class; ruling and scale take more")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="default: one per core")
    parser.add_argument("--repeats", type=int, default=5, help="runs of each short timing, of which the median counts")
    parser.add_argument("--mazegrade", default=str(FIXTURES.parent / "target/release/mazegrade"))
    parser.add_argument("--check50", default="check50", help="from `pip install check50`")
    parser.add_argument("--no-check50", action="store_true", help="leave out that baseline, the slowest part")
    options = parser.parse_args()
    needs_check50 = not options.no_check50 and bool({"java", "cpp", "python"} & set(options.rows))
    mazegrade, check50 = program(options.mazegrade), program(options.check50) if needs_check50 else None
    print("| Work | mazegrade | Beside | Result | Target | |\n|---|---|---|---|---|---|")
    for name in options.rows:
        with tempfile.TemporaryDirectory() as root:
            # No row profits from what an earlier one cached.
            os.environ["XDG_CACHE_HOME"] = root
            for row in ROWS[name](Bench(mazegrade, check50, options.size, options.jobs, options.repeats, Path(root))):
                print(row, flush=True)


if __name__ == "__main__":
    main()
