// A *size class*: groups of similar order whose matrices share a launch. The kernel numbers them from 0, in
// the order of the groups, and looks up each one's sizes and its place in the caller's arrays.
#pragma once

#include <vector>

#include "core/grouped.hpp"
#include "runtime/table.hpp"

namespace bd::cuda {

inline int matrices_in(Groups groups) {
  int count = 0;
  for (const Group& group : groups) count += group.count;
  return count;
}

/// Cuts the groups wherever `key(group)` changes.
template <class Key>
std::vector<Groups> cut_by(Groups groups, Key key) {
  std::vector<Groups> parts;
  for (int first = 0, end = 0; first < groups.size; first = end) {
    const auto shared = key(groups[first]);
    for (end = first + 1; end < groups.size && key(groups[end]) == shared;) ++end;
    parts.push_back(groups.part(first, end - first));
  }
  return parts;
}

/// The last entry of a table whose `start` is at most `number`. Starts ascend from 0.
template <class Entries>
BD_HOST_DEVICE auto entry_holding(const Entries& table, int number) {
  int first = 0;
  for (int count = table.size; count > 1;) {
    const int half = count / 2;
    if (table[first + half].start <= number) first += half;
    count -= half;
  }
  return table[first];
}

/// One matrix of a class.
struct ClassMember {
  int index;  ///< In the caller's pointer arrays and info.
  int n;
  int lda;
  int nrhs;
  int ldb;
  int tag;  ///< What the class's maker has noted for the matrix's group.
};

/// Stands for the class of a plain batch in a kernel that is short of registers: its sizes are constants.
struct PlainMembers {
  int n, lda;

  BD_HOST_DEVICE ClassMember operator[](int number) const { return {number, n, lda, 0, 0, 0}; }
};

/// Declare a kernel's parameter of this type, or that holds one, `const __grid_constant__`.
class SizeClass {
 public:
  struct Entry {
    int start;          ///< The number in the class of the group's first matrix,
    ClassMember first;  ///< and that matrix.
  };

  /// A plain batch, whose matrices keep their numbers.
  SizeClass(const Shape& shape, int lda, int nrhs = 0, int ldb = 0)
      : table_{nullptr, 1, {{0, {0, shape.n, lda, nrhs, ldb, 0}}}}, count_(shape.batch), largest_(shape.n) {}

  /// The memory for a class's table: none if it fits the kernel's parameters.
  static Entry* take(Arena& arena, Groups groups) { return Entries::take(arena, groups.size); }

  /// For the kernels that follow on `stream`. `memory` is from take(). `tags` has one for each group.
  SizeClass(Groups groups, Entry* memory, cudaStream_t stream, const int* tags = nullptr)
      : largest_(groups[0].n) {
    std::vector<Entry> entries(groups.size);
    for (int k = 0; k < groups.size; ++k) {
      const Group& group = groups[k];
      entries[k] = {count_,
                    {group.first, group.n, group.lda, group.nrhs, group.ldb, tags != nullptr ? tags[k] : 0}};
      count_ += group.count;
    }
    table_ = Entries::send(entries.data(), groups.size, memory, stream);
  }

  [[nodiscard]] BD_HOST_DEVICE int count() const { return count_; }
  [[nodiscard]] BD_HOST_DEVICE int largest_order() const { return largest_; }

  /// Calls `body` with PlainMembers if kWanted and they can stand for the class, and else with the class.
  template <bool kWanted, class Body>
  void plain_if(Body body) const {
    const ClassMember& first = table_.entries[0].first;
    if constexpr (kWanted) {
      if (table_.size == 1 && first.index == 0) return body(PlainMembers{first.n, first.lda});
    }
    body(*this);
  }

  /// `number` is below count(). A class of several groups takes a binary search.
  BD_HOST_DEVICE ClassMember operator[](int number) const {
    Entry entry = table_.size == 1 ? table_.entries[0] : entry_holding(table_, number);
    entry.first.index += number - entry.start;
    return entry.first;
  }

 private:
  using Entries = Table<Entry, 32, 2 * sizeof(int)>;

  Entries table_{};
  int count_ = 0;
  int largest_;
};

}  // namespace bd::cuda
