// A caller's own complex types pass without a cast.
#include <complex>

#define BD_COMPLEX_TYPE std::complex<float>
#define BD_DOUBLE_COMPLEX_TYPE std::complex<double>
#include "bdsolve.h"
#include "support/harness.hpp"

namespace bd::test {
namespace {

template <class R, class Posv>
void check_own_type(bdHandle_t handle, Posv posv) {
  using Z = std::complex<R>;
  // A = L L' for L = [2 0; 1+i 3], and B = A [1; i].
  Z a[] = {4, {2, 2}, {7, 7}, 11};
  Z b[] = {{6, 2}, {2, 13}};
  int info = -1;
  BD_EXPECT(posv(handle, BD_FILL_MODE_LOWER, 2, 1, a, 2, 0, b, 2, 0, &info, 1) == BD_STATUS_SUCCESS &&
            info == 0);
  BD_EXPECT(a[0] == Z(2) && a[1] == Z(1, 1) && a[2] == Z(7, 7) && a[3] == Z(3));
  BD_EXPECT(std::abs(b[0] - Z(1)) + std::abs(b[1] - Z(0, 1)) <= 4 * std::numeric_limits<R>::epsilon());
}

void check_own_types() {
  bdHandle_t handle = nullptr;
  bdCreateWithBackend(&handle, BD_BACKEND_HOST);
  check_own_type<float>(handle, bdCposvStridedBatched);
  check_own_type<double>(handle, bdZposvStridedBatched);
  bdDestroy(handle);
}

const Registration registration([] { add_test("handle/own_types", check_own_types, kHostOnly); });

}  // namespace
}  // namespace bd::test
