#include "vendor_routes.hpp"

#include <cusolverDn.h>

#include <algorithm>
#include <array>

#include "cublas.hpp"

namespace bench {
namespace {

constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;
constexpr int kStreams = 8;

void require(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw std::runtime_error("cuSOLVER status " + std::to_string(status));
}

/// A handle on a stream of its own. Lanes last as long as the process.
struct Lane {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  cusolverDnHandle_t handle = nullptr;
  cusolverDnParams_t params = nullptr;
  syevjInfo_t jacobi = nullptr;
};

/// Lane 0 is on the benchmark's stream.
const Lane& lane(int index = 0) {
  static std::array<Lane, kStreams> lanes;
  Lane& found = lanes.at(index);
  if (found.handle == nullptr) {
    found.stream = index == 0 ? stream() : make_stream();
    check(cudaEventCreateWithFlags(&found.event, cudaEventDisableTiming), "cudaEventCreate");
    require(cusolverDnCreateParams(&found.params));
    require(cusolverDnCreateSyevjInfo(&found.jacobi));
    require(cusolverDnCreate(&found.handle));
    require(cusolverDnSetStream(found.handle, found.stream));
  }
  return found;
}

void wait_for(const Lane& waiter, const Lane& other) {
  check(cudaStreamWaitEvent(waiter.stream, other.event, 0), "cudaStreamWaitEvent");
}

void mark(const Lane& marked) { check(cudaEventRecord(marked.event, marked.stream), "cudaEventRecord"); }

struct Scratch {
  Buffer device;
  std::vector<char> host;
};

std::shared_ptr<Scratch> make_scratch(size_t device_bytes, size_t host_bytes) {
  return std::make_shared<Scratch>(Scratch{Buffer(device_bytes), std::vector<char>(host_bytes)});
}

template <class T>
class Routes {
 public:
  explicit Routes(const Workload& workload) : workload_(&workload) {}

  [[nodiscard]] std::vector<VendorRoute> list() const {
    const Case& problem = workload_->problem;
    std::vector<VendorRoute> routes;
    const auto add = [&](const char* name, int probe, VendorCall (Routes::*prepare)() const) {
      routes.push_back(
          {name, std::min(probe, batch_), [self = *this, prepare] { return (self.*prepare)(); }});
    };
    if (problem.routine == Routine::kPotrf) {
      // The batched kernels are far behind on a few huge matrices, and finding that out takes seconds.
      if (n_ <= 4096 || batch_ >= kStreams) add("potrfBatched", batch_, &Routes::potrf_batched);
      add("Xpotrf", 4, &Routes::potrf_loop<1>);
      if (batch_ > 1) add("Xpotrf/8", 2 * kStreams, &Routes::potrf_loop<kStreams>);
    } else if (problem.routine == Routine::kPotrs) {
      if (problem.nrhs == 1) add("potrsBatched", batch_, &Routes::potrs_batched);
      add("Xpotrs", 4, &Routes::potrs_loop);
    } else if (problem.routine == Routine::kPosv) {
      if (problem.nrhs == 1) add("potrfBatched+potrsBatched", batch_, &Routes::posv<true>);
      add("Xpotrf+Xpotrs", 4, &Routes::posv<false>);
    } else if (problem.routine == Routine::kTrsm) {
      if (batch_ > 1) add("trsmBatched", batch_, &Routes::trsm<true>);
      add("trsm", 4, &Routes::trsm<false>);
    } else if (problem.routine == Routine::kPotri) {
      add("potri", 2, &Routes::potri_loop);
      if (batch_ > 1) add("trsmBatched+gemm", batch_, &Routes::solve_and_multiply<true>);
      add("trsm+gemm", 4, &Routes::solve_and_multiply<false>);
    } else if (!problem.part.whole()) {
      add("Xsyevdx", 1, &Routes::syevdx_loop);
    } else {
      // On larger matrices it takes as long as the loop, which is seconds.
      if (n_ <= 4096) add("XsyevBatched", batch_, &Routes::syev_batched);
      if (n_ <= 128) add("syevjBatched", batch_, &Routes::syevj_batched);
      add("Xsyevd", 1, &Routes::syevd_loop);
    }
    return routes;
  }

