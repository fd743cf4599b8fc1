// Instantiates a launcher, a function template of the scalar type, in a file that bd_add_kernels_by_type()
// compiles once for each type. Where the file is compiled as it stands, it gets all four.
#pragma once

#include "core/scalar.hpp"

// NOLINTNEXTLINE(bugprone-macro-parentheses): a type takes none
#define BD_INSTANTIATE_FOR(T, launcher) template decltype(launcher<T>) launcher<T>

#ifdef BD_ONLY_TYPE
#define BD_INSTANTIATE(launcher) BD_INSTANTIATE_FOR(BD_ONLY_TYPE, launcher)
#else
#define BD_INSTANTIATE(launcher)                \
  BD_INSTANTIATE_FOR(float, launcher);          \
  BD_INSTANTIATE_FOR(double, launcher);         \
  BD_INSTANTIATE_FOR(Complex<float>, launcher); \
  BD_INSTANTIATE_FOR(Complex<double>, launcher)
#endif
