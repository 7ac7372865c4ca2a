"""What Windows and locked-down computers lack, imitated on this one."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from linkcore.cli import COMMANDS

CORE = Path(__file__).resolve().parents[1] / "linkcore" / "core"
LOOP = """
from linkcore.core.arrays import compiled
from linkcore.step import step

@compiled
def loop(x):
    return step(x)
"""
STEP = """
from linkcore.core.arrays import inlined
from linkcore.size import SIZE

@inlined
def step(x):
    return x + SIZE
"""
RUN_LOOP = "from linkcore.loop import loop; print(loop(1), sum(loop.stats.cache_hits.values()))"


def python(*arguments, cwd=None, **variables):
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, cwd=cwd, env=os.environ | variables
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.decode("cp1252").strip()


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The real decorators, in a package with a loop that depends on two other files."""
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    shutil.copytree(CORE, tmp_path / "linkcore" / "core")
    for name, source in {"__init__": "", "loop": LOOP, "step": STEP, "size": "SIZE = 1"}.items():
        (tmp_path / "linkcore" / f"{name}.py").write_text(source)
    return tmp_path / "linkcore"


def test_machine_code_is_reused_until_a_file_that_it_builds_in_changes(package):
    assert python("-c", RUN_LOOP, cwd=package.parent) == "2 0"
    assert python("-c", RUN_LOOP, cwd=package.parent) == "2 1"
    (package / "size.py").write_text("SIZE = 100")
    assert python("-c", RUN_LOOP, cwd=package.parent) == "101 0"


def test_loops_run_where_no_cache_can_be_written(package):
    (wall := package / "__pycache__").touch()  # a file in a folder's place stops even root
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(wall))
    assert python("-c", RUN_LOOP, cwd=package.parent, **homes) == "2 0"


def test_output_survives_a_narrow_character_set(tmp_path):
    (path := tmp_path / "Łódź.csv").write_text("user,time,place\na,2024-03-01,x\n")
    printed = python("-m", "linkcore", "inspect", path, PYTHONIOENCODING="cp1252")
    assert printed.startswith(r"\u0141ód\u017a.csv")


@pytest.mark.parametrize("command", COMMANDS)
def test_help_needs_no_escapes_in_a_narrow_character_set(command):
    printed = python("-m", "linkcore", command, "--help", PYTHONIOENCODING="cp1252")
    assert printed.startswith("usage") and "\\u" not in printed
