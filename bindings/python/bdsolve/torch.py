"""Differentiable `cholesky`, `eigh` and `eigvalsh`, with the arguments and gradients of `torch.linalg`'s.

They support both modes of autograd, higher derivatives and the transforms of `torch.func`. As in PyTorch, the
input is taken to be symmetric, and so is its gradient.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

import bdsolve

__all__ = ["LinAlgError", "cholesky", "eigh", "eigvalsh"]


class LinAlgError(bdsolve.LinAlgError, torch.linalg.LinAlgError):
    """Caught by code written for either library."""


def _forward(function: Callable[..., Any], a: Tensor, **options: Any) -> Any:
    try:
        return function(a.detach(), **options)
    except bdsolve.LinAlgError as error:
        raise LinAlgError(str(error), error.index, error.pivot) from None


def _halve_diagonal(x: Tensor) -> Tensor:
    """The lower triangle P of a symmetric x with P + P' = x."""
    return x.tril() - 0.5 * torch.diag_embed(x.diagonal(dim1=-2, dim2=-1))


class _Cholesky(torch.autograd.Function):
    @staticmethod
    def forward(a: Tensor, fast: bool) -> Tensor:
        return _forward(bdsolve.cholesky, a, fast=fast)

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Tensor) -> None:
        ctx.save_for_backward(output)
        ctx.save_for_forward(output)

    @staticmethod
    def jvp(ctx: Any, da: Tensor, _fast: None) -> Tensor:
        (factor,) = ctx.saved_tensors
        inner = torch.linalg.solve_triangular(factor, da, upper=False)
        inner = torch.linalg.solve_triangular(factor.mH, inner, upper=True, left=False)
        return factor @ _halve_diagonal(inner)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None]:
        (factor,) = ctx.saved_tensors
        inner = _halve_diagonal(factor.mH @ grad)
        inner = torch.linalg.solve_triangular(factor.mH, 0.5 * (inner + inner.mH), upper=True)
        return torch.linalg.solve_triangular(factor, inner, upper=False, left=False), None

    @staticmethod
    def vmap(_info: Any, dims: tuple[int, None], a: Tensor, fast: bool) -> tuple[Tensor, int]:
        return _Cholesky.apply(_mapped(a, dims[0]), fast), 0


def _mapped(a: Tensor, dim: int) -> Tensor:
    if a.ndim < 3:
        raise LinAlgError(f"expected square matrices (..., n, n), got {a.ndim - 1} dimensions under vmap")
    return a.movedim(dim, 0)


def _over_gaps(x: Tensor, values: Tensor) -> Tensor:
    """x[i, j] / (w[j] - w[i]) off the diagonal, and zero on it."""
    diagonal = torch.eye(values.shape[-1], dtype=torch.bool, device=values.device)
    gaps = values.unsqueeze(-2) - values.unsqueeze(-1)
    return (x / gaps.masked_fill(diagonal, 1)).masked_fill(diagonal, 0)


class _Eigh(torch.autograd.Function):
    @staticmethod
    def forward(a: Tensor, uplo: str, fast: bool) -> tuple[Tensor, Tensor]:
        values, vectors = _forward(bdsolve.eigh, a, UPLO=uplo, fast=fast)
        return values, vectors.detach()  # Autograd restricts outputs that are views.

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: tuple[Tensor, Tensor]) -> None:
        # A loss of the eigenvalues alone has a gradient even where they repeat: no zeros to divide by gaps.
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*output)
        ctx.save_for_forward(*output)

    @staticmethod
    def jvp(ctx: Any, da: Tensor, _uplo: None, _fast: None) -> tuple[Tensor, Tensor]:
        values, vectors = ctx.saved_tensors
        inner = vectors.mH @ da @ vectors
        return inner.diagonal(dim1=-2, dim2=-1).real, vectors @ _over_gaps(inner, values)

    @staticmethod
    def backward(ctx: Any, grad_values: Tensor | None, grad_vectors: Tensor | None) -> tuple[Any, None, None]:
        values, vectors = ctx.saved_tensors
        left = None if grad_values is None else vectors * grad_values.unsqueeze(-2)
        if grad_vectors is not None:
            inner = vectors.mH @ grad_vectors
            rotation = vectors @ _over_gaps(0.5 * (inner - inner.mH), values)
            left = rotation if left is None else left + rotation
        return None if left is None else left @ vectors.mH, None, None

    @staticmethod
    def vmap(_info: Any, dims: tuple[int, None, None], a: Tensor, uplo: str, fast: bool) -> tuple[Any, Any]:
        return _Eigh.apply(_mapped(a, dims[0]), uplo, fast), (0, 0)


def cholesky(a: Tensor, *, upper: bool = False, fast: bool = False) -> Tensor:
    """`bdsolve.cholesky` with gradients."""
    return _Cholesky.apply(a.mH, fast).mH if upper else _Cholesky.apply(a, fast)


def eigh(a: Tensor, UPLO: str = "L", *, fast: bool = False) -> bdsolve.EighResult:
    """`bdsolve.eigh` with gradients. Those through the eigenvectors need distinct eigenvalues."""
    return bdsolve.EighResult(*_Eigh.apply(a, UPLO, fast))


def eigvalsh(a: Tensor, UPLO: str = "L", *, fast: bool = False) -> Tensor:
    """`bdsolve.eigvalsh` with gradients, for whose sake it always computes the eigenvectors."""
    return eigh(a, UPLO, fast=fast).eigenvalues
