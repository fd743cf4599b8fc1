// What lib/drive asks of a back end. Problems arrive checked and not empty.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <variant>

#include "core/grouped.hpp"
#include "core/product.hpp"
#include "core/scans.hpp"
#include "core/transfer.hpp"
#include "core/workspace.hpp"

namespace bd {

/// How a back end would serve a problem.
struct Route {
  const char* name;
  size_t workspace_bytes;    ///< Enough for either math mode.
  size_t private_bytes = 0;  ///< What it takes from allocate() besides, which no size query counts.
  /// Enough for the lean route: a slower one, for when memory is short.
  size_t least_bytes = workspace_bytes;
  bool calls_blas = false;
  bool lean_is_vendors = false;     ///< The lean route is another library's, with a weaker contract.
  int lanes = 1;                    ///< On the host, how many matrices take no longer than one.
  double nanoseconds = 0;           ///< The host's rough estimate.
  const char* fast_name = nullptr;  ///< In fast mode, if that may take another route.
};

/// The handle's settings, as they apply to one call.
struct CallSettings {
  bdStream_t stream = nullptr;
  bdMathMode_t math = BD_MATH_DEFAULT;
  Workspace workspace;         ///< Null, or at least as long as the route asks.
  Workspace reserve{};         ///< Serves as the route's private bytes, if it is long enough.
  bool lean = false;           ///< Asks for the lean route, and so for its least_bytes of workspace.
  bool allows_vendor = false;  ///< Whether that may be a vendor's: only if the caller has lent too little.
};

using Fusible = std::variant<PosvProblem, PotriProblem>;
using Grouped = std::variant<GroupedPotrf, GroupedPotrs, GroupedSyevd, GroupedSypow>;

/// The memory in which a handle's caller keeps its arrays.
class AddressSpace {
 public:
  virtual ~AddressSpace() = default;

  [[nodiscard]] virtual bdBackend_t kind() const = 0;

  /// Told of the handle's stream, since some memory exists only for the work on one stream.
  virtual void set_stream(bdStream_t /*stream*/) {}

  /// Whether an array may lie at `pointer`, and whether the CPU can read what lies there.
  [[nodiscard]] virtual bool can_address(const void* pointer) const = 0;
  [[nodiscard]] virtual bool host_can_address(const void* /*pointer*/) const { return true; }

  virtual void* allocate(size_t bytes) = 0;
  virtual void release(void* pointer) = 0;
  virtual void copy(void* dst, const void* src, size_t bytes, bdStream_t stream) = 0;
  virtual void zero(void* dst, size_t bytes, bdStream_t stream) = 0;
  virtual void synchronize(bdStream_t stream) = 0;
};

class Backend : public AddressSpace {
 public:
  [[nodiscard]] virtual Route route(const PotrfProblem& problem) const = 0;
  [[nodiscard]] virtual Route route(const SolveProblem& problem) const = 0;
  [[nodiscard]] virtual Route route(const SyevdProblem& problem) const = 0;
  [[nodiscard]] virtual Route route(const ProductStep& step) const = 0;

  /// Called before the first step of a routine if the route of any step calls the host's BLAS.
  virtual void prepare_blas() {}

  /// `entry` is the name of the C function, for profilers.
  virtual void run(const char* entry, const PotrfProblem& problem, const CallSettings& settings) = 0;
  virtual void run(const char* entry, const SolveProblem& problem, const CallSettings& settings) = 0;
  virtual void run(const char* entry, const SyevdProblem& problem, const CallSettings& settings) = 0;

  /// Calls `body` with `bytes` of workspace: the settings' if they lend one, else the back end's own. The
  /// steps below are only run from inside it, with settings that lend them their workspace.
  virtual void with_workspace(const char* entry, size_t bytes, const CallSettings& settings,
                              const std::function<void(void*)>& body) = 0;

  virtual void run(const TransferStep& step, const CallSettings& settings) = 0;
  virtual void run(const ProductStep& step, const CallSettings& settings) = 0;
  virtual void run(const ScanStep& step, const CallSettings& settings) = 0;

  /// Inverts a factor, skipping the matrices whose info is not 0.
  [[nodiscard]] virtual Route route(const PotriProblem& problem) const = 0;
  virtual void run(const char* entry, const PotriProblem& problem, const CallSettings& settings) = 0;

  /// Runs the whole routine in one launch, with no workspace, or declines by returning false. Without
  /// settings it only answers. The answer does not depend on the batch.
  virtual bool run_fused(const Fusible& /*problem*/, const CallSettings* /*settings*/) { return false; }

  /// How a GPU would run two or more groups together. Without an answer, or if that takes more memory than
  /// there is, lib/drive runs the plain routine on each group.
  [[nodiscard]] virtual std::optional<Route> route_groups(const Grouped& /*problem*/) const { return {}; }

  /// Only for a problem that has a route, and from inside with_workspace().
  virtual void run_groups(const Grouped& /*problem*/, const CallSettings& /*settings*/) {}
};

std::unique_ptr<Backend> make_host_backend();

/// Null if the machine has no GPU; throws if it has one that cannot be used. Only in builds with CUDA.
std::unique_ptr<Backend> make_cuda_backend();

}  // namespace bd
