"""Imports run one way, as docs/architecture.md says."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = ["report", "errors", *re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text("utf-8"))]


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_a_folder_imports_only_those_above_it():
    for path in (ROOT / "engine/taoci").glob("*/*.py"):
        for package, *inside in imports(path):
            assert package not in ("click", "taoci_cli"), path
            if package == "taoci":
                assert LAYERS.index(inside[0]) <= LAYERS.index(path.parent.name), (path, inside)


def test_the_command_line_uses_only_the_public_api():
    for path in (ROOT / "cli").rglob("*.py"):
        assert not [name for name in imports(path) if name[0] == "taoci" and name[1:] and name[1] in LAYERS], path


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checking, count too."""
    modules = {
        path.relative_to(top).with_suffix("").parts: path
        for top in (ROOT / "engine", ROOT / "cli")
        for path in top.rglob("*.py")
    }
    needs = {
        module: {
            next(
                (name for name in (parts, (*parts, "__init__"), parts[:-1]) if name in modules),
                (*parts[:-1], "__init__"),
            )
            for parts in map(tuple, imports(path))
        }
        for module, path in modules.items()
    }
    assert set(TopologicalSorter(needs).static_order()) >= modules.keys()  # A CycleError names the circle.
