// What each routine's operands are, and what it must leave in them.
#include <optional>

#include "support/accuracy.hpp"
#include "support/job.hpp"
#include "support/lapack.hpp"

namespace bd::test {
namespace {

/// The layout of W and info: strided, and without a leading dimension.
Layout vector_layout(int gap, int offset) { return {BD_FILL_MODE_LOWER, false, 0, gap, offset}; }

template <class T>
class TypedJob : public Job {
 public:
  [[nodiscard]] Arguments arguments() const override {
    Arguments call{
        task().routine, {Entries<T>::type, n_, batch()}, layout().pointer_arrays, layout().uplo, task().jobz,
        task().nrhs};
    call.a = a_.argument();
    call.lda = a_.ld();
    call.stride_a = task().one_factor ? 0 : a_.stride();
    if (b_) {
      call.b = b_->argument();
      call.ldb = b_->ld();
      call.stride_b = b_->stride();
    }
    call.info = static_cast<int*>(info_.argument());
    return call;
  }

  [[nodiscard]] std::vector<Region*> regions() override {
    if (b_) return {&a_.region(), &b_->region(), &info_.region()};
    return {&a_.region(), &info_.region()};
  }

  [[nodiscard]] std::vector<uint64_t> digests() const override {
    std::vector<uint64_t> all(batch());
    for (int i = 0; i < batch(); ++i) all[i] = digest(i) + info(i);
    return all;
  }

  void verify(const Variant& variant, const std::string& circumstances) override {
    std::string faults =
        labelled("A", a_.stray_write(writable_)) + labelled("info", info_.stray_write(Part::all));
    if (b_) faults += labelled("B or W", b_->stray_write(Part::all));
    // A result is judged once for each set of limits, however often the same bits come back.
    const uint64_t limits = Random(2 * static_cast<int>(task().routine) + task().mode).bits();
    constexpr int kMostJudgedWrong = 8;
    int wrong = 0;
    std::string others;
    for (int i = 0; i < batch() && wrong < kMostJudgedWrong; ++i) {
      Sample<T>& input = *samples_[i];
      const uint64_t key = digest(i) ^ limits;
      const bool right_info = info(i) == expected_info(input);
      if (right_info && input.accepted.count(key) != 0) continue;
      const std::string fault =
          right_info ? judge(i, input) : text("info = ", info(i), ", not ", expected_info(input), ". ");
      if (fault.empty()) {
        input.accepted.insert(key);
      } else if (++wrong <= 2) {
        faults += text("Matrix ", i, " (", input.name, "): ", fault);
      } else {
        others += text(" ", i);
      }
    }
    if (!others.empty()) faults += text("Also wrong:", others, wrong == kMostJudgedWrong ? " ..." : "");
    expect_in(variant.name(), faults.empty(), describe(variant), circumstances, ": ", faults);
  }

 protected:
  TypedJob(const Task& task, const Samples<T>& samples, const Layout& layout, Part writable)
      : Job(task, layout),
        samples_(samples),
        n_(samples[0]->a.rows),
        writable_(writable),
        a_(n_, n_, task.one_factor ? 1 : batch(), layout),
        info_(1, 1, task.routine == Routine::potrs ? 1 : batch(), vector_layout(0, layout.offset)) {}

  [[nodiscard]] int n() const { return n_; }
  [[nodiscard]] int batch() const { return static_cast<int>(samples_.size()); }
  [[nodiscard]] bool fast() const { return task().mode == BD_MATH_FAST; }
  [[nodiscard]] Part part() const { return triangle(layout().uplo); }
  [[nodiscard]] const Sample<T>& input(int i) const { return *samples_[i]; }
  [[nodiscard]] int info(int i) const { return *info_.result(task().routine == Routine::potrs ? 0 : i); }
  [[nodiscard]] const StoredBatch<T>& a() const { return a_; }
  [[nodiscard]] const StoredBatch<T>& b() const { return *b_; }

  void set_a(int i, const Matrix<T>& matrix) { a_.set(i, matrix, part()); }
  StoredBatch<T>& add_b(int columns, const Layout& layout) {
    return b_.emplace(n_, columns, batch(), layout);
  }

 private:
  [[nodiscard]] virtual int expected_info(const Sample<T>& input) const = 0;
  [[nodiscard]] virtual uint64_t digest(int i) const = 0;
  [[nodiscard]] virtual std::string judge(int i, Sample<T>& input) const = 0;

  static std::string labelled(const char* operand, const std::string& stray) {
    return stray.empty() ? "" : text("Stray write around ", operand, ": ", stray, ". ");
  }

  Samples<T> samples_;
  int n_;
  Part writable_;
  StoredBatch<T> a_;
  std::optional<StoredBatch<T>> b_;
  StoredBatch<int> info_;
};

template <class T>
class PotrfJob final : public TypedJob<T> {
 public:
  PotrfJob(const Task& task, const Samples<T>& samples, const Layout& layout)
      : TypedJob<T>(task, samples, layout, triangle(layout.uplo)) {
    for (int i = 0; i < this->batch(); ++i) this->set_a(i, samples[i]->a);
  }

  [[nodiscard]] Dense output(int index) const override { return converted<double>(factor(index)); }

 private:
  [[nodiscard]] int factored_order(int i) const {
    const int pivot = this->input(i).failing_pivot;
    return pivot == 0 ? this->n() : pivot - 1;
  }

