"""Results, against NumPy's, for every kind of array."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from matrices import adjoint, poisoned

import bdsolve

SHAPES = [((), 1), ((2, 3), 5), ((2,), 300)]


@pytest.mark.parametrize("upper", [False, True])
@pytest.mark.parametrize(("shape", "n"), SHAPES)
def test_cholesky_and_solve(xp, dtype, shape, n, upper, definite, normal, near):
    a, b = definite(shape, n, dtype), normal((*shape, n, 3), dtype)
    given, sides = xp.put(poisoned(a, upper)), xp.put(b)
    factor = xp.get(bdsolve.cholesky(given, upper=upper))
    lower = adjoint(factor) if upper else factor
    assert factor.dtype == dtype and not np.triu(lower, 1).any()
    near(lower, np.linalg.cholesky(a))
    x = xp.get(bdsolve.cho_solve(xp.put(poisoned(factor, upper)), sides, upper=upper))
    assert x.dtype == dtype
    near(x, np.linalg.solve(a, b))
    np.testing.assert_array_equal(xp.get(given), poisoned(a, upper))
    np.testing.assert_array_equal(xp.get(sides), b)


@pytest.mark.parametrize("uplo", ["L", "U"])
@pytest.mark.parametrize(("shape", "n"), SHAPES)
def test_eigh(xp, dtype, shape, n, uplo, definite, near):
    a = definite(shape, n, dtype) - 2 * np.eye(n, dtype=dtype)
    given = xp.put(poisoned(a, uplo == "U"))
    result = bdsolve.eigh(given, uplo)
    w, q = xp.get(result.eigenvalues), xp.get(result.eigenvectors)
    assert q.dtype == dtype and w.dtype == a.real.dtype and (np.diff(w) >= 0).all()
    near(w, np.linalg.eigvalsh(a))
    near(q * w[..., None, :] @ adjoint(q), a)
    near(adjoint(q) @ q, np.broadcast_to(np.eye(n), a.shape))
    near(xp.get(bdsolve.eigvalsh(given, UPLO=uplo.lower())), w)
    np.testing.assert_array_equal(xp.get(given), poisoned(a, uplo == "U"))


@pytest.mark.parametrize(
    ("a_shape", "b_shape"),
    [
        ((), (5,)),
        ((2, 3), (5,)),
        ((), (2, 3, 5, 3)),
        ((2, 1), (3, 5, 1)),
        ((2, 3), (5, 5)),
        ((1,), (0, 5, 3)),
    ],
)
def test_solves_broadcast(xp, a_shape, b_shape, definite, normal, near):
    a, b = definite(a_shape, 5), normal(b_shape)
    x = xp.get(bdsolve.cho_solve(xp.put(np.linalg.cholesky(a)), xp.put(b)))
    near(x, np.linalg.inv(a) @ b)


def test_a_solve_takes_the_wider_type_and_scipys_pair(xp):
    factor, b = xp.put(np.float32([[2, 1], [7, 3]])), xp.put(np.array([8 + 4e-9, 22 + 2e-9]))
    x = xp.get(bdsolve.cho_solve((factor, False), b))
    np.testing.assert_allclose(x, [1 + 1e-9, 2], rtol=1e-14)


@pytest.mark.parametrize("shape", [(0, 4, 4), (3, 0, 0), (0, 0), (2, 0, 1, 1)])
def test_empty(xp, shape):
    a = xp.put(np.zeros(shape, "float32"))
    factor, info = map(xp.get, bdsolve.cholesky_ex(a))
    assert factor.shape == xp.get(bdsolve.cholesky(a)).shape == shape
    assert info.shape == shape[:-2] and not info.any()
    w, q = map(xp.get, bdsolve.eigh(a))
    assert (w.shape, q.shape) == (shape[:-1], shape)
    assert xp.get(bdsolve.cho_solve(a, a)).shape == shape


def test_a_failed_factor_is_named(xp, definite, near):
    a = definite((2, 3), 5)
    a[1, 0, 2, 2], a[1, 2, 0, 0] = -1, np.nan
    message = r"matrix \[1, 0\] is not positive definite: pivot 3 .*\(2 of 6 matrices failed\)"
    with pytest.raises(np.linalg.LinAlgError, match=message) as caught:
        bdsolve.cholesky(xp.put(a))
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (type(error), error.index, error.pivot) == (bdsolve.LinAlgError, (1, 0), 3)
    factor, info = map(xp.get, bdsolve.cholesky_ex(xp.put(a)))
    assert info.dtype == np.int32 and info.tolist() == [[0, 0, 0], [3, 0, 1]]
    near(factor[0], np.linalg.cholesky(a[0]))
    near(factor[1, 0, :2, :2], np.linalg.cholesky(a[1, 0, :2, :2]))


def test_results_share_no_memory(xp):
    good, bad = (bdsolve.cholesky_ex(xp.put([[value]])) for value in (4.0, -1.0))
    assert (xp.get(good.info), xp.get(bad.info), xp.get(good.L)) == (0, 1, [[2]])
    with pytest.raises(bdsolve.LinAlgError, match="the matrix is not") as caught:
        bdsolve.cholesky(xp.put([[-1.0]]))
    assert caught.value.index == ()


def test_a_failure_in_a_large_batch_is_found(xp):
    a = np.ones((70000, 1, 1))
    assert xp.get(bdsolve.cholesky(xp.put(a))).all()
    a[69999] = 0
    with pytest.raises(bdsolve.LinAlgError, match=r"matrix \[69999\]"):
        bdsolve.cholesky(xp.put(a))


def test_a_matrix_with_nan_is_named(xp, definite):
    a = definite((2, 3), 5)
    a[0, 2, 4, 1] = np.inf
    for function in bdsolve.eigh, bdsolve.eigvalsh:
        with pytest.raises(bdsolve.LinAlgError, match=r"matrix \[0, 2\] holds NaN or Inf") as caught:
            function(xp.put(a))
        assert (caught.value.index, caught.value.pivot) == ((0, 2), None)
    w = xp.get(bdsolve.eigvalsh(xp.put(a), check=False))
    assert np.isnan(w[0, 2]).all() and np.isnan(w).sum() == 5


def test_fast_mode_lasts_one_call(xp, definite):
    a = definite((2,), 300, "float32")
    exact = xp.get(bdsolve.cholesky(xp.put(a)))
    np.testing.assert_allclose(xp.get(bdsolve.cholesky(xp.put(a), fast=True)), exact, atol=2**-7)
    np.testing.assert_array_equal(xp.get(bdsolve.cholesky(xp.put(a))), exact)


def test_threads(xp, definite, near):
    inputs = [definite((2, 3), 5) for _ in range(16)]
    with ThreadPoolExecutor(4) as pool:
        for a, factor in zip(inputs, pool.map(bdsolve.cholesky, map(xp.put, inputs)), strict=True):
            near(xp.get(factor), np.linalg.cholesky(a))
