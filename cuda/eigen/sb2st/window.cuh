// One sweep's arithmetic on a window (layout.hpp). A warp holds one of its two 32 x 32 blocks in registers,
// as lane_places.cuh describes. In each sweep it reflects its block, and then slides.
//
// A `Post` delivers the mail. Its getters wait for what they return, and return zeros where there is no
// window.
#pragma once

#include "eigen/sb2st/lane_places.cuh"
#include "eigen/sb2st/layout.hpp"

namespace bd::cuda {

template <class T>
__device__ __forceinline__ T load_scalar(const T* from) {
  return load_pack<1>(from).at[0];
}

/// The sum over the lanes whose indices differ only in the bits from kFirst to before kEnd.
template <int kFirst, int kEnd, class T>
__device__ __forceinline__ T sum_over_lanes(T x) {
  if constexpr (kIsComplex<T>) {
    return {sum_over_lanes<kFirst, kEnd>(x.re), sum_over_lanes<kFirst, kEnd>(x.im)};
  } else {
#pragma unroll
    for (int bit = kFirst; bit < kEnd; bit *= 2) x += __shfl_xor_sync(kAllLanes, x, bit);
    return x;
  }
}

/// The reflector that folds (alpha, x) into a real beta. There is no branch, since every window waits for
/// this.
template <class T>
struct Fold {
  using R = Real<T>;

  T head, gamma;
  R beta;

  __device__ __forceinline__ Fold(T alpha, R xx) {
    // A shorter x counts as zero. This square is as small as it can be while the sums keep their digits.
    constexpr R kFloor = sizeof(R) == 4 ? R(0x1p-100) : R(0x1p-400);
    const R real = real_part(alpha),
            excess = kIsComplex<T> ? xx + squared_modulus(imaginary_part(alpha)) : xx;
    const R norm = std::copysign(square_root(real * real + std::fmax(excess, kFloor)), real);
    head = alpha + norm;
    // It comes from the head as that was rounded, which keeps the reflector orthogonal.
    const T full = gamma_of(head, std::fma(real_part(head), real_part(head), excess));
    gamma = excess > kFloor ? full : T{};
    beta = excess > kFloor ? -norm : real;
  }
};

/// Shared memory of a window's own.
template <class T>
struct alignas(16) WindowScratch {
  T shares[kRowGroups][kBandwidth + 64 / sizeof(T)];
  T head_row[kBandwidth];
  T weights[kBandwidth];
  T product[kBandwidth];
};

template <class T>
struct WindowBlock {
  static constexpr int kLast = kLaneRows - 1;  ///< The register of a quad to which a turn takes the head.

  T at[kLaneRows][kLaneColumns];

  /// As it is before the first sweep, when its first entry is that of `top` and `left`. `shift` is taken from
  /// the band's diagonal.
  __device__ __forceinline__ void read(const Band<T>& band, int64_t matrix, int top, int left,
                                       Real<T> shift) {
    const LanePlaces<T> places({}, 0);
    const T* const entries = &band.at(matrix, 0, 0);  // Entry (i, j) lies 32 j + i after it.
#pragma unroll
    for (int i = 0; i < kLaneRows * kLaneColumns; ++i) {
      const int r = i / kLaneColumns, c = i % kLaneColumns;
      const int row = top - int(places.row_quad) * kLaneRows - r;
      const int column =
          left - int(places.column_group) * kLaneRows - c / kLaneRows * kSweepsPerSwap - c % kLaneRows;
      const int low = min(row, column), high = max(row, column);
      const T entry =
          low >= 0 && high - low <= kBandwidth ? load_scalar(entries + (high * kBandwidth + low)) : T{};
      at[r][c] = row > column ? conjugate(entry) : entry;
      if (row == column && row >= 0) at[r][c] -= T(shift);
    }
  }

  /// Every lane gets its rows' entries of the product. The head's term, the largest, comes last.
  __device__ __forceinline__ void multiply(const T (&w)[kLaneColumns], T (&product)[kLaneRows]) const {
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
      product[r] = at[r][1] * w[1];
#pragma unroll
      for (int c = 2; c <= kLaneColumns; ++c)
        product[r] = plus_product(product[r], at[r][c % kLaneColumns], w[c % kLaneColumns]);
    }
#pragma unroll
    for (T& sum : product) sum = sum_over_lanes<1, kColumnGroups>(sum);
  }

  /// Subtracts x y'.
  __device__ __forceinline__ void subtract(const T (&x)[kLaneRows], const T (&y)[kLaneColumns]) {
#pragma unroll
    for (int c = 0; c < kLaneColumns; ++c) {
#pragma unroll
      for (int r = 0; r < kLaneRows; ++r) at[r][c] = plus_product(at[r][c], -x[r], conjugate(y[c]));
    }
  }

