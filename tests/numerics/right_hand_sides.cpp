// Solves with many right-hand sides, and with one factor for a whole batch.
#include "support/families.hpp"

namespace bd::test {
namespace {

template <class T>
void check_counts(int n) {
  const Samples<T> samples = typical_samples<T>(Routine::potrs, n, n <= 130 ? 3 : 2);
  for (const int nrhs : {1, 2, 7, 128, 1000}) {
    if (nrhs == 1000 && (options().small || n > 300)) continue;
    Layout layout = layout_for(n, nrhs % kLayoutCount);
    layout.padding = 3;
    layout.gap = 0;
    make_job(with_sides(Routine::potrs, nrhs), samples, layout)->run_all_variants();
  }
}

template <class T>
void check_shared_factor(Routine routine, int n) {
  const auto first = typical_samples<T>(Routine::potrs, n, 1)[0];
  Samples<T> distinct;
  // Each copy gets right-hand sides of its own.
  for (int i = 0; i < 3; ++i) distinct.push_back(std::make_shared<Sample<T>>(*first));
  for (const int nrhs : {1, 5}) {
    Layout layout = layout_for(n, nrhs / 2);
    layout.pointer_arrays = false;
    Task task = with_sides(routine, nrhs);
    task.one_factor = true;
    make_job(task, repeated(distinct, modest_batch(n)), layout)->run_all_variants();
  }
}

const Registration registration([] {
  add_family_tests(Routine::potrs, "sides", 1100, [](auto zero, int n) { check_counts<decltype(zero)>(n); });
  for (const Routine routine : kAllRoutines) {
    if (signature_of(routine).writes_a) continue;
    add_family_tests(routine, "one_factor", is_composed(routine) ? 160 : 300,
                     [=](auto zero, int n) { check_shared_factor<decltype(zero)>(routine, n); });
  }
});

}  // namespace
}  // namespace bd::test
