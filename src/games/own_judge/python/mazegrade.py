"""What an instructor's judge plays a program with. docs/own-judge.md is the guide, and messages.rs the other end."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import mazegrade_board

__all__ = ["Game", "Program", "Reply"]

_CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_NUMBER_WORDS = {word: value for words in (_CARDINALS, _ORDINALS) for value, word in enumerate(words.split())}
_NUMBER_WORDS.update(single=1, once=1, twice=2)
# A minus sign stands apart from what is before it, so "1-100" is two positive numbers.
_NUMBER = re.compile(rf"(?:(?<![\w-])-)?\d+(?:,\d\d\d(?!\d))*(?:\.\d+)?|\b(?:{'|'.join(_NUMBER_WORDS)})\b")

# The judge's own `print` goes elsewhere, so that no text of a student's can pass for a message to the grader.
_grader = sys.stdout


class _Stopped(BaseException):
    """The program has used up the grader's budget."""


def _tell(kind: str, **details: object) -> None:
    _grader.write(json.dumps({kind: details}) + "\n")


def _ask(to: str, **details: object) -> Any:
    _tell("request", to=to, **details)
    answer = json.loads(sys.stdin.readline())
    if answer == "stopped":
        raise _Stopped
    return answer


class _Evidence:
    """What a ruling on a criterion rests on."""

    _id: dict[str, int] | None = None

    def passes(self, criterion: str) -> None:
        """The rule was kept here. A criterion needs this at least once, and no loss or doubt."""
        self._rule("pass", criterion, "", "", None)

    def loses(self, criterion: str, message: str, *, expected: str = "", hint: str | None = None) -> None:
        """The rule was broken. `expected` is shown beside what the program printed."""
        self._rule("lose", criterion, message, expected, hint)

    def doubts(self, criterion: str, message: str) -> None:
        """A person must decide, unless the criterion is lost elsewhere."""
        self._rule("doubt", criterion, message, "", None)

    def check(
        self, criterion: str, holds: object, message: str, *, expected: str = "", hint: str | None = None
    ) -> None:
        """Passes if `holds` is true, and otherwise loses."""
        if holds:
            self.passes(criterion)
        else:
            self.loses(criterion, message, expected=expected, hint=hint)

    def _rule(self, verdict: str, criterion: str, message: str, expected: str, hint: str | None) -> None:
        words = {"message": str(message), "expected": str(expected), "hint": hint and str(hint)}
        _tell("rule", verdict=verdict, criterion=str(criterion), on=self._id, **words)


class Reply(_Evidence):
    """All that a program printed for one line, up to its next move or its end."""

    def __init__(self, answer: Mapping[str, Any], opening: Reply | None) -> None:
        self._id = answer["id"]
        self._opening = opening or self
        self.text: str = answer["text"]
        self.ended: bool = answer["ended"]
        self.asked: bool = answer["asked"]
        fixed = {_shape(line) for line in opening.lines} if opening else set()
        self.lines: list[str] = [line.strip() for line in self.text.splitlines() if line.strip()]
        self.message = "\n".join(line for line in self.lines if _shape(line) not in fixed)

    @property
    def numbers(self) -> list[float]:
        """Those in `text`, in order. Small ones may be English words, such as "three" or "first"."""
        found = _NUMBER.findall(self.text.lower())
        return [_NUMBER_WORDS[each] if each.isalpha() else _value(each) for each in found]

    def board(self, rows: int, columns: int) -> list[list[str]] | None:
        """The cells of the last board of this size in `text`, row by row. An empty cell has no text."""
        return mazegrade_board.read(self.text, rows, columns)

    def says(self, pattern: str) -> bool:
        """Whether a regular expression is found in `message`, in any letter case."""
        return re.search(pattern, self.message, re.IGNORECASE | re.MULTILINE) is not None

    def means(self, **patterns: str) -> str | None:
        """The name of the pattern that is found first in a line of `message`, if the lines agree on one."""
        meanings = set()
        for line in self.message.splitlines():
            found = {name: re.search(pattern, line, re.IGNORECASE) for name, pattern in patterns.items()}
            starts = [(match.start(), name) for name, match in found.items() if match]
            if starts:
                meanings.add(min(starts)[1])
        return meanings.pop() if len(meanings) == 1 else None

    def instead(self, line: object) -> Reply:
        """The reply that this line would have got in the same game, in place of the one that was typed."""
        return Reply(_ask("branch", at=self._id, line=str(line)), self._opening)


class Game:
    """One run of the program, from its first move on."""

    def __init__(self, answer: Mapping[str, Any]) -> None:
        self._number: int = answer["id"]["game"]
        self.opening = Reply(answer, None)

    def type(self, line: object) -> Reply:
        """Types a line. After the game's end nothing is typed, and the reply is empty."""
        return Reply(_ask("type", game=self._number, line=str(line)), self.opening)


class Program(_Evidence):
    """The student's program. A ruling on it rests on all the games that were played."""

    def games(
        self,
        most: int,
        *,
        arguments: Sequence[str] = (),
        files: Mapping[str, str] | None = None,
        force_seed: bool = False,
    ) -> Iterator[Game]:
        """Starts games under new seeds. There are fewer if the program keeps crashing or hanging."""
        start = {"arguments": [str(word) for word in arguments], "files": dict(files or {}), "force_seed": force_seed}
        for _ in range(most):
            answer = _ask("start", **start)
            if answer == "no_game":
                return
            yield Game(answer)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _value(digits: str) -> float:
    return float(digits.replace(",", "")) if "." in digits or len(digits) > 300 else int(digits.replace(",", ""))
