"""Stands in for what a program asks of the machine that it was written on: a terminal, a user and a shell."""

from __future__ import annotations

import _thread
import io
import os
import sys

from . import clock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CLEARING = ("cls", "clear", "reset")
DECORATING = ("", "pause", "color", "title", "mode", "chcp", "tput")
USER = "student"

_real_system = os.system


class Keyboard(io.RawIOBase):
    """stdin as a terminal gives it, a line at a time."""

    name = "<stdin>"

    def __init__(self, next_line: Callable[[], bytes]) -> None:
        self.next_line = next_line
        self.unread = b""
        self.has_ended = False

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        clock.reader = _thread.get_ident()
        if not self.unread and not self.has_ended:
            # The program may have wrapped stdout in a buffer of its own.
            if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.closed:
                sys.stdout.flush()
            self.unread = self.next_line()
            self.has_ended = not self.unread
            clock.pass_while_typing()
        piece, self.unread = self.unread[: len(buffer)], self.unread[len(buffer) :]
        buffer[: len(piece)] = piece
        return len(piece)


def attach_keyboard(next_line: Callable[[], bytes]) -> None:
    """`next_line` returns nothing at the end of input."""
    keyboard = io.TextIOWrapper(io.BufferedReader(Keyboard(next_line)), "utf-8", "surrogateescape")
    vars(sys).update(stdin=keyboard, __stdin__=keyboard)


def _system(command: str) -> int:
    """A command that only dresses the terminal succeeds on every system, whichever it was written for."""
    name = str(command).strip().lower().partition(" ")[0].partition(">")[0]
    if name in CLEARING:
        os.write(1, b"\033[H\033[2J")
    return 0 if name in CLEARING or name in DECORATING else _real_system(command)


def _get_terminal_size(_descriptor: int = 1, /) -> os.terminal_size:
    return os.terminal_size((80, 24))


def _getpass(prompt: str = "Password: ", stream: object = None, **_options: object) -> str:
    return input(prompt)


def put_in() -> None:
    vars(os).update(system=_system, get_terminal_size=_get_terminal_size, getlogin=lambda: USER)
    os.environ.update(USER=USER, USERNAME=USER)
    if "getpass" in sys.modules:
        vars(sys.modules["getpass"])["getpass"] = _getpass
