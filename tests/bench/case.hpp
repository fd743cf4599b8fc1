// What one row of the benchmark solves, and how the library is asked to solve it.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace bench {

enum class Routine : uint8_t { kPotrf, kPotrs, kSyevd };
constexpr std::array<const char*, 3> kRoutineNames{"potrf", "potrs", "syevd"};

/// The eigensolver's inputs. kMixed draws one of those before it for each matrix.
enum class Spectrum : uint8_t { kDense, kGraded, kEven, kGeometric, kRankdef, kNearrank, kClustered, kMixed };
constexpr std::array<const char*, 8> kSpectrumNames{"dense",   "graded",   "even",      "geometric",
                                                    "rankdef", "nearrank", "clustered", "mixed"};

inline const char* name(Routine routine) { return kRoutineNames.at(static_cast<size_t>(routine)); }
inline const char* name(Spectrum spectrum) { return kSpectrumNames.at(static_cast<size_t>(spectrum)); }

/// The kernels that make and check matrices index one matrix with 32 bits.
constexpr int kLargestOrder = 65535;

/// Everything that decides the input, and with it cuSOLVER's time.
struct Case {
  std::string grid;  ///< Empty for a shape from the command line.
  Routine routine = Routine::kPotrf;
  bool is_double = false;
  int batch = 1;
  int n = 1;
  Spectrum spectrum = Spectrum::kDense;
  int nrhs = 1;
  bool vectors = true;
};

struct Variant {
  bool upper = false;
  bool fast = false;
  bool strided = false;
  bool portable = false;
  std::string plan = "auto";
};

}  // namespace bench
