"""Batched Cholesky factorisation and symmetric eigendecomposition of NumPy, PyTorch, CuPy and JAX arrays.

Every function takes matrices of shape (..., n, n), computes where they are, and returns the same kind of
array. `bdsolve.torch` has the differentiable forms.
"""

from ._cholesky import CholeskyResult, cho_solve, cholesky, cholesky_ex
from ._eigen import EighResult, eigh, eigvalsh
from ._errors import LibraryError, LinAlgError
from ._library import version as _version

__version__ = _version()
__all__ = [
    "CholeskyResult",
    "EighResult",
    "LibraryError",
    "LinAlgError",
    "cho_solve",
    "cholesky",
    "cholesky_ex",
    "eigh",
    "eigvalsh",
]