  __device__ __forceinline__ void turn() {
    const WindowBlock before = *this;
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
#pragma unroll
      for (int c = 0; c < kLaneColumns; ++c)
        at[r][c] = before.at[(r + 1) % kLaneRows][c - c % kLaneRows + (c + 1) % kLaneRows];
    }
  }

  __device__ __forceinline__ void swap() {
    const WindowBlock before = *this;
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
#pragma unroll
      for (int c = 0; c < kLaneColumns; ++c) at[r][c] = before.at[r][c ^ kLaneRows];
    }
  }
};

/// Of window 0 only the first column counts, which is the one that the sweep folds.
template <class T>
struct BulgeBlock : WindowBlock<T> {
  using WindowBlock<T>::at;
  using WindowBlock<T>::kLast;

  bool is_first;

  __device__ explicit BulgeBlock(int k) : is_first(k == 0) {}

  __device__ __forceinline__ void read(const Band<T>& band, int64_t matrix, int k, Real<T> /*shift*/ = 0) {
    const int top = band.n - 2 - k * kBandwidth;
    WindowBlock<T>::read(band, matrix, top, min(top + kBandwidth, band.n - 1), 0);
  }

  /// Takes the previous window's reflector from the right, and folds its first column from the left.
  template <class Post>
  __device__ __forceinline__ void reflect(const LanePlaces<T>& places, int sweep, const Post& post,
                                          WindowScratch<T>& scratch) {
    T x[kLaneRows], y[kLaneRows], w[kLaneColumns];
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) x[r] = places.from_head_column(at[r][0]);
    const auto& above = post.reflector_above(sweep);
    places.load(above.tail, w);
    const T last = load_scalar(above.tail + places.slot_of(sweep, kBandwidth - 1));
    this->multiply(w, y);
    const auto [head, gamma] = above.scalars;
    // The last entry comes from the next window, and is the last to arrive.
    const Real<T> beta = take_last_entry(places, sweep, post.beta_below(sweep - 1));
    y[kLast] += beta * last;
    if (is_first) x[kLast] += beta;
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
      y[r] = gamma * plus_product(y[r], x[r], head);
      x[r] = plus_product(x[r], -y[r], conjugate(head));
    }
    const T alpha = places.from_head_row(x[0]);
    if (places.has_head_row()) x[0] = T{};
    Mail<T>& mail = post.own();
    if (places.column_group == 0) places.store(mail.reflector.tail, x);
    const Fold<T> fold(
        alpha, sum_over_lanes<kColumnGroups, kWarpSize>((squared_modulus(x[0]) + squared_modulus(x[1])) +
                                                        (squared_modulus(x[2]) + squared_modulus(x[3]))));
    if (places.index == 0) {
      mail.reflector.scalars = {fold.head, fold.gamma};
      mail.beta.value = fold.beta;
    }
    post.send_reflector(sweep);

    // Both vectors lack their heads, so the head's row and column come out wrong. They leave the registers
    // now.
    this->subtract(y, w);
    const auto [sum, top] = multiply_transposed(places, x, scratch);
    const T weight = fold.gamma * plus_product(sum, conjugate(top), fold.head);
    store_pack<1>(scratch.weights + places.index, {{weight}});
    store_pack<1>(mail.rows[sweep & 1].bulge + places.turned(places.index),
                  {{plus_product(top, -fold.head, conjugate(weight))}});
    post.send_row(sweep);
    __syncwarp();
    places.load(scratch.weights, w);
    this->subtract(x, w);
    this->turn();
  }

  /// After `sweep`, takes in a column, and a row of zeros.
  template <class Post>
  __device__ __forceinline__ void slide(const LanePlaces<T>& places, int sweep, const Post& post) {
    T column[kLaneRows];
    places.load(post.own_column(sweep), column);
    if (places.has_head_row()) {
      column[kLast] = T{};
#pragma unroll
      for (T& entry : at[kLast]) entry = T{};
    }
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
      if (places.has_head_column()) at[r][kLast] = column[r];
      if (is_first) at[r][0] = column[r];
    }
  }

  __device__ __forceinline__ void swap() {
    if (!is_first) WindowBlock<T>::swap();
  }

 private:
  struct Column {
    T product, top;
  };

  /// Returns the entry in the lanes of the last row, and zero in the others.
  __device__ __forceinline__ Real<T> take_last_entry(const LanePlaces<T>& places, int sweep, Real<T> entry) {
    const unsigned quad = places.quad_of(sweep, kBandwidth - 1);
    const Real<T> own = places.row_quad == quad ? entry : 0;
    if (places.column_group == quad) at[kLast][kLast] += own;
    if (places.column_group + kColumnGroups == quad) at[kLast][kLaneColumns - 1] += own;
    return own;
  }

  /// Lane i gets slot i of B' x, and of the head's row.
  __device__ __forceinline__ Column multiply_transposed(const LanePlaces<T>& places, const T (&x)[kLaneRows],
                                                        WindowScratch<T>& scratch) const {
    T product[kLaneColumns];
#pragma unroll
    for (int c = 0; c < kLaneColumns; ++c) {
      product[c] = conjugate(at[0][c]) * x[0];
#pragma unroll
      for (int r = 1; r < kLaneRows; ++r) product[c] = plus_product(product[c], conjugate(at[r][c]), x[r]);
    }
    places.store(scratch.shares[places.row_group], product);
    if (places.has_head_row()) places.store(scratch.head_row, at[0]);
    __syncwarp();
    T s[kRowGroups];
#pragma unroll
    for (int group = 0; group < kRowGroups; ++group)
      s[group] = load_scalar(scratch.shares[group] + places.index);
    return {((s[0] + s[1]) + (s[2] + s[3])) + ((s[4] + s[5]) + (s[6] + s[7])),
            load_scalar(scratch.head_row + places.index)};
  }
};

