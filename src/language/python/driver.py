"""Runs one scenario's code on a student's modules. driver.rs appends the lines that call `run`."""

from __future__ import annotations

import builtins
import io
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import NoReturn, TextIO


class NoInputError(BaseException):
    """Not an `Exception`, so that a loop which asks again after a bad answer does not catch it."""


class Muted:
    """A statement may keep `sys.stdout` for later, so this passes everything on once the statement is over."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream
        self.is_muted = True

    def write(self, text: str) -> int:
        return len(text) if self.is_muted else self.stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


def refuse_input(*_: object) -> NoReturn:
    raise NoInputError


def quietly(statement: str, row: int, functions: list[str]) -> None:
    """Runs a top-level statement of the calling module, so that it neither prints, reads nor stops anything."""
    caller = sys._getframe(1)
    names = caller.f_globals
    before = {name: names.get(name, vars(builtins).get(name)) for name in functions}
    streams = {name: vars(sys)[name] for name in ("stdin", "stdout", "stderr")}
    muted = {name: Muted(streams[name]) for name in ("stdout", "stderr")}
    real_input = builtins.input
    vars(sys).update(muted, stdin=io.StringIO())
    vars(builtins)["input"] = refuse_input
    try:  # noqa: SIM105
        exec(compile("\n" * row + statement, caller.f_code.co_filename, "exec"), names)
    except BaseException:
        pass
    vars(sys).update(streams)
    vars(builtins)["input"] = real_input
    for stream in muted.values():
        stream.is_muted = False
    # `area = area(3)` must not take the function away.
    names.update({name: old for name, old in before.items() if callable(old) and not callable(names.get(name))})


def load(path: str) -> ModuleType:
    """Loads a file that `import` cannot name, such as `lab 3.py`."""
    here = os.path.dirname(sys._getframe().f_code.co_filename)
    module = sys.modules[path] = type(sys)(path)
    module.__file__ = os.path.abspath(path)
    SourceFileLoader(path, os.path.normpath(os.path.join(here, path))).exec_module(module)
    return module


def run(
    snippets: list[str], uses: list[list[str]], modules: list[ModuleType], usual: dict[str, object], end_mark: str
) -> None:
    number = int(sys.argv.pop())
    names = {**usual, "__name__": "__main__", "print": PRINT}
    for name in set(uses[number]) - {"print", "__name__"}:
        home = next((module for module in modules if name in vars(module)), None)
        if home:
            names[name] = vars(home)[name]
        elif name not in names and name not in vars(builtins) and "import *" not in snippets[number]:
            # Raised here, since the code may catch what is raised within it and take that for an answer.
            raise NameError(f"name '{name}' is not defined")
    exec(compile(snippets[number], "the scenario's code", "exec", dont_inherit=True), names)
    sys.stdout.write(end_mark)


PRINT = print
vars(builtins)["mazegrade_quietly"] = quietly
