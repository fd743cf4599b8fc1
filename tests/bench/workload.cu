#include <cmath>

#include "matrices.cuh"

namespace bench {
namespace {

/// Each use of random numbers has its own sequence.
enum Draw : unsigned { kEntry, kRightHandSide, kSpectrum, kEigenvalue, kPairing, kAngle };

__device__ uint64_t scramble(uint64_t bits) {  // The finaliser of SplitMix64.
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// A pure function of its arguments, so that a matrix depends on neither the batch nor the chunks.
__device__ uint64_t random_bits(Draw draw, unsigned matrix, unsigned i, unsigned j) {
  constexpr uint64_t kGolden = 0x9e3779b97f4a7c15;
  const uint64_t key = scramble(((uint64_t{draw} << 32 | matrix) + 1) * kGolden);
  return scramble(key + ((uint64_t{j} << 32 | i) + 1) * kGolden);
}

/// In (0, 1).
__device__ double uniform(uint64_t bits) { return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52; }

__device__ double normal(uint64_t bits) {
  return sqrt(-2 * log(uniform(bits))) * cospi(2 * uniform(scramble(bits)));
}

/// From 0 at the first of `count` places to 1 at the last.
__device__ double fraction(unsigned place, unsigned count) { return count > 1 ? place / (count - 1.0) : 0; }

__device__ Spectrum spectrum_of(Spectrum asked, unsigned matrix) {
  if (asked != Spectrum::kMixed) return asked;
  return static_cast<Spectrum>(random_bits(kSpectrum, matrix, 0, 0) %
                               static_cast<unsigned>(Spectrum::kMixed));
}

__host__ __device__ bool is_scaled_normal(Spectrum spectrum) {
  return spectrum == Spectrum::kDense || spectrum == Spectrum::kGraded;
}

__device__ double eigenvalue(Spectrum spectrum, unsigned matrix, unsigned k, unsigned n, double eps) {
  const uint64_t bits = random_bits(kEigenvalue, matrix, k, 0);
  const double sign = (bits & 1) != 0 ? 1 : -1;
  const unsigned quarter = n / 4;
  switch (spectrum) {
    case Spectrum::kEven:
      return sign * (1 - fraction(k, n) * (1 - 2 * eps));
    case Spectrum::kGeometric:
      return sign * exp2(log2(2 * eps) * fraction(k, n));
    case Spectrum::kClustered:
      return (k < n / 2 ? -1 : 1) + 1e-5 * (2 * uniform(bits) - 1);
    default:
      if (k >= quarter) return exp10(fraction(k - quarter, n - quarter) - 1);
      return spectrum == Spectrum::kRankdef ? 0 : exp10(-6 - 2 * uniform(bits));
  }
}

__device__ unsigned lower_twin(Entry e, unsigned n) { return e.origin + max(e.i, e.j) + min(e.i, e.j) * n; }

/// Entry (i, j) of a matrix with standard normal entries, or of the embedding of one with such parts.
__device__ double normal_entry(const Chunk& c, unsigned matrix, unsigned i, unsigned j) {
  if (j % c.parts == 0) return normal(random_bits(kEntry, matrix, i, j));
  return (i % 2 == 0 ? -1 : 1) * normal(random_bits(kEntry, matrix, i ^ 1U, j - 1));
}

/// G G' / n + 0.01 I.
void make_definite(const Chunk& c) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    c.left[e.at] = normal_entry(c, c.first + e.matrix, e.i, e.j);
    c.sum[e.at] = 0;
  });
  add_product(c, c.left, c.left, c.n, Product::kSymmetric, false);
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    c.a.set(e.at, c.sum[lower_twin(e, c.n)] / c.n + (e.i == e.j ? 0.01 : 0));
  });
}

void make_right_hand_sides(const Chunk& c) {
  for_each_entry(c.n, c.nrhs, c.count, [=] __device__(Entry e) {
    c.b.set(e.at, normal(random_bits(kRightHandSide, c.first + e.matrix, e.i, e.j)));
  });
}

/// Leaves an orthogonal matrix in `right`. Each round pairs column j with column (r - j) mod n, for a random
/// r, and rotates each pair by a random angle. A few times log n rounds spread every column over all rows.
/// For a complex matrix, every other round has an imaginary sine.
void make_orthogonal(const Chunk& c) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) { c.right[e.at] = e.i == e.j ? 1 : 0; });
  const unsigned rounds = 4 * (std::ilogb(c.n) + 1);
  for (unsigned round = 0; round < rounds; ++round) {
    for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
      const unsigned matrix = c.first + e.matrix;
      const unsigned r = static_cast<unsigned>(random_bits(kPairing, matrix, round, 0) >> 33);
      const unsigned order = c.n / c.parts;
      const unsigned column = e.j / c.parts;
      const unsigned twin = (r + order - column) % order;
      if (twin <= column) return;
      double sine, cosine;
      sincospi(2 * uniform(random_bits(kAngle, matrix, round, column)), &sine, &cosine);
      const unsigned part = e.j % c.parts;
      const unsigned crossed = round % c.parts;
      if (crossed * part == 1) sine = -sine;
      const unsigned partner = twin * c.parts + (part ^ crossed);
      const unsigned other = e.origin + e.i + partner * c.n;
      const double x = c.right[e.at];
      const double y = c.right[other];
      c.right[e.at] = cosine * x + sine * y;
      c.right[other] = cosine * y - sine * x;
    });
  }
}

