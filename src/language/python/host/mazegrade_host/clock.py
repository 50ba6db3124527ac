"""Stands in for the clocks and for sleep. Time passes when the program sleeps, looks, or reads a line."""

from __future__ import annotations

import _thread
import gc
import os
import sys
import time

from . import chance, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SECOND = 10**9
# Games begin at a seeded moment of 2025.
EARLIEST = 1_735_689_600 * SECOND
YEAR = 365 * 24 * 3600 * SECOND
# What a look at the clock takes, so that a loop which waits for it ends.
LOOK = 100_003

_real: dict[str, Any] = dict(vars(time))
_now = EARLIEST
_slept_in_turn = 0
_most_in_turn = 0
# The thread that last read a line.
reader = 0


def reset(most_seconds_in_turn: int) -> None:
    global _now, _most_in_turn
    _now = chance.between(EARLIEST, EARLIEST + YEAR)
    _most_in_turn = most_seconds_in_turn * SECOND


def pass_while_typing() -> None:
    global _now, _slept_in_turn
    _now += chance.between(SECOND, 3 * SECOND)
    _slept_in_turn = 0


def _nanoseconds() -> int:
    global _now
    _now += LOOK
    return _now


def _seconds() -> float:
    return _nanoseconds() / SECOND


def _sleep(seconds: float) -> None:
    global _now, _slept_in_turn
    is_valid = isinstance(seconds, (int, float)) and 0 <= seconds < float("inf")
    # A thread that ticks beside the game would spin if its sleeps took no time.
    if not is_valid or (_thread._count() > 0 and _thread.get_ident() != reader):
        _real["sleep"](seconds)
        return
    _now += int(seconds * SECOND)
    _slept_in_turn += int(seconds * SECOND)
    if _slept_in_turn > _most_in_turn:
        wire.report("overslept")
        os._exit(1)


def _at_this_moment(name: str) -> Callable[..., object]:
    return lambda seconds=None: _real[name](_seconds() if seconds is None else seconds)


def _strftime(pattern: str, moment: time.struct_time | None = None) -> object:
    return _real["strftime"](pattern, moment or _real["localtime"](_seconds()))


def _asctime(moment: time.struct_time | None = None) -> object:
    return _real["asctime"](moment or _real["localtime"](_seconds()))


class _StandIn:
    """Only the student's own code gets virtual time. A library that waits with a timeout needs the real one."""

    def __init__(self, name: str, virtual: Callable[..., object], sources: str) -> None:
        self.__name__ = name
        self.virtual = virtual
        self.sources = sources

    def __call__(self, *arguments: object) -> object:
        is_students = sys._getframe(1).f_code.co_filename.startswith(self.sources)
        return (self.virtual if is_students else _real[self.__name__])(*arguments)


def put_in(sources: str) -> None:
    """`sources` is the folder of the student's files."""
    virtual: dict[str, Callable[..., object]] = {"sleep": _sleep, "strftime": _strftime, "asctime": _asctime}
    for name in ("time", "monotonic", "perf_counter", "process_time"):
        virtual[name] = _seconds
        virtual[name + "_ns"] = _nanoseconds
    for name in ("localtime", "gmtime", "ctime"):
        virtual[name] = _at_this_moment(name)
    vars(time).update({name: _StandIn(name, function, sources) for name, function in virtual.items()})


def put_in_datetime() -> None:
    """Changes the built-in classes themselves. A subclass would show in `repr`, `type` and `isinstance`."""
    import datetime

    date_members, datetime_members = (gc.get_referents(vars(each))[0] for each in (datetime.date, datetime.datetime))
    date_members["today"] = classmethod(lambda cls: cls.fromtimestamp(_seconds()))
    datetime_members["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(_seconds(), tz))
    datetime_members["utcnow"] = classmethod(lambda cls: cls.now(datetime.timezone.utc).replace(tzinfo=None))
