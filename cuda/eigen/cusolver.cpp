#include "eigen/cusolver.hpp"

#include <cusolverDn.h>
#include <dlfcn.h>

#include <vector>

#include "eigen/plans.hpp"
#include "eigen/prepare.hpp"
#include "eigen/publish.hpp"
#include "runtime/check.hpp"
#include "runtime/device.hpp"
#include "runtime/pool.hpp"

namespace bd::cuda {
namespace {

/// Never closed: cuSOLVER registers kernels with the driver that outlive its handles.
void* open_library() {
  const std::string name = "libcusolver.so." + std::to_string(CUSOLVER_VER_MAJOR);
  for (const std::string& path : {name, BD_CUDA_LIBRARY_DIR "/" + name}) {
    if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
  }
  throw Error(BD_STATUS_NOT_SUPPORTED, "this n needs cuSOLVER, but " + name +
                                           " could not be loaded; add its folder to LD_LIBRARY_PATH");
}

template <class Function, class... Arguments>
void call(const char* name, Arguments... arguments) {
  static void* const library = open_library();
  auto* const function = reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) throw Error(BD_STATUS_NOT_SUPPORTED, std::string("cuSOLVER has no ") + name);
  const cusolverStatus_t status = function(arguments...);
  if (status == CUSOLVER_STATUS_SUCCESS) return;
  throw Error(status == CUSOLVER_STATUS_ALLOC_FAILED ? BD_STATUS_ALLOC_FAILED : BD_STATUS_EXECUTION_FAILED,
              std::string(name) + " failed with status " + std::to_string(status));
}

#define BD_CUSOLVER(name, ...) call<decltype(name)>(#name, __VA_ARGS__)

}  // namespace

class Cusolver::Session {
 public:
  explicit Session(int device) : device_(device), pool_(device) { BD_CUSOLVER(cusolverDnCreate, &handle_); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  ~Session() {
    try {
      const DeviceScope scope(device_);
      BD_CUSOLVER(cusolverDnDestroy, handle_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): a lost device has nothing left to free.
    }
  }

  /// Diagonalises the job's packed copies in place.
  template <class T>
  void solve(const CusolverLayout<T>& scratch, const EigenJob<T>& job, cudaStream_t stream) {
    const int n = job.n, count = job.batch;
    BD_CUSOLVER(cusolverDnSetStream, handle_, stream);
    const cudaDataType real = sizeof(Real<T>) == 4 ? CUDA_R_32F : CUDA_R_64F;
    const cudaDataType type = !kIsComplex<T> ? real : real == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F;
    const cusolverEigMode_t jobz = job.vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
    const cublasFillMode_t uplo = job.upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
    size_t device_bytes = 0;
    size_t host_bytes = 0;
#if CUSOLVER_VERSION >= 11701
    if (count > 1) {
      BD_CUSOLVER(cusolverDnXsyevBatched_bufferSize, handle_, nullptr, jobz, uplo, n, type, scratch.matrices,
                  n, real, scratch.values, type, &device_bytes, &host_bytes, count);
      const WorkspaceLease lease({}, device_bytes, pool_, stream);
      BD_CUSOLVER(cusolverDnXsyevBatched, handle_, nullptr, jobz, uplo, n, type, scratch.matrices, n, real,
                  scratch.values, type, lease.memory(), device_bytes, host_memory(host_bytes, stream),
                  host_bytes, scratch.info, count);
      return;
    }
#endif
    BD_CUSOLVER(cusolverDnXsyevd_bufferSize, handle_, nullptr, jobz, uplo, n, type, scratch.matrices, n, real,
                scratch.values, type, &device_bytes, &host_bytes);
    const WorkspaceLease lease({}, device_bytes, pool_, stream);
    for (int64_t i = 0; i < count; ++i) {
      BD_CUSOLVER(cusolverDnXsyevd, handle_, nullptr, jobz, uplo, n, type, scratch.matrices + i * n * n, n,
                  real, scratch.values + i * n, type, lease.memory(), device_bytes,
                  host_memory(host_bytes, stream), host_bytes, scratch.info + i);
    }
  }

 private:
  void* host_memory(size_t bytes, cudaStream_t stream) {
    if (bytes > host_memory_.size()) {
      check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");  // Earlier work may use the old memory.
      host_memory_.resize(bytes);
    }
    return host_memory_.data();
  }

  int device_;
  Pool pool_;
  cusolverDnHandle_t handle_ = nullptr;
  std::vector<char> host_memory_;
};

Cusolver::Cusolver() = default;
Cusolver::~Cusolver() = default;

template <class T>
void Cusolver::solve(const EigenJob<T>& job, const Queue& queue) {
  if (!session_) {
    int device = 0;
    check(cudaGetDevice(&device), "cudaGetDevice");
    session_ = std::make_unique<Session>(device);
  }
  Arena arena(queue.workspace);
  const CusolverLayout<T> scratch(arena, job.n, job.batch);
  for (int64_t first = 0; first < job.batch; first += scratch.chunk) {
    const EigenJob<T> part = job.chunk(static_cast<int>(first), scratch.chunk);
    prepare(part, scratch.exponents, scratch.matrices, queue);
    session_->solve(scratch, part, queue.stream);
    publish(part, Solution<T>{scratch.values, scratch.matrices, scratch.exponents, scratch.info}, queue);
  }
}

template void Cusolver::solve(const EigenJob<float>&, const Queue&);
template void Cusolver::solve(const EigenJob<double>&, const Queue&);
template void Cusolver::solve(const EigenJob<Complex<float>>&, const Queue&);
template void Cusolver::solve(const EigenJob<Complex<double>>&, const Queue&);

}  // namespace bd::cuda
