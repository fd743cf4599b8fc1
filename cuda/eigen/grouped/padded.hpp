// The copies of a size class that are padded with zeros to one order, and the kernels that go between
// them and the caller's matrices.
#pragma once

#include "mixed/size_class.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// The copies are numbered as in the class.
struct PaddedCopies {
  SizeClass members;
  Shape shape;
  void* matrices;
  void* values;
  int* orders;
  int* info;
};

/// Fills the copies, with zeros in the padding and the other triangle, and `orders`.
void copy_in(const GroupedProblem& problem, const PaddedCopies& copies, const Queue& queue);

/// Writes the caller's W and info, and the eigenvectors if they are wanted.
void copy_eigenpairs_out(const GroupedSyevd& problem, const PaddedCopies& copies, const Queue& queue);

/// Writes the caller's info, and both triangles of the matrices from the lower ones in `powers`.
void copy_powers_out(const GroupedSypow& problem, const PaddedCopies& copies, const void* powers,
                     const Queue& queue);

/// What RaiseValues needs of a group.
struct GroupPower {
  Power power;
  double rounding;

  bool operator==(const GroupPower& other) const {
    return power.shift == other.power.shift && power.floor == other.power.floor &&
           power.exponent == other.power.exponent && rounding == other.rounding;
  }
};

/// By ClassMember::tag.
using GroupPowers = Table<GroupPower, 32>;

/// Raises each copy's own eigenvalues to its group's power, and zeroes those of the padding.
void raise_values(const PaddedCopies& copies, const GroupPowers& powers, const Queue& queue);

}  // namespace bd::cuda
