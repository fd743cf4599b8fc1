"""The Cholesky factorisation, and solves with it."""

from __future__ import annotations

import math
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._batch import Array, Batch, fill_mode, untraced


class CholeskyResult(NamedTuple):
    L: Any
    info: Any


def not_definite(pivot: int) -> tuple[str, int]:
    return f"is not positive definite: pivot {pivot} is not positive and finite", pivot


def _factor(batch: Batch, upper: bool, overwrite: bool, check: bool) -> tuple[Any, Any]:
    factor, info = batch.writable_triangle(upper, overwrite), batch.new("int32")
    info_address = batch.kind.address(info)
    batch.run("potrf", (fill_mode(upper), batch.n), *batch.matrices(factor, batch.n), info_address)
    if check:
        batch.check(info, info_address, not_definite)
    return factor, info


@overload
def cholesky(a: Array, *, upper: bool = ..., overwrite_a: bool = ..., fast: bool = ...) -> Array: ...
@overload
def cholesky(
    a: ArrayLike, *, upper: bool = ..., overwrite_a: bool = ..., fast: bool = ...
) -> NDArray[Any]: ...
@untraced
def cholesky(a: Any, *, upper: bool = False, overwrite_a: bool = False, fast: bool = False) -> Any:
    """Returns L with A = L L' for each matrix of `a`, (..., n, n), reading only its lower triangle.

    With `upper`, it reads the upper triangle and returns U with A = U' U. `overwrite_a` lets the result take
    the input's memory, and `fast` lets single precision on a GPU stop at a backward error of about 2^-10.

    Raises `LinAlgError` if a matrix is not positive definite, and so waits for the GPU. See `cholesky_ex`.
    """
    return _factor(Batch("cholesky", a, fast), upper, overwrite_a, True)[0]


@untraced
def cholesky_ex(
    a: Array | ArrayLike, *, upper: bool = False, overwrite_a: bool = False, fast: bool = False
) -> CholeskyResult:
    """`cholesky` that returns (L, info) instead of raising.

    `info` has the batch's shape: 0, or the first bad pivot, from 1. The block of L before it is valid.
    """
    return CholeskyResult(*_factor(Batch("cholesky_ex", a, fast), upper, overwrite_a, False))


class RightHandSides:
    """The `b` of a solve, broadcast with the batch: one vector (n,), or matrices (..., n, k)."""

    def __init__(self, batch: Batch, b: Any, overwrite: bool) -> None:
        b = batch.join(b)
        shape = tuple(b.shape)
        self._vector = len(shape) == 1
        if not shape or shape[0 if self._vector else -2] != batch.n:
            raise ValueError(
                f"{batch.function}: b must have shape ({batch.n},) or (..., {batch.n}, k), got {shape}; "
                "a batch of vectors is b[..., None]"
            )
        self.count: int = 1 if self._vector else shape[-1]
        rows = b[None] if self._vector else b.swapaxes(-1, -2)
        self._rows = batch.writable(batch.broadcast(rows), overwrite)
        self.operand = batch.matrices(self._rows, self.count)

    def solution(self) -> Any:
        return self._rows[..., 0, :] if self._vector else self._rows.swapaxes(-1, -2)


def factors(batch: Batch) -> tuple[Any, tuple[int, int, int]]:
    """The batch's matrices as a read-only operand, and the array that holds them. One may serve the batch."""
    shared = math.prod(batch.a.shape[:-2]) == 1
    array = batch.readable(batch.a if shared else batch.expanded(batch.a))
    return array, batch.matrices(array, 0 if shared else batch.n)


@overload
def cho_solve(
    factor: Array | tuple[Array, bool], b: Array, *, upper: bool = ..., overwrite_b: bool = ...
) -> Array: ...
@overload
def cho_solve(
    factor: ArrayLike | tuple[ArrayLike, bool], b: ArrayLike, *, upper: bool = ..., overwrite_b: bool = ...
) -> NDArray[Any]: ...
@untraced
def cho_solve(factor: Any, b: Any, *, upper: bool = False, overwrite_b: bool = False) -> Any:
    """Solves A x = b, given A's factor from `cholesky`, or SciPy's pair (factor, lower).

    As in `numpy.linalg.solve`, `b` is one vector (n,) or matrices (..., n, k), and the batches broadcast.
    """
    if isinstance(factor, tuple) and len(factor) == 2 and isinstance(factor[1], bool | np.bool_):
        factor, upper = factor[0], not factor[1]
    batch = Batch("cho_solve", factor)
    sides = RightHandSides(batch, b, overwrite_b)
    _held, operand = factors(batch)
    batch.run("potrs", (fill_mode(upper), batch.n, sides.count), *operand, *sides.operand, None)
    return sides.solution()
