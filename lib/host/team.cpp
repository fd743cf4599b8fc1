#include "host/team.hpp"

#include <algorithm>
#include <climits>
#include <condition_variable>
#include <cstdlib>
#include <cstring>
#include <mutex>

// Null unless the BLAS in this process is OpenBLAS. Which of its builds that is shows only at run time:
// distributions swap them under one file name.
extern "C" {
__attribute__((weak)) int openblas_get_parallel();
__attribute__((weak)) int openblas_get_num_threads();
__attribute__((weak)) char* openblas_get_config();
}

namespace bd::host {
namespace {

enum class Blas { other, openblas_serial, openblas_pthread, openblas_openmp };

Blas blas_in_process() {
  if (openblas_get_parallel == nullptr) return Blas::other;
  const int model = openblas_get_parallel();
  if (model == 0) return Blas::openblas_serial;
  return model == 1 ? Blas::openblas_pthread : Blas::openblas_openmp;
}

/// How many threads may be inside the BLAS at once. OpenBLAS has a fixed table of buffers, and prints or
/// stops the process when it runs out; its serial build may have no lock on that table at all.
int caller_limit() {
  const Blas blas = blas_in_process();
  if (blas == Blas::other) return INT_MAX;
  const char* config = openblas_get_config != nullptr ? openblas_get_config() : "";
  if (blas == Blas::openblas_serial && std::strstr(config, "USE_LOCKING") == nullptr) return 1;
  constexpr const char* kKey = "MAX_THREADS=";
  constexpr int kSmallestTable = 25;
  const char* entry = std::strstr(config, kKey);
  if (entry == nullptr) return kSmallestTable;
  return std::max(1, static_cast<int>(std::strtol(entry + std::strlen(kKey), nullptr, 10)));
}

/// Counts the BLAS's callers over all handles.
class Gate {
 public:
  [[nodiscard]] int limit() const { return limit_; }

  void enter(int callers) {
    std::unique_lock lock(mutex_);
    left_.wait(lock, [&] { return callers <= limit_ - inside_; });
    inside_ += callers;
  }

  void leave(int callers) {
    const std::lock_guard lock(mutex_);
    inside_ -= callers;
    left_.notify_all();
  }

 private:
  int limit_ = caller_limit();
  int inside_ = 0;
  std::mutex mutex_;
  std::condition_variable left_;
};

Gate& gate() {
  static Gate instance;
  return instance;
}

}  // namespace

int Team::size_for(const Shape& shape) {
  if (omp_in_parallel() != 0) return 1;
  const Blas blas = blas_in_process();
  // This build would start its threads under each of ours, and only a process-wide setting stops it.
  if (blas == Blas::openblas_pthread && openblas_get_num_threads() > 1) return 1;
  const int threads = std::min(omp_get_max_threads(), gate().limit());
  // A few large matrices keep more cores busy one after another, on the BLAS's threads.
  constexpr int kLargeOrder = 512;
  if (blas == Blas::openblas_openmp && shape.n >= kLargeOrder && shape.batch <= threads / 4) return 1;
  return std::min(threads, shape.batch);
}

Team::Team(const Shape& shape) : batch_(shape.batch), size_(size_for(shape)) { gate().enter(size_); }

Team::~Team() { gate().leave(size_); }

}  // namespace bd::host
