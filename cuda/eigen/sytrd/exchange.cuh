// Two ways in which a team's blocks write into each other's shared memory.
//
// A step has two rounds of messages: first the partial products, then the new vectors. Both classes have:
// - target(rank, place): the address of `place` in the block of that rank.
// - send(round, target, offset, piece): writes a piece `offset` pieces past a target.
// - expect(products, vectors): announces how many quads this block receives in each round of this step.
// - receive(round, count, segment, reads): all threads call it. Afterwards the warps that passed `reads` see
//   the round's messages. `segment(i)`, for i < count, says what they are; only a grid needs that.
// - advance(): ends a step.
//
// If kReadableByAll, a block can also receive what was sent to another, so what many need is sent only once.
#pragma once

#include "eigen/sytrd/buffers.cuh"
#include "eigen/sytrd/phase_job.hpp"
#include "ptx/cluster.cuh"
#include "ptx/tagged_words.cuh"

namespace bd::cuda {

enum class Round { products, vectors };

/// The room of up to 32 quads, which a block receives at `place`. They were sent to `sent_to` in the block of
/// `rank`.
struct Segment {
  void* place;
  int count;
  const void* sent_to;
  int rank;
};

constexpr int kPieceWords = 4;
using PieceWords = Pack<uint32_t, kPieceWords>;

/// Asynchronous stores to another block's shared memory, whose bytes are counted on that block's mbarriers.
/// Barriers 0 and 1 count the products of even and odd steps, since a block may be one step ahead of another.
/// Barrier 2 counts the vectors, which nobody can send before the receiver has sent its sums.
template <class T>
class ClusterExchange {
 public:
  static constexpr bool kCompiled = BD_CLUSTER_CODE;
  static constexpr bool kReadableByAll = false;

  __device__ ClusterExchange(const PhaseJob<T>& /*job*/, const Buffers<T, 2>& shared)
      : barriers_(shared.barriers()) {}

  __device__ __forceinline__ void open() {
    if (threadIdx.x < 3) barriers_[threadIdx.x].init(1);
    cluster_init_sync();
  }

  struct Target {
    uint32_t place, barriers;
  };

  [[nodiscard]] __device__ Target target(int rank, const void* place) const {
    return {pinned(map_to_block(place, rank)), pinned(map_to_block(barriers_, rank))};
  }

  /// The same place, so many ranks further on.
  [[nodiscard]] __device__ Target moved(const Target& target, int ranks) const {
    const uint32_t distance = map_to_block(barriers_, ranks) - map_to_block(barriers_, 0);
    return {target.place + distance, target.barriers + distance};
  }

  __device__ __forceinline__ void send(Round round, const Target& target, int offset,
                                       const Piece<T>& piece) const {
    const uint32_t counter = target.barriers + sizeof(Mbarrier) * (round == Round::products ? parity() : 2);
    st_async(target.place + offset * sizeof(piece), bit_cast<PieceWords>(piece).at, counter);
  }

  __device__ __forceinline__ void expect(int products, int vectors) const {
    if (threadIdx.x != kPhaseThreads - 1) return;
    barrier(Round::products).arrive_expecting(products * sizeof(Quad<T>));
    barrier(Round::vectors).arrive_expecting(vectors * sizeof(Quad<T>));
  }

  template <class Segments>
  __device__ __forceinline__ void receive(Round round, int /*count*/, Segments /*segment*/,
                                          bool reads) const {
    // The messages already order this step's reads of the partial sums before the next step's writes, but
    // through other blocks, where racecheck cannot follow. This barrier shows it the order, while the
    // messages travel.
    if (round == Round::products) __syncthreads();
    if (reads) barrier(round).wait_cluster(round == Round::products ? step_ / 2 : step_);
  }

  __device__ void advance() { ++step_; }
  [[nodiscard]] __device__ unsigned parity() const { return step_ % 2; }

 private:
  [[nodiscard]] __device__ Mbarrier& barrier(Round round) const {
    return barriers_[round == Round::products ? parity() : 2];
  }