 private:
  using Element = decltype(bd::by_scalar<T>(float{}, double{}, cuComplex{}, cuDoubleComplex{}));
  static constexpr cudaDataType kType = bd::by_scalar<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);
  static constexpr cudaDataType kRealType = sizeof(bd::Real<T>) == sizeof(float) ? CUDA_R_32F : CUDA_R_64F;

  static constexpr T kZero = 0, kOne = 1;

  static const Element* number(const T& value) { return reinterpret_cast<const Element*>(&value); }

  [[nodiscard]] Element* a(int matrix) const {
    return workload_->work.data<Element>() + matrix * workload_->matrix_stride();
  }
  [[nodiscard]] Element* x(int matrix) const {
    return workload_->x.data<Element>() + matrix * workload_->x_stride();
  }
  [[nodiscard]] bd::Real<T>* w(int matrix) const {
    return workload_->x.data<bd::Real<T>>() + matrix * workload_->x_stride();
  }
  [[nodiscard]] Element** each_a() const { return workload_->work_pointers.data<Element*>(); }
  [[nodiscard]] int* info(int matrix) const { return workload_->info.data<int>() + matrix; }
  [[nodiscard]] cusolverEigMode_t jobz() const {
    return workload_->problem.vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  }

  [[nodiscard]] VendorCall potrf_batched() const {
    return [*this](int count) {
      require(
          bd::by_scalar<T>(cusolverDnSpotrfBatched, cusolverDnDpotrfBatched, cusolverDnCpotrfBatched,
                           cusolverDnZpotrfBatched)(lane().handle, kLower, n_, each_a(), n_, info(0), count));
    };
  }

  template <int kLanes>
  [[nodiscard]] VendorCall potrf_loop() const {
    const int lanes = std::min(kLanes, batch_);
    std::vector<std::shared_ptr<Scratch>> scratch;
    for (int index = 0; index < lanes; ++index) {
      size_t device = 0;
      size_t host = 0;
      require(cusolverDnXpotrf_bufferSize(lane(index).handle, lane(index).params, kLower, n_, kType, a(0), n_,
                                          kType, &device, &host));
      scratch.push_back(make_scratch(device, host));
    }
    return [*this, lanes, scratch](int count) {
      if (lanes > 1) mark(lane());
      for (int index = 1; index < lanes; ++index) wait_for(lane(index), lane());
      for (int matrix = 0; matrix < count; ++matrix) {
        const Lane& mine = lane(matrix % lanes);
        Scratch& memory = *scratch[matrix % lanes];
        require(cusolverDnXpotrf(mine.handle, mine.params, kLower, n_, kType, a(matrix), n_, kType,
                                 memory.device.data(), memory.device.bytes(), memory.host.data(),
                                 memory.host.size(), info(matrix)));
      }
      for (int index = 1; index < lanes; ++index) {
        mark(lane(index));
        wait_for(lane(), lane(index));
      }
    };
  }

  [[nodiscard]] VendorCall potrs_batched() const {
    return [*this](int count) {
      require(bd::by_scalar<T>(cusolverDnSpotrsBatched, cusolverDnDpotrsBatched, cusolverDnCpotrsBatched,
                               cusolverDnZpotrsBatched)(lane().handle, kLower, n_, 1, each_a(), n_,
                                                        workload_->x_pointers.data<Element*>(), n_, info(0),
                                                        count));
    };
  }

  [[nodiscard]] VendorCall potrs_loop() const {
    return [*this](int count) {
      for (int matrix = 0; matrix < count; ++matrix) {
        require(cusolverDnXpotrs(lane().handle, lane().params, kLower, n_, workload_->problem.nrhs, kType,
                                 a(matrix), n_, kType, x(matrix), n_, info(0)));
      }
    };
  }

