"""Models in crfsuite's format."""

import struct
import tempfile
from collections.abc import Sequence
from contextlib import chdir
from itertools import chain
from pathlib import Path

import numpy as np
import pycrfsuite

from denota.support.arrays import Array

# As crf1d_model.c writes them.
_FEATURES_OFFSET_AT = 28
_CHUNK_HEADER = struct.Struct("<4sII")
_FEATURE = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("tag", "<u4"), ("weight", "<f8")])


def trained_model(trainer: pycrfsuite.Trainer) -> bytes:
    # By a plain relative name, since on Windows crfsuite cannot open a path with an accent in it.
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        trainer.train("model.crf")
        return Path("model.crf").read_bytes()


def model_with(names: Sequence[bytes], tags: Sequence[str], states: Array, transitions: Array) -> bytes:
    """crfsuite takes no weights from outside. So it lays out a model of the same features, and they are put in.

    Each row of `states` must have a 0, or crfsuite would find nothing to learn from that feature.
    """
    rows = [np.flatnonzero(column).tolist() for column in states.T]
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"max_iterations": 1, "feature.possible_transitions": True})
    trainer.append([[names[row] for row in of_tag] for of_tag in rows], tags)
    model = bytearray(trained_model(trainer))
    (chunk,) = struct.unpack_from("<I", model, _FEATURES_OFFSET_AT)
    features = np.frombuffer(
        model, _FEATURE, _CHUNK_HEADER.unpack_from(model, chunk)[2], chunk + _CHUNK_HEADER.size
    )
    # It numbers features and tags in the order in which it meets them.
    met = np.array(list(dict.fromkeys(chain(*rows))))
    for is_transition, weights in enumerate([states[met], transitions]):
        chosen = features["is_transition"] == is_transition
        features["weight"][chosen] = weights[features["source"][chosen], features["tag"][chosen]]
    return bytes(model)
