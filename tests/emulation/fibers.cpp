#include <ucontext.h>

#include <array>
#include <deque>
#include <memory>
#include <stdexcept>
#include <vector>

#include "emulation/block.hpp"

namespace bd::cuda {

// The initialiser is no constant, because GCC calls one for a variable that a function template declares.
alignas(1024) thread_local unsigned char dynamic_shared_bytes[256 * 1024] = {
    static_cast<unsigned char>(blockIdx.x)};

}  // namespace bd::cuda

namespace bd::test {
namespace {

constexpr int kLanes = 32;
constexpr int kBarriers = 16;
// A kernel's parameters, of up to 32 KB, are copied to it, and under ASan twice.
constexpr size_t kStackBytes = size_t{96} * 1024;
constexpr unsigned char kUnwritten = 0xff;

/// Where a fiber goes on. swapcontext would make a system call for every shuffle of every lane, so a ucontext
/// only starts a fiber.
using Continuation = std::array<void*, 5>;

[[gnu::noinline, gnu::no_sanitize_address]] void jump(Continuation& to) { __builtin_longjmp(to.data(), 1); }

[[gnu::noinline, gnu::no_sanitize_address]] void switch_fiber(Continuation& from, Continuation& to) {
  if (__builtin_setjmp(from.data()) == 0) jump(to);
}

[[gnu::noinline, gnu::no_sanitize_address]] void start_fiber(Continuation& from, const ucontext_t& to) {
  if (__builtin_setjmp(from.data()) == 0) setcontext(&to);
}

/// A bit for each lane.
struct Warp {
  unsigned live = ~0U, ready = ~0U, started = 0, polling = 0, exchanging = 0;
  std::array<unsigned, kBarriers> at_barrier{};
  std::array<unsigned, kLanes> partners{};
  std::array<Continuation, kLanes> continuations{};
  std::array<std::array<unsigned char, kLaneBytes>, kLanes> given{}, taken{};

  void complete_exchange(int lane) {
    const unsigned mask = partners[lane];
    if ((exchanging >> lane & 1U) == 0 || (mask & live & ~exchanging) != 0) return;
    for (int l = 0; l < kLanes; ++l) {
      if ((mask >> l & 1U) != 0) taken[l] = given[l];
    }
    ready |= mask & exchanging;
    exchanging &= ~mask;
  }
};

class Block;
Block* running = nullptr;
std::deque<Block>* running_together = nullptr;
bool progressed = false;

class Block {
 public:
  Block(int index, int threads, size_t shared_bytes, char* stacks, const std::function<void()>& kernel)
      : index_(index),
        live_(threads),
        shared_(shared_bytes, kUnwritten),
        stacks_(stacks),
        kernel_(kernel),
        warps_(threads / kLanes) {}

  /// Runs until every thread has left, polls or waits for one that polls. Returns whether the block has
  /// ended.
  bool take_turn() {
    if (live_ == 0) return true;
    std::copy(shared_.begin(), shared_.end(), cuda::dynamic_shared_bytes);
    blockIdx.x = index_;
    running = this;
    for (Warp& warp : warps_) warp.ready |= std::exchange(warp.polling, 0);
    const int count = static_cast<int>(warps_.size());
    while (std::any_of(warps_.begin(), warps_.end(), [](const Warp& warp) { return warp.ready != 0; })) {
      for (int w = 0; w < count; ++w) run_warp(reversed() ? count - 1 - w : w);
    }
    running = nullptr;
    std::copy_n(cuda::dynamic_shared_bytes, shared_.size(), shared_.begin());
    return live_ == 0;
  }

  void poll() {
    warp().polling |= lane_bit();
    suspend();
  }

  const unsigned char* exchange(const void* value, size_t bytes, unsigned mask) {
    Warp& mine = warp();
    std::memcpy(mine.given[lane()].data(), value, bytes);
    mine.partners[lane()] = mask;
    mine.exchanging |= lane_bit();
    mine.complete_exchange(lane());
    suspend();
    return mine.taken[0].data();
  }

  void reach(int id, int threads, bool waits) {
    if (waits) warp().at_barrier.at(id) |= lane_bit();
    ++arrived_.at(id);
    open_if_full(id, threads);
    if (waits) suspend();
  }

  [[nodiscard]] int live() const { return live_; }
  unsigned char* shared() { return running == this ? cuda::dynamic_shared_bytes : shared_.data(); }

