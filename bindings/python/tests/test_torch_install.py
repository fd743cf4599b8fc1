"""`install()`. With no GPU the same kernels replace the CPU's, so that all its logic runs."""

import contextlib
import math
import threading
import warnings
from functools import partial

import pytest
from tensors import Onlooker, definite, draw, each_device, needs_gpu, real_and_complex, torch
from torch_cases import CASES, loss_of, operands

import bdsolve.torch as ours
from bdsolve.torch import _call, _cholesky, _install, _kernels, _pieces

pytestmark = each_device
assert_close, linalg = torch.testing.assert_close, torch.linalg
OPERATORS = ["linalg.cholesky", "linalg.cholesky_ex", "linalg.solve_triangular", "cholesky_solve"]
OPERATORS += ["cholesky_inverse", "linalg.eigh", "linalg.eigvalsh"]


def installed(device):
    return ours.install() if device == "cuda" else _install.replace_kernels("CPU")


@pytest.fixture
def served(monkeypatch):
    """The C routines that have been called."""
    names, call = [], _call.Call.__call__

    def record(self, *tensors, **options):
        names.append(self._function.__name__[3:].removesuffix("StridedBatched"))
        call(self, *tensors, **options)

    monkeypatch.setattr(_call.Call, "__call__", record)
    yield names
    ours.uninstall()


def opinfo(name):
    pytest.importorskip("expecttest")
    from torch.testing._internal.opinfo.definitions import linalg as definitions

    if name.startswith("linalg"):
        return next(info for info in definitions.op_db if info.name == name)
    from torch.testing._internal.common_methods_invocations import op_db

    return next(info for info in op_db if info.name == name)


def flat(result):
    return [result] if torch.is_tensor(result) else list(result)


def comparable(name, results):
    return [results[0], results[1].abs()] if name == "linalg.eigh" else results


@pytest.mark.parametrize("name", OPERATORS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex64, torch.complex128], ids=str)
def test_pytorchs_samples(name, dtype, device, served):
    info = opinfo(name)
    tolerance = 2000 * torch.finfo(dtype).eps
    for sample in info.sample_inputs(device, dtype):
        for given in sample, sample.noncontiguous():
            expected = flat(info(given.input, *given.args, **given.kwargs))
            outs = [x.new_empty(0) for x in expected]
            with installed(device):
                served.clear()
                found = flat(info(given.input, *given.args, **given.kwargs))
                assert served or not found[0].numel()
                info(given.input, *given.args, **given.kwargs, out=outs if len(outs) > 1 else outs[0])
            assert [x.stride() for x in found] == [x.stride() for x in expected]
            assert_close(outs, found, rtol=0, atol=0)
            for x, y in zip(comparable(name, found), comparable(name, expected), strict=True):
                assert_close(x, y, rtol=0, atol=tolerance * y.abs().max().item() if y.numel() else 0)


