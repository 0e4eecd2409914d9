import numpy as np
import pytest

from denota.kb.sketch import Sketch
from denota.support.bags import Bags


def dense(bags, keys):
    table = np.zeros((bags.count, len(keys)))
    table[bags.rows, keys.searchsorted(bags.keys)] = bags.weights
    return table


def test_sparse_products_equal_dense_ones():
    random = np.random.default_rng(0)
    # Keys that agree in their low bits get past the bit table, and must still not match.
    keys = np.unique(np.arange(1, 40, dtype=np.uint32) % 7 + (np.arange(1, 40, dtype=np.uint32) << 16))
    first, second = (
        Bags.of([random.choice(keys, size) for size in sizes]) for sizes in ([9, 0, 30], [4, 12])
    )
    assert first.dot(second) == pytest.approx(dense(first, keys) @ dense(second, keys).T)
    assert first.dot(Bags.of([])).shape == (3, 0)


def test_top_keeps_each_rows_heaviest():
    bags = Bags(2, np.array([0, 0, 0, 1]), np.array([5, 6, 7, 8], np.uint32), np.array([0.2, 3.0, 1.0, 0.5]))
    assert bags.top(2).keys.tolist() == [6, 7, 8]


def test_a_sketch_never_undercounts_and_is_mostly_exact():
    keys = np.random.default_rng(0).integers(1 << 32, size=3000)
    counts = np.arange(3000) % 9 + 1
    sketch = Sketch.empty(3000)
    sketch.add(keys, counts)
    assert (sketch[keys] >= counts).all()
    assert (sketch[keys] == counts).mean() > 0.9
