"""The rules of docs/architecture.md, checked on the source. Imports inside functions count."""

import ast
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

from linkcore.release.protections import PROTECTIONS

ROOT = Path(__file__).resolve().parents[1]
LAYERS = [
    {"core"},
    {"records"},
    {"io"},
    {"linkage", "graphs", "simulation"},
    {"release"},
    {"attack"},
    {"risk"},
    {"lesson", "api"},
    {"figures"},
    {"report"},
    {"cli"},
    {"ui"},
    {"__init__", "__main__", "pages", "app"},
]
LAYER_OF = {part: number for number, parts in enumerate(LAYERS) for part in parts}
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("linkcore/**/*.py")]
}


def part_of(module):
    """The name under which `LAYERS` lists a module."""
    first, second, *_ = [*module.split("."), "__init__"]
    return second if first == "linkcore" else first


def names_used(source):
    """The dotted name of all that a file imports, and of the attributes it takes from those."""
    nodes, bound = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "Imports are absolute."
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            bound |= {alias.asname or alias.name: prefix + alias.name for alias in node.names}
            yield from (prefix + alias.name for alias in node.names)
    for node in nodes:
        if isinstance(node, ast.Attribute) and (owner := ast.unparse(node.value)) in bound:
            yield f"{bound[owner]}.{node.attr}"


@cache
def used_by(module):
    return set(names_used(FILES[module].read_text(encoding="utf-8")))


def imported_by(module):
    """Linkcore's modules among those that this one imports."""
    found = set()
    for name in used_by(module):
        while name and name not in FILES:
            name = name.rpartition(".")[0]
        found.add(name)
    return found - {"", module}


def reachable_from(modules):
    found = set(modules)
    while more := set().union(*map(imported_by, found)) - found:
        found |= more
    return found


def test_imports_in_functions_and_attributes_of_modules_are_seen():
    source = "def late():\n    from linkcore.ui import state as s\n    s._visit()"
    assert set(names_used(source)) == {
        "linkcore.ui.state",
        "linkcore.ui.state._visit",
    }


def test_every_module_has_a_layer():
    assert set(map(part_of, FILES)) == set(LAYER_OF)


def test_imports_run_one_way():
    assert not [
        f"{module} imports {other}"
        for module in FILES
        for other in imported_by(module)
        if part_of(other) != part_of(module)
        and LAYER_OF[part_of(other)] >= LAYER_OF[part_of(module)]
    ]


def test_no_modules_import_each_other_in_a_circle():
    order = TopologicalSorter({module: imported_by(module) for module in FILES}).static_order()
    assert set(order) == set(FILES)


def test_only_the_dashboard_imports_streamlit():
    users = {
        (module if part_of(module) not in ("ui", "pages", "app") else "dashboard", name)
        for module in FILES
        for name in used_by(module)
        if name.split(".")[0] == "streamlit"
    }
    # The command that starts the server calls Streamlit's own command line, and draws nothing.
    launcher = ("linkcore.cli.serve", "streamlit.web.cli.main")
    assert {module for module, _ in users - {launcher}} == {"dashboard"}


def test_no_attack_can_reach_the_truth():
    reached = reachable_from(["linkcore.linkage.attacks", "linkcore.graphs.matching.kernels"])
    assert {"linkcore.linkage.combined.attack", "linkcore.graphs.profile.attack"} <= reached
    scorers = {"linkcore.linkage.evaluation", "linkcore.records.study", "linkcore.io.truth"}
    assert scorers <= set(FILES)
    assert not reached & scorers


def test_no_module_uses_the_private_names_of_another():
    assert not [
        f"{module} uses {name}"
        for module in FILES
        for name in used_by(module)
        if re.match(r"linkcore.*\._[^_]", name)
    ]


def test_no_attacker_of_the_verdict_can_reach_provenance():
    reached = reachable_from([module for module in FILES if part_of(module) == "attack"])
    assert {module for module in reached if part_of(module) == "release"} == {
        "linkcore.release.channel",
        "linkcore.release.figures",
        "linkcore.release.guarantee",
        "linkcore.release.publication",
    }
    assert not reached & {"linkcore.records.study", "linkcore.records.population"}


def test_no_attacker_of_the_verdict_names_a_protection():
    keys = {*PROTECTIONS} - {"period"}  # which is also an everyday word
    names = re.compile(rf"\b({'|'.join(keys)}|[Pp]rotections?)\b")
    sources = {m: path.read_text("utf-8") for m, path in FILES.items() if part_of(m) == "attack"}
    assert not {
        module: names.findall(text) for module, text in sources.items() if names.search(text)
    }
