// The reduction to tridiagonal form of a matrix that lies in registers, as ColumnPairs, and the
// back-transform. numerics/reflection.hpp defines a step and names its vectors.
//
// Each step has two block barriers. Before the first, the threads read the last step's v, w and x from shared
// memory, and write c and the terms of x' A x there. Before the second, they read those and write the new v,
// w and x. The code of a step is compiled once for each number of bands of rows (shapes.hpp), or of half
// bands, so that it has no branch and indexes its registers by constants.
#pragma once

#include "eigen/small/matrix_threads.cuh"
#include "numerics/reflection.hpp"
#include "ptx/stores.cuh"

namespace bd::cuda::small {

template <class Shape>
class ColumnSytrd {
  using T = typename Shape::T;
  using R = Real<T>;
  using Pair = ColumnPair<Shape>;
  static constexpr int kWidth = Pair::kWidth;
  static constexpr int kBand = Shape::kBand;
  static constexpr int kFewer = Shape::kFewer;

 public:
  __device__ __forceinline__ ColumnSytrd(const MatrixThreads<Shape>& threads, Pair& pair)
      : threads_(threads), pair_(pair), first_row_(kWidth * threads.part()) {}

  /// Reduces the pairs' matrix, of which `last` is entry j of the last column. The vectors and the reflectors
  /// must be zero. Leaves the tridiagonal matrix and the reflectors in shared memory, behind a barrier.
  __device__ __forceinline__ void reduce(T last) {
    auto& vectors = threads_.vectors();
    const int j = threads_.j;
    const int warp_first = __shfl_sync(kAllLanes, j, 0);
    int head = threads_.n - 2;
    StepEntry<T> own{T{}, T{}, last};
    if (threads_.copy == 0 && j < head) vectors.step.x[j] = last;
    if (threads_.copy == 0 && j == head + 1) vectors.values[j] = real_part(last);
    const T* last_v = vectors.step.w;
    T* v = threads_.reflector(head + 1);
    __syncthreads();
    for_each_constant<1, Pair::kRows / kFewer, true>([&](auto count) {
      constexpr int kRows = decltype(count)::value * kFewer, kBands = ceil_div(kRows, kQuad);
#pragma unroll 1
      for (; head >= (kRows - kFewer) * Shape::kParts; --head) {
        const bool has_columns = head >= warp_first;
        Product product{};
        if (has_columns) product = update_and_multiply<kRows>(head, own, last_v);
        __syncthreads();
        last_v = v -= kBands * kBand;
        if (has_columns) reflect<kBands>(head, product, own, v);
        __syncthreads();
      }
    });
  }

  /// Applies the reflectors to the pairs.
  __device__ __forceinline__ void transform_back() {
    const T* v = threads_.reflector(0) + first_row_;
    int head = 0;
    for_each_constant<1, Pair::kRows / kFewer>([&](auto count) {
      constexpr int kRows = decltype(count)::value * kFewer, kBands = ceil_div(kRows, kQuad);
#pragma unroll 1
      for (; head < min(kRows * Shape::kParts, threads_.n - 1); ++head, v += kBands * kBand) {
        apply<kRows>(v, threads_.vectors().taus[head]);
      }
    });
  }

 private:
  struct Product {
    T y;
    R xx;
  };

  /// Applies the last step's update to the pair, and multiplies that by x.
  template <int kRows>
  __device__ __forceinline__ Product update_and_multiply(int head, const StepEntry<T>& own, const T* v) {
    auto& step = threads_.vectors().step;
    const T own_v = -conjugate(own.v), own_w = -conjugate(own.w);
    const T other_v = from_lane_xor(own_v, 1), other_w = from_lane_xor(own_w, 1);
    T own_y[2] = {}, other_y[2] = {};
    R xx[2] = {};
    Pair::template for_each_chunk<kRows>([&](int i, int row) {
      const auto vs = load_pack<kWidth>(v + first_row_ + row),
                 ws = load_pack<kWidth>(step.w + first_row_ + row),
                 xs = load_pack<kWidth>(step.x + first_row_ + row);
#pragma unroll
      for (int r = 0; r < kWidth; ++r) {
        T &mine = pair_.own[i + r], &other = pair_.other[i + r];
        mine = plus_product(plus_product(mine, vs.at[r], own_w), ws.at[r], own_v);
        other = plus_product(plus_product(other, vs.at[r], other_w), ws.at[r], other_v);
        const int chain = (i + r) % 2;
        own_y[chain] = plus_product(own_y[chain], conjugate(mine), xs.at[r]);
        other_y[chain] = plus_product(other_y[chain], conjugate(other), xs.at[r]);
        xx[chain] = real_part(plus_product(T{xx[chain]}, conjugate(xs.at[r]), xs.at[r]));
      }
    });
    store_row<ceil_div(kRows, kQuad)>(head);
    const T y = threads_.sum_for_column(own_y[0] + own_y[1], other_y[0] + other_y[1]);
    if (threads_.copy == 0) {
      step.products[threads_.j] = threads_.j < head ? real_part(conjugate(own.x) * y) : R{0};
      if (threads_.j == head) step.alpha = own.x, step.y_head = y;
    }
    return {y, threads_.sum_over_parts(xx[0] + xx[1])};
  }

