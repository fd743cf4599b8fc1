"""The symmetric eigensolver."""

from __future__ import annotations

from typing import Any, NamedTuple, overload

from numpy.typing import ArrayLike, NDArray

from ._batch import Array, Batch, fill_mode, untraced


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def is_upper(function: str, uplo: object) -> bool:
    if uplo not in ("L", "U", "l", "u"):
        raise ValueError(f"{function}: UPLO must be 'L' or 'U', got {uplo!r}")
    return uplo in ("U", "u")


def not_finite(_info: int) -> tuple[str, None]:
    return "holds NaN or Inf", None


def _diagonalise(batch: Batch, vectors: bool, uplo: str, overwrite: bool, check: bool) -> tuple[Any, Any]:
    n, address = batch.n, batch.kind.address
    sizes = (vectors, fill_mode(is_upper(batch.function, uplo)), n)
    rows, values, info = batch.writable(batch.a, overwrite), batch.new(batch.dtype, n), batch.new("int32")
    info_address = address(info)
    batch.run("syevd", sizes, *batch.matrices(rows, n), address(values), n, None, 0, info_address)
    if check:
        batch.check(info, info_address, not_finite)
    return values, rows


@untraced
def eigh(
    a: Array | ArrayLike,
    UPLO: str = "L",
    *,
    overwrite_a: bool = False,
    check: bool = True,
    fast: bool = False,
) -> EighResult:
    """Gives ascending eigenvalues (..., n) and eigenvectors as columns (..., n, n), from a triangle of `a`.

    `overwrite_a` and `fast` are as in `cholesky`. Raises `LinAlgError` if a triangle holds NaN or Inf, and so
    waits for the GPU. With `check=False` it does neither, and such a matrix's eigenvalues are all NaN.
    """
    values, rows = _diagonalise(Batch("eigh", a, fast), True, UPLO, overwrite_a, check)
    return EighResult(values, rows.swapaxes(-1, -2))


@overload
def eigvalsh(
    a: Array, UPLO: str = ..., *, overwrite_a: bool = ..., check: bool = ..., fast: bool = ...
) -> Array: ...
@overload
def eigvalsh(
    a: ArrayLike, UPLO: str = ..., *, overwrite_a: bool = ..., check: bool = ..., fast: bool = ...
) -> NDArray[Any]: ...
@untraced
def eigvalsh(
    a: Any, UPLO: str = "L", *, overwrite_a: bool = False, check: bool = True, fast: bool = False
) -> Any:
    """The eigenvalues of `eigh` alone."""
    return _diagonalise(Batch("eigvalsh", a, fast), False, UPLO, overwrite_a, check)[0]
