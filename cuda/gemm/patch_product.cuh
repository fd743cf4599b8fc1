// Products of the caller's own matrices, of any scale and alignment, on the FP64 tensor cores.
//
// Single precision is widened as it leaves shared memory. That is as fast as FP32 arithmetic on a GPU for
// computing, and unlike the split products it needs no bound on the entries and no packed copy.
//
// Operands are cut into 16 x 16 *patches*, which shared memory keeps as the matrix stores them; transposition
// and reversal are only strides. A block computes kTall patches down and a patch across for each warp. A
// *slab*, 16 terms of the sum, is the left operand's patches, which all warps share, and then each warp's own
// patch of the right one. Slabs pass through a ring, with one barrier each, which both publishes the slab
// that has landed and frees the one that was read last.
#pragma once

#include <algorithm>

#include "device/square_copy.cuh"
#include "gemm/fragment.cuh"

namespace bd::cuda {

constexpr int kPatch = 16;
constexpr int kPatchPitch = 20;
constexpr int kPatchElements = kPatch * kPatchPitch;
constexpr int kPatchMaxWarps = 8;

template <class T>
constexpr int kTall = kIsComplex<T> ? 2 : 4;

template <class T>
using Wide = std::conditional_t<kIsComplex<T>, Complex<double>, double>;

/// An operand in global memory, whose entry (i, k) is the stored (i, k), or if `transposed` the stored (k,
/// i). The sum runs over k.
template <class T>
struct PatchSource {
  const T* data;
  int ld;
  int lines;  ///< The number of i.
  int terms;  ///< The number of k.
  bool transposed;
  bool conjugated;

  /// One warp starts the copy of the patch that begins at (i, k). `extent` applies to it as stored.
  __device__ __forceinline__ void fetch(T* patch, int i, int k, Extent extent = Extent::all) const {
    const int row = transposed ? k : i, column = transposed ? i : k;
    copy_square<kPatch, kPatchPitch, kWarpSize>(patch, data + int64_t{ld} * column + row, ld,
                                                transposed ? terms - k : lines - i,
                                                transposed ? lines - i : terms - k, extent);
  }
};

/// Reads the entries (i, k) of an operand's patches.
template <class T>
class PatchReader {
 public:
  /// A reversed index counts from the patch's end.
  __device__ explicit PatchReader(const PatchSource<T>& source, bool reversed_i = false,
                                  bool reversed_k = false)
      : line_step_((source.transposed ? kPatchPitch : 1) * (reversed_i ? -1 : 1)),
        term_step_((source.transposed ? 1 : kPatchPitch) * (reversed_k ? -1 : 1)),
        origin_((1 - kPatch) * (min(line_step_, 0) + min(term_step_, 0))),
        conjugated_(source.conjugated) {}

  __device__ __forceinline__ Wide<T> operator()(const T* patch, int i, int k) const {
    const T entry = load_pack<1>(patch + origin_ + i * line_step_ + k * term_step_).at[0];
    return static_cast<Wide<T>>(conjugated_ ? conjugate(entry) : entry);
  }

 private:
  int line_step_, term_step_, origin_;
  bool conjugated_;
};

/// A lane's share of an 8 x 8 block, in double precision and with its real and imaginary parts apart.
template <class T>
struct WideBlock {
  Block<double> parts[kIsComplex<T> ? 2 : 1];

  static __device__ __forceinline__ WideBlock of(Wide<T> first, Wide<T> second) {
    if constexpr (kIsComplex<T>) {
      return {{{{first.re, second.re}}, {{first.im, second.im}}}};
    } else {
      return {{{{first, second}}}};
    }
  }

  __device__ __forceinline__ Wide<T> operator[](int i) const {
    if constexpr (kIsComplex<T>) {
      return {parts[0].at[i], parts[1].at[i]};
    } else {
      return parts[0].at[i];
    }
  }
};

/// A warp's part of the result, transposed: entry e of `at[b][h]` is in row 8 b + fragment_column() + e and
/// column 8 h + fragment_row(). So a block of the result can be the right operand of a later product.
template <class T>
struct PatchSums {
  static constexpr int kBlocks = 2 * kTall<T>;

