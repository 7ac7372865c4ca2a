"""The manual's examples run, its links lead somewhere, and its reference is complete."""

import argparse
import doctest
import gzip
import json
import re
import shlex
import shutil
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest

import linkcore
from linkcore.cli import COMMANDS, build_parser, main
from linkcore.linkage.attacks import ATTACKS
from linkcore.release.plan import parse_plan
from linkcore.release.protections import PROTECTIONS
from linkcore.release.settings import RiskSettings

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
LANGUAGES = "python", "sh", "powershell", "toml", "text"
GET_UV = "python3 -m pip install -qU --target build/uv uv"


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def name_of(path):
    return path.relative_to(ROOT).as_posix()


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder with the samples, one of which also stands in for the reader's `visits.csv`."""
    samples = shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    (tmp_path / "visits.csv").write_bytes(
        gzip.decompress((samples / "dense" / "a.csv.gz").read_bytes())
    )
    monkeypatch.chdir(tmp_path)
    with patch.dict(ATTACKS):
        yield


def run_shell(line, capsys):
    """Commands that install, serve or take minutes are only checked: others run those."""
    match shlex.split(line, comments=True):
        case []:
            pass
        case ["linkcore", command, *options] if command in COMMANDS:
            capsys.readouterr()
            assert main([command, *options]) == 0, line
            printed = capsys.readouterr().out
            assert json.loads(printed) if "--json" in options else printed.strip()
        case ["linkcore", *options]:
            build_parser().parse_args(options)
        case ["python", "-m", module, *_] if module.startswith(("benchmarks.", "training.")):
            assert (ROOT / f"{module.replace('.', '/')}.py").is_file(), line
        case _:
            assert line.startswith(f"{GET_UV} && build/uv/bin/uv run "), line
            assert GET_UV in text_of(".ci/run")


@pytest.mark.parametrize("page", [p for p in PAGES if BLOCK.search(text_of(p))], ids=name_of)
def test_the_examples_of_a_page_run_in_order(page, clone, capsys):
    variables = {}
    for language, code in BLOCK.findall(text_of(page)):
        assert language in LANGUAGES, f"Name the language of:\n{code}"
        if language == "python":
            exec(compile(code, name_of(page), "exec"), variables)
        elif language == "toml":
            parse_plan(code)
            Path("plan.toml").write_text(code)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                run_shell(line, capsys)


@pytest.mark.parametrize(
    "path", [p for p in sorted(ROOT.glob("linkcore/**/*.py")) if ">>> " in text_of(p)], ids=name_of
)
def test_the_examples_in_docstrings_hold(path):
    results = doctest.testmod(import_module(name_of(path).removesuffix(".py").replace("/", ".")))
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(page))
    ):
        target = page.parent / name if name else page
        assert target.is_file(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target).lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}


def test_the_readme_or_the_index_of_methods_lists_every_page():
    listed = re.findall(r"(\w[\w-]*\.md)\)", text_of("README.md") + text_of("docs/methods.md"))
    assert {page.name for page in PAGES[1:]} <= set(listed)


def options_of(parser):
    for action in parser._actions:
        yield from action.option_strings
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from options_of(command)


def test_the_manual_names_every_option_and_no_other():
    manual = text_of("docs/command-line.md") + text_of("docs/inputs.md")
    assert set(re.findall(r"--\w[\w-]*", manual)) == set(options_of(build_parser())) - {"-h"}


def test_the_manual_names_the_whole_api_and_every_key_of_a_plan():
    assert set(linkcore.__all__) <= set(re.findall(r"`(\w+)", text_of("docs/python.md")))
    keys = {*PROTECTIONS, *(field.name for field in fields(RiskSettings))}
    assert keys - {"attackers"} <= set(re.findall(r"`(\w+)", text_of("docs/plan.md")))
