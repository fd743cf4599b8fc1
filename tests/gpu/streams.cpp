// A call only enqueues, keeps its stream's order, and finishes whatever else the GPU is doing.
#include <atomic>
#include <chrono>
#include <list>
#include <thread>

#include "support/families.hpp"
#include "support/gpu.hpp"
#include "support/stream.hpp"

namespace bd::test {
namespace {

/// Holds a stream back until it is opened, or until it is plain that the host is waiting for that stream.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) : stream_(stream) {
    require_cuda(cudaLaunchHostFunc(
                     stream, [](void* self) { static_cast<Gate*>(self)->wait(); }, this),
                 "closing a gate");
  }

  ~Gate() {
    open_ = true;
    cudaStreamSynchronize(stream_);
  }

  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;

  /// Returns whether it was still closed.
  bool open() { return !open_.exchange(true); }

 private:
  void wait() {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
    while (!open_ && std::chrono::steady_clock::now() < deadline)
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    open_ = true;
  }

  cudaStream_t stream_;
  std::atomic<bool> open_{false};
};

void copy_async(void* to, const void* from, size_t bytes, cudaStream_t stream) {
  require_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copying");
}

/// The input arrives late on the stream, and the next work on it wipes the input's copy again, so a kernel on
/// any other stream, or one that does not rejoin this one, spoils the result.
void check_order(Routine routine, Scalar type, int n) {
  if (options().small) skip_test("compute-sanitizer makes launches wait");
  const auto job = typical_job({routine}, {type, n, modest_batch(n)}, layout_for(n, n % 4 * 2));
  const Stream stream;
  std::list<Block> stores;
  for (const Region* region : job->regions()) stores.emplace_back(region->before.size());
  const auto for_each_region = [&](const std::function<void(char*, char*, size_t)>& visit) {
    auto store = stores.begin();
    for (const Region* region : job->regions())
      visit(region->address, store++->data(), region->before.size());
  };
  const auto save_and_wipe = [&](char* operand, char* store, size_t bytes) {
    copy_async(store, operand, bytes, stream);
    require_cuda(cudaMemsetAsync(operand, 0xFF, bytes, stream), "wiping");
  };
  const auto restore = [&](char* operand, char* store, size_t bytes) {
    copy_async(operand, store, bytes, stream);
  };

  for (const Variant& variant : job->variants()) {
    if (is_vendor_plan(variant.plan_for(job->arguments().shape))) continue;
    job->run(variant);
    job->upload();
    for_each_region(save_and_wipe);
    occupy(stream, 1, 1);  // Loads this kernel too, which may wait.
    bdHandle_t handle = shared_handle(variant);
    bdSetStream(handle, stream);
    Gate gate(stream);
    occupy(stream, 1, 200);
    for_each_region(restore);
    const bdStatus_t status = job->enqueue(handle);
    bdSetStream(handle, nullptr);
    expect_in(variant.name(), gate.open(), job->describe(variant), ": the call waited for its stream");
    for_each_region(save_and_wipe);
    for_each_region(restore);
    require_cuda(cudaStreamSynchronize(stream), job->describe(variant));
    job->finish(status, handle, variant, " behind a slow kernel");
  }
}

/// Two calls start together while most multiprocessors are taken, so neither has all its blocks running.
void check_busy(Routine routine, const Shape& shape) {
  const std::array jobs{typical_job({routine}, shape, {}), typical_job({routine}, shape, {})};
  const std::array<Stream, 3> streams;
  for (const Variant& variant : jobs[0]->variants()) {
    if (is_vendor_plan(variant.plan_for(shape))) continue;
    jobs[0]->run(variant);
    const std::vector<uint64_t> alone = jobs[0]->digests();
    const std::array handles{Handle(variant), Handle(variant)};
    std::array<bdStatus_t, 2> statuses{};
    for (const auto& job : jobs) job->upload();
    set_activity(jobs[0]->describe(variant) + " on a busy GPU");
    for (int round = 0; round < 4; ++round) occupy(streams[2], device_facts().multiprocessors * 7 / 8, 2000);
    for (int k = 0; k < 2; ++k) {
      bdSetStream(handles[k], streams[k]);
      statuses[k] = jobs[k]->enqueue(handles[k]);
    }
    for (int k = 0; k < 2; ++k) {
      jobs[k]->finish(statuses[k], handles[k], variant, " on a busy GPU");
      jobs[k]->expect_digests(alone, variant, "on a busy GPU");
    }
  }
}

