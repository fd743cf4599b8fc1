"""`install()`: this library in place of the CUDA kernels of PyTorch's own operators.

The kernels at the bottom of the dispatcher change, so autograd, `vmap` and compiled code arrive here. So does
the gradient of a large Cholesky factor, where PyTorch's full product would take longer than all the rest.

A call that is malformed, or whose matrices fail, goes on to the kernel that was replaced: the errors and
warnings are then PyTorch's own. The inputs are intact for that, since the library works on copies.
"""

from __future__ import annotations

import contextlib
import math
import threading
import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

from .._batch import untraced
from .._errors import LibraryError
from . import _kernels
from ._call import KIND, failures, is_capturing
from ._cholesky import is_large, matrix_gradient
from ._eigen import wants_gradient
from ._layout import Shape

Kernel = Callable[..., Any]


class _Declined(Exception):
    """The call is for PyTorch's own kernel."""


def _cholesky_ex(a: Tensor, *, upper: bool = False, check_errors: bool = False) -> tuple[Tensor, Tensor]:
    # The transpose has the transposed factor, so its row-major factor is our column-major one.
    factor, info = _kernels.cholesky(a.mT, not upper, lean=True)
    if check_errors and (is_capturing(a) or failures(info)):
        raise _Declined
    return factor.mT, info


def _solve_triangular(
    a: Tensor, b: Tensor, *, upper: bool, left: bool = True, unitriangular: bool = False
) -> Tensor:
    if 0 in b.shape:
        raise _Declined
    # PyTorch's result is column-major except in this one case, and compiled code relies on the strides.
    by_rows = a.is_conj() and b.ndim >= 2 and _is_column_major(a, b.shape[:-2])
    return _kernels.solve_triangular(a, b, upper, left, unitriangular, by_rows, True)


@lru_cache(maxsize=1024)
def _is_quicker_in_cublas(a: Shape, b: Shape, dtype: Any) -> bool:
    """Whether this is one of the triangular solves with a single matrix that take longer on our kernels."""
    if len(a) < 2 or len(b) < 2 or math.prod(a[:-2]) * math.prod(b[:-2]) != 1:
        return False
    return 64 <= a[-1] <= (320 if dtype == torch.complex64 else 192) and b[-2] * b[-1] >= 64 * a[-1]


def _is_column_major(a: Tensor, batch: tuple[int, ...]) -> bool:
    try:
        return bool(a.expand(*torch.broadcast_shapes(a.shape[:-2], batch), -1, -1).mT.is_contiguous())
    except RuntimeError:  # The batches do not broadcast.
        raise _Declined from None


def _cholesky_solve(b: Tensor, factor: Tensor, upper: bool) -> Tensor:
    return _kernels.cholesky_solve(b, factor, upper, True)


def _eigh(a: Tensor, UPLO: str = "L", compute_v: bool = True) -> tuple[Tensor, Tensor]:
    if UPLO not in ("L", "U", "l", "u"):
        raise _Declined
    values, vectors, info = _kernels.eigh(a, UPLO in "Uu", compute_v, lean=True)
    if not is_capturing(a) and failures(info):
        raise _Declined
    return values, vectors if compute_v else a.new_empty(size=(0,))


def _takes(out: Tensor, result: Tensor) -> bool:
    """Whether PyTorch would fill `out` without a cast, a warning or an error."""
    fits = out.numel() == 0 or (out.shape == result.shape and 0 not in out.stride())
    return bool(fits and out.dtype == result.dtype and out.device == result.device)


def _with_out(serve: Kernel, *names: str) -> Kernel:
    def serve_into(*arguments: Any, **options: Any) -> Any:
        outs = [options.pop(name) for name in names]
        results = serve(*arguments, **options)
        pairs = list(zip(outs, results if len(outs) > 1 else [results], strict=True))
        if not all(_takes(out, result) for out, result in pairs):
            raise _Declined
        for out, result in pairs:
            if out.shape != result.shape:
                out.resize_(result.shape).as_strided_(result.shape, result.stride())
            out.copy_(result)
        return tuple(outs) if len(outs) > 1 else outs[0]

    return serve_into


# Each of ATen's operators, the arguments that we expect it to have, and what serves it.
_REPLACEMENTS: dict[str, tuple[str, Kernel]] = {
    "linalg_cholesky_ex": ("self upper check_errors", _cholesky_ex),
    "linalg_cholesky_ex.L": ("self upper check_errors L info", _with_out(_cholesky_ex, "L", "info")),
    "linalg_solve_triangular": ("self B upper left unitriangular", _solve_triangular),
    "linalg_solve_triangular.out": (
        "self B upper left unitriangular out",
        _with_out(_solve_triangular, "out"),
    ),
    "_cholesky_solve_helper": ("self A upper", _cholesky_solve),
    "cholesky_inverse": ("self upper", _kernels.cholesky_inverse),
    "cholesky_inverse.out": ("self upper out", _with_out(_kernels.cholesky_inverse, "out")),
    "_linalg_eigh": ("A UPLO compute_v", _eigh),
    "_linalg_eigh.eigenvalues": (
        "A UPLO compute_v eigenvalues eigenvectors",
        _with_out(_eigh, "eigenvalues", "eigenvectors"),
    ),
}


