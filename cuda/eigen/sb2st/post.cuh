// The mail of windows that stay in registers: a `Post` for window.cuh.
//
// Within a block it goes through shared memory, with a signal for each message. Between blocks it goes as
// tagged words, which the warp that needs them copies into the block's outermost mailboxes.
//
// No signal says that mail has been read. A window cannot write its next reflector, beta or column before it
// has the answers of those who read the last ones. It can write one row ahead, so two rows are kept.
#pragma once

#include <cstddef>

#include "eigen/sb2st/window.cuh"
#include "ptx/as_written.cuh"
#include "ptx/mbarrier.cuh"
#include "ptx/tagged_words.cuh"

namespace bd::cuda {

enum class Neighbour { above, below };

/// The mail between a block and its two neighbours in a team. The whole warp copies a message from shared
/// memory, or to there.
template <class T>
class TaggedMail {
 public:
  /// Earlier launches have used the tags before `first_tag`.
  __device__ TaggedMail(uint64_t* all, uint32_t first_tag)
      : words_(computed_here(all + blockIdx.x * kWords)), first_tag_(computed_here(first_tag)) {}

  template <Neighbour kTo, class Message>
  __device__ __forceinline__ void send(unsigned lane, int sweep, const Message& message) const {
#pragma unroll
    for (unsigned first = 0; first < kPairs<Message>; first += kWarpSize) {
      const unsigned i = min(first + lane, kPairs<Message> - 1);
      const Pair pair = reinterpret_cast<const Pair*>(&message)[i];
      write_tagged(place<kTo, Message>(sweep, i), pair.at, first_tag_ + sweep);
    }
  }

  template <Neighbour kFrom, class Message>
  __device__ __forceinline__ void receive(unsigned lane, int sweep, Message& message) const {
    constexpr unsigned kRounds = ceil_div<unsigned>(kPairs<Message>, kWarpSize);
    const uint32_t tag = first_tag_ + sweep;
    uint64_t tagged[kRounds][2];
    for (bool complete = false; !complete;) {
#pragma unroll
      for (unsigned i = 0; i < kRounds; ++i)
        read_tagged(place<kFrom, Message>(sweep, min(i * kWarpSize + lane, kPairs<Message> - 1)), tagged[i]);
      complete = true;
#pragma unroll
      for (const auto& pair : tagged) complete = complete && has_tag(pair[0], tag) && has_tag(pair[1], tag);
      complete = __all_sync(kAllLanes, complete);
    }
#pragma unroll
    for (unsigned i = 0; i < kRounds; ++i) {
      const unsigned index = i * kWarpSize + lane;
      if (index < kPairs<Message>)
        reinterpret_cast<Pair*>(&message)[index] = {{uint32_t(tagged[i][0]), uint32_t(tagged[i][1])}};
    }
    __syncwarp();
  }

 private:
  using Pair = Pack<uint32_t, 2>;
  static constexpr int kWords = ChaseTeam::kSweepsInFlight * Sb2stLayout<T>::kMailWords;
  template <class Message>
  static constexpr unsigned kPairs = sizeof(Message) / sizeof(Pair);

  /// A message lies as in a Mail.
  template <Neighbour kOther, class Message>
  __device__ __forceinline__ uint64_t* place(unsigned sweep, unsigned pair) const {
    constexpr size_t kFirst = std::is_same_v<Message, typename Mail<T>::Row> ? offsetof(Mail<T>, rows)
                              : std::is_same_v<Message, typename Mail<T>::Entry>
                                  ? offsetof(Mail<T>, beta)
                                  : offsetof(Mail<T>, reflector);
    return words_ + (sweep % ChaseTeam::kSweepsInFlight * Sb2stLayout<T>::kMailWords + 2 * pair) +
           ((kOther == Neighbour::below ? kWords : 0) + kFirst / sizeof(uint32_t));
  }

  uint64_t* words_;
  uint32_t first_tag_;
};

template <class T>
struct Mailbox {
  /// Beside one for each window, a block has a blank one, and one at either end for its neighbours' mail.
  static constexpr int kExtra = 3;

