// One merge of divide and conquer, without its eigenvectors.
//
// A merge needs only the first and last entries of its halves' eigenvectors, so the whole tree of secular
// equations is solved first, in O(n^2). What it leaves, a Pole and a Column for each index and level, defines
// each merge's orthogonal matrix entry by entry, and the products then make those entries as they go.
//
// A merge is four steps, each run for every index of the node before the next begins. The eigenpair that
// replaces a pole takes over its index, so a deflated column is a unit vector.
#pragma once

#include "eigen/stedc/pole_loops.hpp"
#include "eigen/stedc/tree.hpp"

namespace bd::cuda {

/// An eigenvalue of a node, times kSecularScale, with the first and last entries of its vector.
template <class T>
struct alignas(16) Ends {
  T first, last, value;
  int index;
};

/// A column of a merge's matrix.
template <class T>
struct alignas(16) Column {
  Root<T> root;
  T scale;

  /// A deflated column is a unit vector, and keeps the row of its one where a root has its rank.
  static BD_HOST_DEVICE Column unit_vector(int row) { return {{-kParked<T>, T(row), 0}, 0}; }
  [[nodiscard]] BD_HOST_DEVICE bool deflated() const { return scale == 0; }
};

/// Entry k of a column, from pole k.
template <class T>
class ColumnEntries {
 public:
  BD_HOST_DEVICE explicit ColumnEntries(const Column<T>& column)
      : column_(column), unit_(column.deflated() ? static_cast<int>(column.root.rank) : -1) {}

  BD_HOST_DEVICE T operator()(const Pole<T>& pole, int k) const {
    const T entry = vector_entry(pole, column_.root) * column_.scale;
    return k == unit_ ? T{1} : entry;
  }

 private:
  Column<T> column_;
  int unit_;
};

template <class T>
struct alignas(16) RankedRoot {
  Root<T> root;
  int coupled;  ///< The number of the node's poles that are not deflated.
};

/// The working arrays of a batch, a leaf or a node.
template <class T>
struct MergeArrays {
  // By index.
  Ends<T>* pairs;
  T* keys;
  // By rank within the node, with the deflated poles last.
  Pole<T>* poles;
  Ends<T>* members;  ///< With the entries of the whole node's first and last rows.
  Spacing<T>* spacings;
  RankedRoot<T>* roots;

  [[nodiscard]] BD_HOST_DEVICE MergeArrays from(int64_t first) const {
    return {pairs + first, keys + first, poles + first, members + first, spacings + first, roots + first};
  }
};

/// The node of one index, with every off-diagonal entry torn out.
template <class T>
BD_HOST_DEVICE Ends<T> single_pair(const T* diagonal, const T* off_diagonal, int n, int index) {
  if (index >= n) return {1, 1, 0, index};
  const T torn = (index > 0 ? std::abs(off_diagonal[index - 1]) : T{0}) +
                 (index + 1 < n ? std::abs(off_diagonal[index]) : T{0});
  return {1, 1, (diagonal[index] - torn) * kSecularScale<T>, index};
}

/// A group of Lanes takes each index. All of them write the same results.
template <class T, class Lanes = OneLane>
class Merge {
 public:
  /// The arrays start at the node's first index.
  BD_HOST_DEVICE Merge(const MergeArrays<T>& arrays, const Span& span, const T* off_diagonal, int n)
      : arrays_(arrays),
        span_(span),
        live_((n < span.end ? n : span.end) - span.first),
        beta_(span.middle < span.end && span.middle < n ? off_diagonal[span.middle - 1] * kSecularScale<T>
                                                        : T{0}) {}

  /// Takes an eigenpair of either half, and decides whether it is deflated.
  BD_HOST_DEVICE void enter(const Ends<T>& pair) const {
    const T norm = std::fmax(kSecularScale<T>, std::fmax(std::abs(beta_), std::abs(pair.value)));
    arrays_.pairs[pair.index - span_.first] = pair;
    arrays_.keys[pair.index - span_.first] =
        is_coupled(pair.value, beta_, edge(pair), norm) ? pair.value : kParked<T>;
  }

