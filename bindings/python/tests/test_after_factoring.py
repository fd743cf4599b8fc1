"""The routines that build on a factorisation, for every kind of array."""

import numpy as np
import pytest
from matrices import adjoint, poisoned

import bdsolve

each_triangle = pytest.mark.parametrize("upper", [False, True])


@each_triangle
def test_uses_of_a_factor(xp, dtype, upper, definite, normal, near):
    a, b = definite((2, 3), 5, dtype), normal((2, 3, 5, 3), dtype)
    t = adjoint(np.linalg.cholesky(a)) if upper else np.linalg.cholesky(a)
    factor, sides = xp.put(poisoned(t, upper)), xp.put(b)
    near(xp.get(bdsolve.solve_factor(factor, sides, upper=upper)), np.linalg.solve(t, b))
    near(
        xp.get(bdsolve.solve_factor(factor[0, 0], sides, upper=upper, adjoint=True)),
        np.linalg.inv(adjoint(t[0, 0])) @ b,
    )
    inverse = xp.get(bdsolve.cho_inverse(factor, upper=upper))
    near(inverse, np.linalg.inv(a))
    np.testing.assert_array_equal(inverse, adjoint(inverse))
    logdet = xp.get(bdsolve.cho_logdet(factor))
    assert logdet.dtype == a.real.dtype
    near(logdet, np.linalg.slogdet(a)[1])
    near(xp.get(bdsolve.cho_logdet(factor[1, 2])), np.asarray(logdet[1, 2]))
    np.testing.assert_array_equal(xp.get(factor), poisoned(t, upper))
    np.testing.assert_array_equal(xp.get(sides), b)


@each_triangle
def test_solve_definite(xp, dtype, upper, definite, normal, near):
    a, b = definite((2, 1), 5, dtype), normal((3, 5, 3), dtype)
    given = xp.put(poisoned(a, upper))
    near(xp.get(bdsolve.solve_definite(given, xp.put(b), upper=upper)), np.linalg.inv(a) @ b)
    near(
        xp.get(bdsolve.solve_definite(given, xp.put(b[0, :, 0]), upper=upper)), np.linalg.inv(a) @ b[0, :, 0]
    )
    np.testing.assert_array_equal(xp.get(given), poisoned(a, upper))


def test_real_and_complex_operands_mix(xp, definite, normal, near):
    for a_type, b_type in ("float64", "complex64"), ("complex128", "float32"):
        a, b = definite((2, 3), 5, a_type), normal((2, 3, 5, 3), b_type)
        x = xp.get(bdsolve.cho_solve(bdsolve.cholesky(xp.put(a)), xp.put(b)))
        assert x.dtype == np.complex128
        near(x, np.linalg.solve(a, b))


@each_triangle
def test_jitter(xp, dtype, upper, near):
    a = np.array([np.eye(2), np.ones((2, 2)), np.diag([1, -5e-6]), np.diag([1, -1])], dtype)
    given = xp.put(poisoned(a, upper))
    factor, shift, info = map(xp.get, bdsolve.cholesky_jitter(given, upper=upper, check=False))
    np.testing.assert_allclose(shift, [0, 1e-6, 1e-5, 1e-4], rtol=1e-6)
    assert info.tolist() == [0, 0, 0, 2] and shift.dtype == a.real.dtype
    lower = (adjoint(factor) if upper else factor)[:3]
    near(lower @ adjoint(lower), a[:3] + shift[:3, None, None] * np.eye(2))
    with pytest.raises(bdsolve.LinAlgError, match=r"matrix \[3\] is not positive definite: pivot 2"):
        bdsolve.cholesky_jitter(given, upper=upper)
    assert xp.get(bdsolve.cholesky_jitter(given, first=0.75, growth=2, upper=upper).shift)[3] == 1.5


@pytest.mark.parametrize(("itype", "uplo"), [(1, "L"), (2, "U"), (3, "L")])
def test_generalized(xp, dtype, itype, uplo, definite, near):
    a, b = definite((2, 3), 5, dtype) - 2 * np.eye(5, dtype=dtype), definite((3,), 5, dtype)
    given, metric = xp.put(poisoned(a, uplo == "U")), xp.put(poisoned(b, uplo == "U"))
    w, z = map(xp.get, bdsolve.eigh(given, uplo, b=metric, type=itype))
    operator = [np.linalg.inv(b) @ a, a @ b, b @ a][itype - 1]
    near(z * w[..., None, :], operator @ z)
    near(adjoint(z) @ (np.linalg.inv(b) if itype == 3 else b) @ z, np.broadcast_to(np.eye(5), a.shape))
    near(xp.get(bdsolve.eigvalsh(given, uplo, b=metric, type=itype)), w)
    np.testing.assert_array_equal(xp.get(metric), poisoned(b, uplo == "U"))


@pytest.mark.parametrize("uplo", ["L", "U"])
def test_powers(xp, dtype, uplo, definite, near):
    a = definite((2, 3), 5, dtype)
    given, (w, q) = xp.put(poisoned(a, uplo == "U")), np.linalg.eigh(a)
    near(xp.get(bdsolve.powerh(given, 2, uplo)), a @ a)
    root = xp.get(bdsolve.powerh(given, -0.25, uplo, shift=-1.5, floor=0.5))
    near(root, q * np.maximum(w - 1.5, 0.5)[..., None, :] ** -0.25 @ adjoint(q))


@pytest.mark.parametrize("shape", [(0, 4, 4), (3, 0, 0)])
def test_empty(xp, shape):
    a = xp.put(np.zeros(shape, "complex64"))
    for result in (
        bdsolve.solve_definite(a, a),
        bdsolve.solve_factor(a, a),
        bdsolve.cho_inverse(a),
        bdsolve.powerh(a, 2),
        bdsolve.eigh(a, b=a)[1],
    ):
        assert xp.get(result).shape == shape
    for result in bdsolve.cho_logdet(a), *bdsolve.cholesky_jitter(a)[1:]:
        assert xp.get(result).tolist() == [0] * shape[0]


def test_failures_are_named(xp):
    eye, bad = xp.put(np.eye(3)), xp.put(np.array([np.eye(3), np.diag([1, 0, 1])]))
    for call, fault in (
        (lambda: bdsolve.solve_definite(bad, eye), "is not positive definite"),
        (lambda: bdsolve.solve_factor(bad, eye), "is singular"),
        (lambda: bdsolve.cho_inverse(bad), "is singular"),
        (lambda: bdsolve.eigh(eye, b=bad), "of b is not positive definite"),
    ):
        with pytest.raises(bdsolve.LinAlgError, match=rf"matrix \[1\] {fault}") as caught:
            call()
        assert caught.value.pivot == 2
    for call in lambda a: bdsolve.powerh(a, 2), lambda a: bdsolve.eigh(a, b=eye):
        with pytest.raises(bdsolve.LinAlgError, match="holds NaN or Inf"):
            call(xp.put(np.full((3, 3), np.nan)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: bdsolve.cholesky_jitter(a, first=-1), "first = -1"),
        (lambda a: bdsolve.cholesky_jitter(a, retries=2**32), "retries must be from 0 to 100"),
        (lambda a: bdsolve.powerh(a, np.nan), "power = nan"),
        (lambda a: bdsolve.eigh(a, b=a, type=4), "type must be 1, 2 or 3"),
        (lambda a: bdsolve.eigh(a, b=a[0]), r"b must have shape \(..., 2, 2\), got \(2,\)"),
    ],
)
def test_wrong_arguments_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.eye(2))
