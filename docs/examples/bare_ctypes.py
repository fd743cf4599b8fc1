import ctypes as c
import sys

bd, handle, info = c.CDLL(sys.argv[1]), c.c_void_p(), c.c_int(-1)  # The path of libbdsolve.so.
assert bd.bdCreateWithBackend(c.byref(handle), 2) == 0  # BD_BACKEND_HOST
a = (c.c_float * 4)(4, 2, 2, 10)
assert bd.bdSpotrfStridedBatched(handle, 0, 2, a, 2, c.c_int64(4), c.byref(info), 1) == 0
assert info.value == 0 and list(a) == [2, 1, 2, 3]  # The upper triangle is left alone.
print("L =", [[a[0], 0], [a[1], a[3]]])
bd.bdDestroy(handle)
