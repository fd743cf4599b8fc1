// The one exception that the library throws. The C entries turn it into a status and a message.
#pragma once

#include <stdexcept>
#include <string>

#include "bdsolve/types.h"

namespace bd {

class Error : public std::runtime_error {
 public:
  Error(bdStatus_t status, const std::string& message) : std::runtime_error(message), status_(status) {}

  [[nodiscard]] bdStatus_t status() const { return status_; }

 private:
  bdStatus_t status_;
};

}  // namespace bd
