"""The wait of a student at the keyboard for `check --watch`."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Time for the watcher to finish what it does after it has answered.
PAUSE = 0.5


@contextmanager
def running(*command: str | Path) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def read_until(process: "subprocess.Popen[str]", pattern: str) -> str:
    said = ""
    for line in process.stdout or ():
        said += line
        if re.search(pattern, line):
            return said
    raise SystemExit(f"mazegrade ended early: {said}")


def edit_one_line(path: Path, number: int) -> None:
    """Changes the name of the function that makes the file a student's own, and so the code that is built."""
    text, changes = re.subn(r"(student\d+file\d+)\w*", rf"\1edit{number}", path.read_text())
    if changes != 1:
        raise SystemExit(f"{path} has no line to edit.")
    path.write_text(text)


def watch(mazegrade: str, spec: str, folder: Path, edited: Path, repeats: int) -> list[float]:
    """The seconds from each save of a correct program to its result."""
    seconds = []
    with running(mazegrade, "check", spec, folder, "--watch") as watcher:
        read_until(watcher, "^Watching")
        for number in range(repeats):
            time.sleep(PAUSE)
            start = time.perf_counter()
            edit_one_line(edited, number)
            said = read_until(watcher, "^Watching")
            seconds.append(time.perf_counter() - start)
            score = re.search(r"Score: ([\d.]+) / ([\d.]+)", said)
            if not score or float(score[1]) < float(score[2]):
                raise SystemExit(f"A wrong grade makes the time meaningless: {said}")
    return seconds
