// Names the GPU and the software around it.
#pragma once

#include "report.hpp"

namespace bench {

/// Throws if there is no usable GPU.
Machine describe_machine();

}  // namespace bench
