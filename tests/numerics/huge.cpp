// Batches beyond the limits of a grid's dimensions, and offsets beyond 32 bits.
#include "core/environment.hpp"
#include "support/closed_form.hpp"
#include "support/families.hpp"

namespace bd::test {
namespace {

struct Placement {
  int n;
  int batch;
  int lda;
  int64_t stride;
};

Placement packed(int n, int64_t batch) { return {n, static_cast<int>(batch), n, int64_t{n} * n}; }

template <class T>
void run_phase(const ClosedForm<T>& form, Phase phase) {
#ifdef BD_WITH_CUDA
  if (on_cuda()) return run_on_gpu(form, phase);
#endif
  for (int64_t task = 0; task < form.task_count(); ++task) form.run(phase, task);
}

template <class T>
void check_placement(Routine routine, const Placement& at, const Block& a, bool all_variants) {
  // A wide stride applies to B or W too, which then lies in the gap after each matrix.
  const bool interleaved = at.stride > int64_t{at.lda} * at.n + at.n;
  const Block b(interleaved ? 1 : sizeof(T) * at.n * at.batch);
  const Block flags(sizeof(int) * (at.batch + size_t{1}));
  T* const matrices = reinterpret_cast<T*>(a.data());
  int* const wrong = reinterpret_cast<int*>(flags.data());
  const ClosedForm<T> form{routine,
                           at.n,
                           at.batch,
                           Random(at.n + at.batch).one_in(2),
                           matrices,
                           at.lda,
                           at.stride,
                           interleaved ? matrices + int64_t{at.lda} * at.n : reinterpret_cast<T*>(b.data()),
                           interleaved ? at.stride : at.n,
                           wrong + 1,
                           wrong};
  const Arguments call{routine,
                       {kScalarOf<T>, at.n, at.batch},
                       false,
                       form.upper ? BD_FILL_MODE_UPPER : BD_FILL_MODE_LOWER,
                       {},
                       form.a,
                       at.lda,
                       at.stride,
                       form.b,
                       at.n,
                       form.stride_b,
                       form.b,
                       form.stride_b,
                       form.info};
  for (const Variant& variant : variants_for(routine, call.shape)) {
    const std::string plan = variant.plan_for(call.shape);
    if (!all_variants && !variant.is_table() && options().plan.empty()) continue;
    if (is_vendor_plan(plan) && at.batch > 3) continue;
    const std::string what = text("[", variant.name(), ": ", plan, "] ", call.describe());
    set_activity(what);
    bdHandle_t handle = shared_handle(variant);
    int found = -1;
    copy_bytes(wrong, &found, sizeof(found));
    run_phase(form, Phase::fill);
    bdSetMathMode(handle, BD_MATH_DEFAULT);
    require_success(call.call(handle), handle, what);
    run_phase(form, Phase::check);
    copy_bytes(&found, wrong, sizeof(found));
    expect_in(variant.name(), found < 0, what, ": matrix ", found, " is wrong");
  }
}

template <class T>
void check_many(Routine routine) {
  if (options().small) skip_test("too large for --small");
  std::vector<Placement> placements{packed(3, 2'100'000), packed(4, 524'281), packed(9, 65'536)};
  if (on_cuda()) {
    placements.insert(placements.end(),
                      {packed(9, 2'100'000), packed(17, 524'281), packed(33, 65'536), packed(66, 65'536)});
  }
  const Block a(sizeof(T) * (on_cuda() ? 66 * 66 * 65'536 : 9 * 2'100'000));
  for (const Placement& at : placements) check_placement<T>(routine, at, a, at.n == 9 && at.batch == 65'536);
}

/// For the routines and types that have no closed form.
void check_many_copies(Routine routine, Scalar type, int batch) {
  if (options().small) skip_test("too large for --small");
  typical_job({routine}, {type, 3, batch}, {})->run({routine});
}

constexpr int64_t kBeyondInt = (int64_t{1} << 31U) + 16;
constexpr int64_t kSpare = int64_t{1} << 22U;  // For the last matrix, or the last column.

template <class T>
void check_far_apart(Routine routine, const Block& a) {
  for (const int n : family_orders(routine, kScalarOf<T>, on_cuda() ? 1100 : 130)) {
    check_placement<T>(routine, {n, 3, n, kBeyondInt / 2}, a, true);
    // OpenBLAS itself multiplies some indices in 32 bits.
    if (n < 3 || !on_cuda()) continue;
    const auto lda = static_cast<int>(kBeyondInt / (n - 1) + 1);
    check_placement<T>(routine, {n, 1, lda, 0}, a, true);
  }
}

/// For the routines and types that have no closed form: moves a job's operands far apart for the call.
void check_spread(Routine routine, const Shape& shape, const Block& wide) {
  constexpr int64_t kStride = kBeyondInt / 2;
  const auto job = typical_job({routine}, shape, {});
  Arguments call = job->arguments();
  struct Move {
    char* home;
    char* away;
    size_t bytes;
  };
  std::vector<Move> moves;
  char* start = wide.data();
  const auto spread = [&](void*& operand, int64_t& stride, Scalar type) {
    const size_t bytes = stride * size_of(type);
    for (int i = 0; i < shape.batch; ++i)
      moves.push_back({static_cast<char*>(operand) + i * bytes, start + i * kStride * size_of(type), bytes});
    operand = start;
    stride = kStride;
    start += kSpare;
  };
  spread(call.a, call.stride_a, shape.type);
  if (signature_of(routine).second != nullptr) spread(call.b, call.stride_b, shape.type);
  if (has_jobz(routine)) spread(call.w, call.stride_w, real_type(shape.type));

  set_activity(call.describe());
  bdHandle_t handle = shared_handle();
  bdSetMathMode(handle, BD_MATH_DEFAULT);
  job->upload();
  for (const Move& move : moves) copy_bytes(move.away, move.home, move.bytes);
  const bdStatus_t status = call.call(handle);
  require_success(bdSynchronize(handle), handle, call.describe());
  for (const Move& move : moves) copy_bytes(move.home, move.away, move.bytes);
  job->finish(status, handle, {routine}, " spread far apart");
}

/// One test for all types and for the routines built on this one, so that few such allocations exist at a
/// time.
void check_offsets(Routine routine) {
  if (options().small) skip_test("too large for --small");
  const Block a(sizeof(double) * (kBeyondInt + kSpare));
  check_far_apart<float>(routine, a);
  check_far_apart<double>(routine, a);
  for (const int n : {3, 32, 130}) {
    check_spread(routine, {Scalar::complex64, n, 3}, a);
    for (const Routine composed : kComposedRoutines) {
      if (signature_of(composed).base != routine) continue;
      for (const Scalar type : {Scalar::real64, Scalar::complex64}) check_spread(composed, {type, n, 3}, a);
    }
  }
  if (!on_cuda() && !environment_flag("BDSOLVE_TEST_ALL_SIZES")) return;
  for (const int n : {8, 32, 100, 300}) {
    check_placement<float>(routine, packed(n, kBeyondInt / (n * n) + 2), a, false);
  }
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    add_typed_tests(
        name_of(routine) + "/huge", "batches", [=](auto zero) { check_many<decltype(zero)>(routine); },
        kSlow);
    add_test(
        name_of(routine) + "/huge/offsets", [=] { check_offsets(routine); }, kSlow);
  }
  for (const Routine routine : kAllRoutines) {
    add_test(
        name_of(routine) + "/huge/c/batches", [=] { check_many_copies(routine, Scalar::complex64, 524'281); },
        kSlow);
    if (!is_composed(routine)) continue;
    add_test(
        name_of(routine) + "/huge/s/batches",
        [=] { check_many_copies(routine, Scalar::real32, on_cuda() ? 2'100'000 : 65'536); }, kSlow);
  }
});

}  // namespace
}  // namespace bd::test