  [[nodiscard]] Matrix<T> factor(int i) const {
    Matrix<T> stored = this->a().get(i, this->part(), factored_order(i));
    if (this->part() == Part::upper) return transposed(stored);
    return stored;
  }

  [[nodiscard]] int expected_info(const Sample<T>& input) const override { return input.failing_pivot; }

  [[nodiscard]] uint64_t digest(int i) const override {
    return this->a().digest(i, this->part(), factored_order(i), this->layout().uplo);
  }

  [[nodiscard]] std::string judge(int i, Sample<T>& input) const override {
    return Accuracy<T>::of_factor(input, factor(i), this->fast());
  }
};

template <class T>
class PotrsJob final : public TypedJob<T> {
 public:
  PotrsJob(const Task& task, const Samples<T>& samples, const Layout& layout)
      : TypedJob<T>(task, samples, layout, Part::none) {
    StoredBatch<T>& b = this->add_b(task.nrhs, layout);
    for (int i = 0; i < this->batch(); ++i) {
      Sample<T>& input = *samples[i];
      prepare(input, task.nrhs, i);
      b.set(i, input.right_hand_sides, Part::all);
      if (i > 0 && task.one_factor) continue;
      this->set_a(i, layout.uplo == BD_FILL_MODE_UPPER ? transposed(input.factor) : input.factor);
    }
  }

  [[nodiscard]] Dense output(int index) const override { return converted<double>(solution(index)); }

 private:
  /// Even columns are A times a random vector. Their solutions are small, which exposes an unstable inverse.
  static void prepare(Sample<T>& input, int nrhs, int seed) {
    const int n = input.a.rows;
    if (input.factor.rows == 0) input.factor = Lapack<T>::factor(input.a);
    const Matrix<T>& known = input.right_hand_sides;
    if (known.columns >= nrhs) return;
    Random random(seed);
    const Dense x = tabulate<double>(n, nrhs, [&](int, int) { return random.normal(); });
    Dense product(n, nrhs);
    add_product(product, Op::plain, converted<double>(input.a), x);
    const double size = one_norm(product) / n;
    input.right_hand_sides = tabulate<T>(n, nrhs, [&](int i, int j) -> double {
      if (j < known.columns) return known(i, j);
      return j % 2 == 0 ? product(i, j) : size * x(i, j);
    });
  }

  [[nodiscard]] Matrix<T> solution(int i) const { return this->b().get(i, Part::all, this->n()); }
  [[nodiscard]] int expected_info(const Sample<T>& /*input*/) const override { return 0; }
  [[nodiscard]] uint64_t digest(int i) const override { return this->b().digest(i, Part::all, this->n(), 0); }

  [[nodiscard]] std::string judge(int i, Sample<T>& input) const override {
    // A factor of NaNs has no solution; it only must not disturb its neighbours.
    return input.failing_pivot != 0 || !input.finite
               ? ""
               : Accuracy<T>::of_solution(input, solution(i), this->fast());
  }
};

template <class T>
class SyevdJob final : public TypedJob<T> {
 public:
  SyevdJob(const Task& task, const Samples<T>& samples, const Layout& layout)
      : TypedJob<T>(task, samples, layout,
                    task.jobz == BD_EIG_MODE_VECTOR ? Part::all : triangle(layout.uplo)) {
    this->add_b(1, vector_layout(layout.padding, layout.offset));
    for (int i = 0; i < this->batch(); ++i) this->set_a(i, samples[i]->a);
  }

  [[nodiscard]] Dense output(int index) const override { return converted<double>(values(index)); }

 private:
  [[nodiscard]] bool vectors() const { return this->task().jobz == BD_EIG_MODE_VECTOR; }
  [[nodiscard]] Matrix<T> values(int i) const { return this->b().get(i, Part::all, this->n()); }
  [[nodiscard]] int expected_info(const Sample<T>& input) const override { return input.finite ? 0 : 1; }

  [[nodiscard]] uint64_t digest(int i) const override {
    const uint64_t of_values = this->b().digest(i, Part::all, this->n(), 0);
    return vectors() && this->input(i).finite ? this->a().digest(i, Part::all, this->n(), of_values)
                                              : of_values;
  }

  [[nodiscard]] std::string judge(int i, Sample<T>& input) const override {
    const Matrix<T> w = values(i);
    if (!input.finite) {
      // The buffer starts as signalling NaNs, which the library has no reason to write.
      const auto written_nan = [](T x) { return std::isnan(x) && issignaling(x) == 0; };
      return std::all_of(w.entries.begin(), w.entries.end(), written_nan) ? "" : "W was not all set to NaN. ";
    }
    if (!vectors()) return Accuracy<T>::of_eigenvalues(input, w, this->fast());
    return Accuracy<T>::of_eigenpairs(input, w, this->a().get(i, Part::all, this->n()), this->fast());
  }
};

}  // namespace

template <class T>
std::unique_ptr<Job> make_job(const Task& task, const Samples<T>& samples, const Layout& layout) {
  if (task.routine == Routine::potrf) return std::make_unique<PotrfJob<T>>(task, samples, layout);
  if (task.routine == Routine::potrs) return std::make_unique<PotrsJob<T>>(task, samples, layout);
  return std::make_unique<SyevdJob<T>>(task, samples, layout);
}

template std::unique_ptr<Job> make_job(const Task&, const Samples<float>&, const Layout&);
template std::unique_ptr<Job> make_job(const Task&, const Samples<double>&, const Layout&);

}  // namespace bd::test
