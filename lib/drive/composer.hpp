// What a routine's steps are written against: scratch memory, and a back end's problems and steps.
//
// The steps first run dry, which sizes the workspace and finds any problem that the back end refuses, before
// anything is written.
#pragma once

#include <algorithm>
#include <utility>

#include "core/backend.hpp"

namespace bd {

/// What a dry run found that the steps need.
struct Needs {
  size_t scratch_bytes = 0;  ///< The routine's own.
  size_t step_bytes = 0;     ///< The workspace of its steps, which take turns with it.
  size_t private_bytes = 0;
  bool has_lean_route = false;
  bool calls_blas = false;
  int lanes = 1;
  double nanoseconds = 0;
  bool composed = false;        ///< Whether there is more than one problem, or another step.
  const char* route = nullptr;  ///< The name of the last problem's.

  /// Whether the routine is just one of the back end's problems.
  [[nodiscard]] bool direct() const { return !composed && route != nullptr && scratch_bytes == 0; }
};

class Composer {
 public:
  enum class Pass {
    probe,  ///< Dry. If the routine takes scratch, this finds only how much one matrix takes.
    size,   ///< Dry.
    run,
  };

  /// Adds what it finds to `needs`. When it runs, `settings` lends the workspace of the steps, and `scratch`
  /// is the routine's own.
  Composer(Backend& backend, const Shape& chunk, Pass pass, const CallSettings& settings, Needs& needs,
           const char* entry = nullptr, void* scratch = nullptr)
      : backend_(backend),
        settings_(settings),
        entry_(entry),
        scratch_shape_{chunk.type, chunk.n, pass == Pass::probe ? 1 : chunk.batch},
        pass_(pass == Pass::probe && chunk.batch == 1 ? Pass::size : pass),
        arena_(scratch),
        needs_(needs) {}

  /// Scratch: for each matrix of the chunk an n x n matrix, n reals, or an int.
  Operand take_matrices() {
    const int n = scratch_shape_.n;
    const size_t elements = checked_product(n, n);
    return strided(take_each(checked_product(elements, size_of(scratch_shape_.type))), n,
                   static_cast<int64_t>(elements));
  }
  void* take_reals() { return take_each(size_of(real_type(scratch_shape_.type)) * scratch_shape_.n); }
  int* take_flags() { return static_cast<int*>(take_each(sizeof(int))); }

  /// Whether memory is short. A routine that asks has a second set of steps, which needs less.
  bool lean() {
    needs_.has_lean_route = true;
    return settings_.lean;
  }

  [[nodiscard]] bdMathMode_t math() const { return settings_.math; }

  /// Any problem for which Backend has route() and run().
  template <class Problem>
  void run(const Problem& problem) {
    needs_.composed |= std::exchange(has_stepped_, true);
    if (problem.empty()) return;
    if (pass_ == Pass::run) {
      if (!settings_.lean || has_lean(backend_.route(problem)))
        return backend_.run(entry_, problem, settings_);
      CallSettings usual = settings_;
      usual.lean = false;
      return backend_.run(entry_, problem, usual);
    }
    needs_.route = add_route(problem);
  }

  void run(const ProductStep& step) {
    if (pass_ != Pass::run) add_route(step);
    run_step(step);
  }
  void run(const TransferStep& step) { run_step(step); }
  void run(const ScanStep& step) { run_step(step); }

  /// Whether the back end takes the whole routine, in one launch.
  bool run_fused(const Fusible& problem) {
    return backend_.run_fused(problem, pass_ == Pass::run ? &settings_ : nullptr);
  }

 private:
  void* take_each(size_t bytes) {
    void* const memory = arena_.take<char>(checked_product(bytes, scratch_shape_.batch));
    needs_.scratch_bytes = std::max(needs_.scratch_bytes, arena_.bytes());
    return memory;
  }

  [[nodiscard]] bool has_lean(const Route& route) const {
    return route.least_bytes < route.workspace_bytes && (settings_.allows_vendor || !route.lean_is_vendors);
  }

  /// Returns the route's name.
  template <class Problem>
  const char* add_route(const Problem& problem) {
    if (pass_ == Pass::probe && arena_.bytes() > 0) return nullptr;
    const Route route = backend_.route(problem);
    const bool has_lean_route = has_lean(route);
    const bool lean = settings_.lean && has_lean_route;
    needs_.step_bytes = std::max(needs_.step_bytes, lean ? route.least_bytes : route.workspace_bytes);
    needs_.private_bytes = std::max(needs_.private_bytes, route.private_bytes);
    needs_.calls_blas |= route.calls_blas;
    needs_.lanes = std::max(needs_.lanes, route.lanes);
    needs_.nanoseconds += route.nanoseconds;
    needs_.has_lean_route |= has_lean_route;
    if (lean) return "lean";
    return settings_.math == BD_MATH_FAST && route.fast_name != nullptr ? route.fast_name : route.name;
  }

  template <class Step>
  void run_step(const Step& step) {
    needs_.composed = true;
    if (pass_ == Pass::run) backend_.run(step, settings_);
  }

  Backend& backend_;
  const CallSettings& settings_;
  const char* entry_;
  Shape scratch_shape_;
  Pass pass_;
  bool has_stepped_ = false;
  Arena arena_;
  Needs& needs_;
};

}  // namespace bd
