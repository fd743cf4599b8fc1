// The orders and batches worth testing, read from the plan tables so that a new plan or row needs no new
// test.
#pragma once

#include <vector>

#include "support/routines.hpp"

namespace bd::test {

/// The largest order at which a table's boundary is tested.
constexpr int kLargestBoundary = 8200;

/// Ascending: all orders to 34, those around multiples of the tile sizes and around every boundary of the
/// routine's table and plans, and a few larger ones.
std::vector<int> sweep_orders(Routine routine, Scalar type);

/// A few orders up to `largest` that between them reach every plan, with full tiles and ragged ones.
std::vector<int> family_orders(Routine routine, Scalar type, int largest);

/// Shapes on both sides of each limit that the table puts on the batch.
std::vector<Shape> batch_boundaries(Routine routine, Scalar type);

/// A batch that is no multiple of 4, and for small orders fills more than one block.
int modest_batch(int n);

}  // namespace bd::test
