// The steps of composed routines.
#include <algorithm>

#include "host/lapack.hpp"
#include "host/routines.hpp"
#include "host/team.hpp"

namespace bd::host {
namespace {

struct OneLane {
  int index = 0;
  int count = 1;

  static double sum(double value) { return value; }
  static int min(int value) { return value; }
};

template <class T>
void multiply(const ProductStep& step, int64_t matrix) {
  // Panels of columns leave out most of the triangle that is not needed.
  constexpr int kPanel = 128;
  const int n = step.n;
  const int width = step.lower_only() ? kPanel : n;
  const bool adjoint_left = step.form == ProductForm::adjoint_left;
  const bool adjoint_right = step.form == ProductForm::adjoint_right;
  const T one = 1;
  const T zero = 0;
  for (int64_t first = 0; first < n; first += width) {
    const auto rows = static_cast<int>(n - first);
    const int columns = std::min(width, rows);
    Lapack<T>::gemm(adjoint_left ? "C" : "N", adjoint_right ? "C" : "N", &rows, &columns, &n, &one,
                    step.left.as<T>()[matrix] + first * (adjoint_left ? step.left.ld : 1), &step.left.ld,
                    step.right.as<T>()[matrix] + first * (adjoint_right ? 1 : step.right.ld), &step.right.ld,
                    &zero, step.out.as<T>()[matrix] + first + first * step.out.ld, &step.out.ld, 1, 1);
  }
}

}  // namespace

void compute(const TransferStep& step) {
  with_any_scalar(step.type, [&](auto zero) {
    const Transfer<decltype(zero)> transfer(step);
    Team(step).for_each_matrix([&](int64_t matrix, int /*member*/) noexcept {
      if (transfer.skips(matrix)) return;
      for (int j = 0; j < step.columns; ++j) {
        for (int i = transfer.first_row(j); i < transfer.end_row(j); ++i)
          transfer.column(matrix, j)[i] = transfer.value(matrix, i, j);
      }
    });
  });
}

void compute(const ProductStep& step) {
  with_any_scalar(step.type, [&](auto zero) {
    Team(step).for_each_matrix(
        [&](int64_t matrix, int /*member*/) noexcept { multiply<decltype(zero)>(step, matrix); });
  });
}

void compute(const ScanStep& step) {
  const auto run = [&](const auto& scan) {
    with_scalar(real_type(step.type), [&](auto zero) {
      Team(step).for_each_matrix([&](int64_t matrix, int /*member*/) noexcept {
        scan.template run<decltype(zero)>(matrix, step.n, OneLane{});
      });
    });
  };
  std::visit(run, step.scan);
}

}  // namespace bd::host