  WideBlock<T> at[kBlocks][2];

  __device__ __forceinline__ void add(int b, const WideBlock<T>& left, const WideBlock<T> (&right)[2]) {
    const auto add_parts = [&](int to, const Block<double>& from_left, int from_right) {
      multiply_add(at[b][0].parts[to], at[b][1].parts[to], Factor<double>(right[0].parts[from_right]),
                   Factor<double>(right[1].parts[from_right]), Factor<double>(from_left));
    };
    add_parts(0, left.parts[0], 0);
    if constexpr (kIsComplex<T>) {
      add_parts(1, left.parts[0], 1);
      add_parts(0, negated(left.parts[1]), 1);
      add_parts(1, left.parts[1], 0);
    }
  }

  /// Adds a slab with `count` left patches.
  __device__ __forceinline__ void add_slab(const PatchReader<T>& read_left, const T* left, int count,
                                           const PatchReader<T>& read_right, const T* right) {
    // Terms 4 apart, since the order of the sum is free and neighbours would share banks.
    const auto block = [](const PatchReader<T>& read, const T* patch, int half, int k) {
      const int i = half * kBlockEdge + fragment_row();
      k += lane_index() % 4;
      return WideBlock<T>::of(read(patch, i, k), read(patch, i, k + 4));
    };
    const auto add_patches = [&](auto is_there) {
#pragma unroll
      for (int k = 0; k < kPatch; k += kBlockEdge) {
        const WideBlock<T> own[2] = {block(read_right, right, 0, k), block(read_right, right, 1, k)};
#pragma unroll
        for (int b = 0; b < kBlocks; ++b) {
          if (is_there(b / 2)) add(b, block(read_left, left + b / 2 * kPatchElements, b % 2, k), own);
        }
      }
    };
    if (count == kTall<T>) return add_patches([](int /*patch*/) { return true; });
    add_patches([&](int patch) { return patch < count; });
  }
};

/// The shape of a block and of its ring, for a result of n rows that sums n terms.
template <class T>
class PatchRing {
  static constexpr int kStages = 3;

 public:
  PatchRing(int n, int columns) : tall_(std::min(kTall<T>, ceil_div(n, kPatch))) {
    constexpr int kMostWarps = sizeof(T) > 8 ? kPatchMaxWarps / 2 : kPatchMaxWarps;  // To fit in 99 KiB.
    const int across = ceil_div(columns, kPatch);
    groups_ = ceil_div(across, kMostWarps);
    warps_ = ceil_div(across, groups_);
    stages_ = std::min(kStages, ceil_div(n, kPatch));
  }

  /// How many blocks it takes to cover the columns.
  [[nodiscard]] BD_HOST_DEVICE int groups() const { return groups_; }
  [[nodiscard]] BD_HOST_DEVICE int warps() const { return warps_; }
  [[nodiscard]] unsigned threads() const { return warps_ * kWarpSize; }
  [[nodiscard]] size_t shared_bytes() const {
    return sizeof(T) * stages_ * (tall_ + warps_) * kPatchElements;
  }

  /// Calls `fetch(slab, left, own)`, and later `use(slab, left, own)`, on the slabs from `first` up to `end`,
  /// with the places of their patches. All threads call it, after a barrier.
  template <class Fetch, class Use>
  __device__ __forceinline__ void run(int first, int end, Fetch fetch, Use use) const {
    T* const ring = dynamic_shared<T>();
    const int size = (tall_ + warps_) * kPatchElements, own = (tall_ + warp_index()) * kPatchElements;
    int filling = 0;
#pragma unroll 1
    for (int slab = first - (kStages - 1); slab < end; ++slab) {
      if (slab >= first) {
        wait_copy_groups<kStages - 2>();
        __syncthreads();
      }
      if (slab + kStages - 1 < end) fetch(slab + kStages - 1, ring + filling, ring + filling + own);
      commit_copies();
      filling = filling == (kStages - 1) * size ? 0 : filling + size;
      if (slab >= first) use(slab, ring + filling, ring + filling + own);
    }
  }

 private:
  int tall_, groups_, warps_, stages_;
};

}  // namespace bd::cuda
