import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from linkcore.ui.navigation import SCREENS

ROOT = Path(__file__).resolve().parents[1]
PROBE = """
from linkcore.core.paths import DASHBOARD_DIR

print(DASHBOARD_DIR)
"""


def test_the_wheel_holds_the_dashboard_and_its_samples(tmp_path):
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    site = tmp_path / "site"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    found = subprocess.check_output(
        [sys.executable, "-c", PROBE],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        text=True,
    )
    dashboard = site.resolve() / "linkcore" / "dashboard"
    assert found.strip() == str(dashboard)
    pages = [f"pages/{screen.name}.py" for screen in SCREENS]
    assets = ["../ui/assets/style.css", "../figures/outlines.json"]
    samples = [path.relative_to(ROOT) for path in ROOT.glob("sample_data/*/*")]
    assert samples
    for name in ["app.py", ".streamlit/config.toml", *pages, *assets, *samples]:
        assert (dashboard / name).is_file(), name


def test_every_dependency_has_a_tested_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    assert needed <= set(re.findall(r"^(\S+)==", (ROOT / "requirements.txt").read_text(), re.M))


def test_every_page_is_in_the_navigation():
    assert {page.stem for page in (ROOT / "pages").glob("*.py")} == {s.name for s in SCREENS}


def test_the_settings_keep_the_dashboard_on_this_computer():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert set(config["server"]["allowedHosts"]) == {"127.0.0.1", "localhost"}
    assert config["server"]["headless"]
    assert not config["browser"]["gatherUsageStats"]
    assert config["client"]["showErrorDetails"] == "none"
