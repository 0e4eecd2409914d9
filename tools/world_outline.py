"""Write the map's outline of the world, from Natural Earth's countries at 1:10 million (public domain).

    npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
    python tools/world_outline.py package/countries-10m.json

Only that scale has every island state.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from denota.formats.write.assets import WEB

STEPS = 20
"""To a degree, as map.js expects."""
TOLERANCE = 0.09
SMALL_ISLAND = 0.03
"""In square degrees. It is drawn as a speck, unless other land is within `BESIDE` degrees."""
BESIDE = 0.3


def outer_rings(topology: dict[str, Any]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each as it is, and simplified. Neighbours share an arc, so their borders still meet."""
    transform = topology["transform"]
    arcs = [np.cumsum(arc, axis=0) * transform["scale"] + transform["translate"] for arc in topology["arcs"]]
    simple = [np.array(shapely.LineString(unwrapped(arc)).simplify(TOLERANCE).coords) for arc in arcs]
    for country in topology["objects"]["countries"]["geometries"]:
        for ring, *_ in country["arcs"] if country["type"] == "MultiPolygon" else [country["arcs"]]:
            yield joined(ring, arcs), joined(ring, simple)


def unwrapped(line: np.ndarray) -> np.ndarray:
    return np.column_stack([np.unwrap(line[:, 0], period=360), line[:, 1]])


def joined(numbers: list[int], arcs: list[np.ndarray]) -> np.ndarray:
    ring = unwrapped(np.concatenate([arcs[at] if at >= 0 else arcs[~at][::-1] for at in numbers]))
    if abs(ring[0, 0] - ring[-1, 0]) > 180:  # Antarctica goes round the pole.
        ring = np.concatenate([ring, [(ring[-1, 0], -90), (ring[0, 0], -90)]])
    return ring


def path(ring: np.ndarray) -> str:
    points = np.round(ring * (STEPS, -STEPS)).astype(int)
    moves = " ".join(f"{x} {y}" for x, y in np.diff(points, axis=0) if x or y).replace(" -", "-")
    return f"M{points[0, 0]} {points[0, 1]}l{moves}z\n"


def outline(topology: dict[str, Any]) -> Iterator[str]:
    rings = [(shapely.Polygon(exact), simple) for exact, simple in outer_rings(topology) if len(exact) > 3]
    drawn: list[shapely.Polygon] = []
    for polygon, simple in sorted(rings, key=lambda pair: -pair[0].area):
        if polygon.area < SMALL_ISLAND:
            if shapely.dwithin(drawn, polygon.centroid, BESIDE).any():
                continue
            simple = polygon.centroid.coords[0] + np.array([(-1, 0), (0, 1), (1, 0), (0, -1)]) / STEPS
        drawn.append(shapely.Polygon(simple))
        yield path(simple)


if __name__ == "__main__":
    world = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    (WEB / "world.txt").write_text("".join(outline(world)), encoding="utf-8")