  Mbarrier* barriers_;
  unsigned step_ = ~0U;  // A new barrier counts the phase before its first as ended.
};

/// Each block has a message buffer in global memory, laid out like its shared memory. Every word there
/// carries the number of its step as a tag. A receiver polls until it sees this step's tag, and copies the
/// word to shared memory.
template <class T>
class GridExchange {
  static constexpr int kWords = kPieces<T> * kPieceWords;  ///< Of a quad.

 public:
  static constexpr bool kCompiled = true;
  static constexpr bool kReadableByAll = true;

  __device__ GridExchange(const PhaseJob<T>& job, const Buffers<T, 2>& shared)
      : job_(job),
        base_(reinterpret_cast<const Piece<T>*>(shared.base())),
        first_block_(blockIdx.x - blockIdx.x % job.phase.team.blocks()),
        tag_(job.first_tag - 1) {}

  __device__ void open() { __syncthreads(); }

  using Target = uint32_t;

  [[nodiscard]] __device__ Target target(int rank, const void* place) const {
    return pinned(mirror(first_block_ + rank, place));
  }

  __device__ __forceinline__ void send(Round /*round*/, Target target, int offset,
                                       const Piece<T>& piece) const {
    const auto words = bit_cast<PieceWords>(piece);
    uint64_t* const to = words_at(target + offset);
#pragma unroll
    for (int i = 0; i < kPieceWords; i += 2) write_tagged(to + i, words.at + i, tag_);
  }

  __device__ void expect(int /*products*/, int /*vectors*/) const {}

  /// A warp polls for two segments at a time. Its lanes take neighbouring pairs of words, so the reads
  /// coalesce.
  template <class Segments>
  __device__ __forceinline__ void receive(Round /*round*/, int count, Segments segment,
                                          bool /*reads*/) const {
    constexpr int kWarps = Buffers<T, 2>::kWarps, kPairs = kWords / 2, kPitch = 2 * kWarpSize;
    const int first = 2 * lane_index();
#pragma unroll 1
    for (int i = threadIdx.x / kWarpSize; i < count; i += 2 * kWarps) {
      const Segment segments[2] = {segment(i), segment(i + kWarps)};
      const int left[2] = {segments[0].count * kWords - first,
                           i + kWarps < count ? segments[1].count * kWords - first : 0};
      const uint64_t* const from[2] = {
          words_at(mirror(first_block_ + segments[0].rank, segments[0].sent_to)) + first,
          words_at(mirror(first_block_ + segments[1].rank, segments[1].sent_to)) + first};
      const auto for_each_pair = [&](auto visit) {
#pragma unroll
        for (int k = 0; k < 2 * kPairs; ++k) {
          if (k % kPairs * kPitch < left[k / kPairs]) visit(k, k / kPairs, k % kPairs * kPitch);
        }
      };
      Pack<uint32_t, 2> words[2 * kPairs];
      for (bool come = false; !come;) {
        uint64_t read[2 * kPairs][2];
#pragma unroll
        for (auto& pair : read) pair[0] = pair[1] = with_tag(0, tag_);
        for_each_pair([&](int k, int which, int offset) { read_tagged(from[which] + offset, read[k]); });
        come = true;
#pragma unroll
        for (int k = 0; k < 2 * kPairs; ++k) {
          come &= has_tag(read[k][0], tag_) && has_tag(read[k][1], tag_);
          words[k] = {{static_cast<uint32_t>(read[k][0]), static_cast<uint32_t>(read[k][1])}};
        }
      }
      for_each_pair([&](int k, int which, int offset) {
        store_pack(static_cast<uint32_t*>(segments[which].place) + first + offset, words[k]);
      });
    }
    __syncthreads();
  }

  __device__ void advance() { ++tag_; }
  [[nodiscard]] __device__ unsigned parity() const { return tag_ % 2; }

 private:
  /// In pieces.
  [[nodiscard]] __device__ uint32_t mirror(unsigned block, const void* place) const {
    return block * job_.layout.patches * kPieces<T> +
           static_cast<uint32_t>(static_cast<const Piece<T>*>(place) - base_);
  }
  [[nodiscard]] __device__ uint64_t* words_at(uint32_t piece) const {
    return job_.messages + size_t{piece} * kPieceWords;
  }

  const PhaseJob<T>& job_;
  const Piece<T>* base_;
  unsigned first_block_;
  uint32_t tag_;
};

}  // namespace bd::cuda
