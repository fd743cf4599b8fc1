// A call's arguments, one struct per routine. A size query leaves the operands empty.
#pragma once

#include "bdsolve/types.h"
#include "core/batch.hpp"

namespace bd {

struct Shape {
  Scalar type;
  int n;
  int batch;
};

struct PotrfProblem : Shape {
  bdFillMode_t uplo;
  Operand a{};
  int* info = nullptr;

  [[nodiscard]] bool upper() const { return uplo == BD_FILL_MODE_UPPER; }
  [[nodiscard]] bool empty() const { return n == 0 || batch == 0; }
  [[nodiscard]] int info_count() const { return batch; }
};

struct PotrsProblem : Shape {
  bdFillMode_t uplo;
  int nrhs;
  Operand a{};
  Operand b{};
  int* info = nullptr;

  [[nodiscard]] bool upper() const { return uplo == BD_FILL_MODE_UPPER; }
  [[nodiscard]] bool empty() const { return n == 0 || nrhs == 0 || batch == 0; }
  [[nodiscard]] int info_count() const { return batch > 0 && info != nullptr ? 1 : 0; }
};

struct SyevdProblem : Shape {
  bdEigMode_t jobz;
  bdFillMode_t uplo;
  Operand a{};
  Operand w{};
  int* info = nullptr;

  [[nodiscard]] bool vectors() const { return jobz == BD_EIG_MODE_VECTOR; }
  [[nodiscard]] bool upper() const { return uplo == BD_FILL_MODE_UPPER; }
  [[nodiscard]] bool empty() const { return n == 0 || batch == 0; }
  [[nodiscard]] int info_count() const { return batch; }
};

}  // namespace bd
