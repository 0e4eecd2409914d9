"""Positions on a spherical Earth. As 3-D unit vectors, the poles and the antimeridian are nothing special."""

from typing import Any

import numpy as np

from denota.support.arrays import Array

RADIUS_KM = 6371.0088
FARTHEST_KM = 20_038.0


def unit_vectors(lat: Array, lon: Array) -> Array:
    lat, lon = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def position(vector: Array) -> tuple[float, float]:
    x, y, z = vector
    return round(float(np.degrees(np.arctan2(z, np.hypot(x, y)))), 5), round(
        float(np.degrees(np.arctan2(y, x))), 5
    )


def midpoint(lat: Array, lon: Array) -> tuple[float, float]:
    return position(unit_vectors(lat, lon).sum(axis=0))


def distance_km(first: Array, second: Array) -> Array:
    """Along the great circle between unit vectors, which broadcast. Within 0.6% of the WGS 84 geodesic."""
    return np.asarray(
        chord_km(np.sqrt(sum((first[..., axis] - second[..., axis]) ** 2 for axis in range(3))))
    )


def chord_km(chord: Array | float) -> Any:
    """The same, from the straight distance between them."""
    return 2 * RADIUS_KM * np.arcsin(np.minimum(chord / 2, 1))
