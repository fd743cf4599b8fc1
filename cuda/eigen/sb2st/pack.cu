// Packs the rhombi for the back-transform (back_layout.hpp). A block takes one, and keeps its vectors in
// shared memory.
#include "eigen/sb2st/sb2st.hpp"
#include "ptx/halves.cuh"
#include "runtime/each_type.hpp"
#include "warp/warp.cuh"

namespace bd::cuda {
namespace {

template <class T>
class OwnRhombus {
 public:
  __device__ OwnRhombus(const ChaseReflectors<T>& reflectors, const Store<Real<T>>& packed) {
    const int groups = groups_of(reflectors.n);
    const unsigned count = rhombi_before(groups);
    const int64_t matrix = blockIdx.x / count, index = blockIdx.x % count;
    vectors_ = reflectors.rhombi[matrix] + index * reflectors.kRhombusElements;
    sweeps_ = index < rhombi_before(groups - 1) ? kBandwidth : reflectors.n - 1 - (groups - 1) * kBandwidth;
    packed_ = packed[matrix] + index * ChaseBackLayout<T>::kPackedElements;
  }

  /// Of reflector j, whose head is in the rhombus's row 32 + j, the entry i rows above that.
  __device__ T entry(int j, int i) const {
    return j < sweeps_ ? load_pack<1>(vectors_ + j * kBandwidth + i).at[0] : T{};
  }

  [[nodiscard]] __device__ Real<T>* packed() const { return packed_; }

