"""What the operators and `install()` compute, on tensors that hold data. Nothing here knows of autograd.

Each kernel makes one copy, on which the library works in place. A cached function prepares the call for each
shape, and raises `TypeError` or `ValueError` for operands that do not fit. With `lean`, a call whose
workspace would be large runs in pieces.

Under a dispatch mode, as in compiled code, a kernel runs with lazy conjugation turned off. Only `copy_` and
`clone` then see a tensor's conjugate bit, so every kernel resolves the bit before any other operation.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from ctypes import addressof, c_double, c_float
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from .. import _declarations as abi
from .. import _errors
from .._batch import Diagnosis, fill_mode, raise_first_failure
from .._operands import Part, indices
from .._solves import _singular
from .._torch_kind import swapped
from ._call import ADDRESS, Call, allocator, failures
from ._layout import Shape, column_strides, layout_of, new_columns, row_strides
from ._pieces import Launch, in_pieces

_prepared = lru_cache(maxsize=1024)
# Up to this batch * n^3 a GPU inverts faster by solving with the identity, since that takes fewer launches.
_SMALL_INVERSE = 2**26
_FEWEST_SIDES = 512  # In a piece of one system. Each piece goes through the whole triangle.
# trsm's alpha, by the real type. A real routine reads only the first of each pair.
_ONE: dict[Any, Any] = {torch.float32: (c_float * 2)(1, 0), torch.float64: (c_double * 2)(1, 0)}


class LinAlgError(_errors.LinAlgError, torch.linalg.LinAlgError):
    """Caught by code written for either library."""


def raise_on_failure(function: str, info: Tensor, diagnose: Diagnosis) -> None:
    if fetched := failures(info):
        try:
            raise_first_failure(function, tuple(info.shape), fetched, diagnose)
        except _errors.LinAlgError as error:
            raise LinAlgError(str(error), error.index, error.pivot) from None


def _order(shape: Shape) -> int:
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise LinAlgError(f"expected square matrices (..., n, n), got shape {tuple(shape)}")
    return shape[-1]


class _InPlace(NamedTuple):
    """A routine on dense square matrices, and makers of what it writes."""

    call: Launch
    new_info: Callable[[], Tensor]
    new_columns: Callable[[], Tensor]


@_prepared
def _in_place(
    name: str, shape: Shape, dtype: Any, device: Any, upper: bool, lean: bool, *scalars: float
) -> _InPlace:
    """`scalars` come between the matrices and `info`."""
    n, batch = _order(shape), shape[:-2]
    operands, count = (ADDRESS, n or 1, n * n, *scalars, ADDRESS), math.prod(batch)
    make = partial(Call, name, dtype, device, (fill_mode(upper), n), operands)
    return _InPlace(
        in_pieces(make, count, (n * n, 1), count * n * n * dtype.itemsize) if lean else make(count),
        allocator(batch, row_strides(batch), torch.int32, device),
        allocator(shape, column_strides(shape), dtype, device),
    )


def cholesky(
    a: Tensor, upper: bool, fast: bool = False, shift: Tensor | None = None, lean: bool = False
) -> tuple[Tensor, Tensor]:
    """The row-major factors of a + diag(shift), and their `info`."""
    potrf = _in_place("potrf", a.shape, a.dtype, a.device, upper, lean)
    factor, info = (a.triu() if upper else a.tril()).contiguous(), potrf.new_info()
    if shift is not None:
        factor.diagonal(0, -2, -1).add_(shift)
    potrf.call(factor, info, fast=fast)
    return factor, info


@_prepared
def _eigensolver(
    shape: Shape, dtype: Any, device: Any, upper: bool, vectors: bool, part: Part | None, lean: bool
) -> tuple[Launch, Callable[[], Tensor], Callable[[], Tensor], Callable[[], Tensor]]:
    """The call, and makers of its matrices, eigenvalues and `info`."""
    n, batch = _order(shape), shape[:-2]
    if part is not None and not 0 <= part[0] <= part[1] < n:
        raise ValueError(f"the part {part} is not within a spectrum of {n} eigenvalues")
    sizes, count = (int(vectors), fill_mode(upper), n), math.prod(batch)
    values = (*batch, n if part is None else part[1] - part[0] + 1)

    def make(count: int) -> Call:
        if part is None:
            return Call(
                "syevd", dtype, device, sizes, (ADDRESS, n or 1, n * n, ADDRESS, n, None, 0, ADDRESS), count
            )
        operands = (ADDRESS, n, n * n, *indices(part), ADDRESS, values[-1], ADDRESS)
        return Call("syevdx", dtype, device, sizes, operands, count, indices(part))

    call: Launch = make(count)
    if lean:  # cuSOLVER's workspace for one matrix is about as large as ours.
        steps = n * n, values[-1], 1
        call = in_pieces(make, count, steps, math.prod(shape) * dtype.itemsize, make(1).workspace_bytes)
    return (
        call,
        allocator(shape, column_strides(shape), dtype, device),
        allocator(values, row_strides(values), dtype.to_real(), device),
        allocator(batch, row_strides(batch), torch.int32, device),
    )


def eigh(
    a: Tensor,
    upper: bool,
    vectors: bool,
    fast: bool = False,
    part: Sequence[int] | None = None,
    lean: bool = False,
) -> tuple[Tensor, Tensor, Tensor]:
    """The eigenvalues, the column-major eigenvectors if they are wanted, and `info`."""
    call, new_matrices, new_values, new_info = _eigensolver(
        a.shape, a.dtype, a.device, upper, vectors, None if part is None else tuple(part), lean
    )
    # The adjoint is the same matrix with its triangles swapped, and copies straight from row-major memory.
    columns, values, info = new_matrices().copy_(a.mH), new_values(), new_info()
    call(columns, values, info, fast=fast)
    if vectors and part is not None:
        chosen = columns[..., : values.shape[-1]]
        columns = new_columns(a, chosen.shape).copy_(chosen)
    return values, columns, info


def powerh(
    a: Tensor, upper: bool, power: float, shift: float, floor: float, fast: bool
) -> tuple[Tensor, Tensor]:
    """The row-major powers, and their `info`."""
    sypow = _in_place("sypow", a.shape, a.dtype, a.device, upper, False, shift, floor, power)
    result, info = a.clone(memory_format=torch.contiguous_format), sypow.new_info()
    sypow.call(result, info, fast=fast)
    return result, info


class _Solve(NamedTuple):
    new_solution: Callable[[], Tensor]
    call: Launch | None  # None if there is nothing to solve.
    copied: Shape | None  # The triangles' shape, if the library cannot read them where they are.
    conjugated: bool = False  # Whether the library sees the conjugate of the equation.


def _both(first: Launch, second: Launch, *tensors: Tensor) -> None:
    first(*tensors)
    second(*tensors)


@_prepared
def _solve(
    a: tuple[Shape, Shape, bool, bool, Any, Any],
    b: tuple[Shape, Any, Any],
    upper: bool,
    left: bool,
    diagonal: int | None,
    by_rows: bool,
    lean: bool,
) -> _Solve:
    """trsm with this kind of `diagonal`, or with none the two solves of a Cholesky factor."""
    (a_shape, a_strides, conjugate, negated, dtype, device), b_shape = a, b[0]
    if b[1:] != (dtype, device):
        raise TypeError(f"the operands differ: {dtype} on {device}, and {b[1]} on {b[2]}")
    n = _order(a_shape)
    if len(b_shape) < 2 or b_shape[-2 if left else -1] != n:
        raise LinAlgError(f"shapes {tuple(a_shape)} and {tuple(b_shape)} do not make a system")
    batch = np.broadcast_shapes(a_shape[:-2], b_shape[:-2])
    shape, (rows, columns), count = (*batch, *b_shape[-2:]), b_shape[-2:], math.prod(batch)
    new = allocator(shape, row_strides(shape) if by_rows else column_strides(shape), dtype, device)
    if 0 in shape:
        return _Solve(new, None, None)
    if by_rows:  # The library sees the transposed equation.
        rows, columns, left, upper, a_strides = columns, rows, not left, not upper, swapped(a_strides)
    may_share, copied = left and columns * count < 2**31, None
    layout = layout_of(a_shape, a_strides, batch, may_share)
    if layout is None or negated or (conjugate and not layout.transposed and diagonal is not None):
        copied = a_shape if layout_of(a_shape, row_strides(a_shape), batch, may_share) else (*batch, n, n)
        a_strides, conjugate = swapped(row_strides(copied)) if by_rows else row_strides(copied), False
        layout = layout_of(copied, a_strides, batch, may_share)
        assert layout is not None
    # Right-hand sides that share a triangle lie side by side, and so make one wide system.
    columns, count = columns * layout.uses, count // layout.uses
    fill = abi.BD_FILL_MODE_UPPER if upper != layout.transposed else abi.BD_FILL_MODE_LOWER
    operands = (ADDRESS, layout.ld, layout.stride, ADDRESS, rows, rows * columns)
    side = abi.BD_SIDE_LEFT if left else abi.BD_SIDE_RIGHT
    alpha = addressof(_ONE[torch.float64 if dtype in (torch.float64, torch.complex128) else torch.float32])

    def launch(operation: int | None) -> Launch:
        def make(count: int = count, sides: int = columns if left else rows) -> Call:
            if operation is None:
                return Call("potrs", dtype, device, (fill, n, sides), (*operands, None), count)
            modes = side, fill, operation, abi.BD_DIAG_NON_UNIT if diagonal is None else diagonal
            sizes = (n, sides) if left else (sides, n)
            return Call("trsm", dtype, device, (*modes, *sizes), (alpha, *operands), count)

        if not lean:
            return make()
        result_bytes = math.prod(shape) * dtype.itemsize
        if count > 1:
            return in_pieces(make, count, (layout.stride, rows * columns), result_bytes)
        sides, step = (columns, rows) if left else (rows, 1)
        return in_pieces(partial(make, 1), sides, (0, step), result_bytes, fewest=_FEWEST_SIDES)

    if diagonal is not None:
        operation = abi.BD_OP_C if conjugate else abi.BD_OP_T if layout.transposed else abi.BD_OP_N
        return _Solve(new, launch(operation), copied)
    if not dtype.is_complex:
        return _Solve(new, launch(None), copied)
    # potrs would ignore the imaginary part of the diagonal, which PyTorch counts.
    sweeps = (abi.BD_OP_C, abi.BD_OP_N) if fill == abi.BD_FILL_MODE_UPPER else (abi.BD_OP_N, abi.BD_OP_C)
    return _Solve(new, partial(_both, *map(launch, sweeps)), copied, conjugate != layout.transposed)


def _solved(
    a: Tensor,
    b: Tensor,
    upper: bool,
    left: bool,
    diagonal: int | None,
    by_rows: bool,
    lean: bool,
    overwrite: bool = False,
) -> Tensor:
    """`overwrite` is for a `b` of ours that has real entries and the solution's layout."""
    triangles = a.shape, a.stride(), a.is_conj(), a.is_neg(), a.dtype, a.device
    new_solution, call, copied, conjugated = _solve(
        triangles, (b.shape, b.dtype, b.device), upper, left, diagonal, by_rows, lean
    )
    x = b if overwrite else new_solution().copy_(b.conj() if conjugated else b)
    if copied is not None:
        a = a.expand(copied).clone(memory_format=torch.contiguous_format)
    if call is not None:
        call(a, x)
    return x.conj_physical_() if conjugated else x