def _or_stock(serve: Kernel, stock: Kernel, is_stocks: Callable[..., bool] | None) -> Kernel:
    def kernel(keys: Any, first: Tensor, *others: Any, **options: Any) -> Any:
        if (
            not (is_stocks and is_stocks(first.shape, others[0].shape, first.dtype))
            and first.ndim >= 2
            and first.numel()
        ):
            try:
                return serve(first, *others, **options)
            except (_Declined, TypeError, ValueError, MemoryError, torch.OutOfMemoryError):
                pass
            except LibraryError as error:
                warnings.warn(f"bdsolve leaves a call to PyTorch: {error}", RuntimeWarning, stacklevel=3)
        return stock(keys, first, *others, **options)

    return kernel


class _LargeCholesky(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, a: Tensor, options: dict[str, bool]) -> tuple[Tensor, Tensor]:
        factor, info = torch.linalg.cholesky_ex(a, **options)
        ctx.upper = options.get("upper", False)
        ctx.save_for_backward(factor)
        return factor, info

    @staticmethod
    def backward(ctx: Any, grad: Tensor, _info: Tensor) -> tuple[Tensor, None]:
        def solve(a: Tensor, b: Tensor, upper: bool, left: bool, unit: bool) -> Tensor:
            return torch.linalg.solve_triangular(a, b, upper=upper, left=left, unitriangular=unit)

        return matrix_gradient(ctx.saved_tensors[0], grad, ctx.upper, solve), None


def _with_own_gradient(stock: Kernel, below: Kernel) -> Kernel:
    """The autograd kernel of `cholesky_ex`. `below` is ours for the back end."""
    unrecorded = torch._C._AutoDispatchBelowADInplaceOrView

    def kernel(keys: Any, a: Tensor, **options: bool) -> Any:
        # A second way from the dispatcher into Python would take as long as a small factorisation.
        if KIND.is_plain(a) and not (a.is_conj() or a.is_neg() or a._is_zerotensor()):
            with unrecorded():
                return below(keys, a, **options)
        if (
            KIND.is_ordinary(a)
            and is_large(a)
            and wants_gradient(a)
            and torch.autograd.forward_ad.unpack_dual(a).tangent is None
        ):
            return _LargeCholesky.apply(a, options)
        return stock(keys, a, **options)

    return kernel


def _stock_kernel(name: str, arguments: str, key: str) -> Any:
    operator, _, overload = name.partition(".")
    found = getattr(getattr(torch.ops.aten, operator), overload or "default")
    if [argument.name for argument in found._schema.arguments] != arguments.split():
        raise RuntimeError(f"its operator has changed to {found._schema}")
    return torch.library.get_kernel(found, key).call_boxed


_lock = threading.Lock()
_installed: dict[str, Any] = {}  # By dispatch key. A library's kernels last as long as it does.


def replace_kernels(key: str) -> contextlib.ExitStack[Any]:
    """`install()` for the back end with this dispatch key. "CPU" lets a machine with no GPU test it."""
    undo: contextlib.ExitStack[Any] = contextlib.ExitStack()
    with _lock:
        if key in _installed:
            return undo
        library = torch.library.Library("aten", "IMPL")
        try:
            kernels = {
                name: _or_stock(
                    serve,
                    _stock_kernel(name, arguments, key),
                    _is_quicker_in_cublas if key == "CUDA" and "solve_triangular" in name else None,
                )
                for name, (arguments, serve) in _REPLACEMENTS.items()
            }
            name, autograd = "linalg_cholesky_ex", f"Autograd{key}"
            recorder = _with_own_gradient(
                _stock_kernel(name, _REPLACEMENTS[name][0], autograd), kernels[name]
            )
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
                library.impl(name, untraced(recorder), autograd, with_keyset=True)
                for name, kernel in kernels.items():
                    library.impl(name, untraced(kernel), key, with_keyset=True)
        except (AttributeError, RuntimeError) as error:
            del library
            message = f"bdsolve.torch.install() cannot work with PyTorch {torch.__version__}"
            warnings.warn(f"{message}, and has changed nothing: {error}", RuntimeWarning, stacklevel=3)
            return undo
        _installed[key] = library
    undo.callback(uninstall)
    return undo


def install() -> contextlib.AbstractContextManager[Any]:
    """Runs PyTorch's Cholesky, triangular and Cholesky solves, inverse and `eigh` of CUDA tensors on bdsolve.

    It holds for all threads until `uninstall()`. In a `with` statement it holds until the block ends, or
    longer if it was installed before. Where it cannot work, it warns and changes nothing.
    """
    if torch.version.cuda is None:
        warnings.warn("bdsolve.torch.install() has changed nothing: PyTorch has no CUDA", RuntimeWarning, 2)
        return contextlib.nullcontext()
    return replace_kernels("CUDA")


def uninstall() -> None:
    """Gives PyTorch its own kernels back. It does nothing if they were never replaced."""
    with _lock:
        _installed.clear()
