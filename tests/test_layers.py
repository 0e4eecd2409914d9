import ast
import re
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions

from helpers import ROOT

# A module may import from its own part and from earlier lines, never from its own line or a later one.
LAYERS = """
errors
support
text.marks
text.normalize
text.languages
text
models
names
kb
documents
formats.read pipeline.tables
pipeline.recognize formats.write
pipeline.expand pipeline.features build.sources kb.align
pipeline.retrieve
pipeline build
resolve.cluster
resolve.match
resolve.correct
kb.catalog
run.runner
run.texts
run.frames run.cells
linker build.install
run spacy_component formats.labelled
collection
serve
train
evaluate
cli
__main__ __init__
"""
RANK = {part: rank for rank, line in enumerate(LAYERS.strip().splitlines()) for part in line.split()}


def part_of(names):
    return ".".join(names[:2]) if ".".join(names[:2]) in RANK else names[0]


def imported_names():
    package = ROOT / "src" / "denota"
    for path in package.rglob("*.py"):
        part = part_of(path.relative_to(package).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield from (
                    (part, f"{getattr(node, 'module', '')}.{each.name}".strip(".")) for each in node.names
                )


def imports():
    for part, name in imported_names():
        top, *names = name.split(".")
        if top == "denota" and part_of(names) != part:
            yield part, part_of(names)


def test_imports_run_one_way():
    assert {pair for pair in imports() if RANK[pair[1]] >= RANK[pair[0]]} == set()


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [each for name, own in project["optional-dependencies"].items() if name != "dev" for each in own]
    declared = {re.match(r"[\w-]+", each)[0] for each in project["dependencies"] + extras}
    distributions = packages_distributions()
    tops = {name.partition(".")[0] for _, name in imported_names()} - {"denota", *sys.stdlib_module_names}
    assert {distributions[top][0].lower().replace("_", "-") for top in tops} - declared == set()


def test_no_class_name_is_defined_twice():
    trees = (ast.parse(path.read_bytes()) for path in (ROOT / "src" / "denota").rglob("*.py"))
    names = Counter(node.name for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
