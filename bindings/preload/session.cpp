#include "session.hpp"

#include <cstdio>
#include <new>

#include "core/environment.hpp"

namespace bd::preload {
namespace {

struct Registry {
  std::mutex mutex;
  std::unordered_map<cusolverDnHandle_t, Session> sessions;
};

/// Never destroyed: programs destroy their handles from their own exit handlers.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

bool logging() {
  static const bool enabled = environment_flag("BDSOLVE_LOG");
  return enabled;
}

Session* find_session(cusolverDnHandle_t handle) {
  const std::lock_guard lock(registry().mutex);
  const auto found = registry().sessions.find(handle);
  return found != registry().sessions.end() ? &found->second : nullptr;
}

/// Null if libbdsolve cannot serve this device.
bdHandle_t create_handle() {
  const Bdsolve* api = bdsolve();
  if (api == nullptr) return nullptr;
  bdHandle_t handle = nullptr;
  // A cuSOLVER that starts with no GPU is an emulation on host memory, which is the one case for the host.
  if (api->create_with_backend(&handle, BD_BACKEND_CUDA) == BD_STATUS_NOT_INITIALIZED) api->create(&handle);
  if (handle == nullptr) {
    std::fprintf(stderr, "bdsolve: the preload leaves this handle's calls to cuSOLVER: %s\n",
                 api->last_error(nullptr));
  }
  return handle;
}

void open_session(cusolverDnHandle_t key, void* cusolver) {
  std::unique_lock lock(registry().mutex);
  Session& session = registry().sessions[key];
  lock.unlock();
  session.cusolver = cusolver;
  session.handle = create_handle();
}

void close_session(cusolverDnHandle_t key) {
  std::unique_lock lock(registry().mutex);
  const auto entry = registry().sessions.extract(key);
  lock.unlock();
  if (entry && entry.mapped().handle != nullptr) bdsolve()->destroy(entry.mapped().handle);
}

}  // namespace

Call::Call(const char* name, cusolverDnHandle_t handle, const void* caller)
    : name_(name),
      handle_(handle),
      session_(find_session(handle)),
      cusolver_(session_ != nullptr ? session_->cusolver : cusolver_of(caller)) {}

bdStatus_t Call::prepare(const Lent& lent) const {
  cudaStream_t stream = nullptr;
  if (const cusolverStatus_t status = in_cusolver("cusolverDnGetStream", &stream)) return status;
  if (const bdStatus_t status = bdsolve()->set_stream(session_->handle, stream)) return status;
  return bdsolve()->set_workspace(session_->handle, lent.memory, lent.bytes);
}

void Call::log(const char* verdict, bdStatus_t status) const {
  if (!logging()) return;
  const bool failed = status != BD_STATUS_SUCCESS;
  std::fprintf(stderr, "bdsolve: %s %s%s%s\n", name_, verdict, failed ? ": " : "",
               failed ? bdsolve()->last_error(session_->handle) : "");
}

}  // namespace bd::preload

// Our handle is made with cuSOLVER's: now the right device is current, and no stream is being captured.
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  using namespace bd::preload;
  void* cusolver = cusolver_of(__builtin_return_address(0));
  if (cusolver == nullptr) return CUSOLVER_STATUS_NOT_INITIALIZED;
  const auto status = reinterpret_cast<decltype(&cusolverDnCreate)>(dlsym(cusolver, __func__))(handle);
  try {
    if (status == CUSOLVER_STATUS_SUCCESS) open_session(*handle, cusolver);
  } catch (const std::bad_alloc&) {
    close_session(*handle);
  }
  return status;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  const auto call = BD_INTERCEPTED(handle);
  bd::preload::close_session(handle);
  return call.forward();
}
