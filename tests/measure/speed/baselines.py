"""What an instructor would otherwise run: a shell loop, check50, or just the compiler."""

import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from classes import FIXTURES, Student

SHORTEST_GAME = "esseeeesssssseeese"
PROMPT = "Select a move direction"
BUILD = {
    "java": "javac -d . $(find . -name '*.java')",
    "cpp": "g++ -o game $(find . -name '*.cpp')",
    "rust": "rustc -o game $(grep -rl 'fn main' --include='*.rs' . | head -1)",
}
RUN = {"java": "java MouseRace", "cpp": "./game"}

CHECKS = """import check50

@check50.check()
def builds():
    check50.run({build!r}).exit(0, timeout=120)
"""
GAME_CHECK = """
@check50.check(builds)
def game_{number}():
    program = check50.run({run!r})
    for key in {keys!r}:
        program.stdout({prompt!r}, timeout=60).stdin(key, prompt=False)
    program.stdout({ending!r}, timeout=60).exit(timeout=60)
"""


@dataclass(frozen=True)
class Baselines:
    """Twelve fixed games of Mouse Race, with what a correct program prints for each."""

    language: str
    folder: Path
    games: list[str]

    @staticmethod
    def prepare(language: str, correct: Student, folder: Path) -> "Baselines":
        # Each game bumps the top wall once more than the last, and then takes the shortest way.
        games = ["n" * bumps + SHORTEST_GAME for bumps in range(12)]
        (folder / "checks").mkdir(parents=True)
        shell(f"cp -r {quoted(correct.folder)} model && cd model && {BUILD[language]}", folder)
        checks = CHECKS.format(build=BUILD[language])
        for number, keys in enumerate(games):
            (folder / f"{number}.in").write_text("".join(f"{key}\n" for key in keys))
            shell(f"{RUN[language]} < ../{number}.in > ../{number}.out", folder / "model")
            ending = f"Your score was {100 - len(keys)}"
            checks += GAME_CHECK.format(number=number, run=RUN[language], keys=keys, prompt=PROMPT, ending=ending)
        (folder / "checks" / "__init__.py").write_text(checks)
        (folder / "checks" / ".cs50.yml").write_text("check50: true\n")
        return Baselines(language, folder, games)

    def shell_loop(self, student: Student) -> None:
        games = quoted(self.folder)
        script = f"""{BUILD[self.language]} || exit 1
            for game in $(seq 0 {len(self.games) - 1}); do
                {RUN[self.language]} < {games}/$game.in | diff -q - {games}/$game.out > /dev/null && echo same
            done; true"""
        passed = shell(script, student.folder).count("same")
        self.require_sense("The shell loop", student, passed)

    def check50(self, program: str, student: Student) -> None:
        # Without --dev, check50 uploads the submission.
        command = [program, "--dev", str(self.folder / "checks"), "--output", "json"]
        finished = subprocess.run(command, cwd=student.folder, capture_output=True, text=True, check=False)
        results = json.loads(finished.stdout)["results"]
        self.require_sense("check50", student, sum(bool(result["passed"]) for result in results[1:]))

    def require_sense(self, who: str, student: Student, passed: int) -> None:
        if student.is_correct and passed != len(self.games):
            raise SystemExit(f"{who} passed only {passed} games of {student.folder}, so its time means nothing.")


def compile_game(language: str, student: Student) -> None:
    if language == "cpp":
        compile_programs(student, programs_of(student)[:1])
    else:
        shell(BUILD[language], student.folder)


def compile_file(path: Path, output: Path) -> None:
    command = f"javac -d {quoted(output)}" if path.suffix == ".java" else f"g++ -c -o {quoted(output / 'file.o')}"
    shell(f"{command} {quoted(path)}", path.parent)


def compile_game_and_class_test(student: Student) -> None:
    """A student with no class test of their own gets the starter's."""
    programs = programs_of(student)
    if len(programs) == 1:
        test = programs[0].with_name("testMaze.cpp")
        test.write_text((FIXTURES.parent / "specs/room-maze/starters/cpp/testMaze.cpp").read_text())
        programs.append(test)
    compile_programs(student, programs)


def programs_of(student: Student) -> list[Path]:
    """The C++ files with a main, the game first."""
    mains = [path for path in student.folder.rglob("*.cpp") if has_main(path)]
    return sorted(mains, key=lambda path: "test" in path.name.lower())


def compile_programs(student: Student, programs: list[Path]) -> None:
    for main in programs:
        parts = [main, *(path for path in main.parent.glob("*.cpp") if not has_main(path))]
        shell(f"g++ -o {quoted(main.with_suffix(''))} {' '.join(map(quoted, parts))}", student.folder)


def has_main(path: Path) -> bool:
    return re.search(r"^int main\b", path.read_text(), re.MULTILINE) is not None


def shell(script: str, folder: Path) -> str:
    return subprocess.run(["sh", "-c", script], cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def quoted(path: Path) -> str:
    return shlex.quote(str(path))