def solve_triangular(
    a: Tensor, b: Tensor, upper: bool, left: bool, unit: bool, by_rows: bool = False, lean: bool = False
) -> Tensor:
    """The solutions, column-major unless `by_rows`."""
    return _solved(a, b, upper, left, abi.BD_DIAG_UNIT if unit else abi.BD_DIAG_NON_UNIT, by_rows, lean)


def cholesky_solve(
    b: Tensor, factor: Tensor, upper: bool, lean: bool = False, overwrite: bool = False
) -> Tensor:
    """The column-major solutions."""
    return _solved(factor, b, upper, True, None, False, lean, overwrite)


def cholesky_inverse(factor: Tensor, upper: bool = False) -> Tensor:
    """The column-major inverses. A zero on a diagonal raises on the CPU, and gives Inf or NaN on a GPU."""
    n = _order(factor.shape)
    if factor.is_cuda and factor.numel() * n <= _SMALL_INVERSE:
        identity, is_single = torch.eye(n, dtype=factor.dtype, device=factor.device), factor.ndim == 2
        return cholesky_solve(identity.mT if is_single else identity, factor, upper, overwrite=is_single)
    # Either view is a factor of the transposed matrix. Take the one that is read along its rows.
    by_columns = factor.stride(-2) == 1
    source, upper = (factor.mT, not upper) if by_columns else (factor, upper)
    potri = _in_place("potri", factor.shape, factor.dtype, factor.device, upper, False)
    half, info = (source.triu() if upper else source.tril()).contiguous(), potri.new_info()
    diagonal = half.diagonal(0, -2, -1)
    if half.is_complex():
        if not by_columns:
            half.conj_physical_()
        # The library ignores a diagonal's imaginary part. These phases remove it, and cancel in the product.
        half.mul_(diagonal.sgn().conj_physical().unsqueeze(-1 if upper else -2))
    potri.call(half, info)
    if factor.is_cpu:
        raise_on_failure("cholesky_inverse", info, _singular)
    diagonal.mul_(0.5)
    # Adding the other triangle divides it by 1, or by 0 for a matrix that has no inverse.
    regular = torch.eq(info, 0, out=half.new_empty(size=info.shape)).view(*info.shape, 1, 1)
    inverse = potri.new_columns()
    mirrored = inverse.mT.copy_(half.mH) if half.is_complex() else half.mT
    torch.addcdiv(half, mirrored, regular, out=inverse.mT)
    return inverse
