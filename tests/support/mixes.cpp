#include "support/mixes.hpp"

namespace bd::test {
namespace {

Modes modes_for(int index) {
  constexpr std::array kSides{1, 3, 1, 17, 2, 1, 40, 150};
  constexpr std::array kPowers{Power{0.5, 0.25, -0.25}, Power{0.25, 0.5, -0.5}, Power{0, -HUGE_VAL, 2}};
  Modes modes;
  modes.nrhs = kSides.at(index % kSides.size());
  modes.power = kPowers.at(index % kPowers.size());
  return modes;
}

template <class T>
Samples<T> samples_of(Routine routine, const Sizes& sizes, bool with_failures) {
  Samples<T> samples = typical_samples<T>(routine, sizes.n, sizes.count);
  // Right-hand sides are drawn where a sample first occurs, which a failure must not change.
  for (int k = 0; routine == Routine::potrs && k < std::min(sizes.count, 16); ++k)
    samples[k] = std::make_shared<Sample<T>>(*samples[k]);
  for (int k = 1; with_failures && k < sizes.count; k += 3) {
    const int row = (7 * k + sizes.n / 2) % sizes.n;
    const bool indefinite = routine == Routine::potrf && k % 2 == 0;
    samples[k] =
        indefinite ? spoiled(*samples[k], row, row, -1) : spoiled(*samples[k], row, row / 2, std::nan(""));
  }
  return samples;
}

}  // namespace

std::vector<Sizes> each_order(int count, int least, int most, int step) {
  std::vector<Sizes> sizes;
  for (int n = least; n <= most; n += step) sizes.push_back({count, n});
  return sizes;
}

GroupedJob mixed_job(const Task& task, Scalar type, const Mix& mix, int seed) {
  GroupedJob job(task, type, seed % 2);
  std::vector<int> counts;
  for (const Sizes& sizes : mix.sizes) {
    const int index = seed + static_cast<int>(counts.size());
    with_any_scalar(type, [&](auto zero) {
      job.add_batch(samples_of<decltype(zero)>(task.routine, sizes, mix.with_failures),
                    layout_for(sizes.n, index % kLayoutCount), modes_for(index));
    });
    counts.push_back(sizes.count);
  }
  Random random(seed);
  deal(job, counts, mix.dealing, random);
  return job;
}

void deal(GroupedJob& job, std::vector<int> counts, Dealing dealing, Random& random) {
  const auto batches = static_cast<int>(counts.size());
  const bool ragged = dealing == Dealing::ragged;
  for (int left = std::accumulate(counts.begin(), counts.end(), 0), turn = 0; left > 0; ++turn) {
    const int batch = ragged ? random.below(batches) : turn % batches;
    if (counts[batch] == 0) continue;
    if (ragged && random.one_in(5)) job.add_idle_group(0, random.below(500));
    if (ragged && random.one_in(5)) job.add_idle_group(random.below(4), 0);
    if (ragged && job.task().routine == Routine::potrs && random.one_in(5)) job.add_idle_group(2, 9, 0);
    const int count =
        ragged ? random.between(1, counts[batch]) : (dealing == Dealing::whole ? counts[batch] : 1);
    job.add_group(batch, count);
    counts[batch] -= count;
    left -= count;
  }
}

std::vector<Task> grouped_tasks(Routine routine, Scalar type) {
  std::vector<Task> tasks{{routine}};
  if (routine == Routine::syevd) tasks.push_back({routine, BD_MATH_DEFAULT, {BD_EIG_MODE_NOVECTOR}});
  if (on_cuda() && real_type(type) == Scalar::real32) tasks.push_back({routine, BD_MATH_FAST});
  return tasks;
}

void add_grouped_tests(const std::string& name, const std::function<void(Routine, Scalar)>& body,
                       unsigned traits) {
  for (const Routine routine : kGroupedRoutines) {
    add_tests_of_all_types(
        text("grouped/", name_of(routine), "/", name), "",
        [=](auto zero) { body(routine, kScalarOf<decltype(zero)>); }, traits);
  }
}

}  // namespace bd::test
