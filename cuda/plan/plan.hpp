// Dispatch as data: a routine's plans, the measured table that picks one, and the pure function that reads
// it.
#pragma once

#include <climits>
#include <string>
#include <vector>

#include "core/problems.hpp"
#include "plan/device_facts.hpp"

namespace bd::cuda {

/// A kernel family with its launch parameter.
struct Plan {
  const char* name;
  int family;     ///< A value of the routine's own enum.
  int parameter;  ///< What the family makes of it, such as a number of warps.
  bool (*fits)(const Shape&, const DeviceFacts&);
};

inline bool fits_anything(const Shape& /*shape*/, const DeviceFacts& /*device*/) { return true; }

constexpr int kAny = INT_MAX;

/// The first row that covers a shape, and whose plan fits it, is taken. Each type's last row takes anything.
struct TuningRow {
  Scalar type;
  int max_n;
  int max_batch;  ///< On kTunedMultiprocessors; it grows with the size of the device.
  const char* plan;
  int max_sides = kAny;  ///< Right-hand sides, for the solves.
};

constexpr int kTunedMultiprocessors = 132;

/// How the tables write the types.
namespace type_letters {
constexpr Scalar S = Scalar::real32;
constexpr Scalar D = Scalar::real64;
constexpr Scalar C = Scalar::complex64;
constexpr Scalar Z = Scalar::complex128;
}  // namespace type_letters

struct PlanTable {
  const char* routine;
  std::vector<Plan> plans;
  std::vector<TuningRow> rows;
};

const PlanTable& potrf_plans();
const PlanTable& potrs_plans();
const PlanTable& syevd_plans();

/// Reads BDSOLVE_PLAN's syntax, "routine=plan,routine=plan", and returns the plan that it forces on this
/// table's routine, or null. Throws if any entry names no routine or no plan.
const Plan* forced_plan(const PlanTable& table, const std::string& request);

/// Throws NOT_SUPPORTED if a forced plan does not fit.
const Plan& choose_plan(const PlanTable& table, const Shape& shape, const DeviceFacts& device,
                        const Plan* forced = nullptr, int sides = 1);

}  // namespace bd::cuda
