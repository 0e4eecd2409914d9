import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from denota.kb.numbers import Numbers, NumberWriter
from denota.kb.sketch import Sketch
from denota.kb.twins import Twins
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
    sketch = Sketch.of([(keys, counts)], 3000)
    assert (sketch[keys] >= counts).all()
    assert (sketch[keys] == counts).mean() > 0.9


def test_unseen_keys_stay_rare_however_many_are_counted():
    random = np.random.default_rng(0)
    for size in 10**4, 3 * 10**6:
        keys, counts = random.integers(1 << 40, size=size), random.zipf(2.5, size)
        sketch = Sketch.of([(keys, counts)], size)
        assert (sketch[random.integers(1 << 40, size=10**5)] >= 4).mean() < 0.005
        assert (sketch[keys] >= counts).all()
    assert 1 <= Sketch.of([(keys[:1], np.array([10**6]))], 1)[keys[:1]] / 10**6 <= 1.125


@given(st.integers(0, 56).flatmap(lambda bits: st.lists(st.integers(0, 2**bits - 1), max_size=40)))
def test_numbers_of_any_width_read_back(tmp_path, values):
    writer = NumberWriter(tmp_path / "n")
    writer.add(np.array(values[:3], np.int64))
    writer.add(np.array(values[3:], np.int64))
    writer.close()
    numbers = Numbers(tmp_path / "n")
    assert (
        numbers.take(np.arange(len(numbers))).tolist()
        == [numbers[row] for row in range(len(values))]
        == values
    )


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 30)), max_size=30))
def test_twins_are_the_connected_rows(pairs):
    edges = np.array(pairs, np.int64).reshape(-1, 2)
    labels = connected_components(coo_matrix((np.ones(len(edges)), edges.T), (31, 31)))[1].tolist()
    assert Twins(edges).head(np.arange(31)).tolist() == [labels.index(label) for label in labels]
