"""A model's file: NumPy arrays and a JSON header in one archive, with no pickle."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from denota.errors import DenotaError
from denota.support.arrays import Array
from denota.support.files import replacing

MODEL_FORMAT = 3
SHIPPED = Path(__file__).parent


def save_archive(path: Path, kind: str, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    described = json.dumps({"kind": kind, "format": MODEL_FORMAT, **header}).encode()
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, header=np.frombuffer(described, np.uint8), **arrays)


def load_archive(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, Array]]:
    try:
        with path.open("rb") as file:
            arrays = dict(np.load(file, allow_pickle=False))
        header = json.loads(arrays.pop("header").tobytes())
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise DenotaError(f"{path} is damaged, or is not a {kind} from `denota train`.") from error
    if header.get("kind") != kind:
        raise DenotaError(f"{path} is not a {kind} from `denota train`.")
    if header["format"] > MODEL_FORMAT:
        raise DenotaError(f"{path} is from a newer Denota. Upgrade, or train it again.")
    return header, arrays
