#include "runtime/device.hpp"

#include "core/environment.hpp"
#include "ptx/sm90.cuh"
#include "runtime/check.hpp"

namespace bd::cuda {
namespace {

/// The words of shared memory by which image_probe tells that its image has clusters, or wgmma too.
constexpr int kClusterMark = 16, kWgmmaMark = 32;

/// Never launched. Its attributes tell whether the device can run this build, and from which of its images.
__global__ void image_probe([[maybe_unused]] int* out) {
#if __CUDA_ARCH__ >= 900
  __shared__ volatile int mark[BD_HOPPER_CODE ? kWgmmaMark : kClusterMark];
  mark[threadIdx.x] = 1;
  *out = mark[*out];
#endif
}

/// The counts depend on how the multiprocessors are partitioned. A size that is refused counts as none.
void count_clusters(DeviceFacts& facts, cudaStream_t stream) {
  if (!facts.overlaps) return;  // The two came with the same architecture.
  const size_t most_of_a_multiprocessor = facts.shared_bytes_per_block / 4 * 3;
  cudaFuncSetAttribute(image_probe, cudaFuncAttributeMaxDynamicSharedMemorySize,
                       static_cast<int>(most_of_a_multiprocessor));
  cudaFuncSetAttribute(image_probe, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  for (const unsigned blocks : {2, 3, 4, 5, 6, 8, 9, kLargestCluster}) {  // The sizes that the teams have.
    cudaLaunchAttribute cluster{};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {blocks, 1, 1};
    const cudaLaunchConfig_t config{blocks, 32, most_of_a_multiprocessor, stream, &cluster, 1};
    if (cudaOccupancyMaxActiveClusters(&facts.clusters[blocks], image_probe, &config) != cudaSuccess)
      facts.clusters[blocks] = 0;
  }
  cudaGetLastError();
}

DeviceFacts query_device(int device) {
  const int major = device_attribute(cudaDevAttrComputeCapabilityMajor, device);
  if (major < 8) {
    throw Error(BD_STATUS_ARCH_MISMATCH, "the GPU has compute capability " + std::to_string(major) +
                                             ".x; 8.0 or later is needed (or ask for BD_BACKEND_HOST)");
  }
  cudaFuncAttributes probe{};
  check(cudaFuncGetAttributes(&probe, image_probe), "loading the kernels");
  DeviceFacts facts{
      device_attribute(cudaDevAttrMultiProcessorCount, device),
      static_cast<size_t>(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)),
      probe.sharedSizeBytes >= sizeof(int) * kWgmmaMark && !environment_flag("BDSOLVE_NO_WGMMA"),
      probe.sharedSizeBytes >= sizeof(int) * kClusterMark};
  if (environment_flag("BDSOLVE_PORTABLE")) return portable(facts);
  count_clusters(facts, nullptr);
  return facts;
}

}  // namespace

std::optional<int> current_device() {
  int version = 0;
  if (cudaDriverGetVersion(&version) == cudaSuccess && version == 0) return std::nullopt;
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorNoDevice || error == cudaErrorStubLibrary) return std::nullopt;
  if (error != cudaSuccess) {
    throw Error(BD_STATUS_NOT_INITIALIZED, std::string("CUDA could not start: ") + cudaGetErrorString(error));
  }
  // A thread with no context is on device 0, whichever device it has visited inside a DeviceScope.
  int device = 0;
  if (driver::current_context() != nullptr) check(cudaGetDevice(&device), "cudaGetDevice");
  return device;
}

int device_attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
  return value;
}

bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "cudaStreamIsCapturing");
  return capture != cudaStreamCaptureStatusNone;
}

Partitions::Partitions(int device) : whole_(query_device(device)) {}

const DeviceFacts& Partitions::of(cudaStream_t stream) {
  const driver::Context context = driver::context_of(stream);
  const auto [entry, is_new] = by_context_id_.try_emplace(driver::id_of(context), whole_);
  if (is_new) {
    entry->second.multiprocessors = driver::multiprocessors_of(context).value_or(whole_.multiprocessors);
    count_clusters(entry->second, stream);
  }
  return entry->second;
}

DeviceScope::DeviceScope(int device) {
  if (driver::device_of_current_context() != device) {
    const driver::Context context = driver::current_context();
    check(cudaSetDevice(device), "cudaSetDevice");
    // A thread with no context is on device 0 already, and may keep the context that it now has there.
    if (context != nullptr || device != 0) callers_context_ = context;
  }
  driver::exchange_capture_mode(capture_mode_);
}

// Going back with cudaSetDevice would create a context on a device that the thread may never have used.
DeviceScope::~DeviceScope() {
  driver::exchange_capture_mode(capture_mode_);
  if (callers_context_) driver::set_current_context(*callers_context_);
}

}  // namespace bd::cuda
