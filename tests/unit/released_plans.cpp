// What BDSOLVE_PLAN accepted in version 0.1 stays accepted, though a name may select a successor.
#include "plan/plan.hpp"
#include "support/harness.hpp"
#include "support/variants.hpp"

namespace bd::test {
namespace {

void accepts(const cuda::PlanTable& table, const char* routine, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    expect(cuda::forced_plan(table, text(routine, "=", name)) != nullptr, routine, " lost the plan ", name);
  }
}

/// The orders are the largest of S, D, C and Z.
void potrf_takes(const char* name, const std::array<int, 4>& orders) {
  using namespace cuda::type_letters;
  const cuda::Plan* const plan = cuda::forced_plan(cuda::potrf_plans(), text("potrf=", name));
  const std::array types{S, D, C, Z};
  for (size_t t = 0; t < types.size(); ++t) {
    for (int n = 1; n <= orders[t]; ++n) {
      expect(plan->fits({types[t], n, 1}, kH100), name, " lost n = ", n, " in ", "SDCZ"[t]);
    }
  }
}

const Registration kTests([] {
  add_test("plans/released_orders", [] {
    potrf_takes("thread", {8, 8, 8, 6});
    potrf_takes("lanes", {48, 40, 40, 16});
    potrf_takes("strips", {192, 160, 96, 80});
  });
  add_test("plans/released_names", [] {
    accepts(cuda::potrf_plans(), "potrf",
            {"thread", "lanes", "strips", "block2", "block4", "block8", "tiles1", "tiles2"});
    accepts(cuda::potrs_plans(), "potrs", {"lanes", "strips", "strips_relay", "patches", "patches_relay"});
    accepts(cuda::syevd_plans(), "syevd", {"thread", "columns", "pipeline", "cusolver"});
  });
});

}  // namespace
}  // namespace bd::test
