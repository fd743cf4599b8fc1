#include "accuracy.hpp"
#include "matrices.cuh"

namespace bench {
namespace {

/// Maxima over the batch.
struct Worst {
  double residual;
  double orthogonality;
  double descents;
  double last_failure;  ///< 1-based.
};

/// Numbers that are not negative are ordered as their bits are. NaN counts as infinite.
__device__ void raise_to(double* maximum, double value) {
  if (isnan(value)) value = INFINITY;
  if (value > *maximum) {
    atomicMax(reinterpret_cast<unsigned long long*>(maximum),
              static_cast<unsigned long long>(__double_as_longlong(value)));
  }
}

/// For each matrix of a chunk, the 1-norms that make up a ratio.
struct Norms {
  double *error, *a, *x;
};

/// A `symmetric` matrix is read from its lower triangle.
void one_norms(const Chunk& c, Numbers matrices, unsigned columns, bool symmetric, double* norms) {
  const unsigned n = c.n;
  check(cudaMemsetAsync(norms, 0, c.count * sizeof(double), stream()), "cudaMemsetAsync");
  for_each_entry(1, columns, c.count, [=] __device__(Entry e) {
    const unsigned origin = e.origin * n;
    double sum = 0;
    for (unsigned i = 0; i < n; ++i) {
      sum += fabs(matrices[origin + (symmetric && i < e.j ? e.j + i * n : i + e.j * n)]);
    }
    raise_to(norms + e.matrix, sum);
  });
}

/// Raises `worst` to error / (unit * first * second) of each matrix. A null norm counts as 1.
void raise_ratio(const Chunk& c, const double* error, double unit, const double* first, const double* second,
                 double* worst) {
  for_each_entry(1, 1, c.count, [=] __device__(Entry e) {
    const double scale = (first ? first[e.matrix] : 1) * (second ? second[e.matrix] : 1);
    raise_to(worst, error[e.matrix] / (unit * scale));
  });
}

Numbers sums(const Chunk& c) { return {c.sum, true}; }

__device__ unsigned transposed(Entry e, unsigned n) { return e.origin + e.j + e.i * n; }

/// norm(L L' - A) / (n eps norm(A))
void check_factor(const Chunk& c, bool upper, double eps, Norms norms, Worst* worst) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    c.left[e.at] = e.i < e.j ? 0 : c.work[upper ? transposed(e, c.n) : e.at];
    c.sum[e.at] = -c.a[e.at];
  });
  add_product(c, c.left, c.left, c.n, Product::kTriangular, c.a.is_double);
  one_norms(c, sums(c), c.n, true, norms.error);
  raise_ratio(c, norms.error, c.n / c.parts * eps, norms.a, nullptr, &worst->residual);
}

/// norm(A X - B) / (eps norm(A) norm(X))
void check_solution(const Chunk& c, double eps, Norms norms, Worst* worst) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) { c.left[e.at] = c.a[e.at]; });
  for_each_entry(c.n, c.nrhs, c.count, [=] __device__(Entry e) {
    c.right[transposed(e, c.nrhs)] = c.x[e.at];
    c.sum[e.at] = -c.b[e.at];
  });
  add_product(c, c.left, c.right, c.nrhs, Product::kGeneral, c.a.is_double);
  one_norms(c, sums(c), c.nrhs, false, norms.error);
  one_norms(c, c.x, c.nrhs, false, norms.x);
  raise_ratio(c, norms.error, eps, norms.a, norms.x, &worst->residual);
}

/// norm(A X - I) / (n eps norm(A) norm(X)). That unit is so much larger than the rounding of a plain product
/// that large orders do without compensation.
void check_inverse(const Chunk& c, bool upper, double eps, Norms norms, Worst* worst) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    c.left[e.at] = c.a[e.at];
    c.right[e.at] = c.work[(e.i < e.j) != upper ? transposed(e, c.n) : e.at];
    c.sum[e.at] = e.i == e.j ? -1 : 0;
  });
  add_product(c, c.left, c.right, c.n, Product::kGeneral, c.a.is_double && c.n <= 1024);
  one_norms(c, sums(c), c.n, false, norms.error);
  one_norms(c, {c.right, true}, c.n, false, norms.x);
  raise_ratio(c, norms.error, c.n / c.parts * eps, norms.a, norms.x, &worst->residual);
}

/// The largest entry of abs(op(A) X - B) / (eps abs(op(A)) abs(X)), with complex numbers in their real form.
/// Where all would take seconds, it takes evenly spaced right-hand sides, the first and the last included.
void check_entries(const Chunk& c, Numbers triangles, const Variant& variant, double eps, Worst* worst) {
  constexpr double kMostTerms = 0x1p32;
  const auto taken = static_cast<unsigned>(std::min<double>(c.nrhs, 2 + kMostTerms / c.count / c.n / c.n));
  const bool lower = variant.upper == variant.adjoint, right = variant.right, shared = variant.shared;
  for_each_entry(c.n, taken, c.count, [=] __device__(Entry e) {
    const size_t side = taken > 1 ? size_t{e.j} * (c.nrhs - 1) / (taken - 1) : 0;
    const size_t a = shared ? 0 : size_t{e.matrix} * c.n * c.n, x = size_t{e.matrix} * c.n * c.nrhs;
    const auto place = [&](unsigned k) {
      return x + (right ? (size_t{k} / c.parts * c.nrhs + side) * c.parts + k % c.parts : side * c.n + k);
    };
    // `work` holds the factor below its diagonal, and the adjoint above. From the right, a row of X meets a
    // column of op(A), which is the conjugate of that row of `work`.
    const unsigned corner = e.i / c.parts * c.parts;
    CompensatedSum residual{-c.b[place(e.i)]};
    double size = 0;
    for (unsigned k = lower != right ? 0 : corner; k < (lower != right ? corner + c.parts : c.n); ++k) {
      const double entry =
          (right && (e.i + k) % c.parts != 0 ? -1 : 1) * triangles[a + e.i + size_t{k} * c.n];
      const double unknown = c.x[place(k)];
      residual.add_product(entry, unknown);
      size += fabs(entry * unknown);
    }
    if (residual.total() != 0) raise_to(&worst->residual, fabs(residual.total()) / (eps * size));
  });
}

