#include "emulation/block.hpp"

#include <ucontext.h>

#include <array>
#include <deque>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

namespace bd::cuda {
alignas(1024) unsigned char dynamic_shared_bytes[256 * 1024];
}

namespace bd::test {
namespace {

constexpr int kLanes = 32;
constexpr size_t kStackBytes = size_t{64} * 1024;
constexpr unsigned char kUnwritten = 0xff;

/// Opens when every thread that has not left has arrived.
struct Barrier {
  int live = 0;
  int arrived = 0;
  unsigned openings = 0;

  bool open_if_full() {
    if (arrived == 0 || arrived < live) return false;
    arrived = 0;
    ++openings;
    return true;
  }
};

struct Warp {
  Barrier barrier;
  std::array<uint64_t, kLanes> given{}, taken{};

  void open_if_full() {
    if (barrier.open_if_full()) taken = std::exchange(given, {});
  }
};

struct Thread {
  ucontext_t context{};
  const Barrier* awaited = nullptr;
  unsigned seen = 0;
  bool left = false;

  [[nodiscard]] bool can_run() const { return !left && (awaited == nullptr || awaited->openings != seen); }
};

class Block;
Block* running = nullptr;
std::deque<Block>* team = nullptr;

class Block {
 public:
  Block(int index, int threads, size_t shared_bytes, char* stacks, const std::function<void()>& kernel)
      : index_(index),
        shared_(shared_bytes, kUnwritten),
        kernel_(kernel),
        threads_(threads),
        warps_(threads / kLanes),
        barrier_{threads} {
    for (Warp& warp : warps_) warp.barrier.live = kLanes;
    for (int t = 0; t < threads; ++t) {
      ucontext_t& context = threads_[t].context;
      getcontext(&context);
      context.uc_stack = {stacks + t * kStackBytes, 0, kStackBytes};
      context.uc_link = &scheduler_;
      makecontext(
          &context, [] { running->run_thread(); }, 0);
    }
  }

  /// Runs until every thread has left or polls. Returns whether the block has ended.
  bool take_turn() {
    const int count = static_cast<int>(threads_.size());
    const bool reversed = index_ % 2 != 0;
    std::copy(shared_.begin(), shared_.end(), cuda::dynamic_shared_bytes);
    blockIdx.x = index_;
    running = this;
    ++turns_.openings;
    do {
      for (int first = 0; first < count;) {
        int resumed = 0;
        for (int t = first; t < first + kLanes; ++t) resumed += resume(reversed ? count - 1 - t : t) ? 1 : 0;
        if (resumed == 0) first += kLanes;
      }
    } while (barrier_.open_if_full());
    running = nullptr;
    std::copy_n(cuda::dynamic_shared_bytes, shared_.size(), shared_.begin());
    return barrier_.live == 0;
  }

  void wait(Barrier& barrier) {
    Thread& thread = threads_[threadIdx.x];
    thread.awaited = &barrier;
    thread.seen = barrier.openings;
    ++barrier.arrived;
    swapcontext(&thread.context, &scheduler_);
  }

  Barrier& barrier() { return barrier_; }
  Barrier& turns() { return turns_; }
  unsigned char* shared() { return running == this ? cuda::dynamic_shared_bytes : shared_.data(); }
  Warp& warp() { return warps_[threadIdx.x / kLanes]; }

 private:
  void run_thread() {
    kernel_();
    threads_[threadIdx.x].left = true;
    --barrier_.live;
    --warp().barrier.live;
  }

  bool resume(int t) {
    if (!threads_[t].can_run()) return false;
    threadIdx.x = t;
    swapcontext(&scheduler_, &threads_[t].context);
    warp().open_if_full();
    return true;
  }

  int index_;
  std::vector<unsigned char> shared_;  // Between its turns.
  const std::function<void()>& kernel_;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  Barrier barrier_, turns_;
  ucontext_t scheduler_{};
};

}  // namespace

void emulate_grid(int blocks, int threads, size_t shared_bytes, const std::function<void()>& kernel,
                  int together) {
  constexpr int kMostIdleRounds = 200;
  auto& shared = cuda::dynamic_shared_bytes;
  const std::unique_ptr<char[]> stacks(new char[together * threads * kStackBytes]);
  std::fill(std::begin(shared), std::end(shared), kUnwritten);
  for (int first = 0; first < blocks; first += together) {
    std::deque<Block> members;
    for (int b = 0; b < together; ++b) {
      members.emplace_back(first + b, threads, shared_bytes, &stacks[b * threads * kStackBytes], kernel);
    }
    team = &members;
    for (int ended = 0, idle = 0; ended < together;) {
      const unsigned before = members[0].barrier().openings;
      ended = static_cast<int>(std::count_if(members.begin(), members.end(), std::mem_fn(&Block::take_turn)));
      idle = members[0].barrier().openings == before ? idle + 1 : 0;
      if (idle > kMostIdleRounds) throw std::runtime_error("the threads are deadlocked");
    }
    team = nullptr;
  }
  if (std::any_of(shared + shared_bytes, std::end(shared), [](auto byte) { return byte != kUnwritten; })) {
    throw std::runtime_error("a thread wrote past the block's shared memory");
  }
}

void give_way() { running->wait(running->turns()); }

unsigned char* shared_memory_of(int rank) { return team->at(rank).shared(); }

void await_block() { running->wait(running->barrier()); }

const uint64_t* exchange_in_warp(uint64_t value) {
  Warp& warp = running->warp();
  warp.given[threadIdx.x % kLanes] = value;
  running->wait(warp.barrier);
  return warp.taken.data();
}

}  // namespace bd::test

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own names
size_t __cvta_generic_to_shared(const void* pointer) {
  return static_cast<const unsigned char*>(pointer) - bd::cuda::dynamic_shared_bytes;
}

void* __cvta_shared_to_generic(size_t address) { return bd::cuda::dynamic_shared_bytes + address; }
// NOLINTEND(bugprone-reserved-identifier)
