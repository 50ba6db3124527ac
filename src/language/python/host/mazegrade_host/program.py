"""Loads the student's program, and runs it as `python FILE` would."""

from __future__ import annotations

import _thread
import atexit
import builtins
import gc
import os
import site
import sys
from importlib.machinery import PathFinder, SourceFileLoader

from . import chance, clock, crash, machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from threading import ExceptHookArgs

# Standard modules that do nothing on import but take time. Loaded once, they serve all of a program's games.
PRELOADED = """
    calendar collections copy csv dataclasses decimal enum fractions functools getpass itertools json math
    pathlib random re secrets statistics string textwrap threading traceback typing
""".split()  # noqa: SIM905
# The host's own calls must not count against a program's depth of recursion.
HOST_FRAMES = 6


class Program:
    def __init__(self, arguments: list[str]) -> None:
        """The arguments are those that hosted.rs gives. A list has `|` between its items."""
        sources, entry, self.package, sleep_seconds = arguments[:4]
        libraries, other_roots, imports = ([item for item in each.split("|") if item] for each in arguments[4:])
        self.sources = os.path.join(sources, "")
        self.entry = os.path.normpath(os.path.join(sources, entry))
        self.home = os.path.dirname(self.entry)
        self.folder = os.getcwd()
        self.sleep_seconds = int(sleep_seconds)

        del sys.path[0]
        self.preload(imports)
        # Programs look for their data in the first of these too.
        sys.path[:] = [self.folder, self.home, *sys.path, *libraries, *other_roots]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        sys.setrecursionlimit(sys.getrecursionlimit() + HOST_FRAMES)
        self.code = SourceFileLoader("__main__", self.entry).get_code("__main__")

    def preload(self, imports: list[str]) -> None:
        # Python was started without `site`, which is slow to search and gives these.
        site.setquit()
        site.sethelper()
        site.setcopyright()
        chance.put_in()
        clock.put_in(self.sources)
        always_loaded = set(sys.modules)
        if "datetime" in imports:
            clock.put_in_datetime()
        if "locale" in imports:
            from . import locales

            locales.put_in()
        for name in imports:
            if name in PRELOADED:
                __import__(name)
        machine.put_in()
        if "threading" in sys.modules:
            vars(sys.modules["threading"])["excepthook"] = self.on_thread_crash
        # A file beside the program hides the standard module of its name. The program's own file does not:
        # whether a math.py can import `math` differs between systems.
        for file in set(os.listdir(self.home)) - {os.path.basename(self.entry)}:
            if file.endswith(".py") and file[:-3] not in always_loaded:
                sys.modules.pop(file[:-3], None)

    def find_spec(self, name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        """Finds a module as usual, and gives one of the student's the `__file__` that `seen_at` makes."""
        spec = PathFinder.find_spec(name, path or [entry for entry in sys.path if entry != self.folder])
        if spec and spec.origin and spec.origin.startswith(self.sources):
            spec.origin = self.seen_at(spec.origin)
        return spec

    def seen_at(self, file: str) -> str:
        """Programs look for their data beside `__file__`, so each file seems to be in the working folder."""
        is_below_home = file.startswith(os.path.join(self.home, ""))
        return os.path.join(self.folder, os.path.relpath(file, self.home if is_below_home else self.sources))

    def play(self, seed: int, force: bool, arguments: list[str], next_line: Callable[[], bytes]) -> None:
        """If this returns, the interpreter must end as usual, which saves the files that were left open."""
        chance.reset(seed, force)
        clock.reset(self.sleep_seconds)
        machine.attach_keyboard(next_line)
        # From here on the collector sees only the program's own objects.
        gc.freeze()
        main = type(sys)("__main__")
        vars(main).update(__file__=self.seen_at(self.entry), __package__=self.package or None, __builtins__=builtins)
        sys.modules["__main__"] = main
        sys.argv = [os.path.basename(self.entry), *arguments]
        try:
            exec(self.code or "", vars(main))
        except SystemExit:
            raise
        except BaseException as error:
            self.report_crash(error)
            sys.exit(1)
        end_early()

    def on_thread_crash(self, ending: ExceptHookArgs) -> None:
        """A game can outlive a helper thread, but not the thread that reads the moves."""
        if ending.exc_value and ending.exc_type is not SystemExit and _thread.get_ident() == clock.reader:
            self.report_crash(ending.exc_value)
            os._exit(1)

    def report_crash(self, error: BaseException) -> None:
        crash.report(error, self.sources, os.path.join(self.folder, ""))


def end_early() -> None:
    """An orderly end takes longer than a short game, so it is skipped where it has nothing to do for the program."""
    has_work = (
        atexit._ncallbacks() > 0
        or "threading" in sys.modules
        or any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
    )
    screen = sys.__stdout__
    if not has_work and screen and screen is sys.stdout and not screen.closed:
        screen.flush()
        os._exit(0)
