"""Stands in for Python's sources of randomness, and draws them all from the game's seed."""

from __future__ import annotations

import _random
import os
import sys

_Twister = _random.Random
_entropy = _Twister(0)
# Mixed into the seeds that the program chooses itself. Zero unless the seed is forced.
_salt = 0


class _Seeded(_random.Random):
    """The base of `random.Random`. With a seed of the program's own it gives the usual numbers."""

    def seed(self, value: object = None, /) -> None:
        if value is None:
            value = _entropy.getrandbits(128)
        elif _salt:
            value = hash(value) ^ _salt
        super().seed(value)


def _urandom(size: int, /) -> bytes:
    return _entropy.getrandbits(8 * size).to_bytes(size, "little")


def put_in() -> None:
    """Must come before `random` is imported. `secrets`, `uuid` and NumPy all draw on `os.urandom`."""
    vars(_random)["Random"] = _Seeded
    os.urandom = _urandom


def reset(seed: int, force: bool) -> None:
    global _salt
    _entropy.seed(seed % 2**64)
    drawn = _entropy.getrandbits(63)
    _salt = drawn if force else 0
    if "random" in sys.modules:
        sys.modules["random"].seed()


def between(low: int, high: int) -> int:
    return low + _entropy.getrandbits(128) % (high - low)
