"""The layers of docs/architecture.md, read from the import statements of the source."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "coref_plugin"
LAYERS = [
    ["document", "errors", "limits"],
    ["compat"],
    ["_util"],
    ["text"],
    ["formats"],
    ["scoring"],
    ["rules"],
    ["encoders"],
    ["modules"],
    ["archive"],
    ["models", "dataset_readers", "predictors"],
    ["inference"],
    ["training"],
    ["study"],
    ["cli"],
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
    if path != PACKAGE / "__init__.py"  # the public names, from any layer
}


def imports(module):
    """Our modules that it names, even inside a function or for annotations alone."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                is_module = inner.removeprefix("coref_plugin.") in MODULES
                found.add(inner if is_module else node.module)
    assert "coref_plugin" not in found, f"{module} imports the public names"
    return {name.partition(".")[2] for name in found if name.startswith("coref_plugin.")}


@pytest.fixture(scope="module")
def graph():
    return {module: imports(module) for module in MODULES}


def layer(module):
    return module.partition(".")[0]


def test_a_layer_imports_only_those_before_it(graph):
    upward = [
        (module, other)
        for module, others in graph.items()
        for other in others
        if LEVEL[layer(other)] > LEVEL[layer(module)]
    ]
    assert upward == []


def test_compat_imports_only_the_errors(graph):
    used = {
        layer(other) for module in graph if layer(module) == "compat" for other in graph[module]
    }
    assert used <= {"compat", "errors"}


def test_there_is_no_import_circle(graph):
    assert len(list(TopologicalSorter(graph).static_order())) == len(graph)


def test_all_down_to_scoring_is_free_of_torch_and_allennlp():
    light = [module for module in MODULES if LEVEL[layer(module)] <= LEVEL["scoring"]]
    code = "; ".join(f"import coref_plugin.{module}" for module in ["cli.main", *light])
    code += "; import sys; print({'torch', 'allennlp', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
