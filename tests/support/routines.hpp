// The routines under test: their C entries by scalar type, and their plan tables.
#pragma once

#include <array>
#include <type_traits>

#include "bdsolve.h"
#include "plan/plan.hpp"

namespace bd::test {

enum class Routine { potrf, potrs, syevd };

constexpr std::array<Routine, 3> kRoutines{Routine::potrf, Routine::potrs, Routine::syevd};
inline constexpr std::array kScalars{Scalar::real32, Scalar::real64};

inline const cuda::PlanTable& plans_of(Routine routine) {
  if (routine == Routine::potrf) return cuda::potrf_plans();
  return routine == Routine::potrs ? cuda::potrs_plans() : cuda::syevd_plans();
}

inline std::string name_of(Routine routine) { return plans_of(routine).routine; }

/// The plan that calls cuSOLVER, and so may wait for the device and exceed the bounds on workspace.
inline bool is_vendor_plan(const std::string& name) { return name == "cusolver"; }

template <class T>
struct Entries;

template <>
struct Entries<float> {
  static constexpr Scalar type = Scalar::real32;
  static constexpr const char* prefix = "bdS";
  static constexpr auto potrf = bdSpotrfBatched;
  static constexpr auto potrf_strided = bdSpotrfStridedBatched;
  static constexpr auto potrf_size = bdSpotrfBatched_bufferSize;
  static constexpr auto potrs = bdSpotrsBatched;
  static constexpr auto potrs_strided = bdSpotrsStridedBatched;
  static constexpr auto potrs_size = bdSpotrsBatched_bufferSize;
  static constexpr auto syevd = bdSsyevdBatched;
  static constexpr auto syevd_strided = bdSsyevdStridedBatched;
  static constexpr auto syevd_size = bdSsyevdBatched_bufferSize;
};

template <>
struct Entries<double> {
  static constexpr Scalar type = Scalar::real64;
  static constexpr const char* prefix = "bdD";
  static constexpr auto potrf = bdDpotrfBatched;
  static constexpr auto potrf_strided = bdDpotrfStridedBatched;
  static constexpr auto potrf_size = bdDpotrfBatched_bufferSize;
  static constexpr auto potrs = bdDpotrsBatched;
  static constexpr auto potrs_strided = bdDpotrsStridedBatched;
  static constexpr auto potrs_size = bdDpotrsBatched_bufferSize;
  static constexpr auto syevd = bdDsyevdBatched;
  static constexpr auto syevd_strided = bdDsyevdStridedBatched;
  static constexpr auto syevd_size = bdDsyevdBatched_bufferSize;
};

}  // namespace bd::test
