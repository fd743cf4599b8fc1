// One merge of divide and conquer, without its eigenvectors.
//
// A merge needs only the first and last entries of its halves' eigenvectors, so the whole tree of secular
// equations is solved first, in O(n^2). What it leaves, a Pole and a Column for each index and level, defines
// each merge's orthogonal matrix entry by entry, and the products then make those entries as they go.
//
// A merge is four steps, each run for every index of the node before the next begins. The eigenpair that
// replaces a pole takes over its index, so nothing is ever permuted and a deflated column is a unit vector.
#pragma once

#include "eigen/tridiagonal/pole_loops.hpp"
#include "eigen/tridiagonal/tree.hpp"

namespace bd::cuda {

/// An eigenvalue of a node, times kSecularScale, with the first and last entries of its vector.
template <class T>
struct alignas(16) Ends {
  T first, last, value;
  int index;
};

/// A column of a merge's matrix. Its scale is zero if it is deflated.
template <class T>
struct alignas(16) Column {
  Root<T> root;
  T scale;
};

/// Entry (k, j) of a merge's matrix, from pole k and column j.
template <class T>
class ColumnEntries {
 public:
  BD_HOST_DEVICE ColumnEntries(const Column<T>& column, int j)
      : column_(column), unit_(column.scale == 0 ? j : -1) {}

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
  int coupled;  ///< How many of the node's poles are.
};

/// The working arrays of one matrix or one leaf.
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
};

/// The node of one index, with every off-diagonal entry torn out.
template <class T>
BD_HOST_DEVICE Ends<T> single_pair(const T* diagonal, const T* off_diagonal, int n, int index) {
  if (index >= n) return {1, 1, 0, index};
  const T torn = (index > 0 ? std::abs(off_diagonal[index - 1]) : T{0}) +
                 (index + 1 < n ? std::abs(off_diagonal[index]) : T{0});
  return {1, 1, (diagonal[index] - torn) * kSecularScale<T>, index};
}

/// A Team takes each index. All of its threads write the same results.
template <class T, class Team = Alone>
class Merge {
 public:
  BD_HOST_DEVICE Merge(const MergeArrays<T>& arrays, const Span& span, const T* off_diagonal, int n)
      : arrays_(arrays),
        span_(span),
        beta_(span.middle < span.end && span.middle < n ? off_diagonal[span.middle - 1] * kSecularScale<T>
                                                        : T{0}) {}

  /// Takes an eigenpair of either half, and decides whether it is deflated.
  BD_HOST_DEVICE void enter(const Ends<T>& pair) const {
    const T norm = std::fmax(kSecularScale<T>, std::fmax(std::abs(beta_), std::abs(pair.value)));
    arrays_.pairs[pair.index] = pair;
    arrays_.keys[pair.index] = is_coupled(pair.value, beta_, edge(pair), norm) ? pair.value : kParked<T>;
  }

  /// Step 1. The later steps take places in the order that it makes. A pole's coupling starts as its sign.
  BD_HOST_DEVICE void sort(int index) const {
    const int rank = count_before<Team>(arrays_.keys + span_.first, span_.size(), index - span_.first);
    const Ends<T> pair = arrays_.pairs[index];
    const bool left = index < span_.middle;
    const T z = edge(pair);
    arrays_.poles[span_.first + rank] = {arrays_.keys[index], T(rank), std::abs(beta_) * z * z, z};
    arrays_.members[span_.first + rank] = {
        left ? pair.first : T{0}, left && span_.middle < span_.end ? T{0} : pair.last, pair.value, index};
  }

  /// Step 2.
  BD_HOST_DEVICE void find_root(int place) const {
    const Pole<T>* const poles = arrays_.poles + span_.first;
    const int coupled = count_coupled(), rank = place - span_.first;
    Root<T> root{-kParked<T>, 0, 0};
    if (rank < coupled) {
      root = root_above<Team>(poles, coupled, rank, 2 * std::abs(beta_));
      record_spacing(root, poles[rank], rank + 1 < coupled ? poles + rank + 1 : nullptr,
                     arrays_.spacings[place], arrays_.spacings + place + 1);
    }
    arrays_.roots[place] = {root, coupled};
  }

  /// Step 3.
  BD_HOST_DEVICE void find_coupling(int place) const {
    const Spacing<T>* const spacings = arrays_.spacings + span_.first;
    const int coupled = arrays_.roots[place].coupled, rank = place - span_.first;
    T& coupling = arrays_.poles[place].coupling;
    coupling =
        rank < coupled ? std::copysign(loewner_coupling<Team>(spacings, coupled, rank), coupling) : T{0};
  }

  /// Step 4. Records the index's row and column of the merge's matrix, and returns its new eigenpair.
  BD_HOST_DEVICE Ends<T> find_pair(int place, Pole<T>* rows, Column<T>* columns) const {
    const Root<T> root = arrays_.roots[place].root;
    const int coupled = arrays_.roots[place].coupled;
    Ends<T> pair = arrays_.members[place];
    T scale = 0;
    if (place - span_.first < coupled) {
      const Pole<T>* const poles = arrays_.poles + span_.first;
      const Ends<T>* const members = arrays_.members + span_.first;
      T squares = 0, first = 0, last = 0;
      share_loop<Team>(0, coupled, [&](int k) {
        const T entry = vector_entry(poles[k], root);
        squares += entry * entry;
        first += entry * members[k].first;
        last += entry * members[k].last;
      });
      scale = inverse_root(Team::sum(squares));
      pair = {Team::sum(first) * scale, Team::sum(last) * scale, root.eigenvalue(), pair.index};
    }
    rows[pair.index] = arrays_.poles[place];
    columns[pair.index] = {root, scale};
    return pair;
  }

 private:
  /// The entry of the rank-one update that a pair meets.
  [[nodiscard]] BD_HOST_DEVICE T edge(const Ends<T>& pair) const {
    if (pair.index < span_.middle) return pair.last;
    return beta_ < 0 ? -pair.first : pair.first;
  }

  [[nodiscard]] BD_HOST_DEVICE int count_coupled() const {
    int low = span_.first, high = span_.end;
    while (low < high) {
      const int probe = (low + high) / 2;
      const bool coupled = arrays_.poles[probe].value < kParked<T>;
      low = coupled ? probe + 1 : low;
      high = coupled ? high : probe;
    }
    return low - span_.first;
  }

  MergeArrays<T> arrays_;
  Span span_;
  T beta_;
};

}  // namespace bd::cuda
