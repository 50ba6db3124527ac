"""An instructor's own lab, which reads marks and sums them up: its spec, its class, and its baselines."""

import json
import random
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from classes import FAULTY_EVERY, Student

SCENARIOS = 12
SOLUTIONS = {
    "python": (
        "marks.py",
        """def letter(average):
    for least, grade in ((90, "A"), (80, "B"), (70, "C"), (60, "D")):
        if average >= least:
            return grade
    return "F"


def main():
    count = int(input("How many marks? "))
    marks = [int(input("Mark: ")) for _ in range(count)]
    print("Lowest:", min(marks))
    print("Highest:", max(marks))
    print("Grade:", letter(sum(marks) / count))


if __name__ == "__main__":
    main()
""",
    ),
    "cpp": (
        "marks.cpp",
        """#include <iostream>

int main() {
    int count, mark, sum = 0;
    std::cout << "How many marks? ";
    std::cin >> count;
    for (int read = 0; read < count; read++) {
        std::cout << "Mark: ";
        std::cin >> mark;
        sum += mark;
    }
    std::cout << "Sum: " << sum << "\\n";
}
""",
    ),
    "java": (
        "Marks.java",
        """import java.util.Scanner;

public class Marks {
    public static void main(String[] arguments) {
        Scanner keyboard = new Scanner(System.in);
        System.out.print("How many marks? ");
        int count = keyboard.nextInt();
        int sum = 0;
        for (int read = 0; read < count; read++) {
            System.out.print("Mark: ");
            sum += keyboard.nextInt();
        }
        System.out.println("Sum: " + sum);
    }
}
""",
    ),
}
GENERATED = """
[[scenario]]
id = "any-marks"
points = 1
cases = 50
generate = '''
{% set count = int(1, 8) %}{{ count }}
{% for _ in range(count) %}{{ int(0, 100) }}
{% endfor %}'''
"""
CHECK = """
@check50.check()
def scenario_{number}():
    program = check50.run({run!r})
    for prompt, line in {turns!r}:
        program.stdout(prompt, regex=False, timeout=60).stdin(line, prompt=False)
    program.stdout({answer!r}, regex=False, timeout=60).exit(0, timeout=60)
"""
# Not `python3`, which may be a version manager's script that is slow to start.
RUN = f"{shlex.quote(str(Path(sys.executable).resolve()))} marks.py"


def typed_in(scenario: int) -> list[str]:
    dice = random.Random(scenario)
    marks = [str(dice.randint(40, 100)) for _ in range(2 + scenario % 5)]
    return [str(len(marks)), *marks]


def write_solution(language: str, folder: Path) -> Path:
    name, source = SOLUTIONS[language]
    folder.mkdir(parents=True)
    (folder / name).write_text(source)
    return folder


def record(mazegrade: str, language: str, folder: Path, more: str = "") -> Path:
    """Writes the spec with its fixed scenarios and `more`, and records it."""
    write_solution(language, folder / "solution")
    spec = f'languages = ["{language}"]\n[reference]\nsolution = "solution"\n'
    for number in range(SCENARIOS):
        spec += f'[[scenario]]\nid = "marks-{number}"\npoints = 1\ninput = {json.dumps(typed_in(number))}\n'
    (folder / "spec.toml").write_text(spec + more)
    subprocess.run([mazegrade, "record", folder, "--yes"], stdout=subprocess.DEVNULL, check=True)
    return folder


def python_class(size: int, folder: Path) -> list[Student]:
    """No two are the same, and each faulty one fails every scenario."""
    name, source = SOLUTIONS["python"]
    students = [Student(folder / f"s{number:04}", number % FAULTY_EVERY != 0) for number in range(1, size + 1)]
    for student in students:
        own = source if student.is_correct else source.replace("max(marks)", "max(marks) + 1")
        student.folder.mkdir()
        (student.folder / name).write_text(f"def {student.folder.name}():\n    pass\n\n\n{own}")
    return students


@dataclass(frozen=True)
class Baselines:
    """The lab's scenarios as files for a shell loop, and as checks for check50."""

    folder: Path

    @staticmethod
    def prepare(folder: Path) -> "Baselines":
        solution = write_solution("python", folder / "solution")
        checks = "import check50\n"
        for number in range(SCENARIOS):
            lines = typed_in(number)
            typed = "".join(f"{line}\n" for line in lines)
            printed = subprocess.check_output(RUN, shell=True, cwd=solution, input=typed, text=True)
            (folder / f"{number}.in").write_text(typed)
            (folder / f"{number}.out").write_text(printed)
            turns = [("How many marks?", lines[0]), *(("Mark:", mark) for mark in lines[1:])]
            checks += CHECK.format(number=number, run=RUN, turns=turns, answer=printed[printed.index("Lowest") :])
        (folder / "checks").mkdir()
        (folder / "checks" / "__init__.py").write_text(checks)
        (folder / "checks" / ".cs50.yml").write_text("check50: true\n")
        return Baselines(folder)

    def shell_loop(self, student: Student) -> None:
        files = shlex.quote(str(self.folder))
        script = f"""for number in $(seq 0 {SCENARIOS - 1}); do
                {RUN} < {files}/$number.in | diff -q - {files}/$number.out > /dev/null && echo same
            done; true"""
        passed = subprocess.check_output(script, shell=True, cwd=student.folder, text=True).count("same")
        require_sense("The shell loop", student, passed)

    def check50(self, program: str, student: Student) -> None:
        # Without --dev, check50 uploads the submission.
        command = [program, "--dev", str(self.folder / "checks"), "--output", "json"]
        finished = subprocess.run(command, cwd=student.folder, capture_output=True, text=True, check=False)
        results = json.loads(finished.stdout)["results"]
        require_sense("check50", student, sum(bool(result["passed"]) for result in results))


def require_sense(who: str, student: Student, passed: int) -> None:
    if passed != (SCENARIOS if student.is_correct else 0):
        raise SystemExit(f"{who} passed {passed} scenarios of {student.folder}, so its time means nothing.")
