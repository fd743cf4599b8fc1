#include "api/call.hpp"

#include <cstdio>

namespace bd {

void log_call(const char* entry, const Shape& shape, const std::string& modes, const bdContext& context,
              const Route& route) {
  std::fprintf(
      stderr, "bdsolve: %s n=%d batch=%d%s math=%s backend=%s plan=%s workspace=%zu\n", entry, shape.n,
      shape.batch, modes.c_str(), context.settings.math == BD_MATH_FAST ? "fast" : "default",
      context.backend->kind() == BD_BACKEND_CUDA ? "cuda" : "host", route.name, route.workspace_bytes);
}

CallSettings settings_for(const bdContext& context, const Route& route, const Workspace& work) {
  CallSettings settings = context.settings;
  const bool has_work = work.memory != nullptr;
  if (has_work) {
    if (work.bytes > 0) check_memory("work", work.memory, 1, *context.backend);
    settings.workspace = work;
  }
  if (settings.workspace.memory != nullptr && settings.workspace.bytes < route.workspace_bytes) {
    throw Error(BD_STATUS_INVALID_WORKSPACE, std::string(has_work ? "workBytes" : "bdSetWorkspace's bytes") +
                                                 " = " + std::to_string(settings.workspace.bytes) +
                                                 " must be at least " +
                                                 std::to_string(route.workspace_bytes));
  }
  return settings;
}

}  // namespace bd
