#include "runtime/launch_timer.hpp"

#include <cxxabi.h>

#include <cstdio>
#include <memory>

#include "core/environment.hpp"

namespace bd::cuda {
namespace {

/// Without its namespaces and parameters. Toolkits before 12.3 cannot tell.
std::string name_of([[maybe_unused]] const void* kernel) {
  const char* mangled = "kernel";
#if CUDART_VERSION >= 12030
  cudaFuncGetName(&mangled, kernel);
#endif
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                     std::free);
  std::string name = plain ? plain.get() : mangled;
  for (const std::string noise : {"void ", "bd::", "cuda::", "(anonymous namespace)::", "(TeamKind)"}) {
    for (size_t at = name.find(noise); at != std::string::npos; at = name.find(noise))
      name.erase(at, noise.size());
  }
  return name.substr(0, name.find('('));
}

}  // namespace

LaunchTimer::LaunchTimer(const void* kernel, const Grid& grid, cudaStream_t stream)
    : kernel_(kernel), blocks_(grid.blocks.x * grid.blocks.y * grid.blocks.z), stream_(stream) {
  static const bool asked = environment_flag("BDSOLVE_PROFILE");
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (!asked || cudaStreamIsCapturing(stream, &capture) != cudaSuccess ||
      capture != cudaStreamCaptureStatusNone) {
    return;
  }
  if (cudaEventCreate(&start_) == cudaSuccess) cudaEventRecord(start_, stream);
}

LaunchTimer::~LaunchTimer() {
  if (start_ == nullptr) return;
  cudaEvent_t end = nullptr;
  float milliseconds = 0;
  if (cudaEventCreate(&end) == cudaSuccess) {
    cudaEventRecord(end, stream_);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&milliseconds, start_, end);
    cudaEventDestroy(end);
  }
  cudaEventDestroy(start_);
  std::fprintf(stderr, "bdsolve: %10.1f us %8u blocks  %s\n", 1000 * milliseconds, blocks_,
               name_of(kernel_).c_str());
}

}  // namespace bd::cuda
