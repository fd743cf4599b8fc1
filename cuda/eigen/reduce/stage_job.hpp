// One launch of a stage, as its kernel takes it.
#pragma once

#include "bdsolve/types.h"
#include "eigen/reduce/stage.hpp"
#include "eigen/reduced.hpp"

namespace bd::cuda {

template <class T>
struct StageJob {
  Stage stage;
  StageLayout layout;
  int n;
  int first_matrix;
  Batch<T> source;  ///< The caller's matrices if the stage is the first, else `rest`.
  bool upper;       ///< The source's triangle.
  bool vectors;
  Batch<T> rest;  ///< Takes the upper triangle of what the stage leaves.
  Reduced<T> reduced;
  T* overflow;          ///< layout.global_quads for each block.
  uint64_t* mailboxes;  ///< A grid's: layout.mailbox_quads() for each block, with tags below `first_tag`.
  uint32_t first_tag;

  [[nodiscard]] BD_HOST_DEVICE bool first() const { return stage.from == n - 1; }
};

/// Reduces `count` matrices. A grid's blocks must all fit on the device at once.
template <class T>
void launch_stage(const StageJob<T>& job, int count, bdStream_t stream);

}  // namespace bd::cuda
