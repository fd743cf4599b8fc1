// One row's measurements, and the verdict on them.
#pragma once

#include <optional>

#include "case.hpp"

namespace bench {

/// The worst of a batch. A NaN in the result makes its ratio infinite.
struct Accuracy {
  double residual = 0;
  double orthogonality = 0;
  int failed_matrix = -1;  ///< One whose info is not 0.
  int failed_info = 0;
  bool ascending = true;
};

/// Medians.
struct Timing {
  double device_us = 0;
  double host_us = 0;
  int repetitions = 0;
};

struct Baseline {
  std::string route;
  Timing timing;
  Accuracy accuracy;
};

struct Record {
  Case problem;
  Variant variant;
  Timing timing;
  Accuracy accuracy;
  std::optional<Baseline> vendor;
};

/// Why the result is wrong; empty if it is right.
std::string fault(const Case& problem, bool fast, const Accuracy& accuracy);

inline std::string fault(const Record& record) {
  return fault(record.problem, record.variant.fast, record.accuracy);
}

/// Whether a ratio of default mode is over four times cuSOLVER's.
bool less_accurate_than_vendor(const Record& record);

}  // namespace bench
