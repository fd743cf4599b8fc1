#include "support/stored_batch.hpp"

#include <array>
#include <cstring>

#include "support/harness.hpp"
#include "support/random.hpp"

namespace bd::test {
namespace {

template <class T>
using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

/// Arithmetic makes a signalling NaN quiet, and the payload tells positions apart, so both a value that was
/// updated in place and one that was moved show.
template <class T>
void fill_with_nans(std::vector<char>& bytes) {
  const auto signalling = static_cast<Bits<T>>(sizeof(T) == 4 ? 0x7FA00000U : 0x7FF4000000000000U);
  char* data = bytes.data();
  const size_t count = bytes.size() / sizeof(T);
  for (size_t i = 0; i < count; ++i) {
    const Bits<T> bits = signalling | static_cast<Bits<T>>(i & 0xFFFFFU);
    std::memcpy(data + i * sizeof(T), &bits, sizeof(T));
  }
}

/// The first row, and the number of rows, that `part` has in column j.
std::pair<int, int> rows_of(Part part, int j, int rows) {
  if (part == Part::lower) return {j, rows - j};
  if (part == Part::upper) return {0, j + 1};
  return {0, part == Part::all ? rows : 0};
}

}  // namespace

Layout layout_for(int n, int index) {
  Random random(n);
  const int kind = index % 4;
  const int round = index / 4;
  Layout layout;
  layout.uplo = (random.below(2) + index + round) % 2;
  layout.pointer_arrays = (random.below(2) + index + kind / 2) % 2 == 1;
  layout.lend_workspace = kind % 2 == 1;
  if (kind == 1) {
    layout.padding = 1 + n % 2;
    layout.gap = -layout.padding;
    layout.offset = 1;
  } else if (kind == 2) {
    layout.gap = round % 2;
    layout.offset = 3;
  } else if (kind == 3) {
    layout.padding = 8 - n % 8;
    layout.gap = 8;
  }
  return layout;
}

template <class T>
StoredBatch<T>::StoredBatch(int rows, int columns, int count, const Layout& layout)
    : rows_(rows),
      columns_(columns),
      count_(count),
      ld_(rows + layout.padding),
      stride_(int64_t{ld_} * columns + layout.gap),
      lead_(kGuardBytes / sizeof(T) + layout.offset),
      region_((lead_ + (count - 1) * stride_ + int64_t{ld_} * (columns - 1) + rows) * sizeof(T) +
                  trailing_guard_bytes(),
              kIsComplex<T> ? layout.offset % 2 * sizeof(Real<T>) : 0) {
  fill_with_nans<Real<T>>(region_.before);
  if (!layout.pointer_arrays) return;
  slots_ = Random(count).permutation(count);
  std::vector<void*> pointers(count + 1);  // The array starts at the second, to be aligned to 8 bytes only.
  for (int i = 0; i < count; ++i) pointers[i + 1] = region_.address + start(i) * sizeof(T);
  pointers_ = std::make_unique<Block>(pointers.size() * sizeof(void*));
  copy_bytes(pointers_->data(), pointers.data(), pointers.size() * sizeof(void*));
}

template <class T>
size_t StoredBatch<T>::start(int index) const {
  return lead_ + (slots_.empty() ? index : slots_[index]) * stride_;
}

template <class T>
void* StoredBatch<T>::argument() const {
  return pointers_ ? pointers_->data() + sizeof(void*) : region_.address + lead_ * sizeof(T);
}

template <class T>
void StoredBatch<T>::set(int index, const Matrix<T>& a, Part part) {
  T* stored = reinterpret_cast<T*>(region_.before.data()) + start(index);
  for (int j = 0; j < columns_; ++j) {
    const auto [first, count] = rows_of(part, j, rows_);
    std::copy_n(&a(first, j), count, stored + int64_t{j} * ld_ + first);
  }
}

template <class T>
void StoredBatch<T>::spoil_imaginary_diagonal([[maybe_unused]] int index) {
  if constexpr (kIsComplex<T>) {
    T* stored = reinterpret_cast<T*>(region_.before.data()) + start(index);
    for (int k = 0; k < rows_; ++k)
      stored[k * (int64_t{ld_} + 1)].im = std::numeric_limits<Real<T>>::quiet_NaN();
  }
}

template <class T>
bool StoredBatch<T>::unchanged(int index) const {
  const size_t first = start(index) * sizeof(T);
  return std::memcmp(&region_.before[first], &region_.after[first],
                     (int64_t{ld_} * (columns_ - 1) + rows_) * sizeof(T)) == 0;
}

template <class T>
const T* StoredBatch<T>::result(int index) const {
  return reinterpret_cast<const T*>(region_.after.data()) + start(index);
}

template <class T>
Matrix<T> StoredBatch<T>::get(int index, Part part, int rows) const {
  Matrix<T> a(rows, part == Part::all ? columns_ : rows);
  for (int j = 0; j < a.columns; ++j) {
    const auto [first, count] = rows_of(part, j, rows);
    std::copy_n(result(index) + int64_t{j} * ld_ + first, count, &a(first, j));
  }
  return a;
}

template <class T>
uint64_t StoredBatch<T>::digest(int index, Part part, int rows, uint64_t seed) const {
  const auto mix = [](uint64_t hash, uint64_t bits) {
    hash = (hash ^ bits) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29U);
  };
  std::array<uint64_t, 4> lanes{seed, 1, 2, 3};  // Independent chains, for speed.
  for (int j = 0; j < (part == Part::all ? columns_ : rows); ++j) {
    const auto [first, count] = rows_of(part, j, rows);
    const auto* column = reinterpret_cast<const Real<T>*>(result(index) + int64_t{j} * ld_ + first);
    const int reals = kIsComplex<T> ? 2 * count : count;
    for (int i = 0; i < reals; i += 4) {
      for (int k = 0; k < 4; ++k) {
        Bits<Real<T>> bits = 0;
        if (i + k < reals) std::memcpy(&bits, column + i + k, sizeof(bits));
        lanes[k] = mix(lanes[k], bits);
      }
    }
  }
  return std::accumulate(lanes.begin(), lanes.end(), uint64_t{0}, mix);
}

