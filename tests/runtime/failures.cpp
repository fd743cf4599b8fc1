// A status other than success or EXECUTION_FAILED means that nothing was written.
#include <utility>

#include "runtime/fake_call.hpp"

namespace bd::test {
namespace {

enum class Memory { pool, lent, plain };

/// Fails one request of a handle's first call. Returns false if the call makes fewer than that.
template <class Call>
bool check_failure(const Call& call, Memory memory, int index, cudaError_t error) {
  FakeCuda& cuda = new_fake();
  cuda.has_pools = memory != Memory::plain;
  OwnedHandle handle = new_handle();
  if (memory == Memory::lent) lend_workspace(handle.get(), call);
  cuda.countdown = index;
  cuda.error = error;
  const bdStatus_t status = call.call(handle.get());
  const std::string what = text(call.describe(), ", request ", index, ", status ", status, ": ");

  if (cuda.failed == Request::none) {
    expect(status == BD_STATUS_SUCCESS && cuda.writes > 0, what, "nothing was made to fail");
  } else if (status == BD_STATUS_SUCCESS) {
    expect(error == cudaErrorMemoryAllocation, what, "only a lack of memory may be worked around");
  } else if (cuda.writes > 0) {
    expect(status == BD_STATUS_EXECUTION_FAILED, what, "something was written");
    expect(cuda.failed == Request::launch || cuda.failed == Request::zeroing, what,
           "a late load or allocation");
  } else {
    const bdStatus_t cause =
        error == cudaErrorMemoryAllocation ? BD_STATUS_ALLOC_FAILED : BD_STATUS_INVALID_VALUE;
    expect(status == cause, what, "nothing was written, so the status should name the cause");
  }
  cuda.countdown = -1;
  expect_success(handle.get(), call);
  expect(cuda.loads_by_launches == 0, what, "a kernel was loaded by its launch");
  handle.reset();
  expect(cuda.allocated.empty(), what, "memory was leaked");
  return cuda.failed != Request::none;
}

template <class Call>
void check_each_failure(const Call& call) {
  for (const Memory memory : {Memory::pool, Memory::lent, Memory::plain}) {
    for (const cudaError_t error : {cudaErrorMemoryAllocation, cudaErrorInvalidValue}) {
      for (int index = 0; check_failure(call, memory, index, error);) ++index;
    }
  }
}

void check_each_failure(Routine routine, Scalar type) {
  for (const Shape& shape : {Shape{type, 5, 3}, Shape{type, 40, 900}, Shape{type, 200, 7},
                             Shape{type, 200, 141}, Shape{type, 1024, 1}})
    check_each_failure(fake_call(routine, shape));
}

void check_each_grouped_failure(Routine routine) {
  for (const Scalar type : {Scalar::real32, Scalar::complex128}) {
    check_each_failure(fake_grouped_call(routine, type, {{900, 5}, {2, 0}, {7, 200}, {30, 40}, {1, 600}}));
    check_each_failure(fake_grouped_call(routine, type, {{3, 70}, {4, 3}}));
  }
}

/// So large a batch goes in chunks, and the last is shorter, so it may need other kernels.
void check_chunks(Routine routine) {
  const Arguments call = fake_call(routine, {Scalar::real64, 512, 1501});
  for (int index = 0; check_failure(call, Memory::pool, index, cudaErrorMemoryAllocation);) ++index;
}

void check_nearly_full(Routine routine) {
  const Arguments call = fake_call(routine, {Scalar::real32, 600, 101});
  FakeCuda& cuda = new_fake();
  const OwnedHandle handle = new_handle();
  const size_t whole = workspace_bytes(handle.get(), call);
  const size_t single = workspace_bytes(handle.get(), fake_call(routine, {call.shape.type, call.shape.n, 1}));
  for (const size_t capacity : {single, std::max(whole / 3, single)}) {
    cuda.capacity = capacity + (size_t{64} << 20U);  // The pool leaves that much to the driver.
    expect_success(handle.get(), call);
  }
  cuda.capacity = 0;
  cuda.writes = 0;
  const bdStatus_t status = call.call(handle.get());
  expect(status == (cuda.writes == 0 ? BD_STATUS_ALLOC_FAILED : BD_STATUS_SUCCESS), "with no memory, status ",
         status);
}

void check_groups_nearly_full(Routine routine) {
  const GroupedArguments call =
      fake_grouped_call(routine, Scalar::real32, {{50, 500}, {101, 600}, {70, 9}, {3, 300}});
  FakeCuda& cuda = new_fake();
  const OwnedHandle handle = new_handle();
  const size_t single = workspace_bytes(handle.get(), fake_grouped_call(routine, call.type, {{1, 600}}));
  for (const size_t capacity : {single, std::max(workspace_bytes(handle.get(), call) / 3, single)}) {
    cuda.capacity = capacity + (size_t{64} << 20U);
    expect_success(handle.get(), call);
  }
  cuda.capacity = 0;
  cuda.writes = 0;
  const bdStatus_t status = call.call(handle.get());
  expect(status == (cuda.writes == 0 ? BD_STATUS_ALLOC_FAILED : BD_STATUS_SUCCESS), "with no memory, status ",
         status);
}

/// A call that finds no room for its kernels works once there is some, and then needs none, on any handle.
void check_no_room_for_kernels(Routine routine) {
  const Arguments call = fake_call(routine, {Scalar::real32, 300, 2});
  FakeCuda& cuda = new_fake();
  const OwnedHandle first = new_handle(), second = new_handle();
  lend_workspace(first.get(), call);
  lend_workspace(second.get(), call);
  constexpr size_t kLittle = size_t{2} << 20U;
  const size_t whole = std::exchange(cuda.capacity, kLittle);
  BD_EXPECT(call.call(first.get()) == BD_STATUS_ALLOC_FAILED && cuda.writes == 0);
  cuda.capacity = whole;
  expect_success(first.get(), call);
  cuda.capacity = kLittle;
  expect_success(second.get(), call);
}

void check_new_context() {
  FakeCuda& cuda = new_fake();
  const OwnedHandle handle = new_handle();
  const Arguments call = fake_call(Routine::syevd, {Scalar::real32, 300, 2});
  expect_success(handle.get(), call);
  const size_t kernels = cuda.loaded.size();
  BD_EXPECT(kernels < 30);  // Only the call's own.

  // Another context has loaded nothing yet.
  ++cuda.generation;
  cuda.loaded.clear();
  expect_success(handle.get(), call);
  BD_EXPECT(cuda.loads_by_launches == 0 && cuda.loaded.size() == kernels);
}

const Registration registration([] {
  for (const Routine routine : kAllRoutines) {
    add_test(name_of(routine) + "/each_failure", [=] {
      for (const Scalar type : kScalars) check_each_failure(routine, type);
    });
    add_test(name_of(routine) + "/failure_in_chunks", [=] { check_chunks(routine); });
    add_test(name_of(routine) + "/nearly_full", [=] { check_nearly_full(routine); });
    add_test(name_of(routine) + "/no_room_for_kernels", [=] { check_no_room_for_kernels(routine); });
  }
  for (const Routine routine : kGroupedRoutines) {
    add_test("grouped/" + name_of(routine) + "/each_failure", [=] { check_each_grouped_failure(routine); });
    add_test("grouped/" + name_of(routine) + "/nearly_full", [=] { check_groups_nearly_full(routine); });
  }
  add_test("handle/new_context", check_new_context);
});

}  // namespace
}  // namespace bd::test
