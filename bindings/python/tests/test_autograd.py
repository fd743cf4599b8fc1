"""bdsolve.torch, against finite differences and against torch.linalg."""

import importlib

import pytest

import bdsolve

pytestmark = pytest.mark.parametrize("xp", ["torch_cpu", "torch_gpu"], indirect=True)

# Eigenvectors have no sign, so they enter through their magnitudes.
FUNCTIONS = {
    "cholesky": lambda linalg, a: linalg.cholesky(a),
    "cholesky_upper": lambda linalg, a: linalg.cholesky(a, upper=True),
    "eigh": lambda linalg, a: (lambda w, q: q.abs() ** 2 * w[..., None, :])(*linalg.eigh(a)),
    "eigh_vectors": lambda linalg, a: linalg.eigh(a, "U").eigenvectors.abs() ** 2,
    "eigvalsh": lambda linalg, a: linalg.eigvalsh(a),
}
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


@pytest.fixture
def ours(xp):
    return importlib.import_module("bdsolve.torch")


@each_function
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_gradcheck(xp, ours, function, dtype, definite):
    a = xp.put(definite((2,), 3, dtype)).requires_grad_()

    def of_symmetric_part(x):
        return function(ours, (x + x.mH) / 2)

    assert xp.torch.autograd.gradcheck(of_symmetric_part, a, check_forward_ad=True)
    assert xp.torch.autograd.gradgradcheck(of_symmetric_part, a, fast_mode=True)


@each_function
def test_gradients_are_pytorchs(xp, ours, function, definite):
    torch, a = xp.torch, xp.put(definite((2, 3), 6))

    def gradient(linalg):
        return torch.func.grad(lambda x: function(linalg, x).abs().pow(3).sum())

    expected = gradient(torch.linalg)(a)
    torch.testing.assert_close(gradient(ours)(a), expected)
    torch.testing.assert_close(torch.vmap(gradient(ours), in_dims=1, out_dims=1)(a), expected)


def test_repeated_eigenvalues_have_a_gradient(xp, ours):
    a = xp.torch.eye(3, device=xp.device, requires_grad=True)
    ours.eigh(a).eigenvalues.sum().backward()
    xp.torch.testing.assert_close(a.grad, a.detach())


def test_either_librarys_handler_catches_a_failure(xp, ours):
    with pytest.raises(xp.torch.linalg.LinAlgError) as caught:
        ours.cholesky(xp.put([[[1.0]], [[-1.0]]]).requires_grad_())
    assert isinstance(caught.value, bdsolve.LinAlgError)
    assert (caught.value.index, caught.value.pivot) == ((1,), 1)
