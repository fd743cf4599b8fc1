// Vectors that hold the same entry of several matrices, one in each lane, and their arithmetic.
//
// This is all that differs between instruction sets. Like the other headers that kernels.hpp includes, it is
// compiled once for each, in a namespace of that name.
#pragma once

namespace bd::host::BD_SIMD {

constexpr int kVectorBytes = BD_SIMD_BYTES;

template <class R, int kBytes>
struct VectorOf {
  using Type [[gnu::vector_size(kBytes)]] = R;
};

template <class R>
using Vector = typename VectorOf<R, kVectorBytes>::Type;
using Floats = Vector<float>;
using Doubles = Vector<double>;

/// What a comparison of Doubles gives.
using Mask = decltype(Doubles{} < Doubles{});

/// Sixteen bytes of one matrix, of any real type and alignment.
using Piece [[gnu::vector_size(16), gnu::aligned(4), gnu::may_alias]] = double;
constexpr int kPieces = kVectorBytes / 16;

inline Piece& piece_at(void* place) { return *static_cast<Piece*>(place); }

// join() makes a vector of the pieces at kPieces places, and split() writes them there. load_first() and
// store_first() touch only the first `count` reals, less any that are `skipped`; the others are loaded as
// zeros.
#if BD_SIMD_BYTES == 64

inline Doubles join(void* const* places) {
  const Doubles one = _mm512_castpd128_pd512(piece_at(places[0]));
  const Doubles two = _mm512_insertf64x2(one, piece_at(places[1]), 1);
  const Doubles three = _mm512_insertf64x2(two, piece_at(places[2]), 2);
  return _mm512_insertf64x2(three, piece_at(places[3]), 3);
}

inline void split(Doubles x, void* const* places) {
  piece_at(places[0]) = Piece{x[0], x[1]};
  piece_at(places[1]) = _mm512_extractf64x2_pd(x, 1);
  piece_at(places[2]) = _mm512_extractf64x2_pd(x, 2);
  piece_at(places[3]) = _mm512_extractf64x2_pd(x, 3);
}

inline Floats load_first(const float* from, int count, int skipped = 0) {
  return _mm512_maskz_loadu_ps((1U << count) - (1U << skipped), from);
}
inline Doubles load_first(const double* from, int count, int skipped = 0) {
  return _mm512_maskz_loadu_pd((1U << count) - (1U << skipped), from);
}
inline void store_first(float* to, int count, Floats x) { _mm512_mask_storeu_ps(to, (1U << count) - 1, x); }
inline void store_first(double* to, int count, Doubles x) { _mm512_mask_storeu_pd(to, (1U << count) - 1, x); }

// The forms without a mask draw a false warning from GCC 12.
inline Floats root(Floats x) { return _mm512_maskz_sqrt_ps(0xFFFF, x); }
inline Doubles root(Doubles x) { return _mm512_maskz_sqrt_pd(0xFF, x); }

/// For a normal number. A seed of 14 bits and four terms of a series are quicker than a root and a division,
/// and as accurate.
inline Doubles inverse_root(Doubles x) {
  const Doubles seed = _mm512_maskz_rsqrt14_pd(0xFF, x);
  const Doubles error = 1 - x * seed * seed;
  return seed + seed * error * ((0.5 + 0.375 * error) + error * error * (0.3125 + 0.2734375 * error));
}

/// The same for a reciprocal.
inline Doubles inverse(Doubles x) {
  const Doubles seed = _mm512_maskz_rcp14_pd(0xFF, x);
  const Doubles error = _mm512_fnmadd_pd(x, seed, _mm512_set1_pd(1));
  const Doubles two_terms = error + error * error;
  return seed + seed * (error + error * (error + error * two_terms));
}

inline bool any(Mask mask) { return _mm512_movepi64_mask(reinterpret_cast<__m512i>(mask)) != 0; }

#elif BD_SIMD_BYTES == 32

inline Doubles join(void* const* places) {
  return _mm256_insertf128_pd(_mm256_castpd128_pd256(piece_at(places[0])), piece_at(places[1]), 1);
}

inline void split(Doubles x, void* const* places) {
  piece_at(places[0]) = _mm256_castpd256_pd128(x);
  piece_at(places[1]) = _mm256_extractf128_pd(x, 1);
}

/// A mask of the first `count` four-byte words.
inline __m256i first_words(int count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

inline Floats load_first(const float* from, int count, int skipped = 0) {
  return _mm256_maskload_ps(from, first_words(count) & ~first_words(skipped));
}
inline Doubles load_first(const double* from, int count, int skipped = 0) {
  return _mm256_maskload_pd(from, first_words(2 * count) & ~first_words(2 * skipped));
}

// Masked stores are slow on some of these CPUs.
inline void store_first(float* to, int count, Floats x) {
  count == 8 ? _mm256_storeu_ps(to, x) : _mm256_maskstore_ps(to, first_words(count), x);
}
inline void store_first(double* to, int count, Doubles x) {
  count == 4 ? _mm256_storeu_pd(to, x) : _mm256_maskstore_pd(to, first_words(2 * count), x);
}

inline Floats root(Floats x) { return _mm256_sqrt_ps(x); }
inline Doubles root(Doubles x) { return _mm256_sqrt_pd(x); }
inline Doubles inverse_root(Doubles x) { return 1 / root(x); }
inline Doubles inverse(Doubles x) { return 1 / x; }
inline bool any(Mask mask) { return _mm256_movemask_pd(reinterpret_cast<Doubles>(mask)) != 0; }

#else

inline Doubles join(void* const* places) { return piece_at(places[0]); }
inline void split(Doubles x, void* const* places) { piece_at(places[0]) = x; }

template <class R>
Vector<R> load_first(const R* from, int count, int skipped = 0) {
  Vector<R> x{};
  if ((count - skipped) * sizeof(R) == sizeof(x))
    return reinterpret_cast<Vector<R>>(*reinterpret_cast<const Piece*>(from));
  for (int lane = skipped; lane < count; ++lane) x[lane] = from[lane];
  return x;
}

template <class R>
void store_first(R* to, int count, Vector<R> x) {
  if (count * sizeof(R) == sizeof(x)) {
    piece_at(to) = reinterpret_cast<Doubles>(x);
  } else {
    for (int lane = 0; lane < count; ++lane) to[lane] = x[lane];
  }
}

inline Floats root(Floats x) {
  return Floats{std::sqrt(x[0]), std::sqrt(x[1]), std::sqrt(x[2]), std::sqrt(x[3])};
}
inline Doubles root(Doubles x) { return Doubles{std::sqrt(x[0]), std::sqrt(x[1])}; }
inline Doubles inverse_root(Doubles x) { return 1 / root(x); }
inline Doubles inverse(Doubles x) { return 1 / x; }
inline bool any(Mask mask) { return (mask[0] | mask[1]) != 0; }

#endif

/// Complex<V> would do, but its functions are compiled for the baseline CPU, which passes vectors
/// differently.
template <class V>
struct ComplexVector {
  V re, im;
};

/// An entry of scalar type T in each of kLanes<T> matrices.
template <class T>
using Lanes = std::conditional_t<kIsComplex<T>, ComplexVector<Vector<Real<T>>>, Vector<Real<T>>>;

template <class T>
constexpr int kLanes = kVectorBytes / sizeof(Real<T>);

template <class V>
V magnitude(V x) {
  using Bits = decltype(x < V{});
  return reinterpret_cast<V>(reinterpret_cast<Bits>(x) & ~reinterpret_cast<Bits>(-V{}));
}

/// `size` must not be negative.
inline Doubles with_sign(Doubles size, Doubles sign) {
  const Mask sign_bit = reinterpret_cast<Mask>(sign) & reinterpret_cast<Mask>(-Doubles{});
  return reinterpret_cast<Doubles>(reinterpret_cast<Mask>(size) | sign_bit);
}

template <class V>
V& re(V& x) {
  return x;
}

template <class V>
V& re(ComplexVector<V>& z) {
  return z.re;
}

template <class V>
V conj(V x) {
  return x;
}

template <class V>
ComplexVector<V> conj(ComplexVector<V> z) {
  return {z.re, -z.im};
}

template <class V>
ComplexVector<V> operator-(ComplexVector<V> z) {
  return {-z.re, -z.im};
}

template <class V>
ComplexVector<V> operator+(ComplexVector<V> a, ComplexVector<V> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class V>
ComplexVector<V> operator-(ComplexVector<V> a, ComplexVector<V> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class V>
ComplexVector<V> operator*(ComplexVector<V> z, V x) {
  return {z.re * x, z.im * x};
}

template <class V>
ComplexVector<V> operator*(ComplexVector<V> a, ComplexVector<V> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// Zero in the other lanes.
inline Doubles where(Mask kept, Doubles x) { return kept ? x : 0; }
inline ComplexVector<Doubles> where(Mask kept, ComplexVector<Doubles> z) {
  return {where(kept, z.re), where(kept, z.im)};
}

/// sum + a b.
template <class V>
V multiply_add(V sum, V a, V b) {
  return sum + a * b;
}

template <class V>
ComplexVector<V> multiply_add(ComplexVector<V> sum, ComplexVector<V> a, ComplexVector<V> b) {
  return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}

/// A value for every lane.
template <class T>
Lanes<T> broadcast(T value) {
  if constexpr (kIsComplex<T>) {
    return {broadcast(value.re), broadcast(value.im)};
  } else {
    return value - Lanes<T>{};
  }
}

/// A matrix of vectors, with any distance between rows and between columns.
template <class E>
struct Strided {
  E* data;
  ptrdiff_t down;
  ptrdiff_t across;

  E& operator()(ptrdiff_t i, ptrdiff_t j) const { return data[i * down + j * across]; }
  [[nodiscard]] Strided from(int i, int j) const { return {&(*this)(i, j), down, across}; }
  [[nodiscard]] Strided transposed() const { return {data, across, down}; }
  /// The first `rows` rows, last first.
  [[nodiscard]] Strided upside_down(int rows) const { return {&(*this)(rows - 1, 0), -down, across}; }
};

}  // namespace bd::host::BD_SIMD
