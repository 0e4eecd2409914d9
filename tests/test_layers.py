import ast

from helpers import ROOT

# A module may import from its own part and from earlier lines, never from its own line or a later one.
LAYERS = """
errors arrays homes files cancel
pagerank globe parallel spool text
kb learn
documents
recognize formats
progress
features sources
link build
default_kb
opening
linker
bulk spacy_component serve labelled
train
evaluate
cli
__main__ __init__
"""
RANK = {part: rank for rank, line in enumerate(LAYERS.strip().splitlines()) for part in line.split()}
# Notebooks look for a method on the result itself.
EXCEPTIONS = {("documents", "formats")}


def imports():
    package = ROOT / "src" / "denota"
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in node.names:
                    dotted = f"{getattr(node, 'module', '')}.{name.name}".strip(".").split(".")
                    if dotted[0] == "denota" and dotted[1] != part:
                        yield part, dotted[1]


def test_imports_run_one_way():
    assert {pair for pair in imports() if RANK[pair[1]] >= RANK[pair[0]]} == EXCEPTIONS