  template <bool kBatched>
  [[nodiscard]] VendorCall posv() const {
    return [factor = kBatched ? potrf_batched() : potrf_loop<1>(),
            substitute = kBatched ? potrs_batched() : potrs_loop()](int count) {
      factor(count);
      substitute(count);
    };
  }

  /// Solves `count` systems whose right-hand sides are packed at `b`, and to which `each_b` points.
  template <bool kBatched>
  void solve(Element* b, Element** each_b, int nrhs, int count) const {
    const auto call = [&](auto routine, auto triangles, auto sides, auto... rest) {
      check_cublas(routine(cublas(), CUBLAS_SIDE_LEFT, kLower, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n_, nrhs,
                           number(kOne), triangles, n_, sides, n_, rest...));
    };
    if (kBatched)
      return call(
          bd::by_scalar<T>(cublasStrsmBatched, cublasDtrsmBatched, cublasCtrsmBatched, cublasZtrsmBatched),
          each_a(), each_b, count);
    for (int matrix = 0; matrix < count; ++matrix)
      call(bd::by_scalar<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm), a(matrix),
           b + int64_t{matrix} * n_ * nrhs);
  }

  template <bool kBatched>
  [[nodiscard]] VendorCall trsm() const {
    return [*this](int count) {
      solve<kBatched>(x(0), workload_->x_pointers.data<Element*>(), workload_->problem.nrhs, count);
    };
  }

  [[nodiscard]] VendorCall potri_loop() const {
    int length = 0;
    require(bd::by_scalar<T>(cusolverDnSpotri_bufferSize, cusolverDnDpotri_bufferSize,
                             cusolverDnCpotri_bufferSize,
                             cusolverDnZpotri_bufferSize)(lane().handle, kLower, n_, a(0), n_, &length));
    return [*this, length, memory = make_scratch(length * sizeof(T), 0)](int count) {
      for (int matrix = 0; matrix < count; ++matrix) {
        require(bd::by_scalar<T>(cusolverDnSpotri, cusolverDnDpotri, cusolverDnCpotri, cusolverDnZpotri)(
            lane().handle, kLower, n_, a(matrix), n_, static_cast<Element*>(memory->device.data()), length,
            info(matrix)));
      }
    };
  }

