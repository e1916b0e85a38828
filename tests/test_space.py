"""The dissimilarity and the searches on it, against SciPy and brute force."""

import numpy as np
import pytest
from attrcluster.algorithms.progress import SILENT
from attrcluster.algorithms.space.closest import closest
from attrcluster.algorithms.space.neighbours import Distinct, nearest, nearest_among
from attrcluster.algorithms.space.space import Space
from attrcluster.algorithms.space.terms import Coefficient, Mismatch, Presence, Squared
from attrcluster.algorithms.space.tiles import Tiles
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist


def random_space(seed, rows=60, offset=0.0, levels=4, coefficient=Coefficient.JACCARD):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(rows, 3)) + offset * rng.integers(2, size=(rows, 1))
    terms = [
        Squared(np.median(numbers, axis=0)),
        Presence(1.7, rng.uniform(0.2, 1, 5), coefficient),
        Mismatch(rng.uniform(0.2, 1, 2), np.array([levels, 3])),
    ]
    return Space(
        terms, [numbers, rng.random((rows, 5)) < 0.3, rng.integers([levels, 3], size=(rows, 2))]
    )


def exact_matrix(space):
    return space.paired(*np.divmod(np.arange(len(space) ** 2), len(space))).reshape(len(space), -1)


spaces = st.builds(
    random_space,
    seed=st.integers(0, 10_000),
    offset=st.sampled_from([0, 1e3, 1e9]),
    levels=st.sampled_from([4, 500]),
    coefficient=st.sampled_from(Coefficient),
)


@pytest.mark.parametrize(
    ("coefficient", "name"),
    [(0, "jaccard"), (1, "hamming"), (2, "dice"), (3, "rogerstanimoto")],
)
def test_binary_coefficients_match_scipy(coefficient, name):
    flags = np.random.default_rng(0).random((40, 4)) < 0.3
    space = Space([Presence(1.0, np.ones(4), Coefficient(coefficient))], [flags])
    assert not flags.any(axis=1).all()
    assert exact_matrix(space) == pytest.approx(np.nan_to_num(cdist(flags, flags, name)))


def test_kulczynski_by_hand():
    flags = np.array([[1, 1, 1, 0], [1, 0, 0, 1], [0, 0, 0, 0]], bool)
    space = Space([Presence(1.0, np.ones(4), Coefficient.KULCZYNSKI)], [flags])
    unlike = 1 - (1 / 3 + 1 / 2) / 2
    assert exact_matrix(space) == pytest.approx(
        np.array([[0, unlike, 1], [unlike, 0, 1], [1, 1, 0]])
    )


@given(spaces)
def test_blocks_stay_within_their_margin(space):
    block = space.block(slice(None))
    margin = space.margin(np.arange(len(space))[:, None], block)
    assert (np.abs(block - exact_matrix(space)) <= margin).all()
    assert space.precise_block(slice(None)) == pytest.approx(exact_matrix(space), rel=1e-3, abs=0)


@given(spaces, st.sampled_from([1, 2, 7]))
def test_closest_is_exact(space, size):
    found = closest(space, slice(None), space[: 3 * size], sets=3)
    exact = exact_matrix(space)[: 3 * size].reshape(3, size, -1)
    assert (found.candidate == exact.argmin(axis=1)).all()
    assert (found.at_most >= exact.min(axis=1) * (1 - 1e-6)).all()


@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize(
    "terms", [slice(0, 1), slice(0, 3), slice(1, 3)], ids=["tree", "mixed", "ties"]
)
def test_searches_match_brute_force(offset, terms):
    whole = random_space(1, rows=1500, offset=offset, levels=20)
    space = Distinct(Space(whole.terms[terms], whole.values[terms])).space
    exact = exact_matrix(space)
    assert nearest(space, 6, SILENT).dissimilarity == pytest.approx(np.sort(exact)[:, :6])
    among = nearest_among(space[:50], space[50:], 3, SILENT)
    assert among.dissimilarity == pytest.approx(np.sort(exact[:50, 50:])[:, :3])

    found = np.zeros(exact.shape, int)
    for first, second, _ in Tiles(space, SILENT).pairs_within(1.1, SILENT):
        np.add.at(found, (first, second), 1)
    assert (found + found.T + np.eye(len(space)) == (exact <= 1.1**2)).all()


def test_duplicates_are_found_whatever_the_sign_of_zero():
    values = np.array([[0.0, 1.0], [1.0, 0.0], [-0.0, 1.0], [-1.0, -0.0], [1.0, 0.0]])
    assert Space([Squared(np.zeros(2))], [values]).duplicate_groups().tolist() == [0, 1, 0, 2, 1]
