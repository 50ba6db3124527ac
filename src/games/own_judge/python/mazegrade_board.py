"""Finds a board of a known size in a program's text, whatever its frame, labels and spacing."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby, product

Board = list[list[str]]

BLANKS = {".", "-", "_", "·"}
UPRIGHT = r"[|│┃║]"
RULE = re.compile(r"[\s|+=_─-╿-]*")
# A longer run of letters is a word.
CELL = re.compile(r"\d*|\S{1,2}")


def read(text: str, rows: int, columns: int) -> Board | None:
    """The last board in the text. Where two ways of cutting lines into cells both fit, the first counts."""
    cuts: list[Callable[[str], list[str]]] = [
        lambda line: between_bars(line, columns),
        lambda line: re.findall(r"\[([^]]*)]", line),
        lambda line: re.sub(UPRIGHT, " ", line).split(),
        lambda line: list(line.strip()),
    ]
    # A blank line may part two boards, or two rows of one.
    lines = text.splitlines()
    for cut, kept in product(cuts, [lines, [line for line in lines if line.strip()]]):
        found = [row_or_rule(line, as_row(cut(line), columns)) for line in kept]
        blocks = [[row or [] for row in block] for _, block in groupby(found, key=lambda row: row is None)]
        boards = [board for block in blocks if (board := as_board(block, rows))]
        if boards:
            return boards[-1]
    return None


def between_bars(line: str, columns: int) -> list[str]:
    parts = re.split(UPRIGHT, line)
    return parts[1:-1] if len(parts) == columns + 2 else parts if len(parts) == columns else []


def as_row(parts: list[str], columns: int) -> list[str] | None:
    """The cells, without a label before them."""
    cells = ["" if part.strip() in BLANKS else part.strip() for part in parts]
    if len(cells) == columns + 1 and cells[0].rstrip(":").isalnum():
        del cells[0]
    return cells if len(cells) == columns and all(CELL.fullmatch(cell) for cell in cells) else None


def row_or_rule(line: str, row: list[str] | None) -> list[str] | None:
    """A rule such as `---+---+---` has no cells, but `- - -` and `_|_|_` are rows of empty ones."""
    is_rule = line.strip() and RULE.fullmatch(line) and (row is None or any(row))
    return [] if is_rule else row


def as_board(block: Board, rows: int) -> Board | None:
    """The block's rows, without rules, labels, or the padding of cells that are several lines tall."""
    drawn = [row for row in block if row]
    if len(drawn) == rows + 1 and (counts_up(drawn[0]) or counts_up(drawn[-1])):
        return drawn[1:] if counts_up(drawn[0]) else drawn[:-1]
    bands = [list(band) for is_row, band in groupby(block, key=bool) if is_row]
    if len(bands) == rows and all(sum(map(any, band)) <= 1 for band in bands):
        return [max(band, key=any) for band in bands]
    # `-|-|-` between the rows is a rule.
    if len(drawn) == 2 * rows - 1 and not any(map(any, drawn[1::2])):
        return drawn[::2]
    return drawn if len(drawn) == rows else None


def counts_up(labels: list[str]) -> bool:
    values = [int(label) if label.isdecimal() else ord(label[0]) for label in labels if label]
    return bool(values) and values == list(range(values[0], values[0] + len(labels)))
