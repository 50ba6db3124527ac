"""Runs one scenario's code on a student's modules. driver.rs appends the lines that call `run`."""

from __future__ import annotations

import builtins
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import IO, Any


class NoInputError(BaseException):
    """Not an `Exception`, so that a loop which asks again after a bad answer does not catch it."""


class Quiet:
    """Within it nothing is printed or read. Code may keep `input` or a stream for later, which then works again."""

    def __enter__(self) -> None:
        self.is_on = True
        self.streams = {name: vars(sys)[name] for name in ("stdin", "stdout", "stderr")}
        self.real_input = builtins.input
        vars(sys).update({name: QuietStream(stream, self) for name, stream in self.streams.items()})
        vars(builtins)["input"] = self.guarded(self.real_input)

    def __exit__(self, *_: object) -> None:
        self.is_on = False
        vars(sys).update(self.streams)
        vars(builtins)["input"] = self.real_input

    def guarded(self, read: Callable[..., object]) -> Callable[..., object]:
        def read_unless_quiet(*arguments: object) -> object:
            if self.is_on:
                raise NoInputError
            return read(*arguments)

        return read_unless_quiet


class QuietStream:
    def __init__(self, stream: IO[Any], quiet: Quiet) -> None:
        self.stream = stream
        self.quiet = quiet

    def write(self, text: str) -> int:
        return len(text) if self.quiet.is_on else self.stream.write(text)

    def __iter__(self) -> object:
        return self.quiet.guarded(iter)(self.stream)

    def __getattr__(self, name: str) -> object:
        member = getattr(self.stream, name)
        if name == "buffer":
            return QuietStream(member, self.quiet)
        return self.quiet.guarded(member) if name in ("read", "readline", "readlines") else member


def quietly(statement: str, row: int, functions: list[str]) -> None:
    """Runs a top-level statement of the calling module, so that it neither prints, reads nor stops anything."""
    caller = sys._getframe(1)
    names = caller.f_globals
    before = {name: names.get(name, vars(builtins).get(name)) for name in functions}
    try:
        with Quiet():
            exec(compile("\n" * row + statement, caller.f_code.co_filename, "exec"), names)
    except BaseException:
        pass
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
