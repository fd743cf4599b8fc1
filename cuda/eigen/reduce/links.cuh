// Two ways in which a team's blocks write quads into each other's shared memory.
//
// A step has two rounds of messages: products, then vectors. A link has
//   send(round, rank, place, quad)       to the same place in the block of that rank,
//   expect(products, vectors)            the numbers of quads that this step brings,
//   receive(round, count, place, reads)  which all threads call; those warps that say `reads` then see them,
//   advance()                            at the end of a step.
#pragma once

#include "device/cluster.cuh"
#include "device/tagged_words.cuh"
#include "eigen/reduce/buffers.cuh"
#include "eigen/reduce/stage_job.hpp"

namespace bd::cuda {

enum class Round { products, vectors };

template <class T>
struct QuadWords {
  static constexpr int kCount = sizeof(Quad<T>) / sizeof(uint32_t);
  uint32_t at[kCount];
};

/// Barriers 0 and 1 count the products of even and odd steps, since a block may be one step ahead of another.
/// Barrier 2 counts the vectors, which nobody can send before the receiver has sent its sums.
template <class T>
class ClusterLink {
 public:
  static constexpr bool kCompiled = BD_HOPPER_CODE;

  __device__ ClusterLink(const StageJob<T>& /*job*/, const Buffers<T, 2>& shared)
      : barriers_(shared.barriers()) {}

  __device__ __forceinline__ void open() {
    if (threadIdx.x < 3) barriers_[threadIdx.x].init(1);
    open_cluster();
  }

  struct Target {
    uint32_t place, barriers;
  };

  [[nodiscard]] __device__ Target target(int rank, const Quad<T>* place) const {
    return {pinned(in_block(place, rank)), pinned(in_block(barriers_, rank))};
  }

  /// The same place, so many ranks further on.
  [[nodiscard]] __device__ Target moved(const Target& target, int ranks) const {
    const uint32_t distance = in_block(barriers_, ranks) - in_block(barriers_, 0);
    return {target.place + distance, target.barriers + distance};
  }

  __device__ __forceinline__ void send(Round round, const Target& target, int offset,
                                       const Quad<T>& quad) const {
    const auto words = bit_cast<QuadWords<T>>(quad);
    const uint32_t to = target.place + offset * sizeof(quad);
    const uint32_t counter =
        target.barriers + sizeof(PhaseBarrier) * (round == Round::products ? parity() : 2);
#pragma unroll
    for (int i = 0; i < words.kCount; i += 4) send_words(to + 4 * i, words.at + i, counter);
  }

  __device__ __forceinline__ void expect(int products, int vectors) const {
    if (threadIdx.x != kStageThreads - 1) return;
    barrier(Round::products).arrive_expecting(products * sizeof(Quad<T>));
    barrier(Round::vectors).arrive_expecting(vectors * sizeof(Quad<T>));
  }

  template <class Place>
  __device__ __forceinline__ void receive(Round round, int /*count*/, Place /*place*/, bool reads) const {
    // The messages alone keep this step's parts from the next step's writes, but by way of other blocks,
    // where racecheck cannot follow. This barrier passes while they are under way.
    if (round == Round::products) __syncthreads();
    if (reads) barrier(round).wait(round == Round::products ? step_ / 2 : step_);
  }

  __device__ void advance() { ++step_; }
  [[nodiscard]] __device__ unsigned parity() const { return step_ % 2; }

 private:
  [[nodiscard]] __device__ PhaseBarrier& barrier(Round round) const {
    return barriers_[round == Round::products ? parity() : 2];
  }

  PhaseBarrier* barriers_;
  unsigned step_ = ~0U;  // A new barrier counts the phase before its first as ended.
};

/// Each block has a mailbox in global memory that mirrors its shared memory. It polls that for the step's tag
/// and copies what has come.
template <class T>
class GridLink {
  static constexpr int kWords = QuadWords<T>::kCount;

 public:
  static constexpr bool kCompiled = true;

  __device__ GridLink(const StageJob<T>& job, const Buffers<T, 2>& shared)
      : job_(job),
        base_(shared.base()),
        first_block_(blockIdx.x - blockIdx.x % job.stage.team.blocks()),
        tag_(job.first_tag - 1) {}

  __device__ void open() { __syncthreads(); }

  using Target = uint32_t;

  [[nodiscard]] __device__ Target target(int rank, const Quad<T>* place) const {
    return pinned(mirror(first_block_ + rank, place));
  }

  [[nodiscard]] __device__ Target moved(Target target, int ranks) const {
    return target + ranks * job_.layout.tiles;
  }

  __device__ __forceinline__ void send(Round /*round*/, Target target, int offset,
                                       const Quad<T>& quad) const {
    const auto words = bit_cast<QuadWords<T>>(quad);
    uint64_t* const to = words_at(target + offset);
#pragma unroll
    for (int i = 0; i < kWords; i += 2) write_tagged(to + i, words.at + i, tag_);
  }

  __device__ void expect(int /*products*/, int /*vectors*/) const {}

  /// A thread polls for two quads at a time.
  template <class Place>
  __device__ __forceinline__ void receive(Round /*round*/, int count, Place place, bool /*reads*/) const {
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += 2 * kStageThreads) {
      const bool pair = i + kStageThreads < count;
      Quad<T>* const places[2] = {place(i), place(i + kStageThreads)};
      const uint64_t* const from[2] = {words_at(mirror(blockIdx.x, places[0])),
                                       words_at(mirror(blockIdx.x, places[1]))};
      QuadWords<T> words[2];
      for (bool come = false; !come;) {
        come = true;
        uint64_t read[2][kWords] = {};
#pragma unroll
        for (int k = 0; k < kWords; k += 2) {
          read_tagged(from[0] + k, read[0] + k);
          if (pair) read_tagged(from[1] + k, read[1] + k);
        }
#pragma unroll
        for (int k = 0; k < kWords; ++k) {
          come &= bears(read[0][k], tag_) && (!pair || bears(read[1][k], tag_));
          words[0].at[k] = static_cast<uint32_t>(read[0][k]);
          words[1].at[k] = static_cast<uint32_t>(read[1][k]);
        }
      }
      *places[0] = bit_cast<Quad<T>>(words[0]);
      if (pair) *places[1] = bit_cast<Quad<T>>(words[1]);
    }
    __syncthreads();
  }

  __device__ void advance() { ++tag_; }
  [[nodiscard]] __device__ unsigned parity() const { return tag_ % 2; }

 private:
  [[nodiscard]] __device__ uint32_t mirror(unsigned block, const Quad<T>* place) const {
    return block * job_.layout.tiles + static_cast<uint32_t>(place - base_);
  }
  [[nodiscard]] __device__ uint64_t* words_at(uint32_t quad) const {
    return job_.mailboxes + size_t{quad} * kWords;
  }

  const StageJob<T>& job_;
  Quad<T>* base_;
  unsigned first_block_;
  uint32_t tag_;
};

}  // namespace bd::cuda
