// The check of a call that must be refused.
#pragma once

#include "bdsolve.h"
#include "support/harness.hpp"

namespace bd::test {

inline bool contains(const std::string& whole, const std::string& part) {
  return whole.find(part) != std::string::npos;
}

/// The handle's message must name the C function and hold `words`.
inline void expect_refusal(bdStatus_t status, bdHandle_t handle, const std::string& entry,
                           const std::string& words, bdStatus_t expected = BD_STATUS_INVALID_VALUE) {
  const std::string message = bdGetLastErrorMessage(handle);
  expect(status == expected && contains(message, entry + ": ") && contains(message, words), entry, " gave ",
         bdGetStatusString(status), " and '", message, "', not ", bdGetStatusString(expected), " and '",
         words, "'");
}

}  // namespace bd::test