 private:
  [[nodiscard]] bool reversed() const { return index_ % 2 != 0; }
  static int lane() { return static_cast<int>(threadIdx.x % kLanes); }
  static unsigned lane_bit() { return 1U << lane(); }
  Warp& warp() { return warps_[threadIdx.x / kLanes]; }
  void suspend() { switch_fiber(warp().continuations[lane()], scheduler_); }

  void open_if_full(int id, int threads) {
    if (arrived_[id] < threads) return;
    arrived_[id] = 0;
    for (Warp& warp : warps_) warp.ready |= std::exchange(warp.at_barrier[id], 0);
    progressed = true;
  }

  void run_warp(int w) {
    Warp& warp = warps_[w];
    while (warp.ready != 0) {
      const int lane = reversed() ? kLanes - 1 - __builtin_clz(warp.ready) : __builtin_ctz(warp.ready);
      threadIdx.x = w * kLanes + lane;
      warp.ready &= ~lane_bit();
      (warp.started & lane_bit()) != 0 ? switch_fiber(scheduler_, warp.continuations[lane]) : start_thread();
    }
  }

  void start_thread() {
    warp().started |= lane_bit();
    ucontext_t context;
    getcontext(&context);
    context.uc_stack = {stacks_ + threadIdx.x * kStackBytes, 0, kStackBytes};
    context.uc_link = nullptr;
    makecontext(
        &context,
        [] {
          running->run_thread();
          running->suspend();  // For good. ASan mistakes a call that cannot return for a fault on this stack.
        },
        0);
    start_fiber(scheduler_, context);
  }

  void run_thread() {
    kernel_();
    Warp& mine = warp();
    mine.live &= ~lane_bit();
    mine.given[lane()] = {};
    for (int other = 0; other < kLanes && mine.exchanging != 0; ++other) mine.complete_exchange(other);
    open_if_full(0, --live_);
    progressed = true;
  }

  int index_;
  int live_;
  std::vector<unsigned char> shared_;  // Between its turns.
  char* stacks_;
  const std::function<void()>& kernel_;
  std::vector<Warp> warps_;
  std::array<int, kBarriers> arrived_{};
  Continuation scheduler_{};
};

}  // namespace

void emulate_grid(int blocks, int threads, size_t shared_bytes, const std::function<void()>& kernel,
                  int together) {
  constexpr int kMostIdleRounds = 200;
  auto& shared = cuda::dynamic_shared_bytes;
  const std::unique_ptr<char[]> stacks(new char[together * threads * kStackBytes]);
  std::fill(std::begin(shared), std::end(shared), kUnwritten);
  gridDim.x = blocks;
  blockDim.x = threads;
  for (int first = 0; first < blocks; first += together) {
    std::deque<Block> members;
    for (int b = 0; b < min(together, blocks - first); ++b)
      members.emplace_back(first + b, threads, shared_bytes, &stacks[b * threads * kStackBytes], kernel);
    running_together = &members;
    for (size_t ended = 0, idle = 0; ended < members.size();) {
      progressed = false;
      ended = std::count_if(members.begin(), members.end(), std::mem_fn(&Block::take_turn));
      idle = progressed ? 0 : idle + 1;
      if (idle > kMostIdleRounds) throw std::runtime_error("the threads are deadlocked");
    }
    running_together = nullptr;
  }
  if (std::any_of(shared + shared_bytes, std::end(shared), [](auto byte) { return byte != kUnwritten; })) {
    throw std::runtime_error("a thread wrote past the block's shared memory");
  }
}

void give_way() { running->poll(); }
void note_progress() { progressed = true; }
unsigned char* shared_memory_of(int rank) { return running_together->at(rank).shared(); }
void await_block() { running->reach(0, running->live(), true); }
void reach_barrier(int id, int threads, bool waits) { running->reach(id, threads, waits); }

const unsigned char* exchange_bytes(const void* value, size_t bytes, unsigned mask) {
  return running->exchange(value, bytes, mask);
}

}  // namespace bd::test

// A shared address is a signed distance of 32 bits, since static shared memory lies on either side.
// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own names
size_t __cvta_generic_to_shared(const void* pointer) {
  return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(bd::cuda::dynamic_shared_bytes);
}

void* __cvta_shared_to_generic(size_t address) {
  const uintptr_t pointer =
      reinterpret_cast<uintptr_t>(bd::cuda::dynamic_shared_bytes) + static_cast<int32_t>(address);
  return reinterpret_cast<void*>(pointer);
}
// NOLINTEND(bugprone-reserved-identifier)