/// Work outlives the handle that enqueued it, and so does the workspace that it has from that handle.
void check_destroyed(Routine routine) {
  const auto job = typical_job({routine}, {Scalar::real32, options().small ? 161 : 400, 2}, {});
  for (int round = 0; round < 3; ++round) {
    set_activity(text("destroying a busy handle, round ", round));
    job->upload();
    occupy(nullptr, 1, 5000);
    const bdStatus_t status = job->enqueue(Handle());
    job->finish(status, shared_handle(), {routine}, " after bdDestroy");
  }
}

/// Managed and pinned memory are the GPU's too.
void check_other_memory(Routine routine) {
  for (const bool managed : {true, false}) {
    const auto job = typical_job({routine}, {Scalar::real32, options().small ? 70 : 270, 2}, {});
    Arguments call = job->arguments();
    Region& region = *job->regions()[0];
    void* memory = nullptr;
    require_cuda(managed ? cudaMallocManaged(&memory, region.before.size())
                         : cudaMallocHost(&memory, region.before.size()),
                 "allocating");
    call.a = static_cast<char*>(memory) + (static_cast<char*>(call.a) - region.address);
    region.address = static_cast<char*>(memory);
    job->upload();
    set_activity(managed ? "using managed memory" : "using pinned memory");
    bdSetMathMode(shared_handle(), BD_MATH_DEFAULT);
    const bdStatus_t status = call.call(shared_handle());
    job->finish(status, shared_handle(), {routine}, managed ? " in managed memory" : " in pinned memory");
    require_cuda(managed ? cudaFree(memory) : cudaFreeHost(memory), "freeing");
  }
}

void check_current_device() {
  int count = 0;
  require_cuda(cudaGetDeviceCount(&count), "counting GPUs");
  if (count < 2) skip_test("there is only one GPU");
  const auto job = typical_job({Routine::potrf}, {Scalar::real32, 300, 2}, {});
  job->run({});
  require_cuda(cudaSetDevice(1), "changing the device");
  job->run({});
  int device = 0;
  BD_EXPECT(cudaGetDevice(&device) == cudaSuccess && device == 1);
  require_cuda(cudaSetDevice(0), "changing the device");
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    add_tests_by_order(
        routine, "stream", routine == Routine::potrs ? 300 : 1100,
        [=](Scalar type, int n) { check_order(routine, type, n); }, kCudaOnly);
    const auto busy = [=](auto zero) {
      constexpr Scalar type = kScalarOf<decltype(zero)>;
      if (options().small) skip_test("too large for --small");
      for (const Shape& shape : {Shape{type, 400, 20}, Shape{type, 1000, 3}, Shape{type, 2100, 1}})
        check_busy(routine, shape);
    };
    add_typed_tests(name_of(routine) + "/busy", "large", busy, kCudaOnly | kSlow);
    add_test(
        name_of(routine) + "/destroyed", [=] { check_destroyed(routine); }, kCudaOnly);
    add_test(
        name_of(routine) + "/other_memory", [=] { check_other_memory(routine); }, kCudaOnly);
  }
  for (const Routine routine : kComposedRoutines) {
    add_test(
        name_of(routine) + "/stream/s", [=] { check_order(routine, Scalar::real32, 130); }, kCudaOnly);
  }
  add_test("handle/current_device", check_current_device, kCudaOnly);
});

}  // namespace
}  // namespace bd::test
