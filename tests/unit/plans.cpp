// The plan tables of every routine, on the GPUs that the library supports.
#include <set>

#include "cholesky/plans.hpp"
#include "eigen/pipeline_branches.hpp"
#include "eigen/plans.hpp"
#include "solve/plans.hpp"
#include "support/bounds.hpp"
#include "support/variants.hpp"

namespace bd::test {
namespace {

using cuda::DeviceFacts;
using cuda::kAny;

constexpr std::array kDevices{kH100,
                              cuda::portable(kH100),
                              DeviceFacts{108, size_t{163} * 1024, false},
                              DeviceFacts{20, cuda::kPortableSharedBytes, false},
                              DeviceFacts{16, size_t{227} * 1024, true},
                              DeviceFacts{148, size_t{227} * 1024, false}};

void check_table(Routine routine) {
  const cuda::PlanTable& table = plans_of(routine);
  std::set<std::string> names;
  for (const cuda::Plan& plan : table.plans) {
    expect(names.insert(plan.name).second, "two plans are named ", plan.name);
    BD_EXPECT(cuda::forced_plan(table, text(table.routine, "=", plan.name)) == &plan);
  }
  for (const cuda::TuningRow& row : table.rows) {
    expect(names.count(row.plan) == 1, "a row names the unknown plan ", row.plan);
  }
  for (const DeviceFacts& device : kDevices) {
    for (const Scalar type : kScalars) {
      for (int n = 1; n <= 100'000; n += n < 1100 ? 1 : n / 10) {
        for (const int batch : {1, 100, 10'000, INT_MAX}) {
          const Shape shape{type, n, batch};
          const cuda::Plan& plan = cuda::choose_plan(table, shape, device);
          BD_EXPECT(plan.fits(shape, device));
          expect(!is_vendor_plan(plan.name), "cuSOLVER serves n=", n, " batch=", batch, " in type ",
                 static_cast<int>(type), " on ", device.multiprocessors, " multiprocessors");
        }
      }
    }
  }
}

size_t workspace_of(Routine routine, const cuda::Plan& plan, const Shape& shape, const DeviceFacts& device,
                    int nrhs = 1) {
  if (routine == Routine::potrf)
    return workspace_bytes(plan, PotrfProblem{shape, BD_FILL_MODE_LOWER}, device);
  if (routine == Routine::potrs)
    return plan_route(SolveProblem{shape, BD_FILL_MODE_LOWER, nrhs}, cuda::SolveSettings{device, &plan})
        .bytes;
  return workspace_bytes(plan, SyevdProblem{shape, BD_EIG_MODE_VECTOR, BD_FILL_MODE_LOWER}, device);
}

void check_bounds(Routine routine) {
  for (const DeviceFacts& device : kDevices) {
    const auto plan = [&](const Shape& shape) { return cuda::choose_plan(plans_of(routine), shape, device); };
    for (const Scalar type : kScalars) {
      expect_bounded_workspace(routine, type, [&](const Shape& shape) {
        return workspace_of(routine, plan(shape), shape, device);
      });
    }
  }
}

/// What a plan that has a workspace cannot do without: a size below it has wrapped.
double least_workspace(Routine routine, const Shape& shape, int nrhs) {
  if (routine == Routine::potrs) return std::min(static_cast<double>(shape.batch) * nrhs, 256.0);
  const double matrix = static_cast<double>(size_of(shape.type)) * shape.n * shape.n;
  return shape.n >= 4096 ? matrix / 4 : 0;
}

void check_extreme(Routine routine, const cuda::Plan& plan, const Shape& shape, const DeviceFacts& device) {
  for (const int nrhs : {1, INT_MAX}) {
    const std::string what = text(plan.name, " at n=", shape.n, " batch=", shape.batch, " nrhs=", nrhs);
    try {
      const size_t bytes = workspace_of(routine, plan, shape, device, nrhs);
      const bool needs_none =
          bytes == 0 && (routine == Routine::potrs ? !cuda::SolveRoute{&plan, 0, 0, 0}.relayed() &&
                                                         plan.family != cuda::kSolvePacked
                                                   : shape.n < 4096);
      expect(needs_none || (static_cast<double>(bytes) >= least_workspace(routine, shape, nrhs) &&
                            bytes <= PTRDIFF_MAX),
             what, " asks for ", bytes, " bytes");
    } catch (const WorkspaceOverflow&) {
      // The C entries blame n for it.
      expect(shape.n > largest_order(shape.type) / 2, what, " overflows");
    }
  }
}

void check_extremes(Routine routine) {
  for (const DeviceFacts& device : kDevices) {
    for (const Scalar type : kScalars) {
      for (const Shape& shape : extreme_shapes(type)) {
        BD_EXPECT(cuda::choose_plan(plans_of(routine), shape, device).fits(shape, device));
        for (const cuda::Plan& plan : plans_of(routine).plans) {
          if (plan.fits(shape, device)) check_extreme(routine, plan, shape, device);
        }
      }
    }
  }
}

bdStatus_t status_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.status();
  }
  return BD_STATUS_SUCCESS;
}

void check_choice() {
  constexpr Scalar S = Scalar::real32;
  const auto on_hopper = [](const Shape&, const DeviceFacts& device) { return device.wgmma; };
  const auto anywhere = [](const Shape&, const DeviceFacts&) { return true; };
  const cuda::PlanTable table{
      "potrf",
      {{"few", 0, 0, anywhere}, {"hopper", 1, 0, on_hopper}, {"general", 2, 0, anywhere}},
      {{S, 64, 132, "few"}, {S, 128, kAny, "hopper"}, {S, kAny, kAny, "general"}}};
  const auto name = [&](int n, int batch, const DeviceFacts& device) {
    return std::string(cuda::choose_plan(table, {S, n, batch}, device).name);
  };
  BD_EXPECT(name(64, 132, kH100) == "few" && name(65, 132, kH100) == "hopper" &&
            name(64, 133, kH100) == "hopper");
  BD_EXPECT(name(129, 1, kH100) == "general" && name(128, 1, cuda::portable(kH100)) == "general");
  const DeviceFacts half{66, kH100.shared_bytes_per_block, true};
  BD_EXPECT(name(64, 66, half) == "few" && name(64, 67, half) == "hopper");

  const cuda::Plan* forced = &table.plans[1];
  BD_EXPECT(&cuda::choose_plan(table, {S, 1, 1}, kH100, forced) == forced);
  BD_EXPECT(status_of([&] {
              cuda::choose_plan(table, {S, 1, 1}, cuda::portable(kH100), forced);
            }) == BD_STATUS_NOT_SUPPORTED);
}

void check_requests() {
  const cuda::PlanTable& potrf = cuda::potrf_plans();
  const cuda::PlanTable& potrs = cuda::potrs_plans();
  const std::string both = text("potrf=", potrf.plans.back().name, ",potrs=", potrs.plans[0].name);
  BD_EXPECT(cuda::forced_plan(potrf, both) == &potrf.plans.back());
  BD_EXPECT(cuda::forced_plan(potrs, both) == potrs.plans.data());
  BD_EXPECT(cuda::forced_plan(cuda::syevd_plans(), both) == nullptr &&
            cuda::forced_plan(potrf, "") == nullptr);
  for (const char* bad : {"potrf", "potrf=", "=lanes", "getrf=lanes", "syevd=no_such_plan"}) {
    expect_equal(status_of([&] { cuda::forced_plan(potrf, bad); }), BD_STATUS_INVALID_VALUE, "the status of ",
                 bad);
  }
}

void check_arena() {
  Arena counter;
  BD_EXPECT(counter.take<double>(0) == nullptr && counter.bytes() == 0);
  const auto lay_out = [](Arena& arena) {
    return std::array{arena.take<char>(1), arena.take<char>(256), arena.take<char>(257),
                      arena.take<char>(512)};
  };
  BD_EXPECT(lay_out(counter) == std::array<char*, 4>{});
  std::vector<char> memory(counter.bytes() + Arena::kAlignment);
  for (size_t offset = 0; offset < Arena::kAlignment; ++offset) {
    char* const start = &memory[offset];
    Arena arena(start);
    const auto piece = lay_out(arena);
    BD_EXPECT(arena.bytes() == counter.bytes() && piece[0] >= start &&
              piece[3] + 512 <= start + counter.bytes());
    BD_EXPECT(piece[1] >= piece[0] + 1 && piece[2] >= piece[1] + 256 && piece[3] >= piece[2] + 257);
    for (const char* p : piece) BD_EXPECT(reinterpret_cast<uintptr_t>(p) % Arena::kAlignment == 0);
  }
  BD_EXPECT(status_of([] { Arena().take<double>(SIZE_MAX / 4); }) == BD_STATUS_INVALID_VALUE);
  counter.take<char>(PTRDIFF_MAX / 2);
  BD_EXPECT(status_of([&] { counter.take<char>(PTRDIFF_MAX / 2); }) == BD_STATUS_INVALID_VALUE);
}

cuda::PipelineBranches<float> branches_of(int n, int batch, bdEigMode_t jobz, cuda::Method method,
                                          const DeviceFacts& device = kH100, bool fast = false) {
  return {{{Scalar::real32, n, batch}, jobz, BD_FILL_MODE_LOWER}, device, method, fast};
}

/// Branches cover the batch, and together keep to the bound on the workspace.
void expect_covered(const cuda::PipelineBranches<float>& branches, int n, int batch) {
  int end = 0;
  for (int number = 0; number < branches.count(); ++number) {
    BD_EXPECT(branches[number].start == end && branches[number].problem.batch > 0);
    end += branches[number].problem.batch;
  }
  BD_EXPECT(end == batch);
  const size_t input = sizeof(float) * n * n * batch;
  BD_EXPECT(branches.bytes() <= std::min(4 * input + (size_t{64} << 20U), size_t{4} << 30U));
}

void check_halves() {
  for (const int n : {130, 257, 513}) {
    for (const int batch : {133, 640, 100'001}) {
      const auto halves = branches_of(n, batch, BD_EIG_MODE_VECTOR, cuda::Method::one_stage);
      BD_EXPECT(halves.count() == 2 && halves[1].problem.batch == batch / 2);
      BD_EXPECT(halves[0].device.multiprocessors + halves[1].device.multiprocessors <= kH100.multiprocessors);
      expect_covered(halves, n, batch);
    }
    BD_EXPECT(branches_of(n, 8, BD_EIG_MODE_VECTOR, cuda::Method::one_stage).count() == 1);
    BD_EXPECT(branches_of(n, 640, BD_EIG_MODE_NOVECTOR, cuda::Method::one_stage).count() == 1);
    for (const cuda::Method method : {cuda::Method::two_stages, cuda::Method::lean})
      BD_EXPECT(branches_of(n, 640, BD_EIG_MODE_VECTOR, method).count() == 1);
    BD_EXPECT(
        branches_of(n, 640, BD_EIG_MODE_VECTOR, cuda::Method::one_stage, cuda::part_of(kH100, 100)).count() ==
        1);
  }
}

/// Only a few matrices past a wave of clusters leave it, and the size query serves both math modes.
void check_remainder() {
  const int wave = kH100.clusters[4];
  const auto first = [](int n, int batch, bool fast = false) {
    return branches_of(n, batch, BD_EIG_MODE_NOVECTOR, cuda::Method::one_stage, kH100, fast)[0].problem.batch;
  };
  BD_EXPECT(first(512, wave + 2) == wave && first(512, 2 * wave + 4) == 2 * wave);
  for (const int batch : {wave - 1, wave, 2 * wave - 1, 4 * wave + 1}) BD_EXPECT(first(512, batch) == batch);
  BD_EXPECT(first(200, wave + 2) == wave + 2 && first(512, wave + 2, true) == wave + 2);
  for (const int n : {300, 512, 900, 3000}) {
    for (int batch = 1; batch < 3 * wave; ++batch) {
      const size_t asked = cuda::PipelineBranches<float>::most_bytes(
          {{Scalar::real32, n, batch}, BD_EIG_MODE_VECTOR, BD_FILL_MODE_LOWER}, kH100,
          cuda::Method::one_stage);
      for (const bool fast : {false, true}) {
        const auto branches = branches_of(n, batch, BD_EIG_MODE_VECTOR, cuda::Method::one_stage, kH100, fast);
        expect_covered(branches, n, batch);
        BD_EXPECT(branches.bytes() <= asked);
      }
    }
  }
}

/// Fast mode leaves two stages only for the reduction in 16 bits, and within the workspace of the size query.
void check_fast_mode() {
  DeviceFacts device = kH100;
  device.clusters[8] = 15;
  const auto name = [&](Scalar type, int n, int batch, bdEigMode_t jobz) {
    const SyevdProblem problem{{type, n, batch}, jobz, BD_FILL_MODE_LOWER};
    const cuda::Plan& usual = cuda::syevd_plan(problem, device);
    const cuda::Plan& fast = cuda::in_fast_mode(usual, problem, device);
    BD_EXPECT(std::string(usual.name) == "two_stage");
    BD_EXPECT(cuda::workspace_bytes(fast, problem, device) <= cuda::workspace_bytes(usual, problem, device));
    return std::string(fast.name);
  };
  BD_EXPECT(name(Scalar::real32, 1000, 64, BD_EIG_MODE_VECTOR) == "pipeline");
  BD_EXPECT(name(Scalar::real32, 1000, 64, BD_EIG_MODE_NOVECTOR) == "two_stage");
  BD_EXPECT(name(Scalar::real32, 1500, 64, BD_EIG_MODE_VECTOR) == "two_stage");
  BD_EXPECT(name(Scalar::real64, 1000, 64, BD_EIG_MODE_VECTOR) == "two_stage");
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    add_test("plans/table/" + name_of(routine), [=] { check_table(routine); });
    add_test("plans/workspace/" + name_of(routine), [=] { check_bounds(routine); });
    add_test("plans/extremes/" + name_of(routine), [=] { check_extremes(routine); });
  }
  add_test("plans/halves", check_halves);
  add_test("plans/remainder", check_remainder);
  add_test("plans/fast_mode", check_fast_mode);
  add_test("plans/choice", check_choice);
  add_test("plans/requests", check_requests);
  add_test("plans/arena", check_arena);
});

}  // namespace
}  // namespace bd::test