/// norm(A Q - Q W) / (n eps norm(A)) and norm(Q' Q - I) / (n eps), for the first `kept` columns of Q
void check_eigenvectors(const Chunk& c, unsigned kept, double eps, Norms norms, Worst* worst) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    c.left[e.at] = c.a[e.at];
    c.right[e.at] = e.i < kept ? c.work[transposed(e, c.n)] : 0;
    c.sum[e.at] = e.j < kept ? -__dmul_rn(c.work[e.at], c.x[e.matrix * c.n + e.j]) : 0;
  });
  add_product(c, c.left, c.right, c.n, Product::kGeneral, c.a.is_double);
  if (c.a.is_double) {  // Q W was rounded, by as much as the residual itself.
    for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
      const double q = c.work[e.at];
      const double w = c.x[e.matrix * c.n + e.j];
      if (e.j < kept) c.sum[e.at] -= fma(q, w, -__dmul_rn(q, w));
    });
  }
  one_norms(c, sums(c), c.n, false, norms.error);
  raise_ratio(c, norms.error, c.n / c.parts * eps, norms.a, nullptr, &worst->residual);

  for_each_entry(c.n, c.n, c.count,
                 [=] __device__(Entry e) { c.sum[e.at] = e.i == e.j && e.j < kept ? -1 : 0; });
  add_product(c, c.right, c.right, c.n, Product::kSymmetric, c.a.is_double);
  one_norms(c, sums(c), c.n, true, norms.error);
  raise_ratio(c, norms.error, c.n / c.parts * eps, nullptr, nullptr, &worst->orthogonality);
}

/// max |W - trusted W| / (n eps norm(A)), where W has `kept` of them and leaves out the `below` least
void check_eigenvalues(const Chunk& c, unsigned below, unsigned kept, double eps, Norms norms, Worst* worst) {
  for_each_entry(c.n, 1, c.count, [=] __device__(Entry e) {
    if (e.i < kept)
      raise_to(&worst->residual,
               fabs(c.x[e.at] - c.b[e.at + below]) / (c.n / c.parts * eps * norms.a[e.matrix]));
  });
}

void check_order(const Chunk& c, unsigned kept, Worst* worst) {
  for_each_entry(c.n, 1, c.count, [=] __device__(Entry e) {
    if (e.i > 0 && e.i < kept && !(c.x[e.at - 1] <= c.x[e.at])) raise_to(&worst->descents, 1);
  });
}

void check_info(const int* info, unsigned count, Worst* worst) {
  for_each_entry(1, 1, count, [=] __device__(Entry e) {
    if (info[e.matrix] != 0) raise_to(&worst->last_failure, e.matrix + 1.0);
  });
}

}  // namespace

Accuracy measure_accuracy(const Workload& workload, const Variant& variant, bool vectors, Part part) {
  const Case& problem = workload.problem;
  const double eps = epsilon(problem);
  const size_t most = chunk_at(workload, 0).count;
  const Buffer memory(sizeof(Worst) + 3 * most * sizeof(double));
  memory.fill(0);
  Worst* worst = memory.data<Worst>();
  double* after = reinterpret_cast<double*>(worst + 1);
  const Norms norms{after, after + most, after + 2 * most};

  if (workload.info.bytes() > 0)
    check_info(workload.info.data<int>(), workload.info.bytes() / sizeof(int), worst);
  for_each_chunk(workload, [&](const Chunk& chunk) {
    if (problem.routine == Routine::kTrsm)
      return check_entries(chunk, variant.shared ? chunk_at(workload, 0).work : chunk.work, variant, eps,
                           worst);
    one_norms(chunk, chunk.a, chunk.n, false, norms.a);
    if (problem.routine == Routine::kPotrf) {
      check_factor(chunk, variant.upper, eps, norms, worst);
    } else if (problem.solves()) {
      check_solution(chunk, eps, norms, worst);
    } else if (problem.routine == Routine::kPotri) {
      check_inverse(chunk, variant.upper, eps, norms, worst);
    } else {
      const unsigned below = chunk.parts * (part.il(problem.n) - 1),
                     kept = chunk.parts * part.count(problem.n);
      check_order(chunk, kept, worst);
      if (vectors) check_eigenvectors(chunk, kept, eps, norms, worst);
      if (!vectors || !part.whole()) check_eigenvalues(chunk, below, kept, eps, norms, worst);
    }
  });

  Worst found{};
  copy(&found, worst, sizeof(found));
  Accuracy accuracy{found.residual, found.orthogonality, static_cast<int>(found.last_failure) - 1, 0,
                    found.descents == 0};
  if (accuracy.failed_matrix >= 0) {
    copy(&accuracy.failed_info, workload.info.data<int>() + accuracy.failed_matrix, sizeof(int));
  }
  return accuracy;
}

}  // namespace bench
