"""Grades every fixture by `grade`, by `check` and by the Gradescope bundle, and fails if a verdict differs.

Usage: python3 tests/measure/same-verdicts.py MAZEGRADE [SPEC]...
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"

Verdicts = dict[str, tuple[str, float]]


def run(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout


def write_fixtures(mazegrade: Path, spec: str, folder: Path) -> None:
    """A folder for each fixture, made as docs/spec-reference.md describes."""
    shutil.copytree(FIXTURES / spec / "submissions", folder)
    for manifest in folder.rglob("Cargo.toml.in"):
        manifest.rename(manifest.with_suffix(""))
    for listing in sorted((FIXTURES / spec).glob("*.toml")):
        for fixture in tomllib.loads(listing.read_text())["fixture"]:
            home, origin = folder / fixture["name"], fixture.get("from", "")
            if origin.startswith("starter:"):
                run(mazegrade, "starter", spec, "--lang", origin.removeprefix("starter:"), home)
            elif origin:
                shutil.copytree(folder / origin, home)
            change(home, fixture)


def change(home: Path, fixture: dict[str, Any]) -> None:
    for name in fixture.get("remove", []):
        (home / name).unlink()
    for name, text in fixture.get("add", {}).items():
        (home / name).write_text(text)
    for edit in fixture.get("edit", []):
        paths = [home / edit["file"]] if "file" in edit else filter(Path.is_file, home.rglob("*"))
        [path] = [path for path in paths if edit["old"] in path.read_text()]
        path.write_text(path.read_text().replace(edit["old"], edit["new"]))


def verdicts_in(result: dict[str, Any]) -> Verdicts:
    return {criterion["id"]: (criterion["verdict"], criterion["score"]) for criterion in result["criteria"]}


def by_bundle(bundle: Path, submission: Path) -> Verdicts:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        zipfile.ZipFile(bundle).extractall(root / "source")
        shutil.copytree(submission, root / "submission")
        run("sh", shutil.copy(root / "source/run_autograder", root))
        tests = json.loads((root / "results/results.json").read_text()).get("tests", [])
    return {test["name"]: (test["tags"][0], test["score"]) for test in tests if "tags" in test}


def agrees(mazegrade: Path, spec: str, work: Path, graded: dict[str, Any]) -> bool:
    submission = work / "class" / graded["id"]
    [checked] = json.loads(run(mazegrade, "check", spec, submission, "--format", "json"))["submissions"]
    is_same = verdicts_in(graded) == verdicts_in(checked) == by_bundle(work / "bundle.zip", submission)
    if not is_same or graded["status"] == "grader-error":
        print(f"{spec}: {graded['id']} differs, or was not graded", flush=True)
        return False
    return True


def compare(mazegrade: Path, spec: str) -> bool:
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(os.cpu_count()) as pool:
        work = Path(name)
        write_fixtures(mazegrade, spec, work / "class")
        run(mazegrade, "export", "gradescope", spec, work / "bundle.zip")
        results = json.loads(run(mazegrade, "grade", spec, work / "class", "--out", work / "out", "--format", "json"))
        agreed = list(pool.map(partial(agrees, mazegrade, spec, work), results["submissions"]))
    print(f"{spec}: the three agree on {sum(agreed)} of {len(agreed)} fixtures", flush=True)
    return all(agreed)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    specs = sys.argv[2:] or sorted(path.name for path in FIXTURES.iterdir())
    outcomes = [compare(Path(sys.argv[1]).resolve(), spec) for spec in specs]
    sys.exit(0 if all(outcomes) else 1)
