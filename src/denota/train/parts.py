"""A part of a recipe: a call that gives examples, which is put off so that it can first be told from the last one."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from denota.errors import DenotaError
from denota.kb.catalog.opening import Stack
from denota.kb.layer import Layer
from denota.kb.space import Space
from denota.support.files import fingerprint
from denota.train.staleness import code_digest, digest


@dataclass(frozen=True)
class Kb:
    """Stands for the `Space` of these KBs, or for the `Layer` of one."""

    names: tuple[Path | str, ...]
    as_layer: bool = False

    def opened(self) -> Space | Layer:
        space = _space(self.names)
        if not self.as_layer:
            return space
        (layer,) = space.layering.layers
        assert isinstance(layer, Layer)
        return layer

    def digest(self) -> str:
        layering = _space(self.names).layering
        layers = [layer.fingerprint for layer in layering.layers if isinstance(layer, Layer)]
        rows = (np.asarray(each).tobytes() for each in (*layering.twins.all_rows(), layering.removed))
        return digest(self.as_layer, layers, *rows, code_digest(Space, Layer))


@cache
def _space(names: tuple[Path | str, ...]) -> Space:
    return Stack(list(names)).kb


class RecipePart:
    """`make` is a function at the top of a module. If it has a `seed`, that is the part's name.

    Its arguments are plain values, the paths of the files that it reads, `Kb`s, and other parts, for what they give.
    """

    def __init__(self, make: Callable[..., Iterable[Any]], *arguments: object) -> None:
        if not inspect.isfunction(make) or make.__qualname__ != make.__name__ or "<" in make.__name__:
            raise DenotaError(f"A part needs a function at the top of a module, and {make!r} is not one.")
        self._make: Callable[..., Iterable[Any]] = make
        self._arguments = arguments

    def made(self, name: str) -> Iterable[Any]:
        seed = {"seed": name} if "seed" in inspect.signature(self._make).parameters else {}
        return self._make(*(_value(each, name) for each in self._arguments), **seed)

    def digest(self) -> str:
        return digest(self._make.__name__, code_digest(self._make), *map(_described, self._arguments))


def _value(argument: object, name: str) -> object:
    if isinstance(argument, RecipePart):
        return argument.made(name)
    return argument.opened() if isinstance(argument, Kb) else argument


def _described(argument: object) -> object:
    if isinstance(argument, RecipePart | Kb):
        return argument.digest()
    if isinstance(argument, Path):
        files = sorted(argument.rglob("*")) if argument.is_dir() else [argument]
        return [fingerprint(file) for file in files if file.is_file()]
    if " at 0x" in repr(argument):
        raise DenotaError(f"A part's argument must read the same in every process, unlike {argument!r:.200}.")
    return argument