/// It has both triangles.
template <class T>
struct DiagonalBlock : WindowBlock<T> {
  using WindowBlock<T>::at;
  using WindowBlock<T>::kLast;

  __device__ __forceinline__ void read(const Band<T>& band, int64_t matrix, int k, Real<T> shift) {
    const int top = band.n - 2 - k * kBandwidth;
    WindowBlock<T>::read(band, matrix, top, top, shift);
  }

  /// Takes the window's own reflector from both sides, as D - w p' - q w'. Lane i returns entry i of w,
  /// counted from the head, or zero if nothing was folded.
  template <class Post>
  __device__ __forceinline__ T reflect(const LanePlaces<T>& places, int sweep,
                                       const typename Mail<T>::Reflector& reflector, const Post& post,
                                       WindowScratch<T>& scratch) {
    T w[kLaneColumns], p[kLaneColumns], w_rows[kLaneRows], q[kLaneRows];
    places.load(reflector.tail, w);
    const auto [head, gamma] = reflector.scalars;
    places.load(reflector.tail, w_rows);
    const T entry = load_scalar(reflector.tail + places.slot_of(sweep, places.index));
    if (places.has_head_column()) w[0] = head;
    if (places.has_head_row()) w_rows[0] = head;
    this->multiply(w, q);
    T form{};
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
      q[r] *= gamma;
      form = plus_product(form, conjugate(w_rows[r]), q[r]);
    }
    const T p_head = places.from_head_row(q[0]);
    __syncwarp();
    if (places.column_group == 0) places.store(scratch.product, q);
    const Real<T> shift = -sum_over_lanes<kColumnGroups, kWarpSize>(real_part(conjugate(gamma) * form));

    // The bulge waits for the head's column, so that comes first, and is turned at once.
    T column[kLaneRows];
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) {
      q[r] += shift * w_rows[r];
      column[(r + kLast) % kLaneRows] =
          plus_product(plus_product(at[r][0], -w_rows[r], conjugate(p_head)), -q[r], conjugate(head));
    }
    Mail<T>& mail = post.own();
    if (places.has_head_column()) places.store(mail.column, column);
    if (places.has_head()) mail.rows[sweep & 1].corner.value = real_part(column[kLast]);
    post.send_column(sweep);
    __syncwarp();
    places.load(scratch.product, p);
    this->subtract(w_rows, p);
    this->subtract(q, w);
    this->turn();
    return real_part(gamma) == 0 ? T{} : places.index == 0 ? head : entry;
  }

  /// After `sweep`, takes in the row that left the next window, and its mirror image.
  template <class Post>
  __device__ __forceinline__ void slide(const LanePlaces<T>& places, int sweep, const Post& post) {
    const auto& row = post.row_below(sweep);
    T column[kLaneRows];
    places.load(row.bulge, column);
    if (places.has_head_row()) {
      places.load(row.bulge, at[kLast]);
      column[kLast] = row.corner.value;
    }
    if (places.has_head_column()) {
#pragma unroll
      for (int r = 0; r < kLaneRows; ++r) at[r][kLast] = conjugate(column[r]);
    }
  }
};

}  // namespace bd::cuda
