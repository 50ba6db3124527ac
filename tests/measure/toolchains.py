"""Verifies one language's correct fixtures with the compiler that PATH and JAVA_HOME lead to.

Usage: python3 tests/measure/toolchains.py MAZEGRADE cpp|java|rust [OPTION OF verify]...
"""

import subprocess
import sys
import tomllib
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"


def correct_fixtures(folder: Path, language: str) -> list[str]:
    """The submissions in a language, and the correct fixtures that are made from them."""
    listings = (tomllib.loads(path.read_text()) for path in folder.glob("correct.toml"))
    entries = {entry["name"]: entry for listing in listings for entry in listing["fixture"]}

    def origin(name: str) -> str:
        return origin(entries[name]["from"]) if "from" in entries.get(name, {}) else name

    names = {path.name for path in folder.glob("submissions/*")} | set(entries)
    return sorted(name for name in names if origin(name).startswith(f"{language}-"))


def holds(mazegrade: str, language: str, options: list[str], folder: Path) -> bool:
    only = [f"--only={name}" for name in correct_fixtures(folder, language)]
    return not only or subprocess.run([mazegrade, "verify", folder.name, *only, *options], check=False).returncode == 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    outcomes = [holds(sys.argv[1], sys.argv[2], sys.argv[3:], folder) for folder in sorted(FIXTURES.iterdir())]
    sys.exit(0 if all(outcomes) else 1)
