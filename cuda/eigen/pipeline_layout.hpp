// The workspace of the eigensolver's pipeline, and the chunks that keep it within the documented bound.
#pragma once

#include <optional>

#include "eigen/components.hpp"
#include "eigen/ormtr/layout.hpp"
#include "eigen/reduced.hpp"
#include "eigen/sb2st/back_layout.hpp"
#include "eigen/sb2st/layout.hpp"
#include "eigen/stebz/layout.hpp"
#include "eigen/stedc/layout.hpp"
#include "eigen/sy2sb/layout.hpp"
#include "eigen/sytrd/layout.hpp"

namespace bd::cuda {

/// A pipeline plan's parameter. The lean one has one stage, never cuts the batch in two
/// (pipeline_branches.hpp) and slices no eigenvectors.
enum class Method { one_stage, two_stages, lean };

/// What a reduction in two stages has in place of sytrd's layout.
template <class T>
struct TwoStageLayout {
  Band<T> band;
  Sy2sbLayout<T> sy2sb;
  ChaseReflectors<T> reflectors;
  Sb2stLayout<T> sb2st;
};

/// First comes what one stage hands to another. The stages run one at a time, so their own layouts overlap.
template <class T>
class PipelineLayout {
  using R = Real<T>;

  size_t bytes_ = 0;

 public:
  int chunk;
  Components components;
  Reduced<T> reduced;  ///< Without its reflectors, which overwrite the caller's matrices.
  R* values;
  int* ranks;
  std::optional<SytrdLayout<T>> sytrd;
  std::optional<TwoStageLayout<T>> two_stages;
  // Those that a call does not run are laid out for no matrices.
  StebzLayout<R> stebz;
  Strips<R> strips;
  StedcLayout<R> stedc;
  ChaseBackLayout<T> chase_back;
  OrmtrLayout<R> ormtr;

  /// With few chunks, all of about one size. So many `branches` share the bound.
  static PipelineLayout of(const Arena& arena, const SyevdProblem& problem, const DeviceFacts& device,
                           Method method, int branches = 1) {
    const size_t allowance = (size_t{64} << 20) / branches, most_bytes = (size_t{4} << 30) / branches;
    const size_t input = checked_product(checked_product(problem.n, problem.n), sizeof(T));
    const size_t bound =
        std::min(4 * std::min<size_t>(problem.batch, most_bytes / input + 1) * input + allowance, most_bytes);
    // Every reduction keeps a triangle, which keeps the sizes that are tried far from overflow.
    int most = static_cast<int>(std::clamp<size_t>(2 * bound / input, 1, problem.batch));
    while (true) {
      const int chunk = chunk_size(problem.batch, most, device.multiprocessors);
      PipelineLayout layout(arena, problem.n, problem.subset.count(problem.n), chunk, problem.vectors(),
                            device, method);
      if (chunk == 1 || layout.bytes() <= bound) return layout;
      most = std::max(1, static_cast<int>(chunk * bound / layout.bytes()));
    }
  }

  [[nodiscard]] size_t bytes() const { return bytes_; }

 private:
  /// Each chunk ends with a wave of blocks of its own, so all but the last fill theirs.
  static int chunk_size(int batch, int most, int wave) {
    if (most >= batch) return batch;
    const int unit = most < wave ? 1 : most < 4 * wave ? wave : 2 * wave;
    return ceil_div(ceil_div(batch, ceil_div(batch, most / unit * unit)), unit) * unit;
  }

  /// Lays a stage out from where `arena` stands, and leaves that free for the next.
  template <class Layout, class... Arguments>
  Layout overlaid(Arena arena, const Arguments&... arguments) {
    Layout layout(arena, arguments...);
    bytes_ = std::max(bytes_, arena.bytes());
    return layout;
  }

  /// The braces lay the members out in order, so the chase's reflectors lie where sy2sb worked.
  TwoStageLayout<T> take_two_stages(Arena& arena, int n, int count, bool vectors, const DeviceFacts& device) {
    return {Band<T>(arena, n, count), overlaid<Sy2sbLayout<T>>(arena, n, count, device),
            ChaseReflectors<T>(arena, n, vectors ? count : 0),
            overlaid<Sb2stLayout<T>>(arena, n, count, device)};
  }

  PipelineLayout(Arena arena, int n, int wanted, int count, bool vectors, const DeviceFacts& device,
                 Method method)
      : chunk(count),
        components(arena, n, count),
        reduced{arena.take<R>(checked_product(n, count)),
                arena.take<R>(checked_product(n, count)),
                arena.take<T>(checked_product(n, count)),
                {}},
        values(arena.take<R>(checked_product(n, count))),
        ranks(arena.take<int>(checked_product(n, count))),
        sytrd(method == Method::two_stages
                  ? std::nullopt
                  : std::optional(overlaid<SytrdLayout<T>>(arena, n, count, device))),
        two_stages(sytrd ? std::nullopt : std::optional(take_two_stages(arena, n, count, vectors, device))),
        stebz(overlaid<StebzLayout<R>>(arena, n, vectors ? 0 : count)),
        strips(StedcLayout<R>::take_strips(arena, n, wanted, kParts<T>, vectors ? count : 0)),
        stedc(overlaid<StedcLayout<R>>(arena, n, wanted, vectors ? count : 0)),
        chase_back(overlaid<ChaseBackLayout<T>>(arena, n, vectors && two_stages ? count : 0, device)),
        ormtr(overlaid<OrmtrLayout<R>>(arena, strips, vectors ? count : 0, device.multiprocessors,
                                       method == Method::lean)) {}
};

}  // namespace bd::cuda
