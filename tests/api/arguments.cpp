// Bad arguments are refused by name before anything is written; empty problems succeed.
#include "support/families.hpp"
#include "support/refusal.hpp"

namespace bd::test {
namespace {

constexpr int kOrder = 5;
constexpr int kBatch = 3;
constexpr int kSides = 2;

struct Fault {
  std::string words;  ///< Of the message.
  std::function<void(Arguments&)> plant;
};

using Faults = std::vector<Fault>;

/// Those that a size query can have too.
Faults size_faults(Routine routine) {
  Faults faults{
      {"uplo = 2", [](Arguments& x) { x.uplo = 2; }},
      {"uplo = -1", [](Arguments& x) { x.uplo = -1; }},
      {"n = -1", [](Arguments& x) { x.shape.n = -1; }},
      {"batch = -2147483648", [](Arguments& x) { x.shape.batch = INT_MIN; }},
  };
  if (routine == Routine::potrs) faults.push_back({"nrhs = -1", [](Arguments& x) { x.nrhs = -1; }});
  if (routine == Routine::syevd) faults.push_back({"jobz = 2", [](Arguments& x) { x.jobz = 2; }});
  return faults;
}

void add_pointer_faults(Faults& faults, const std::string& name, void* Arguments::*pointer) {
  alignas(16) static std::array<char, 4096> host_memory{};
  faults.push_back({name + " = NULL", [=](Arguments& x) { x.*pointer = nullptr; }});
  faults.push_back({name + " = 0x", [=](Arguments& x) { x.*pointer = static_cast<char*>(x.*pointer) + 2; }});
  if (on_cuda()) faults.push_back({"is host memory", [=](Arguments& x) { x.*pointer = host_memory.data(); }});
}

void add_stride_faults(Faults& faults, const std::string& name, int64_t Arguments::*stride, int64_t length,
                       bool written) {
  for (const int64_t value : {length - 1, -length, INT64_MAX / 4, int64_t{written ? 0 : 1}}) {
    faults.push_back({text(name, " = ", value), [=](Arguments& x) { x.*stride = value; }});
  }
}

Faults operand_faults(const Arguments& good) {
  const bool solve = good.routine == Routine::potrs;
  Faults faults{
      {"lda = 4", [](Arguments& x) { x.lda = kOrder - 1; }},
      {"lda = 0", [](Arguments& x) { x.lda = x.shape.n = 0; }},
      {"n = 2147483647", [](Arguments& x) { x.lda = x.ldb = x.shape.n = INT_MAX; }},
      {"info = 0x",
       [](Arguments& x) { x.info = reinterpret_cast<int*>(reinterpret_cast<char*>(x.info) + 1); }},
  };
  static std::array<int, kBatch> host_info{};
  if (on_cuda()) faults.push_back({"is host memory", [](Arguments& x) { x.info = host_info.data(); }});
  if (!solve) faults.push_back({"info = NULL", [](Arguments& x) { x.info = nullptr; }});
  add_pointer_faults(faults, "A", &Arguments::a);
  if (!good.pointer_arrays)
    add_stride_faults(faults, "strideA", &Arguments::stride_a, kOrder * kOrder, !solve);
  if (solve) {
    faults.push_back({"ldb = 4", [](Arguments& x) { x.ldb = kOrder - 1; }});
    add_pointer_faults(faults, "B", &Arguments::b);
    if (!good.pointer_arrays)
      add_stride_faults(faults, "strideB", &Arguments::stride_b, kOrder * kSides, true);
  }
  if (good.routine == Routine::syevd) {
    add_pointer_faults(faults, "W", &Arguments::b);
    add_stride_faults(faults, "strideW", &Arguments::stride_b, kOrder, true);
    const auto host_work = [](Arguments& x) {
      x.work = host_info.data();
      x.work_bytes = SIZE_MAX;
    };
    if (on_cuda()) faults.push_back({"work = 0x", host_work});
  }
  return faults;
}

std::unique_ptr<Job> uploaded_job(Routine routine, Scalar type, bool pointer_arrays, int batch = kBatch) {
  auto job = typical_job({routine, BD_MATH_DEFAULT, BD_EIG_MODE_VECTOR, kSides}, {type, kOrder, batch},
                         {BD_FILL_MODE_LOWER, pointer_arrays});
  job->upload();
  return job;
}

void check_refusals(Routine routine, Scalar type, bool pointer_arrays) {
  const Handle handle;
  const auto job = uploaded_job(routine, type, pointer_arrays);
  const Arguments good = job->arguments();
  for (const Faults& faults : {size_faults(routine), operand_faults(good)}) {
    for (const Fault& fault : faults) {
      Arguments call = good;
      fault.plant(call);
      set_activity(call.describe());
      expect_refusal(call.call(handle), handle, good.entry(), fault.words);
    }
  }
  BD_EXPECT(good.call(nullptr) == BD_STATUS_NOT_INITIALIZED);
  BD_EXPECT(job->untouched());
  job->finish(job->enqueue(handle), handle, {routine}, " after bad calls");
}

void check_queries(Routine routine, Scalar type) {
  const Handle handle;
  const Arguments good{routine, {type, kOrder, kBatch}, true};
  const std::string entry = good.entry() + "_bufferSize";
  size_t bytes = 7;
  for (const Fault& fault : size_faults(routine)) {
    Arguments call = good;
    fault.plant(call);
    expect_refusal(call.query(handle, &bytes), handle, entry, fault.words);
  }
  BD_EXPECT(good.query(nullptr, &bytes) == BD_STATUS_NOT_INITIALIZED && bytes == 7);
  expect_refusal(good.query(handle, nullptr), handle, entry, "bytes = NULL");
  for (const Shape& empty : {Shape{type, 0, 1000}, Shape{type, 1000, 0}}) {
    bytes = 7;
    BD_EXPECT(Arguments{routine, empty}.query(handle, &bytes) == BD_STATUS_SUCCESS && bytes == 0);
  }
  // No such matrix fits the address space, so no size can be right.
  for (const int batch : {1, INT_MAX}) {
    expect_refusal(Arguments{routine, {type, INT_MAX, batch}}.query(handle, &bytes), handle, entry,
                   "n = 2147483647");
  }
}

void check_empty(Routine routine, Scalar type, bool pointer_arrays) {
  bdHandle_t handle = shared_handle();
  const auto job = uploaded_job(routine, type, pointer_arrays);
  Arguments call = job->arguments();
  call.shape.batch = 0;
  BD_EXPECT(call.call(handle) == BD_STATUS_SUCCESS && job->untouched());
  call.a = call.b = call.info = nullptr;
  BD_EXPECT(call.call(handle) == BD_STATUS_SUCCESS);

  for (const bool no_sides : {false, true}) {
    if (no_sides && routine != Routine::potrs) continue;
    job->upload();
    call = job->arguments();
    (no_sides ? call.nrhs : call.shape.n) = 0;
    BD_EXPECT(call.call(handle) == BD_STATUS_SUCCESS);
    job->download();
    for (const Region* region : job->regions()) {
      std::vector<char> expected = region->before;
      if (region == job->regions().back()) {
        std::fill_n(&expected[kGuardBytes], sizeof(int) * (routine == Routine::potrs ? 1 : kBatch), 0);
      }
      expect(region->after == expected, call.describe(), " must zero info and write nothing else");
    }
    call.a = call.b = nullptr;
    BD_EXPECT(call.call(handle) == BD_STATUS_SUCCESS);
  }
}

/// A single matrix needs no stride, and potrs no info.
void check_leniency(Routine routine, Scalar type) {
  bdHandle_t handle = shared_handle();
  const auto job = uploaded_job(routine, type, false, 1);
  Arguments call = job->arguments();
  call.stride_a = call.stride_b = 0;
  if (routine == Routine::potrs) {
    constexpr int kZero = 0;
    copy_bytes(std::exchange(call.info, nullptr), &kZero, sizeof(kZero));
  }
  bdSetMathMode(handle, BD_MATH_DEFAULT);
  job->finish(call.call(handle), handle, {routine});
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    add_typed_tests(name_of(routine) + "/arguments", "", [=](auto zero) {
      constexpr Scalar type = Entries<decltype(zero)>::type;
      for (const bool pointer_arrays : {false, true}) {
        check_refusals(routine, type, pointer_arrays);
        check_empty(routine, type, pointer_arrays);
      }
      check_queries(routine, type);
      check_leniency(routine, type);
    });
  }
});

}  // namespace
}  // namespace bd::test