  Mail<T> mail;
  Mbarrier reflector_sent, column_sent, row_sent[2];
  WindowScratch<T> scratch;
};

/// The whole block calls it.
template <class T>
__device__ __forceinline__ void open_mailboxes(Mailbox<T>* boxes, int windows) {
  constexpr int kWords = sizeof(Mail<T>) / sizeof(uint32_t);
  const int count = windows + Mailbox<T>::kExtra;
  for (int i = threadIdx.x; i < kWords * count; i += blockDim.x)
    reinterpret_cast<uint32_t*>(&boxes[i / kWords].mail)[i % kWords] = 0;
  if (int(threadIdx.x) < count) {
    Mailbox<T>& box = boxes[threadIdx.x];
    box.reflector_sent.init(kWarpSize);
    box.column_sent.init(kWarpSize);
    for (Mbarrier& signal : box.row_sent) signal.init(2 * kWarpSize);
  }
  __syncthreads();
}

/// For how many sweeps a window has a window below it, and exchanges mail with other blocks.
struct Duties {
  int has_below, sends_down, sends_up, receives_from_above, receives_from_below;
};

/// Where no signal will come, a window waits for phase -1, which is over from the start. That saves a branch.
template <class T>
class ResidentPost {
 public:
  const Lane lane;

  /// For the block's window `local`.
  __device__ ResidentPost(Mailbox<T>* boxes, int local, const Duties& duties, const TaggedMail<T>& tagged)
      : blank_(held_in_register(boxes)),
        box_(held_in_register(boxes + 2 + local)),
        duties_(duties),
        tagged_(tagged),
        phase_above_(computed_here(local == 0 ? ~0U : 0)),
        signals_below_(computed_here(duties.receives_from_below > 0 ? 0 : duties.has_below)),
        sends_(duties.sends_down > 0 || duties.sends_up > 0),
        ends_rows_(local == 0 || duties.sends_up > 0) {}

  __device__ __forceinline__ Mail<T>& own() const { return box_->mail; }
  __device__ __forceinline__ WindowScratch<T>& scratch() const { return box_->scratch; }

  __device__ __forceinline__ const auto& own_reflector(int sweep) const {
    box_->reflector_sent.wait(sweep);
    return own().reflector;
  }

  __device__ __forceinline__ const T* own_column(int sweep) const {
    box_->column_sent.wait(sweep);
    return own().column;
  }

  /// Fetches from other blocks what the bulge needs in `sweep`.
  __device__ __forceinline__ void fetch_for_bulge(int sweep) const {
    if (sweep < duties_.receives_from_above)
      tagged_.template receive<Neighbour::above>(lane.index, sweep, box_[-1].mail.reflector);
    if (sweep > 0 && sweep <= duties_.receives_from_below)
      tagged_.template receive<Neighbour::below>(lane.index, sweep - 1, box_[1].mail.beta);
  }

  __device__ __forceinline__ const auto& reflector_above(int sweep) const {
    box_[-1].reflector_sent.wait(sweep | phase_above_);
    return box_[-1].mail.reflector;
  }

  __device__ __forceinline__ Real<T> beta_below(int sweep) const {
    below(sweep).reflector_sent.wait(sweep < signals_below_ ? sweep : -1);
    return below(sweep).mail.beta.value;
  }

  __device__ __forceinline__ const auto& row_below(int sweep) const {
    if (sweep < duties_.receives_from_below)
      tagged_.template receive<Neighbour::below>(lane.index, sweep, box_[1].mail.rows[sweep & 1]);
    below(sweep).row_sent[sweep & 1].wait(sweep < signals_below_ ? sweep >> 1 : -1);
    return below(sweep).mail.rows[sweep & 1];
  }

  __device__ __forceinline__ void send_reflector(int sweep) const {
    box_->reflector_sent.arrive();
    __syncwarp();
    if (!sends_) return;
    if (sweep < duties_.sends_down)
      tagged_.template send<Neighbour::below>(lane.index, sweep, own().reflector);
    if (sweep < duties_.sends_up) tagged_.template send<Neighbour::above>(lane.index, sweep, own().beta);
  }

  /// The row is complete with its corner, which comes with the column.
  __device__ __forceinline__ void send_row(int sweep) const { box_->row_sent[sweep & 1].arrive(); }

  __device__ __forceinline__ void send_column(int sweep) const {
    box_->column_sent.arrive();
    send_row(sweep);
  }

  /// Sends the complete row to the block above. The top window waits for it in any case, since some warp
  /// must.
  __device__ __forceinline__ void forward_row(int sweep) const {
    if (!ends_rows_) return;
    box_->row_sent[sweep & 1].wait(sweep >> 1);
    if (sweep < duties_.sends_up)
      tagged_.template send<Neighbour::above>(lane.index, sweep, own().rows[sweep & 1]);
  }

 private:
  __device__ __forceinline__ Mailbox<T>& below(int sweep) const {
    return sweep < duties_.has_below ? box_[1] : *blank_;
  }

  Mailbox<T>*blank_, *box_;
  Duties duties_;
  TaggedMail<T> tagged_;
  unsigned phase_above_;
  int signals_below_;
  bool sends_, ends_rows_;
};

}  // namespace bd::cuda
