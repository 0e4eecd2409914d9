"""Digests of the code and the files that stored things were made with."""

import ast
import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from denota.errors import DenotaError

_PACKAGE = Path(__file__).parents[1]
# They only list the feature groups, each of which has its own digest.
_NOT_FOLLOWED = {"denota.pipeline.registry", "denota.pipeline.settings", "denota.pipeline.model"}
# Any other file of data counts for every module of its package. No stored thing is made with a linker.
_READ_ONLY_BY = {
    "frames.toml": "denota.train.generation.frames",
    "matcher.npz": "denota.names.likeness",
    "joiner.npz": "denota.kb.align.model",
    "clusterer.npz": "denota.resolve.cluster.model",
    "linker-*.npz": "",
}


class _Module(NamedTuple):
    digest: str
    imports: set[str]


def digest(*things: object) -> str:
    """Of buffers, such as arrays, and of anything else by its `repr`."""
    found = hashlib.sha256()
    for thing in things:
        found.update(thing if isinstance(thing, bytes | memoryview) else repr(thing).encode())
        found.update(b"\0")
    return found.hexdigest()[:16]


def code_digest(*users: Callable[..., object]) -> str:
    """Of the modules that define these, all of Denota that those import, their data, and the libraries' versions."""
    return _digest_from(frozenset(map(_module_of, users)))


def module_digest(user: Callable[..., object]) -> str:
    """Of the module that defines it, without those that it imports."""
    return _modules()[_module_of(user)].digest


def _module_of(user: Callable[..., object]) -> str:
    name = _module_of(user.func) if isinstance(user, partial) else user.__module__
    if name not in _modules():
        raise DenotaError(f"{user!r} is not Denota's own, so nothing would tell when it changes.")
    return name


@cache
def _digest_from(roots: frozenset[str]) -> str:
    modules, reached, waiting = _modules(), set(roots), list(roots)
    while waiting:
        new = (modules[waiting.pop()].imports & modules.keys()) - reached - _NOT_FOLLOWED
        reached |= new
        waiting += new
    return digest(_libraries(), [(name, modules[name].digest) for name in sorted(reached)])


@cache
def _modules() -> dict[str, _Module]:
    """All are read at once, so that an edit during a long run is not taken for the code that is running."""
    files = sorted(
        each for each in _PACKAGE.rglob("[!.]*") if each.is_file() and "__pycache__" not in each.parts
    )
    data = [(_readers(each), digest(each.read_bytes())) for each in files if each.suffix != ".py"]
    modules = {}
    for file in (each for each in files if each.suffix == ".py"):
        name, tree = _dotted(file.with_suffix("")), ast.parse(file.read_bytes())
        own = [content for readers, content in data if readers in (name, file.parent)]
        modules[name] = _Module(digest(ast.dump(tree), own), _imports(tree))
    return modules


def _dotted(path: Path) -> str:
    return ".".join(path.relative_to(_PACKAGE.parent).parts).removesuffix(".__init__")


def _readers(file: Path) -> str | Path:
    """A module's name, or a package's folder."""
    package = next(folder for folder in file.parents if (folder / "__init__.py").exists())
    return next((name for pattern, name in _READ_ONLY_BY.items() if file.match(pattern)), package)


def _imports(tree: ast.AST) -> set[str]:
    """With the names that are taken from each, since those may be modules too."""
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            names |= {str(node.module), *(f"{node.module}.{each.name}" for each in node.names)}
    return names


@cache
def _libraries() -> dict[str, str]:
    versions = {}
    for requirement in metadata.requires("denota") or ():
        if "extra ==" not in requirement or re.search(r"extra == .(train|santos)", requirement):
            name = re.split(r"[^\w.-]", requirement)[0]
            with suppress(metadata.PackageNotFoundError):
                versions[name] = metadata.version(name)
    return versions
