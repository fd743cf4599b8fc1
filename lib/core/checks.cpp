#include "core/checks.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace bd {
namespace {

/// One operand's argument names and extent.
struct OperandRules {
  const char* name;
  const char* ld_name;  ///< Null for a vector.
  const char* stride_name;
  int columns;
  bool read_only;
};

[[noreturn]] void reject_pointer(const char* argument, const void* pointer, const std::string& rule) {
  std::array<char, 32> address{};
  std::snprintf(address.data(), address.size(), "%p", pointer);
  throw Error(BD_STATUS_INVALID_VALUE, std::string(argument) + " = " + address.data() + " " + rule);
}

void check_count(const char* argument, int value) {
  if (value < 0) reject(argument, value, "must not be negative");
}

void check_shape(const Shape& shape, bdFillMode_t uplo) {
  if (uplo != BD_FILL_MODE_LOWER && uplo != BD_FILL_MODE_UPPER) {
    reject("uplo", uplo, "must be BD_FILL_MODE_LOWER (0) or BD_FILL_MODE_UPPER (1)");
  }
  check_count("n", shape.n);
  check_count("batch", shape.batch);
  if (int64_t{shape.n} * shape.n > static_cast<int64_t>(PTRDIFF_MAX / size_of(shape.type))) {
    reject("n", shape.n, "is too large: one matrix overflows the address space");
  }
}

void check_stride(const Operand& operand, const OperandRules& rules, const Shape& shape, int64_t length) {
  if (operand.stride < 0) reject(rules.stride_name, operand.stride, "must not be negative");
  if (shape.batch <= 1 || (rules.read_only && operand.stride == 0)) return;
  if (operand.stride < length) {
    reject(rules.stride_name, operand.stride,
           "must be at least " + std::to_string(length) + ", the length of one " + rules.name);
  }
  const auto addressable = static_cast<int64_t>(PTRDIFF_MAX / size_of(shape.type));
  if (operand.stride > (addressable - length) / (shape.batch - 1)) {
    reject(rules.stride_name, operand.stride, "is too large: the batch overflows the address space");
  }
}

void check_operand(const Operand& operand, const OperandRules& rules, const Shape& shape, bool touched,
                   const Backend& backend) {
  if (rules.ld_name != nullptr && operand.ld < std::max(1, shape.n)) {
    reject(rules.ld_name, operand.ld, "must be at least max(1, n) = " + std::to_string(std::max(1, shape.n)));
  }
  const int64_t length =
      shape.n > 0 && rules.columns > 0 ? int64_t{rules.columns - 1} * operand.ld + shape.n : 0;
  if (length > static_cast<int64_t>(PTRDIFF_MAX / size_of(shape.type))) {
    reject(rules.ld_name, operand.ld,
           std::string("is too large: ") + rules.name + " overflows the address space");
  }
  if (!operand.is_pointer_array) check_stride(operand, rules, shape, length);
  if (touched) {
    check_memory(rules.name, operand.data, operand.is_pointer_array ? sizeof(void*) : size_of(shape.type),
                 backend);
  }
}

template <class Problem>
void check_info(const Problem& problem, const Backend& backend) {
  if (problem.info_count() > 0) check_memory("info", problem.info, sizeof(int), backend);
}

}  // namespace

void reject(const char* argument, int64_t value, const std::string& rule) {
  throw Error(BD_STATUS_INVALID_VALUE, std::string(argument) + " = " + std::to_string(value) + " " + rule);
}

void check_not_null(const char* argument, const void* pointer) {
  if (pointer == nullptr)
    throw Error(BD_STATUS_INVALID_VALUE, std::string(argument) + " = NULL is not allowed");
}

void check_memory(const char* argument, const void* pointer, size_t alignment, const Backend& backend) {
  check_not_null(argument, pointer);
  if (reinterpret_cast<uintptr_t>(pointer) % alignment != 0) {
    reject_pointer(argument, pointer, "must be aligned to " + std::to_string(alignment) + " bytes");
  }
  if (!backend.can_address(pointer)) {
    reject_pointer(argument, pointer, "is host memory, or another GPU's; use bdMalloc or cudaMalloc");
  }
}

void check_sizes(const PotrfProblem& problem) { check_shape(problem, problem.uplo); }

void check_sizes(const PotrsProblem& problem) {
  check_shape(problem, problem.uplo);
  check_count("nrhs", problem.nrhs);
}

void check_sizes(const SyevdProblem& problem) {
  if (problem.jobz != BD_EIG_MODE_NOVECTOR && problem.jobz != BD_EIG_MODE_VECTOR) {
    reject("jobz", problem.jobz, "must be BD_EIG_MODE_NOVECTOR (0) or BD_EIG_MODE_VECTOR (1)");
  }
  check_shape(problem, problem.uplo);
}

void check_operands(const PotrfProblem& problem, const Backend& backend) {
  check_operand(problem.a, {"A", "lda", "strideA", problem.n, false}, problem, !problem.empty(), backend);
  check_info(problem, backend);
}

void check_operands(const PotrsProblem& problem, const Backend& backend) {
  check_operand(problem.a, {"A", "lda", "strideA", problem.n, true}, problem, !problem.empty(), backend);
  check_operand(problem.b, {"B", "ldb", "strideB", problem.nrhs, false}, problem, !problem.empty(), backend);
  check_info(problem, backend);
}

void check_operands(const SyevdProblem& problem, const Backend& backend) {
  check_operand(problem.a, {"A", "lda", "strideA", problem.n, false}, problem, !problem.empty(), backend);
  check_operand(problem.w, {"W", nullptr, "strideW", 1, false}, problem, !problem.empty(), backend);
  check_info(problem, backend);
}

}  // namespace bd
