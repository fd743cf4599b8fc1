"""Reads an array's address from its DLPack capsule."""

from __future__ import annotations

import ctypes
import struct

# DLTensor, which opens DLManagedTensor: data, (device, ndim, dtype, shape, strides), byte_offset.
_TENSOR = struct.Struct("P32xQ")
_Bytes = ctypes.c_char * _TENSOR.size
# A prototype of our own, since other packages change the attributes of ctypes.pythonapi's.
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)

CPU = 1  # DLDeviceType
# Values of `stream` in `__dlpack__`.
SAME_STREAM = -1
LEGACY_DEFAULT_STREAM = 1


def address(capsule: object) -> int:
    """The first element's address. The capsule stays unconsumed, so the caller must keep the array alive."""
    data, offset = _TENSOR.unpack(_Bytes.from_address(_capsule_pointer(capsule, b"dltensor")))
    return int(data + offset)
