#include "runtime/device.hpp"

#include "core/environment.hpp"
#include "runtime/check.hpp"

namespace bd::cuda {
namespace {

/// Never launched. Its attributes tell whether the device can run this build, and from which of its images:
/// only the image for sm_90a, which has Hopper's own instructions, declares shared memory.
__global__ void image_probe(int* out) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  __shared__ volatile int marker;
  marker = 1;
  *out = marker;
#endif
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "cudaDeviceGetAttribute");
  return value;
}

/// It depends on how the device's multiprocessors are partitioned. A size that is refused counts as none.
int clusters_at_once(unsigned blocks, int shared_bytes) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t config{blocks, 32, static_cast<size_t>(shared_bytes), nullptr, &cluster, 1};
  int count = 0;
  if (cudaFuncSetAttribute(image_probe, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes) !=
          cudaSuccess ||
      cudaFuncSetAttribute(image_probe, cudaFuncAttributeNonPortableClusterSizeAllowed, 1) != cudaSuccess ||
      cudaOccupancyMaxActiveClusters(&count, image_probe, &config) != cudaSuccess) {
    cudaGetLastError();
    return 0;
  }
  return count;
}

}  // namespace

std::optional<int> current_device() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) return std::nullopt;
  int count = 0;
  const cudaError_t error = cudaGetDeviceCount(&count);
  if (error == cudaErrorNoDevice || error == cudaErrorStubLibrary) return std::nullopt;
  if (error != cudaSuccess) {
    throw Error(BD_STATUS_NOT_INITIALIZED, std::string("CUDA could not start: ") + cudaGetErrorString(error));
  }
  int device = 0;
  check(cudaGetDevice(&device), "cudaGetDevice");
  return device;
}

DeviceFacts query_device(int device) {
  const int major = attribute(cudaDevAttrComputeCapabilityMajor, device);
  if (major < 8) {
    throw Error(BD_STATUS_ARCH_MISMATCH, "the GPU has compute capability " + std::to_string(major) +
                                             ".x; 8.0 or later is needed (or ask for BD_BACKEND_HOST)");
  }
  cudaFuncAttributes probe{};
  check(cudaFuncGetAttributes(&probe, image_probe), "loading the kernels");
  DeviceFacts facts{attribute(cudaDevAttrMultiProcessorCount, device),
                    static_cast<size_t>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device)),
                    probe.sharedSizeBytes > 0};
  for (int side = 2; facts.hopper && side <= kLargestClusterSide; ++side) {
    facts.square_clusters[side] = clusters_at_once(
        side * side, static_cast<int>(facts.shared_bytes_per_block - probe.sharedSizeBytes) / 4 * 3);
  }
  return environment_flag("BDSOLVE_PORTABLE") ? portable(facts) : facts;
}

DeviceScope::DeviceScope(int device) : device_(device) {
  check(cudaGetDevice(&previous_), "cudaGetDevice");
  if (previous_ != device_) check(cudaSetDevice(device_), "cudaSetDevice");
}

DeviceScope::~DeviceScope() {
  if (previous_ != device_) cudaSetDevice(previous_);
}

}  // namespace bd::cuda
