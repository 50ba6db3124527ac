"""The real stdin and stdout, which lead to the grader. The other end is wire.rs."""

from __future__ import annotations

import os

_input = open(0, "rb", closefd=False)  # noqa: SIM115 (it is open for the life of the process)
announces_waits = False


def report(subject: str, *fields: str) -> None:
    """Tells the grader something that is no part of the program's output."""
    words = [field.replace("\t", " ").replace("\n", " ").replace("\0", " ") for field in (subject, *fields)]
    os.write(1, ("\0mazegrade " + "\t".join(words) + "\n").encode(errors="replace"))


def read_line() -> bytes:
    """Ends a turn, and returns the next line with its line break. It is empty at the end of input."""
    if announces_waits:
        report("waiting")
    return _input.readline()


def read_order(ends_turn: bool = True) -> tuple[str, list[bytes]]:
    """The grader's next order: a word, then fields in hexadecimal."""
    line = read_line() if ends_turn else _input.readline()
    if not line:
        os._exit(0)
    word, *fields = line.decode().rstrip("\r\n").split(" ")
    return word, [bytes.fromhex(field) for field in fields]
