// The path that every routine takes from its C entry to the back end.
#pragma once

#include "api/context.hpp"
#include "core/checks.hpp"

namespace bd {

/// One line on stderr, for BDSOLVE_LOG.
void log_call(const char* entry, const Shape& shape, bdFillMode_t uplo, const std::string& extra,
              const bdContext& context, const Route& route);

inline std::string extra_arguments(const PotrfProblem& /*problem*/) { return ""; }
inline std::string extra_arguments(const PotrsProblem& problem) {
  return " nrhs=" + std::to_string(problem.nrhs);
}
inline std::string extra_arguments(const SyevdProblem& problem) {
  return problem.vectors() ? " jobz=V" : " jobz=N";
}

/// The handle's settings with `work`, if there is one, as the workspace. Refuses one that is too short.
CallSettings settings_for(const bdContext& context, const Route& route, const Workspace& work);

template <class Problem>
bdStatus_t solve(bdHandle_t handle, const char* entry, const Problem& problem, const Workspace& work = {}) {
  return guarded(handle, entry, [&] {
    Backend& backend = *handle->backend;
    check_sizes(problem);
    check_operands(problem, backend);
    const Route route = problem.empty() ? Route{"none", 0} : backend.route(problem);
    const CallSettings settings = settings_for(*handle, route, work);
    if (handle->log) log_call(entry, problem, problem.uplo, extra_arguments(problem), *handle, route);
    if (!problem.empty()) {
      backend.run(entry, problem, settings);
    } else if (problem.info_count() > 0) {
      backend.zero(problem.info, sizeof(int) * problem.info_count(), settings.stream);
    }
  });
}

template <class Problem>
bdStatus_t query_workspace(bdHandle_t handle, const char* entry, const Problem& problem, size_t* bytes) {
  return guarded(handle, entry, [&] {
    check_sizes(problem);
    check_not_null("bytes", bytes);
    *bytes = problem.empty() ? 0 : handle->backend->route(problem).workspace_bytes;
  });
}

}  // namespace bd