  /// W' W with L W = I.
  template <bool kBatched>
  [[nodiscard]] VendorCall solve_and_multiply() const {
    const auto identities = std::make_shared<Buffer>(identities_like(*workload_));
    const auto roots = std::make_shared<Buffer>(identities->bytes());
    const auto each_root = std::make_shared<Buffer>(pointers_into(*roots, batch_));
    return [*this, identities, roots, each_root](int count) {
      const int64_t stride = workload_->matrix_stride();
      auto* const root = roots->template data<Element>();
      check(
          cudaMemcpyAsync(root, identities->data(), count * stride * sizeof(T), cudaMemcpyDefault, stream()),
          "cudaMemcpyAsync");
      workload_->info.fill(0);
      solve<kBatched>(root, each_root->template data<Element*>(), n_, count);
      check_cublas(bd::by_scalar<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched,
                                    cublasCgemmStridedBatched, cublasZgemmStridedBatched)(
          cublas(), CUBLAS_OP_C, CUBLAS_OP_N, n_, n_, n_, number(kOne), root, n_, stride, root, n_, stride,
          number(kZero), a(0), n_, stride, count));
    };
  }

  /// Its size query rejects the largest batches, or asks for more memory than there is; those go in parts.
  [[nodiscard]] VendorCall syev_batched() const {
    size_t available = 0;
    size_t total = 0;
    check(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
    size_t device = 0;
    size_t host = 0;
    int part = batch_;
    for (;; part -= part / 2) {
      const cusolverStatus_t status =
          cusolverDnXsyevBatched_bufferSize(lane().handle, lane().params, jobz(), kLower, n_, kType, a(0), n_,
                                            kRealType, w(0), kType, &device, &host, part);
      if (part == 1) require(status);
      if (part == 1 || (status == CUSOLVER_STATUS_SUCCESS && device <= available / 2)) break;
    }
    return [*this, part, memory = make_scratch(device, host)](int count) {
      for (int first = 0; first < count; first += std::min(part, count - first)) {
        require(cusolverDnXsyevBatched(lane().handle, lane().params, jobz(), kLower, n_, kType, a(first), n_,
                                       kRealType, w(first), kType, memory->device.data(),
                                       memory->device.bytes(), memory->host.data(), memory->host.size(),
                                       info(first), std::min(part, count - first)));
      }
    };
  }

  [[nodiscard]] VendorCall syevj_batched() const {
    int length = 0;
    require(bd::by_scalar<T>(cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize,
                             cusolverDnCheevjBatched_bufferSize, cusolverDnZheevjBatched_bufferSize)(
        lane().handle, jobz(), kLower, n_, a(0), n_, w(0), &length, lane().jacobi, batch_));
    return [*this, length, memory = make_scratch(length * sizeof(T), 0)](int count) {
      require(bd::by_scalar<T>(cusolverDnSsyevjBatched, cusolverDnDsyevjBatched, cusolverDnCheevjBatched,
                               cusolverDnZheevjBatched)(lane().handle, jobz(), kLower, n_, a(0), n_, w(0),
                                                        static_cast<Element*>(memory->device.data()), length,
                                                        info(0), lane().jacobi, count));
    };
  }

  [[nodiscard]] VendorCall syevd_loop() const {
    size_t device = 0;
    size_t host = 0;
    require(cusolverDnXsyevd_bufferSize(lane().handle, lane().params, jobz(), kLower, n_, kType, a(0), n_,
                                        kRealType, w(0), kType, &device, &host));
    return [*this, memory = make_scratch(device, host)](int count) {
      for (int matrix = 0; matrix < count; ++matrix) {
        require(cusolverDnXsyevd(lane().handle, lane().params, jobz(), kLower, n_, kType, a(matrix), n_,
                                 kRealType, w(matrix), kType, memory->device.data(), memory->device.bytes(),
                                 memory->host.data(), memory->host.size(), info(matrix)));
      }
    };
  }

  [[nodiscard]] VendorCall syevdx_loop() const {
    const Part part = workload_->problem.part;
    const auto call = [*this, part](auto routine, int matrix, auto... rest) {
      bd::Real<T> unused = 0;
      int64_t found = 0;
      require(routine(lane().handle, lane().params, jobz(), CUSOLVER_EIG_RANGE_I, kLower, n_, kType,
                      a(matrix), n_, &unused, &unused, part.il(n_), part.iu(n_), &found, kRealType, w(matrix),
                      kType, rest...));
    };
    size_t device = 0;
    size_t host = 0;
    call(cusolverDnXsyevdx_bufferSize, 0, &device, &host);
    return [*this, call, memory = make_scratch(device, host)](int count) {
      for (int matrix = 0; matrix < count; ++matrix) {
        call(cusolverDnXsyevdx, matrix, memory->device.data(), memory->device.bytes(), memory->host.data(),
             memory->host.size(), info(matrix));
      }
    };
  }

  const Workload* workload_;
  int n_ = workload_->problem.n;
  int batch_ = workload_->problem.batch;
};

}  // namespace

std::vector<VendorRoute> vendor_routes(const Workload& workload) {
  return with_any_scalar(workload.problem.type,
                         [&](auto zero) { return Routes<decltype(zero)>(workload).list(); });
}

std::string cusolver_version() {
  std::string text;
  for (const libraryPropertyType part : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int number = 0;
    require(cusolverGetProperty(part, &number));
    text.append(text.empty() ? "" : ".").append(std::to_string(number));
  }
  return text;
}

}  // namespace bench
