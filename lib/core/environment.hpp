// Reading environment variables.
#pragma once

#include <cstdlib>
#include <string>

namespace bd {

/// Empty if the variable is not set.
inline std::string environment_text(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): the library never sets a variable
  return value != nullptr ? value : "";
}

inline bool environment_flag(const char* name) {
  const std::string value = environment_text(name);
  return !value.empty() && value != "0";
}

}  // namespace bd