@pytest.mark.parametrize("name", OPERATORS)
@real_and_complex
def test_pytorchs_gradient_checks(name, dtype, device, served):
    info = opinfo(name)
    samples = [sample for sample in info.sample_inputs(device, dtype, True) if sample.input.numel()]
    with installed(device):
        for sample in samples if device == "cuda" else samples[:: len(samples) // 3]:
            inputs = [sample.input, *(x for x in sample.args if torch.is_tensor(x))]

            def function(*tensors, sample=sample):
                result = info.gradcheck_wrapper(
                    info.op, *tensors, *sample.args[len(tensors) - 1 :], **sample.kwargs
                )
                return sample.output_process_fn_grad(result)

            assert torch.autograd.gradcheck(function, inputs, check_forward_ad=True, fast_mode=True)
            assert torch.autograd.gradgradcheck(function, inputs, fast_mode=True)
    assert served


@real_and_complex
def test_lazy_and_broadcast_operands_keep_pytorchs_strides(dtype, device, served):
    a, b = definite(2, 4, dtype=dtype, device=device), draw(3, 2, 4, 4, dtype=dtype, device=device)
    for triangle in a, a.mT, a.mH, a.conj(), a[0].mH, a[:1].expand(2, 4, 4).mH, torch._neg_view(a):
        for sides in b, b[0].mH, b[0, 0], torch._neg_view(b[0]):
            for left in False, True:
                expected = linalg.solve_triangular(triangle, sides, upper=False, left=left)
                with installed(device), Onlooker() if left else contextlib.nullcontext():
                    found = linalg.solve_triangular(triangle, sides, upper=False, left=left)
                assert_close(found, expected, check_stride=True)
    assert len(served) == 56
    for factor in a, a.mT, a.mH, a.conj(), a[0].mH, a[:, :1, :1].conj(), torch._neg_view(a):
        for upper, sides in (False, b), (True, b[0].mH):
            system = sides[..., : factor.shape[-1], :], factor, upper
            expected = torch.cholesky_solve(*system)
            with installed(device), Onlooker() if upper else contextlib.nullcontext():
                assert_close(torch.cholesky_solve(*system), expected, check_stride=True)


@needs_gpu
def test_large_calls_take_little_more_memory_than_pytorchs(device, served):
    def peak_and_result(call):
        torch.cuda.reset_peak_memory_stats()
        result = call()
        return torch.cuda.max_memory_allocated(), result.cpu()

    if device == "cpu":
        pytest.skip("PyTorch counts only a GPU's memory")
    for shape, dtype in ((3072,), torch.float32), ((70, 500), torch.float32), ((20, 500), torch.complex128):
        n = shape[-1]
        a = torch.randn(*shape, n, dtype=dtype, device=device) / n + torch.eye(n, device=device)
        calls = [partial(linalg.solve_triangular, a, a, upper=False, left=left) for left in (False, True)]
        for call in *calls, partial(torch.cholesky_solve, a, a), partial(torch.cholesky_inverse, a):
            stock, expected = peak_and_result(call)
            with installed(device):
                peak, found = peak_and_result(call)
            assert_close(found, expected)
            assert peak <= 1.25 * stock


@real_and_complex
def test_a_call_in_pieces_gives_the_results_of_the_whole(dtype, device, served, monkeypatch):
    """Here each problem seems to need a workspace of 4 MiB."""

    class Greedy(_call.Call):
        def __init__(self, name, dtype, device, sizes, operands, count, *others):
            super().__init__(name, dtype, device, sizes, operands, count, *others)
            sides = math.prod(sizes[-2:]) // 6 if name == "trsm" else sizes[-1]
            self.workspace_bytes = (count if name in ("potrf", "syevd") or count > 1 else sides) << 22
            self._new_workspace = partial(torch.empty, self.workspace_bytes, dtype=torch.uint8, device=device)

    a, b = definite(12, 6, dtype=dtype, device=device)[1:], draw(11, 6, 13, dtype=dtype, device=device)
    monkeypatch.setattr(_kernels, "Call", Greedy)
    monkeypatch.setattr(_kernels, "_FEWEST_SIDES", 1)
    for cached in "_solve", "_eigensolver":
        monkeypatch.setattr(_kernels, cached, getattr(_kernels, cached).__wrapped__)
    monkeypatch.setattr(_pieces, "_bytes_in_use", lambda _device: 0)
    for call in (
        lambda: linalg.cholesky_ex(a),
        lambda: linalg.eigvalsh(a),
        lambda: linalg.eigh(a).eigenvectors.abs(),
        lambda: linalg.solve_triangular(a, b[..., :1], upper=True),
        lambda: linalg.solve_triangular(a[1].mT, b[0], upper=False),
        lambda: linalg.solve_triangular(a[1], b[0].mT, upper=False, left=False),
        lambda: torch.cholesky_solve(b[0], a[2]),
    ):
        expected = call()
        served.clear()
        with installed(device):
            assert_close(call(), expected)
        assert len(served) > 2


@real_and_complex
@pytest.mark.parametrize("upper", [False, True])
def test_a_large_factor_has_pytorchs_derivatives(upper, dtype, device, served, monkeypatch):
    monkeypatch.setattr(_cholesky, "_BLOCKED_WORK", 0)
    monkeypatch.setattr(_cholesky, "_NARROWEST", 2)
    a = definite(2, 7, dtype=dtype, device=device).requires_grad_()
    weights = draw(3, 2, 7, 7, dtype=dtype, device=device)

    def derivatives(cholesky):
        factor = cholesky(a, upper=upper)
        many = torch.autograd.grad(factor, a, weights, retain_graph=True, is_grads_batched=True)
        (first,) = torch.autograd.grad(factor, a, weights[0] * factor, create_graph=True)
        second = torch.autograd.grad(first, a, weights[1])
        with torch.autograd.forward_ad.dual_level():
            dual = cholesky(torch.autograd.forward_ad.make_dual(a, a.detach()), upper=upper)
            tangent = torch.autograd.forward_ad.unpack_dual(dual).tangent
        mapped = torch.func.vjp(partial(cholesky, upper=upper), a)[1](weights[2])
        return type(factor.grad_fn).__name__, (many, first, second, tangent, mapped)

    with installed(device):
        node, found = derivatives(linalg.cholesky)
        assert not linalg.cholesky_ex(a).info.requires_grad
        with pytest.raises(linalg.LinAlgError, match=r"linalg\.cholesky_ex: .* not positive-definite"):
            linalg.cholesky_ex(-a, check_errors=True)
    stock_node, expected = derivatives(linalg.cholesky)
    assert node != stock_node
    assert_close(found, expected)
    assert_close(derivatives(ours.cholesky)[1], expected)


def test_a_complex_diagonal_counts_whole(device, served):
    factor = torch.tensor([1 + 1j, 1], device=device).diag()
    with installed(device):
        assert_close(torch.cholesky_solve(factor.new_ones(2, 1), factor), factor.new_tensor([[0.5], [1]]))
        assert_close(torch.cholesky_inverse(factor), factor.new_tensor([0.5, 1]).diag())


def outcome(call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = [(x.dtype, x.shape, x.stride(), x.isfinite().all().item()) for x in flat(call())]
        except (RuntimeError, IndexError) as error:
            result = type(error), str(error)
    return result, [str(warning.message) for warning in caught]


def test_errors_warnings_and_outs_are_pytorchs(device, served):
    a = definite(2, 3, device=device)
    spoilt = a * torch.tensor([1, -1]).to(a)[:, None, None]
    for call in (
        lambda: linalg.cholesky(spoilt),
        lambda: linalg.cholesky_ex(spoilt, check_errors=True),
        lambda: linalg.cholesky(a[..., :2]),
        lambda: linalg.cholesky(a[0, 0]),
        lambda: linalg.cholesky(a.long()),
        lambda: linalg.cholesky(a.half()),
        lambda: linalg.cholesky(a, out=a.new_empty(5)),
        lambda: linalg.cholesky_ex(a, out=(a.float(), a.new_empty(0, dtype=torch.int32))),
        lambda: linalg.cholesky_ex(a, out=(a.new_empty(0), a.new_empty(0, dtype=torch.int32))),
        lambda: linalg.eigh(a / 0),
        lambda: linalg.eigh(a, "X"),
        lambda: linalg.eigh(a, out=(a.new_empty(0), a.new_empty(0))),
        lambda: linalg.eigvalsh(a, out=a.new_empty(2, 6)[:, ::2]),
        lambda: linalg.solve_triangular(a, a[:, :2], upper=True),
        lambda: linalg.solve_triangular(a, a[0, 0], upper=True),
        lambda: linalg.solve_triangular(a, a.float(), upper=True),
        lambda: linalg.solve_triangular(a, a.repeat(2, 1, 1), upper=True),
        lambda: linalg.solve_triangular(0 * a, a, upper=True),
        lambda: linalg.solve_triangular(a, a, upper=True, out=a.new_empty(0)),
        lambda: linalg.solve_triangular(a, a, upper=True, out=a.new_empty(1).expand(2, 3, 3)),
        lambda: torch.cholesky_solve(a.float(), a),
        lambda: torch.cholesky_inverse(0 * a),
        lambda: torch.cholesky_inverse(a, out=a.new_empty(0)),
        lambda: torch.cholesky_inverse(a, out=a.long()),
    ):
        expected = outcome(call)
        with installed(device):
            assert outcome(call) == expected


def test_out_may_be_the_input(device, served):
    a, b = operands(device=device)
    expected = linalg.cholesky(a), linalg.solve_triangular(a, b, upper=True)
    with installed(device):
        assert linalg.solve_triangular(a, b, upper=True, out=b) is b and linalg.cholesky(a, out=a) is a
    assert_close((a, b), expected)
    assert served == ["trsm", "potrf"]


def test_it_reaches_backward_passes_and_other_threads(device, served):
    a, b = operands(device=device)
    gradient = torch.vmap(torch.func.grad(loss_of(CASES["gaussian"][1])))
    expected, found = gradient(a, b), []
    with installed(device):
        thread = threading.Thread(target=lambda: found.append(gradient(a, b)))
        thread.start()
        thread.join()
    assert_close(found[0], expected)
    assert served == ["potrf"] + 4 * ["trsm"]


def test_it_reaches_compiled_code(device, served):
    def function(a, b):
        return torch.cholesky_solve(b, linalg.cholesky_ex(a).L) + linalg.eigh(a).eigenvalues.unsqueeze(-1)

    a, b = operands(device=device)
    expected = function(a, b)
    with installed(device):
        compiled = torch.compile(
            function, fullgraph=True, backend="inductor" if device == "cuda" else "aot_eager"
        )
        assert_close(compiled(a, b), expected)
    assert sorted(served) == ["potrf", "potrs", "syevd"]


@needs_gpu
def test_it_is_captured_in_a_cuda_graph(device, served):
    """CPU tensors are left to PyTorch."""
    a = definite(2, 70, device=device)
    with ours.install():
        linalg.cholesky_ex(a)
        with (
            torch.cuda.graph(graph := torch.cuda.CUDAGraph())
            if device == "cuda"
            else contextlib.nullcontext()
        ):
            factor = linalg.cholesky_ex(a).L
    if device == "cuda":
        a.mul_(4)
        graph.replay()
    assert_close(factor, linalg.cholesky(a))
    assert len(served) == (2 if device == "cuda" else 0)


def test_installing_nests_and_uninstalling_restores(device, served):
    def is_served():
        served.clear()
        linalg.cholesky(torch.eye(2, device=device))
        return bool(served)

    with warnings.catch_warnings():
        warnings.simplefilter("error")
        installed(device)
        with installed(device):
            assert is_served()
        assert is_served()
        ours.uninstall()
        ours.uninstall()
        assert not is_served()
        with pytest.raises(KeyError), installed(device):
            raise KeyError
        assert not is_served()


@pytest.mark.parametrize("change", ["no_get_kernel", "new_schema"])
def test_another_version_is_left_alone(change, device, served, monkeypatch):
    if change == "no_get_kernel":
        monkeypatch.delattr(torch.library, "get_kernel")
    else:
        monkeypatch.setitem(_install._REPLACEMENTS, "_linalg_eigh", ("A UPLO", _install._eigh))
    with pytest.warns(RuntimeWarning, match="cannot work with PyTorch .* changed nothing"):
        installed(device)
    linalg.cholesky(torch.eye(2, device=device))
    assert not served


def test_a_call_that_the_library_cannot_make_goes_to_pytorch(device, served, monkeypatch):
    def refuse(*_arguments, **_options):
        raise errors.pop()

    a, errors = definite(2, 3, device=device), [MemoryError(), _install.LibraryError("no back end")]
    expected = linalg.cholesky(a)
    monkeypatch.setattr(_call.Call, "__call__", refuse)
    with installed(device):
        with pytest.warns(RuntimeWarning, match="no back end"):
            assert linalg.cholesky(a).equal(expected)
        assert linalg.cholesky(a).equal(expected) and not errors
