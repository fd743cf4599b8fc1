// Named tests on top of CMocka. A failed check is recorded and the test goes on; CMocka hears the verdict
// once the body has returned, so its longjmp never crosses a destructor.
#pragma once

#include <functional>
#include <string>
#include <type_traits>

#include "core/scalar.hpp"

namespace bd::test {

struct Options {
  bdBackend_t backend = BD_BACKEND_HOST;
  bool small = false;  ///< Shrinks sizes and batches, for compute-sanitizer.
  std::string plan;    ///< A glob that the names of variants must match; empty for all.
};

const Options& options();
inline bool on_cuda() { return options().backend == BD_BACKEND_CUDA; }

enum Trait : unsigned {
  kCudaOnly = 1,
  kHostOnly = 2,
  kFirstCall = 4,  ///< Most telling in a fresh process, so it is run before the others.
  kSlow = 8,       ///< Started early, so that parallel workers finish together.
};

void add_test(const std::string& name, std::function<void()> body, unsigned traits = 0);

/// Adds `name/s` and `name/d`, each followed by `/part` if there is one. The body gets a zero of the type.
template <class Body>
void add_typed_tests(const std::string& name, const std::string& part, Body body, unsigned traits = 0) {
  const std::string tail = part.empty() ? "" : "/" + part;
  add_test(
      name + "/s" + tail, [body] { body(float{}); }, traits);
  add_test(
      name + "/d" + tail, [body] { body(double{}); }, traits);
}

/// The same, with `name/c` and `name/z` too.
template <class Body>
void add_tests_of_all_types(const std::string& name, const std::string& part, Body body,
                            unsigned traits = 0) {
  add_typed_tests(name, part, body, traits);
  const std::string tail = part.empty() ? "" : "/" + part;
  add_test(
      name + "/c" + tail, [body] { body(Complex<float>{0}); }, traits);
  add_test(
      name + "/z" + tail, [body] { body(Complex<double>{0}); }, traits);
}

/// At namespace scope, names a function that adds a file's tests.
struct Registration {
  explicit Registration(void (*add_tests)()) noexcept;
  void (*add_tests)();
  const Registration* next;
};

/// Runs the command line's tests. `prepare` runs before each, and may skip it.
int run_suite(int argc, char** argv, void (*prepare)());

[[noreturn]] void skip_test(const std::string& reason);

/// Fails the test and leaves it. No later test runs in this process, whose CUDA context may be broken.
[[noreturn]] void abandon_test(const std::string& reason);

/// What the test is doing, for the report of a crash or a timeout.
void set_activity(const std::string& activity);

/// Counts a check. A test that makes none fails.
bool count_check(bool passed);

/// Only the first few failures of each group are printed.
void record_failure(const std::string& group, const std::string& message);

std::string number_text(long double value);

template <class Value>
void append_text(std::string& out, const Value& value) {
  if constexpr (std::is_floating_point_v<Value>) {
    out += number_text(value);
  } else if constexpr (kIsComplex<Value>) {
    out += "(" + number_text(value.re) + ", " + number_text(value.im) + ")";
  } else if constexpr (std::is_integral_v<Value>) {
    out += std::to_string(value);
  } else {
    out += value;
  }
}

/// Joins strings and numbers.
template <class... Values>
std::string text(const Values&... values) {
  std::string out;
  (append_text(out, values), ...);
  return out;
}

/// Checks `condition` and returns it. The message is put together only on failure.
template <class... Values>
bool expect_in(const std::string& group, bool condition, const Values&... message) {
  if (!count_check(condition)) record_failure(group, text(message...));
  return condition;
}

template <class... Values>
bool expect(bool condition, const Values&... message) {
  return expect_in("", condition, message...);
}

template <class Actual, class Expected, class... Values>
bool expect_equal(const Actual& actual, const Expected& expected, const Values&... what) {
  return expect(actual == expected, what..., " is ", actual, ", not ", expected);
}

}  // namespace bd::test

/// Checks a condition that speaks for itself.
#define BD_EXPECT(...) ::bd::test::expect((__VA_ARGS__), __FILE__ ":", __LINE__, ": " #__VA_ARGS__)
