#include "record.hpp"

namespace bench {
namespace {

double residual_limit(const Case& problem, bool fast) {
  if (problem.routine == Routine::kSyevd) return fast ? 200 : 50;
  if (problem.routine == Routine::kTrsm) return 16;
  if (!fast) return 15;
  // A solve's ratio is not divided by n, so the factorisation's limit carries over multiplied by it.
  return problem.solves() ? 20.0 * problem.n : 20;
}

bool relaxed(const Case& problem, bool fast) { return fast && !problem.is_double(); }

}  // namespace

std::string fault(const Case& problem, bool fast, const Accuracy& accuracy) {
  if (accuracy.failed_matrix >= 0) {
    return "info[" + std::to_string(accuracy.failed_matrix) + "] = " + std::to_string(accuracy.failed_info);
  }
  if (!(accuracy.residual < residual_limit(problem, relaxed(problem, fast)))) return "residual";
  if (!(accuracy.orthogonality < (relaxed(problem, fast) ? 100 : 50))) return "orthogonality";
  return accuracy.ascending ? "" : "not ascending";
}

bool less_accurate_than_vendor(const Record& record) {
  if (!record.vendor || relaxed(record.problem, record.variant.fast)) return false;
  // For a part or values alone the ratio is a distance from our own reference, which is no fair scale for
  // cuSOLVER.
  if (record.problem.needs_reference()) return false;
  // A triangular solve is judged entry by entry, against its limit alone.
  if (record.problem.routine == Routine::kTrsm) return false;
  const Accuracy& theirs = record.vendor->accuracy;
  return record.accuracy.residual > 4 * theirs.residual ||
         record.accuracy.orthogonality > 4 * theirs.orthogonality;
}

}  // namespace bench
