"""Operations on batches that the tests share."""

from typing import Any

import numpy as np


def adjoint(x: Any) -> Any:
    return x.conj().swapaxes(-1, -2)


def poisoned(a: Any, upper: bool) -> Any:
    """`a` with NaN in the triangle that must not be read."""
    keep = np.tri(a.shape[-1], dtype=bool)
    return np.where(keep.T if upper else keep, a, np.array(np.nan, a.dtype))
