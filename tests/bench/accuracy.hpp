// Checks what a call left in a workload, on the GPU and in more than the call's precision.
#pragma once

#include "record.hpp"
#include "workload.hpp"

namespace bench {

/// `upper` is the triangle that the call was given, and `vectors` whether syevd computed them.
Accuracy measure_accuracy(const Workload& workload, bool upper, bool vectors);

}  // namespace bench