 private:
  const T* vectors_;
  int sweeps_;
  Real<T>* packed_;
};

template <class T>
__device__ __forceinline__ T gamma_or_zero(T head, Real<T> squares) {
  return squares > 0 ? gamma_of(head, squares) : T{};
}

template <class T>
__device__ __forceinline__ Real<T> plane_of(T x, int plane) {
  return plane == 0 ? real_part(x) : imaginary_part(x);
}

/// Writes eight terms of the thread's row of an ExplicitRhombus. `last_first` has them in descending order.
template <class T>
__device__ __forceinline__ void write_terms(float* packed, int fragment_column, const T* last_first) {
  using Form = ExplicitRhombus;
#pragma unroll
  for (int plane = 0; plane < kParts<T>; ++plane) {
    const auto term = [&](int column) {
      return plane_of(last_first[kFragmentEdge - 1 - entry_in_column<T>(column)], plane);
    };
    Pack<uint32_t, 4> hi, lo;
#pragma unroll
    for (int i = 0; i < 4; ++i) split_into_halves({term(2 * i), term(2 * i + 1)}, hi.at[i], lo.at[i]);
    char* const column =
        reinterpret_cast<char*>(packed + plane * Form::kPlaneElements) + fragment_column * Form::kColumnBytes;
    store_pack(reinterpret_cast<uint32_t*>(column) + 4 * threadIdx.x, hi);
    store_pack(reinterpret_cast<uint32_t*>(column + Form::kHalvesBytes) + 4 * threadIdx.x, lo);
  }
}

/// A thread takes a row of the identity through the reflectors. It holds the 32 terms that the next one
/// changes.
template <class T>
__global__ void __launch_bounds__(kRhombusRows)
    pack_explicit(ChaseReflectors<T> reflectors, Store<float> packed) {
  constexpr int kWidth = 16 / sizeof(T);
  __shared__ Pack<T, kWidth> vectors[kBandwidth][kBandwidth / kWidth + 1];
  __shared__ T gammas[kBandwidth];
  const OwnRhombus<T> rhombus(reflectors, packed);
  const int thread = threadIdx.x, lane = lane_index();
#pragma unroll
  for (int j = 0; j < kBandwidth; j += 2)
    vectors[j + thread / kWarpSize][lane / kWidth].at[lane % kWidth] =
        rhombus.entry(j + thread / kWarpSize, lane);
  __syncthreads();
  const auto load_vector = [&](int j, T(&w)[kBandwidth]) {
#pragma unroll
    for (int i = 0; i < kBandwidth; i += kWidth) {
      const Pack<T, kWidth> pack = vectors[j][i / kWidth];
#pragma unroll
      for (int k = 0; k < kWidth; ++k) w[i + k] = pack.at[k];
    }
  };
  T w[kBandwidth];
  if (thread < kBandwidth) {
    load_vector(thread, w);
    float sums[4] = {};
#pragma unroll
    for (int i = 1; i < kBandwidth; ++i) sums[i % 4] += squared_modulus(w[i]);
    gammas[thread] = gamma_or_zero(w[0], squared_modulus(w[0]) + ((sums[0] + sums[1]) + (sums[2] + sums[3])));
  }
  __syncthreads();

  const int row = entry_in_column<T>(thread);
  const auto identity = [&](int term) { return T{term == row ? ExplicitRhombus::kLift : 0.0F}; };
  T terms[kBandwidth + kFragmentEdge];  // In descending order.
#pragma unroll
  for (int i = 0; i < kBandwidth; ++i) terms[i] = identity(kRhombusRows - 1 - i);
#pragma unroll 1
  for (int last = kBandwidth - 1; last > 0; last -= kFragmentEdge) {
#pragma unroll
    for (int l = 0; l < kFragmentEdge; ++l) {
      load_vector(last - l, w);
      T sums[4] = {};
#pragma unroll
      for (int i = kBandwidth - 1; i >= 0; --i) sums[i % 4] = plus_product(sums[i % 4], terms[l + i], w[i]);
      const T weight = gammas[last - l] * (sums[0] + (sums[1] + (sums[2] + sums[3])));
#pragma unroll
      for (int i = 0; i < kBandwidth; ++i)
        terms[l + i] = plus_product(terms[l + i], -weight, conjugate(w[i]));
      terms[l + kBandwidth] = identity(last - l);
    }
    write_terms(rhombus.packed(), (kBandwidth + last) / kFragmentEdge, terms);
#pragma unroll
    for (int i = 0; i < kBandwidth; ++i) terms[i] = terms[i + kFragmentEdge];
  }
#pragma unroll
  for (int i = 0; i < kBandwidth; i += kFragmentEdge)
    write_terms(rhombus.packed(), (kBandwidth - 1 - i) / kFragmentEdge, terms + i);
}

constexpr int kBundleRows = BundledRhombus::kFragments * kFragmentEdge;
constexpr int kBundleThreads = BundledRhombus::kBundles * kBundleRows;

/// A thread takes a row of a bundle. Column l of Y is gamma times column l of V, less y(m) G(m, l) for each
/// later reflector m, where G is V' V.
template <class T>
__global__ void __launch_bounds__(kBundleThreads)
    pack_bundles(ChaseReflectors<T> reflectors, Store<double> packed) {
  using Form = BundledRhombus;
  __shared__ T vectors[kBandwidth][kBundleRows + 1];
  __shared__ T gram[kBandwidth][kFragmentEdge];  // With the gammas on its diagonal.
  const OwnRhombus<T> rhombus(reflectors, packed);
  const int first = threadIdx.x / kBundleRows * kFragmentEdge, column = threadIdx.x % kBundleRows;
  const int row = entry_in_column<T>(column);
  T v[kFragmentEdge], y[kFragmentEdge];
#pragma unroll
  for (int l = 0; l < kFragmentEdge; ++l) {
    const int above = kBandwidth + l - row;
    vectors[first + l][row] = v[l] = above >= 0 && above < kBandwidth ? rhombus.entry(first + l, above) : T{};
  }
  __syncthreads();
  // The triangle of pairs, folded into a rectangle.
  if (column < kFragmentEdge * (kFragmentEdge + 1) / 2) {
    const int i = column / (kFragmentEdge + 1), j = column % (kFragmentEdge + 1);
    const int m = j <= i ? i : kFragmentEdge - 1 - i, l = j <= i ? j : j - i - 1;
    T sums[4] = {};
#pragma unroll
    for (int t = 0; t < kBundleRows; ++t)
      sums[t % 4] = plus_product(sums[t % 4], conjugate(vectors[first + m][t]), vectors[first + l][t]);
    const T sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    gram[first + m][l] = m == l ? gamma_or_zero(vectors[first + l][kBandwidth + l], real_part(sum)) : sum;
  }
  __syncthreads();
#pragma unroll
  for (int l = kFragmentEdge - 1; l >= 0; --l) {
    T sum = v[l];
#pragma unroll
    for (int m = l + 1; m < kFragmentEdge; ++m) sum = plus_product(sum, -y[m], gram[first + m][l]);
    y[l] = gram[first + l][l] * sum;
  }
  constexpr int kOperandElements = Form::kFragments * kParts<T> * kFragmentElements;
  const int within = column % kFragmentEdge;
#pragma unroll
  for (int plane = 0; plane < kParts<T>; ++plane) {
    double* const to = rhombus.packed() + first / kFragmentEdge * 2 * kOperandElements +
                       (column / kFragmentEdge * kParts<T> + plane) * kFragmentElements;
#pragma unroll
    for (int l = 0; l < kFragmentEdge; ++l) to[l * kFragmentEdge + within] = plane_of(conjugate(v[l]), plane);
#pragma unroll
    for (int l = 0; l < kFragmentEdge; l += 2)
      store_pack<2>(to + kOperandElements + within * kFragmentEdge + l,
                    {{-plane_of(y[l], plane), -plane_of(y[l + 1], plane)}});
  }
}

}  // namespace

template <class T>
void pack_rhombi(int batch, const ChaseReflectors<T>& reflectors, const ChaseBackLayout<T>& layout,
                 const Queue& queue) {
  const dim3 blocks(blocks_for(batch * rhombi_before(groups_of(reflectors.n))));
  if constexpr (sizeof(Real<T>) == sizeof(float)) {
    launch(pack_explicit<T>, {blocks, kRhombusRows}, queue.stream, reflectors, layout.packed);
  } else {
    launch(pack_bundles<T>, {blocks, kBundleThreads}, queue.stream, reflectors, layout.packed);
  }
}

BD_INSTANTIATE(pack_rhombi);

}  // namespace bd::cuda
