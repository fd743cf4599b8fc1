// The complex type, against the standard library's and the ABI's.
#include <complex>

#include "core/scalar.hpp"
#include "support/harness.hpp"
#include "support/random.hpp"

namespace bd::test {
namespace {

static_assert(sizeof(Complex<float>) == sizeof(bdComplex) && alignof(Complex<float>) == alignof(float));
static_assert(sizeof(Complex<double>) == sizeof(bdDoubleComplex) &&
              alignof(Complex<double>) == alignof(double));
static_assert(std::is_trivial_v<Complex<float>>);
static_assert(size_of(kScalarOf<Complex<double>>) == 16 && real_type(Scalar::complex64) == kScalarOf<float>);

/// Small integers, so that every result is exact.
template <class R>
void check_arithmetic() {
  Random random(0);
  const auto draw = [&] { return std::complex<R>(random.between(-9, 9), random.between(-9, 9)); };
  const auto ours = [](std::complex<R> z) { return Complex<R>(z.real(), z.imag()); };
  for (int k = 0; k < 100; ++k) {
    const auto x = draw();
    const auto y = draw();
    const auto z = draw();
    Complex<R> a = ours(x);
    const Complex<R> b = ours(y);
    BD_EXPECT(a + b == ours(x + y) && a - b == ours(x - y) && a * b == ours(x * y) && -a == ours(-x));
    BD_EXPECT(R{3} * a / R{2} == ours(x * R{1.5}) && (a != b) == (x != y));
    BD_EXPECT(conjugate(a) == ours(std::conj(x)) && squared_modulus(a) == std::norm(x));
    BD_EXPECT(real_part(a) == x.real() && imaginary_part(a) == x.imag());
    BD_EXPECT(plus_product(ours(z), a, b) == ours(z + x * y));
    ((((a += b) *= b) -= R{1}) *= R{4}) /= R{2};
    BD_EXPECT(a == ours(((x + y) * y - R{1}) * R{2}));
  }
}

const Registration registration([] {
  add_typed_tests("complex", "", [](auto zero) { check_arithmetic<decltype(zero)>(); });
});

}  // namespace
}  // namespace bd::test
