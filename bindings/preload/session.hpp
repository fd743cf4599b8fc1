// What the preload keeps for each cuSOLVER handle, and the path of an intercepted call.
//
// Only handles made through our cusolverDnCreate are served. libbdsolve makes its own through dlsym, so a
// call that it passes to cuSOLVER cannot come back to it.
#pragma once

#include <dlfcn.h>

#include <algorithm>
#include <climits>
#include <initializer_list>
#include <limits>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "libraries.hpp"

/// The call in progress, for use in a function that has cuSOLVER's name.
#define BD_INTERCEPTED(handle) bd::preload::Call(__func__, handle, __builtin_return_address(0))

namespace bd::preload {

struct Session {
  void* cusolver = nullptr;
  bdHandle_t handle = nullptr;
  /// Threads may share a cuSOLVER handle, but not one of ours.
  std::mutex mutex;
  /// The syevjInfo_t whose last solve was ours, and whether that was a batch.
  std::unordered_map<syevjInfo_t, bool> served_jacobi;
};

/// The memory that the caller gave cuSOLVER's routine.
struct Lent {
  void* memory = nullptr;
  size_t bytes = 0;

  template <class T>
  static Lent elements(T* work, int lwork) {
    return {work, sizeof(T) * std::max(lwork, 0)};
  }
};

/// Empty problems are left to cuSOLVER too, whose answer to them differs from routine to routine.
inline bool positive_ints(std::initializer_list<int64_t> sizes) {
  return std::all_of(sizes.begin(), sizes.end(), [](int64_t size) { return size > 0 && size <= INT_MAX; });
}

/// A Problem has a `type`, and the methods `in_range()`, `query(routines, handle, &bytes)` and
/// `run(routines, handle)`. The `arguments` below are those of the intercepted function, after its handle.
class Call {
 public:
  Call(const char* name, cusolverDnHandle_t handle, const void* caller);

  [[nodiscard]] Session* session() const { return session_; }
  [[nodiscard]] bool served() const { return served_; }

  template <class... Arguments>
  cusolverStatus_t forward(Arguments... arguments) const {
    return in_cusolver(name_, arguments...);
  }

  /// Bad arguments go to cuSOLVER as well, which reports them in its own way, with a negative info.
  template <class Problem, class... Arguments>
  cusolverStatus_t solve(const Problem& problem, const Lent& lent, Arguments... arguments) {
    if (const Routines* routines = routines_for(problem)) {
      const std::lock_guard lock(session_->mutex);
      size_t bytes = 0;
      bdStatus_t status = problem.query(*routines, session_->handle, &bytes);
      if (status == BD_STATUS_SUCCESS) status = prepare(bytes > 0 && lent.bytes >= bytes ? lent : Lent{});
      if (status == BD_STATUS_SUCCESS) status = problem.run(*routines, session_->handle);
      served_ = status != BD_STATUS_INVALID_VALUE && status != BD_STATUS_NOT_SUPPORTED;
      log(served_ ? "served" : "forwarded", status);
      if (served_) return static_cast<cusolverStatus_t>(status);
    } else {
      log("forwarded", BD_STATUS_SUCCESS);
    }
    return forward(arguments...);
  }

  /// Our workspace for a problem that we would serve.
  template <class Problem>
  [[nodiscard]] std::optional<size_t> workspace_bytes(const Problem& problem) const {
    const Routines* routines = routines_for(problem);
    if (routines == nullptr) return std::nullopt;
    const std::lock_guard lock(session_->mutex);
    size_t bytes = 0;
    if (problem.query(*routines, session_->handle, &bytes) != BD_STATUS_SUCCESS) return std::nullopt;
    return bytes;
  }

  /// A `_bufferSize` call: cuSOLVER's answer, in units of `unit` bytes, raised to ours. It is never lowered,
  /// since programs share one buffer among routines, some of which are not ours.
  template <class Problem, class Size, class... Arguments>
  cusolverStatus_t size(const Problem& problem, size_t unit, Size* answer, Arguments... arguments) const {
    const cusolverStatus_t status = forward(arguments...);
    if (status != CUSOLVER_STATUS_SUCCESS || answer == nullptr) return status;
    const size_t ours = (workspace_bytes(problem).value_or(0) + unit - 1) / unit;
    if (ours <= static_cast<size_t>(std::numeric_limits<Size>::max())) {
      *answer = std::max(*answer, static_cast<Size>(ours));
    }
    return status;
  }

 private:
  template <class... Arguments>
  cusolverStatus_t in_cusolver(const char* name, Arguments... arguments) const {
    if (cusolver_ == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
    using Function = cusolverStatus_t(cusolverDnHandle_t, Arguments...);
    auto* function = reinterpret_cast<Function*>(dlsym(cusolver_, name));
    return function != nullptr ? function(handle_, arguments...) : CUSOLVER_STATUS_NOT_SUPPORTED;
  }

  template <class Problem>
  [[nodiscard]] const Routines* routines_for(const Problem& problem) const {
    const bool ready = session_ != nullptr && session_->handle != nullptr;
    return ready && problem.in_range() ? bdsolve()->routines(problem.type) : nullptr;
  }

  /// Gives our handle the stream of cuSOLVER's, and the caller's workspace or none.
  [[nodiscard]] bdStatus_t prepare(const Lent& lent) const;
  void log(const char* verdict, bdStatus_t status) const;

  const char* name_;
  cusolverDnHandle_t handle_;
  Session* session_;
  void* cusolver_;
  bool served_ = false;
};

}  // namespace bd::preload
