"""Loads the judge, tells the grader its settings, and runs it."""

from __future__ import annotations

import contextlib
import io
import sys

import mazegrade


class Trace(io.TextIOBase):
    """Where the judge's own `print` goes: `mazegrade check --trace` shows it."""

    unfinished = ""

    def write(self, text: str) -> int:
        *lines, self.unfinished = (self.unfinished + text).split("\n")
        for line in lines:
            mazegrade._tell("print", text=line)
        return len(text)


def main() -> None:
    vars(sys).update(stdout=Trace(), stderr=Trace())
    import judge

    moves = [str(move) for move in getattr(judge, "MOVES", [])]
    blocking = getattr(judge, "BLOCKING", [])
    mazegrade._tell("settings", moves=moves, crashes_cost=judge.CRASHES_COST, blocking=blocking)
    with contextlib.suppress(mazegrade._Stopped):
        judge.judge(mazegrade.Program())
    mazegrade._tell("done")


main()
