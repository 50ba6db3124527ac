"""Prints src/language/python/additions.txt: the names that each release added to what a first course uses.

Usage: python3 tests/measure/additions/python.py PYTHON...     (one of each release, from 3.9 on, in order)
"""

import json
import subprocess
import sys

MODULES = """
    abc array bisect calendar collections contextlib copy csv dataclasses datetime decimal enum fractions functools
    glob heapq io itertools json math operator os.path pathlib random re secrets statistics string textwrap types
    typing uuid warnings
"""
TYPES = """
    builtins.bytes builtins.dict builtins.float builtins.int builtins.list builtins.set builtins.str builtins.tuple
    collections.Counter collections.deque datetime.date datetime.datetime datetime.time fractions.Fraction
    pathlib.PosixPath random.Random
"""
QUESTION = """
import importlib, json, sys
owners = {name: importlib.import_module(name) for name in sys.argv[1].split()}
for path in sys.argv[2].split():
    module, name = path.split(".")
    # As an error message names it.
    owners[path if module == "datetime" else name] = getattr(importlib.import_module(module), name)
names = {name: list(getattr(owner, "__all__", dir(owner))) for name, owner in owners.items()}
print(json.dumps([sys.version_info[1], names]))
"""


def names_in(python: str) -> tuple[int, dict[str, list[str]]]:
    answer = subprocess.run([python, "-c", QUESTION, MODULES, TYPES], capture_output=True, text=True, check=True)
    release, names = json.loads(answer.stdout)
    return release, names


def main() -> None:
    _, earlier = names_in(sys.argv[1])
    for python in sys.argv[2:]:
        release, names = names_in(python)
        for owner, members in sorted(names.items()):
            added = sorted(name for name in set(members) - set(earlier[owner]) if not name.startswith("_"))
            if added:
                print(f"3.{release}", owner, *added)
        earlier = names


if __name__ == "__main__":
    main()
