"""Outside programs and files that some tests need."""

import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SEARCH_PATH = os.pathsep.join(
    [
        str(ROOT / ".tools/bin"),
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)),
    ]
)


def missing(what, install):
    """Skip with the command that installs it. CI sets REQUIRE_PROGRAMS, and then fails instead."""
    stop = pytest.fail if os.environ.get("REQUIRE_PROGRAMS") else pytest.skip
    stop(f"needs {what}: {install}")


def program(name, install):
    return shutil.which(name, path=SEARCH_PATH) or missing(name, install)


def node_package(name):
    path = ROOT / "node_modules" / name
    return path if path.is_dir() else missing(name, "npm install")


def upstream_vectors(name):
    path = ROOT.parent / "shared/vectors" / f"{name}.vectors.json"
    if not path.exists():
        pytest.skip(f"upstream's {path.name} is not beside the checkout")
    return json.loads(path.read_text())