template <class T>
std::string StoredBatch<T>::stray_write(Part writable) const {
  size_t kept = 0;  // The element at which the current run of read-only ones starts.
  const auto unchanged_until = [&](size_t end) {
    return end == kept || std::memcmp(&region_.before[kept * sizeof(T)], &region_.after[kept * sizeof(T)],
                                      (end - kept) * sizeof(T)) == 0;
  };
  for (int slot = 0; slot < count_ && writable != Part::none; ++slot) {
    for (int j = 0; j < columns_; ++j) {
      const auto [first, count] = rows_of(writable, j, rows_);
      const size_t begin = lead_ + slot * stride_ + int64_t{j} * ld_ + first;
      if (!unchanged_until(begin)) return describe_change(kept);
      kept = begin + count;
    }
  }
  return unchanged_until(region_.before.size() / sizeof(T)) ? "" : describe_change(kept);
}

template <class T>
std::string StoredBatch<T>::describe_change(size_t first) const {
  size_t byte = first * sizeof(T);
  while (region_.before[byte] == region_.after[byte]) ++byte;
  const size_t element = byte / sizeof(T);
  const T value = reinterpret_cast<const T*>(region_.after.data())[element];
  if (element < lead_) return text("element ", lead_ - element, " before the buffer became ", value);
  const auto slot = static_cast<int>(std::min<int64_t>((element - lead_) / stride_, count_ - 1));
  const size_t within = element - lead_ - slot * stride_;
  const auto index = slots_.empty() ? slot : std::find(slots_.begin(), slots_.end(), slot) - slots_.begin();
  return text("(", within % ld_, ", ", within / ld_, ") of matrix ", index, " became ", value);
}

template class StoredBatch<float>;
template class StoredBatch<double>;
template class StoredBatch<Complex<float>>;
template class StoredBatch<Complex<double>>;
template class StoredBatch<int>;

}  // namespace bd::test
