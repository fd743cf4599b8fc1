// The kernels that tests launch themselves. Neither shares data between threads.
#include "support/closed_form.hpp"
#include "support/gpu.hpp"
#include "support/variants.hpp"

namespace bd::test {
namespace {

__device__ uint64_t nanoseconds() {
  uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void occupy_kernel(int microseconds) {
  const uint64_t end = nanoseconds() + uint64_t{500} * microseconds * (gridDim.x + blockIdx.x) / gridDim.x;
  while (nanoseconds() < end) __nanosleep(1000);
}

/// Threads stride over the tasks.
template <class T>
__global__ void closed_form_kernel(ClosedForm<T> form, Phase phase) {
  const int64_t step = int64_t{gridDim.x} * blockDim.x;
  for (int64_t task = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; task < form.task_count();
       task += step) {
    form.run(phase, task);
  }
}

}  // namespace

void occupy(cudaStream_t stream, int blocks, int microseconds) {
  const auto bytes = static_cast<int>(device_facts().shared_bytes_per_block);
  require_cuda(cudaFuncSetAttribute(occupy_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
               "occupying");
  occupy_kernel<<<blocks, 32, bytes, stream>>>(microseconds);
  require_cuda(cudaGetLastError(), "occupying");
}

template <class T>
void run_on_gpu(const ClosedForm<T>& form, Phase phase) {
  closed_form_kernel<<<4 * device_facts().multiprocessors, 128>>>(form, phase);
  require_cuda(cudaGetLastError(), "launching the closed form");
}

template void run_on_gpu(const ClosedForm<float>&, Phase);
template void run_on_gpu(const ClosedForm<double>&, Phase);

}  // namespace bd::test
