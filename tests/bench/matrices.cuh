// Entry-wise kernels and products on packed batches, a chunk at a time, for making inputs and checking
// results.
#pragma once

#include <algorithm>

#include "workload.hpp"

namespace bench {

/// Single- or double-precision numbers, read and written as double.
struct Numbers {
  void* data;
  bool is_double;

  __device__ double operator[](size_t at) const {
    return is_double ? static_cast<const double*>(data)[at] : static_cast<const float*>(data)[at];
  }
  __device__ void set(size_t at, double value) const {
    if (is_double) {
      static_cast<double*>(data)[at] = value;
    } else {
      static_cast<float*>(data)[at] = static_cast<float>(value);
    }
  }
};

/// Row i and column j of a matrix of the chunk, at offset `at`; the matrix starts at `origin`.
struct Entry {
  unsigned matrix, i, j, origin, at;
};

// One thread for each entry, in storage order; no shared memory, no barrier.
template <class Body>
__global__ void visit_entries(unsigned rows, unsigned columns, unsigned total, Body body) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at >= total) return;
  const unsigned column = at / rows;
  const unsigned matrix = column / columns;
  body(Entry{matrix, at % rows, column % columns, matrix * rows * columns, at});
}

/// The entries must number less than 2^32.
template <class Body>
void for_each_entry(unsigned rows, unsigned columns, unsigned count, Body body) {
  constexpr unsigned kThreads = 256;
  const unsigned total = rows * columns * count;
  visit_entries<<<(total - 1) / kThreads + 1, kThreads, 0, stream()>>>(rows, columns, total, body);
  check(cudaGetLastError(), "launching a kernel of the benchmark");
}

/// Some matrices of a workload, with three scratch operands that hold n x max(n, nrhs) doubles for each.
struct Chunk {
  unsigned first, count, n, nrhs;
  Numbers a, work, b, x;
  double *left, *right, *sum;
};

/// The chunk that starts at matrix `first`. It holds as many as suit the scratch memory, which all chunks
/// share.
Chunk chunk_at(const Workload& workload, unsigned first);

template <class Body>
void for_each_chunk(const Workload& workload, Body body) {
  for (unsigned first = 0; first < static_cast<unsigned>(workload.problem.batch);) {
    const Chunk chunk = chunk_at(workload, first);
    body(chunk);
    first += chunk.count;
  }
}

enum class Product {
  kGeneral,
  kSymmetric,   ///< Only the lower triangle of the sum is needed.
  kTriangular,  ///< The same, and both operands are zero above the diagonal.
};

/// sum += left right', where left is n x n and right is columns x n. It accumulates in double precision, or
/// in twice that if `compensated`.
void add_product(const Chunk& chunk, const double* left, const double* right, unsigned columns, Product kind,
                 bool compensated);

inline double epsilon(const Case& problem) { return problem.is_double ? 0x1p-52 : 0x1p-23; }

}  // namespace bench
