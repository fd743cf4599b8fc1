// Times one call at a time, from restored input and an empty L2 cache.
#pragma once

#include <functional>
#include <vector>

#include "arguments.hpp"
#include "record.hpp"
#include "workload.hpp"

namespace bench {

using Call = std::function<void()>;

/// Enqueues a read of 256 MiB.
void empty_cache();

/// Waits for the call, whose result stays in the workload.
Timing time_once(const Workload& workload, const Call& call);

/// Adds to `samples` until the budget is spent. The call must have run before, as its warm-up.
Timing time_median(const Workload& workload, const Call& call, const Budget& budget,
                   std::vector<Timing> samples = {});

}  // namespace bench