void make_symmetric(const Chunk& c, Spectrum asked, double eps) {
  if (!is_scaled_normal(asked)) {
    make_orthogonal(c);
    for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
      const unsigned matrix = c.first + e.matrix;
      c.left[e.at] =
          c.right[e.at] * eigenvalue(spectrum_of(asked, matrix), matrix, e.j / c.parts, c.n / c.parts, eps);
      c.sum[e.at] = 0;
    });
    add_product(c, c.left, c.right, c.n, Product::kSymmetric, false);
  }
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    const unsigned matrix = c.first + e.matrix;
    const Spectrum spectrum = spectrum_of(asked, matrix);
    if (is_scaled_normal(spectrum)) {
      const double decades = spectrum == Spectrum::kDense ? 1 : 2;
      const double scale = exp10(-decades * fraction(e.i / c.parts + e.j / c.parts, c.n / c.parts));
      c.a.set(e.at, scale * normal_entry(c, matrix, max(e.i, e.j), min(e.i, e.j)));
    } else {
      c.a.set(e.at, c.sum[lower_twin(e, c.n)]);
    }
  });
}

void mirror(const Chunk& c) {
  for_each_entry(c.n, c.n, c.count, [=] __device__(Entry e) {
    if (e.i < e.j) c.work.set(e.at, c.work[lower_twin(e, c.n)]);
  });
}

}  // namespace

Buffer pointers_into(const Buffer& buffer, unsigned batch) {
  Buffer pointers(batch * sizeof(char*));
  char** each = pointers.data<char*>();
  char* base = buffer.data<char>();
  const size_t stride = buffer.bytes() / batch;
  for_each_entry(1, 1, batch, [=] __device__(Entry e) { each[e.matrix] = base + e.matrix * stride; });
  return pointers;
}

Buffer identities_like(const Workload& workload) {
  Buffer identities(workload.work.bytes());
  identities.fill(0);
  const Numbers reals{identities.data(), workload.problem.is_double()};
  const size_t n = workload.problem.n, parts = workload.problem.parts();
  for_each_entry(n, 1, workload.problem.batch,
                 [=] __device__(Entry e) { reals.set((e.matrix * n * n + e.i * (n + 1)) * parts, 1); });
  return identities;
}

Workload::Workload(const Case& given) : problem(given) {
  const bool solves = problem.solves();
  if (static_cast<double>(problem.batch) * std::max(matrix_stride(), x_stride()) > 0x1p56) {
    throw std::runtime_error("the batch is too large for any memory");
  }
  if (problem.parts() * problem.n > kLargestOrder)
    throw std::runtime_error("the order is too large for the checks");
  if (problem.parts() * x_stride() > INT_MAX)
    throw std::runtime_error("there are too many right-hand sides for the checks");
  const size_t each = problem.batch * element_bytes();
  a = Buffer(each * matrix_stride());
  work = Buffer(a.bytes());
  work_pointers = pointers_into(work, problem.batch);
  info = Buffer(sizeof(int) * (problem.routine == Routine::kTrsm ? 0
                               : problem.only_solves()           ? 1
                                                                 : problem.batch));
  if (problem.routine == Routine::kPotri) b = Buffer(a.bytes());
  if (solves || problem.routine == Routine::kSyevd)
    x = Buffer(problem.batch * x_element_bytes() * x_stride());
  if (solves || problem.needs_reference()) b = Buffer(x.bytes());
  if (solves) x_pointers = pointers_into(x, problem.batch);

  for_each_chunk(*this, [&](const Chunk& chunk) {
    if (problem.routine == Routine::kSyevd) {
      make_symmetric(chunk, problem.spectrum, epsilon(problem));
    } else {
      make_definite(chunk);
      if (solves) make_right_hand_sides(chunk);
    }
  });
}

void Workload::restore() const {
  constexpr int kNanByte = 0xff;
  info.fill(kNanByte);
  problem.solves() ? x.assign(b) : x.fill(kNanByte);
  if (!problem.only_solves()) work.assign(problem.routine == Routine::kPotri ? b : a);
}

void mirror_work(const Workload& workload) { for_each_chunk(workload, mirror); }

}  // namespace bench
