"""Describes an uncaught exception to the grader, in place of a traceback. The other end is crash.rs."""

from __future__ import annotations

import errno
import os

from . import wire

# What goes wrong with a file or a stream on any machine.
USUAL_ERRORS = (
    errno.EBADF,
    errno.EEXIST,
    errno.EINVAL,
    errno.EISDIR,
    errno.EMFILE,
    errno.ENAMETOOLONG,
    errno.ENOENT,
    errno.ENOTDIR,
    errno.ENOTEMPTY,
)


def report(error: BaseException, sources: str, folder: str) -> None:
    """Gives the exception's class and message, the innermost line of the student's, and what was missing.

    `sources` holds the student's modules and `folder` is the working folder. Both end with a separator.
    """
    places = places_of(error)
    own = [f"{file[len(sources) :]}:{line}" for file, line in places if file.startswith(sources)]
    try:
        message = str(error)[:1000]
    except Exception:
        message = ""
    # The folders' names change from run to run.
    message = message.replace(sources, "").replace(folder, "")
    place = own[-1].replace(os.sep, "/") if own else ""
    wire.report("crash", type(error).__name__, message, place, *lack_behind(error, sources, folder))


def places_of(error: BaseException) -> list[tuple[str, int]]:
    """Files and lines, the innermost last."""
    places = []
    trace = error.__traceback__
    while trace:
        places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
        trace = trace.tb_next
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    return places


def lack_behind(error: BaseException, sources: str, folder: str) -> tuple[str, str]:
    """The kind and the name of what the student's own machine may have had. Both are empty for a plain mistake."""
    if isinstance(error, ModuleNotFoundError):
        return "module", error.name or ""
    if not isinstance(error, OSError):
        return "", ""
    name = error.filename if isinstance(error.filename, str) else ""
    raised_in = places_of(error)[-1][0]
    if os.path.basename(raised_in) == "subprocess.py":
        return "program", name
    path = os.path.normpath(name)
    is_inside = os.path.join(path, "").startswith(folder)
    is_above = not is_inside and path.startswith(os.path.join(os.path.dirname(os.path.dirname(folder)), ""))
    if is_above or (is_inside and path.endswith(".py")):
        return "file", os.path.basename(path)
    is_own_idea = error.errno is None and raised_in.startswith(sources)
    return ("", "") if is_own_idea or error.errno in USUAL_ERRORS else ("system", "")
