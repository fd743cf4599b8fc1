// Records as text: a line for each, the summaries, and the CSV file.
#pragma once

#include <vector>

#include "record.hpp"

namespace bench {

struct Machine {
  std::string device;
  std::string driver;
  std::string cuda;
  std::string cusolver;
  std::string library;
};

/// Such as "spotrf 4096x32 L pointers fast lanes".
std::string label(const Case& problem, const Variant& variant);

std::string progress_line(const Record& record);

/// A paragraph for each grid and variant that has more than one row, in order of appearance.
std::string summaries(const std::vector<Record>& records);

std::string csv_header();
std::string csv_line(const Record& record, const Machine& machine);

}  // namespace bench
