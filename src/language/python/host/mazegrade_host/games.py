"""Plays one game in this process, or one after another in copies of it. The other end is reused.rs."""

from __future__ import annotations

import io
import os
import sys

from . import wire
from .program import Program

PROGRAM_ARGUMENTS = 7


def main() -> None:
    """Arguments: the way to play, whether to announce waits, the program's, and those of that way."""
    way, announces_waits, *rest = sys.argv[1:]
    wire.announces_waits = announces_waits == "true"
    program, rest = Program(rest[:PROGRAM_ARGUMENTS]), rest[PROGRAM_ARGUMENTS:]
    if way == "once":
        program.play(int(rest[0]), rest[1] == "true", rest[2:], wire.read_line)
    else:
        serve(program, own_files=rest[0])


def serve(program: Program, own_files: str) -> None:
    """No code of the student's runs in this process, so each copy starts as a new process would."""
    while True:
        wire.report("ready")
        try:
            (seed, force, *arguments), whole_input = await_start(own_files)
        except OSError as fault:
            wire.report("fault", str(fault))
            return
        stops, stop_sender = os.pipe()
        game = os.fork()
        if game == 0:
            lines = Lines(whole_input, stop_sender)
            program.play(int(seed), force == "true", arguments, lines.next)
            return
        await_stop(game, stops, stop_sender)
        empty(".")


def await_start(own_files: str) -> tuple[list[str], bytes | None]:
    """Writes a game's files. Returns its seed and arguments, and its whole input if that is given at once."""
    whole_input = None
    word, fields = wire.read_order()
    while word != "start":
        if word == "input":
            whole_input = fields[0]
        elif word == "file":
            write_file(fields[0].decode(), fields[1])
        else:
            with open(os.path.join(own_files, fields[0].decode()), "rb") as own:
                write_file(fields[0].decode(), own.read())
        word, fields = wire.read_order(ends_turn=False)
    return [field.decode() for field in fields], whole_input


def write_file(name: str, content: bytes) -> None:
    os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
    with open(name, "wb") as file:
        file.write(content)


class Lines:
    """What is typed in one game."""

    def __init__(self, whole_input: bytes | None, stop_sender: int) -> None:
        self.given = None if whole_input is None else io.BytesIO(whole_input)
        self.stop_sender = stop_sender

    def next(self) -> bytes:
        if self.given:
            return self.given.readline()
        word, fields = wire.read_order()
        if word == "stop":
            os.write(self.stop_sender, b"!")
            os._exit(0)
        return fields[0] if word == "line" else b""


def await_stop(game: int, stops: int, stop_sender: int) -> None:
    """Reports the end of a game that was not stopped, and holds still while the grader collects its files."""
    os.close(stop_sender)
    status = os.waitstatus_to_exitcode(os.waitpid(game, 0)[1])
    os.set_blocking(stops, False)
    with open(stops, "rb", buffering=0) as pipe:
        was_stopped = pipe.read(1)
    if status < 0:
        # The grader then sees the signal just as it would with a process for each game.
        os.kill(os.getpid(), -status)
    if not was_stopped:
        wire.report("exit", str(status))
        wire.read_order()


def empty(folder: str) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.remove(entry.path)
