"""The weights in a model that crfsuite wrote, laid out as in its crf1d_model.c and cqdb.c."""

import struct

import numpy as np

from denota.pipeline.recognize.weights import TAGS
from denota.support.arrays import Array

_OFFSETS = struct.Struct("<28xIII")  # of the weights, the tags' names and the features' names
_WEIGHTS_HEADER = struct.Struct("<8xI")
_WEIGHT = np.dtype([("is_transition", "<u4"), ("source", "<u4"), ("tag", "<u4"), ("weight", "<f8")])
_NAMES_HEADER = struct.Struct("<16xII")  # how many there are, and where their offsets are listed
_NAME_HEADER = struct.Struct("<4xI")  # its length, with a last NUL


def read_crfsuite(model: bytes) -> tuple[list[bytes], Array, Array, Array]:
    """Its features as they were written, and then the other arguments of `Weights`."""
    weights_at, tags_at, features_at = _OFFSETS.unpack_from(model)
    (count,) = _WEIGHTS_HEADER.unpack_from(model, weights_at)
    stored = np.frombuffer(model, _WEIGHT, count, weights_at + _WEIGHTS_HEADER.size)
    of_states, of_transitions = stored[stored["is_transition"] == 0], stored[stored["is_transition"] == 1]
    tags = np.array([TAGS.index(tag.decode()) for tag in _names(model, tags_at)])
    features = _names(model, features_at)
    states, transitions = np.zeros((len(features), len(TAGS))), np.zeros((len(TAGS), len(TAGS)))
    states[of_states["source"], tags[of_states["tag"]]] = of_states["weight"]
    transitions[tags[of_transitions["source"]], tags[of_transitions["tag"]]] = of_transitions["weight"]
    return features, states, transitions, np.isin(np.arange(len(TAGS)), tags)


def _names(model: bytes, start: int) -> list[bytes]:
    count, listed_at = _NAMES_HEADER.unpack_from(model, start)
    names = []
    for offset in np.frombuffer(model, "<u4", count, start + listed_at).tolist():
        (length,) = _NAME_HEADER.unpack_from(model, start + offset)
        first = start + offset + _NAME_HEADER.size
        names.append(model[first : first + length - 1])
    return names
