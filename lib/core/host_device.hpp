// Marks code that both the host compiler and nvcc build.
#pragma once

#ifdef __CUDACC__
#define BD_HOST_DEVICE __host__ __device__ __forceinline__
#define BD_NOT_INLINED __host__ __device__ __attribute__((noinline))
#else
#define BD_HOST_DEVICE inline
#define BD_NOT_INLINED
#endif

#ifdef __CUDA_ARCH__
#define BD_PRAGMA(text) _Pragma(#text)
#define BD_UNROLL _Pragma("unroll")
#define BD_UNROLL_BY(count) BD_PRAGMA(unroll count)
#else
#define BD_UNROLL
#define BD_UNROLL_BY(count)
#endif
