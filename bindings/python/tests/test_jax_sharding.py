"""A batch that is sharded over several devices runs where it lies."""

import contextlib
import re

import numpy as np
import pytest

import bdsolve

jax = pytest.importorskip("jax", "0.8")
import jax.numpy as jnp  # noqa: E402
from jax.sharding import AxisType, Mesh, NamedSharding  # noqa: E402
from jax.sharding import PartitionSpec as P  # noqa: E402

import bdsolve.jax as ours  # noqa: E402

pytestmark = pytest.mark.parametrize("xp", ["jax_cpu", "jax_gpu"], indirect=True)


@pytest.fixture
def mesh_of(xp):
    devices = jax.devices(xp.device.platform)
    if len(devices) < 2:
        pytest.skip("needs two devices")
    return lambda axis_type: Mesh(devices[: 2 if len(devices) < 4 else 4], "batch", axis_types=(axis_type,))


def sharded(mesh, x):
    return jax.device_put(x, NamedSharding(mesh, P("batch")))


def check(mesh, function, shared, *batches):
    """No device sends another anything, and the results are those of one device."""
    # A CPU and a GPU may choose an eigenvector's sign differently.
    with jax.default_device(mesh.devices.flat[0]):
        expected = jax.jit(function)(shared, *batches)
    with jax.set_mesh(mesh):
        arguments = shared, *(sharded(mesh, x) for x in batches)
        compiled = jax.jit(function).lower(*arguments).compile()
        found = compiled(*arguments)
    assert 'custom_call_target="bdsolve' in compiled.as_text()
    assert not re.search("all-gather|all-reduce|all-to-all|collective-permute", compiled.as_text())
    for x, y in zip(jax.tree.leaves(found), jax.tree.leaves(expected), strict=True):
        assert x.addressable_shards[0].data.shape == (len(x) // mesh.size, *x.shape[1:])
        np.testing.assert_allclose(x, y, atol=1e-12, equal_nan=False)


def common(linalg, solves):
    def function(shared, a, b):
        return (
            solves.cho_solve((linalg.cholesky(a), True), b),
            linalg.eigh(a),
            jax.grad(lambda a: linalg.cholesky(a).sum())(a),
            jax.vmap(lambda x: solves.solve_triangular(shared, x))(b[..., 0]),
        )

    return function


@pytest.mark.parametrize("axis_type", [AxisType.Auto, AxisType.Explicit])
def test_our_functions(mesh_of, axis_type, definite, normal):
    if axis_type is AxisType.Explicit and jax.__version_info__ < (0, 10):
        pytest.skip("jax.numpy.tril does not take explicit axes")

    def function(shared, a, b):
        return (
            common(ours, ours)(shared, a, b),
            ours.cho_solve((shared, True), b),
            ours.powerh(a, -0.5),
            bdsolve.cholesky_jitter(a),
            jax.grad(lambda a: ours.gaussian_log_prob(b[..., 0], a).sum())(a),
        )

    check(mesh_of(axis_type), function, definite((), 3), definite((8,), 3), normal((8, 3, 2)))


def test_installed(mesh_of, definite, normal):
    def without_cholesky(shared, a, b):  # JAX's own does not take explicit axes.
        return jnp.linalg.eigh(a), jax.scipy.linalg.solve_triangular(a, b)

    arguments = definite((), 3), definite((8,), 3), normal((8, 3, 2))
    with ours.install():
        check(mesh_of(AxisType.Auto), common(jnp.linalg, jax.scipy.linalg), *arguments)
        check(mesh_of(AxisType.Explicit), without_cholesky, *arguments)


@pytest.mark.parametrize("installed", [False, True])
def test_shard_map(mesh_of, installed, definite, normal):
    mesh, arguments = mesh_of(AxisType.Auto), (definite((), 3), definite((8,), 3), normal((8, 3, 2)))
    function = common(jnp.linalg, jax.scipy.linalg) if installed else common(ours, ours)
    mapped = jax.shard_map(function, mesh=mesh, in_specs=(P(), P("batch"), P("batch")), out_specs=P("batch"))

    def gradient(function):
        return jax.jit(jax.grad(lambda *given: (function(*given)[-1] ** 2).sum()))(*arguments)

    with ours.install() if installed else contextlib.nullcontext():
        check(mesh, mapped, *arguments)
        np.testing.assert_allclose(gradient(mapped), gradient(function), atol=1e-12)


def test_the_plain_functions_outside_jit(mesh_of, definite, near):
    mesh, a = mesh_of(AxisType.Auto), definite((8,), 3)
    factor = bdsolve.cholesky(sharded(mesh, a))
    assert len(factor.addressable_shards[0].data) == 8 // mesh.size
    near(np.asarray(factor), np.linalg.cholesky(a))
    a[5, 1, 1] = -1
    with pytest.raises(bdsolve.LinAlgError, match=r"matrix \[5\] is not positive definite: pivot 2"):
        bdsolve.cholesky(sharded(mesh, a))


def test_sharded_rows_are_gathered(mesh_of, definite, near):
    a = definite((), 8)
    near(np.asarray(ours.cholesky(sharded(mesh_of(AxisType.Auto), a))), np.linalg.cholesky(a))
