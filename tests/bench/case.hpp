// What one row of the benchmark solves, and how the library is asked to solve it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>

#include "core/scalar.hpp"

namespace bench {

using bd::Scalar;
constexpr std::array<const char*, 4> kTypeNames{"s", "d", "c", "z"};

enum class Routine : uint8_t { kPotrf, kPotrs, kSyevd, kTrsm, kPotri, kPosv };
constexpr std::array<const char*, 6> kRoutineNames{"potrf", "potrs", "syevd", "trsm", "potri", "posv"};

/// The routine whose plans serve this one.
inline Routine planned_as(Routine routine) {
  if (routine == Routine::kPosv) return Routine::kPotrf;
  return routine == Routine::kTrsm || routine == Routine::kPotri ? Routine::kPotrs : routine;
}

/// The eigensolver's inputs. kMixed draws one of those before it for each matrix.
enum class Spectrum : uint8_t { kDense, kGraded, kEven, kGeometric, kRankdef, kNearrank, kClustered, kMixed };
constexpr std::array<const char*, 8> kSpectrumNames{"dense",   "graded",   "even",      "geometric",
                                                    "rankdef", "nearrank", "clustered", "mixed"};

inline const char* name(Scalar type) { return kTypeNames.at(static_cast<size_t>(type)); }
inline const char* name(Routine routine) { return kRoutineNames.at(static_cast<size_t>(routine)); }
inline const char* name(Spectrum spectrum) { return kSpectrumNames.at(static_cast<size_t>(spectrum)); }

/// The kernels that make and check matrices index one matrix with 32 bits; a complex one counts double.
constexpr int kLargestOrder = 65535;

/// A part of the spectrum, from one percentile to another. It has at least one eigenvalue.
struct Part {
  int from = 0;
  int to = 100;

  [[nodiscard]] bool whole() const { return from == 0 && to == 100; }
  [[nodiscard]] int il(int n) const { return n * from / 100 + 1; }
  [[nodiscard]] int iu(int n) const { return std::max(il(n), n * to / 100); }
  [[nodiscard]] int count(int n) const { return iu(n) - il(n) + 1; }
  [[nodiscard]] std::string name() const { return std::to_string(from) + "-" + std::to_string(to); }
};

/// How a mix of orders is given to the library: in one call with a group for each order, or for each matrix;
/// in a plain call for each order; or in one plain call, as if every matrix had the largest order.
enum class Calls : uint8_t { kGrouped, kSingles, kEach, kPadded };
constexpr std::array<const char*, 4> kCallsNames{"grouped", "singles", "each", "padded"};
inline const char* name(Calls calls) { return kCallsNames.at(static_cast<size_t>(calls)); }

/// Everything that decides the input, and with it cuSOLVER's time.
struct Case {
  std::string grid;  ///< Empty for a shape from the command line.
  Routine routine = Routine::kPotrf;
  Scalar type = Scalar::real32;
  int batch = 1;
  int n = 1;
  Spectrum spectrum = Spectrum::kDense;
  int nrhs = 1;
  bool vectors = true;
  Part part{};
  std::string mix{};  ///< As mix.hpp reads it, if the orders differ. `n` is then the largest.

  [[nodiscard]] bool is_double() const { return real_type(type) == Scalar::real64; }
  /// Whether it is given a factor, which it leaves as it is, and right-hand sides.
  [[nodiscard]] bool only_solves() const { return routine == Routine::kPotrs || routine == Routine::kTrsm; }
  [[nodiscard]] bool solves() const { return only_solves() || routine == Routine::kPosv; }
  /// Whether its eigenvalues are checked against those of a call for all eigenpairs.
  [[nodiscard]] bool needs_reference() const { return !vectors || !part.whole(); }
  /// The reals in an element.
  [[nodiscard]] int parts() const { return is_complex(type) ? 2 : 1; }
};

struct Variant {
  bool upper = false;
  bool fast = false;
  bool strided = false;
  bool portable = false;
  std::string plan = "auto";
  bool right = false;  ///< These three are for trsm.
  bool adjoint = false;
  bool shared = false;  ///< The whole batch is solved with the first triangle, at stride 0.
  Calls calls = Calls::kGrouped;
};

}  // namespace bench
