// The arguments of any routine in one struct, so that a test can vary one and call all twelve entries alike.
#pragma once

#include "support/routines.hpp"

namespace bd::test {

struct Arguments {
  Routine routine = Routine::potrf;
  Shape shape{};
  bool pointer_arrays = false;
  bdFillMode_t uplo = BD_FILL_MODE_LOWER;
  bdEigMode_t jobz = BD_EIG_MODE_VECTOR;
  int nrhs = 1;
  void* a = nullptr;
  int lda = 0;
  int64_t stride_a = 0;
  void* b = nullptr;  ///< B of potrs, W of syevd.
  int ldb = 0;
  int64_t stride_b = 0;
  void* work = nullptr;
  size_t work_bytes = 0;
  int* info = nullptr;

  [[nodiscard]] bdStatus_t call(bdHandle_t handle) const;
  [[nodiscard]] bdStatus_t query(bdHandle_t handle, size_t* bytes) const;

  /// The name of the C function that call() reaches.
  [[nodiscard]] std::string entry() const;
  [[nodiscard]] std::string describe() const;
};

}  // namespace bd::test
