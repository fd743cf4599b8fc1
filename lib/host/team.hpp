// The threads that share a batch. Either they or the BLAS's own run in parallel, never both.
#pragma once

#include <omp.h>

#include "core/problems.hpp"

namespace bd::host {

class Team {
 public:
  /// Waits, if need be, until the BLAS can take this many more callers.
  explicit Team(const Shape& shape);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  /// Depends on the shape and the process's thread settings, not on the load, so that results repeat.
  static int size_for(const Shape& shape);

  [[nodiscard]] int size() const { return size_; }

  /// Calls `body(matrix, member)` for each matrix of the batch, with `member` below size().
  template <class Body>
  void for_each_matrix(const Body& body) const {
    static_assert(noexcept(body(0, 0)), "an exception must not leave an OpenMP region");
    if (size_ == 1) {
      for (int i = 0; i < batch_; ++i) body(i, 0);
      return;
    }
#pragma omp parallel for num_threads(size_) schedule(guided)
    for (int64_t i = 0; i < batch_; ++i) body(i, omp_get_thread_num());
  }

 private:
  int batch_;
  int size_;
};

}  // namespace bd::host