  /// Step 1. The later steps take places in the order that it makes. A pole's coupling starts as its sign.
  BD_HOST_DEVICE void sort(int index) const {
    const int mine = index - span_.first;
    const int rank = mine < live_ ? count_before<Lanes>(arrays_.keys, live_, mine) : mine;
    const Ends<T> pair = arrays_.pairs[mine];
    const bool left = index < span_.middle;
    const T z = edge(pair);
    arrays_.poles[rank] = {arrays_.keys[mine], T(rank), std::abs(beta_) * z * z, z};
    arrays_.members[rank] = {left ? pair.first : T{0}, left && span_.middle < span_.end ? T{0} : pair.last,
                             pair.value, index};
  }

  /// Step 2.
  BD_HOST_DEVICE void find_root(int place) const {
    const Pole<T>* const poles = arrays_.poles;
    const int coupled = count_coupled(), rank = place - span_.first;
    Root<T> root{-kParked<T>, 0, 0};
    if (rank < coupled) {
      root = root_above<Lanes>(poles, coupled, rank, 2 * std::abs(beta_));
      record_spacing(root, poles[rank], rank + 1 < coupled ? poles + rank + 1 : nullptr,
                     arrays_.spacings[rank], arrays_.spacings + rank + 1);
    } else {
      arrays_.spacings[rank] = {};  // Not used, but copied to shared memory with the rest of the node's.
    }
    arrays_.roots[rank] = {root, coupled};
  }

  /// Step 3.
  BD_HOST_DEVICE void find_coupling(int place) const {
    const int rank = place - span_.first, coupled = arrays_.roots[rank].coupled;
    T& coupling = arrays_.poles[rank].coupling;
    coupling = rank < coupled
                   ? std::copysign(loewner_coupling<Lanes>(arrays_.spacings, coupled, rank), coupling)
                   : T{0};
  }

  /// Step 4. Records the index's row and column of the merge's matrix, and returns its new eigenpair.
  BD_HOST_DEVICE Ends<T> find_pair(int place, Pole<T>* rows, Column<T>* columns) const {
    const int rank = place - span_.first, coupled = arrays_.roots[rank].coupled;
    const Root<T> root = arrays_.roots[rank].root;
    Ends<T> pair = arrays_.members[rank];
    Column<T> column = Column<T>::unit_vector(pair.index);
    if (rank < coupled) {
      T squares = 0, first = 0, last = 0;
      share_loop<Lanes>(0, coupled, [&](int k) {
        const T entry = vector_entry(arrays_.poles[k], root);
        squares += entry * entry;
        first += entry * arrays_.members[k].first;
        last += entry * arrays_.members[k].last;
      });
      const T scale = inverse_root(Lanes::sum(squares));
      column = {root, scale};
      pair = {Lanes::sum(first) * scale, Lanes::sum(last) * scale, root.eigenvalue(), pair.index};
    }
    rows[pair.index] = arrays_.poles[rank];
    columns[pair.index] = column;
    return pair;
  }

 private:
  /// The entry of the rank-one update that a pair meets.
  [[nodiscard]] BD_HOST_DEVICE T edge(const Ends<T>& pair) const {
    if (pair.index < span_.middle) return pair.last;
    return beta_ < 0 ? -pair.first : pair.first;
  }

  [[nodiscard]] BD_HOST_DEVICE int count_coupled() const {
    int low = 0, high = span_.size();
    while (low < high) {
      const int probe = (low + high) / 2;
      const bool coupled = arrays_.poles[probe].value < kParked<T>;
      low = coupled ? probe + 1 : low;
      high = coupled ? high : probe;
    }
    return low;
  }

  MergeArrays<T> arrays_;
  Span span_;
  int live_;  ///< The indices before the padding, which is always deflated.
  T beta_;
};

}  // namespace bd::cuda
