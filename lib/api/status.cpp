// Statuses: their names, and the one that an exception stands for.
#include <cstdio>
#include <new>

#include "api/context.hpp"

bdStatus_t bd::record_exception(const char* entry, Message& message) noexcept {
  const auto record = [&](bdStatus_t status, const char* reason) {
    std::snprintf(message.data(), message.size(), "%s: %s", entry, reason);
    return status;
  };
  try {
    throw;
  } catch (const Error& error) {
    return record(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    return record(BD_STATUS_ALLOC_FAILED, "out of host memory");
  } catch (const std::exception& error) {
    return record(BD_STATUS_INTERNAL_ERROR, error.what());
  } catch (...) {
    return record(BD_STATUS_INTERNAL_ERROR, "unknown exception");
  }
}

const char* bdGetStatusString(bdStatus_t status) {
  switch (status) {
    case BD_STATUS_SUCCESS:
      return "BD_STATUS_SUCCESS";
    case BD_STATUS_NOT_INITIALIZED:
      return "BD_STATUS_NOT_INITIALIZED";
    case BD_STATUS_ALLOC_FAILED:
      return "BD_STATUS_ALLOC_FAILED";
    case BD_STATUS_INVALID_VALUE:
      return "BD_STATUS_INVALID_VALUE";
    case BD_STATUS_ARCH_MISMATCH:
      return "BD_STATUS_ARCH_MISMATCH";
    case BD_STATUS_EXECUTION_FAILED:
      return "BD_STATUS_EXECUTION_FAILED";
    case BD_STATUS_INTERNAL_ERROR:
      return "BD_STATUS_INTERNAL_ERROR";
    case BD_STATUS_NOT_SUPPORTED:
      return "BD_STATUS_NOT_SUPPORTED";
    case BD_STATUS_INVALID_WORKSPACE:
      return "BD_STATUS_INVALID_WORKSPACE";
    default:
      return "unknown status";
  }
}
