"""Compiles sources without running them, and tries the imports of libraries. The other end is toolchain.rs."""

from __future__ import annotations
import __future__

import marshal
import os
import sys
from _frozen_importlib_external import MAGIC_NUMBER, cache_from_source

from . import wire

# PEP 552: the interpreter takes such a file without a look at its source.
UNCHECKED_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def main() -> None:
    """Arguments: whether to put off annotations as Python 3.14 does, the folders of libraries, and then tasks."""
    defers_annotations, libraries, *tasks = sys.argv[1:]
    sys.path[:] = [*sys.path[1:], *filter(None, libraries.split("|"))]
    for task in tasks:
        word, _, subject = task.partition(":")
        if word == "compile":
            compile_file(subject, defers_annotations == "true" and sys.version_info < (3, 14))
        elif not (is_found(subject) if word == "find" else succeeds(subject)):
            wire.report("absent", subject)
    wire.report("done")
    # An orderly end takes as long as the work.
    os._exit(0)


def compile_file(name: str, defers_annotations: bool) -> None:
    path = os.path.abspath(name)
    # As text, so that a line which declares the file's former encoding has no effect.
    with open(path, encoding="utf-8", errors="replace") as file:
        text = file.read()
    # Put off, they are strings, which code that reads them would notice.
    flags = __future__.annotations.compiler_flag if defers_annotations and "annotation" not in text else 0
    try:
        code = marshal.dumps(compile(text, path, "exec", flags, dont_inherit=True))
    except SyntaxError as error:
        place = (str(error.lineno or 1), str(error.offset or 0))
        wire.report("error", name, *place, f"{type(error).__name__}: {error.msg}")
    except (ValueError, MemoryError, RecursionError) as error:
        wire.report("error", name, "1", "0", f"{type(error).__name__}: {error}")
    else:
        compiled = cache_from_source(path)
        os.makedirs(os.path.dirname(compiled), exist_ok=True)
        with open(compiled, "wb") as output:
            output.write(UNCHECKED_HEADER + code)


def is_found(module: str) -> bool:
    return module in sys.modules or any(finder.find_spec(module, None) for finder in sys.meta_path)


def succeeds(import_statement: str) -> bool:
    """None of the student's folders is on the path, so this runs only a library's code."""
    try:
        exec(import_statement, {})
    except BaseException:
        return False
    return True