  /// Row `head`, which lies in the last band, is the conjugate of c.
  template <int kBands>
  __device__ __forceinline__ void store_row(int head) {
    constexpr int kFirst = kQuad * (kBands - 1);
    const unsigned chunk = static_cast<unsigned>(head) % kBand / kWidth;
    const unsigned index = chunk / Shape::kParts * kWidth + static_cast<unsigned>(head) % kWidth;
    const auto pick = [index](const T(&rows)[Pair::kRows]) {
      const T first = rows[kFirst], second = rows[kFirst + 1], third = rows[kFirst + 2],
              last = rows[kFirst + 3];
      const T even = index & 2 ? third : first, odd = index & 2 ? last : second;
      return conjugate(index & 1 ? odd : even);
    };
    const bool holds = static_cast<int>(chunk % Shape::kParts) * kWidth == first_row_;
    store_if(holds, threads_.vectors().step.c + threads_.j, pick(pair_.own));
    store_if(holds, threads_.vectors().step.c + (threads_.j ^ 1), pick(pair_.other));
  }

  template <int kBands>
  __device__ __forceinline__ void reflect(int head, const Product& product, StepEntry<T>& own, T* v) {
    auto& vectors = threads_.vectors();
    auto& step = vectors.step;
    const int j = threads_.j;
    // The parts read neighbouring pieces of 16 bytes, which lie in different banks.
    constexpr int kReals = 16 / sizeof(R);
    Pack<R, kQuad> terms;
#pragma unroll
    for (int i = 0; i < kQuad * kBands; i += kReals) {
      const auto more = load_pack<kReals>(step.products + kReals * threads_.part() + i * Shape::kParts);
#pragma unroll
      for (int r = 0; r < kReals; ++r) {
        R& term = terms.at[i % kQuad + r];
        term = i < kQuad ? more.at[r] : term + more.at[r];
      }
    }
    const R xy = threads_.sum_over_parts((terms.at[0] + terms.at[1]) + (terms.at[2] + terms.at[3]));
    const Reflection<T> reflection({step.alpha, product.xx, xy, step.y_head, real_part(step.c[head])});
    own = reflection.entry(j, head, own.x, product.y, step.c[j]);
    const bool active = j <= head && threads_.copy == 0, is_head = j == head && threads_.copy == 0;
    store_if(active, v + j, own.v);
    store_if(active, step.w + j, own.w);
    store_if(active, step.x + j, j + 1 < head ? own.x : T{});
    store_if(is_head, vectors.values + j, reflection.diagonal());
    store_if(is_head, vectors.off_diagonal + j, reflection.off_diagonal());
    store_if(is_head, vectors.taus + j, reflection.tau());
  }

  template <int kRows>
  __device__ __forceinline__ void apply(const T* v, T tau) {
    T own_dot[2] = {}, other_dot[2] = {};
    Pair::template for_each_chunk<kRows>([&](int i, int row) {
      const auto vs = load_pack<kWidth>(v + row);
#pragma unroll
      for (int r = 0; r < kWidth; ++r) {
        const int chain = (i + r) % 2;
        own_dot[chain] = plus_product(own_dot[chain], conjugate(vs.at[r]), pair_.own[i + r]);
        other_dot[chain] = plus_product(other_dot[chain], conjugate(vs.at[r]), pair_.other[i + r]);
      }
    });
    const T own = -tau * threads_.sum_for_column(own_dot[0] + own_dot[1], other_dot[0] + other_dot[1]);
    const T other = from_lane_xor(own, 1);
    // Beyond this, v is read again, since registers to keep it would cost a block.
    if (kRows * sizeof(T) > 96) __syncwarp();
    Pair::template for_each_chunk<kRows>([&](int i, int row) {
      const auto vs = load_pack<kWidth>(v + row);
#pragma unroll
      for (int r = 0; r < kWidth; ++r) {
        pair_.own[i + r] = plus_product(pair_.own[i + r], vs.at[r], own);
        pair_.other[i + r] = plus_product(pair_.other[i + r], vs.at[r], other);
      }
    });
  }

  const MatrixThreads<Shape>& threads_;
  Pair& pair_;
  int first_row_;
};

}  // namespace bd::cuda::small
