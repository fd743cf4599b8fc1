// A batch laid out as a caller would, with signalling NaNs wherever the library has no business.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "bdsolve/types.h"
#include "support/matrix.hpp"
#include "support/memory.hpp"

namespace bd::test {

struct Layout {
  bdFillMode_t uplo = BD_FILL_MODE_LOWER;
  bool pointer_arrays = false;  ///< Their entries are shuffled.
  int padding = 0;              ///< ld - rows.
  int gap = 0;                  ///< stride - ld * columns; at least -padding.
  int offset = 0;  ///< Elements from an aligned address to the first matrix; if odd, and half a complex one.
  bool lend_workspace = false;
};

constexpr int kLayoutCount = 8;

/// One of eight layouts: packed, odd and unaligned, packed but unaligned, and padded but aligned, each with
/// both triangles. Indices 0 and 1 already differ in triangle and form; which has which depends on n.
Layout layout_for(int n, int index);

enum class Part { none, lower, upper, all };

inline Part triangle(bdFillMode_t uplo) { return uplo == BD_FILL_MODE_UPPER ? Part::upper : Part::lower; }

template <class T>
class StoredBatch {
 public:
  StoredBatch(int rows, int columns, int count, const Layout& layout);

  [[nodiscard]] int rows() const { return rows_; }
  [[nodiscard]] int ld() const { return ld_; }
  [[nodiscard]] int64_t stride() const { return stride_; }
  [[nodiscard]] Region& region() { return region_; }

  /// The pointer array, or the first matrix.
  [[nodiscard]] void* argument() const;

  /// Sets the input.
  void set(int index, const Matrix<T>& a, Part part);

  /// Puts NaN in the imaginary parts of the input's diagonal, if it has any.
  void spoil_imaginary_diagonal(int index);

  /// Whether the call has left every bit of a matrix as it was.
  [[nodiscard]] bool unchanged(int index) const;

  /// Matrix `index` after the call.
  [[nodiscard]] const T* result(int index) const;

  /// Its leading `rows` rows, and as many columns if `part` is a triangle, with zeros outside that part.
  [[nodiscard]] Matrix<T> get(int index, Part part, int rows) const;

  /// A hash of the bits that get() returns.
  [[nodiscard]] uint64_t digest(int index, Part part, int rows, uint64_t seed) const;

  /// Describes the first element outside `writable` whose bits have changed; empty if there is none.
  [[nodiscard]] std::string stray_write(Part writable) const;

 private:
  [[nodiscard]] size_t start(int index) const;
  [[nodiscard]] std::string describe_change(size_t first) const;

  int rows_;
  int columns_;
  int count_;
  int ld_;
  int64_t stride_;
  size_t lead_;
  Region region_;
  std::vector<int> slots_;  ///< Where each matrix lies; empty in the strided form.
  std::unique_ptr<Block> pointers_;
};

}  // namespace bd::test
